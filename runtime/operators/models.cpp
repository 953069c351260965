#include "runtime/operators/models.hpp"

#include "runtime/shapes/solid.hpp"

namespace wayside {

const Shape* Models::load(const Text& file, const Text* node) const {
  const std::scoped_lock lock(mutex_);
  const std::filesystem::path path = file.file();
  ModelFile& model = files_.try_emplace(path, path, sources_).first->second;
  const auto name = node != nullptr ? std::optional(node->text) : std::nullopt;
  const Shape*& shape = shapes_[{&model, name}];
  if (shape != nullptr) return shape;
  std::vector<Solid> solids;
  for (const ModelFile::Primitive& primitive : model.primitives(name)) {
    const Finish finish{.role = primitive.is_pier ? "pier" : "structure",
                        .material = primitive.material};
    solids.push_back(solid_of(primitive.mesh, finish));
  }
  return shape = arena_.make(shape_of(solids, arena_));
}

}  // namespace wayside
