#include "runtime/roads/footprint.hpp"

#include "runtime/roads/kerb_corners.hpp"

namespace wayside {
namespace {

constexpr double hairline = 0.01;  // the seams between shapes would look like corners

/// Every point of the edge has a free disc of this radius beside it, so sidewalks never collide.
double free_radius(const Junction& junction, std::span<const Road> roads) {
  double sidewalk = 0;
  for (const Piece& piece : junction.pieces)
    sidewalk = std::max(sidewalk, roads[piece.road].preset().border.sidewalk);
  return (junction.is_cramped ? 0 : sidewalk) + 0.6;
}

double kerb_radius(const Junction& junction, std::span<const Road> roads) {
  double radius = infinity;
  for (const Piece& piece : junction.pieces)
    radius = std::min(radius, roads[piece.road].preset().kerb_radius);
  return std::max(radius, free_radius(junction, roads));
}

Ring ribbon(std::span<const Station> stations, double half_width) {
  Ring ring(stations.size() * 2);
  for (std::size_t i = 0; i < stations.size(); ++i) {
    ring[i] = xy(stations[i].point(half_width, 0));
    ring[ring.size() - 1 - i] = xy(stations[i].point(-half_width, 0));
  }
  return ring;
}

/// How many stations from the first make a ribbon that cannot cross itself.
std::size_t gentle_run(std::span<const Station> stations, double half_width, double greatest_turn) {
  double turned = 0;
  std::size_t count = 1;
  for (; count < stations.size(); ++count) {
    const double turn = (stations[count].heading - stations[count - 1].heading).norm();
    turned += turn;
    const double advance =
        (stations[count].position - stations[count - 1].position).dot(stations[count].heading);
    if (turned > greatest_turn || turn * (half_width + 0.2) >= advance) break;
  }
  return count;
}

/// Where the inner edge would run backwards, the hull of the cross-sections stands for the ribbon.
void add_ribbons(std::span<const Station> stations, double half_width, std::vector<Ring>& shapes) {
  constexpr std::size_t longest_fold = 9;  // stations, which turn less than a right angle
  while (stations.size() > 1) {
    std::size_t count = gentle_run(stations, half_width, 2);
    const bool is_folded = count == 1;
    while (is_folded && count < std::min(longest_fold, stations.size()) &&
           gentle_run(stations.subspan(count - 1, 2), half_width, 2) == 1)
      ++count;
    const Ring ring = ribbon(stations.first(count), half_width);
    shapes.push_back(is_folded ? convex_hull(ring) : ring);
    stations = stations.subspan(count - 1);
  }
}

struct RoadEnd {
  Station station;
  double half_width;
  Vec2 inward;
  const Road* road;
  Interval piece;
};

std::vector<RoadEnd> ends_in(const Junction& junction, std::span<const Road> roads) {
  std::vector<RoadEnd> ends;
  for (const auto& [number, interval] : junction.pieces) {
    const Road& road = roads[number];
    if (road.is_closed) continue;
    const double half_width = road.preset().half_width();
    if (interval.from == road.start())
      ends.push_back(
          {road.stations.front(), half_width, road.stations.front().heading, &road, interval});
    if (interval.to == road.end())
      ends.push_back(
          {road.stations.back(), half_width, -road.stations.back().heading, &road, interval});
  }
  return ends;
}

bool meet(const RoadEnd& a, const RoadEnd& b) {
  return (a.station.position - b.station.position).norm() < std::max(a.half_width, b.half_width);
}

/// Two roads that end at one point leave a notch on the outside of their corner.
Ring elbow(const RoadEnd& a, const RoadEnd& b) {
  const RoadEnd& narrow = a.half_width <= b.half_width ? a : b;
  Ring points;
  constexpr int steps = 24;
  for (int i = 0; i < steps; ++i) {
    points.emplace_back(narrow.station.position +
                        rotated(narrow.inward, direction(2 * pi * i / steps)) * narrow.half_width);
  }
  for (const RoadEnd* end : {&a, &b}) {
    for (const double side : {-1, 1})
      points.push_back(xy(end->station.point(side * end->half_width, 0)));
  }
  return convex_hull(points);
}

/// Widens the end of a road to that of the one that it goes on from.
void add_taper(const RoadEnd& narrow, const RoadEnd& wide, std::vector<Ring>& shapes) {
  const double length =
      std::min(taper_length(narrow.road->preset(), narrow.inward, wide.road->preset(), wide.inward),
               narrow.piece.length() - 1);
  const int steps = static_cast<int>(length / 2);
  const double way = narrow.station.distance == narrow.road->start() ? 1 : -1;
  std::array<Vec2, 4> quad = {xy(wide.station.point(wide.half_width, 0)),
                              xy(wide.station.point(-wide.half_width, 0))};
  for (int step = 1; step <= steps; ++step) {
    const double t = static_cast<double>(step) / steps;
    const Station station = narrow.road->at(narrow.station.distance + way * length * t);
    const double half_width = mix(wide.half_width, narrow.half_width, smoothstep(t));
    quad[2] = xy(station.point(half_width, 0));
    quad[3] = xy(station.point(-half_width, 0));
    shapes.push_back(convex_hull(quad));
    std::copy_n(quad.begin() + 2, 2, quad.begin());
  }
}

}  // namespace

double taper_length(const Preset& narrow, const Vec2& narrow_inward, const Preset& wide,
                    const Vec2& wide_inward) {
  constexpr double length_per_width = 7;
  return narrow_inward.dot(wide_inward) < -0.85
             ? length_per_width * std::max(0.0, wide.half_width() - narrow.half_width())
             : 0;
}

std::optional<Ring> simple_footprint(const Junction& junction, std::span<const Road> roads) {
  if (junction.pieces.size() != 2 || ends_in(junction, roads).size() > 1) return std::nullopt;
  std::array<Ring, 2> ribbons;
  std::array<Vec2, 2> headings;
  for (std::size_t i = 0; i < 2; ++i) {
    const Road& road = roads[junction.pieces[i].road];
    const std::vector<Station> stations = road.between(junction.pieces[i].interval);
    if (gentle_run(stations, road.preset().half_width(), 25 * degree) < stations.size())
      return std::nullopt;
    ribbons[i] = ribbon(stations, road.preset().half_width());
    headings[i] = stations[stations.size() / 2].heading;
  }
  if (std::abs(cross(headings[0], headings[1])) < std::sin(50 * degree)) return std::nullopt;
  const std::optional<Ring> outline = unite_pair(ribbons[0], ribbons[1]);
  if (!outline) return std::nullopt;
  RoundedRing rounded = round_kerb_corners(*outline, kerb_radius(junction, roads));
  if (rounded.least_radius < free_radius(junction, roads) * 0.99) return std::nullopt;
  return std::move(rounded.ring);
}

Region general_footprint(const Junction& junction, std::span<const Road> roads) {
  std::vector<Ring> shapes;
  for (const Piece& piece : junction.pieces) {
    const Road& road = roads[piece.road];
    add_ribbons(road.between(piece.interval), road.preset().half_width(), shapes);
  }
  const std::vector<RoadEnd> ends = ends_in(junction, roads);
  for (const RoadEnd& end : ends) {
    // Each end is joined to the narrowest that it meets.
    const RoadEnd* partner = nullptr;
    for (const RoadEnd& other : ends) {
      if (&other != &end && meet(end, other) &&
          (partner == nullptr || other.half_width < partner->half_width))
        partner = &other;
    }
    if (partner != nullptr) shapes.push_back(elbow(end, *partner));
    if (partner != nullptr && junction.pieces.size() == 2) add_taper(end, *partner, shapes);
  }
  Region region(shapes, hairline);
  std::vector<Ring> fillets;
  for (const Ring& ring : region.rings()) {
    RoundedRing rounded =
        round_kerb_corners(with_corners_merged(without_close_points(ring, 4 * hairline)),
                           kerb_radius(junction, roads));
    std::ranges::move(rounded.fillets, std::back_inserter(fillets));
  }
  region.add(fillets);
  return region;
}

std::vector<Ring> without_narrow_gaps(const Region& footprint, const Junction& junction,
                                      std::span<const Road> roads) {
  return footprint.closed(free_radius(junction, roads) + 0.013 * junction.attempt, 2 * hairline);
}

}  // namespace wayside
