#include "runtime/shapes/solid.hpp"

#include "runtime/shapes/loft_mesh.hpp"

namespace wayside {
namespace {

void collect(const Shape& shape, const Part* part, std::vector<Solid>& solids) {
  if (const auto* group = std::get_if<Group>(&shape.recipe)) {
    for (const Shape* child : *group) collect(*child, part, solids);
  } else if (const auto* inner = std::get_if<Part>(&shape.recipe)) {
    const Part both{inner->mesh,
                    part != nullptr ? inner->finish.under(part->finish) : inner->finish};
    collect(*inner->mesh, &both, solids);
  } else if (const auto* placed = std::get_if<Placed>(&shape.recipe)) {
    const std::size_t first = solids.size();
    collect(*placed->parts, part, solids);
    const Eigen::Affine3d map_from_own =
        Eigen::Translation3d(placed->at->position) *
        Eigen::AngleAxisd(turn_between(Vec2::UnitY(), placed->at->heading), Vec3::UnitZ());
    for (Solid& solid : std::span(solids).subspan(first)) solid.transform(map_from_own);
  } else if (const auto* model = std::get_if<Model>(&shape.recipe)) {
    solids.push_back({part != nullptr ? part->finish : Finish(),
                      {model->vertices.begin(), model->vertices.end()},
                      {model->triangles.begin(), model->triangles.end()},
                      {model->extras.begin(), model->extras.end()}});
  } else {
    const Loft& loft = std::get<Loft>(shape.recipe);
    Mesh mesh;
    mesh.reset(loft.frames.front().centre);
    add_loft(loft, mesh);
    solids.push_back(solid_of(mesh, part != nullptr ? part->finish : Finish()));
  }
}

}  // namespace

std::uint32_t Solid::add_between(std::uint32_t from, std::uint32_t to, double t) {
  const Vertex a = vertices[from];
  const Vertex b = vertices[to];
  vertices.push_back(
      {mix(a.position, b.position, t), mix(a.normal, b.normal, t), mix(a.uv, b.uv, t)});
  if (!extras.empty()) {
    const auto share = static_cast<float>(t);
    VertexExtras own = extras[from];
    own.colour += (extras[to].colour - own.colour) * share;
    own.second_uv += (extras[to].second_uv - own.second_uv) * share;
    own.tangent += (extras[to].tangent - own.tangent) * share;
    extras.push_back(own);
  }
  return static_cast<std::uint32_t>(vertices.size() - 1);
}

Eigen::AlignedBox3d Solid::bounds() const {
  Eigen::AlignedBox3d box;
  for (const Vertex& vertex : vertices) box.extend(vertex.position);
  return box;
}

void Solid::transform(const Eigen::Affine3d& new_from_old) {
  const Eigen::Matrix3d for_normals = new_from_old.linear().inverse().transpose();
  for (Vertex& vertex : vertices)
    vertex = {new_from_old * vertex.position, for_normals * vertex.normal, vertex.uv};
  for (VertexExtras& own : extras) own.tangent = new_from_old.linear().cast<float>() * own.tangent;
  if (for_normals.determinant() > 0) return;
  for (VertexExtras& own : extras) own.hand = -own.hand;
  for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
}

Solid Solid::subset(std::span<const Triangle> kept) const {
  constexpr std::uint32_t unused = ~0U;
  Solid part{finish, {}, {kept.begin(), kept.end()}};
  std::vector<std::uint32_t> numbers(vertices.size(), unused);
  for (Triangle& triangle : part.triangles) {
    for (std::uint32_t& corner : triangle) {
      if (numbers[corner] == unused) {
        numbers[corner] = static_cast<std::uint32_t>(part.vertices.size());
        part.vertices.push_back(vertices[corner]);
        if (!extras.empty()) part.extras.push_back(extras[corner]);
      }
      corner = numbers[corner];
    }
  }
  return part;
}

Solid solid_of(const Mesh& mesh, const Finish& finish) {
  Solid solid{finish};
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    solid.vertices.push_back({mesh.origin + map_from_gltf(mesh.positions[i]),
                              map_from_gltf(mesh.normals[i]), mesh.uvs[i].cast<double>()});
  }
  for (const VertexExtras& extras : mesh.extras)
    solid.extras.emplace_back(extras).tangent = map_from_gltf(extras.tangent).cast<float>();
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
    solid.triangles.push_back({mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]});
  return solid;
}

std::vector<Solid> solids_of(const Shape& shape) {
  if (shape.triangles > shape_triangle_limit / 10)
    throw Error("at most 2000000 triangles can be bent or cut at once");
  std::vector<Solid> solids;
  collect(shape, nullptr, solids);
  return solids;
}

Shape shape_of(std::span<const Solid> solids, Arena& arena) {
  const std::span<const Shape*> parts = arena.array<const Shape*>(solids.size());
  double total = 0;
  for (std::size_t i = 0; i < solids.size(); ++i) {
    const auto triangles = static_cast<double>(solids[i].triangles.size());
    const Model model{arena.copy<Vertex>(solids[i].vertices),
                      arena.copy<Triangle>(solids[i].triangles),
                      arena.copy<VertexExtras>(solids[i].extras)};
    parts[i] =
        arena.make(Shape{Part{arena.make(Shape{model, triangles}), solids[i].finish}, triangles});
    total += triangles;
  }
  return {Group(parts), total};
}

}  // namespace wayside
