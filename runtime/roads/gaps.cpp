#include "runtime/roads/gaps.hpp"

#include <span>
#include <utility>

namespace wayside {

namespace {

void raise_to_line(std::vector<Station>& stations, std::size_t first, std::size_t last) {
  const Station& a = stations[first];
  const Station& b = stations[last];
  for (Station& station : std::span(stations).subspan(first, last - first)) {
    station.height = std::max(
        station.height,
        mix(a.height, b.height, (station.distance - a.distance) / (b.distance - a.distance)));
  }
}

}  // namespace

void span_bridges(Road& road) {
  std::size_t start = 0;
  for (std::size_t i = 1; i < road.stations.size(); ++i) {
    if (road.stations[i].level.is_bridge && i + 1 < road.stations.size()) continue;
    raise_to_line(road.stations, std::exchange(start, i), i);
  }
}

void span_gaps(Road& road) {
  std::vector<Station>& stations = road.stations;
  const std::size_t count = stations.size();
  const double grade = road.preset().max_grade;
  const auto run = [&](std::size_t a, std::size_t b) {
    return stations[b].distance - stations[a].distance;
  };

  // How far over each station the road would be if it came down as fast as it may, from each side.
  std::vector<double> forward(count);
  std::vector<double> backward(count);
  for (std::size_t i = 1, j = count - 2; i < count; ++i, --j) {
    forward[i] = std::max(
        0.0, forward[i - 1] + stations[i - 1].height - grade * run(i - 1, i) - stations[i].height);
    backward[j] = std::max(
        0.0, backward[j + 1] + stations[j + 1].height - grade * run(j, j + 1) - stations[j].height);
  }
  const auto depth = [&](std::size_t i) { return std::min(forward[i], backward[i]); };
  const auto slope = [&](std::size_t a, std::size_t b) {
    return std::abs(stations[b].height - stations[a].height) / run(a, b);
  };

  const double deepest_fill =
      road.corrects_terrain() ? road.preset().max_fill : road.preset().bridge_above;
  std::size_t landed = 0;
  for (std::size_t deep = 1; deep + 1 < count; ++deep) {
    if (depth(deep) <= deepest_fill) continue;
    std::size_t a = deep;
    std::size_t b = deep;
    while (a > landed && depth(a) > 0) --a;
    while (depth(b) > 0) ++b;
    // Those ends are on the walls. Climb to the rims, the lower end first, while the deck stays
    // gentle.
    for (;;) {
      const double steepest = std::max(0.6 * grade, slope(a, b));
      const bool a_climbs = a > landed && forward[a] > 0 && slope(a - 1, b) <= steepest;
      const bool b_climbs = backward[b] > 0 && slope(a, b + 1) <= steepest;
      if (a_climbs && (!b_climbs || stations[a].height <= stations[b].height)) {
        --a;
      } else if (b_climbs) {
        ++b;
      } else {
        break;
      }
    }
    raise_to_line(stations, a, b);
    landed = deep = b;
  }
}

}  // namespace wayside
