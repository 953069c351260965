#pragma once

#include "runtime/bind/materials.hpp"
#include "runtime/graph/kernel.hpp"
#include "runtime/roads/road.hpp"

namespace wayside {

/// Gives a kernel the inputs that say which road it works on.
void bind_road(Kernel& kernel, const DrawnRoad& road);

/// With a `width`, the section and the markings' places are stretched to it.
Preset read_preset(Kernel& kernel, RoadRule road, std::optional<double> width,
                   const Materials& materials);

/// For a property that must be one of two words: whether it is the second.
bool is_second(Kernel& kernel, Formula<Text> formula, std::string_view first,
               std::string_view second);
/// Nothing if the property is `none`.
std::optional<bool> is_second(Kernel& kernel, Formula<const Text*> formula, std::string_view first,
                              std::string_view second);

}  // namespace wayside
