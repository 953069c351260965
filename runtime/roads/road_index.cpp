#include "runtime/roads/road_index.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

constexpr std::uint32_t run_length = 4;  // segments
constexpr std::size_t crowd_limit = 200;

}  // namespace

bool at_one_level(const Road& a, const Station& on_a, const Road& b, const Station& on_b) {
  const bool both_keep = a.drawn().keeps() && b.drawn().keeps();
  // Roads side by side on a slope differ in height, and still meet.
  const double slope = std::max(std::abs(on_a.grade), std::abs(on_b.grade));
  const double rise =
      std::abs(on_a.height - on_b.height) - slope * (on_a.position - on_b.position).norm();
  const double rise_over_ground = std::abs(on_a.height - on_a.ground - (on_b.height - on_b.ground));
  if (both_keep ? rise > 2 : std::min(rise, rise_over_ground) > 4.5) return false;
  if (on_a.level.layer == on_b.level.layer) return true;
  // A ramp on one layer ends on a road of another.
  const double reach =
      a.preset().outer_half_width() + b.preset().outer_half_width() + 2 * station_step;
  return std::min(a.to_end(on_a.distance), b.to_end(on_b.distance)) <= reach;
}

RoadIndex::RoadIndex(std::span<const Road> roads) : roads_(roads) {
  first_runs_ = {0};
  for (const Road& road : roads)
    first_runs_.push_back(first_runs_.back() +
                          (road.stations.size() + run_length - 2) / run_length);
  runs_.resize(first_runs_.back());
  std::vector<Box2> boxes(runs_.size());
  tbb::parallel_for(std::uint32_t{0}, static_cast<std::uint32_t>(roads.size()),
                    [&](std::uint32_t road) {
                      const std::vector<Station>& stations = roads[road].stations;
                      const auto segments = static_cast<std::uint32_t>(stations.size() - 1);
                      for (std::uint32_t first = 0; first < segments; first += run_length) {
                        const std::uint32_t end = std::min(first + run_length, segments);
                        const std::size_t run = first_runs_[road] + first / run_length;
                        for (std::uint32_t i = first; i <= end; ++i)
                          boxes[run].extend(stations[i].position);
                        boxes[run] = grown(boxes[run], roads[road].preset().outer_half_width());
                        runs_[run] = {road,
                                      first,
                                      end,
                                      raised(stations[first].position, stations[first].distance),
                                      raised(stations[end].position, stations[end].distance),
                                      boxes[run]};
                      }
                    });
  const BoxTree tree(boxes);
  // Most runs are alone, and then their stations need no search.
  constexpr std::size_t batch = 8;  // runs of one road, which share a search
  tbb::parallel_for(std::size_t{0}, runs_.size(), [&](std::size_t first) {
    if (runs_[first].first % (batch * run_length) != 0) return;
    std::size_t end = first;
    Box2 area;
    for (; end < std::min(first + batch, runs_.size()) && runs_[end].road == runs_[first].road;
         ++end)
      area.extend(boxes[end]);
    tree.each_in(grown(area, widest_gap), [&](std::uint32_t other) {
      const Box2 near = grown(boxes[other], widest_gap);
      for (std::size_t i = first; i < end; ++i) {
        if (near.intersects(boxes[i]) && may_meet(runs_[i], runs_[other]))
          runs_[i].company.push_back(other);
      }
    });
  });
}

bool RoadIndex::may_meet(const Run& a, const Run& b) {
  if (a.road != b.road) return true;
  const Vec3 way = a.first < b.first ? b.to - a.from : a.to - b.from;
  // A road cannot have turned back between two stations without going a longer way round.
  return way.z() - xy(way).norm() > 0.5;
}

void RoadIndex::find_neighbours(std::uint32_t road, std::size_t number, double gap,
                                std::vector<Neighbour>& found) const {
  found.clear();
  const std::vector<Station>& stations = roads_[road].stations;
  const Run& own = runs_[first_runs_[road] + std::min(number, stations.size() - 2) / run_length];
  if (own.company.empty()) return;
  const Station& station = stations[number];
  const double own_reach = roads_[road].preset().outer_half_width() + gap;
  const Box2 area = box_around(station.position, own_reach);
  for (const std::uint32_t index : own.company) {
    const Run& run = runs_[index];
    if (!run.box.intersects(area)) continue;
    const Road& other = roads_[run.road];
    const double reach = own_reach + other.preset().outer_half_width();
    for (std::uint32_t segment = run.first; segment < run.end; ++segment) {
      const Station& a = other.stations[segment];
      const Station& b = other.stations[segment + 1];
      const auto is_just_ahead = [&](const Station& end) {
        return other.separation(end.distance, station.distance) < reach * pi / 2;
      };
      if (run.road == road && (is_just_ahead(a) || is_just_ahead(b))) continue;
      const double t = nearest_fraction(station.position, a.position, b.position);
      const double distance = (mix(a.position, b.position, t) - station.position).norm();
      if (distance >= reach) continue;
      const auto pass = std::ranges::find_if(found, [&](const Neighbour& known) {
        return known.road == run.road &&
               other.separation(known.station.distance, a.distance) < 2 * (reach + station_step);
      });
      if (pass == found.end()) {
        if (found.size() == crowd_limit) {
          throw Error(roads_[road].drawn().location,
                      fmt::format("more than {} other roads pass near ({:.0f}, {:.0f})",
                                  crowd_limit, station.position.x(), station.position.y()));
        }
        found.push_back({run.road, segment, mix(a, b, t), distance});
      } else if (distance < pass->distance) {
        *pass = {run.road, segment, mix(a, b, t), distance};
      }
    }
  }
}

}  // namespace wayside
