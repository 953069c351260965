#include "runtime/formats/located_json.hpp"

#include <fmt/format.h>

#include "runtime/formats/json_depth.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

using Json = nlohmann::json;

/// Walks a text for the parser, and lets its owner see how far that has come.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};

class Locator : public nlohmann::detail::json_sax_dom_parser<Json> {
 public:
  Locator(const Source& source, LocatedJson& json)
      : json_sax_dom_parser(json.root), source_(source), json_(json), next_(source.text.data()) {}

  void parse() {
    const char* end = next_ + source_.text.size();
    Json::sax_parse(Cursor{&next_}, Cursor{&end}, this, Json::input_format_t::json, true, true);
  }

  bool start_object(std::size_t size) {
    if (enter() == road_depth) {
      json_.starts[list_].push_back(here());
      is_in_road_ = true;
    }
    return json_sax_dom_parser::start_object(size);
  }
  bool end_object() {
    if (depth_-- == road_depth) {
      is_in_road_ = false;
      json_.ends[list_].push_back(here().end);
    }
    return json_sax_dom_parser::end_object();
  }
  bool start_array(std::size_t size) {
    if (enter() == road_depth - 1) json_.openings[list_] = here().end;
    return json_sax_dom_parser::start_array(size);
  }
  bool end_array() {
    --depth_;
    return json_sax_dom_parser::end_array();
  }
  bool key(std::string& name) {
    if (depth_ == 1) {
      json_.starts[list_ = name].clear();
      json_.ends[list_].clear();
    }
    return json_sax_dom_parser::key(name);
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) {
    std::string_view why = error.what();
    why = why.substr(
        why.find(" - ") != std::string_view::npos ? why.find(" - ") + 3 : why.find("] ") + 2, 200);
    std::string place;
    if (const Json* roads = member(json_.root, "roads");
        list_ == "roads" && roads != nullptr && roads->is_array() && !json_.starts[list_].empty()) {
      const Json* id = member(roads->back(), "id");
      place = fmt::format(" {} road {}", is_in_road_ ? "in" : "after",
                          id == nullptr ? std::to_string(roads->size()) : id->dump());
    }
    throw Fault(at(position), fmt::format("malformed JSON{}: {}", place, why));
  }

 private:
  static constexpr int road_depth = 3;

  int enter() {
    if (++depth_ > json_depth_limit)
      throw Fault(here(), fmt::format("this is nested more than {} deep", json_depth_limit));
    return depth_;
  }

  [[nodiscard]] Location here() const {
    return at(static_cast<std::size_t>(next_ - source_.text.data()));
  }

  /// The last of the first `count` bytes.
  [[nodiscard]] Location at(std::size_t count) const {
    const auto end = static_cast<std::uint32_t>(std::min(count, source_.text.size()));
    return {&source_, std::max(end, 1U) - 1, end};
  }

  const Source& source_;
  LocatedJson& json_;
  const char* next_;
  std::string list_;  ///< The root's latest key.
  int depth_ = 0;
  bool is_in_road_ = false;
};

}  // namespace

LocatedJson::LocatedJson(const Source& source) { Locator(source, *this).parse(); }

}  // namespace wayside
