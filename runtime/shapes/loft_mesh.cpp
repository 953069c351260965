#include "runtime/shapes/loft_mesh.hpp"

namespace wayside {
namespace {

/// A loft's corners as the mesh will hold them, frame by frame.
class LoftCorners {
 public:
  LoftCorners(const Loft& loft, const Vec3& origin) : count_(loft.section->corners.size()) {
    corners().resize(loft.frames.size() * count_);
    Float3* next = corners().data();
    for (const Frame& frame : loft.frames) {
      const Vec3 centre = frame.centre - origin;
      for (const Vec2& corner : loft.section->corners)
        *next++ = gltf_from_map(centre + frame.x * corner.x() + frame.y * corner.y());
    }
    first_ = corners().data();
  }

  /// One past the last corner is the first again.
  [[nodiscard]] const Float3& at(std::size_t frame, std::size_t corner) const {
    return first_[frame * count_ + (corner < count_ ? corner : corner - count_)];
  }

 private:
  static std::vector<Float3>& corners() {
    thread_local std::vector<Float3> reused;
    return reused;
  }

  std::size_t count_;
  const Float3* first_;
};

Float3 unit(const Float3& vector) {
  const float length_squared = vector.squaredNorm();
  return length_squared > 1e-30F ? Float3(vector * (1 / std::sqrt(length_squared)))
                                 : Float3::UnitY();
}

/// Texture rows lie level on upright faces, as courses of stone do, and else follow the loft.
struct Wrap {
  bool is_post;
  float origin_height;
  float along = 0;

  [[nodiscard]] Float2 uv(const Float3& position, bool is_upright_face, float round) const {
    const float down = -position.y() - origin_height;
    return is_post ? Float2(round, down) : Float2(along, is_upright_face ? down : round);
  }
};

Wrap wrap_of(const Loft& loft, const Mesh& mesh) {
  return {loft.frames.front().x.z() == 0 && loft.frames.front().y.z() == 0,
          static_cast<float>(mesh.origin.z())};
}

/// `columns` corners, backwards from `last`, through all the frames. Two make a flat face.
void add_side(const Loft& loft, const LoftCorners& grid, std::size_t last, std::size_t columns,
              float round, Mesh& mesh) {
  const std::span<const Frame> frames = loft.frames;
  const std::size_t count = loft.section->corners.size();
  Wrap wrap = wrap_of(loft, mesh);
  const float width = (grid.at(0, last) - grid.at(0, last - 1)).norm();
  std::size_t next = mesh.grow(frames.size() * columns);
  Float3 normal = Float3::UnitY();
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const std::size_t before = std::max<std::size_t>(i, 1) - 1;
    const std::size_t after = std::min(i + 1, frames.size() - 1);
    if (i > 0)
      wrap.along += static_cast<float>(xy(frames[i].centre - frames[before].centre).norm());
    for (std::size_t j = 0; j < columns; ++j, ++next) {
      const std::size_t corner = last - j;
      const Float3& position = grid.at(i, corner);
      const Float3 side =
          columns > 2 ? grid.at(i, corner + 1) - grid.at(i, corner > 0 ? corner - 1 : count - 1)
                      : grid.at(i, last) - grid.at(i, last - 1);
      if (columns > 2 || j == 0) {
        const Float3 travel = i == before || i == after
                                  ? Float3(grid.at(after, corner) - grid.at(before, corner))
                                  : Float3(unit(grid.at(after, corner) - position) +
                                           unit(position - grid.at(before, corner)));
        normal = unit(travel.cross(side));
      }
      mesh.positions[next] = position;
      mesh.normals[next] = normal;
      mesh.uvs[next] = wrap.uv(position, columns == 2 && std::abs(side.y()) > 0.9F * side.norm(),
                               round + width * static_cast<float>(j));
    }
  }
  mesh.add_grid(frames.size(), columns);
}

/// Where a cap's texture lies.
Float2 cap_uv(const Frame& frame, const Vec2& corner) {
  return corner.cwiseProduct(Vec2(frame.x.norm(), -frame.y.norm())).cast<float>();
}

bool is_box(const Loft& loft) {
  constexpr std::array<Triangle, 2> cap = {{{0, 1, 2}, {0, 2, 3}}};
  return loft.frames.size() == 2 && !loft.section->is_round &&
         std::ranges::equal(loft.section->cap, cap);
}

/// A vector for each face of a box, side by side so that one instruction works on several.
struct Lanes {
  using Numbers = Eigen::Array<float, 8, 1>;

  Numbers x;
  Numbers y;
  Numbers z;

