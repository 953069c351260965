#pragma once

#include "runtime/graph/program.hpp"

namespace wayside {

// Each gives a PNG of one of a material's formulas over its tile, `side` pixels square.

std::string bake_shade(const Program& program, std::uint64_t seed, const Rule& material,
                       std::size_t side);

/// Red is the normal's share to the right and green its share up the image, as in glTF.
std::string bake_relief(const Program& program, std::uint64_t seed, const Rule& material,
                        std::size_t side, double tile);

}  // namespace wayside
