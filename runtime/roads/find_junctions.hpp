#pragma once

#include "runtime/roads/contacts.hpp"
#include "runtime/roads/junction.hpp"

namespace wayside {

/// The junctions' pieces alone, as they are before any outline asks for more room.
std::vector<Junction> claim_junctions(std::span<const Road> roads,
                                      std::span<const Contact> contacts);

/// Trims roads back from where they touch, joins junctions whose trims meet, and triangulates each
/// on the map. Outside its junctions, no road overlaps anything at its level.
std::vector<Junction> find_junctions(std::span<const Road> roads,
                                     std::span<const Contact> contacts);

}  // namespace wayside
