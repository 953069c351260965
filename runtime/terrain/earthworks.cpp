#include "runtime/terrain/earthworks.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

namespace wayside {
namespace {

/// How far up a bank a distance is, if its foot is rounded over `foot` metres.
template <class Number>
Number past_foot(Number distance, Number foot) {
  const Number in_foot = std::min(distance, foot);
  return distance - in_foot + in_foot * in_foot * (Number{0.5} / foot);
}

/// A bank steepens with distance, so that it meets even a hillside that is steeper than it is.
template <class Number>
Number bank_rise(Number distance, Number slope) {
  return distance * (slope + distance / 60);
}

constexpr float far = 1e9F;
constexpr float steeper = 3;  // metres of rise for each one across

double foot_of(const Lattice& lattice) { return std::min(lattice.cell.minCoeff(), 4.0); }

float blurred(const std::vector<float>& values, std::size_t at, std::size_t stride) {
  return (values[at - stride] + values[at + stride]) / 4 + values[at] / 2;
}

}  // namespace

Earthworks::Earthworks(const Heightfield* land, int refinement, double tolerance,
                       std::span<const Pad> pads)
    : land_(land), refinement_(refinement), tolerance_(tolerance), pads_(pads) {
  if (land != nullptr) lattice_ = refined(*land, refinement);
  Index index;
  const auto index_paving = [&] {
    std::vector<Box2> boxes(pads.size());
    std::ranges::transform(pads, boxes.begin(),
                           [](const Pad& pad) { return pad.bounds(pad.half_size); });
    index.paved = BoxTree(boxes);
  };
  tbb::parallel_invoke(index_paving, [&] { find_shaping_pads(index); });
  index_ = std::make_shared<const Index>(std::move(index));
}

DependencyBounds Earthworks::bounds_for(const Box2& area, const Heightfield* land, int refinement) {
  const double cell = land != nullptr ? land->cell.maxCoeff() : 0;
  const double fine = cell / refinement;
  // A refined tile also asks which of the samples around it are near a road.
  const double to_pads = longest_bank + 4 * cell + (refinement > 1 ? 12 * fine : 0);
  // How far a pad's bank reaches depends on the land on the far side of its road too.
  return {grown(area, 1.01 * fine), grown(area, to_pads),
          grown(area, 2 * longest_bank + 60 + 9 * cell)};
}

Earthworks Earthworks::within(const DependencyBounds& bounds, bool& has_strayed) const {
  Earthworks view = *this;
  view.bounds_ = bounds;
  view.has_strayed_ = &has_strayed;
  return view;
}

void Earthworks::check_heights(const Box2& area) const {
  if (has_strayed_ != nullptr && !bounds_.heights.contains(area.intersection(lattice_.bounds())))
    *has_strayed_ = true;
}

float Earthworks::unshaped(int column, int row) const {
  if (const Box2 place(lattice_.position(column, row)); lattice_.bounds().contains(place))
    check_heights(place);
  return land_at(column, row);
}

void Earthworks::find_shaping_pads(Index& index) const {
  if (land_ == nullptr) return;
  std::vector<Box2> reaches(pads_.size());
  std::vector<char> is_idle(pads_.size());
  tbb::parallel_for(std::size_t{0}, pads_.size(), [&](std::size_t i) {
    const Pad& pad = pads_[i];
    reaches[i] = pad.bounds(level_half_size(pad) + Vec2::Constant(reach_of(pad)));
    is_idle[i] = static_cast<char>(pad.is_deck && is_clear_of_land(pad, reaches[i]));
  });
  const auto keep = [&](const auto& is_kept) {
    for (std::size_t i = 0; i < pads_.size(); ++i) {
      if (!is_kept(i)) continue;
      index.shaping_pads.push_back(&pads_[i]);
      index.reaches.push_back(reaches[i]);
    }
  };
  keep([&](std::size_t i) { return is_idle[i] == 0; });
  index.shaping = BoxTree(index.reaches);
  // A deck high over the land matters only if another road's embankment rises towards it.
  const std::size_t count = index.reaches.size();
  keep([&](std::size_t i) {
    bool is_near_bank = false;
    if (is_idle[i] != 0)
      index.shaping.each_in(reaches[i], [&](std::uint32_t other) {
        is_near_bank |= !index.shaping_pads[other]->is_deck;
      });
    return is_near_bank;
  });
  if (index.reaches.size() > count) index.shaping = BoxTree(index.reaches);
}

bool Earthworks::is_clear_of_land(const Pad& pad, const Box2& area) const {
  const double lowest =
      pad.height - pad.tilt.cwiseAbs().dot(level_half_size(pad)) - depth - tolerance_;
  const auto corner = [&](const Vec2& cells) -> Eigen::Vector2i {
    return cells.cwiseMax(0.0).cwiseMin(Vec2(land_->columns - 1, land_->rows - 1)).cast<int>();
  };
  const Eigen::Vector2i first = corner(land_->in_cells(area.min()));
  const Eigen::Vector2i last = corner(land_->in_cells(area.max()) + Vec2::Ones());
  for (int row = first.y(); row <= last.y(); ++row) {
    for (int column = first.x(); column <= last.x(); ++column) {
      if (land_->heights[land_->index(column, row)] >= lowest) return false;
    }
  }
  return true;
}

/// The pad, and all corners of all cells that it touches. With those under its plane, the terrain
/// is under it whichever way a cell is split.
Vec2 Earthworks::level_half_size(const Pad& pad) const {
  return pad.half_size + Vec2(lattice_.cell.dot(right_of(pad.heading).cwiseAbs()),
                              lattice_.cell.dot(pad.heading.cwiseAbs()));
}

/// How far from the level part the banks have met the land, on every side.
double Earthworks::reach_of(const Pad& pad) const {
  const Vec2 level = level_half_size(pad);
  const double step = foot_of(lattice_);
  double reach = 0;
  for (const Vec2& way : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}) {
    const Vec2 edge = level.cwiseProduct(way);
    const double height = pad.height + pad.tilt.dot(edge) - depth;
    for (; reach < longest_bank; reach += step) {
      const Vec2 at = edge + way * reach;
      const double above =
          land_->height_at(pad.centre + right_of(pad.heading) * at.x() + pad.heading * at.y()) -
          height;
      const double climbed = past_foot(reach, step);
      if (above <= bank_rise<double>(climbed, pad.cut_slope) &&
          (pad.is_deck || -above <= bank_rise<double>(climbed, pad.fill_slope)))
        break;
    }
  }
  return reach;
}

