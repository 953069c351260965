#include "runtime/roads/drawn_road.hpp"

#include <fmt/format.h>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

double DrawnRoad::length() const {
  double sum = 0;
  for (std::size_t i = 1; i < points.size(); ++i) sum += xy(points[i] - points[i - 1]).norm();
  return sum;
}

std::string id_by_place(const DrawnRoad& road) {
  const Vec3& from = road.points.front();
  const Vec3& to = road.points.back();
  return fmt::format("from ({:.0f}, {:.0f}) to ({:.0f}, {:.0f})", from.x(), from.y(), to.x(),
                     to.y());
}

double check(const DrawnRoad& road) {
  constexpr double farthest = 20'000'000;
  constexpr double longest = 2'000'000;
  const auto refuse = [&](std::string_view why, std::string hint = {}) {
    throw Error(road.location, fmt::format("road \"{}\" {}", road.id, why), std::move(hint));
  };
  const std::size_t count = road.points.size();
  if (count < 2) refuse(fmt::format("needs at least 2 points, but has {}", count));
  if (road.is_bezier && count % 3 != 1) {
    refuse(fmt::format("is a Bezier with {} points, but needs 3n + 1, such as 4 or 7", count),
           "give two handles between each point on the road and the next");
  }
  for (const Vec3& point : road.points) {
    if (!(point.cwiseAbs().maxCoeff() <= farthest))
      refuse("has a point more than 20,000 km from the origin");
  }
  const double length = road.length();
  if (length < 0.5 && !road.is_surveyed)
    refuse("is less than 0.5 m long", "points are in metres, not degrees or kilometres");
  if (length > longest) refuse("is more than 2,000 km long");
  if (road.keeps() && !road.has_heights) refuse("is to keep its heights, but its points have none");
  if (road.width && !(*road.width >= 0.5 && *road.width <= 200))
    refuse("must be from 0.5 m to 200 m wide");
  return length;
}

}  // namespace wayside
