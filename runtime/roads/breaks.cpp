#include "runtime/roads/breaks.hpp"

#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/roads/encounters.hpp"

namespace wayside {
namespace {

/// The run of a road, round a distance along it, that touches another near a distance along that.
Interval touching(const Road& road, double distance, const Road& other, double other_distance) {
  constexpr double step = 0.5;  // metres
  const double reach =
      road.preset().outer_half_width() + other.preset().outer_half_width() + least_road_gap + step;
  const auto touches = [&](double offset) {
    const Vec2 point = road.at(distance + offset).position;
    const double far = std::abs(offset) + reach;
    const auto stations = other.around({other_distance - far, other_distance + far});
    return std::ranges::adjacent_find(stations, [&](const Station& a, const Station& b) {
             return offset_to_segment(point, a.position, b.position).norm() < reach;
           }) != stations.end();
  };
  Interval offsets;
  while (distance + offsets.from > road.start() && touches(offsets.from)) offsets.from -= step;
  while (distance + offsets.to < road.end() && touches(offsets.to)) offsets.to += step;
  return {distance + offsets.from, distance + offsets.to};
}

}  // namespace

std::array<Piece, 2> pieces_at(const Contact& crossing, std::span<const Road> roads) {
  const Road& own = roads[crossing.road];
  const Road& other = roads[crossing.other_road];
  const double distance = own_station(crossing, roads).distance;
  std::array pieces = {
      Piece{crossing.road, touching(own, distance, other, crossing.other_distance)},
      Piece{crossing.other_road, touching(other, crossing.other_distance, own, distance)}};
  if (std::pair(own.preset().priority, crossing.is_over) >
      std::pair(other.preset().priority, !crossing.is_over))
    std::swap(pieces[0], pieces[1]);
  return pieces;
}

bool has_shared_point(const Piece& piece, std::span<const Road> roads,
                      std::span<const Contact> contacts) {
  return std::ranges::any_of(std::ranges::equal_range(contacts, piece.road, {}, &Contact::road),
                             [&](const Contact& contact) {
                               const std::optional<double> at = shared_point(contact, roads);
                               return at && *at >= piece.interval.from && *at <= piece.interval.to;
                             });
}

void break_off(std::vector<Road>& roads, std::vector<Piece> gaps) {
  std::ranges::sort(gaps);
  std::vector<Road> kept;
  for (std::uint32_t number = 0; number < roads.size(); ++number) {
    Road& road = roads[number];
    const auto own = std::ranges::equal_range(gaps, number, {}, &Piece::road);
    if (own.empty()) {
      kept.push_back(std::move(road));
      continue;
    }
    double from = road.start();
    const auto keep_up_to = [&](double to) {
      constexpr double shortest = 0.5;  // metres
      if (to - from > shortest) kept.push_back(road.part({from, to}));
    };
    for (const Piece& gap : own) {
      keep_up_to(gap.interval.from);
      from = std::max(from, gap.interval.to);
    }
    keep_up_to(road.end());
  }
  roads = std::move(kept);
}

}  // namespace wayside
