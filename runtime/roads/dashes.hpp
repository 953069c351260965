#pragma once

#include "runtime/roads/road.hpp"

namespace wayside {

/// How far paint lies over the paving, in metres.
inline constexpr double paint_lift = 0.012;

/// Distances along a line that is offset from the centre, which is longer round the outside of a
/// bend.
class OffsetLine {
 public:
  OffsetLine(const Road& road, double offset) : road_(road), offset_(offset) {}

  [[nodiscard]] double length_to(double distance) const {
    return distance + offset_ * road_.at(distance).turned;
  }

  [[nodiscard]] double distance_at(double length) const {
    const auto own = [&](const Station& station) {
      return station.distance + offset_ * station.turned;
    };
    const auto after = std::ranges::upper_bound(road_.stations.begin() + 1,
                                                road_.stations.end() - 1, length, {}, own);
    return mix(after[-1].distance, after->distance,
               (length - own(after[-1])) / (own(*after) - own(after[-1])));
  }

 private:
  const Road& road_;
  double offset_;
};

/// Calls `paint(interval)` for whole dashes, centred in the run, so that none is cut short at a
/// junction.
template <class Paint>
void each_dash(const Road& road, const Marking& marking, const Interval& run, const Interval& part,
               const Paint& paint) {
  if (marking.gap == 0) return paint(run);
  const OffsetLine line(road, marking.offset);
  const double period = marking.dash + marking.gap;
  const double length = line.length_to(run.to) - line.length_to(run.from);
  const double count = std::floor((length + marking.gap / 2) / period);
  const double start = line.length_to(run.from) + (length - count * period + marking.gap) / 2;
  const auto first = static_cast<long>(std::max(0.0, (line.length_to(part.from) - start) / period));
  const auto end =
      static_cast<long>(std::min(count, std::ceil((line.length_to(part.to) - start) / period)));
  for (long dash = first; dash < end; ++dash) {
    const double from = start + static_cast<double>(dash) * period;
    const Interval painted{line.distance_at(from), line.distance_at(from + marking.dash)};
    paint(Interval{std::max(painted.from, run.from), std::min(painted.to, run.to)});
  }
}

}  // namespace wayside
