#include "runtime/shapes/lofts.hpp"

#include "runtime/shapes/deck_profile.hpp"

namespace wayside {
namespace {

template <class FrameAt>
Shape loft(const Section& section, std::size_t count, Arena& arena, const FrameAt& frame_at) {
  if (count < 2) return {Group()};
  const std::span<Frame> frames = arena.array<Frame>(count);
  for (std::size_t i = 0; i < count; ++i) std::construct_at(&frames[i], frame_at(i));
  return {Loft{&section, frames}, 2 * static_cast<double>(count * section.corners.size())};
}

/// For a loft that runs upwards.
Frame level_frame(const Point& point, double height, double scale) {
  return {raised(xy(point.position), height), raised(right_of(point.heading) * scale, 0),
          raised(-point.heading * scale, 0)};
}

/// Shears a frame that lies just under a deck to the deck's grade. Left level, its downhill side
/// would come up through the paving.
Frame leaning_with_deck(Frame frame, const Section& section, const Point& point) {
  constexpr double deck_thickness = 1;  // metres; what ends lower than this carries something else
  if (point.profile == nullptr) return frame;
  thread_local std::vector<Vec2> corners;
  corners.clear();
  double top = -infinity;
  for (const Vec2& corner : section.corners) {
    const Vec3 arm = frame.x * corner.x() + frame.y * corner.y();
    corners.push_back(xy(arm));
    top = std::max(top, frame.centre.z() + arm.z());
  }
  if (top > point.deck) return frame;
  const auto [gradient, drop] =
      point.profile->plane_under(point.station, xy(frame.centre), corners);
  double fall = 0;
  for (const Vec2& corner : corners) fall = std::max(fall, drop - gradient.dot(corner));
  if (point.deck - top > deck_thickness + fall) return frame;
  frame.centre.z() -= drop;
  frame.x.z() += gradient.dot(xy(frame.x));
  frame.y.z() += gradient.dot(xy(frame.y));
  return frame;
}

/// A level vector at right angles to `along`. It is the point's own right if that is nearly so,
/// which keeps a rib's sides upright where the rib passes through the vertical.
Vec3 sideways(const Vec3& along, const Point& point) {
  const Vec3 right = raised(right_of(point.heading), 0);
  const double skew = right.dot(along);
  if (std::abs(skew) > 0.3) return raised(right_of(xy(along)).normalized(), 0);
  return (right - along * skew).normalized();
}

}  // namespace

Shape sweep(std::span<const Point> points, const Section& section, bool upright, Arena& arena) {
  const std::span<const Point*> distinct = arena.array<const Point*>(points.size());
  std::size_t count = 0;
  for (const Point& point : points) {
    if (count == 0 || (point.position - distinct[count - 1]->position).squaredNorm() > 1e-8)
      distinct[count++] = &point;
  }
  const auto leg = [&](std::size_t i) -> Vec3 {
    return (distinct[i + 1]->position - distinct[i]->position).normalized();
  };
  Vec3 in = count > 1 ? leg(0) : Vec3::UnitY();
  Vec3 previous_x = Vec3::Zero();
  const bool is_crossbeam = count == 2 && distinct[0]->station == distinct[1]->station &&
                            distinct[0]->position.z() == distinct[1]->position.z();
  return loft(section, count, arena, [&](std::size_t i) {
    const Vec3 out = i + 1 < count ? leg(i) : in;
    const Vec3 along = in.dot(out) > -0.999 ? (in + out).normalized() : out;
    Frame frame{distinct[i]->position, sideways(along, *distinct[i]), Vec3::UnitZ()};
    // A lone beam's top faces up; a longer sweep must not twist.
    if (i == 0 ? frame.x.cross(along).z() < -1e-9 : frame.x.dot(previous_x) < 0) frame.x = -frame.x;
    previous_x = frame.x;
    if (!upright) frame.y = frame.x.cross(along);
    // A mitre keeps the thickness through a bend.
    if (const Vec3 bend = out - in; bend.squaredNorm() > 1e-6) {
      const Vec3 stretch = bend * ((1 / std::max(along.dot(in), 0.4) - 1) / bend.squaredNorm());
      frame.x += stretch * frame.x.dot(bend);
      if (!upright) frame.y += stretch * frame.y.dot(bend);
    }
    in = out;
    return is_crossbeam ? leaning_with_deck(frame, section, *distinct[i]) : frame;
  });
}

std::optional<double> ground_under(const Vec3& from, const Vec3& to, const Ground& ground) {
  constexpr double footing = 0.5;
  constexpr double road_margin = 0.2;
  const double length = (to - from).norm();
  const bool may_meet_road =
      ground.distance_to_road_below(from, length + road_margin) < length + road_margin;
  const int steps = static_cast<int>(std::clamp(length / 2, 1.0, 64.0));
  double lowest = infinity;
  for (int step = 0; step < steps; ++step) {
    const Vec3 at = mix(from, to, static_cast<double>(step) / steps);
    if (may_meet_road && ground.distance_to_road_below(at, road_margin) < road_margin)
      return std::nullopt;
    lowest = std::min(lowest, ground.height_at(xy(at)));
  }
  return lowest - footing - ground.tolerance();
}

Shape column(const Point& top, const Section& section, double taper, const Ground& ground,
             Arena& arena) {
  const Frame foot = level_frame(top, top.position.z(), taper);
  const auto corner = [&](std::size_t i) -> Vec3 {
    const Vec2& at = section.corners[i % section.corners.size()];
    return foot.centre + foot.x * at.x() + foot.y * at.y();
  };
  double lowest = infinity;
  for (std::size_t i = 0; i < section.corners.size(); ++i) {
    const std::optional<double> under = ground_under(corner(i), corner(i + 1), ground);
    if (!under) return {Group()};
    lowest = std::min(lowest, *under);
  }
  if (!(lowest < top.position.z())) return {Group()};
  return loft(section, 2, arena, [&](std::size_t i) {
    return i == 0 ? level_frame(top, lowest, taper)
                  : leaning_with_deck(level_frame(top, top.position.z(), 1), section, top);
  });
}

Shape prism(const Point& base, const Section& section, double height, double scale, Arena& arena) {
  return loft(section, 2, arena, [&](std::size_t i) {
    const Frame frame = (i == 0) == (height > 0)
                            ? level_frame(base, base.position.z(), 1)
                            : level_frame(base, base.position.z() + height, scale);
    return i == 0 ? frame : leaning_with_deck(frame, section, base);
  });
}

Shape wall(const Path& path, double thickness, double up, Arena& arena) {
  const std::span<const Point> points = path.points();
  return loft(*arena.make(rectangle(thickness, 1, arena)), points.size(), arena,
              [&](std::size_t i) {
                const Point& point = points[i];
                const double top = point.deck + up;
                return Frame{raised(xy(point.position), (point.position.z() + top) / 2),
                             raised(right_of(point.heading), 0),
                             {0, 0, std::abs(top - point.position.z())}};
              });
}

Shape ball(const Point& centre, double radius, Arena& arena) {
  constexpr std::size_t bands = 6;
  return loft(*arena.make(circle(radius, 2 * bands, arena)), bands + 1, arena, [&](std::size_t i) {
    const Vec2 latitude = direction(pi * (static_cast<double>(i) / bands - 0.5) * 0.95);
    return level_frame(centre, centre.position.z() + radius * latitude.y(), latitude.x());
  });
}

Section rectangle(double width, double height, Arena& arena) {
  if (!(width > 0 && height > 0)) throw Error("a section's sides must be longer than 0m");
  const Vec2 half(width / 2, height / 2);
  return {arena.copy<Vec2>(std::array<Vec2, 4>{-half, Vec2(half.x(), -half.y()), half,
                                               Vec2(-half.x(), half.y())}),
          rectangle_cap};
}

Section circle(double radius, int sides, Arena& arena) {
  if (!(radius > 0)) throw Error("a radius must be more than 0m");
  const auto count = static_cast<std::uint32_t>(sides);
  const std::span<Vec2> corners = arena.array<Vec2>(count);
  const std::span<Triangle> cap = arena.array<Triangle>(count - 2);
  for (std::uint32_t i = 0; i < count; ++i) {
    std::construct_at(&corners[i], direction(2 * pi * (i + 0.5) / count) * radius);
    if (i >= 2) cap[i - 2] = {0, i - 1, i};
  }
  return {corners, cap, true};
}

Section outline(Ring corners, Arena& arena) {
  corners = without_close_points(corners, 0.002);
  if (signed_area(corners) < 0) std::ranges::reverse(corners);
  Ring exact;
  for (const Vec2& corner : corners) {
    if (!(corner.cwiseAbs().maxCoeff() < 1000))
      throw Error("a section's corners must lie within 1km of its centre");
    exact.push_back(snapped(corner));
  }
  const auto cap = triangulate({&exact, 1});
  if (!cap) throw Error("a section needs three or more corners, and must not cross itself");
  return {arena.copy<Vec2>(corners), arena.copy<Triangle>(*cap)};
}

}  // namespace wayside
