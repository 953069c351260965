#pragma once

#include "runtime/geometry/random.hpp"
#include "runtime/roads/contacts.hpp"
#include "runtime/roads/junction.hpp"

namespace wayside {

/// The junctions' pieces alone, as they are before any outline asks for more room.
std::vector<Junction> claim_junctions(std::span<const Road> roads,
                                      std::span<const Contact> contacts);

/// Trims roads back from where they touch, joins junctions whose trims meet, and triangulates each
/// on the map. Outside its junctions, no road overlaps anything at its level.
///
/// `outlines`, if given, are the sorted keys of some that are known to succeed. Those are left
/// without triangles, and the keys of all that were found take their place.
std::vector<Junction> find_junctions(std::span<const Road> roads, std::span<const Contact> contacts,
                                     std::vector<Key>* outlines);

}  // namespace wayside
