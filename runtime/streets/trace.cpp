#include "runtime/streets/trace.hpp"

namespace wayside {
namespace {

constexpr double closest_share = 0.58;  // of the spacing, to which streets may converge
constexpr double parallel = 0.75;       // the cosine within which two headings are one direction

/// The points of all streets so far, in cells as wide as the spacing.
class Samples {
 public:
  struct Sample {
    Vec2 position;
    Vec2 heading;
    std::size_t street;
    int number;  ///< Steps from its street's seed; negative behind it.
  };

  Samples(const Box2& bounds, double spacing) {
    const Box2 all = grown(bounds, spacing);
    const Eigen::Vector2i cells = (all.sizes() / spacing).cast<int>().array() + 1;
    lattice_ = {all.min(), {spacing, spacing}, cells.x(), cells.y()};
    cells_.resize(lattice_.size());
  }

  void add(const Sample& sample) {
    const Eigen::Vector2i cell = cell_of(sample.position);
    added_.push_back(lattice_.index(cell.x(), cell.y()));
    cells_[added_.back()].push_back(sample);
  }

  /// Takes back the latest street.
  void remove(std::size_t street) {
    for (; !added_.empty() && cells_[added_.back()].back().street == street; added_.pop_back())
      cells_[added_.back()].pop_back();
  }

  /// Whether a nearly parallel street is within `distance` of a point. The point's own street
  /// counts only where it has looped back.
  [[nodiscard]] bool has_beside(const Sample& own, double distance) const {
    const Eigen::Vector2i low = cell_of(own.position - Vec2::Constant(distance));
    const Eigen::Vector2i high = cell_of(own.position + Vec2::Constant(distance));
    const auto is_beside = [&](const Sample& other) {
      return (other.position - own.position).squaredNorm() < square(distance) &&
             std::abs(other.heading.dot(own.heading)) > parallel &&
             (other.street != own.street ||
              std::abs(other.number - own.number) * street_step > 2 * distance);
    };
    for (int row = low.y(); row <= high.y(); ++row) {
      for (int column = low.x(); column <= high.x(); ++column) {
        if (std::ranges::any_of(cells_[lattice_.index(column, row)], is_beside)) return true;
      }
    }
    return false;
  }

 private:
  [[nodiscard]] Eigen::Vector2i cell_of(const Vec2& point) const {
    return lattice_.in_cells(point)
        .cwiseMax(0.0)
        .cwiseMin(Vec2(lattice_.columns - 1, lattice_.rows - 1))
        .cast<int>();
  }

  Lattice lattice_;
  std::vector<std::vector<Sample>> cells_;
  std::vector<std::size_t> added_;
};

Vec2 heading_at(const Polyline& line, std::size_t i) {
  return (line[std::min(i + 1, line.size() - 1)] - line[std::max<std::size_t>(i, 1) - 1])
      .normalized();
}

/// Adds one tier's streets to those there are.
class Tracer {
 public:
  Tracer(const TownDesign& design, const StreetField& field, std::size_t tier,
         std::vector<Street>& streets)
      : limits_(design.limits),
        field_(field),
        tier_(design.tiers[tier]),
        tier_number_(tier),
        streets_(streets),
        samples_(design.limits.bounds(), tier_.spacing) {
    for (std::size_t street = 0; street < streets.size(); ++street) note(street);
  }

  /// Grows from every street, the new ones included.
  void spread() {
    for (; next_ < streets_.size(); ++next_) {
      // Outward from its own seed, so that the spacing comes out even.
      const Street from = streets_[next_];
      for (std::size_t n = 0; n < from.line.size(); ++n) {
        const std::size_t i =
            from.seed + n < from.line.size() ? from.seed + n : from.line.size() - 1 - n;
        try_seed(from.line[i], right_of(heading_at(from.line, i)));
      }
    }
  }

  bool try_seed(const Vec2& seed, const Vec2& across) {
    const Vec2 heading = field_.along(seed, across);
    const std::size_t street = streets_.size();
    if (samples_.has_beside({seed, heading, street, 0}, 0.96 * tier_.spacing) ||
        !limits_.allow(seed, tier_.half_width))
      return false;
    Polyline line = trace(seed, heading, 1, tier_.max_length / 2);
    const std::size_t ahead = line.size();
    if (ahead < 3 || line.back() != seed) {
      const Polyline behind = trace(
          seed, -heading, -1, tier_.max_length - street_step * static_cast<double>(line.size()));
      line.insert(line.begin(), behind.rbegin(), behind.rend() - 1);
    }
    samples_.remove(street);
    if (street_step * static_cast<double>(line.size()) < 0.8 * tier_.spacing) return false;
    streets_.push_back({line, tier_number_, line.size() - ahead});
    note(street);
    return true;
  }

 private:
  void note(std::size_t street) {
    const Polyline& line = streets_[street].line;
    for (std::size_t i = 0; i < line.size(); ++i)
      samples_.add({line[i], heading_at(line, i), street, static_cast<int>(i)});
  }

  /// Judged over a few steps, since a cutting or an embankment takes out a short bump.
  [[nodiscard]] bool is_too_steep(const Vec2& point, const Vec2& heading) const {
    constexpr double reach = 2.5 * street_step;
    return std::abs(limits_.height_at(point + heading * reach) -
                    limits_.height_at(point - heading * reach)) > 2 * reach * tier_.max_grade;
  }

