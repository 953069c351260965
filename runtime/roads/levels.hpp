#pragma once

#include "runtime/roads/contacts.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// The roads' contacts, such that every overpass among a map's roads can be built. Where two cross
/// and the way from one to the other is too short to climb, the lesser is broken off on both sides,
/// with a warning. The index is kept up to date.
std::vector<Contact> settle_levels(std::vector<Road>& roads, RoadIndex& index,
                                   Diagnostics& warnings);

}  // namespace wayside
