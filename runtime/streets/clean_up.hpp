#pragma once

#include "runtime/streets/town.hpp"

namespace wayside {

/// Cuts out what runs along a removed line or beside a pinned road. Since this comes after the
/// tracing, an edit changes the town only where it is.
void apply_edits(const TownDesign& design, std::vector<Street>& streets);

/// Extends ends that nearly reach a street, cuts short loose ends back to their last junction, and
/// drops what is then not connected.
Town clean_up(const TownDesign& design, std::vector<Street> streets);

}  // namespace wayside
