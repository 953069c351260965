#include "runtime/terrain/voids.hpp"

// Laplace's equation, relaxed from a coarser grid's answer (cascadic multigrid).

namespace wayside {
namespace {

/// Halves the resolution. Each sample is the mean of four, ignoring voids.
Heightfield halved(const Heightfield& fine) {
  Heightfield coarse{
      {.columns = std::max(2, (fine.columns + 1) / 2), .rows = std::max(2, (fine.rows + 1) / 2)}};
  coarse.heights.resize(coarse.size());
  std::vector<float> counts(coarse.size());
  for (int row = 0; row < fine.rows; ++row) {
    for (int column = 0; column < fine.columns; ++column) {
      const float height = fine.heights[fine.index(column, row)];
      if (std::isnan(height)) continue;
      coarse.heights[coarse.index(column / 2, row / 2)] += height;
      ++counts[coarse.index(column / 2, row / 2)];
    }
  }
  for (std::size_t i = 0; i < counts.size(); ++i) coarse.heights[i] /= counts[i];
  return coarse;
}

}  // namespace

bool has_collar(const Heightfield& field, float level) {
  using Cell = Eigen::Vector2i;
  const auto height = [&](const Cell& at) {
    return field.heights[field.index(std::clamp(at.x(), 0, field.columns - 1),
                                     std::clamp(at.y(), 0, field.rows - 1))];
  };
  // Whether the land rises by so much within so many samples, and then levels off.
  const auto is_step = [&](const Cell& from, const Cell& way, float least, float times_the_next) {
    const float step = std::abs(height(from + way) - level);
    return step > least &&
           step > times_the_next * std::abs(height(from + 2 * way) - height(from + way));
  };
  int shores = 0;
  int steps = 0;
  for (Cell at(0, 0); at.y() < field.rows; ++at.y()) {
    for (at.x() = 0; at.x() < field.columns; ++at.x()) {
      if (field.heights[field.index(at.x(), at.y())] != level) continue;
      for (const Cell& way : {Cell(1, 0), Cell(-1, 0), Cell(0, 1), Cell(0, -1)}) {
        if (height(at + way) == level || std::isnan(height(at + way))) continue;
        ++shores;
        // Resampling spreads a step over a few samples.
        if (is_step(at, way, 10, 4) || is_step(at, 4 * way, 50, 8)) ++steps;
      }
    }
  }
  return steps >= 8 && 3 * steps > 2 * shores;
}

bool fill_voids(Heightfield& field) {
  std::vector<Eigen::Vector2i> voids;
  for (int row = 0; row < field.rows; ++row) {
    for (int column = 0; column < field.columns; ++column) {
      if (std::isnan(field.heights[field.index(column, row)])) voids.emplace_back(column, row);
    }
  }
  if (voids.empty() || voids.size() == field.size()) return voids.empty();

  const auto at = [&](int column, int row) -> float& {
    return field.heights[field.index(std::clamp(column, 0, field.columns - 1),
                                     std::clamp(row, 0, field.rows - 1))];
  };
  Heightfield coarse = halved(field);
  if (coarse.size() == field.size()) {
    coarse.heights.assign(coarse.size(), coarse.heights[0]);
  } else {
    fill_voids(coarse);
  }
  for (const Eigen::Vector2i& hole : voids)
    at(hole.x(), hole.y()) =
        static_cast<float>(coarse.interpolate(hole.x() / 2.0 - 0.25, hole.y() / 2.0 - 0.25));

  constexpr int sweeps = 40;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (const Eigen::Vector2i& hole : voids) {
      const auto [x, y] = std::pair(hole.x(), hole.y());
      at(x, y) = ((at(x - 1, y) + at(x + 1, y)) + (at(x, y - 1) + at(x, y + 1))) / 4;
    }
  }
  return true;
}

}  // namespace wayside
