#pragma once

#include "runtime/graph/rules.hpp"

namespace wayside {

// Each gives a PNG of one of a material's formulas over its tile, `side` pixels square.

std::string bake_shade(const Program& program, std::uint64_t seed, MaterialRule material,
                       std::size_t side);

/// A normal map as glTF defines it: red points right, and green points up the image.
std::string bake_relief(const Program& program, std::uint64_t seed, MaterialRule material,
                        std::size_t side, double tile);

}  // namespace wayside
