#include "runtime/roads/find_junctions.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <map>
#include <numeric>

#include "runtime/geometry/disjoint_sets.hpp"
#include "runtime/roads/footprint.hpp"
#include "runtime/roads/junction_outline.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

constexpr double shortest_stretch = 3;  // metres of road between two junctions

/// Claims on runs of road. Claims that are tied, or that meet on one road, form one junction.
class Claims {
 public:
  explicit Claims(std::span<const Road> roads) : roads_(roads) {}

  std::size_t add(std::uint32_t road, Interval interval) {
    const Road& whole = roads_[road];
    const std::size_t claim = push(road, interval);
    if (whole.is_closed) {
      if (const double over = whole.start() - interval.from; over > -shortest_stretch)
        tie(claim, push(road, {whole.end() - std::max(over, 1.0), whole.end()}));
      if (const double over = interval.to - whole.end(); over > -shortest_stretch)
        tie(claim, push(road, {whole.start(), whole.start() + std::max(over, 1.0)}));
    }
    return claim;
  }

  void tie(std::size_t a, std::size_t b) { groups_.join(a, b); }

  std::vector<Junction> junctions() {
    std::vector<std::size_t> order(pieces_.size());
    std::iota(order.begin(), order.end(), 0);
    tbb::parallel_sort(order, [&](std::size_t a, std::size_t b) {
      return std::tie(pieces_[a], a) < std::tie(pieces_[b], b);
    });
    std::vector<std::pair<Piece, std::size_t>> merged;
    for (const std::size_t claim : order) {
      const Piece& piece = pieces_[claim];
      if (merged.empty() || merged.back().first.road != piece.road ||
          piece.interval.from - merged.back().first.interval.to >= shortest_stretch) {
        merged.emplace_back(piece, claim);
      }
      merged.back().first.interval.to =
          std::max(merged.back().first.interval.to, piece.interval.to);
      tie(claim, merged.back().second);
    }
    // The merged claims stand for them all from now on.
    std::vector<Junction> junctions;
    std::vector<std::size_t> numbers(pieces_.size(), pieces_.size());
    std::vector<std::size_t> first_claims;
    DisjointSets groups;
    pieces_.clear();
    for (const auto& [piece, claim] : merged) {
      std::size_t& number = numbers[groups_.group(claim)];
      if (number == numbers.size()) {
        number = junctions.size();
        junctions.emplace_back();
        first_claims.push_back(pieces_.size());
      }
      junctions[number].pieces.push_back(piece);
      pieces_.push_back(piece);
      groups.join(groups.add(), first_claims[number]);
    }
    groups_ = std::move(groups);
    return junctions;
  }

 private:
  std::size_t push(std::uint32_t road, Interval interval) {
    const Road& whole = roads_[road];
    if (interval.from < whole.start() + shortest_stretch) interval.from = whole.start();
    if (interval.to > whole.end() - shortest_stretch) interval.to = whole.end();
    // A road's contacts come in order, and most claim what one of the last few has.
    for (std::size_t back = 1; back <= std::min<std::size_t>(3, pieces_.size()); ++back) {
      Piece& known = pieces_[pieces_.size() - back];
      if (known.road != road || known.interval.from > interval.to ||
          interval.from > known.interval.to)
        continue;
      known.interval = {std::min(known.interval.from, interval.from),
                        std::max(known.interval.to, interval.to)};
      return pieces_.size() - back;
    }
    pieces_.push_back({road, interval});
    return groups_.add();
  }

  std::span<const Road> roads_;
  std::vector<Piece> pieces_;
  DisjointSets groups_;
};

Interval around(double distance, double reach) { return {distance - reach, distance + reach}; }

/// A contact reaches as far as the roads' widths, and so further the sharper the angle. Beyond
/// that, the kerb needs room to turn.
void claim_contacts(std::span<const Road> roads, std::span<const Contact> contacts,
                    Claims& claims) {
  for (const Contact& contact : contacts) {
    if (!contact.is_level) continue;
    const Preset& own = roads[contact.road].preset();
    const Preset& other = roads[contact.other_road].preset();
    const double cleared = own.outer_half_width() + other.border.sidewalk + least_road_gap;
    const Station& station = roads[contact.road].stations[contact.station];
    // Beside one road's sidewalk, the gap is paved until it has room for that on both sides.
    const double sine = std::abs(
        cross(station.heading, roads[contact.other_road].stations[contact.other_station].heading));
    const double wedge =
        std::abs(own.border.sidewalk - other.border.sidewalk) * std::min(1 / sine - 1, 8.0);
    const double setback =
        wedge + std::max(1.0, std::min(own.kerb_radius, other.kerb_radius) + 1 - cleared);
    const double distance = station.distance;
    const std::size_t claim =
        claims.add(contact.road, around(distance, std::min(contact.depth, station_step) + setback));
    claims.tie(claim, claims.add(contact.other_road, around(contact.other_distance, 1)));
  }
}

