#include "runtime/chunks/road_excerpt.hpp"

#include <tbb/parallel_for.h>

namespace wayside {
namespace {

constexpr double stretch_margin = 4 * station_step;

/// What a mesher may know of a road's source. The drawn points have become stations.
struct SourceFacts {
  std::string_view id;
  std::optional<int> lanes;
  std::optional<bool> is_one_way;

  static SourceFacts of(const DrawnRoad& road) { return {road.id, road.lanes, road.is_one_way}; }

  [[nodiscard]] DrawnRoad drawn() const {
    DrawnRoad road;
    std::tie(road.id, road.lanes, road.is_one_way) = std::tie(id, lanes, is_one_way);
    return road;
  }
};

/// What paint may know of the junction at one end of its run, which may be far away.
struct ArmFacts {
  std::size_t arms;
  double distance;
  bool leads_on;
  bool gives_way;

  static ArmFacts of(const Network& network, const ArmId& id) {
    const std::vector<Arm>& arms = network.junctions[id.junction].arms;
    return {arms.size(), arms[id.arm].distance, arms[id.arm].leads_on, arms[id.arm].gives_way};
  }

  /// The arm is its first.
  [[nodiscard]] Junction junction() const {
    return {
        .pieces = {},
        .arms = std::vector(
            arms,
            Arm{.road = 0, .distance = distance, .leads_on = leads_on, .gives_way = gives_way})};
  }
};

std::uint32_t rank_in(std::span<const std::uint32_t> sorted, std::uint32_t number) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, number) - sorted.begin());
}

}  // namespace

RoadExcerpt::RoadExcerpt(const WorldPlan& plan, const Box2& area, const Stretch* but_for)
    : plan_(&plan) {
  const std::vector<Stretch>& stretches = plan.network.stretches;
  for (const std::uint32_t part : plan.index.parts_in(area)) {
    if (part >= stretches.size() || &stretches[part] != but_for) add_part(part);
  }
}

void RoadExcerpt::add_stations(std::uint32_t number, const Interval& interval, double margin) {
  const Road& road = plan_->network.roads[number];
  runs_.push_back(
      {number, road.segment_at(interval.from - margin), road.segment_at(interval.to + margin) + 2});
  if (!road.is_closed) return;
  // Distances on a ring are measured the short way round, which needs its length.
  runs_.push_back({number, 0, 1});
  runs_.push_back({number, road.stations.size() - 1, road.stations.size()});
}

void RoadExcerpt::add_bare(const Stretch& stretch, const Interval& interval) {
  stretches_.push_back({stretch.road, interval, stretch.is_deck, stretch.is_over_road});
  add_stations(stretch.road, interval, stretch_margin);
}

void RoadExcerpt::add_painted(const Stretch& stretch, const Interval& interval) {
  add_bare(stretch, interval);
  stretches_.back().run = stretch.run;
  stretches_.back().arms = stretch.arms;
  // Dashes are centred between the run's ends.
  for (const double end : {stretch.run.from, stretch.run.to})
    add_stations(stretch.road, {end, end}, stretch_margin);
}

void RoadExcerpt::add_part(std::uint32_t part) {
  const Network& network = plan_->network;
  if (part < network.stretches.size())
    return add_bare(network.stretches[part], network.stretches[part].interval);
  junctions_.push_back(part - static_cast<std::uint32_t>(network.stretches.size()));
  for (const auto& [road, interval] : network.junctions[junctions_.back()].pieces)
    add_stations(road, interval, Junction::arm_reach + station_step);
}

Box2 RoadExcerpt::bounds() const {
  const Network& network = plan_->network;
  Box2 box;
  for (const Stretch& stretch : stretches_)
    box.extend(bounds_of(network.roads[stretch.road], stretch.interval));
  for (const std::uint32_t junction : junctions_)
    box.extend(bounds_of(network.junctions[junction], network.roads));
  return box;
}

std::vector<RoadExcerpt::Run> RoadExcerpt::merged_runs() const {
  std::vector<Run> runs = runs_;
  std::ranges::sort(runs);
  std::size_t count = 0;
  for (const Run& run : runs) {
    if (count > 0 && runs[count - 1].road == run.road && runs[count - 1].end >= run.first) {
      runs[count - 1].end = std::max(runs[count - 1].end, run.end);
    } else {
      runs[count++] = run;
    }
  }
  runs.resize(count);
  return runs;
}

