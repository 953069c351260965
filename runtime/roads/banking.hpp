#pragma once

#include <functional>

#include "runtime/roads/network.hpp"

namespace wayside {

using JunctionGradient = std::function<Vec2(std::size_t junction, const Vec2& point)>;

/// Leans roads into their bends, levels them on bridges, and near a junction tilts them with it.
void bank_roads(Network& network, const JunctionGradient& gradient_at);

}  // namespace wayside
