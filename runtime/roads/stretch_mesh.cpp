#include "runtime/roads/stretch_mesh.hpp"

#include "runtime/roads/border_mesh.hpp"
#include "runtime/roads/markings.hpp"

namespace wayside {
namespace {

void add_paving(std::span<const Station> stations, const Preset& preset, Mesh& mesh) {
  for (const Station& station : stations) {
    for (std::size_t i = 0; i < preset.section.size(); ++i) {
      mesh.add_vertex(paving_vertex(station, preset, i), paving_normal(station, preset, i),
                      {preset.section[i].x() + preset.half_width(), -station.distance});
    }
  }
  mesh.add_grid(stations.size(), preset.section.size());
}

}  // namespace

void add_stretch(const Network& network, const Stretch& stretch, const Interval& part,
                 MeshSet& meshes) {
  const Road& road = network.roads[stretch.road];
  const Preset& preset = road.preset();
  const std::vector<Station> stations = road.between(part);
  add_paving(stations, preset,
             meshes[{stretch.is_deck ? "deck" : "road", preset.name, preset.surface}]);

  std::vector<EdgePoint> edge(stations.size());
  for (const bool is_right : {true, false}) {
    for (std::size_t i = 0; i < edge.size(); ++i)
      edge[i] = edge_point(stations[is_right ? i : edge.size() - 1 - i], preset, is_right);
    add_border(edge, preset, stretch.is_deck, meshes);
  }
  if (!road.is_closed && part.from == 0)
    add_dead_end(stations.front(), preset, true, stretch.is_deck, meshes);
  if (!road.is_closed && part.to == road.length())
    add_dead_end(stations.back(), preset, false, stretch.is_deck, meshes);
  add_markings(network, stretch, stations, meshes);
}

}  // namespace wayside
