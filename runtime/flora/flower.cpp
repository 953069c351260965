#include "runtime/flora/flower.hpp"

namespace wayside {
namespace {

/// x across, y outward from the flower's axis, z along it.
void shape_petal(const PetalShape& petal, std::vector<Vec3>& points) {
  const auto spine = [&](double t) {
    return Vec2((petal.reach_curve != nullptr ? (*petal.reach_curve)(t) : t) * petal.length,
                petal.depth * (*petal.depth_curve)(t));
  };
  points.clear();
  for (int row = 0; row <= petal.along; ++row) {
    const double t = static_cast<double>(row) / petal.along;
    const double half_width = (*petal.outline)(t)*petal.width / 2;
    const Vec2 middle = spine(t);
    const Vec2 forward = petal.reach_curve != nullptr
                             ? (spine(t + 1e-3) - spine(t - 1e-3)).normalized()
                             : Vec2::UnitX();
    for (int column = 0; column <= petal.across; ++column) {
      const double x = (2.0 * column / petal.across - 1) * half_width;
      const Vec2 bend(-10 * petal.tip_factor * t * x * x / petal.length,
                      petal.convexity * x * x / (petal.width / 2));
      const Vec2 at = middle + rotated(bend, forward);
      points.emplace_back(x, at.x(), at.y());
    }
  }
}

void add_petals(const Flower& flower, double height, Mesh& mesh) {
  thread_local std::vector<Vec3> points;
  shape_petal(flower.petal, points);
  const auto columns = static_cast<std::size_t>(flower.petal.across) + 1;
  const std::size_t rows = points.size() / columns;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t column = i % columns;
    const std::size_t row = i / columns;
    // Where the petal narrows to a point, the row beside it says which way is across.
    const std::size_t wide = points[row * columns].x() != 0 ? i
                             : row > 0                      ? i - columns
                                                            : i + columns;
    const Vec3 across =
        points[column + 1 < columns ? wide + 1 : wide] - points[column > 0 ? wide - 1 : wide];
    const Vec3 along = points[row + 1 < rows ? i + columns : i] - points[row > 0 ? i - columns : i];
    mesh.add_vertex(points[i] + Vec3(0, 0, height), across.cross(along),
                    {static_cast<double>(column) / flower.petal.across,
                     static_cast<double>(row) / flower.petal.along});
    mesh.colours.push_back(vertex_colour(flower.petal_colours[i]));
  }
  mesh.add_grid(rows, columns);

  const std::size_t count = points.size();
  const std::size_t index_count = mesh.indices.size();
  const auto petals = static_cast<std::size_t>(flower.petals);
  mesh.positions.resize(count * petals);
  mesh.normals.resize(count * petals);
  mesh.uvs.resize(count * petals);
  mesh.colours.resize(count * petals);
  mesh.indices.resize(index_count * petals);
  for (std::size_t petal = 1; petal < petals; ++petal) {
    const Float2 turn =
        direction(2 * pi * static_cast<double>(petal) / flower.petals).cast<float>();
    const auto turned = [&](const Float3& v) {
      return Float3(v.x() * turn.x() + v.z() * turn.y(), v.y(),
                    v.z() * turn.x() - v.x() * turn.y());
    };
    const std::size_t first = count * petal;
    for (std::size_t i = 0; i < count; ++i) {
      mesh.positions[first + i] = turned(mesh.positions[i]);
      mesh.normals[first + i] = turned(mesh.normals[i]);
    }
    std::copy_n(mesh.uvs.data(), count, &mesh.uvs[first]);
    std::copy_n(mesh.colours.data(), count, &mesh.colours[first]);
    for (std::size_t i = 0; i < index_count; ++i)
      mesh.indices[index_count * petal + i] = mesh.indices[i] + static_cast<std::uint32_t>(first);
  }
}

/// Turns a profile of (radius, height), from the bottom up, about the flower's axis.
void add_lathe(std::span<const Vec2> profile, std::size_t sides, const Light& colour, Mesh& mesh) {
  for (std::size_t row = 0; row < profile.size(); ++row) {
    const Vec2 normal = right_of(profile[std::min(row + 1, profile.size() - 1)] -
                                 profile[std::max<std::size_t>(row, 1) - 1]);
    for (std::size_t side = 0; side <= sides; ++side) {
      const double u = static_cast<double>(side) / static_cast<double>(sides);
      const Vec2 out = direction(side == sides ? 0 : 2 * pi * u);
      mesh.add_vertex(raised(out * profile[row].x(), profile[row].y()),
                      raised(out * normal.x(), normal.y()),
                      {u, static_cast<double>(row) / static_cast<double>(profile.size() - 1)});
      mesh.colours.push_back(vertex_colour(colour));
    }
  }
  mesh.add_grid(profile.size(), sides + 1);
}

}  // namespace

void grow(const Flower& flower, Mesh& mesh) {
  mesh.reset(Vec3::Zero());
  const double top = flower.stem ? flower.stem->height : 0;
  add_petals(flower, top, mesh);
  if (const auto& core = flower.core) {
    const std::array<Vec2, 5> profile = {{{0, top - core->radius * 0.3},
                                          {core->radius, top + core->height * 0.15},
                                          {core->radius * 0.9, top + core->height * 0.6},
                                          {core->radius * 0.5, top + core->height * 0.92},
                                          {0, top + core->height}}};
    add_lathe(profile, 8, core->colour, mesh);
  }
  if (const auto& stem = flower.stem) {
    constexpr double root = 0.05;  // so that a stem on a slope shows no gap
    add_lathe(std::array<Vec2, 2>{{{stem->radius * 1.3, -root * top}, {stem->radius, top}}}, 5,
              stem->colour, mesh);
  }
}

}  // namespace wayside
