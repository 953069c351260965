#include "runtime/geometry/region.hpp"

#include <polyclipping/clipper.hpp>

#include "runtime/geometry/polyline.hpp"

namespace wayside {
namespace {

namespace clipper = ClipperLib;

constexpr double per_metre = 10'000;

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
  std::vector<Vec3> line;
  for (const clipper::Path& path : paths) {
    line.clear();
    for (const clipper::IntPoint& point : path)
      line.emplace_back(Vec3(static_cast<double>(point.X), static_cast<double>(point.Y), 0) /
                        per_metre);
    line.push_back(line.front());
    Ring ring;
    for (const std::size_t kept : simplify(line, tolerance))
      ring.emplace_back(plan(line[kept]) + origin);
    ring.pop_back();
    if (ring.size() >= 3) rings.push_back(std::move(ring));
  }
  return rings;
}

}  // namespace

void Region::add(std::span<const Ring> outlines) {
  std::ranges::copy_if(outlines, std::back_inserter(rings_),
                       [](const Ring& ring) { return ring.size() >= 3; });
  if (rings_.empty()) return;
  const Vec2 origin = rings_.front().front();
  clipper::Clipper uniter;
  uniter.AddPaths(paths_of(rings_, origin), clipper::ptSubject, true);
  clipper::Paths united;
  uniter.Execute(clipper::ctUnion, united, clipper::pftPositive);
  rings_ = rings_of(united, origin, 1 / per_metre);
}

void Region::close(double radius, double tolerance) {
  if (rings_.empty()) return;
  constexpr double mitre_limit = 2;
  constexpr double sag = 0.02;  // of the radius, which gives four steps in a quarter circle
  const Vec2 origin = rings_.front().front();
  clipper::Paths paths = paths_of(rings_, origin);
  const auto offset = [&](double by, clipper::JoinType join) {
    clipper::ClipperOffset offsetter(mitre_limit, sag * radius * per_metre);
    offsetter.AddPaths(paths, join, clipper::etClosedPolygon);
    offsetter.Execute(paths, by * per_metre);
  };
  // Mitres going out keep convex corners where they were.
  offset(radius, clipper::jtMiter);
  offset(-radius, clipper::jtRound);
  rings_ = rings_of(paths, origin, tolerance);
}

}  // namespace wayside
