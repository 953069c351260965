#include "runtime/shapes/deck_profile.hpp"

namespace wayside {

std::span<const DeckProfile::Knot>::iterator DeckProfile::after(double station) const {
  return std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, station, {},
                                  &Knot::station);
}

double DeckProfile::height_at(double station) const {
  const auto next = after(station);
  const Knot& before = next[-1];
  return mix(before.position.z(), next->position.z(),
             (station - before.station) / std::max(next->station - before.station, 1e-6));
}

double DeckProfile::height_over(const Vec2& point, double station, double reach) const {
  std::pair<double, double> nearest = {infinity, 0};  // squared distance, and height
  for (auto next = after(station - reach), last = after(station + reach); next <= last; ++next) {
    const Vec3& from = next[-1].position;
    const Vec3 foot =
        mix(from, next->position, nearest_fraction(point, xy(from), xy(next->position)));
    nearest = std::min(nearest, {(xy(foot) - point).squaredNorm(), foot.z()});
  }
  return nearest.second;
}

DeckProfile::Plane DeckProfile::plane_under(double station, const Vec2& middle,
                                            std::span<const Vec2> corners) const {
  const Vec2 heading = after(station)->heading;
  double reach = 1e-3;
  double radius = 0;
  for (const Vec2& corner : corners) {
    reach = std::max(reach, std::abs(corner.dot(heading)));
    radius = std::max(radius, corner.norm());
  }
  // Inside a tight bend, a short way passes many stations.
  const double window = 3 * radius;
  const double height = height_at(station);
  if (std::all_of(after(station - window) - 1, after(station + window) + 1,
                  [&](const Knot& knot) { return knot.position.z() == height; }))
    return {Vec2::Zero(), 0};

  Plane plane{heading * (height_at(station + reach) - height_at(station - reach)) / (2 * reach), 0};
  constexpr double spacing = 0.5;  // metres between the points that are tried
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2& next = corners[(i + 1) % corners.size()];
    const int steps = 1 + static_cast<int>(std::min((next - corners[i]).norm() / spacing, 40.0));
    for (int step = 0; step < steps; ++step) {
      const Vec2 at = mix(corners[i], next, static_cast<double>(step) / steps);
      plane.drop = std::max(
          plane.drop, height + plane.gradient.dot(at) - height_over(middle + at, station, window));
    }
  }
  return plane;
}

}  // namespace wayside
