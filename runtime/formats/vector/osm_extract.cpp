#include "runtime/formats/vector/osm_extract.hpp"

#include <fmt/format.h>

#include "runtime/formats/projection.hpp"
#include "runtime/formats/vector/tag_values.hpp"

namespace wayside {

void OsmExtract::add_way(OsmWay way) {
  if (way.tags.highway.empty()) return;
  OsmWay& kept = ways_[way.id];
  // Overpass's `out tags` gives a way without its nodes.
  if (way.nodes.empty()) way.nodes = std::move(kept.nodes);
  kept = std::move(way);
}

void OsmExtract::add_remark(const Location& location, std::string_view text, bool is_error) {
  text = trimmed(text);
  if (is_error || plain_value(text).find("error") != std::string::npos) {
    throw Error(location,
                fmt::format(R"(this is only part of a map, since its server said "{:.200}")", text),
                "download it again, with a longer timeout or a smaller area");
  }
  if (!text.empty())
    tally_.add("remarks", location, fmt::format(R"(this map's server said "{:.200}")", text));
}

RoadFile OsmExtract::roads(const std::vector<std::string>& classes) {
  if (!std::ranges::is_sorted(nodes_, {}, &osmium::NodeRef::ref))
    std::ranges::stable_sort(nodes_, {}, &osmium::NodeRef::ref);
  RoadFile file{.crs = degrees_crs};
  TagReader reader(classes, tally_);
  for (const auto& [id, way] : ways_) {
    DrawnRoad road;
    road.id = fmt::format("way {}", id);
    road.location = way.location;
    // Without a class, as with `highway=none`, it would pass for a line that someone drew.
    if (const auto tagged = reader.read(std::move(road), way.tags);
        tagged && tagged->road.joins_at_points)
      add_pieces(way, *tagged, file);
  }
  file.tunnels = reader.tunnels();
  return file;
}

osmium::Location OsmExtract::place_of(const osmium::NodeRef& node) const {
  if (node.location().valid()) return node.location();
  const auto after = std::ranges::upper_bound(nodes_, node.ref(), {}, &osmium::NodeRef::ref);
  return after != nodes_.begin() && after[-1].ref() == node.ref() ? after[-1].location()
                                                                  : osmium::Location();
}

void OsmExtract::add_pieces(const OsmWay& way, const TaggedRoad& tagged, RoadFile& file) const {
  const std::size_t roads_before = file.roads.size();
  bool is_whole = true;
  std::vector<Vec3> points;
  const auto end_piece = [&] {
    if (points.size() >= 2) file.roads.push_back(tagged.along(points));
    points.clear();
  };
  for (const osmium::NodeRef& node : way.nodes) {
    if (const osmium::Location at = place_of(node); at.valid()) {
      points.emplace_back(at.lon(), at.lat(), 0);
    } else {
      is_whole = false;
      end_piece();
    }
  }
  end_piece();
  const bool is_lost = file.roads.size() == roads_before;
  if (is_whole && !is_lost) return;
  tally_.add("roads are cut short or left out for lack of nodes", way.location,
             fmt::format(R"(road "{}" is {}, since the map lacks nodes of it)", tagged.road.id,
                         is_lost ? "left out" : "cut short"),
             "that is usual at the edge of an extract");
}

}  // namespace wayside
