#include "runtime/roads/junction_mesh.hpp"

#include <map>
#include <tuple>

#include "runtime/geometry/box_tree.hpp"
#include "runtime/geometry/polyline.hpp"

#include "runtime/roads/markings.hpp"

namespace wayside {
namespace {

/// Triangles that may yet be cut.
struct Cuttable {
  std::vector<Vec3> vertices;
  std::vector<Vec3> normals;
  std::vector<Triangle> triangles;
};

Cuttable sheet_of(const Junction& junction, std::span<const Road> roads) {
  Cuttable sheet{junction.vertices, std::vector<Vec3>(junction.vertices.size(), Vec3::Zero()),
                 junction.triangles};
  for (const auto& [a, b, c] : junction.triangles) {
    const Vec3 face =
        (sheet.vertices[b] - sheet.vertices[a]).cross(sheet.vertices[c] - sheet.vertices[a]);
    for (const std::uint32_t corner : {a, b, c}) sheet.normals[corner] += face;
  }
  for (const Arm& arm : junction.arms) {
    const Preset& preset = roads[arm.road].preset();
    const Station station = roads[arm.road].at(arm.distance);
    for (std::size_t i = 0; i < preset.section.size(); ++i)
      sheet.normals[arm.first_vertex + i] =
          paving_normal(station, preset, section_index(arm, preset, i));
  }
  for (Vec3& normal : sheet.normals) normal.normalize();
  return sheet;
}

void add_triangles(const Cuttable& sheet, std::span<const Triangle> triangles, Mesh& mesh) {
  constexpr std::uint32_t unused = ~0U;
  std::vector<std::uint32_t> numbers(sheet.vertices.size(), unused);
  for (const Triangle& triangle : triangles) {
    for (const std::uint32_t corner : triangle) {
      const Vec3& at = sheet.vertices[corner];
      if (numbers[corner] == unused)
        numbers[corner] = mesh.add_vertex(at, sheet.normals[corner], {at.x(), -at.y()});
    }
    mesh.add_triangle(numbers[triangle[0]], numbers[triangle[1]], numbers[triangle[2]]);
  }
}

/// For each vertex, how far outside the pieces' ribbons it is; 0 on or just by their edge.
std::vector<double> distances_outside(const Cuttable& sheet, std::span<const Piece> pieces,
                                      std::span<const Road> roads) {
  std::vector<std::tuple<Vec2, Vec2, double>> segments;
  std::vector<Box2> boxes;
  for (const auto& [road, interval] : pieces) {
    const std::vector<Station> stations = roads[road].between(interval);
    for (std::size_t i = 1; i < stations.size(); ++i) {
      segments.emplace_back(stations[i - 1].position, stations[i].position,
                            roads[road].preset().half_width());
      boxes.push_back(grown(Box2(stations[i - 1].position).extend(stations[i].position),
                            roads[road].preset().half_width()));
    }
  }
  const BoxTree tree(boxes);
  std::vector<double> distances;
  for (const Vec3& vertex : sheet.vertices) {
    const double distance = tree.least(plan(vertex), infinity, [&](std::uint32_t index) {
      const auto& [a, b, half_width] = segments[index];
      return offset_to_segment(plan(vertex), a, b).norm() - half_width;
    });
    distances.push_back(std::abs(distance) < 0.06 ? 0 : distance);
  }
  return distances;
}

/// Cuts the sheet along the ribbons' edge, and takes out the triangles inside it.
std::vector<Triangle> take_inside(Cuttable& sheet, const std::vector<double>& outside) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> cuts;
  const auto cut = [&](std::uint32_t a, std::uint32_t b) {
    const auto [entry, is_new] = cuts.emplace(std::minmax(a, b), sheet.vertices.size());
    if (is_new) {
      const double t = outside[a] / (outside[a] - outside[b]);
      sheet.vertices.push_back(mix(sheet.vertices[a], sheet.vertices[b], t));
      sheet.normals.push_back(mix(sheet.normals[a], sheet.normals[b], t));
    }
    return entry->second;
  };
  std::array<std::vector<Triangle>, 2> sides;
  for (const Triangle& triangle : sheet.triangles) {
    std::array<std::vector<std::uint32_t>, 2> corners;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t a = triangle[i];
      const std::uint32_t b = triangle[(i + 1) % 3];
      if (outside[a] <= 0) corners[0].push_back(a);
      if (outside[a] >= 0) corners[1].push_back(a);
      if (outside[a] * outside[b] < 0) {
        for (auto& side : corners) side.push_back(cut(a, b));
      }
    }
    // One with all its corners on the edge lies across the ribbon.
    if (corners[0] == corners[1]) corners[1].clear();
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t i = 2; i < corners[side].size(); ++i)
        sides[side].push_back({corners[side][0], corners[side][i - 1], corners[side][i]});
    }
  }
  sheet.triangles = std::move(sides[1]);
  return sides[0];
}

