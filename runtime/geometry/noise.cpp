#include "runtime/geometry/noise.hpp"

#include <array>

#include "runtime/geometry/vectors.hpp"

namespace wayside {
namespace {

std::int64_t cell_of(double coordinate) {
  const double held = std::abs(coordinate) < 1e15 ? coordinate : 0;
  const auto whole = static_cast<std::int64_t>(held);
  return held < static_cast<double>(whole) ? whole - 1 : whole;
}

std::int64_t wrapped(std::int64_t cell, std::int64_t period) {
  if (period <= 0 || (cell >= 0 && cell < period)) return cell;
  return (cell % period + period) % period;
}

}  // namespace

double noise(Key key, double x, double y, std::int64_t period) {
  // Sixteen directions, none along an axis. The length sqrt(2) makes the greatest value 1.
  static const std::array<Vec2, 16> gradients = [] {
    std::array<Vec2, 16> table;
    for (std::size_t i = 0; i < table.size(); ++i) {
      table[i] = direction((static_cast<double>(i) + 0.5) * pi / 8) * std::numbers::sqrt2;
    }
    return table;
  }();
  const std::int64_t column = cell_of(x);
  const std::int64_t row = cell_of(y);
  const Vec2 inside(x - static_cast<double>(column), y - static_cast<double>(row));
  const auto corner = [&](int east, int north) {
    const Key hash = mix_cell(key, wrapped(column + east, period), wrapped(row + north, period));
    return gradients[hash >> 60U].dot(inside - Vec2(east, north));
  };
  const auto fade = [](double t) { return t * t * t * (t * (t * 6 - 15) + 10); };
  const double across = fade(inside.x());
  return std::clamp(mix(mix(corner(0, 0), corner(1, 0), across),
                        mix(corner(0, 1), corner(1, 1), across), fade(inside.y())),
                    -1.0, 1.0);
}

CellSample cells(Key key, double x, double y, std::int64_t period, double jitter) {
  const std::int64_t column = cell_of(x);
  const std::int64_t row = cell_of(y);
  const Vec2 inside(x - static_cast<double>(column), y - static_cast<double>(row));
  std::array<std::pair<Vec2, Key>, 9> sites;
  for (int i = 0; i < 9; ++i) {
    const int east = i % 3 - 1;
    const int north = i / 3 - 1;
    const Key hash = mix_cell(key, wrapped(column + east, period), wrapped(row + north, period));
    const Vec2 shift(sample(hash, 0) - 0.5, sample(hash, 1) - 0.5);
    sites[static_cast<std::size_t>(i)] = {Vec2(east + 0.5, north + 0.5) + shift * jitter - inside,
                                          hash};
  }
  const auto& own = *std::ranges::min_element(
      sites, {}, [](const auto& site) { return site.first.squaredNorm(); });
  double edge = infinity;
  for (const auto& other : sites) {
    if (&other != &own)
      edge =
          std::min(edge, (other.first + own.first).dot((other.first - own.first).normalized()) / 2);
  }
  return {edge, fraction_of(own.second)};
}

}  // namespace wayside
