#pragma once

#include "runtime/bind/job.hpp"
#include "runtime/geometry/random.hpp"

namespace wayside {

/// The palette's first colour, with each mask laying the next one over it. As a texture, a pattern
/// stays crisp however few vertices the petal has.
Texture paint_petal(const Job& job, std::string_view name, ListOf<Colour> palette,
                    ListOf<MaskRule> masks, std::size_t side, Key thing);

}  // namespace wayside