std::vector<std::uint32_t> RoadExcerpt::road_numbers() const {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(runs_.size());
  for (const Run& run : runs_) numbers.push_back(run.road);
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

RoadExcerpt::Copy RoadExcerpt::copy() const {
  const Network& whole = plan_->network;
  const std::vector<std::uint32_t> numbers = road_numbers();
  Copy copy;
  Network& network = copy.network;
  copy.sources.reserve(numbers.size());
  for (const std::uint32_t number : numbers) {
    const Road& road = whole.roads[number];
    copy.sources.push_back({SourceFacts::of(road.drawn()).drawn(), road.preset()});
    network.roads.push_back({&copy.sources.back(), {}, road.is_closed});
  }
  for (const auto& [road, first, end] : merged_runs()) {
    const auto run = std::span(whole.roads[road].stations).subspan(first, end - first);
    std::vector<Station>& stations = network.roads[rank_in(numbers, road)].stations;
    stations.insert(stations.end(), run.begin(), run.end());
  }
  for (const std::uint32_t number : junctions_) {
    Junction& junction = network.junctions.emplace_back(whole.junctions[number]);
    for (Piece& piece : junction.pieces) piece.road = rank_in(numbers, piece.road);
    for (Arm& arm : junction.arms) arm.road = rank_in(numbers, arm.road);
  }
  network.stretches = stretches_;
  for (Stretch& stretch : network.stretches) {
    stretch.road = rank_in(numbers, stretch.road);
    for (std::optional<ArmId>& id : stretch.arms) {
      if (!id) continue;
      network.junctions.push_back(ArmFacts::of(whole, *id).junction());
      id = {static_cast<std::uint32_t>(network.junctions.size() - 1), 0};
    }
  }
  copy.junctions = std::span(network.junctions).first(junctions_.size());
  return copy;
}

void RoadExcerpt::list_in(Dependencies& dependencies) const {
  const Network& whole = plan_->network;
  const WorldPlan::Hashes& hashes = plan_->hashes;
  const std::vector<std::uint32_t> numbers = road_numbers();
  dependencies.add(stretches_.size(), junctions_.size());
  for (const auto& [road, first, end] : merged_runs()) {
    dependencies.add(rank_in(numbers, road), hashes.roads[road],
                     hashes.stations[road][end] - hashes.stations[road][first]);
  }
  for (const auto& [road, interval, is_deck, is_over_road, run, arms] : stretches_) {
    dependencies.add(rank_in(numbers, road), interval, is_deck, is_over_road, run);
    for (const std::optional<ArmId>& id : arms)
      dependencies.add(id ? std::optional(ArmFacts::of(whole, *id)) : std::nullopt);
  }
  for (const std::uint32_t number : junctions_) {
    // Its arms, kerbs and triangles follow from these and from the stations.
    const Junction& junction = whole.junctions[number];
    dependencies.add(junction.is_deck, junction.attempt, junction.pieces.size());
    for (const auto& [road, interval] : junction.pieces)
      dependencies.add(rank_in(numbers, road), interval);
    dependencies.require_part(number + static_cast<std::uint32_t>(whole.stretches.size()));
  }
}

void RoadExcerpt::hash_plan(WorldPlan& plan) {
  const std::vector<Road>& roads = plan.network.roads;
  WorldPlan::Hashes& hashes = plan.hashes;
  hashes.roads.resize(roads.size());
  hashes.stations.resize(roads.size());
  tbb::parallel_for(std::size_t{0}, roads.size(), [&](std::size_t i) {
    Dependencies source(plan.job);
    source.add(SourceFacts::of(roads[i].drawn()), roads[i].preset(), roads[i].is_closed);
    hashes.roads[i] = source.key();
    std::vector<Key>& sums = hashes.stations[i];
    sums.reserve(roads[i].stations.size() + 1);
    sums.push_back(0);
    for (const Station& station : roads[i].stations)
      sums.push_back(sums.back() + Digest(station.level.layer, station.level.is_bridge)
                                       .add_bytes(&station, Station::measured_bytes)
                                       .key());
  });
  hashes.parts.resize(plan.part_count());
  tbb::parallel_for(std::size_t{0}, hashes.parts.size(), [&](std::size_t part) {
    RoadExcerpt alone(plan);
    alone.add_part(static_cast<std::uint32_t>(part));
    Dependencies dependencies(plan.job);
    alone.list_in(dependencies);
    hashes.parts[part] = dependencies.key();
  });
}

}  // namespace wayside
