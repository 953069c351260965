#pragma once

#include "runtime/chunks/dependencies.hpp"
#include "runtime/chunks/world_plan.hpp"

namespace wayside {

/// Some parts of the road network, as a chunk's input. A mesher gets a copy that has those parts
/// and the stations near them, and nothing else; the hash covers just the same.
class RoadExcerpt {
 public:
  RoadExcerpt() = default;
  explicit RoadExcerpt(const WorldPlan& plan) : plan_(&plan) {}
  /// All parts whose bounds meet an area, without their paint.
  RoadExcerpt(const WorldPlan& plan, const Box2& area, const Stretch* but_for = nullptr);

  /// An interval of a stretch, with what its paint needs of the rest of its run.
  void add_painted(const Stretch& stretch, const Interval& interval);
  void add_bare(const Stretch& stretch, const Interval& interval);
  /// By its number in the `NetworkIndex`.
  void add_part(std::uint32_t part);

  /// Holds all their paving and sidewalks.
  [[nodiscard]] Box2 bounds() const;
  /// The plan's numbers of its roads. A road's place in this list is its number in the copy.
  [[nodiscard]] std::vector<std::uint32_t> road_numbers() const;

  /// Its stretches and junctions are in the order in which they were added.
  struct Copy {
    std::vector<RoadSource> sources;
    Network network;
    std::span<const Junction> junctions;  ///< The network's others only tell paint about an arm.
  };
  [[nodiscard]] Copy copy() const;

  void list_in(Dependencies& dependencies) const;

  /// Fills in the plan's hashes of roads, stations and parts.
  static void hash_plan(WorldPlan& plan);

 private:
  /// Stations of one road, from `first` up to but not including `end`.
  struct Run {
    std::uint32_t road;
    std::size_t first;
    std::size_t end;

    auto operator<=>(const Run&) const = default;
  };

  void add_stations(std::uint32_t number, const Interval& interval, double margin);
  [[nodiscard]] std::vector<Run> merged_runs() const;

  const WorldPlan* plan_ = nullptr;
  std::vector<Stretch> stretches_;
  std::vector<std::uint32_t> junctions_;
  std::vector<Run> runs_;
};

}  // namespace wayside
