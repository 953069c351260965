#include "runtime/features/heightmap/heightmap.hpp"

#include <fmt/format.h>
#include <tbb/parallel_invoke.h>

#include "runtime/terrain/regrid.hpp"

namespace wayside {
namespace {

Lattice lattice_for(const Job& job, const Land& land) {
  const Target& target = *job.options.target;
  const Lattice& own = land.field;
  const Vec2 size = own.bounds().sizes();
  if (!target.heightmap) return own;
  if (target.sides.empty()) {
    if (std::abs(own.cell.x() / own.cell.y() - 1) < 1e-9) return own;
    const double cell = std::max(own.cell.minCoeff(), std::sqrt(size.prod() / sample_limit));
    const Eigen::Array2i samples = (size.array() / cell - 1e-6).ceil().cast<int>() + 1;
    return {own.origin, Vec2::Constant(cell), samples.x(), samples.y()};
  }
  const int wanted = std::max(own.columns, own.rows);
  const int side = *std::lower_bound(target.sides.begin(), target.sides.end() - 1, wanted);
  if (side < 0.9 * wanted) {
    job.warn(land.rule->location,
             fmt::format(
                 "a heightmap for {} has at most {} samples a side, so this one of {} loses detail",
                 target.name, side, wanted),
             "to keep it, build the terrain in parts, with `area`");
  }
  return side == own.columns && side == own.rows
             ? own
             : Lattice{own.origin, size / (side - 1), side, side};
}

}  // namespace

EngineHeightmap::EngineHeightmap(WorldPlan& plan)
    : plan_(plan), land_(plan.site.land.value()), shaped_{lattice_for(plan.job, land_)} {
  if (shaped_.cell != land_.field.cell) resampled_ = resampled(land_.field, shaped_);
  shaped_.heights.resize(shaped_.size());
  surface_ = plan.add_surface(resampled_ ? *resampled_ : land_.field);
}

EngineHeightmap::Part EngineHeightmap::part_of(const Square& square) const {
  const auto first_from = [&](const Vec2& corner) -> Eigen::Array2i {
    const Eigen::Array2i first = (shaped_.in_cells(corner).array() - 1e-4).ceil().cast<int>();
    const Eigen::Array<bool, 2, 1> is_far_edge =
        (land_.field.bounds().max() - corner).array() < 1e-4;
    return is_far_edge.select(Eigen::Array2i(shaped_.columns, shaped_.rows), first);
  };
  const Eigen::Array2i first = first_from(square.area.min());
  return {first, first_from(square.area.max()) - first};
}

std::optional<EngineHeightmap::Inputs> EngineHeightmap::pick(const Square& square) const {
  const Part part = part_of(square);
  if (part.count.prod() == 0) return std::nullopt;
  return Inputs{{plan_, square.area, surface_}, part};
}

void EngineHeightmap::mesh(const Inputs& inputs, Canvas& canvas) {
  const auto& [first, count] = inputs.part;
  std::vector<float>& heights = canvas.heights();
  // On the mesh's own grid a chunk is one tile, which has been shaped already.
  if (const Tile* tile = canvas.latest_tile(inputs.ground.surface())) {
    for (int row = 0; row < count.y(); ++row) {
      const auto samples = tile->row(row).first(static_cast<std::size_t>(count.x()));
      heights.insert(heights.end(), samples.begin(), samples.end());
    }
    return;
  }
  thread_local Patch patch;
  canvas.earthworks(inputs.ground).shape(first.x(), first.y(), count.x(), count.y(), patch);
  heights = patch.heights;
}

void EngineHeightmap::set_part(const Square& square, std::span<const float> heights) {
  const auto [first, count] = part_of(square);
  for (int row = 0; row < count.y() && count.x() > 0; ++row)
    std::copy_n(heights.begin() + std::ptrdiff_t{row} * count.x(), count.x(),
                &shaped_.heights[shaped_.index(first.x(), first.y() + row)]);
}

HeightmapEntry EngineHeightmap::write(Sink& sink) {
  const Eigen::Map<const Eigen::ArrayXf> heights(shaped_.heights.data(),
                                                 static_cast<Eigen::Index>(shaped_.size()));
  double lowest = 0;
  double highest = 0;
  tbb::parallel_invoke([&] { lowest = heights.minCoeff(); }, [&] { highest = heights.maxCoeff(); });
  HeightmapFormat format = land_.format.value_or(
      HeightmapFormat{.lowest = std::floor(lowest), .highest = std::floor(highest) + 1});
  if (const auto container = plan_.job.options.target->heightmap)
    format = {.container = *container, .lowest = format.lowest, .highest = format.highest};
  if (lowest < format.lowest - 1e-3 || highest > format.highest) {
    format.lowest = std::min(format.lowest, std::floor(lowest));
    format.highest = std::max(format.highest, std::ceil(highest));
    plan_.job.warn(
        land_.rule.range().location(),
        fmt::format("the shaped terrain leaves this range, so {} has the range {:g}m .. {:g}m",
                    format.file_name(), format.lowest, format.highest),
        "give the engine's terrain that range; the manifest has it too");
  }
  sink.add_file(format.file_name(), write_heightmap(shaped_, format));
  return {shaped_, format};
}

}  // namespace wayside
