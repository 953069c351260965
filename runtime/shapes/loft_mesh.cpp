#include "runtime/shapes/loft_mesh.hpp"

namespace wayside {
namespace {

/// A loft's corners as the mesh will hold them, frame by frame.
class Rings {
 public:
  Rings(const Loft& loft, const Vec3& origin) : count_(loft.section->corners.size()) {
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
void add_side(const Loft& loft, const Rings& rings, std::size_t last, std::size_t columns,
              float round, Mesh& mesh) {
  const std::span<const Frame> frames = loft.frames;
  const std::size_t count = loft.section->corners.size();
  Wrap wrap = wrap_of(loft, mesh);
  const float width = (rings.at(0, last) - rings.at(0, last - 1)).norm();
  std::size_t next = mesh.grow(frames.size() * columns);
  Float3 normal = Float3::UnitY();
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const std::size_t before = std::max<std::size_t>(i, 1) - 1;
    const std::size_t after = std::min(i + 1, frames.size() - 1);
    if (i > 0)
      wrap.along += static_cast<float>(plan(frames[i].centre - frames[before].centre).norm());
    for (std::size_t j = 0; j < columns; ++j, ++next) {
      const std::size_t corner = last - j;
      const Float3& position = rings.at(i, corner);
      const Float3 side =
          columns > 2 ? rings.at(i, corner + 1) - rings.at(i, corner > 0 ? corner - 1 : count - 1)
                      : rings.at(i, last) - rings.at(i, last - 1);
      if (columns > 2 || j == 0) {
        const Float3 travel = i == before || i == after
                                  ? Float3(rings.at(after, corner) - rings.at(before, corner))
                                  : Float3(unit(rings.at(after, corner) - position) +
                                           unit(position - rings.at(before, corner)));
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

/// The same in half the time, for a post or a beam with flat faces, which most of a bridge is.
void add_straight_sides(const Loft& loft, const Rings& rings, Mesh& mesh) {
  const std::size_t count = loft.section->corners.size();
  const Wrap start = wrap_of(loft, mesh);
  Wrap end = start;
  end.along = static_cast<float>(plan(loft.frames[1].centre - loft.frames[0].centre).norm());
  std::uint32_t next = mesh.grow(4 * count);
  std::size_t index = mesh.indices.size();
  mesh.indices.resize(index + 6 * count);
  float round = 0;
  for (std::size_t last = count; last > 0; --last, next += 4) {
    const std::array<Float3, 4> quad = {rings.at(0, last), rings.at(0, last - 1), rings.at(1, last),
                                        rings.at(1, last - 1)};
    const Float3 side = quad[0] - quad[1];
    const Float3 normal = unit((quad[3] - quad[0]).cross(side));
    const float width = side.norm();
    const bool is_upright = std::abs(side.y()) > 0.9F * width;
    for (std::size_t i = 0; i < 4; ++i) {
      mesh.positions[next + i] = quad[i];
      mesh.normals[next + i] = normal;
      mesh.uvs[next + i] =
          (i < 2 ? start : end).uv(quad[i], is_upright, i % 2 == 0 ? round : round + width);
    }
    round += width;
    const auto add = [&](std::uint32_t b, std::uint32_t c) {
      if (!Mesh::faces(quad[0], quad[b], quad[c], normal)) return;
      for (const std::uint32_t corner : {next, next + b, next + c}) mesh.indices[index++] = corner;
    };
    add(1, 3);
    add(3, 2);
  }
  mesh.indices.resize(index);
}

void add_cap(const Loft& loft, const Rings& rings, bool is_start, Mesh& mesh) {
  const std::size_t number = is_start ? 0 : loft.frames.size() - 1;
  const Frame& frame = loft.frames[number];
  const Float3 normal = unit(gltf_from_map(frame.x.cross(frame.y) * (is_start ? 1 : -1)));
  const Vec2 scale(frame.x.norm(), -frame.y.norm());
  const std::span<const Vec2> corners = loft.section->corners;
  const std::uint32_t first = mesh.grow(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    mesh.positions[first + i] = rings.at(number, i);
    mesh.normals[first + i] = normal;
    mesh.uvs[first + i] = corners[i].cwiseProduct(scale).cast<float>();
  }
  std::size_t index = mesh.indices.size();
  mesh.indices.resize(index + 3 * loft.section->cap.size());
  for (Triangle triangle : loft.section->cap) {
    if (!is_start) std::swap(triangle[1], triangle[2]);
    const auto at = [&](std::size_t i) -> const Float3& { return rings.at(number, triangle[i]); };
    if (!Mesh::faces(at(0), at(1), at(2), normal)) continue;
    for (const std::uint32_t corner : triangle) mesh.indices[index++] = first + corner;
  }
  mesh.indices.resize(index);
}

}  // namespace

void add_loft(const Loft& loft, Mesh& mesh) {
  const Rings rings(loft, mesh.origin);
  const std::size_t count = loft.section->corners.size();
  if (loft.section->is_round) {
    add_side(loft, rings, count, count + 1, 0, mesh);
  } else if (loft.frames.size() == 2) {
    add_straight_sides(loft, rings, mesh);
  } else {
    float round = 0;
    for (std::size_t last = count; last > 0; --last) {
      add_side(loft, rings, last, 2, round, mesh);
      round += (rings.at(0, last) - rings.at(0, last - 1)).norm();
    }
  }
  add_cap(loft, rings, true, mesh);
  add_cap(loft, rings, false, mesh);
}

void add_model(const Model& model, Mesh& mesh) {
  const std::uint32_t first = mesh.vertex_count();
  for (const Vertex& vertex : model.vertices)
    mesh.add_vertex(vertex.position, vertex.normal, vertex.uv);
  for (const auto& [a, b, c] : model.triangles) mesh.add_triangle(first + a, first + b, first + c);
}

}  // namespace wayside
