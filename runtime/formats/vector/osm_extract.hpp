#pragma once

#include <osmium/osm/node_ref.hpp>

#include "runtime/formats/vector/road_tags.hpp"

namespace wayside {

struct OsmWay {
  osmium::object_id_type id = 0;
  Location location = {};
  Tags tags = {};
  std::vector<osmium::NodeRef> nodes = {};  ///< With their places, if the way itself gives them.
};

/// Gathers a map's nodes and ways, in whatever encoding and order. Overpass writes ways before
/// their nodes, and writes an element again for each statement that finds it; the last one counts.
class OsmExtract {
 public:
  explicit OsmExtract(Tally& tally) : tally_(tally) {}

  void add_node(const osmium::NodeRef& node) {
    if (node.location().valid()) nodes_.push_back(node);
  }
  void add_way(OsmWay way);
  void remove_way(osmium::object_id_type id) { ways_.erase(id); }
  /// Takes a message that the server put in its answer. Throws an `Error` if the answer is
  /// incomplete.
  void add_remark(const Location& location, std::string_view text, bool is_error = false);

  /// A way is cut where the map lacks a node.
  RoadFile roads(const std::vector<std::string>& classes);

 private:
  [[nodiscard]] osmium::Location place_of(const osmium::NodeRef& node) const;
  void add_pieces(const OsmWay& way, const TaggedRoad& tagged, RoadFile& file) const;

  Tally& tally_;
  std::vector<osmium::NodeRef> nodes_;
  std::map<osmium::object_id_type, OsmWay> ways_;
};

}  // namespace wayside