void add_paving(const Junction& junction, std::span<const Piece> ranked,
                std::span<const Road> roads, MeshSet& meshes) {
  Cuttable sheet = sheet_of(junction, roads);
  while (!ranked.empty()) {
    const Preset& preset = roads[ranked.front().road].preset();
    Mesh& mesh = meshes[{junction.is_deck ? "deck" : "junction", preset.name, preset.surface}];
    const auto other = std::ranges::find_if(ranked, [&](const Piece& piece) {
      return roads[piece.road].preset().surface != preset.surface;
    });
    if (other == ranked.end()) {
      add_triangles(sheet, sheet.triangles, mesh);
    } else {
      const std::vector<Triangle> inside =
          take_inside(sheet, distances_outside(sheet, {ranked.begin(), other}, roads));
      add_triangles(sheet, inside, mesh);
    }
    ranked = {other, ranked.end()};
  }
}

/// A slab under the paving and its sidewalks.
void add_underside(const Junction& junction, std::span<const Road> roads, const Preset& preset,
                   MeshSet& meshes) {
  Mesh& mesh = meshes[{"structure", preset.name, preset.underside}];
  const Vec3 down(0, 0, -preset.deck_depth / 2);
  const std::uint32_t first = mesh.vertex_count();
  for (const Vec3& vertex : junction.vertices) mesh.add_vertex(vertex + down, down, plan(vertex));
  for (const auto& [a, b, c] : junction.triangles)
    mesh.add_triangle(first + a, first + c, first + b);
  for (const Kerb& kerb : junction.kerbs)
    add_fascia(edge_along(kerb, junction, roads), -down.z(), mesh);
}

/// A gentle corner is mitred. A sharp one fans out, so that the sidewalk reaches no further than
/// it is wide; and a spike is cut across, since another may face it.
void add_corner(const Vec3& before, const Vec3& at, const Vec3& after, double distance,
                std::vector<EdgePoint>& edge) {
  const Vec2 in = right_of(plan(at - before).normalized());
  const Vec2 out = right_of(plan(after - at).normalized());
  const auto add = [&](const Vec2& outward) { edge.push_back({at, raised(outward, 0), distance}); };
  if (cross(in, out) < 0 || in.dot(out) > 0.8) {
    add((in + out) / std::max(1 + in.dot(out), 0.6));
    return;
  }
  add(in);
  if (in.dot(out) > -0.1) add((in + out).normalized());
  add(out);
}

/// Points in a box along the edges of a junction's paving, and of the start of its arms.
std::vector<Box2> edge_probes(const Junction& junction, std::span<const Road> roads,
                              const Box2& box) {
  std::vector<Box2> probes;
  const auto add = [&](const Vec3& from, const Vec3& to) {
    if (!box.intersects(Box2(plan(from)).extend(plan(to)))) return;
    const int steps = 1 + static_cast<int>(2 * plan(to - from).norm());
    for (int step = 0; step <= steps; ++step)
      probes.emplace_back(plan(mix(from, to, static_cast<double>(step) / steps)));
  };
  for (const Kerb& kerb : junction.kerbs) {
    for (std::size_t i = 1; i < kerb.vertices.size(); ++i)
      add(junction.vertices[kerb.vertices[i - 1]], junction.vertices[kerb.vertices[i]]);
  }
  constexpr double reach = Junction::arm_reach;
  for (const Arm& arm : junction.arms) {
    const Road& road = roads[arm.road];
    const std::vector<Station> stations = road.between(
        arm.leads_on ? Interval{arm.distance, std::min(arm.distance + reach, road.length())}
                     : Interval{std::max(arm.distance - reach, 0.0), arm.distance});
    for (std::size_t i = 1; i < stations.size(); ++i) {
      for (const double offset : {-road.preset().half_width(), road.preset().half_width()})
        add(stations[i - 1].point(offset, 0), stations[i].point(offset, 0));
    }
  }
  return probes;
}

/// Whether a kerb may carry one road's sidewalk along another, which was given no room for it.
bool lends_sidewalks(const Junction& junction, std::span<const Road> roads) {
  const auto sidewalk = [&](const Piece& piece) {
    return roads[piece.road].preset().border.sidewalk;
  };
  return junction.pieces.size() > 2 &&
         std::ranges::adjacent_find(junction.pieces, std::not_equal_to(), sidewalk) !=
             junction.pieces.end();
}

