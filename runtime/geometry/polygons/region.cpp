#include "runtime/geometry/polygons/region.hpp"

#include <polyclipping/clipper.hpp>

namespace wayside {
namespace {

namespace clipper = ClipperLib;

constexpr double per_metre = 10'000;

constexpr double mitre_limit = 2;
constexpr double sag = 0.02;  // of an arc's radius, which gives four steps in a quarter circle

/// Clipper is quickest with small numbers, so they count from a point nearby.
clipper::Paths paths_of(std::span<const Ring> rings, const Vec2& origin) {
  clipper::Paths paths;
  for (const Ring& ring : rings) {
    clipper::Path& path = paths.emplace_back();
    path.reserve(ring.size());
    for (const Vec2& point : ring)
      path.emplace_back(std::llrint((point.x() - origin.x()) * per_metre),
                        std::llrint((point.y() - origin.y()) * per_metre));
  }
  return paths;
}

std::vector<Ring> rings_of(const clipper::Paths& paths, const Vec2& origin, double tolerance) {
  std::vector<Ring> rings;
  Ring ring;
  for (const clipper::Path& path : paths) {
    ring.clear();
    for (const clipper::IntPoint& point : path)
      ring.emplace_back(Vec2(point.X, point.Y) / per_metre + origin);
    if (Ring kept = simplified(ring, tolerance); kept.size() >= 3) rings.push_back(std::move(kept));
  }
  return rings;
}

void offset(clipper::Paths& paths, double by, clipper::JoinType join) {
  clipper::ClipperOffset offsetter(mitre_limit, sag * std::abs(by) * per_metre);
  offsetter.AddPaths(paths, join, clipper::etClosedPolygon);
  offsetter.Execute(paths, by * per_metre);
}

}  // namespace

Region::Region(std::span<const Ring> outlines, double margin) : margin_(margin) {
  for (const Ring& outline : outlines) {
    if (Ring ring = simplified(outline, margin / 8); ring.size() >= 3)
      rings_.push_back(std::move(ring));
  }
  if (rings_.empty()) return;
  const Vec2 origin = rings_.front().front();
  clipper::Paths paths = paths_of(rings_, origin);
  offset(paths, margin, clipper::jtMiter);
  rings_ = rings_of(paths, origin, margin);
}

void Region::add(std::span<const Ring> outlines) {
  if (outlines.empty()) return;
  const Vec2 origin = outlines.front().front();
  clipper::Clipper uniter;
  uniter.AddPaths(paths_of(rings_, origin), clipper::ptSubject, true);
  uniter.AddPaths(paths_of(outlines, origin), clipper::ptSubject, true);
  clipper::Paths united;
  uniter.Execute(clipper::ctUnion, united, clipper::pftPositive);
  rings_ = rings_of(united, origin, 1 / per_metre);
}

std::vector<Ring> Region::closed(double radius, double tolerance) const {
  if (rings_.empty()) return {};
  const Vec2 origin = rings_.front().front();
  clipper::Paths paths = paths_of(rings_, origin);
  // Mitres going out keep convex corners where they were.
  offset(paths, radius - margin_, clipper::jtMiter);
  // Rounding can leave a slit of no width, which would open into a bite on the way back.
  clipper::CleanPolygons(paths, 5);
  offset(paths, -radius, clipper::jtRound);
  return rings_of(paths, origin, tolerance);
}

}  // namespace wayside
