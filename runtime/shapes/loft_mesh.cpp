#include "runtime/shapes/loft_mesh.hpp"

namespace wayside {
namespace {

Vec3 on(const Frame& frame, const Vec2& corner) {
  return frame.x * corner.x() + frame.y * corner.y();
}

/// The direction in which a corner of the section travels at a frame.
Vec3 travel(std::span<const Frame> frames, std::size_t i, const Vec2& corner) {
  const auto at = [&](std::size_t frame) -> Vec3 {
    return frames[frame].centre + on(frames[frame], corner);
  };
  if (i == 0) return at(1) - at(0);
  if (i + 1 == frames.size()) return at(i) - at(i - 1);
  return (at(i + 1) - at(i)).normalized() + (at(i) - at(i - 1)).normalized();
}

/// Texture rows lie level on upright faces, as courses of stone do, and else follow the loft.
Vec2 uv_of(const Vec3& position, const Vec3& side, double round, double along, bool is_upright) {
  if (is_upright) return {round, -position.z()};
  return std::abs(side.z()) > 0.9 * side.norm() ? Vec2(along, -position.z()) : Vec2(along, round);
}

void add_sides(const Loft& loft, Mesh& mesh) {
  const std::span<const Vec2> corners = loft.section->corners;
  const std::span<const Frame> frames = loft.frames;
  const std::size_t count = corners.size();
  const bool is_upright = frames.front().x.z() == 0 && frames.front().y.z() == 0;
  // A round section is one grid; any other has one for each face. Both run against the outline.
  const std::size_t columns = loft.section->is_round ? count + 1 : 2;
  const auto corner = [&](std::size_t i) -> const Vec2& {
    return corners[i < count ? i : i - count];
  };
  double start = 0;
  for (std::size_t last = count; last > 0; last -= columns - 1) {
    const double width = (corner(last) - corner(last - 1)).norm();
    double along = 0;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const Frame& frame = frames[i];
      if (i > 0)
        along += (is_upright ? frame.centre - frames[i - 1].centre
                             : raised(plan(frame.centre - frames[i - 1].centre), 0))
                     .norm();
      for (std::size_t j = 0; j < columns; ++j) {
        const Vec2& at = corner(last - j);
        const Vec3 side = on(frame, loft.section->is_round ? Vec2(-right_of(at))
                                                           : Vec2(corner(last) - corner(last - 1)));
        const Vec3 position = frame.centre + on(frame, at);
        mesh.add_vertex(
            position, travel(frames, i, at).cross(side),
            uv_of(position, side, start + width * static_cast<double>(j), along, is_upright));
      }
    }
    mesh.add_grid(frames.size(), columns);
    start += width;
  }
}

void add_cap(const Section& section, const Frame& frame, bool is_start, Mesh& mesh) {
  const Vec3 normal = frame.x.cross(frame.y) * (is_start ? 1 : -1);
  const Vec2 scale(frame.x.norm(), -frame.y.norm());
  const std::uint32_t first = mesh.vertex_count();
  for (const Vec2& corner : section.corners)
    mesh.add_vertex(frame.centre + on(frame, corner), normal, corner.cwiseProduct(scale));
  for (const auto& [a, b, c] : section.cap)
    mesh.add_triangle(first + a, first + (is_start ? b : c), first + (is_start ? c : b));
}

}  // namespace

void add_meshes(const Shape& shape, Mesh& mesh) {
  if (const auto* loft = std::get_if<Loft>(&shape.recipe)) {
    add_sides(*loft, mesh);
    add_cap(*loft->section, loft->frames.front(), true, mesh);
    add_cap(*loft->section, loft->frames.back(), false, mesh);
    return;
  }
  for (const Shape* child : std::get<Group>(shape.recipe)) add_meshes(*child, mesh);
}

}  // namespace wayside