  Lanes operator-(const Lanes& other) const { return {x - other.x, y - other.y, z - other.z}; }
  [[nodiscard]] Numbers dot(const Lanes& other) const {
    return x * other.x + y * other.y + z * other.z;
  }
  [[nodiscard]] Lanes cross(const Lanes& other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
};

/// What sides and caps would give, several times sooner. Most of a bridge is posts and beams.
void add_box(const Loft& loft, const LoftCorners& grid, Mesh& mesh) {
  constexpr std::size_t faces = 6;
  // For each corner of a face, which of the box's it is: on the four sides, then on the two caps.
  constexpr std::array<std::array<std::size_t, 8>, 4> corners = {{{0, 3, 2, 1, 0, 4, 0, 0},
                                                                  {3, 2, 1, 0, 1, 7, 0, 0},
                                                                  {4, 7, 6, 5, 3, 5, 0, 0},
                                                                  {7, 6, 5, 4, 2, 6, 0, 0}}};
  const std::span<const Float3, 8> points(&grid.at(0, 0), 8);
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
  const Lanes::Numbers areas =
      front.dot(front).unaryExpr([](float value) { return std::sqrt(value); });
  const Lanes::Numbers per_area = 1 / areas.max(1e-15F);
  const Lanes::Numbers widths =
      across.dot(across).unaryExpr([](float value) { return std::sqrt(value); });
  const std::array<Lanes::Numbers, 2> spare_areas = {
      areas - Mesh::least_aspect * (across.dot(across) + diagonal.dot(diagonal)),
      diagonal.cross(along).dot(front) * per_area -
          Mesh::least_aspect * (diagonal.dot(diagonal) + along.dot(along))};

  std::array<Wrap, 2> wraps = {wrap_of(loft, mesh), wrap_of(loft, mesh)};
  wraps[1].along = static_cast<float>(xy(loft.frames[1].centre - loft.frames[0].centre).norm());
  std::array<std::uint32_t, 6 * faces> indices;
  std::size_t index_count = 0;
  std::uint32_t next = mesh.grow(4 * faces);
  float round = 0;
#pragma GCC unroll 6
  for (std::size_t face = 0; face < faces; ++face, next += 4) {
    const auto lane = static_cast<Eigen::Index>(face);
    const Float3 normal =
        areas[lane] > 1e-15F
            ? Float3(Float3(front.x[lane], front.y[lane], front.z[lane]) * per_area[lane])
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
      if (!(spare_areas[half][lane] > 0)) return;
      for (const std::uint32_t corner : {next, next + b, next + c}) indices[index_count++] = corner;
    };
    add(0, 1, 3);
    add(1, 3, 2);
  }
  mesh.indices.insert(mesh.indices.end(), indices.data(), indices.data() + index_count);
}

void add_cap(const Loft& loft, const LoftCorners& grid, bool is_start, Mesh& mesh) {
  const std::size_t number = is_start ? 0 : loft.frames.size() - 1;
  const Frame& frame = loft.frames[number];
  const Float3 normal = unit(gltf_from_map(frame.x.cross(frame.y) * (is_start ? 1 : -1)));

  const std::span<const Vec2> corners = loft.section->corners;
  const std::uint32_t first = mesh.grow(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    mesh.positions[first + i] = grid.at(number, i);
    mesh.normals[first + i] = normal;
    mesh.uvs[first + i] = cap_uv(frame, corners[i]);
  }
  std::size_t index = mesh.indices.size();
  mesh.indices.resize(index + 3 * loft.section->cap.size());
  for (Triangle triangle : loft.section->cap) {
    if (!is_start) std::swap(triangle[1], triangle[2]);
    const auto at = [&](std::size_t i) -> const Float3& { return grid.at(number, triangle[i]); };
    if (!Mesh::faces(at(0), at(1), at(2), normal)) continue;
    for (const std::uint32_t corner : triangle) mesh.indices[index++] = first + corner;
  }
  mesh.indices.resize(index);
}

}  // namespace

void add_loft(const Loft& loft, Mesh& mesh) {
  const LoftCorners grid(loft, mesh.origin);
  if (is_box(loft)) return add_box(loft, grid, mesh);
  const std::size_t count = loft.section->corners.size();
  if (loft.section->is_round) {
    add_side(loft, grid, count, count + 1, 0, mesh);

  } else {
    float round = 0;
    for (std::size_t last = count; last > 0; --last) {
      add_side(loft, grid, last, 2, round, mesh);
      round += (grid.at(0, last) - grid.at(0, last - 1)).norm();
    }
  }
  add_cap(loft, grid, true, mesh);
  add_cap(loft, grid, false, mesh);
}

void add_model(const Model& model, Mesh& mesh) {
  const std::uint32_t first = mesh.vertex_count();
  for (const Vertex& vertex : model.vertices)
    mesh.add_vertex(vertex.position, vertex.normal, vertex.uv);
  if (model.extras.empty()) {
    for (const auto& [a, b, c] : model.triangles)
      mesh.add_triangle(first + a, first + b, first + c);
    return;
  }
  mesh.extras.resize(first);
  for (const VertexExtras& extras : model.extras)
    mesh.extras.emplace_back(extras).tangent = gltf_from_map(extras.tangent.cast<double>());
  // A designer's normals need not agree with the faces: those of grass often point straight up.
  for (const auto& [a, b, c] : model.triangles) {
    if (!mesh.face_normal(first + a, first + b, first + c).isZero(0))
      mesh.indices.insert(mesh.indices.end(), {first + a, first + b, first + c});
  }
}

}  // namespace wayside
