#pragma once

// Map axes, in metres: x east, y north, z up.

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace wayside {

using Vec2 = Eigen::Vector2d;
using Vec3 = Eigen::Vector3d;
using Box2 = Eigen::AlignedBox2d;

inline constexpr double pi = std::numbers::pi;
inline constexpr double degree = pi / 180;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
T mix(const T& a, const T& b, double t) {
  return a + (b - a) * t;
}

inline double square(double x) { return x * x; }

/// Eases from 0 to 1 as `t` does, and stays there outside.
inline double smoothstep(double t) {
  t = std::clamp(t, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

inline double cross(const Vec2& a, const Vec2& b) { return a.x() * b.y() - a.y() * b.x(); }
inline Vec2 right_of(const Vec2& heading) { return {heading.y(), -heading.x()}; }
inline Vec2 xy(const Vec3& point) { return point.head<2>(); }
inline Vec3 raised(const Vec2& point, double height) { return {point.x(), point.y(), height}; }
inline Vec2 direction(double angle) { return {std::cos(angle), std::sin(angle)}; }

/// Positive to the left, in radians.
inline double turn_between(const Vec2& from, const Vec2& to) {
  return std::atan2(cross(from, to), from.dot(to));
}

inline Vec2 rotated(const Vec2& vector, const Vec2& by_direction) {
  return vector * by_direction.x() - right_of(vector) * by_direction.y();
}

/// How far along a segment, from 0 to 1, it comes nearest to a point.
inline double nearest_fraction(const Vec2& point, const Vec2& from, const Vec2& to) {
  const Vec2 along = to - from;
  return std::clamp((point - from).dot(along) / std::max(along.squaredNorm(), 1e-18), 0.0, 1.0);
}

inline Box2 grown(const Box2& box, double margin) {
  return {box.min() - Vec2::Constant(margin), box.max() + Vec2::Constant(margin)};
}

inline Box2 box_around(const Vec2& point, double margin) { return grown(Box2(point), margin); }

/// Rounds to 1/1024 m. Such values stay exact as floats from any nearby origin in whole metres, so
/// surfaces that share a vertex meet exactly, and orientation tests on them need no tolerance.
inline double snapped(double metres) {
  constexpr double shift = 0x1.8p42;  // at this size, doubles are 1/1024 apart
  return metres + shift - shift;
}
inline Vec2 snapped(const Vec2& point) { return {snapped(point.x()), snapped(point.y())}; }
inline Vec3 snapped(const Vec3& point) { return raised(snapped(xy(point)), snapped(point.z())); }

}  // namespace wayside