bool Earthworks::is_near_road(const Box2& area) const {
  constexpr double roadside = 16;  // metres
  check_paving(
      grown(area.intersection(lattice_.bounds()), longest_bank + 3 * lattice_.cell.maxCoeff()));
  return index_->paved.has_any_in(grown(area, roadside + 2 * lattice_.cell.maxCoeff())) ||
         index_->shaping.has_any_in(area);
}

/// What the pads ask of each sample of a rectangle.
struct Earthworks::Demands : Lattice {
  Eigen::Vector2i first;
  std::vector<float> land;
  std::vector<float> fill;        ///< The greatest height of an embankment.
  std::vector<float> cut;         ///< The least height of a cutting's bank.
  std::vector<float> steep_fill;  ///< The same two, were their banks `steeper`.
  std::vector<float> steep_cut;
  std::vector<float> support;  ///< The greatest height of a pad on the ground.
  std::vector<float> under;    ///< The least of any pad.

  /// Between two roads whose banks do not both fit, the ground goes straight from one to the other.
  /// A steeper bank parts from its own with distance, and so tells how far away each road is.
  [[nodiscard]] float banked(std::size_t i) const {
    const float from_lower = steep_cut[i] - cut[i];
    const float from_upper = fill[i] - steep_fill[i];
    return std::min(cut[i], std::max(land[i], fill[i])) +
           std::max(0.0F, fill[i] - cut[i]) * from_lower / (from_lower + from_upper + 1e-3F);
  }
  [[nodiscard]] float held(std::size_t i, float height) const {
    return std::min(under[i], std::max(support[i], height));
  }
};

