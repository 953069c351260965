#include "runtime/geometry/polygons/polyline.hpp"

namespace wayside {

std::vector<std::size_t> simplify(std::span<const Vec3> line, double tolerance) {
  constexpr std::size_t longest_run = 512;  // bounds the worst case, which is quadratic
  std::vector<std::size_t> kept = {0};
  std::vector<std::size_t> ends;
  kept.reserve(16);
  ends.reserve(16);
  while (kept.back() + 1 < line.size()) {
    const std::size_t first = kept.back();
    if (ends.empty()) ends.push_back(std::min(first + longest_run, line.size() - 1));
    const Vec3 along = line[ends.back()] - line[first];
    const double per_length = 1 / std::max(along.squaredNorm(), 1e-18);
    std::pair<double, std::size_t> worst = {square(tolerance), first};
    for (std::size_t i = first + 1; i < ends.back(); ++i) {
      const Vec3 offset = line[i] - line[first];
      worst = std::max(
          worst,
          {(offset - along * std::clamp(offset.dot(along) * per_length, 0.0, 1.0)).squaredNorm(),
           i});
    }
    if (worst.second != first) {
      ends.push_back(worst.second);
    } else {
      kept.push_back(ends.back());
      ends.pop_back();
    }
  }
  return kept;
}

}  // namespace wayside
