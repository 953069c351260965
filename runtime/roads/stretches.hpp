#pragma once

#include "runtime/roads/contacts.hpp"
#include "runtime/roads/network.hpp"

namespace wayside {

/// Cuts the roads between their junctions into ground and bridge, in order along each road, and
/// marks the junctions that are in the air.
std::vector<Stretch> find_stretches(std::span<const Road> roads, std::span<Junction> junctions,
                                    std::span<const Contact> contacts);

}  // namespace wayside
