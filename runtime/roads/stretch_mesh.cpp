#include "runtime/roads/stretch_mesh.hpp"

#include "runtime/roads/border_mesh.hpp"
#include "runtime/roads/markings.hpp"

namespace wayside {
namespace {

/// Whether the paving at a station is, to 3 mm, what a straight sweep between two others gives.
bool lies_between(const Station& station, const Station& from, const Station& to,
                  double half_width) {
  constexpr double tolerance = 0.003;
  const double t = (station.distance - from.distance) / (to.distance - from.distance);
  return std::abs(station.height - mix(from.height, to.height, t)) < tolerance &&
         (std::abs(to.bank - from.bank) + std::abs(station.bank - from.bank)) * half_width <
             tolerance &&
         (std::abs(to.turned - from.turned) + std::abs(station.turned - from.turned)) *
                 (to.distance - from.distance + half_width) <
             tolerance;
}

/// Leaves out the stations of straight, even runs that no lower road comes near.
std::vector<Station> thinned(std::vector<Station> stations, const Preset& preset,
                             const Earthworks& earthworks) {
  constexpr std::size_t longest = 8;
  std::vector<const Pad*> pads;
  const auto is_plain = [&](std::span<const Station> run) {
    if (!std::ranges::all_of(run.subspan(1, run.size() - 2), [&](const Station& station) {
          return lies_between(station, run.front(), run.back(), preset.half_width());
        }))
      return false;
    const auto [low, high] = std::minmax(run.front().height, run.back().height);
    const double reach = preset.outer_half_width() + earthworks.widest_cliff() + 4 +
                         (earthworks.has_land() ? 0 : 1.5 * high);
    earthworks.find_pads(grown(Box2(run.front().position).extend(run.back().position), reach),
                         pads);
    return std::ranges::all_of(
        pads, [&, level = 2 * low - high - 0.7](const Pad* pad) { return pad->height > level; });
  };
  std::size_t kept = 1;
  for (std::size_t from = 0; from + 1 < stations.size();) {
    std::size_t step = std::min(longest, stations.size() - 1 - from);
    while (step > 1 && !is_plain({&stations[from], step + 1})) step /= 2;
    from += step;
    stations[kept++] = stations[from];
  }
  stations.resize(kept);
  return stations;
}

/// Adds stations where the bank changes so fast that the paving would crease.
std::vector<Station> untwisted(std::vector<Station> stations) {
  constexpr double greatest_twist = 0.03;
  for (std::size_t i = stations.size() - 1; i > 0; --i) {
    const Station to = stations[i];
    const int parts = static_cast<int>(
        std::min(8.0, std::ceil(std::abs(to.bank - stations[i - 1].bank) / greatest_twist)));
    for (int part = parts - 1; part > 0; --part)
      stations.insert(stations.begin() + static_cast<std::ptrdiff_t>(i),
                      mix(stations[i - 1], to, static_cast<double>(part) / parts));
  }
  return stations;
}

void add_paving(std::span<const Station> stations, const Preset& preset, double start, Mesh& mesh) {
  for (const Station& station : stations) {
    for (std::size_t i = 0; i < preset.section.size(); ++i) {
      mesh.add_vertex(paving_vertex(station, preset, i), paving_normal(station, preset, i),
                      {preset.section[i].x() + preset.half_width(), start - station.distance});
    }
  }
  mesh.add_grid(stations.size(), preset.section.size());
}

}  // namespace

void add_stretch(const Network& network, const Stretch& stretch, const Interval& part,
                 const Earthworks& earthworks, MeshSet& meshes) {
  const Road& road = network.roads[stretch.road];
  const Preset& preset = road.preset();
  const std::vector<Station> stations =
      stretch.is_deck ? road.between(part)
                      : untwisted(thinned(road.between(part), preset, earthworks));
  const Earthworks* ground = stretch.is_deck ? nullptr : &earthworks;
  // Textures start anew at each junction, so that a change further up the road moves none here.
  const double start = stretch.run.from;
  add_paving(stations, preset, start,
             meshes[{stretch.is_deck ? "deck" : "road", preset.name, preset.surface}]);

  std::vector<EdgePoint> edge(stations.size());
  for (const bool is_right : {true, false}) {
    for (std::size_t i = 0; i < edge.size(); ++i) {
      edge[i] = edge_point(stations[is_right ? i : edge.size() - 1 - i], preset, is_right);
      edge[i].distance -= is_right ? start : -start;
    }
    add_border(edge, preset, ground, meshes);
  }
  if (!road.is_closed && part.from == road.start())
    add_dead_end(stations.front(), preset, true, ground, meshes);
  if (!road.is_closed && part.to == road.end())
    add_dead_end(stations.back(), preset, false, ground, meshes);
  add_markings(network, stretch, stations, meshes);
}

}  // namespace wayside
