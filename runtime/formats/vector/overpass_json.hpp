#pragma once

#include "runtime/formats/files/located_json.hpp"
#include "runtime/formats/vector/road_file.hpp"
#include "runtime/formats/vector/tally.hpp"

namespace wayside {

/// OpenStreetMap's `elements`, as Overpass writes them for `[out:json]`, and as the main API does.
RoadFile read_overpass_json(const LocatedJson& json, const Source& source,
                            const std::vector<std::string>& classes, Tally& tally);

}  // namespace wayside
