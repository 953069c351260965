#include "runtime/build/operators.hpp"

#include "runtime/shapes/shape.hpp"

namespace wayside {

const Operators& all_operators() {
  static const Operators operators = [] {
    Operators all;
    define_number_operators(all);
    define_list_operators(all);
    define_chance_operators(all);
    define_field_operators(all);
    define_path_operators(all);
    define_mesh_operators(all);
    return all;
  }();
  return operators;
}

}  // namespace wayside
