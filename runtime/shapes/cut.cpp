#include <map>
#include <set>

#include "runtime/geometry/polygons/split.hpp"
#include "runtime/shapes/solid.hpp"

namespace wayside {
namespace {

constexpr double on_plane = 1e-5;  // metres

double value_at(std::span<const Vec2> keys, double at) {
  const auto after =
      std::ranges::upper_bound(keys, at, {}, [](const Vec2& key) { return key.x(); });
  if (after == keys.begin()) return keys.front().y();
  if (after == keys.end()) return keys.back().y();
  return mix(after[-1].y(), after->y(), (at - after[-1].x()) / (after->x() - after[-1].x()));
}

/// Splits a polygon of the solid where `height(position)` is zero, and adds the new vertices to it.
template <class Height>
Halves halve(Solid& solid, std::span<const std::uint32_t> polygon, const Height& height) {
  const auto level = [&](std::uint32_t corner) {
    const double value = height(solid.vertices[corner].position);
    return std::abs(value) < on_plane ? 0 : value;
  };
  return split_polygon(polygon, level, [&](std::uint32_t a, std::uint32_t b, double t) {
    return solid.add_between(a, b, t);
  });
}

/// Slices the solid along the creases of the cutting face, so that each triangle meets only a flat
/// part of the face.
void slice_at_creases(Solid& solid, const CutFace& face) {
  for (const auto& [axis, keys] :
       {std::pair(Vec3::UnitX(), &face.across), std::pair(Vec3::UnitZ(), &face.upward)}) {
    std::vector<double> levels;
    for (const Vec2& key : *keys) levels.push_back(key.x());
    if (levels.size() > 1) slice(solid, axis, levels);
  }
}

/// Adds a triangle that lies outside the finely sliced zone. If one of its edges is on the zone's
/// boundary, that edge is split where the creases cross it, so that no T-junction opens a crack.
void add_beside_zone(Solid& solid, Triangle triangle, double boundary, const CutFace& face,
                     std::vector<Triangle>& triangles) {
  const auto is_on_boundary = [&](std::uint32_t corner) {
    return std::abs(solid.vertices[corner].position.y() - boundary) < 2 * on_plane;
  };
  std::ranges::rotate(triangle, std::ranges::find_if_not(triangle, is_on_boundary));
  std::vector<std::uint32_t> polygon = {triangle[0], triangle[1]};
  if (is_on_boundary(triangle[1]) && is_on_boundary(triangle[2])) {
    const Vertex from = solid.vertices[triangle[1]];
    const Vertex to = solid.vertices[triangle[2]];
    std::set<double> cuts;
    for (const auto& [axis, keys] : {std::pair(0, &face.across), std::pair(2, &face.upward)}) {
      const auto [low, high] = std::minmax(from.position[axis], to.position[axis]);
      for (const Vec2& key : *keys) {
        if (keys->size() > 1 && key.x() > low + on_plane && key.x() < high - on_plane)
          cuts.insert((key.x() - from.position[axis]) / (to.position[axis] - from.position[axis]));
      }
    }
    for (const double t : cuts) polygon.push_back(solid.add_between(triangle[1], triangle[2], t));
  }
  polygon.push_back(triangle[2]);
  add_fan(polygon, triangles);
}

bool lies_on(const CutFace& face, const Vertex& vertex) {
  return std::abs(vertex.position.y() - face.y_at(vertex.position)) < 2 * on_plane;
}

/// The closed loops in which the near side's triangles meet the face, seen from beyond it.
std::vector<Ring> rims_of(const Solid& near, std::span<const Triangle> triangles,
                          const CutFace& face) {
  // The tiny shift keeps round coordinates away from ties in `snapped`, so that the two copies of a
  // point on an edge nearly always round alike.
  using Spot = std::pair<double, double>;
  const auto spot_of = [&](std::uint32_t corner) {
    const Vec3& at = near.vertices[corner].position;
    return Spot(snapped(at.x() + 1e-7), snapped(at.z() + 1e-7));
  };
  const auto is_on_face = [&](std::uint32_t corner) {
    return lies_on(face, near.vertices[corner]);
  };
  std::multimap<Spot, Spot> edges;
  for (const Triangle& triangle : triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t a = triangle[i];
      const std::uint32_t b = triangle[(i + 1) % 3];
      if (is_on_face(a) && is_on_face(b) && spot_of(a) != spot_of(b))
        edges.emplace(spot_of(a), spot_of(b));
    }
  }
  std::vector<Ring> rims;
  while (!edges.empty()) {
    const Spot start = edges.begin()->first;
    Ring ring;
    Spot at = start;
    for (auto edge = edges.begin(); edge != edges.end();
         edge = at == start ? edges.end() : edges.find(at)) {
      ring.emplace_back(at.first, at.second);
      at = edges.extract(edge).mapped();
    }
    if (at == start && ring.size() >= 3) rims.push_back(std::move(ring));
  }
  return rims;
}

/// Fills the rims with triangles on the cutting face, turned to close the far side.
Solid cap_of(std::span<const Ring> rims, const CutFace& face) {
  Solid flat;
  const auto add = [&](std::span<const Ring> rings) {
    const std::optional<std::vector<Triangle>> triangles = triangulate(rings);
    if (!triangles) return false;
    const auto first = static_cast<std::uint32_t>(flat.vertices.size());
    for (const Ring& ring : rings) {
      for (const Vec2& point : ring)
        flat.vertices.push_back({{point.x(), 0, point.y()}, Vec3::Zero(), {point.x(), -point.y()}});
    }
    for (const auto& [a, b, c] : *triangles)
      flat.triangles.push_back({first + a, first + b, first + c});
    return true;
  };
  // The bodies of a model may overlap, and then each is capped alone.
  if (!add(rims)) {
    for (const Ring& rim : rims) add({&rim, 1});
  }
  slice_at_creases(flat, face);
  Solid cap;
  for (const Triangle& triangle : flat.triangles) {
    std::array<Vertex, 3> corners = {flat.vertices[triangle[0]], flat.vertices[triangle[1]],
                                     flat.vertices[triangle[2]]};
    for (Vertex& corner : corners) corner.position.y() = face.y_at(corner.position);
    const Vec3 normal = (corners[1].position - corners[0].position)
                            .cross(corners[2].position - corners[0].position);
    const auto first = static_cast<std::uint32_t>(cap.vertices.size());
    for (const Vertex& corner : corners)
      cap.vertices.push_back({corner.position, normal.normalized(), corner.uv});
    cap.triangles.push_back({first, first + 1, first + 2});
  }
  return cap;
}

/// The cap of a model has the mean colour of its rim, and the same flat UVs in both sets.
void add_extras(Solid& cap, const Solid& model, const CutFace& face) {
  Eigen::Vector4d sum = Eigen::Vector4d::Zero();
  double count = 0;
  for (std::size_t i = 0; i < model.extras.size(); ++i) {
    if (!lies_on(face, model.vertices[i])) continue;
    sum += model.extras[i].colour.cast<double>();
    ++count;
  }
  const bool has_second_uvs = std::ranges::any_of(
      model.extras, [](const VertexExtras& own) { return !own.second_uv.isZero(0); });
  for (const Vertex& vertex : cap.vertices) {
    VertexExtras& own = cap.extras.emplace_back();
    own.colour = (sum / count).cast<float>();
    if (has_second_uvs) own.second_uv = vertex.uv.cast<float>();
  }
}

void append(Solid& solid, const Solid& cap, bool is_turned_over) {
  const auto first = static_cast<std::uint32_t>(solid.vertices.size());
  for (const Vertex& vertex : cap.vertices)
    solid.vertices.push_back(
        {vertex.position, vertex.normal * (is_turned_over ? -1 : 1), vertex.uv});
  solid.extras.insert(solid.extras.end(), cap.extras.begin(), cap.extras.end());
  for (const auto& [a, b, c] : cap.triangles)
    solid.triangles.push_back(
        {first + a, first + (is_turned_over ? c : b), first + (is_turned_over ? b : c)});
}

}  // namespace

