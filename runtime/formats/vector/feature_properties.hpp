#pragma once

#include "runtime/formats/files/located_json.hpp"
#include "runtime/formats/vector/road_tags.hpp"

namespace wayside {

/// What a GeoJSON feature's properties say of a road, whatever the case of their keys. That
/// includes the tags that a tool packed into one property, as ogr2ogr does into `other_tags`.
struct FeatureProperties {
  Tags tags;
  std::string id, osm_id, name, preset, heights, fclass;  ///< One that is lacking is empty.
  bool is_from_osm = false;                               ///< It has an id of OpenStreetMap's.
  bool is_graph_edge = false;                             ///< It has OSMnx's `osmid`.
  bool is_another_thing = false;  ///< It has a tag such as `waterway` or `building`.
  bool is_cut_short = false;      ///< Some packed tags could not be read.
};

FeatureProperties properties_of(const nlohmann::json& feature);

}  // namespace wayside
