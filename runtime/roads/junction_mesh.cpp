#include "runtime/roads/junction_mesh.hpp"

#include <map>
#include <tuple>

#include "runtime/geometry/box_tree.hpp"
#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/geometry/polygons/split.hpp"
#include "runtime/roads/kerb_edge.hpp"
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
    const double distance = tree.least(xy(vertex), infinity, [&](std::uint32_t index) {
      const auto& [a, b, half_width] = segments[index];
      return offset_to_segment(xy(vertex), a, b).norm() - half_width;
    });
    distances.push_back(std::abs(distance) < 0.06 ? 0 : distance);
  }
  return distances;
}

/// Cuts the sheet along the ribbons' edge, and takes out the triangles inside it.
std::vector<Triangle> take_inside(Cuttable& sheet, const std::vector<double>& outside) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> cuts;
  const auto cut = [&](std::uint32_t a, std::uint32_t b, double t) {
    const auto [entry, is_new] = cuts.emplace(std::minmax(a, b), sheet.vertices.size());
    if (is_new) {
      sheet.vertices.push_back(mix(sheet.vertices[a], sheet.vertices[b], t));
      sheet.normals.push_back(mix(sheet.normals[a], sheet.normals[b], t));
    }
    return entry->second;
  };
  std::vector<Triangle> inside;
  std::vector<Triangle> rest;
  for (const Triangle& triangle : sheet.triangles) {
    // A triangle with all its corners on the edge lies across the ribbon, and so is inside.
    const Halves halves = split_polygon(
        triangle, [&](std::uint32_t corner) { return outside[corner]; }, cut);
    add_fan(halves.below, inside);
    add_fan(halves.above, rest);
  }
  sheet.triangles = std::move(rest);
  return inside;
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
  for (const Vec3& vertex : junction.vertices) mesh.add_vertex(vertex + down, down, xy(vertex));
  for (const auto& [a, b, c] : junction.triangles)
    mesh.add_triangle(first + a, first + c, first + b);
  for (const Kerb& kerb : junction.kerbs)
    add_fascia(edge_along(kerb, junction, roads), -down.z(), mesh);
}

}  // namespace

std::vector<Piece> ranked_pieces(const Junction& junction, std::span<const Road> roads) {
  std::vector<Piece> pieces = junction.pieces;
  std::ranges::stable_sort(pieces, std::greater(), [&](const Piece& piece) {
    const Road& road = roads[piece.road];
    const bool runs_through = piece.interval.from > road.start() && piece.interval.to < road.end();
    return std::tuple(road.preset().priority, runs_through, road.preset().half_width());
  });
  return pieces;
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
