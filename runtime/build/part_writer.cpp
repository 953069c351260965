#include "runtime/build/part_writer.hpp"

#include <fmt/format.h>

#include "runtime/shapes/loft_mesh.hpp"

namespace wayside {

void PartWriter::add(const Shape& parts, std::string_view rule) {
  std::vector<const Placed*> placed;
  add(parts, rule, bench_.meshes, placed);
  for (const Placed* copy : placed) place(*copy, rule, {});
}

void PartWriter::add(const Shape& shape, std::string_view rule, MeshSet& meshes,
                     std::vector<const Placed*>& placed) {
  if (const auto* group = std::get_if<Group>(&shape.recipe)) {
    for (const Shape* child : *group) add(*child, rule, meshes, placed);
  } else if (const auto* part = std::get_if<Part>(&shape.recipe)) {
    add_meshes(*part->mesh, meshes[{part->role, rule, job_.materials.of(part->material)}]);
  } else if (const auto* copy = std::get_if<Placed>(&shape.recipe)) {
    placed.push_back(copy);
  }
}

void PartWriter::place(const Placed& placed, std::string_view rule, const Placement& around) {
  const auto [entry, is_new] = prototypes_.try_emplace({placed.parts, rule});
  Prototype& prototype = entry->second;
  if (is_new) {
    MeshSet& meshes = bench_.shared_meshes;
    meshes.reset(Vec3::Zero());
    add(*placed.parts, rule, meshes, prototype.placed);
    std::map<std::string_view, std::vector<const LabelledMesh*>> by_role;
    for (const LabelledMesh* mesh : meshes.meshes()) by_role[mesh->label.role].push_back(mesh);
    for (const auto& [role, parts] : by_role) prototype.meshes.push_back(add_mesh(parts));
  }
  const Vec3& at = placed.at->position;
  const Placement placement{
      around.position + raised(rotated(plan(at), direction(around.turn)), at.z()),
      around.turn + turn_between(Vec2::UnitY(), placed.at->heading)};
  for (const int mesh : prototype.meshes) bench_.chunk.place(mesh, placement);
  for (const Placed* inner : prototype.placed) place(*inner, rule, placement);
}

int PartWriter::add_mesh(std::span<const LabelledMesh* const> parts) {
  for (const LabelledMesh* part : parts) job_.materials.load(part->label.material);
  const Label& label = parts.front()->label;
  return bench_.chunk.add_mesh(
      fmt::format("{} {} {}", label.rule, label.role, label.material->name), parts);
}

void PartWriter::finish() {
  for (const LabelledMesh* mesh : bench_.meshes.meshes()) {
    if (!mesh->mesh.indices.empty())
      bench_.chunk.place(add_mesh({&mesh, 1}), {bench_.chunk.origin()});
  }
}

}  // namespace wayside
