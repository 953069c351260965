#include "runtime/chunks/part_writer.hpp"

#include <fmt/format.h>

#include "runtime/chunks/lods_and_colliders.hpp"
#include "runtime/shapes/loft_mesh.hpp"

namespace wayside {

std::size_t PartWriter::add(const Shape& parts, std::string_view rule, const Traffic* traffic) {
  rule_ = rule;
  traffic_ = traffic;
  triangles_ = 0;
  std::vector<Copy> copies;
  add(parts, {}, scratch_.meshes, copies);
  traffic_ = nullptr;
  for (const Copy& copy : copies) place(copy, {});
  return triangles_;
}

void PartWriter::add(const Shape& shape, const Finish& finish, MeshSet& meshes,
                     std::vector<Copy>& copies) {
  const auto add_solid = [&](const auto& add_to, const auto& solid) {
    Mesh& mesh = meshes[{
        finish.role, finish.rule.empty() ? rule_ : finish.rule,
        finish.material != nullptr ? finish.material : job_.materials.of(finish.material_rule)}];
    const std::size_t first_index = mesh.indices.size();
    add_to(solid, mesh);
    triangles_ += (mesh.indices.size() - first_index) / 3;
    // The deck's own paving has its road's rule. Part of a pier would hang in the air.
    if (traffic_ != nullptr && finish.rule.empty())
      traffic_->clear(mesh, first_index, finish.role == "pier");
  };
  if (const auto* loft = std::get_if<Loft>(&shape.recipe)) {
    add_solid(add_loft, *loft);
  } else if (const auto* model = std::get_if<Model>(&shape.recipe)) {
    add_solid(add_model, *model);
  } else if (const auto* group = std::get_if<Group>(&shape.recipe)) {
    for (const Shape* child : *group) add(*child, finish, meshes, copies);
  } else if (const auto* part = std::get_if<Part>(&shape.recipe)) {
    add(*part->mesh, part->finish.under(finish), meshes, copies);
  } else {
    copies.emplace_back(&std::get<Placed>(shape.recipe), finish);
  }
}

void PartWriter::place(const Copy& copy, const Placement& around) {
  const Placed& placed = *copy.first;
  const Finish& finish = copy.second;
  const auto [entry, is_new] =
      prototypes_.try_emplace({placed.parts, rule_, finish.role, finish.material_rule});
  Prototype& prototype = entry->second;
  if (is_new) {
    MeshSet& meshes = scratch_.shared_meshes;
    meshes.reset(Vec3::Zero());
    add(*placed.parts, finish, meshes, prototype.copies);
    std::map<std::string_view, std::vector<const LabelledMesh*>> by_role;
    for (const LabelledMesh* mesh : meshes.meshes()) by_role[mesh->label.role].push_back(mesh);
    for (const auto& [role, parts] : by_role) prototype.meshes.push_back(add_mesh(parts));
  }
  const Vec3& at = placed.at->position;
  const Placement placement{
      around.position + raised(rotated(xy(at), direction(around.turn)), at.z()),
      around.turn + turn_between(Vec2::UnitY(), placed.at->heading)};
  for (const int mesh : prototype.meshes) scratch_.chunk.place(mesh, placement);
  for (const Copy& inner : prototype.copies) place(inner, placement);
}

int PartWriter::add_mesh(std::span<const LabelledMesh* const> parts) {
  for (const LabelledMesh* part : parts) job_.materials.load(part->label.material);
  const Label& label = parts.front()->label;
  return scratch_.chunk.add_mesh(
      fmt::format("{} {} {}", label.rule, label.role, label.material->name), parts);
}

void PartWriter::finish(const Earthworks* earthworks) {
  for (const LabelledMesh* mesh : scratch_.meshes.meshes()) {
    if (mesh->mesh.indices.empty()) continue;
    const int number = add_mesh({&mesh, 1});
    scratch_.chunk.place(number, {scratch_.chunk.origin()});
    add_lods_and_colliders(job_, *mesh, number, earthworks, scratch_.chunk);
  }
}

}  // namespace wayside
