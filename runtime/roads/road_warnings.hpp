#pragma once

#include "runtime/roads/drawn_road.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// Warnings of one kind. A designer's road gets its own; of a map's, only the first does.
class RoadWarnings {
 public:
  /// `in_general` ends the sentence "in all, 12 roads …".
  RoadWarnings(Diagnostics& warnings, std::string_view in_general)
      : warnings_(warnings), in_general_(in_general) {}

  /// `what` follows the road's name.
  void add(const DrawnRoad& road, std::string_view what, std::string hint);

 private:
  Diagnostics& warnings_;
  std::string_view in_general_;
  std::size_t surveyed_ = 0;
  std::size_t first_surveyed_ = 0;  ///< Its place among the warnings.
  std::string first_message_;
};

}  // namespace wayside
