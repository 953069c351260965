#include "runtime/geometry/region.hpp"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <stdexcept>

#include "runtime/geometry/polyline.hpp"

namespace wayside {
namespace {

GEOSContextHandle_t geos() {
  thread_local const std::unique_ptr<GEOSContextHandle_HS, decltype(&GEOS_finish_r)> context(
      GEOS_init_r(), GEOS_finish_r);
  return context.get();
}

using Geometry = std::unique_ptr<GEOSGeometry, Region::Destroy>;

Geometry owned(GEOSGeometry* geometry) {
  if (geometry == nullptr) throw std::runtime_error("a polygon operation failed");
  return Geometry(geometry);
}

GEOSCoordSequence* sequence_of(std::span<const Vec2> points) {
  return GEOSCoordSeq_copyFromBuffer_r(geos(), points.front().data(),
                                       static_cast<unsigned>(points.size()), 0, 0);
}

Geometry polygon_of(Ring outline) {
  outline.push_back(outline.front());
  GEOSGeometry* shell = owned(GEOSGeom_createLinearRing_r(geos(), sequence_of(outline))).release();
  return owned(GEOSGeom_createPolygon_r(geos(), shell, nullptr, 0));
}

Ring ring_of(const GEOSGeometry* line, bool is_hole) {
  Ring ring(static_cast<std::size_t>(GEOSGetNumCoordinates_r(geos(), line)));
  GEOSCoordSeq_copyToBuffer_r(geos(), GEOSGeom_getCoordSeq_r(geos(), line), ring.front().data(), 0,
                              0);
  ring.pop_back();
  if ((signed_area(ring) < 0) != is_hole) std::ranges::reverse(ring);
  return ring;
}

std::vector<Ring> rings_of(const GEOSGeometry& geometry) {
  std::vector<Ring> rings;
  for (int i = 0; i < GEOSGetNumGeometries_r(geos(), &geometry); ++i) {
    const GEOSGeometry* part = GEOSGetGeometryN_r(geos(), &geometry, i);
    if (GEOSGeomTypeId_r(geos(), part) != GEOS_POLYGON || GEOSisEmpty_r(geos(), part) != 0)
      continue;
    rings.push_back(ring_of(GEOSGetExteriorRing_r(geos(), part), false));
    for (int hole = 0; hole < GEOSGetNumInteriorRings_r(geos(), part); ++hole) {
      rings.push_back(ring_of(GEOSGetInteriorRingN_r(geos(), part, hole), true));
    }
  }
  return rings;
}

}  // namespace

Ring convex_hull(std::span<const Vec2> points) {
  const Geometry line = owned(GEOSGeom_createLineString_r(geos(), sequence_of(points)));
  std::vector<Ring> hull = rings_of(*owned(GEOSConvexHull_r(geos(), line.get())));
  return hull.empty() ? Ring() : std::move(hull.front());
}

void Region::Destroy::operator()(GEOSGeom_t* geometry) const {
  GEOSGeom_destroy_r(geos(), geometry);
}

void Region::add(std::span<const Ring> outlines) {
  std::vector<GEOSGeometry*> parts;
  for (const Ring& outline : outlines) {
    if (outline.size() >= 3) parts.push_back(polygon_of(outline).release());
  }
  if (geometry_) parts.push_back(geometry_.release());
  const Geometry all = owned(GEOSGeom_createCollection_r(
      geos(), GEOS_GEOMETRYCOLLECTION, parts.data(), static_cast<unsigned>(parts.size())));
  geometry_ = owned(GEOSUnaryUnion_r(geos(), all.get()));
}

void Region::close(double radius) {
  constexpr int quarter_circle_steps = 4;
  constexpr double mitre_limit = 2;
  const auto offset = [&](double by, int join) {
    geometry_ = owned(GEOSBufferWithStyle_r(geos(), geometry_.get(), by, quarter_circle_steps,
                                            GEOSBUF_CAP_FLAT, join, mitre_limit));
  };
  // Mitres going out keep convex corners where they were.
  offset(radius, GEOSBUF_JOIN_MITRE);
  offset(-radius, GEOSBUF_JOIN_ROUND);
  }

std::vector<Ring> Region::rings(double tolerance) const {
  std::vector<Ring> rings;
  for (const Ring& ring : rings_of(*geometry_)) {
    std::vector<Vec3> line;
    for (std::size_t i = 0; i <= ring.size(); ++i) line.push_back(raised(ring[i % ring.size()], 0));
    Ring plain;
    for (const std::size_t kept : simplify(line, tolerance)) plain.push_back(plan(line[kept]));
    plain.pop_back();
    if (plain.size() >= 3) rings.push_back(std::move(plain));
  }
  return rings;
}

}  // namespace wayside
