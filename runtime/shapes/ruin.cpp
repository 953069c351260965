#include "runtime/shapes/ruin.hpp"

#include "runtime/shapes/solid.hpp"

namespace wayside {
namespace {

constexpr double piece_length = 7;  // metres
constexpr double deck_zone = 3;     // parts this near the deck's height fall with the deck
constexpr double side_reach = 40;   // parts further than this to the side of the gap stay whole

using Body = std::vector<Solid>;

CutFace jagged_face(double y, double tooth, Key key) {
  CutFace face{{}, {}};
  constexpr int teeth = 32;
  for (int i = -teeth; i <= teeth; ++i) {
    const Key own = mix_cell(key, i, 0);
    const double slant = std::sin(i * 0.3 + 6 * sample(key, 0)) * tooth;
    face.across.emplace_back((i + 0.7 * sample(own, 0)) * 0.8,
                             y + slant + (sample(own, 1) - 0.5) * 1.6 * tooth);
    // Creases lie close together at the deck, and further apart among ribs and cables.
    face.upward.emplace_back((i + 0.7 * sample(own, 2)) * (0.45 + 0.1 * std::abs(i)),
                             (sample(own, 3) - 0.5) * 0.7 * tooth);
  }
  return face;
}

Eigen::AlignedBox3d bounds_of(const Body& body) {
  Eigen::AlignedBox3d box;
  for (const Solid& solid : body) box.extend(solid.bounds());
  return box;
}

/// The turn that lays a long member level.
Eigen::Quaterniond toppled(const Body& body) {
  const std::vector<Vertex>& vertices = body.front().vertices;
  const auto farthest = [&](const Vec3& from) {
    return std::ranges::max(
               vertices, {},
               [&](const Vertex& vertex) { return (vertex.position - from).squaredNorm(); })
        .position;
  };
  const Vec3 end = farthest(vertices.front().position);
  const Vec3 axis = farthest(end) - end;
  return Eigen::Quaterniond(
      Eigen::AngleAxisd(-std::atan2(axis.z(), xy(axis).norm()),
                        raised(right_of(xy(axis) + Vec2(0, 1e-9)).normalized(), 0)));
}

/// Drops a body straight down, turned at random and tilted with the slope, until it digs in.
bool lay_down(Body& body, bool is_member, Key key, const Ground& ground) {
  const Eigen::AlignedBox3d bounds = bounds_of(body);
  const double radius = std::max(bounds.sizes().maxCoeff() / 2, 1.0);
  const Vec2 place = xy(bounds.center()) + direction(2 * pi * sample(key, 0)) * 5 * sample(key, 1);
  if (ground.distance_to_road_below(raised(place, bounds.max().z()), 2 * radius) < 1.8 * radius)
    return false;
  const auto rise = [&](const Vec2& way) {
    return (ground.height_at(place + way * radius) - ground.height_at(place - way * radius)) /
           (2 * radius);
  };
  const double wobble = is_member ? 0 : 0.5;
  const Vec2 slope(rise(Vec2::UnitX()) + (sample(key, 2) - 0.5) * wobble,
                   rise(Vec2::UnitY()) + (sample(key, 3) - 0.5) * wobble);
  const Eigen::Quaterniond turn =
      Eigen::AngleAxisd(std::atan(slope.norm()),
                        raised(right_of(slope + Vec2(0, 1e-9)).normalized(), 0)) *
      Eigen::AngleAxisd((sample(key, 4) - 0.5) * (is_member ? 6 : 1.6), Vec3::UnitZ()) *
      (is_member ? toppled(body) : Eigen::Quaterniond::Identity());
  double clearance = infinity;
  for (Solid& solid : body) {
    solid.transform(Eigen::Translation3d(raised(place, 0)) * turn *
                    Eigen::Translation3d(-bounds.center()));
    solid.finish.role = "structure";
    for (const Vertex& vertex : solid.vertices)
      clearance = std::min(clearance, vertex.position.z() - ground.height_at(xy(vertex.position)));
  }
  const double dent = ground.tolerance() + (is_member ? 0.1 : 0.6);
  for (Solid& solid : body)
    solid.transform(Eigen::Affine3d(Eigen::Translation3d(0, 0, -clearance - dent)));
  return true;
}

}  // namespace

Shape fracture(const Shape& parts, const Path& gap, Key key, const Ground& ground, Arena& arena) {
  const Vec3 start = gap.points().front().position;
  const Vec3 chord = gap.points().back().position - start;
  const double length = xy(chord).norm();
  if (length < 0.01) return parts;
  const Eigen::Affine3d map_from_gap =
      Eigen::Translation3d(start) *
      Eigen::AngleAxisd(turn_between(Vec2::UnitY(), xy(chord)), Vec3::UnitZ());
  const auto count =
      static_cast<std::size_t>(std::clamp(std::round(length / piece_length), 1.0, 200.0));
  const double step = length / static_cast<double>(count);
  std::vector<CutFace> faces;
  for (std::size_t i = 0; i <= count; ++i)
    faces.push_back(
        jagged_face(step * static_cast<double>(i), std::min(1.0, step / 5), mix_keys(key, i)));

  std::vector<Solid> standing;
  std::vector<Body> bodies(count);  // the deck's pieces, then single members
  Vec3 shift = Vec3::Zero();
  const auto keep = [&](Solid solid, Body& body) {
    solid.transform(map_from_gap * Eigen::Translation3d(-shift));
    if (!solid.triangles.empty()) body.push_back(std::move(solid));
  };
  for (Key number = 0; Solid & whole : solids_of(parts)) {
    // Bodies that overlap break a little apart, or their caps would flicker in each other.
    shift = Vec3(0, whole.finish.material != nullptr ? 0 : 0.05 * sample(key, ++number), 0);
    Solid rest = whole;
    rest.transform(Eigen::Translation3d(shift) * map_from_gap.inverse());
    const Eigen::AlignedBox3d bounds = rest.bounds();
    const Box2 reach(Vec2(-side_reach - length / 4, -3), Vec2(side_reach + length / 4, length + 3));
    if (whole.finish.role == "pier" ||
        !reach.intersects(Box2(xy(bounds.min()), xy(bounds.max())))) {
      standing.push_back(std::move(whole));
      continue;
    }
    for (std::size_t i = 0; i <= count && !rest.triangles.empty(); ++i) {
      auto [near, far] = cut(std::move(rest), faces[i]);
      rest = std::move(far);
      if (near.triangles.empty()) continue;
      const double level = chord.z() * (static_cast<double>(i) - 0.5) / static_cast<double>(count);
      const bool is_of_deck =
          std::max(level - near.bounds().min().z(), near.bounds().max().z() - level) < deck_zone;
      keep(std::move(near), i == 0 ? standing : is_of_deck ? bodies[i - 1] : bodies.emplace_back());
    }
    keep(std::move(rest), standing);
  }
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (!bodies[i].empty() && lay_down(bodies[i], i >= count, mix_keys(~key, i), ground))
      std::ranges::move(bodies[i], std::back_inserter(standing));
  }
  return shape_of(standing, arena);
}

Shape clip(const Shape& shape, const Vec3& point, const Vec3& normal, Arena& arena) {
  const Vec3 across = normal.unitOrthogonal();
  Eigen::Affine3d map_from_plane(Eigen::Translation3d{point});
  map_from_plane.linear() << across, normal, across.cross(normal);
  std::vector<Solid> solids = solids_of(shape);
  for (Solid& solid : solids) {
    solid.transform(map_from_plane.inverse());
    solid = std::move(cut(std::move(solid), {})[0]);
    solid.transform(map_from_plane);
  }
  return shape_of(solids, arena);
}

}  // namespace wayside
