#include "runtime/roads/pads.hpp"

#include "runtime/geometry/box_tree.hpp"
#include "runtime/roads/kerb_edge.hpp"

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

/// The smallest pad with a station's heading that covers some points of a junction.
Pad pad_around(std::span<const Vec3> points, const Station& station, const Preset& preset,
               const Junction& junction, const JunctionSurface& surface) {
  Pad pad = empty_pad(station, preset, junction.is_deck);
  Box2 extent;
  for (const Vec3& point : points) extent.extend(pad.local(xy(point)));
  pad.centre += right_of(pad.heading) * extent.center().x() + pad.heading * extent.center().y();
  pad.tilt = pad.local(pad.centre + surface.at(pad.centre).gradient);
  for (const Vec3& point : points) pad.cover(point);
  return pad;
}

}  // namespace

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

/// Each triangle goes to the nearest of some places along the roads, and each place gets a pad.
std::vector<Pad> pads_under(const Junction& junction, const JunctionSurface& surface,
                            std::span<const Road> roads) {
  constexpr double widest = 10;  // metres; a pad is flat, and the junction is not
  struct Place {
    Station station;
    const Preset* preset;
    std::vector<Vec3> corners = {};
  };
  std::vector<Place> places;
  std::vector<Box2> boxes;
  bool has_sidewalk = false;
  for (const auto& [number, interval] : junction.pieces) {
    const Preset& preset = roads[number].preset();
    has_sidewalk |= preset.border.sidewalk > 0;
    const int along = static_cast<int>(std::ceil(interval.length() / (2 * station_step)));
    const int across = static_cast<int>(std::ceil(2 * preset.half_width() / widest));
    for (int i = 0; i < along; ++i) {
      for (int j = 0; j < across; ++j) {
        Station station = roads[number].at(mix(interval.from, interval.to, (i + 0.5) / along));
        station.position = xy(station.point(preset.half_width() * ((2 * j + 1.0) / across - 1), 0));
        places.push_back({station, &preset});
        boxes.emplace_back(station.position);
      }
    }
  }
  const BoxTree tree(boxes);
  const auto assign = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
    const Vec2 middle = xy(a + b + c) / 3;
    std::pair<double, std::uint32_t> nearest = {infinity, 0};
    tree.least(middle, infinity, [&](std::uint32_t place) {
      nearest = std::min(nearest, {(boxes[place].min() - middle).norm(), place});
      return nearest.first;
    });
    std::vector<Vec3>& corners = places[nearest.second].corners;
    corners.insert(corners.end(), {a, b, c});
  };
  for (const auto& [a, b, c] : junction.triangles)
    assign(junction.vertices[a], junction.vertices[b], junction.vertices[c]);
  for (const Kerb& kerb : has_sidewalk ? std::span(junction.kerbs) : std::span<const Kerb>()) {
    const std::vector<EdgePoint> edge = edge_along(kerb, junction, roads);
    for (std::size_t i = 1; i < edge.size(); ++i) {
      assign(edge[i - 1].position, edge[i - 1].outer_side(), edge[i].outer_side());
      assign(edge[i - 1].position, edge[i].outer_side(), edge[i].position);
    }
  }
  std::vector<Pad> pads;
  for (const auto& [station, preset, corners] : places) {
    if (!corners.empty()) pads.push_back(pad_around(corners, station, *preset, junction, surface));
  }
  return pads;
}

}  // namespace wayside