/// Narrows a sidewalk to the widest disc that fits beside each point without touching any paving.
void fit_sidewalk(std::span<EdgePoint> edge, const Junction& junction,
                  std::span<const Road> roads) {
  const auto beside = [](const EdgePoint& point) {
    return box_around(plan(point.position), 2.5 * point.sidewalk);
  };
  Box2 box;
  for (const EdgePoint& point : edge) box.extend(beside(point));
  const std::vector<Box2> probes = edge_probes(junction, roads, box);
  const BoxTree tree(probes);
  for (EdgePoint& point : edge) {
    tree.each_in(beside(point), [&](std::uint32_t probe) {
      const Vec2 offset = probes[probe].min() - plan(point.position);
      const double ahead = offset.dot(plan(point.outward));
      if (ahead > 0.15)
        point.sidewalk = std::min(point.sidewalk, 0.9 * offset.squaredNorm() / (2 * ahead));
    });
  }
}

/// The preset whose sidewalk a kerb has.
const Preset& preset_along(const Kerb& kerb, const Junction& junction,
                           std::span<const Road> roads) {
  const auto sidewalk = [&](const auto& part) { return roads[part.road].preset().border.sidewalk; };
  if (!kerb.arms) return roads[std::ranges::max(junction.pieces, {}, sidewalk).road].preset();
  return roads[std::ranges::max(junction.arms[kerb.arms->first], junction.arms[kerb.arms->second],
                                {}, sidewalk)
                   .road]
      .preset();
}

}  // namespace

std::vector<Piece> ranked_pieces(const Junction& junction, std::span<const Road> roads) {
  std::vector<Piece> pieces = junction.pieces;
  std::ranges::stable_sort(pieces, std::greater(), [&](const Piece& piece) {
    const Road& road = roads[piece.road];
    const bool runs_through = piece.interval.from > 0 && piece.interval.to < road.length();
    return std::tuple(road.preset().priority, runs_through, road.preset().half_width());
  });
  return pieces;
}

std::vector<EdgePoint> edge_along(const Kerb& kerb, const Junction& junction,
                                  std::span<const Road> roads) {
  const std::size_t last = kerb.vertices.size() - 1;
  const auto at = [&](std::size_t i) -> const Vec3& { return junction.vertices[kerb.vertices[i]]; };
  const auto at_arm = [&](const Arm& arm, bool is_leaving) {
    return edge_point(roads[arm.road].at(arm.distance), roads[arm.road].preset(),
                      arm.leads_on != is_leaving);
  };
  const EdgePoint plain =
      edge_point({Vec2::Zero(), Vec2::UnitY()}, preset_along(kerb, junction, roads), true);
  const EdgePoint start = kerb.arms ? at_arm(junction.arms[kerb.arms->first], true) : plain;
  const EdgePoint end = kerb.arms ? at_arm(junction.arms[kerb.arms->second], false) : plain;

  std::vector<EdgePoint> edge;
  edge.reserve(last + 1);
  double distance = 0;
  for (std::size_t i = 0; i <= last; ++i) {
    if (i > 0) distance += (at(i) - at(i - 1)).norm();
    if (kerb.arms && (i == 0 || i == last)) {
      edge.push_back({at(i), i == 0 ? start.outward : end.outward, distance});
    } else {
      add_corner(at(i > 0 ? i - 1 : last - 1), at(i), at(i < last ? i + 1 : 1), distance, edge);
    }
  }
  if (!kerb.arms)
    edge.erase(std::ranges::find(edge, distance, &EdgePoint::distance) + 1, edge.end());
  // The wider sidewalk goes round the corner, and narrows over the last few metres.
  const double taper = std::min(distance, 6.0);
  for (EdgePoint& point : edge) {
    const double t = ease(start.sidewalk > end.sidewalk ? 1 - (distance - point.distance) / taper
                                                        : point.distance / taper);
    point.sidewalk = mix(start.sidewalk, end.sidewalk, t);
    point.kerb_height = mix(start.kerb_height, end.kerb_height, t);
    point.verge = mix(start.verge, end.verge, t);
  }
  if (junction.is_cramped || lends_sidewalks(junction, roads))
    fit_sidewalk(kerb.arms ? std::span(edge).subspan(1, edge.size() - 2) : edge, junction, roads);
  return edge;
}

void add_junction(const Junction& junction, std::span<const Road> roads,
                  const Earthworks& earthworks, MeshSet& meshes) {
  const std::vector<Piece> ranked = ranked_pieces(junction, roads);
  add_paving(junction, ranked, roads, meshes);
  for (const Kerb& kerb : junction.kerbs) {
    add_border(edge_along(kerb, junction, roads), preset_along(kerb, junction, roads),
               junction.is_deck ? nullptr : &earthworks, meshes);
  }
  add_markings(junction, roads, meshes);
  if (junction.is_deck) add_underside(junction, roads, roads[ranked.front().road].preset(), meshes);
}

}  // namespace wayside
