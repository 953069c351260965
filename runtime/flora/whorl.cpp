#include "runtime/flora/whorl.hpp"

namespace wayside {
namespace {

/// Numbers a petal's random values.
enum PetalSample : Key { size_sample, tilt_sample, turn_sample, ruffle_sample };

/// One petal's surface. x is across, y outward from the flower's axis, and z along it.
class Petal {
 public:
  Petal(const Whorl& whorl, std::size_t number, double bloom)
      : whorl_(whorl), openness_(smoothstep(bloom)) {
    // Fused petals must stay alike, or their seams would open.
    const double variation = whorl.fused > 0 ? 0 : whorl.variation;
    const auto vary = [&](PetalSample which) {
      return variation * (2 * sample(mix_keys(whorl.key, number), which) - 1);
    };
    const double inwardness = whorl.spiral && whorl.fused == 0
                                  ? static_cast<double>(number) / std::max(whorl.petals - 1, 1)
                                  : 0;
    size_ = mix(1.0, whorl.inner_size, inwardness) * (1 + vary(size_sample));
    tilt_ = direction(whorl.tilt + whorl.inner_tilt * inwardness + vary(tilt_sample));
    spread_ = whorl.spread * (1 - inwardness);
    phase_ = vary(ruffle_sample) * 30;
  }

  void add_row(double t, std::vector<Vec3>& points) const {
    const Whorl& w = whorl_;
    const double outline = (*w.outline)(t);
    const Vec2 middle = spine(t);
    const Vec2 forward =
        w.reach_curve != nullptr ? (spine(t + 1e-3) - spine(t - 1e-3)).normalized() : Vec2::UnitX();
    const Vec2 twist = w.fused > 0 || w.twist == 0 ? Vec2::UnitX() : direction(w.twist * t);
    const double fused_share =
        t <= w.fused ? 1 : std::min(1.0, outline / std::max((*w.outline)(w.fused), 1e-9));
    for (int column = 0; column <= w.across; ++column) {
      const double s = 2.0 * column / w.across - 1;
      const double x = s * outline * w.width / 2;
      const Vec2 across = rotated({x, w.convexity * x * x / (w.width / 2) + ruffle(s, t)}, twist);
      const Vec2 side =
          rotated(
              middle + rotated({-10 * w.tip_factor * t * x * x / w.length, across.y()}, forward),
              tilt_) *
              size_ +
          Vec2(spread_, 0);
      Vec3 point = w.fused > 0 ? round_axis(side, s * fused_share * pi / w.petals)
                               : Vec3(across.x() * size_, side.x(), side.y());
      if (openness_ < 1)
        point = mix(in_bud(s * (w.fused > 0 ? fused_share : 1.3 * std::min(outline + 0.3, 1.0)), t),
                    point, openness_);
      points.emplace_back(point.x(), point.y(), point.z() + w.lift);
    }
  }

 private:
  [[nodiscard]] Vec2 spine(double t) const {
    return {(whorl_.reach_curve != nullptr ? (*whorl_.reach_curve)(t) : t) * whorl_.length,
            whorl_.depth * (*whorl_.depth_curve)(t)};
  }

  /// Waves that grow towards the rim. They are the same at both edges, where petals may be fused.
  [[nodiscard]] double ruffle(double s, double t) const {
    if (whorl_.ruffle == 0) return 0;
    return whorl_.ruffle * whorl_.length * t * (t + s * s) / 2 *
           std::cos(pi * whorl_.ruffles * (s + t * 0.6) + phase_);
  }

  static Vec3 round_axis(const Vec2& side, double angle) {
    return {side.x() * std::sin(angle), side.x() * std::cos(angle), side.y()};
  }

  /// Where a point lies while the flower is a bud, with its petals wrapped round an egg shape.
  [[nodiscard]] Vec3 in_bud(double share, double t) const {
    const double length = whorl_.length * size_;
    const Vec2 side(
        spread_ * 0.5 * (1 - t) + length * (0.2 * std::sin(pi * std::pow(t, 0.8)) + 0.01),
        0.7 * length * t);
    return round_axis(side, share * pi / whorl_.petals);
  }

