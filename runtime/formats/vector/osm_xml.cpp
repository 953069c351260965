#include "runtime/formats/vector/osm_xml.hpp"

#include <fmt/format.h>

#include <osmium/osm/types_from_string.hpp>
#include <utility>

#include "runtime/formats/files/xml_parser.hpp"

namespace wayside {
namespace {

using Attributes = XmlParser::Attributes;

const char* attribute(Attributes attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (attributes[0] == name) return attributes[1];
  }
  return "";
}

/// What a `node`, a `way` or an `nd` says of itself.
struct Element {
  explicit Element(Attributes attributes) {
    for (; *attributes != nullptr; attributes += 2) {
      const std::string_view name = attributes[0];
      const char* value = attributes[1];
      if (name == "id" || name == "ref") node.set_ref(osmium::string_to_object_id(value));
      if (name == "lon") node.location().set_lon(value);
      if (name == "lat") node.location().set_lat(value);
      // JOSM keeps what its user deleted, until that is uploaded.
      if (name == "action") is_deleted |= value == std::string_view("delete");
      if (name == "visible") is_deleted |= value == std::string_view("false");
    }
  }

  osmium::NodeRef node;
  bool is_deleted = false;
};

class XmlReader : XmlParser {
 public:
  XmlReader(const Location& named_at, OsmExtract& extract)
      : named_at_(named_at), extract_(extract) {}

  void read(const std::string& piece) {
    // Expat keeps all of a tag or comment that has not ended, and scans it again for each piece.
    constexpr XML_Index longest_tag = 64 << 20;  // bytes
    if (given_ - bytes_parsed() > longest_tag) refuse("a tag has no end");
    given_ += static_cast<XML_Index>(piece.size());
    if (!parse(piece, piece.empty())) refuse(error());
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw std::runtime_error(fmt::format("line {}: {:.200}", line(), why));
  }

  void entity_declared() override { refuse("it declares an XML entity"); }

  [[nodiscard]] Element element(Attributes attributes) const {
    try {
      return Element(attributes);
    } catch (const std::range_error& error) {
      refuse(error.what());
    }
  }

  void start(std::string_view name, Attributes attributes) override {
    constexpr int deepest = 64;
    if (++depth_ > deepest) refuse("it is nested too deep");
    if (depth_ == 1 && name != "osm") refuse(fmt::format("it starts with <{}>, not <osm>", name));
    if (depth_ == 2) start_record(name, attributes);
    if (depth_ != 3 || !way_) return;
    if (name == "nd") way_->nodes.push_back(element(attributes).node);
    if (name == "tag") way_->tags.add(attribute(attributes, "k"), attribute(attributes, "v"));
  }

  void start_record(std::string_view name, Attributes attributes) {
    if (name == "node") {
      if (const Element node = element(attributes); !node.is_deleted) extract_.add_node(node.node);
    } else if (name == "way") {
      if (const Element way = element(attributes); way.is_deleted) {
        extract_.remove_way(way.node.ref());
      } else {
        way_ = OsmWay{way.node.ref(), named_at_};
      }
    } else if (name == "remark" || name == "error") {
      want_characters(true);
    }
  }

  void characters(std::string_view text) override {
    constexpr std::size_t longest = 4096;
    if (remark_.size() < longest) remark_ += text;
  }

  void end(std::string_view name) override {
    if (depth_-- != 2) return;
    if (way_) extract_.add_way(std::move(*way_));
    way_.reset();
    if (name == "remark" || name == "error") {
      want_characters(false);
      extract_.add_remark(named_at_, std::exchange(remark_, {}), name == "error");
    }
  }

  Location named_at_;
  OsmExtract& extract_;
  XML_Index given_ = 0;  ///< Bytes.
  int depth_ = 0;
  std::optional<OsmWay> way_;
  std::string remark_;
};

}  // namespace

void read_osm_xml(const std::function<std::string()>& next, const Location& named_at,
                  OsmExtract& extract) {
  XmlReader reader(named_at, extract);
  for (bool has_ended = false; !has_ended;) {
    const std::string piece = next();
    reader.read(piece);
    has_ended = piece.empty();
  }
}

}  // namespace wayside
