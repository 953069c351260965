#include "runtime/roads/border_mesh.hpp"

namespace wayside {
namespace {

constexpr double kerb_width = 0.18;
constexpr double bed_depth = 1.2;
constexpr double bed_slope = 1 / 1.5;

/// Sweeps a profile along the edge. `profile(point)` gives its corners: distance out, and rise.
template <class Profile>
void add_band(std::span<const EdgePoint> edge, Mesh& mesh, const Profile& profile) {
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
      mesh.add_vertex(point.position + offset(corners[j]), offset(across).cross(along),
                      {corners[j].x() - corners[j].y(), point.distance});
    }
  }
  mesh.add_grid(edge.size(), columns);
}

void add_roadbed(std::span<const EdgePoint> edge, const Preset& preset, MeshSet& meshes) {
  add_band(edge, meshes[{"roadbed", preset.name, preset.border.roadbed_material}],
           [](const EdgePoint& p) {
             const double brow = p.sidewalk + p.verge;
             return std::array{Vec2(p.sidewalk, 0), Vec2(brow, -0.05 * p.verge),
                               Vec2(brow + bed_depth / bed_slope, -bed_depth)};
           });
}

/// Closes the end of a sidewalk, facing along the edge or against it.
void add_cap(const EdgePoint& point, double facing, Mesh& mesh) {
  const Vec3 normal = raised(-right_of(plan(point.outward)) * facing, 0);
  const Vec3 top(0, 0, point.kerb_height);
  const Vec3 foot(0, 0, -0.3);
  for (const Vec3& level : {foot, top}) {
    for (const double out : {facing > 0 ? point.sidewalk : 0, facing > 0 ? 0 : point.sidewalk}) {
      mesh.add_vertex(point.position + point.outward * out + level, normal, {out, level.z()});
    }
  }
  mesh.add_grid(2, 2);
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

void add_border(std::span<const EdgePoint> edge, const Preset& preset, bool is_deck,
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
  if (!is_deck) add_roadbed(edge, preset, meshes);
}

void add_fascia(std::span<const EdgePoint> edge, double depth, Mesh& mesh) {
  add_band(edge, mesh, [&](const EdgePoint& p) {
    return std::array{Vec2(p.sidewalk, p.sidewalk > 0 ? -0.1 : 0), Vec2(p.sidewalk, -depth)};
  });
  add_band(edge, mesh, [&](const EdgePoint& p) {
    return std::array{Vec2(p.sidewalk, -depth), Vec2(0, -depth)};
  });
}

void add_dead_end(const Station& station, const Preset& preset, bool is_start, bool is_deck,
                  MeshSet& meshes) {
  const EdgePoint first = edge_point(station, preset, !is_start);
  const EdgePoint last = edge_point(station, preset, is_start);
  if (preset.border.sidewalk > 0) {
    Mesh& kerb = meshes[{"sidewalk", preset.name, preset.border.kerb_material}];
    add_cap(first, 1, kerb);
    add_cap(last, -1, kerb);
  }
  if (is_deck) return;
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
  add_roadbed(edge, preset, meshes);
}

}  // namespace wayside
