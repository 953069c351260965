#include "runtime/build/chunk_keys.hpp"

#include <tbb/parallel_for.h>

#include "runtime/bind/rule_digests.hpp"
#include "runtime/geometry/digest.hpp"
#include "runtime/terrain/regrid.hpp"

namespace wayside {
namespace {

// How far from their roads, in metres, rules usually look.
constexpr double bridges_reach = 80;
constexpr double props_reach = 25;

Box2 ground_of(const ChunkPlan& chunk, const Network& network) {
  Box2 box = chunk.area;
  for (const auto* parts : {&chunk.paving, &chunk.props}) {
    for (const auto& [stretch, interval] : *parts)
      box.extend(grown(bounds_of(network.roads[stretch->road], interval), props_reach));
  }
  for (const Stretch* span : chunk.spans)
    box.extend(grown(bounds_of(network.roads[span->road], span->interval), bridges_reach));
  for (const Junction* junction : chunk.junctions)
    box.extend(grown(bounds_of(*junction, network.roads),
                     junction->is_deck ? bridges_reach : props_reach));
  return box;
}

/// For each node, whether it asks how far a point is from its road's start.
std::vector<bool> asks_for_stations(const Program& program) {
  std::vector<bool> asks;
  for (const Node& node : program.nodes) {
    asks.push_back(
        (node.op != nullptr && node.op->name == ".station") ||
        std::ranges::any_of(node.arguments, [&](NodeId id) -> bool { return asks[id]; }));
  }
  return asks;
}

class PartKeys {
 public:
  PartKeys(const Program& program, const Site& site, const Network& network, RuleDigests& rules)
      : network_(network) {
    const std::vector<bool> asks = asks_for_stations(program);
    std::map<const Rule*, Key> on_ground;
    for (const Road& road : network.roads) {
      const Rule& rule = *site.roads.rule_of(road);
      const auto [entry, is_new] = on_ground.emplace(&rule, 0);
      if (is_new) entry->second = rules.without(rule, {"bridge", "junction_bridge"});
      styles_.push_back(Digest(rules.of(rule), road.start()).key());
      const bool has_stationed_props =
          asks[rule.property("along").node] || asks[rule.property("at_junctions").node];
      const DrawnRoad& drawn = road.drawn();
      roads_.push_back(Digest(entry->second, drawn.id, drawn.width.value_or(0),
                              drawn.lanes.value_or(0), drawn.is_one_way.value_or(false),
                              road.preset().one_way, road.preset().drive_on_left, road.is_closed,
                              has_stationed_props ? road.start() : 0)
                           .key());
    }
    sums_.resize(roads_.size());
    tbb::parallel_for(std::size_t{0}, sums_.size(), [&](std::size_t road) {
      sums_[road].reserve(network.roads[road].stations.size() + 1);
      sums_[road].push_back(0);
      for (const Station& station : network.roads[road].stations)
        sums_[road].push_back(sums_[road].back() +
                              Digest().add_bytes(&station, Station::measured_bytes).key());
    });
    parts_.resize(network.stretches.size() + network.junctions.size());
    tbb::parallel_for(std::size_t{0}, parts_.size(), [&](std::size_t i) {
      parts_[i] = i < network.stretches.size()
                      ? key_of(network.stretches[i])
                      : key_of(network.junctions[i - network.stretches.size()]);
    });
  }

  /// What a road's bridges depend on. The other keys leave that out: only their own chunk needs it.
  [[nodiscard]] Key style_of(std::uint32_t road) const { return styles_[road]; }
  Key operator[](std::size_t part) const { return parts_[part]; }
  Key operator[](const Stretch* stretch) const {
    return parts_[static_cast<std::size_t>(stretch - network_.stretches.data())];
  }
  Key operator[](const Junction* junction) const {
    return parts_[network_.stretches.size() +
                  static_cast<std::size_t>(junction - network_.junctions.data())];
  }

 private:
  void add_run(std::uint32_t number, const Interval& interval, double beyond,
               Digest& digest) const {
    const Road& road = network_.roads[number];
    digest.add(roads_[number], interval.from, interval.to,
               std::max(road.start(), interval.from - beyond - 1),
               std::min(road.end(), interval.to + beyond + 1));
    digest.add(sums_[number][road.segment_at(interval.to + beyond) + 2] -
               sums_[number][road.segment_at(interval.from - beyond)]);
  }

  [[nodiscard]] Key key_of(const Stretch& stretch) const {
    Digest digest(stretch.is_deck, stretch.is_over_road, stretch.run.from, stretch.run.to);
    add_run(stretch.road, stretch.interval, 4 * station_step, digest);
    // Dashes are laid out over the whole run, and may reach in from beyond the stretch.
    const Road& road = network_.roads[stretch.road];
    if (stretch.run != stretch.interval) {
      for (const Station& station : road.around(stretch.run))
        digest.add(station.distance, station.turned);
    }
    for (const std::optional<ArmId>& id : stretch.arms) {
      const Junction* junction = id ? &network_.junctions[id->junction] : nullptr;
      digest.add(id ? junction->arms.size() : 0, id && junction->arms[id->arm].gives_way);
    }
    return digest.key();
  }

