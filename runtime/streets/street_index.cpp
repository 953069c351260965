#include "runtime/streets/street_index.hpp"

#include <tbb/parallel_for.h>

namespace wayside {

StreetIndex::StreetIndex(std::vector<const Polyline*> lines) : lines_(std::move(lines)) {
  std::vector<Box2> boxes;
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    for (std::size_t first = 0; first + 1 < lines_[line]->size(); first += run_length) {
      runs_.emplace_back(line, first);
      boxes.push_back(box_of(*lines_[line], first));
    }
  }
  tree_ = BoxTree(boxes);
}

Box2 StreetIndex::box_of(std::span<const Vec2> points, std::size_t first) {
  Box2 box;
  for (std::size_t i = first; i <= first + run_length && i < points.size(); ++i)
    box.extend(points[i]);
  return box;
}

std::vector<Meeting> StreetIndex::meetings(std::span<const Vec2> points, std::size_t own) const {
  constexpr double touch = 0.01;  // of a segment, so that an end on a line meets it
  std::vector<Meeting> found;
  for (std::size_t first = 0; first + 1 < points.size(); first += run_length) {
    each_in(grown(box_of(points, first), 1), [&](std::size_t line, const Vec2& a, const Vec2& b) {
      for (std::size_t i = first; line != own && i < first + run_length && i + 1 < points.size();
           ++i) {
        const Vec2 along = points[i + 1] - points[i];
        const double sine = cross(along, b - a);
        const double t = cross(a - points[i], b - a) / sine;
        const double u = cross(a - points[i], along) / sine;
        if (std::abs(t - 0.5) <= 0.5 + touch && std::abs(u - 0.5) <= 0.5 + touch)
          found.push_back({static_cast<double>(i) + std::clamp(t, 0.0, 1.0), line});
      }
    });
  }
  std::ranges::sort(found);
  return found;
}

std::vector<std::vector<Meeting>> StreetIndex::all_meetings(std::size_t count) const {
  std::vector<std::vector<Meeting>> all(count);
  tbb::parallel_for(std::size_t{0}, count,
                    [&](std::size_t i) { all[i] = meetings(*lines_[i], i); });
  return all;
}

StreetIndex index_of(const std::vector<Street>& streets,
                     std::initializer_list<const std::vector<Polyline>*> others) {
  std::vector<const Polyline*> lines;
  for (const Street& street : streets) lines.push_back(&street.line);
  for (const std::vector<Polyline>* more : others) {
    for (const Polyline& line : *more) lines.push_back(&line);
  }
  return StreetIndex(std::move(lines));
}

DisjointSets groups_of(const std::vector<std::vector<Meeting>>& meetings, std::size_t line_count) {
  DisjointSets groups(line_count);
  for (std::size_t i = 0; i < meetings.size(); ++i) {
    for (const Meeting& meeting : meetings[i]) groups.join(i, meeting.other);
  }
  return groups;
}

}  // namespace wayside
