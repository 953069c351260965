#include "runtime/roads/junction_surface.hpp"

namespace wayside {
namespace {

constexpr double blend_reach = 9;  // metres from an arm

/// How far an arm's cross-section lies over the junction's surface.
struct Misfit {
  Vec2 from;
  Vec2 to;
  std::vector<Vec2> rises;  ///< The fraction across, and the rise there.

  [[nodiscard]] double at(double fraction) const {
    std::size_t i = 1;
    while (i + 1 < rises.size() && rises[i].x() < fraction) ++i;
    return mix(rises[i - 1].y(), rises[i].y(),
               (fraction - rises[i - 1].x()) / (rises[i].x() - rises[i - 1].x()));
  }
};

}  // namespace

JunctionSurface::JunctionSurface(const Junction& junction, std::span<const Road> roads) {
  std::vector<Box2> boxes;
  for (const auto& [number, interval] : junction.pieces) {
    const Road& road = roads[number];
    radius_ = std::max(radius_, 1.3 * road.preset().outer_half_width() + 6);
    // Stations a little way up each arm keep the fit there from being one-sided.
    const std::size_t last = road.segment_at(interval.to + station_step) + 1;
    for (std::size_t i = road.segment_at(interval.from - station_step); i <= last; ++i) {
      const Station& station = road.stations[i];
      const double length = road.stations[std::min(i + 1, road.stations.size() - 1)].distance -
                            road.stations[std::max<std::size_t>(i, 1) - 1].distance;
      samples_.push_back({raised(station.position, station.height), length});
      boxes.emplace_back(station.position);
    }
  }
  tree_ = BoxTree(boxes);
}

JunctionSurface::Plane JunctionSurface::at(const Vec2& point) const {
  double total = 0;
  Vec3 sum = Vec3::Zero();
  Eigen::Matrix<double, 2, 3> moments = Eigen::Matrix<double, 2, 3>::Zero();
  for (double radius = radius_; total < 0.05 * radius_; radius *= 1.5) {
    tree_.each_in(box_around(point, radius), [&](std::uint32_t index) {
      const Vec3 offset = samples_[index].position - raised(point, 0);
      const double weight = samples_[index].weight *
                            square(std::max(0.0, 1 - plan(offset).squaredNorm() / square(radius)));
      total += weight;
      sum += offset * weight;
      moments += plan(offset) * weight * offset.transpose();
    });
  }
  const Vec3 mean = sum / total;
  moments = moments / total - plan(mean) * mean.transpose();
  // Along one road alone nothing says how the plane tilts sideways; this keeps it level that way.
  constexpr double stiffness = 0.8;  // square metres
  const Vec2 gradient =
      (moments.leftCols<2>() + Eigen::Matrix2d::Identity() * stiffness).inverse() * moments.col(2);
  return {mean.z() - gradient.dot(plan(mean)), gradient};
}

void raise_junction(Junction& junction, const JunctionSurface& surface,
                    std::span<const Road> roads) {
  std::vector<Vec3>& vertices = junction.vertices;
  for (Vec3& vertex : vertices) vertex.z() = surface.at(plan(vertex)).height;

  std::vector<bool> is_exact(vertices.size());
  std::vector<Misfit> misfits;
  std::vector<Box2> reaches;
  for (const Arm& arm : junction.arms) {
    const Preset& preset = roads[arm.road].preset();
    const Station station = roads[arm.road].at(arm.distance);
    const std::size_t count = preset.section.size();
    Misfit& misfit = misfits.emplace_back(
        Misfit{plan(vertices[arm.first_vertex]), plan(vertices[arm.first_vertex + count - 1]), {}});
    for (std::size_t i = 0; i < count; ++i) {
      Vec3& vertex = vertices[arm.first_vertex + i];
      const Vec3 exact = paving_vertex(station, preset, section_index(arm, preset, i));
      misfit.rises.emplace_back(nearest_fraction(plan(vertex), misfit.from, misfit.to),
                                exact.z() - vertex.z());
      vertex = exact;
      is_exact[arm.first_vertex + i] = true;
    }
    reaches.push_back(grown(Box2(misfit.from).extend(misfit.to), blend_reach));
  }

  const BoxTree tree(reaches);
  junction.centre = Vec3::Zero();
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const Vec2 point = plan(vertices[i]);
    double total = 1;
    double rise = 0;
    tree.each_in(Box2(point), [&](std::uint32_t arm) {
      const Misfit& misfit = misfits[arm];
      const double fraction = nearest_fraction(point, misfit.from, misfit.to);
      const double distance = (mix(misfit.from, misfit.to, fraction) - point).norm();
      const double weight = std::max(0.0, blend_reach - distance) / (distance + 1e-3);
      total += weight;
      rise += weight * misfit.at(fraction);
    });
    if (!is_exact[i]) vertices[i].z() = snapped(vertices[i].z() + rise / total);
    junction.centre += vertices[i] / static_cast<double>(vertices.size());
  }
}

}  // namespace wayside