  [[nodiscard]] Key key_of(const Junction& junction) const {
    Digest digest(junction.is_deck, junction.attempt);
    for (const Piece& piece : junction.pieces) {
      digest.add(std::ranges::find(junction.pieces, piece.road, &Piece::road) -
                 junction.pieces.begin());
      add_run(piece.road, piece.interval, Junction::arm_reach + station_step, digest);
    }
    return digest.key();
  }

  const Network& network_;
  std::vector<Key> roads_;
  std::vector<Key> styles_;
  std::vector<std::vector<Key>> sums_;  ///< Of the hashes of each road's stations so far.
  std::vector<Key> parts_;
};

void add_samples(const Heightfield& land, const Box2& area, Digest& digest) {
  const Lattice part = samples_around(land, area);
  const Eigen::Array2i first = land.in_cells(part.origin).array().round().cast<int>();
  for (int row = first.y(); row < first.y() + part.rows; ++row)
    digest.add(std::span(&land.heights[land.index(first.x(), row)],
                         static_cast<std::size_t>(part.columns)));
}

Key key_of_all(const Site& site, RuleDigests& rules) {
  Digest digest(site.bridge ? rules.of(**site.bridge) : 0);
  if (site.land) {
    const Heightfield& field = site.land->field;
    digest.add(site.land->rule->name, field.origin, field.cell, field.columns, field.rows);
    // What these give is in the samples, of which each chunk hashes its own.
    digest.add(rules.without(*site.land->rule, {"source", "tiles", "height"}));
  }
  for (const ScatterRule scatter : site.scatters) digest.add(rules.of(*scatter));
  for (const FieldMark& mark : site.field_marks)
    digest.add(mark.position, mark.axis, mark.label.rule, rules.of(*mark.paint));
  return digest.key();
}

}  // namespace

std::vector<Horizon> horizons_of(const Job& job, const Site& site, const Network& network,
                                 const NetworkIndex& index, std::span<const ChunkPlan> chunks,
                                 double coarsest, double finest) {
  const bool measures_to_roads = std::ranges::any_of(site.scatters, [&](const ScatterRule scatter) {
    Arena arena;
    const Kernel kernel = job.kernel(arena);
    return kernel.reads(scatter.density(), Input::ground_road_distance) ||
           kernel.reads(scatter.scale(), Input::ground_road_distance);
  });
  const double influence =
      Earthworks::longest_bank + 20 + 4 * coarsest + (coarsest > finest ? 12 * finest : 0);
  std::vector<Horizon> horizons(chunks.size());
  tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t i) {
    const Box2& area = chunks[i].area;
    Horizon& horizon = horizons[i];
    horizon.ground = ground_of(chunks[i], network);
    horizon.roads = grown(horizon.ground, influence);
    // No place in a cell is further from its nearest road than the middle is, and the way to that.
    constexpr int across = 8;
    const Vec2 cell = area.sizes() / across;
    for (int place = 0; measures_to_roads && place < across * across; ++place) {
      const int row = place / across;
      const Vec2 middle = area.min() + cell.cwiseProduct(Vec2(place % across + 0.5, row + 0.5));
      horizon.roads.extend(
          box_around(middle, std::min(1e8, index.way_to_road(middle) + cell.norm() + 30)));
    }
  });
  return horizons;
}

std::vector<Key> keys_of(Job& job, const Site& site, const Network& network,
                         const NetworkIndex& index, std::span<const ChunkPlan> chunks,
                         std::span<const Horizon> horizons) {
  RuleDigests rules(job.program, job.sources);
  const Key all = key_of_all(site, rules);
  const PartKeys parts(job.program, site, network, rules);
  std::vector<Key> keys(chunks.size());
  tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t i) {
    const ChunkPlan& chunk = chunks[i];
    Digest digest(all, chunk.column, chunk.row, chunk.area.min(), chunk.area.max(), chunk.tiles);
    for (const auto* own : {&chunk.paving, &chunk.props}) {
      digest.add(own->size());
      for (const auto& [stretch, interval] : *own)
        digest.add(parts[stretch], interval.from, interval.to);
    }
    for (const Stretch* span : chunk.spans) digest.add(parts[span], parts.style_of(span->road));
    for (const Junction* junction : chunk.junctions) {
      digest.add(parts[junction]);
      for (const Piece& piece : junction->pieces)
        digest.add(junction->is_deck ? parts.style_of(piece.road) : 0);
    }
    for (const std::uint32_t part : index.parts_in(horizons[i].roads)) digest.add(parts[part]);
    // A bank's reach depends on the land on the far side of its road too.
    if (site.land)
      add_samples(site.land->field,
                  grown(horizons[i].ground,
                        2 * Earthworks::longest_bank + 60 + 9 * site.land->field.cell.maxCoeff()),
                  digest);
    keys[i] = digest.key();
  });
  return keys;
}

}  // namespace wayside