void Earthworks::shape(int first_column, int first_row, int columns, int rows, Patch& patch) const {
  const auto copy_land = [&](const Eigen::Vector2i& first, const Lattice& part,
                             std::span<float> heights) {
    for (int row = 0; row < part.rows; ++row) {
      const float* own =
          &land_->heights[land_->index(0, std::clamp(first.y() + row, 0, land_->rows - 1))];
      for (int column = 0; column < part.columns; ++column) {
        heights[part.index(column, row)] =
            refinement_ == 1 ? own[std::clamp(first.x() + column, 0, land_->columns - 1)]
                             : land_at(first.x() + column, first.y() + row);
      }
    }
  };
  static_cast<Lattice&>(patch) = {lattice_.position(first_column, first_row), lattice_.cell,
                                  columns, rows};
  check_heights(patch.bounds());
  patch.heights.resize(patch.size());
  patch.under.assign(patch.size(), far);
  if (!index_->shaping.has_any_in(grown(patch.bounds(), lattice_.cell.maxCoeff() + 1e-6)))
    return copy_land({first_column, first_row}, patch, patch.heights);

  // One sample wider all round, for the rounding.
  thread_local Demands reused;
  Demands& wide = reused;
  wide.first = {first_column - 1, first_row - 1};
  static_cast<Lattice&>(wide) = {lattice_.position(wide.first.x(), wide.first.y()), lattice_.cell,
                                 columns + 2, rows + 2};
  wide.land.resize(wide.size());
  copy_land(wide.first, wide, wide.land);
  for (auto* floor : {&wide.fill, &wide.steep_fill, &wide.support})
    floor->assign(wide.size(), -far);
  for (auto* ceiling : {&wide.cut, &wide.steep_cut, &wide.under}) ceiling->assign(wide.size(), far);
  index_->shaping.each_in(grown(wide.bounds(), 1e-6),
                          [&](std::uint32_t index) { apply(index, wide); });

  std::vector<float>& change = wide.fill;
  for (std::size_t i = 0; i < wide.size(); ++i)
    change[i] = wide.held(i, wide.banked(i)) - wide.land[i];
  std::vector<float>& blurred_across = wide.cut;
  for (std::size_t i = 1; i + 1 < wide.size(); ++i) blurred_across[i] = blurred(change, i, 1);
  for (int row = 0; row < rows; ++row) {
    std::size_t i = wide.index(1, row + 1);
    for (std::size_t own = patch.index(0, row); own < patch.index(columns, row); ++own, ++i) {
      patch.heights[own] =
          wide.held(i, wide.land[i] + blurred(blurred_across, i, wide.index(0, 1)));
      patch.under[own] = wide.under[i];
    }
  }
}