/// Where two roads alone meet end to end, the narrower needs room to widen.
void claim_tapers(std::span<const Road> roads, Claims& claims) {
  if (std::ranges::all_of(roads, [&](const Road& road) {
        return road.preset().half_width() == roads.front().preset().half_width();
      }))
    return;
  for (const Junction& junction : claims.junctions()) {
    if (junction.pieces.size() != 2) continue;
    const auto inward = [&](const Piece& piece) -> Vec2 {
      const Road& road = roads[piece.road];
      if (piece.interval.from == road.start()) return road.stations.front().heading;
      return piece.interval.to == road.end() ? Vec2(-road.stations.back().heading) : Vec2::Zero();
    };
    for (const auto& [own, other] : {std::pair(junction.pieces[0], junction.pieces[1]),
                                     {junction.pieces[1], junction.pieces[0]}}) {
      const double length = taper_length(roads[own.road].preset(), inward(own),
                                         roads[other.road].preset(), inward(other));
      const auto [from, to] = own.interval;
      if (length > 0)
        claims.add(own.road, around(from == roads[own.road].start() ? from : to, length + 1));
    }
  }
}

/// In a tight bend the inner edge would be too steep, or even run backwards.
void claim_folds(std::span<const Road> roads, Claims& claims) {
  for (std::uint32_t number = 0; number < roads.size(); ++number) {
    const Road& road = roads[number];
    const double least_radius =
        std::max(road.preset().outer_half_width() + 0.4, 1.6 * road.preset().half_width());
    for (std::size_t i = 1; i < road.stations.size(); ++i) {
      const Station& a = road.stations[i - 1];
      const Station& b = road.stations[i];
      if ((b.heading - a.heading).norm() * least_radius > b.distance - a.distance) {
        claims.add(number, {a.distance - least_radius, b.distance + least_radius});
      }
    }
  }
}

Claims first_claims(std::span<const Road> roads, std::span<const Contact> contacts) {
  Claims claims(roads);
  claim_contacts(roads, contacts, claims);
  claim_folds(roads, claims);
  claim_tapers(roads, claims);
  return claims;
}

}  // namespace

std::vector<Junction> claim_junctions(std::span<const Road> roads,
                                      std::span<const Contact> contacts) {
  return first_claims(roads, contacts).junctions();
}

std::vector<Junction> find_junctions(std::span<const Road> roads, std::span<const Contact> contacts,
                                     std::vector<Key>* outlines) {
  Claims claims = first_claims(roads, contacts);
  std::vector<Key> found_outlines;

  // An outline that reaches one of its own arms needs longer trims, which may join it to others.
  constexpr int attempts = 12;
  std::map<std::vector<Piece>, Junction> finished;
  for (int attempt = 0;; ++attempt) {
    std::vector<Junction> junctions = claims.junctions();
    std::vector<char> has_failed(junctions.size());
    std::vector<Key> keys(junctions.size());
    tbb::parallel_for(std::size_t{0}, junctions.size(), [&](std::size_t i) {
      Junction& junction = junctions[i];
      if (const auto known = finished.find(junction.pieces); known != finished.end()) {
        junction = std::move(known->second);
        return;
      }
      junction.attempt = attempt;
      junction.arms = list_arms(junction, roads);
      if (outlines != nullptr) keys[i] = outline_key(junction, roads);
      if (outlines != nullptr && std::ranges::binary_search(*outlines, keys[i])) return;
      triangulate_junction(junction, roads);
      has_failed[i] = static_cast<char>(junction.triangles.empty());
    });
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i] != 0 && has_failed[i] == 0) found_outlines.push_back(keys[i]);
    }
    const auto failed = junctions.begin() + (std::ranges::find(has_failed, 1) - has_failed.begin());
    if (failed == junctions.end()) {
      if (outlines != nullptr) *outlines = std::move(found_outlines);
      return junctions;
    }
    if (attempt == attempts) {
      const Road& road = roads[failed->pieces.front().road];
      const Vec2 place = road.at(failed->pieces.front().interval.middle()).position;
      throw Error(road.drawn().location,
                  fmt::format("cannot pave the junction of road \"{}\" near ({:.0f}, {:.0f})",
                              road.drawn().id, place.x(), place.y()),
                  "move the roads there a little further apart");
    }
    finished.clear();
    for (std::size_t i = 0; i < junctions.size(); ++i) {
      Junction& junction = junctions[i];
      if (has_failed[i] == 0) {
        finished.emplace(std::vector(junction.pieces), std::move(junction));
        continue;
      }
      const double more = 1.0 + attempt;
      for (const Piece& piece : junction.pieces)
        claims.add(piece.road, {piece.interval.from - more, piece.interval.to + more});
    }
  }
}

}  // namespace wayside
