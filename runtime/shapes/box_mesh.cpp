#include "runtime/shapes/box_mesh.hpp"

#include "runtime/shapes/loft_uvs.hpp"

namespace wayside {
namespace {

/// A vector for each face of a box, side by side so that one instruction works on several.
struct Lanes {
  using Numbers = Eigen::Array<float, 8, 1>;

  Numbers x;
  Numbers y;
  Numbers z;

  Lanes operator-(const Lanes& other) const { return {x - other.x, y - other.y, z - other.z}; }
  Lanes operator*(const Numbers& factors) const { return {x * factors, y * factors, z * factors}; }
  [[nodiscard]] Numbers dot(const Lanes& other) const {
    return x * other.x + y * other.y + z * other.z;
  }
  // NOLINTNEXTLINE(readability-identifier-naming): named as in Eigen, for `Mesh::facing`
  [[nodiscard]] Numbers squaredNorm() const { return dot(*this); }
  [[nodiscard]] Numbers norm() const {
    // Eigen's own square root of floats is an approximation.
    return squaredNorm().unaryExpr([](float value) { return std::sqrt(value); });
  }
  [[nodiscard]] Lanes cross(const Lanes& other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
};

}  // namespace

void add_box(const Loft& loft, std::span<const Float3, 8> points, Mesh& mesh) {
  constexpr std::size_t faces = 6;
  // `corners[i][face]` is the number in `points` of a face's corner i. The faces are the four sides
  // and the two caps; the last two lanes are unused.
  constexpr std::array<std::array<std::size_t, 8>, 4> corners = {{{0, 3, 2, 1, 0, 4, 0, 0},
                                                                  {3, 2, 1, 0, 1, 7, 0, 0},
                                                                  {4, 7, 6, 5, 3, 5, 0, 0},
                                                                  {7, 6, 5, 4, 2, 6, 0, 0}}};
  const auto lanes_of = [&](const std::array<std::size_t, 8>& numbers) {
    Lanes lanes;
    for (int i = 0; i < 8; ++i) {
      const Float3& point = points[numbers[static_cast<std::size_t>(i)]];
      std::tie(lanes.x[i], lanes.y[i], lanes.z[i]) = std::tuple(point.x(), point.y(), point.z());
    }
    return lanes;
  };
  const Lanes origin = lanes_of(corners[0]);
  const Lanes across = lanes_of(corners[1]) - origin;
  const Lanes along = lanes_of(corners[2]) - origin;
  const Lanes diagonal = lanes_of(corners[3]) - origin;
  const Lanes front = across.cross(diagonal);
  const Lanes::Numbers areas = front.norm();
  const Lanes normals = front * (1 / areas.max(1e-15F));
  const Lanes::Numbers widths = across.norm();
  const std::array<Lanes::Numbers, 2> facing = {Mesh::facing(across, diagonal, normals),
                                                Mesh::facing(diagonal, along, normals)};

  std::array<Wrap, 2> wraps = {wrap_of(loft, mesh), wrap_of(loft, mesh)};
  wraps[1].along = static_cast<float>(xy(loft.frames[1].centre - loft.frames[0].centre).norm());
  std::array<std::uint32_t, 6 * faces> indices;
  std::size_t index_count = 0;
  std::uint32_t next = mesh.grow(4 * faces);
  float round = 0;
#pragma GCC unroll 6
  for (std::size_t face = 0; face < faces; ++face, next += 4) {
    const auto lane = static_cast<Eigen::Index>(face);
    const Float3 normal = areas[lane] > 1e-15F
                              ? Float3(normals.x[lane], normals.y[lane], normals.z[lane])
                              : Float3::UnitY();
    const bool is_upright = std::abs(across.y[lane]) > 0.9F * widths[lane];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      const std::size_t corner = corners[i][face];
      mesh.positions[next + i] = points[corner];
      mesh.normals[next + i] = normal;
      mesh.uvs[next + i] = face < 4
                               ? wraps[i / 2].uv(points[corner], is_upright,
                                                 i % 2 == 0 ? round : round + widths[lane])
                               : cap_uv(loft.frames[face - 4], loft.section->corners[corner % 4]);
    }
    round += widths[lane];
    const auto add = [&](std::size_t half, std::uint32_t b, std::uint32_t c) {
      if (!(facing[half][lane] > 0)) return;
      for (const std::uint32_t corner : {next, next + b, next + c}) indices[index_count++] = corner;
    };
    add(0, 1, 3);
    add(1, 3, 2);
  }
  mesh.indices.insert(mesh.indices.end(), indices.data(), indices.data() + index_count);
}

}  // namespace wayside