void Earthworks::apply(std::uint32_t index, Demands& demands) const {
  const Pad& pad = *index_->shaping_pads[index];
  const Eigen::Vector2i first = demands.first;
  const Eigen::Vector2i low =
      lattice_.in_cells(index_->reaches[index].min()).array().ceil().cast<int>();
  const Eigen::Vector2i high =
      lattice_.in_cells(index_->reaches[index].max()).array().floor().cast<int>();
  const Eigen::Vector2i from = low.cwiseMax(first);
  const Eigen::Vector2i to =
      high.cwiseMin(first + Eigen::Vector2i(demands.columns - 1, demands.rows - 1));

  const Eigen::Vector2f level = level_half_size(pad).cast<float>();
  const Eigen::Vector2f tilt = pad.tilt.cast<float>();
  const Eigen::Vector2f step =
      (Vec2(pad.heading.y(), pad.heading.x()) * lattice_.cell.x()).cast<float>();
  const auto height = static_cast<float>(pad.height - depth);
  const float lack = pad.is_deck ? far : 0;
  const auto foot = static_cast<float>(foot_of(lattice_));

  for (int row = from.y(); row <= to.y(); ++row) {
    // Counted from the pad's own first column, so that every patch rounds alike.
    const Eigen::Vector2f start = pad.local(lattice_.position(low.x(), row)).cast<float>();
    const std::size_t west = demands.index(from.x() - first.x(), row - first.y());
    const int skipped = from.x() - low.x();
    const int count = to.x() - from.x() + 1;
#ifndef __clang__
#pragma GCC ivdep  // the six arrays do not overlap
#endif
    for (int column = 0; column < count; ++column) {
      const std::size_t at = west + static_cast<std::size_t>(column);
      const auto steps = static_cast<float>(skipped + column);
      const float across = start.x() + step.x() * steps;
      const float along = start.y() + step.y() * steps;
      const float on_across = std::min(std::max(across, -level.x()), level.x());
      const float on_along = std::min(std::max(along, -level.y()), level.y());
      const float distance = std::sqrt((across - on_across) * (across - on_across) +
                                       (along - on_along) * (along - on_along));
      const float plane = height + tilt.x() * on_across + tilt.y() * on_along;
      const float beside = distance > 0 ? far : 0;
      const float climbed = past_foot(distance, foot);
      demands.under[at] = std::min(demands.under[at], plane + beside);
      demands.support[at] = std::max(demands.support[at], plane - beside - lack);
      const float cut = plane + bank_rise(climbed, pad.cut_slope);
      const float fill = plane - bank_rise(climbed, pad.fill_slope) - lack;
      demands.cut[at] = std::min(demands.cut[at], cut);
      demands.fill[at] = std::max(demands.fill[at], fill);
      demands.steep_cut[at] = std::min(demands.steep_cut[at], cut + steeper * distance);
      demands.steep_fill[at] = std::max(demands.steep_fill[at], fill - steeper * distance);
    }
  }
}

double Earthworks::height_at(const Vec2& point) const {
  if (land_ == nullptr) return 0;
  const Vec2 at = lattice_.in_cells(point).cwiseMax(0.0).cwiseMin(
      Vec2(lattice_.columns - 1, lattice_.rows - 1));
  const int column = static_cast<int>(at.x());
  const int row = static_cast<int>(at.y());
  thread_local Patch cell;
  shape(column, row, 2, 2, cell);
  // The lower of the two ways to split the cell, so that nothing put here floats.
  const double east = at.x() - column;
  const double north = at.y() - row;
  const double twist = cell.heights[0] - cell.heights[1] - cell.heights[2] + cell.heights[3];
  const double shared = twist > 0 ? std::max(0.0, east + north - 1) : std::min(east, north);
  return cell.interpolate(east, north) + twist * (shared - east * north);
}

template <class Distance>
double Earthworks::nearest_pad(const Vec2& point, double bound, const Distance& distance) const {
  const double least = index_->paved.least(point, bound, distance);
  check_paving(box_around(point, least));
  return least;
}

double Earthworks::distance_to_road_below(const Vec3& point, double reach) const {
  constexpr double least_gap = 2.5;  // anything nearer is the deck itself
  return nearest_pad(xy(point), reach, [&](std::uint32_t index) {
    const Pad& pad = pads_[index];
    const double highest = pad.height + std::max(0.0, pad.tilt.dot(pad.local(xy(point))));
    return highest < point.z() - least_gap ? pad.distance_to(xy(point)) : infinity;
  });
}

double Earthworks::distance_to_road(const Vec3& point, double bound) const {
  constexpr double shelter = 3;  // under a deck lower than this, the ground counts as paved
  return nearest_pad(xy(point), bound, [&](std::uint32_t index) {
    const Pad& pad = pads_[index];
    const double distance = pad.distance_to(xy(point));
    if (!pad.is_deck) return distance;
    return std::sqrt(square(distance) + square(std::max(0.0, pad.height - point.z() - shelter)));
  });
}

}  // namespace wayside
