#include "runtime/roads/junction_surface.hpp"

namespace wayside {
namespace {

constexpr double blend_reach = 14;  // metres from an arm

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

/// The plane that best fits some stations' heights and grades.
class JunctionSurface::Fit {
 public:
  void add(const Sample& sample, const Vec2& offset, double weight) {
    const double height = sample.position.z();
    total_ += weight;
    sum_ += raised(offset, height) * weight;
    spread_ +=
        (offset * offset.transpose() + sample.heading * grade_trust * sample.heading.transpose()) *
        weight;
    rise_ += (offset * height + sample.heading * (grade_trust * sample.grade)) * weight;
  }

  [[nodiscard]] double total() const { return total_; }

  /// Along one road alone nothing says how the plane tilts sideways, so it leans towards `likely`.
  [[nodiscard]] Plane solve(const Vec2& likely, double trust) const {
    const Vec3 mean = sum_ / total_;
    const Eigen::Matrix2d spread =
        spread_ / total_ - xy(mean) * xy(mean).transpose() + Eigen::Matrix2d::Identity() * trust;
    const Vec2 gradient =
        spread.inverse() * (rise_ / total_ - xy(mean) * mean.z() + likely * trust);
    return {mean.z() - gradient.dot(xy(mean)), gradient};
  }

 private:
  static constexpr double grade_trust =
      30;  // as much as stations spread over so many square metres

  double total_ = 0;
  Vec3 sum_ = Vec3::Zero();
  Eigen::Matrix2d spread_ = Eigen::Matrix2d::Zero();
  Vec2 rise_ = Vec2::Zero();
};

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
      samples_.push_back(
          {raised(station.position, station.height), station.heading, station.grade, length});
      boxes.emplace_back(station.position);
    }
  }
  tree_ = BoxTree(boxes);
  Fit overall;
  for (const Sample& sample : samples_)
    overall.add(sample, xy(sample.position - samples_.front().position), sample.weight);
  overall_gradient_ = overall.solve(Vec2::Zero(), 2).gradient;
}

JunctionSurface::Plane JunctionSurface::at(const Vec2& point) const {
  Fit fit;
  for (double radius = radius_; fit.total() < 0.05 * radius_; radius *= 1.5) {
    const double per_area = 1 / square(radius);
    tree_.each_in(box_around(point, radius), [&](std::uint32_t index) {
      const Sample& sample = samples_[index];
      const Vec2 offset = xy(sample.position) - point;
      fit.add(sample, offset,
              sample.weight * square(std::max(0.0, 1 - offset.squaredNorm() * per_area)));
    });
  }
  return fit.solve(overall_gradient_, square(radius_) / 8);
}

void raise_junction(Junction& junction, const JunctionSurface& surface,
                    std::span<const Road> roads) {
  std::vector<Vec3>& vertices = junction.vertices;
  for (Vec3& vertex : vertices) vertex.z() = surface.at(xy(vertex)).height;

  std::vector<bool> is_exact(vertices.size());
  std::vector<Misfit> misfits;
  std::vector<Box2> reaches;
  for (const Arm& arm : junction.arms) {
    const Preset& preset = roads[arm.road].preset();
    const Station station = roads[arm.road].at(arm.distance);
    const std::size_t count = preset.section.size();
    Misfit& misfit = misfits.emplace_back(
        Misfit{xy(vertices[arm.first_vertex]), xy(vertices[arm.first_vertex + count - 1]), {}});
    for (std::size_t i = 0; i < count; ++i) {
      Vec3& vertex = vertices[arm.first_vertex + i];
      const Vec3 exact = paving_vertex(station, preset, section_index(arm, preset, i));
      misfit.rises.emplace_back(nearest_fraction(xy(vertex), misfit.from, misfit.to),
                                exact.z() - vertex.z());
      vertex = exact;
      is_exact[arm.first_vertex + i] = true;
    }
    reaches.push_back(grown(Box2(misfit.from).extend(misfit.to), blend_reach));
  }

  const BoxTree tree(reaches);

  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const Vec2 point = xy(vertices[i]);
    double total = 1;
    double rise = 0;
    tree.each_in(Box2(point), [&](std::uint32_t arm) {
      const Misfit& misfit = misfits[arm];
      const double fraction = nearest_fraction(point, misfit.from, misfit.to);
      const double distance = (mix(misfit.from, misfit.to, fraction) - point).norm();
      const double weight = square(std::max(0.0, blend_reach - distance) / (distance + 1e-3)) / 2;
      total += weight;
      rise += weight * misfit.at(fraction);
    });
    if (!is_exact[i]) vertices[i].z() = snapped(vertices[i].z() + rise / total);
  }
  junction.is_raised = true;
}

}  // namespace wayside