  const Whorl& whorl_;
  double openness_;
  double size_;
  Vec2 tilt_;
  double spread_;
  double phase_;
};

}  // namespace

void shape_petal(const Whorl& whorl, std::size_t number, double bloom, Mesh& mesh) {
  thread_local std::vector<Vec3> points;
  points.clear();
  const Petal petal(whorl, number, bloom);
  for (int row = 0; row <= whorl.along; ++row)
    petal.add_row(static_cast<double>(row) / whorl.along, points);

  mesh.reset(Vec3::Zero());
  const auto columns = static_cast<std::size_t>(whorl.across) + 1;
  const std::size_t rows = points.size() / columns;
  for (std::size_t row = 0; row < rows; ++row) {
    const double t = static_cast<double>(row) / whorl.along;
    const Rgba colour =
        swaying(scaled(whorl.colour, static_cast<float>((*whorl.shading)(t))), own_sway * t * t);
    // At a pointed end a row has no width, so the direction across is taken from the next row.
    const bool is_point =
        (points[row * columns] - points[row * columns + columns - 1]).squaredNorm() < 1e-20;
    const std::size_t wide_row = !is_point ? row : row > 0 ? row - 1 : 1;
    for (std::size_t column = 0; column < columns; ++column) {
      const std::size_t i = row * columns + column;
      const std::size_t wide = wide_row * columns + column;
      const bool is_seam =
          whorl.fused > 0 && t <= whorl.fused && !is_point && column % (columns - 1) == 0;
      Vec3 across =
          points[column + 1 < columns ? wide + 1 : wide] - points[column > 0 ? wide - 1 : wide];
      if (is_seam) across = raised(right_of(xy(points[i])), 0);
      const Vec3 along =
          points[row + 1 < rows ? i + columns : i] - points[row > 0 ? i - columns : i];
      mesh.add_vertex(points[i], across.cross(along),
                      {static_cast<double>(column) / whorl.across, t});
      mesh.colours.push_back(colour);
    }
  }
  mesh.add_grid(rows, columns);
}

void add_whorl(const Whorl& whorl, double bloom, Mesh& mesh) {
  thread_local Mesh petal;
  const bool is_free = whorl.fused == 0;
  const double step = whorl.spiral && is_free ? golden_angle : 2 * pi / whorl.petals;
  for (std::size_t number = 0; number < static_cast<std::size_t>(whorl.petals); ++number) {
    if (number == 0 || (is_free && (whorl.spiral || whorl.variation > 0)))
      shape_petal(whorl, number, bloom, petal);
    const double shift =
        is_free ? whorl.variation * (2 * sample(mix_keys(whorl.key, number), turn_sample) - 1) : 0;
    add_copy(petal,
             Eigen::Affine3d(Eigen::AngleAxisd(
                 whorl.turn + step * (static_cast<double>(number) + shift), Vec3::UnitZ())),
             0, mesh);
  }
}

void add_copy(const Mesh& part, const Eigen::Affine3d& whole_from_part, double sway, Mesh& whole) {
  const Eigen::Matrix3d& linear = whole_from_part.linear();
  Eigen::Matrix3f moved;
  moved << gltf_from_map(linear.col(0)), gltf_from_map(linear.col(2)),
      gltf_from_map(-linear.col(1));
  const Eigen::Matrix3f turned = moved / moved.col(0).norm();
  const Float3 shift = gltf_from_map(whole_from_part.translation());
  const std::size_t count = part.positions.size();
  const std::uint32_t first = whole.grow(count);
  for (std::size_t i = 0; i < count; ++i) {
    whole.positions[first + i] = moved * part.positions[i] + shift;
    whole.normals[first + i] = turned * part.normals[i];
  }
  std::ranges::copy(part.uvs, whole.uvs.begin() + first);
  whole.colours.insert(whole.colours.end(), part.colours.begin(), part.colours.end());
  if (sway == 0 && shift.isZero(0)) {
    const std::size_t start = whole.indices.size();
    whole.indices.resize(start + part.indices.size());
    for (std::size_t i = 0; i < part.indices.size(); ++i)
      whole.indices[start + i] = first + part.indices[i];
    return;
  }
  for (Rgba& colour : std::span(whole.colours).subspan(first))
    colour[3] = static_cast<std::uint8_t>(std::min(255.0, colour[3] + sway * 255));
  // Further from the origin floats are coarser, and a tiny triangle may collapse.
  for (std::size_t i = 0; i < part.indices.size(); i += 3)
    whole.add_triangle(first + part.indices[i], first + part.indices[i + 1],
                       first + part.indices[i + 2]);
}

}  // namespace wayside
