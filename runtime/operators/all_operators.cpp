#include "runtime/operators/all_operators.hpp"

#include "runtime/operators/families.hpp"
#include "runtime/operators/models.hpp"

namespace wayside {

const Operators& all_operators() {
  static const Operators operators = [] {
    Operators all;
    define_number_operators(all);
    define_list_operators(all);
    define_random_operators(all);
    define_field_operators(all);
    define_path_operators(all);
    define_mesh_operators(all);
    define(
        all, "mesh(file: text, node: text? = none) -> part",
        "A `.glb` or `.gltf` model with its materials: all of it, or one node around its origin.",
        [](const Text& file, const Text* node, const Models& models) {
          return models.load(file, node);
        });
    return all;
  }();
  return operators;
}

}  // namespace wayside
