#pragma once

#include "runtime/formats/files/located_json.hpp"
#include "runtime/formats/vector/road_file.hpp"
#include "runtime/formats/vector/tally.hpp"

namespace wayside {

/// The lines of a GeoJSON file (RFC 7946), with the `crs` member that GDAL still writes.
RoadFile read_geojson(const LocatedJson& json, const Source& source,
                      const std::vector<std::string>& classes, Tally& tally);

}  // namespace wayside
