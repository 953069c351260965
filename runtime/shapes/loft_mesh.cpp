#include "runtime/shapes/loft_mesh.hpp"

#include "runtime/shapes/box_mesh.hpp"
#include "runtime/shapes/loft_uvs.hpp"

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

/// Adds one side of a loft: a strip through all its frames, `columns` corners wide, counting back
/// from the corner `last`. A flat side has 2 columns.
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
  if (is_box(loft)) return add_box(loft, std::span<const Float3, 8>(&grid.at(0, 0), 8), mesh);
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
