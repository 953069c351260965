#include "runtime/roads/road_warnings.hpp"

#include <fmt/format.h>

namespace wayside {

void RoadWarnings::add(const DrawnRoad& road, std::string_view what, std::string hint) {
  if (road.is_surveyed && surveyed_++ > 0) {
    warnings_[first_surveyed_].message =
        fmt::format("{}; in all, {} roads {}", first_message_, surveyed_, in_general_);
    return;
  }
  warnings_.push_back(
      warning(road.location, fmt::format("road \"{}\" {}", road.id, what), std::move(hint)));
  if (!road.is_surveyed) return;
  first_surveyed_ = warnings_.size() - 1;
  first_message_ = warnings_.back().message;
}

}  // namespace wayside
