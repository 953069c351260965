#include "runtime/scatter/spots.hpp"

#include <array>
#include <optional>
#include "runtime/geometry/noise.hpp"

namespace wayside {
namespace {

using Cell = Eigen::Vector<std::int64_t, 2>;

constexpr std::int64_t period = 64;  // cells
/// The least distance between spots, in cells. A cell's diagonal is less, so it holds one at most.
constexpr double least_distance = 1.42;

/// A square of blue noise that tiles the plane, made by throwing darts.
class Pattern {
 public:
  static const Pattern& get() {
    static const Pattern pattern;
    return pattern;
  }

  Pattern() {
    constexpr std::int64_t darts = period * period * 30;
    for (std::int64_t dart = 0; dart < darts; ++dart) {
      const Key key = mix_keys(0, static_cast<Key>(dart));
      const Cell cell(static_cast<std::int64_t>(key % period),
                      static_cast<std::int64_t>(key / period % period));
      if (offsets_[slot(cell)]) continue;
      const Vec2 offset(sample(key, 0), sample(key, 1));
      if (!any_near(cell.cast<double>() + offset, [](const Cell& /*cell*/) { return true; }))
        offsets_[slot(cell)] = offset;
    }
  }

  [[nodiscard]] std::optional<Vec2> spot_in(const Cell& cell) const {
    const std::optional<Vec2>& offset = offsets_[slot(cell)];
    return offset ? std::optional<Vec2>(cell.cast<double>() + *offset) : std::nullopt;
  }

  template <class Test>
  [[nodiscard]] bool any_near(const Vec2& point, const Test& test) const {
    const Cell home = point.array().floor().cast<std::int64_t>();
    for (const std::int64_t north : {0, -1, 1, -2, 2}) {
      for (const std::int64_t east : {0, -1, 1, -2, 2}) {
        const Cell cell = home + Cell(east, north);
        const std::optional<Vec2> spot = spot_in(cell);
        // The margin covers the rounding of positions to floats.
        if (spot && (*spot - point).squaredNorm() < square(least_distance * 1.002) && test(cell))
          return true;
      }
    }
    return false;
  }

 private:
  static std::size_t slot(const Cell& cell) {
    return static_cast<std::size_t>(cell.y()) % period * period +
           static_cast<std::size_t>(cell.x()) % period;
  }

  std::array<std::optional<Vec2>, period * period> offsets_;
};

Vec2 shift_of(const Sowing& sowing) {
  return Vec2(sample(sowing.key, 0), sample(sowing.key, 1)) * period;
}

/// Patches lie where a noise is high. A random term thins out their edges.
bool is_in_patch(const Sowing& sowing, const Cell& cell, double cell_size) {
  if (sowing.clump == 0) return true;
  const Vec2 at = cell.cast<double>() * (cell_size / (1.5 * sowing.clump));
  const double value = noise(sowing.key, at.x(), at.y()) +
                       0.25 * (sample(mix_cell(~sowing.key, cell.x(), cell.y()), 0) - 0.5);
  // That value is spread nearly normally, with a deviation of about 0.32.
  return std::erfc(value / (0.32 * std::numbers::sqrt2)) / 2 < sowing.cover;
}

/// The spot with the lower rank is kept. It must beat about two rivals of each other species, so
/// plain weights would favour a heavy species too much. The power 0.81 was fitted by counting, to
/// make the shares of the plants match the weights.
double rank(const Sowing& sowing, const Cell& cell) {
  return -std::log(1 - fraction_of(mix_cell(sowing.key, cell.x(), cell.y()))) /
         std::pow(sowing.weight, 0.81);
}

}  // namespace

bool wins(const Spot& spot, std::span<const Sowing> species, double spacing) {
  if (species.size() == 1) return true;
  const Pattern& pattern = Pattern::get();
  const Sowing& own = species[spot.species];
  const double own_rank = rank(own, spot.cell);
  const Vec2 place = pattern.spot_in(spot.cell).value() - shift_of(own);
  return std::ranges::none_of(species, [&](const Sowing& rival) {
    return &rival != &own && pattern.any_near(place + shift_of(rival), [&](const Cell& other) {
      return is_in_patch(rival, other, spacing / least_distance) && rank(rival, other) <= own_rank;
    });
  });
}

void each_spot(std::span<const Sowing> species, double spacing, const Box2& area,
               const std::function<void(const Spot&)>& visit) {
  const Pattern& pattern = Pattern::get();
  const double cell_size = spacing / least_distance;
  for (std::size_t number = 0; number < species.size(); ++number) {
    const Sowing& own = species[number];
    const Vec2 shift = shift_of(own);
    const Cell first = (area.min() / cell_size + shift).array().floor().cast<std::int64_t>();
    const Cell last = (area.max() / cell_size + shift).array().floor().cast<std::int64_t>();
    for (Cell cell = first; cell.y() <= last.y(); ++cell.y()) {
      for (cell.x() = first.x(); cell.x() <= last.x(); ++cell.x()) {
        const std::optional<Vec2> spot = pattern.spot_in(cell);
        if (!spot || !is_in_patch(own, cell, cell_size)) continue;
        const Vec2 position = (*spot - shift) * cell_size;
        if ((position.array() < area.min().array()).any() ||
            (position.array() >= area.max().array()).any())
          continue;
        visit({position, mix_cell(own.key, cell.x(), cell.y()), number, cell});
      }
    }
  }
}

}  // namespace wayside
