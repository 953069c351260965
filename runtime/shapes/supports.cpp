#include "runtime/shapes/supports.hpp"

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

std::optional<Point> clear_of_roads(const Path& path, double distance, double reach, double width,
                                    double margin, const Ground& ground) {
  if (!(width >= 0 && width <= 1000)) throw Error("`width` must be from 0m to 1km");
  const auto is_clear = [&](const Point& point) {
    if (ground.distance_to_road_below(point.position, width / 2 + margin) >= width / 2 + margin)
      return true;
    const int steps = 1 + static_cast<int>(width);
    for (int i = 0; i <= steps; ++i) {
      if (ground.distance_to_road_below(offset(point, width * i / steps - width / 2, 0, 0).position,
                                        margin) < margin)
        return false;
    }
    return true;
  };
  constexpr double step = 0.5;
  for (int i = 0; i * step <= reach; ++i) {
    for (const double shift : {-i * step, i * step}) {
      if (const Point point = path.at(distance + shift); is_clear(point)) return point;
    }
  }
  return std::nullopt;
}

std::vector<Point> supports(const Path& path, std::size_t bays, double width, double margin,
                            const Ground& ground) {
  const double bay = path.length() / static_cast<double>(bays);
  std::vector<Point> found = {path.at(0)};
  const auto add = [&](Point point) {
    point.index = static_cast<double>(found.size());
    found.push_back(point);
  };
  for (std::size_t i = 1; i < bays; ++i) {
    if (const auto point =
            clear_of_roads(path, bay * static_cast<double>(i), 0.4 * bay, width, margin, ground))
      add(*point);
  }
  add(path.at(path.length()));
  return found;
}

}  // namespace wayside
