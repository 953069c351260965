#include "runtime/roads/network.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>

#include "runtime/roads/banking.hpp"
#include "runtime/roads/centre_lines.hpp"
#include "runtime/roads/find_junctions.hpp"
#include "runtime/roads/gaps.hpp"
#include "runtime/roads/heights.hpp"
#include "runtime/roads/junction_outline.hpp"
#include "runtime/roads/junction_surface.hpp"
#include "runtime/roads/levels.hpp"
#include "runtime/roads/make_room.hpp"
#include "runtime/roads/pads.hpp"
#include "runtime/roads/road_warnings.hpp"
#include "runtime/roads/stretches.hpp"
#include "runtime/roads/tidy.hpp"

namespace wayside {
namespace {

/// The runs of a road whose centre line is on the terrain.
std::vector<Interval> runs_inside(const Road& road, const Box2& bounds) {
  std::vector<Interval> runs;
  bool was_inside = false;
  for (const Station& station : road.stations) {
    const bool is_inside = bounds.contains(station.position);
    if (is_inside && !was_inside) runs.push_back({station.distance, station.distance});
    if (is_inside) runs.back().to = station.distance;
    was_inside = is_inside;
  }
  std::erase_if(runs, [](const Interval& run) { return run.length() == 0; });
  return runs;
}

void keep_on_land(std::vector<Road>& roads, const Lattice& land, Diagnostics& warnings) {
  std::vector<Road> kept;
  RoadWarnings road_warnings(warnings, "run off the terrain");
  for (Road& road : roads) {
    const DrawnRoad& drawn = road.drawn();
    const std::vector<Interval> runs = runs_inside(road, grown(land.bounds(), 0.01));
    if (runs.empty() && (!drawn.is_surveyed || (kept.empty() && &road == &roads.back()))) {
      const Vec2& at = road.stations.front().position;
      throw Error(
          drawn.location,
          fmt::format("road \"{}\" lies wholly off the terrain{}", drawn.id,
                      drawn.is_surveyed
                          ? fmt::format(", at ({:.0f}, {:.0f}), as all others do", at.x(), at.y())
                          : ""),
          extent_of(land));
    }
    if (!runs.empty() && runs.front().length() == road.length()) {
      kept.push_back(std::move(road));
      continue;
    }
    road_warnings.add(drawn, "runs off the terrain, and is cut at its edge", extent_of(land));
    for (const Interval& run : runs) kept.push_back(road.part(run));
  }
  roads = std::move(kept);
}

void set_target_heights(Road& road, const Heightfield* land) {
  for (Station& station : road.stations) {
    station.ground = land != nullptr ? land->height_at(station.position) : 0;
    if (!road.drawn().keeps()) station.height = station.ground;
  }
  if (!road.drawn().keeps()) {
    span_bridges(road);
    span_gaps(road);
  }
  measure_grades(road);
}

/// Moves the roads to where they will be built, and says where they touch.
std::vector<Contact> settle_layout(std::vector<Road>& roads, Diagnostics& warnings) {
  RoadIndex index(roads);
  merge_shared_stretches(roads, index);
  settle_ends(roads, index);
  make_room(roads, index);
  return settle_levels(roads, index, warnings);
}

Vec3 centre_of(const Junction& junction, std::span<const Road> roads) {
  Vec3 sum = Vec3::Zero();
  double length = 0;
  for (const auto& [road, interval] : junction.pieces) {
    sum += roads[road].at(interval.middle()).point(0, 0) * interval.length();
    length += interval.length();
  }
  return sum / length;
}

/// Traffic stops where it enters a junction of three or more arms, unless its road is the main one:
/// of the highest priority there, and crossed by no other of that priority.
void settle_right_of_way(Junction& junction, std::span<const Road> roads) {
  const auto priority = [&](const Arm& arm) { return roads[arm.road].preset().priority; };
  if (junction.arms.size() < 3) return;
  const double highest = priority(*std::ranges::max_element(junction.arms, {}, priority));
  std::vector<Vec2> main_headings;
  for (const Arm& arm : junction.arms) {
    if (priority(arm) == highest) main_headings.push_back(roads[arm.road].at(arm.distance).heading);
  }
  const auto is_across = [&](const Vec2& heading) {
    return std::abs(heading.dot(main_headings.front())) < 0.9;
  };
  const bool is_contested =
      main_headings.size() > 2 && (main_headings.size() == junction.arms.size() ||
                                   std::ranges::any_of(main_headings, is_across));
  for (Arm& arm : junction.arms) {
    const bool runs_through = std::ranges::count(junction.arms, arm.road, &Arm::road) > 1;
    const bool is_top_of_tee = junction.arms.size() == 3 && runs_through;
    arm.gives_way =
        priority(arm) < highest || (is_contested && !is_top_of_tee && !roads[arm.road].is_closed);
  }
}

}  // namespace

std::string extent_of(const Lattice& land) {
  const Box2 box = land.bounds();
  return fmt::format("the terrain covers ({:g}, {:g}) to ({:g}, {:g})", box.min().x(),
                     box.min().y(), box.max().x(), box.max().y());
}

Network plan_network(std::span<const RoadSource> sources, const Heightfield* land,
                     Diagnostics& warnings, std::vector<Key>* outlines,
                     const std::function<void(const char*)>& end_stage) {
  Network network;
  std::vector<Road>& roads = network.roads;
  roads = trace_centre_lines(sources);
  if (land != nullptr) keep_on_land(roads, *land, warnings);
  tbb::parallel_for_each(roads, [&](Road& road) { set_target_heights(road, land); });
  end_stage("centrelines");
  const std::vector<Contact> contacts = settle_layout(roads, warnings);
  end_stage("layout");
  // Junctions are found on the map alone, so the heights can be worked out meanwhile.
  Design design;
  tbb::parallel_invoke([&] { network.junctions = find_junctions(roads, contacts, outlines); },
                       [&] { design = design_heights(roads, contacts); });
  end_stage("junctions");
  set_heights(roads, design, contacts, warnings);
  end_stage("heights");
  network.stretches = find_stretches(roads, network.junctions, contacts);
  end_stage("spans");

  network.surfaces.resize(network.junctions.size());
  tbb::parallel_for(std::size_t{0}, network.junctions.size(), [&](std::size_t i) {
    Junction& junction = network.junctions[i];
    JunctionSurface surface(junction, roads);
    for (Arm& arm : junction.arms) {
      const Station mouth = roads[arm.road].at(arm.distance);
      arm.bank = surface.at(mouth.position).gradient.dot(right_of(mouth.heading));
    }
    if (!junction.triangles.empty()) network.surfaces[i] = std::move(surface);
    junction.centre = centre_of(junction, roads);
    settle_right_of_way(junction, roads);
  });
  bank_roads(network);
  end_stage("surfaces");
  return network;
}

std::vector<Pad> detail_network(Network& network, const std::vector<bool>& is_wanted) {
  const std::size_t stretches = network.stretches.size();
  std::vector<std::vector<Pad>> groups(is_wanted.size());
  tbb::parallel_for(std::size_t{0}, groups.size(), [&](std::size_t i) {
    if (!is_wanted[i]) return;
    if (i < stretches) {
      groups[i] = pads_under(network.stretches[i], network.roads[network.stretches[i].road]);
      return;
    }
    Junction& junction = network.junctions[i - stretches];
    std::optional<JunctionSurface>& surface = network.surfaces[i - stretches];
    if (!surface) {
      triangulate_junction(junction, network.roads);
      surface.emplace(junction, network.roads);
    }
    if (!junction.is_raised) raise_junction(junction, *surface, network.roads);
    groups[i] = pads_under(junction, *surface, network.roads);
  });
  std::size_t count = 0;
  for (const std::vector<Pad>& group : groups) count += group.size();
  std::vector<Pad> pads;
  pads.reserve(count);
  for (const std::vector<Pad>& group : groups) pads.insert(pads.end(), group.begin(), group.end());
  return pads;
}

}  // namespace wayside
