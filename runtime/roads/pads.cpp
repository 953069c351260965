#include "runtime/roads/pads.hpp"

#include <tbb/parallel_for.h>

#include "runtime/geometry/box_tree.hpp"

namespace wayside {
namespace {

Pad empty_pad(const Station& at, const Preset& preset, bool is_deck) {
  return {.centre = at.position,
          .heading = at.heading,
          .tilt = {at.bank, at.grade},
          .cut_slope = static_cast<float>(preset.cut_slope),
          .fill_slope = static_cast<float>(preset.fill_slope),
          .is_deck = is_deck};
}

/// How many stations from the first can share one pad, being all but in one plane and line.
std::size_t plain_run(std::span<const Station> stations, double half_width) {
  constexpr std::size_t longest = 4;
  const Station& first = stations.front();
  std::size_t count = 2;
  for (; count < std::min(longest, stations.size()); ++count) {
    const Station& next = stations[count];
    const double run = next.distance - first.distance;
    const double warp = std::abs(next.grade - first.grade) * run / 8 +
                        std::abs(next.bank - first.bank) * half_width;
    if (warp > 0.03 || (next.heading - first.heading).norm() * run / 8 > 0.1) break;
  }
  return count;
}

std::vector<Pad> pads_under(const Stretch& stretch, const Road& road) {
  const Preset& preset = road.preset();
  const double half_width = preset.outer_half_width();
  const double rise = preset.lowest_rise();
  const std::vector<Station> all = road.between(stretch.interval);
  std::vector<Pad> pads;
  for (std::span<const Station> stations = all; stations.size() > 1;) {
    const std::span<const Station> run = stations.first(plain_run(stations, half_width));
    Station middle = mix(run.front(), run.back(), 0.5);
    middle.grade =
        (run.back().height - run.front().height) / (run.back().distance - run.front().distance);
    Pad& pad = pads.emplace_back(empty_pad(middle, preset, stretch.is_deck));
    for (const Station& station : run) {
      pad.cover(station.point(-half_width, rise));
      pad.cover(station.point(half_width, rise));
    }
    stations = stations.subspan(run.size() - 1);
  }
  return pads;
}

/// Each triangle goes to the nearest of some pads along the centre lines, which takes the tilt of
/// its triangles and then grows to cover them.
std::vector<Pad> pads_under(const Junction& junction, std::span<const Road> roads) {
  std::vector<Pad> pads;
  std::vector<Box2> centres;
  double sidewalk = 0;
  for (const auto& [number, interval] : junction.pieces) {
    const Road& road = roads[number];
    sidewalk = std::max(sidewalk, road.preset().border.sidewalk);
    const int count = static_cast<int>(std::ceil(interval.length() / (2 * station_step)));
    for (int i = 0; i < count; ++i) {
      pads.push_back(empty_pad(road.at(mix(interval.from, interval.to, (i + 0.5) / count)),
                               road.preset(), junction.is_deck));
      centres.emplace_back(pads.back().centre);
    }
  }
  const BoxTree tree(centres);
  std::vector<std::uint32_t> owners;
  std::vector<Vec3> normals(pads.size(), Vec3::Zero());
  for (const auto& [a, b, c] : junction.triangles) {
    const std::vector<Vec3>& at = junction.vertices;
    const Vec2 middle = plan(at[a] + at[b] + at[c]) / 3;
    std::pair<double, std::uint32_t> nearest = {infinity, 0};
    tree.least(middle, infinity, [&](std::uint32_t pad) {
      nearest = std::min(nearest, {(pads[pad].centre - middle).norm(), pad});
      return nearest.first;
    });
    normals[owners.emplace_back(nearest.second)] += (at[b] - at[a]).cross(at[c] - at[a]);
  }
  for (std::size_t i = 0; i < pads.size(); ++i) {
    if (normals[i].z() > 1)
      pads[i].tilt = pads[i].local(pads[i].centre - plan(normals[i]) / normals[i].z());
  }
  for (std::size_t i = 0; i < owners.size(); ++i) {
    for (const std::uint32_t corner : junction.triangles[i])
      pads[owners[i]].cover(junction.vertices[corner]);
  }
  std::erase_if(pads, [](const Pad& pad) { return pad.height == infinity; });
  for (Pad& pad : pads) pad.half_size += Vec2::Constant(sidewalk);
  return pads;
}

}  // namespace

std::vector<Pad> lay_pads(const Network& network) {
  const std::size_t stretch_count = network.stretches.size();
  std::vector<std::vector<Pad>> groups(stretch_count + network.junctions.size());
  tbb::parallel_for(std::size_t{0}, groups.size(), [&](std::size_t i) {
    groups[i] = i < stretch_count
                    ? pads_under(network.stretches[i], network.roads[network.stretches[i].road])
                    : pads_under(network.junctions[i - stretch_count], network.roads);
  });
  std::size_t count = 0;
  for (const std::vector<Pad>& group : groups) count += group.size();
  std::vector<Pad> pads;
  pads.reserve(count);
  for (const std::vector<Pad>& group : groups) pads.insert(pads.end(), group.begin(), group.end());
  return pads;
}

}  // namespace wayside
