#pragma once

#include <functional>

#include "runtime/geometry/heightfield.hpp"
#include "runtime/geometry/random.hpp"
#include "runtime/roads/junction_surface.hpp"
#include "runtime/schema/diagnostic.hpp"
#include "runtime/terrain/pad.hpp"

namespace wayside {

/// An arm, by the numbers of its junction and its place there.
struct ArmId {
  std::uint32_t junction;
  std::uint32_t arm;
};

/// A run of plain road that is all on the ground or all on one bridge.
struct Stretch {
  std::uint32_t road;
  Interval interval;
  bool is_deck = false;
  bool is_over_road = false;
  /// The whole run between junctions that it is part of, and the arms at its ends.
  Interval run = {};
  std::array<std::optional<ArmId>, 2> arms = {};
};

/// Everything about the roads that is settled before any chunk is meshed.
struct Network {
  std::vector<Road> roads;
  std::vector<Junction> junctions;
  std::vector<Stretch> stretches;
  std::vector<std::optional<JunctionSurface>> surfaces;  ///< Of the junctions that have an outline.
};

/// For the hint of a message about something that lies off a terrain.
std::string extent_of(const Lattice& land);

/// The sources must outlive the result. No land is level ground at height 0, without bounds.
/// `outlines` is as for `find_junctions`. `end_stage` is told the name of each stage as it ends.
Network plan_network(std::span<const RoadSource> sources, const Heightfield* land,
                     Diagnostics& warnings, std::vector<Key>* outlines,
                     const std::function<void(const char*)>& end_stage);

/// Finishes the meshes of some junctions, and gives the pads under those and some stretches. The
/// flags are for the stretches, then the junctions.
std::vector<Pad> detail_network(Network& network, const std::vector<bool>& is_wanted);

}  // namespace wayside
