#include "runtime/streets/town.hpp"

#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/streets/clean_up.hpp"
#include "runtime/streets/ramps.hpp"
#include "runtime/streets/trace.hpp"

namespace wayside {
namespace {

/// The distance from a point to the ring: positive inside, negative outside.
double depth_in(const Ring& ring, const Vec2& point) {
  bool is_inside = false;
  double least = infinity;
  for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
    const Vec2& a = ring[before];
    const Vec2& b = ring[i];
    if ((a.y() > point.y()) != (b.y() > point.y()) &&
        (cross(b - a, point - a) > 0) == (b.y() > a.y()))
      is_inside = !is_inside;
    least = std::min(least, offset_to_segment(point, a, b).squaredNorm());
  }
  return is_inside ? std::sqrt(least) : -std::sqrt(least);
}

}  // namespace

bool Limits::is_clear(const Vec2& point, double margin) const {
  return std::ranges::none_of(avoided,
                              [&](const Ring& ring) { return depth_in(ring, point) > -margin; }) &&
         height_at(point) >= water_level.value_or(-infinity);
}

bool Limits::allow(const Vec2& point, double half_width) const {
  // Only points a step apart are tested, so the margin allows for a corner that juts in between
  // two.
  const double margin = half_width + street_step / 2 + 1;
  if (depth_in(area, point) < half_width || !is_clear(point, margin)) return false;
  if (land == nullptr) return true;
  if (!grown(land->bounds(), -margin).contains(point)) return false;
  const Eigen::Vector4d around(
      height_at(point + Vec2(margin, 0)), height_at(point - Vec2(margin, 0)),
      height_at(point + Vec2(0, margin)), height_at(point - Vec2(0, margin)));
  if (water_level && around.minCoeff() < *water_level) return false;
  return Vec2(around[0] - around[1], around[2] - around[3]).norm() <= max_slope * 2 * margin;
}

Box2 Limits::bounds() const {
  Box2 box;
  for (const Vec2& corner : area) box.extend(corner);
  return land != nullptr ? box.intersection(land->bounds()) : box;
}

Town grow_town(const TownDesign& design, const StreetField& field) {
  std::vector<Street> streets = trace_streets(design, field);
  add_ramps(design, streets);
  apply_edits(design, streets);
  return clean_up(design, std::move(streets));
}

}  // namespace wayside
