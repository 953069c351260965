#include "runtime/roads/border_mesh.hpp"

#include <utility>

namespace wayside {
namespace {

constexpr double kerb_width = 0.18;
constexpr double bed_depth = 1.2;
constexpr double bed_slope = 1 / 1.5;
constexpr double terrace_margin = 0.6;

/// Sweeps a profile along the edge. `profile(point)` gives its corners: distance out, and rise.
/// A texture runs along the edge or, if it `has_courses`, lies level.
template <class Profile>
void add_band(std::span<const EdgePoint> edge, Mesh& mesh, const Profile& profile,
              bool has_courses = false) {
  constexpr std::size_t columns = std::tuple_size_v<decltype(profile(edge[0]))>;
  for (std::size_t i = 0; i < edge.size(); ++i) {
    const EdgePoint& point = edge[i];
    const EdgePoint& before = edge[std::max<std::size_t>(i, 1) - 1];
    const EdgePoint& after = edge[std::min(i + 1, edge.size() - 1)];
    // Round a corner the edge stands still, and only its outward direction turns.
    const Vec3 along = after.position - before.position + (after.outward - before.outward) * 0.01;
    const std::array<Vec2, columns> corners = profile(point);
    const auto offset = [&](const Vec2& corner) -> Vec3 {
      return point.outward * corner.x() + Vec3(0, 0, corner.y());
    };
    for (std::size_t j = 0; j < columns; ++j) {
      const Vec2 across =
          corners[std::min(j + 1, columns - 1)] - corners[std::max<std::size_t>(j, 1) - 1];
      mesh.add_vertex(
          point.position + offset(corners[j]), offset(across).cross(along),
          has_courses ? Vec2(point.distance, corners[j].x() - corners[j].y() - point.position.z())
                      : Vec2(corners[j].x() - corners[j].y(), point.distance));
    }
  }
  mesh.add_grid(edge.size(), columns);
}

/// The bed beside one point of an edge, measured from the sidewalk's far side.
struct Bed {
  double verge;
  double depth = bed_depth;
  double run = bed_depth / bed_slope;

  double terrace = 0;      ///< The width of the top, where that is more than the verge.
  double room = infinity;  ///< To a lower road that hems it in.