double CutFace::y_at(const Vec3& point) const {
  return value_at(across, point.x()) + value_at(upward, point.z());
}

void slice(Solid& solid, const Vec3& axis, std::span<const double> levels) {
  std::vector<Triangle> sliced;
  for (const Triangle& triangle : solid.triangles) {
    const auto level_of = [&](std::size_t corner) {
      return axis.dot(solid.vertices[triangle[corner]].position);
    };
    const auto [low, high] = std::minmax({level_of(0), level_of(1), level_of(2)});
    auto level = std::ranges::upper_bound(levels, low + on_plane);
    if (level == levels.end() || *level >= high - on_plane) {
      sliced.push_back(triangle);
      continue;
    }
    std::vector<std::uint32_t> rest(triangle.begin(), triangle.end());
    for (; level != levels.end() && *level < high; ++level) {
      Halves halves =
          halve(solid, rest, [&](const Vec3& point) { return axis.dot(point) - *level; });
      add_fan(halves.below, sliced);
      rest = std::move(halves.above);
    }
    add_fan(rest, sliced);
  }
  solid.triangles = std::move(sliced);
}

std::array<Solid, 2> cut(Solid solid, const CutFace& face) {
  const auto span_of = [](const std::vector<Vec2>& keys) {
    const auto [low, high] = std::ranges::minmax(keys, {}, [](const Vec2& key) { return key.y(); });
    return Vec2(low.y(), high.y());
  };
  const Vec2 zone = span_of(face.across) + span_of(face.upward) + Vec2(-0.01, 0.01);
  const Eigen::AlignedBox3d bounds = solid.bounds();
  const Solid nothing{solid.finish};
  if (bounds.max().y() < zone[0]) return {std::move(solid), nothing};
  if (bounds.min().y() > zone[1]) return {nothing, std::move(solid)};

  // The zone is the range of y that the face covers. Only what lies in it is sliced finely.
  slice(solid, Vec3::UnitY(), std::array{zone[0], zone[1]});
  std::array<std::vector<Triangle>, 2> sides;
  std::erase_if(solid.triangles, [&](const Triangle& triangle) {
    const auto y_of = [&](std::size_t i) { return solid.vertices[triangle[i]].position.y(); };
    const double y = (y_of(0) + y_of(1) + y_of(2)) / 3;
    if (y >= zone[0] && y <= zone[1]) return false;
    const std::size_t side = y > zone[1] ? 1 : 0;
    add_beside_zone(solid, triangle, zone[static_cast<Eigen::Index>(side)], face, sides[side]);
    return true;
  });
  slice_at_creases(solid, face);
  for (const Triangle& triangle : solid.triangles) {
    const Halves halves =
        halve(solid, triangle, [&](const Vec3& point) { return point.y() - face.y_at(point); });
    add_fan(halves.below, sides[0]);
    add_fan(halves.above, sides[1]);
  }

  std::array<Solid, 2> parts = {solid.subset(sides[0]), solid.subset(sides[1])};
  Solid cap = cap_of(rims_of(solid, sides[0], face), face);
  if (!solid.extras.empty()) add_extras(cap, solid, face);
  append(parts[0], cap, true);
  append(parts[1], cap, false);
  return parts;
}

}  // namespace wayside
