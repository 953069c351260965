#pragma once

#include "runtime/geometry/disjoint_sets.hpp"
#include "runtime/streets/town.hpp"

namespace wayside {

/// Where a line meets another: a point's number plus a fraction, and the other line's number.
struct Meeting {
  double place;
  std::size_t other;

  auto operator<=>(const Meeting&) const = default;
};

/// The segments of some lines, by place. The lines must not change while it is in use.
class StreetIndex {
 public:
  explicit StreetIndex(std::vector<const Polyline*> lines);

  [[nodiscard]] std::size_t size() const { return lines_.size(); }

  /// Calls `visit(line, from, to)` for each segment that may be in a box.
  template <class Visit>
  void each_in(const Box2& box, const Visit& visit) const {
    tree_.each_in(box, [&](std::uint32_t run) {
      const auto [line, first] = runs_[run];
      const Polyline& points = *lines_[line];
      for (std::size_t i = first; i < first + run_length && i + 1 < points.size(); ++i)
        visit(line, points[i], points[i + 1]);
    });
  }

  /// Where `points` meet the lines, in order along them. The line numbered `own` is ignored.
  [[nodiscard]] std::vector<Meeting> meetings(std::span<const Vec2> points, std::size_t own) const;

  /// The meetings of each of the first `count` lines.
  [[nodiscard]] std::vector<std::vector<Meeting>> all_meetings(std::size_t count) const;

 private:
  static constexpr std::size_t run_length = 3;

  static Box2 box_of(std::span<const Vec2> points, std::size_t first);

  std::vector<const Polyline*> lines_;
  std::vector<std::pair<std::size_t, std::size_t>> runs_;
  BoxTree tree_;
};

/// Numbers the streets first, then the other lines in order.
StreetIndex index_of(const std::vector<Street>& streets,
                     std::initializer_list<const std::vector<Polyline>*> others);

/// Lines that meet, directly or not, are one group.
DisjointSets groups_of(const std::vector<std::vector<Meeting>>& meetings, std::size_t line_count);

}  // namespace wayside
