#pragma once

// Each family of operators has a file of its own.

#include "runtime/graph/operator.hpp"

namespace wayside {

void define_number_operators(Operators& operators);
void define_list_operators(Operators& operators);
void define_random_operators(Operators& operators);
void define_field_operators(Operators& operators);
void define_path_operators(Operators& operators);
void define_mesh_operators(Operators& operators);

}  // namespace wayside