  /// Closes a street that has come back near its start, by spreading the gap over the whole loop.
  [[nodiscard]] bool try_closing(Polyline& line, const Vec2& first_heading,
                                 const Vec2& heading) const {
    const Vec2 miss = line.front() - line.back();
    const double length = street_step * static_cast<double>(line.size());
    if (length < 2 * tier_.spacing || heading.dot(first_heading) < 0.9 ||
        std::abs(miss.dot(first_heading)) > street_step || miss.norm() > 0.15 * tier_.spacing)
      return false;
    Polyline closed = line;
    for (std::size_t i = 1; i < line.size(); ++i)
      closed[i] += miss * (static_cast<double>(i) / static_cast<double>(line.size() - 1));
    closed.back() = closed.front();
    if (!std::ranges::all_of(
            closed, [&](const Vec2& point) { return limits_.allow(point, tier_.half_width); }))
      return false;
    line = std::move(closed);
    return true;
  }

  Polyline trace(const Vec2& seed, const Vec2& first_heading, int way, double length) {
    const double sharpest = std::cos(street_step / std::max(25.0, 3 * tier_.half_width));
    const std::size_t street = streets_.size();
    const double closest = closest_share * tier_.spacing;
    Polyline line = {seed};
    Vec2 heading = first_heading;
    std::size_t clear_of_itself = 0;  // how long it was before it came back near its seed
    for (int step = 1; step * street_step < 2 * length; ++step) {
      const Vec2 next_heading = field_.along(line.back() + heading * (street_step / 2), heading);
      const Vec2 point = line.back() + next_heading * street_step;
      const bool is_coming_round =
          way > 0 && step * street_step > 3 * closest && (point - seed).norm() < 1.1 * closest;
      if (clear_of_itself == 0 && (is_coming_round || step * street_step > length))
        clear_of_itself = line.size();
      if (clear_of_itself > 0 && way < 0) break;
      // While it may yet close, its own start is no obstacle.
      const Samples::Sample sample{point, next_heading, street, is_coming_round ? 0 : way * step};
      if (is_coming_round) samples_.remove(street);
      if (next_heading.dot(heading) < sharpest || is_too_steep(point, next_heading) ||
          samples_.has_beside(sample, closest) || !limits_.allow(point, tier_.half_width))
        break;
      if (!is_coming_round) samples_.add(sample);
      line.push_back(point);
      heading = next_heading;
      if (is_coming_round && try_closing(line, first_heading, heading)) return line;
      if (is_coming_round && (point - seed).dot(first_heading) > street_step) break;
    }
    if (clear_of_itself > 0) line.resize(clear_of_itself);
    samples_.remove(street);
    for (std::size_t i = 1; i < line.size() && way > 0; ++i)
      samples_.add({line[i], heading_at(line, i), street, static_cast<int>(i)});
    return line;
  }

  const Limits& limits_;
  const StreetField& field_;
  const Tier& tier_;
  std::size_t tier_number_;
  std::vector<Street>& streets_;
  Samples samples_;
  std::size_t next_ = 0;
};

/// Starts afresh wherever there is still room, winding outward from near the middle. Steep ground
/// may cut one part off from another, and which is the largest is not known beforehand.
void start(Tracer& tracer, const TownDesign& design, double spacing) {
  const Box2 bounds = design.limits.bounds();
  const Vec2 middle = bounds.center() + direction(2 * pi * sample(design.key, 0)) *
                                            std::min(spacing / 2, bounds.sizes().minCoeff() / 8);
  const int tries = 100 + static_cast<int>(bounds.diagonal().squaredNorm() / square(spacing));
  for (int i = 0; i < tries; ++i) {
    const Vec2 place = middle + direction(i * 2.39996) * std::sqrt(static_cast<double>(i) / tries) *
                                    bounds.diagonal().norm() / 2;
    if (tracer.try_seed(place, Vec2::UnitX()) || tracer.try_seed(place, Vec2::UnitY()))
      tracer.spread();
  }
}

}  // namespace

Polyline in_steps(const Polyline& line) {
  Polyline stepped = {line.front()};
  for (std::size_t i = 1; i < line.size(); ++i) {
    const int steps = static_cast<int>(std::ceil((line[i] - line[i - 1]).norm() / street_step));
    for (int step = 1; step <= steps; ++step)
      stepped.push_back(mix(line[i - 1], line[i], static_cast<double>(step) / steps));
  }
  return stepped;
}

std::vector<Street> trace_streets(const TownDesign& design, const StreetField& field) {
  std::vector<Street> streets;
  for (const Polyline& road : design.roads) streets.push_back({in_steps(road)});
  for (std::size_t tier = 0; tier < design.tiers.size(); ++tier) {
    Tracer tracer(design, field, tier, streets);
    tracer.spread();
    start(tracer, design, design.tiers[tier].spacing);
  }
  streets.erase(streets.begin(),
                streets.begin() + static_cast<std::ptrdiff_t>(design.roads.size()));
  return streets;
}

}  // namespace wayside
