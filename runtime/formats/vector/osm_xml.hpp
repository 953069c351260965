#pragma once

#include <functional>

#include "runtime/formats/vector/osm_extract.hpp"

namespace wayside {

/// Reads OpenStreetMap's XML, in the pieces that `next` gives until one is empty. Throws a
/// `std::runtime_error` that names the line if it is malformed.
///
/// libosmium's own reader cannot do this job: it hides JOSM's `action` and Overpass's `remark`, and
/// refuses the elements that Overpass adds for `out geom` and `out center`.
void read_osm_xml(const std::function<std::string()>& next, const Location& named_at,
                  OsmExtract& extract);

}  // namespace wayside