  [[nodiscard]] bool is_wall() const { return depth > 2 * run; }
};

/// Without terrain, nothing else takes a raised road down to the level ground.
Bed free_bed(const EdgePoint& point, const Earthworks& ground) {
  const double depth =
      ground.has_land() ? bed_depth : std::max(bed_depth, point.position.z() + 0.3);
  return {point.verge, depth, depth / bed_slope};
}

/// Steepens a bed so that it stops short of any lower road, and goes down to its level. A road
/// beyond `reach` counts if the terrain would have to fall to it like a cliff.
void fit_bed(Bed& bed, const EdgePoint& point, double reach, const Earthworks& ground,
             std::span<const Pad* const> lower) {
  constexpr double least_drop = 0.7;
  constexpr double cliff = 1.5;
  const Vec3 brow = point.outer_side();
  const double stretch = xy(point.outward).norm();
  double room = infinity;
  for (const Pad* pad : lower) {
    const double way = pad->way_in(xy(brow), xy(point.outward) / stretch);
    if (way >= std::max(reach, ground.widest_cliff())) continue;
    const double drop = brow.z() - pad->height_near(xy(brow + point.outward * (way / stretch)));
    if (drop < std::max(least_drop, cliff * (way - reach))) continue;
    room = std::min(room, way / stretch);
    bed.depth = std::max(bed.depth, drop + 0.4);
  }
  if (room == infinity) return;
  bed.room = room;
  bed.verge = std::min(bed.verge, room / 3);
  const double free_run = std::min(bed.depth / bed_slope, room - bed.verge - 0.3);
  // The terrain is level beside both roads, and would come through a long slope.
  const bool is_wall = bed.depth > 1.2 * free_run || (ground.has_land() && bed.depth > 2.5);
  bed.run = is_wall ? std::clamp(bed.depth / 8, 0.0, room / 2) : free_run;
}

/// A wall stands by the lower road, where it hides the terrain's own step, unless a third is
/// between.
double terrace_of(const Bed& wall, const EdgePoint& point, std::span<const Pad* const> pads) {
  const double width = wall.room - wall.run - terrace_margin;
  const Vec2 start = xy(point.outer_side() + point.outward * terrace_margin);
  const auto is_between = [&](const Pad* pad) {
    return pad->way_in(start, xy(point.outward)) < width - terrace_margin;
  };
  return std::ranges::any_of(pads, is_between) ? 0 : width;
}

std::vector<Bed> beds_along(std::span<const EdgePoint> edge, const Earthworks& ground) {
  constexpr std::size_t batch = 8;
  std::vector<Bed> beds;
  beds.reserve(edge.size());
  std::vector<const Pad*> near;
  std::vector<const Pad*> lower;
  for (std::size_t first = 0; first < edge.size(); first += batch) {
    const auto points = edge.subspan(first, std::min(batch, edge.size() - first));
    Box2 area;
    double reach = ground.widest_shelf();
    for (const EdgePoint& point : points) {
      area.extend(xy(point.outer_side()));
      const Bed& bed = beds.emplace_back(free_bed(point, ground));
      reach = std::max(reach, bed.verge + bed.run + 1);
    }
    ground.find_pads(grown(area, std::max(reach, ground.widest_cliff())), near);
    lower.clear();
    std::ranges::copy_if(near, std::back_inserter(lower), [&](const Pad* pad) {
      // Most are the edge's own surface, going on.
      const EdgePoint& nearest = *std::ranges::min_element(points, {}, [&](const EdgePoint& point) {
        return (xy(point.position) - pad->centre).squaredNorm();
      });
      const double drop =
          nearest.position.z() - pad->height - pad->tilt.dot(pad->local(xy(nearest.position)));
      return std::abs(drop) >= 0.45 && drop >= -3;
    });
    for (std::size_t i = 0; i < points.size() && !lower.empty(); ++i) {
      Bed& bed = beds[first + i];
      fit_bed(bed, points[i], reach, ground, lower);
      if (bed.is_wall() && ground.has_land()) bed.terrace = terrace_of(bed, points[i], near);
    }
  }
  // A lower road may come nearest between two points, so a wall goes one point further.
  const std::vector<Bed> own = beds;
  for (std::size_t i = 1; i < beds.size(); ++i) {
    for (const auto& [from, to] : {std::pair(i - 1, i), {i, i - 1}}) {
      beds[to].terrace = std::min(beds[to].terrace, own[from].room - own[to].run);
      if (own[from].room < infinity && own[from].run < beds[to].run)
        beds[to] = {own[from].verge, std::max(own[from].depth, beds[to].depth), own[from].run,
                    beds[to].terrace};
    }
  }
  return beds;
}

/// Closes an end of a band, facing along the edge or against it. Its outer side is `foot` to
/// `brow`.
void add_cap(const EdgePoint& point, const Vec2& foot, const Vec2& brow, double facing,
             Mesh& mesh) {
  const Vec3 normal = raised(-right_of(xy(point.outward)) * facing, 0);
  for (const Vec2& corner : {foot, brow}) {
    for (const double out : {facing > 0 ? corner.x() : 0, facing > 0 ? 0 : corner.x()}) {
      mesh.add_vertex(point.position + point.outward * out + Vec3(0, 0, corner.y()), normal,
                      {out, corner.y()});
    }
  }
  mesh.add_grid(2, 2);
}

void add_roadbed(std::span<const EdgePoint> edge, const Preset& preset, const Earthworks& ground,
                 MeshSet& meshes) {
  const std::vector<Bed> beds = beds_along(edge, ground);
  const auto profile = [&](const EdgePoint& p) {
    const Bed& bed = beds[static_cast<std::size_t>(&p - edge.data())];
    const double brow = p.sidewalk + std::max(bed.verge, bed.terrace);
    return std::array{Vec2(p.sidewalk, 0), Vec2(brow, -0.05 * bed.verge),
                      Vec2(brow + bed.run, -bed.depth)};
  };
  // A high bed may end at a bridge, and would be seen to be hollow.
  for (const auto& [end, facing] : {std::pair(&edge.front(), -1), {&edge.back(), 1}}) {
    const auto [top, brow, foot] = profile(*end);
    if (foot.y() < -2 * bed_depth)
      add_cap(*end, foot, brow, facing,
              meshes[{"roadbed", preset.name, preset.border.wall_material}]);
  }
  const auto is_wall = [&](std::size_t side) {
    return beds[side].is_wall() || beds[side + 1].is_wall();
  };
  for (std::size_t first = 0, last = 1; last < edge.size(); ++last) {
    if (last + 1 < edge.size() && is_wall(last) == is_wall(first)) continue;
    const auto run = edge.subspan(first, last - first + 1);
    if (is_wall(std::exchange(first, last))) {
      add_band(run, meshes[{"roadbed", preset.name, preset.border.roadbed_material}],
               [&](const EdgePoint& p) {
                 return std::array{profile(p)[0], profile(p)[1]};
               });
      add_band(
          run, meshes[{"roadbed", preset.name, preset.border.wall_material}],
          [&](const EdgePoint& p) {
            return std::array{profile(p)[1], profile(p)[2]};
          },
          true);
    } else {
      add_band(run, meshes[{"roadbed", preset.name, preset.border.roadbed_material}], profile);
    }
  }
}

}  // namespace

EdgePoint edge_point(const Station& station, const Preset& preset, bool is_right) {
  const Border& border = preset.border;
  return {paving_vertex(station, preset, is_right ? preset.section.size() - 1 : 0),
          raised(right_of(station.heading), station.bank) * (is_right ? 1 : -1),
          is_right ? station.distance : -station.distance,
          border.sidewalk,
          border.sidewalk > 0 ? border.kerb_height : 0,
          border.verge};
}

void add_border(std::span<const EdgePoint> edge, const Preset& preset, const Earthworks* ground,
                MeshSet& meshes) {
  const Border& border = preset.border;
  const auto kerb_top = [](const EdgePoint& p) {
    return Vec2(std::min(kerb_width, p.sidewalk), p.kerb_height);
  };
  const auto outer_top = [](const EdgePoint& p) { return Vec2(p.sidewalk, p.kerb_height); };
  if (border.sidewalk > 0) {
    Mesh& kerb = meshes[{"sidewalk", preset.name, border.kerb_material}];
    add_band(edge, kerb, [](const EdgePoint& p) {
      return std::array{Vec2(0, 0), Vec2(0, p.kerb_height)};
    });
    add_band(edge, kerb, [&](const EdgePoint& p) {
      return std::array{Vec2(0, p.kerb_height), kerb_top(p)};
    });
    add_band(edge, kerb, [&](const EdgePoint& p) {
      return std::array{outer_top(p), Vec2(p.sidewalk, -0.1)};
    });
    add_band(edge, meshes[{"sidewalk", preset.name, border.sidewalk_material}],
             [&](const EdgePoint& p) {
               return std::array{kerb_top(p), outer_top(p)};
             });
  }
  if (ground != nullptr) add_roadbed(edge, preset, *ground, meshes);
}

void add_fascia(std::span<const EdgePoint> edge, double depth, Mesh& mesh) {
  add_band(edge, mesh, [&](const EdgePoint& p) {
    return std::array{Vec2(p.sidewalk, p.sidewalk > 0 ? -0.1 : 0), Vec2(p.sidewalk, -depth)};
  });
  add_band(edge, mesh, [&](const EdgePoint& p) {
    return std::array{Vec2(p.sidewalk, -depth), Vec2(0, -depth)};
  });
}

void add_dead_end(const Station& station, const Preset& preset, bool is_start,
                  const Earthworks* ground, MeshSet& meshes) {
  const EdgePoint first = edge_point(station, preset, !is_start);
  const EdgePoint last = edge_point(station, preset, is_start);
  if (preset.border.sidewalk > 0) {
    Mesh& kerb = meshes[{"sidewalk", preset.name, preset.border.kerb_material}];
    for (const auto& [side, facing] : {std::pair(first, 1), {last, -1}})
      add_cap(side, {side.sidewalk, -0.3}, {side.sidewalk, side.kerb_height}, facing, kerb);
  }
  if (ground == nullptr) return;
  // The roadbed goes round the end, from outside one sidewalk to outside the other.
  const Vec3 ahead = raised(station.heading, station.grade) * (is_start ? -1 : 1);
  const auto bare = [&](const EdgePoint& point, const Vec3& outward) {
    const Vec3 position = point.outer_side();
    return EdgePoint{position, outward, (position - first.position).norm(), 0, 0, point.verge};
  };
  std::vector<EdgePoint> edge = {bare(first, first.outward),
                                 bare(first, (first.outward + ahead).normalized()),
                                 bare(first, ahead)};
  for (std::size_t i = 1; i + 1 < preset.section.size(); ++i) {
    edge.push_back(
        bare({paving_vertex(station, preset, is_start ? i : preset.section.size() - 1 - i), ahead,
              0, 0, 0, first.verge},
             ahead));
  }
  edge.insert(edge.end(), {bare(last, ahead), bare(last, (last.outward + ahead).normalized()),
                           bare(last, last.outward)});
  add_roadbed(edge, preset, *ground, meshes);
}

}  // namespace wayside
