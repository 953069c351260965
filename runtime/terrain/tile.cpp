#include "runtime/terrain/tile.hpp"

#include <utility>

#include <bit>

#include "runtime/geometry/noise.hpp"

namespace wayside {
namespace {

constexpr float needed = -1;
constexpr float unimportant = 1e9F;
constexpr int block = 8;  // cells; nearness to a road is decided for a whole block at once

LinearRgb colour_at(const Vec3& position, double upness, const TerrainColours& colours) {
  const double patches = noise(1, position.x() / 90 + position.z() / 25, position.y() / 90);
  const double dryness = smoothstep(0.3 + patches * 0.55 + (1 - upness) * 3);
  const double bareness = smoothstep((0.85 - upness + patches * 0.04) / 0.16);
  const LinearRgb rock = scaled(colours.rock, static_cast<float>(1 + patches * 0.3));
  return blend(blend(colours.grass, colours.dry_grass, static_cast<float>(dryness)), rock,
               static_cast<float>(bareness));
}

/// At a sharp edge, a vertex's normal may point behind one of its triangles. That triangle gets a
/// vertex of its own there, with its own normal.
void crease(Mesh& mesh, std::size_t first_index) {
  for (std::size_t at = first_index; at < mesh.indices.size(); at += 3) {
    const std::span corners(&mesh.indices[at], 3);
    const Float3 apex = mesh.positions[corners[0]];
    const Float3 front =
        (mesh.positions[corners[1]] - apex).cross(mesh.positions[corners[2]] - apex);
    for (std::uint32_t& corner : corners) {
      if (front.dot(mesh.normals[corner]) > 0) continue;
      const std::uint32_t shared = std::exchange(corner, mesh.grow(1));
      mesh.positions[corner] = mesh.positions[shared];
      mesh.normals[corner] = front.normalized();
      mesh.uvs[corner] = mesh.uvs[shared];
      mesh.colours.push_back(mesh.colours[shared]);
    }
  }
}

}  // namespace

void Tile::shape(const Earthworks& earthworks, int tile_column, int tile_row) {
  lattice_ = earthworks.lattice();
  first_ = Corner(tile_column, tile_row) * cells;
  size_ = (Corner(lattice_.columns - 1, lattice_.rows - 1) - first_).cwiseMin(cells);
  earthworks_ = &earthworks;
  coarse_ = std::min(earthworks.refinement(), cells);
  stride_ =
      coarse_ > 1 && !is_near_road(Corner::Constant(cells / 2), cells / 2 + coarse_ + block + 1)
          ? coarse_
          : 1;
  if (stride_ == 1)
    return earthworks.shape(first_.x() - 1, first_.y() - 1, cells + 3, cells + 3, patch_);

  patch_.columns = patch_.rows = cells + 3;
  patch_.heights.resize(patch_.size());
  for (int y = 0; y <= cells; y += stride_) {
    for (int x = 0; x <= cells; x += stride_) {
      for (const Corner& at :
           {Corner(x, y), Corner(x - 1, y), Corner(x + 1, y), Corner(x, y - 1), Corner(x, y + 1)})
        patch_.heights[in_patch(at)] =
            earthworks.unshaped(first_.x() + at.x(), first_.y() + at.y());
    }
  }
}

bool Tile::is_near_road(const Corner& at, int reach) const {
  const Corner low = (first_ + at).array() - reach;
  return earthworks_->is_near_road({lattice_.position(low.x(), low.y()),
                                    lattice_.position(low.x() + 2 * reach, low.y() + 2 * reach)});
}

void Tile::allow_errors(float tolerance) {
  const float near_paving = std::min(tolerance, Earthworks::tolerance_near_paving);
  constexpr int blocks = cells / block + 1;
  Eigen::Array<bool, blocks, blocks> counts;
  for (int i = 0; stride_ == 1 && i < blocks * blocks; ++i)
    counts(i) = coarse_ == 1 ||
                is_near_road(Corner(i % blocks, i / blocks) * block + Corner::Constant(block / 2),
                             block / 2);

  slack_.resize(index({cells, cells}) + 1);
  for (int y = 0; y <= cells; y += stride_) {
    for (int x = 0; x <= cells; x += stride_) {
      float& slack = slack_[index({x, y})];
      const bool is_lands_own = ((x | y) & (coarse_ - 1)) == 0;
      if (is_lands_own && (x == 0 || y == 0 || x >= size_.x() || y >= size_.y())) {
        slack = needed;
      } else if (x == 0 || y == 0 || x == cells || y == cells) {
        // Both tiles must agree on a border sample, so it is kept if a road could need it on either
        // side. Only a road within twice the sample's step could.
        const int step = 1 << std::countr_zero(static_cast<unsigned>(x | y));
        slack = is_near_road({x, y}, 2 * step + block + 1) ? needed : unimportant;
      } else if (stride_ == 1 && counts(x / block, y / block)) {
        // The tolerance is tighter under paving, and under a deck that is close to the ground.
        const std::size_t at = in_patch({x, y});
        slack = patch_.under[at] - patch_.heights[at] <= std::max(tolerance, 0.0F) ? near_paving
                                                                                   : tolerance;
      } else {
        slack = is_lands_own ? tolerance : unimportant;
      }
    }
  }
}

void Tile::simplify(double greatest_error) {
  constexpr double rounding = 1.0 / 1024;
  allow_errors(static_cast<float>(greatest_error - rounding));

  // Errors add up: leaving a sample out moves the surface further than leaving out its children
  // did.
  const auto settle = [&](const Corner& at, const Corner& to_end, const Corner& to_child) {
    float slack = slack_[index(at)];
    const Corner other_child(-to_child.y(), to_child.x());
    if (to_child.x() >= stride_) {
      for (const Corner& way : {to_child, other_child})
        slack = std::min({slack, slack_[index(at + way)], slack_[index(at - way)]});
    }
    return slack - std::abs(height(at) - (height(at + to_end) + height(at - to_end)) / 2);
  };
  for (int half = stride_; half < cells; half *= 2) {
    for (int y = half; y < cells; y += half) {
      const bool is_across = y / half % 2 == 0;
      for (int x = is_across ? half : 2 * half; x < cells; x += 2 * half) {
        const Corner to_end = is_across ? Corner(half, 0) : Corner(0, half);
        slack_[index({x, y})] = settle({x, y}, to_end, Corner::Constant(half / 2));
      }
    }
    for (int y = half; y < cells; y += 2 * half) {
      for (int x = half; x < cells; x += 2 * half) {
        const bool rises = (x + y) / (2 * half) % 2 == 1;
        slack_[index({x, y})] = settle({x, y}, {half, rises ? half : -half}, {half, 0});
      }
    }
  }
}

bool Tile::splits(const Corner& a, const Corner& b) const {
  return (a - b).cwiseAbs().maxCoeff() > stride_ && slack_[index((a + b) / 2)] < 0;
}

Vec3 Tile::normal_at(const Corner& at) const {
  const auto slope = [&](const Corner& way) { return height(at + way) - height(at - way); };
  return Vec3(-slope({1, 0}) * lattice_.cell.y(), -slope({0, 1}) * lattice_.cell.x(),
              2 * lattice_.cell.prod());
}

void Tile::add_to(Mesh& mesh, const TerrainColours& colours) {
  vertex_numbers_.resize(slack_.size());
  for (int y = 0; y <= size_.y(); y += stride_) {
    for (int x = 0; x <= size_.x(); x += stride_) {
      if (slack_[index({x, y})] >= 0) continue;
      const Vec3 position =
          snapped(raised(lattice_.position(first_.x() + x, first_.y() + y), height({x, y})));
      vertex_numbers_[index({x, y})] =
          mesh.add_vertex(position, normal_at({x, y}), {position.x(), -position.y()});
      mesh.colours.push_back(vertex_colour(colour_at(position, mesh.normals.back().y(), colours)));
    }
  }
  const std::size_t first_index = mesh.indices.size();
  add_triangles({0, 0}, {cells, cells}, {0, cells}, mesh);
  add_triangles({cells, cells}, {0, 0}, {cells, 0}, mesh);
  crease(mesh, first_index);
}

/// The long side runs from `a` to `b`, with `apex` on its left.
void Tile::add_triangles(const Corner& a, const Corner& b, const Corner& apex, Mesh& mesh) {
  if (splits(a, b)) {
    const Corner middle = (a + b) / 2;
    add_triangles(apex, a, middle, mesh);
    add_triangles(b, apex, middle, mesh);
  } else if ((a.cwiseMax(b).cwiseMax(apex).array() <= size_.array()).all()) {
    for (const Corner& corner : {a, b, apex})
      mesh.indices.push_back(vertex_numbers_[index(corner)]);
  }
}

GroundSample Tile::sample(const Vec2& point) const {
  const Vec2 at = lattice_.in_cells(point) - first_.cast<double>();
  const auto side = [&](const Corner& from, const Corner& to) {
    return cross((to - from).cast<double>(), at - from.cast<double>());
  };
  Corner a(0, 0);
  Corner b(cells, cells);
  Corner apex(0, cells);
  if (side(a, b) < 0) {
    std::swap(a, b);
    apex = {cells, 0};
  }
  while (splits(a, b)) {
    const Corner middle = (a + b) / 2;
    if (side(middle, apex) > 0) {
      b = std::exchange(a, apex);
    } else {
      a = std::exchange(b, apex);
    }
    apex = middle;
  }
  // The two short sides are at right angles and of one length.
  const Vec2 to_a = (a - apex).cast<double>();
  const Vec2 to_b = (b - apex).cast<double>();
  const Vec2 rise =
      (to_a * (height(a) - height(apex)) + to_b * (height(b) - height(apex))) / to_a.squaredNorm();
  return {height(apex) + rise.dot(at - apex.cast<double>()), rise.cwiseQuotient(lattice_.cell)};
}

}  // namespace wayside
