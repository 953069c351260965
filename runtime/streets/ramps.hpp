#pragma once

#include "runtime/streets/town.hpp"

namespace wayside {

/// On a hillside only the streets along the contours keep their grade, and nothing joins them. This
/// adds streets that climb slantwise from one to the next, the shortest first.
void add_ramps(const TownDesign& design, std::vector<Street>& streets);

}  // namespace wayside
