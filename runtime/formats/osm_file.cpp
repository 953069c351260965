#include <fmt/format.h>

#include <osmium/io/bzip2_compression.hpp>
#include <osmium/io/gzip_compression.hpp>
#include <osmium/io/pbf_input.hpp>
#include <osmium/io/xml_input.hpp>

#include "runtime/formats/files.hpp"
#include "runtime/formats/projection.hpp"
#include "runtime/formats/road_tags.hpp"

namespace wayside {
namespace {

/// libosmium's name for a file's format; empty if it is not one of OpenStreetMap's.
std::string format_of(const std::filesystem::path& file) {
  const std::string name = lower_case(file.filename().string());
  for (const char* format : {"osm", "osm.bz2", "osm.gz", "pbf"}) {
    if (name.ends_with(std::string(".") + format)) return format;
  }
  return {};
}

Tags tags_of(const osmium::Way& way) {
  return [&way](const char* key) { return way.tags().get_value_by_key(key, ""); };
}

/// Ways are kept until the end, since a file that Overpass wrote has them before their nodes.
class Extract {
 public:
  void read(const osmium::io::File& file, const std::vector<std::string>& classes,
            RoadFile& roads) {
    osmium::io::Reader reader(file, osmium::osm_entity_bits::node | osmium::osm_entity_bits::way,
                              osmium::io::read_meta::no);
    while (const osmium::memory::Buffer buffer = reader.read()) {
      for (const osmium::Node& node : buffer.select<osmium::Node>())
        nodes_.emplace_back(node.id(), node.location());
      for (const osmium::Way& way : buffer.select<osmium::Way>()) {
        if (!way.visible() || !way.tags().has_key("highway") ||
            !is_wanted(tags_of(way), classes, roads))
          continue;
        ways_.add_item(way);
        ways_.commit();
      }
    }
    reader.close();
    if (!std::is_sorted(nodes_.begin(), nodes_.end()))
      std::stable_sort(nodes_.begin(), nodes_.end());
  }

  void add_roads(const Location& named_at, RoadFile& roads) const {
    std::map<osmium::object_id_type, const osmium::Way*> by_id;
    for (const osmium::Way& way : ways_.select<osmium::Way>()) by_id[way.id()] = &way;
    for (const auto& entry : by_id) {
      const osmium::Way& way = *entry.second;
      DrawnRoad road;
      road.id = fmt::format("way {}", way.id());
      road.location = named_at;
      const auto end_piece = [&] {
        if (road.points.size() >= 2) add_tagged(road, tags_of(way), roads);
        road.points.clear();
      };
      for (const osmium::NodeRef& node : way.nodes()) {
        if (const osmium::Location at = location_of(node); at.valid()) {
          road.points.emplace_back(at.lon(), at.lat(), 0);
        } else {
          end_piece();
        }
      }
      end_piece();
    }
  }

 private:
  [[nodiscard]] osmium::Location location_of(const osmium::NodeRef& node) const {
    const auto found = std::ranges::lower_bound(nodes_, node.ref(), {}, &osmium::NodeRef::ref);
    return found != nodes_.end() && found->ref() == node.ref() ? found->location()
                                                               : node.location();
  }

  std::vector<osmium::NodeRef> nodes_;
  osmium::memory::Buffer ways_{std::size_t{1} << 20U};
};

}  // namespace

bool is_osm_file(const std::filesystem::path& file) { return !format_of(file).empty(); }

RoadFile read_osm_file(const std::filesystem::path& file, const std::vector<std::string>& classes,
                       const Location& named_at, Sources& sources) {
  constexpr std::size_t map_limit = std::size_t{4} << 30U;  // bytes
  if (note_input(file, sources) > map_limit)
    throw Problem(fmt::format(
        "{} is larger than the limit of 4 GiB; `osmium extract` can cut it down", file.string()));
  RoadFile roads{.crs = degrees_crs};
  Extract extract;
  try {
    // libosmium would take a name such as "http:…" for an address; a full path is always a file.
    extract.read(osmium::io::File(std::filesystem::absolute(file), format_of(file)), classes,
                 roads);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw Problem(fmt::format("{} is cut short or damaged: {}", file.string(), error.what()));
  }
  extract.add_roads(named_at, roads);
  return roads;
}

}  // namespace wayside
