#include "runtime/bind/terrain/land_files.hpp"

#include <fmt/format.h>

#include "runtime/bind/terrain/land_extent.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/elevation.hpp"
#include "runtime/terrain/regrid.hpp"
#include "runtime/terrain/voids.hpp"

namespace wayside {
namespace {

using Files = std::vector<std::filesystem::path>;

class LandReader {
 public:
  LandReader(Job& job, Kernel& kernel, RoadFiles& roads, Land& land, const Location& named_at)
      : job_(job),
        kernel_(kernel),
        roads_(roads),
        land_(land),
        rule_(land.rule),
        named_at_(named_at) {}

  void read(const Files& files) {
    const bool is_engines = container_of(files.front()).has_value();
    // Tiles may share their edges, or overlap.
    constexpr double tile_sample_limit = 500'000'000;
    double samples = 0;
    for (const std::filesystem::path& file : files) {
      if (container_of(file) != container_of(files.front()))
        throw Error(named_at_,
                    fmt::format("{} is not of the same kind as the first tile", file.string()));
      blaming(named_at_, [&] { is_engines ? add_heightmap(file) : add_elevation(file); });
      samples += static_cast<double>(tiles_.back().size());
      if (samples > tile_sample_limit)
        throw Error(named_at_, fmt::format("these tiles have more than {:.0f} samples in all",
                                           tile_sample_limit));
    }
    if (!is_placed_) lay_out_tiles();
    const Box2 bounds = bounds_of(tiles_);
    Vec2 cell = tiles_.front().cell;
    for (const Heightfield& tile : tiles_) cell = cell.cwiseMin(tile.cell);
    Lattice whole =
        checked_lattice(bounds.min(), cell, (bounds.sizes().array() / cell.array()).round() + 1,
                        named_at_, "its tiles may lie far apart");

    MapFrame frame = frame_of(whole);
    land_.frame = is_placed_ ? frame : stated_frame(kernel_, rule_, on_map(whole, frame).bounds());
    const Lattice kept = cropped(kernel_, rule_, on_map(whole, frame), land_.frame, roads_);
    const Lattice part = samples_around(
        whole,
        Box2(frame.coordinates_of(kept.origin)).extend(frame.coordinates_of(kept.bounds().max())));
    // Move the map's origin to the cropped part, unless something is given in map metres.
    if (is_placed_ && roads_.are_all_geographic() && !rule_.area().is_set() &&
        !rule_.size().is_set())
      land_.frame = frame = frame_of(part);

    Heightfield& field = land_.field;
    field = tiles_.size() == 1 && part.size() == whole.size() ? std::move(tiles_.front())
                                                              : mosaic(tiles_, part);
    if (!is_engines) mend_voids(field);
    mirror(field, frame.unit);
    if (frame.is_swapped) field = transposed(field);
    static_cast<Lattice&>(field) = on_map(part, frame);
    if (rule_.cell().is_set())
      field = resampled(field, lattice_over(kernel_, rule_, field.bounds()));
  }

 private:
  [[nodiscard]] Lattice on_map(const Lattice& lattice, const MapFrame& frame) const {
    const Vec2 at = frame.map_from(lattice.origin).cwiseMin(frame.map_from(lattice.bounds().max()));
    Lattice moved{(at - land_.corner).norm() < 1e-6 ? land_.corner : at,
                  lattice.cell.cwiseProduct(frame.unit).cwiseAbs(), lattice.columns, lattice.rows};
    if (frame.is_swapped) {
      moved.cell.reverseInPlace();
      std::swap(moved.columns, moved.rows);
    }
    return moved;
  }

  void mend_voids(Heightfield& field) const {
    if (!rule_.nodata().is_set() && has_collar(field, zero_height_)) {
      throw Error(
          named_at_, "this terrain has a border of zeros, which meets the land in cliffs",
          "if the zeros are voids, set `nodata = 0`; if they are real, set `nodata = none`. If the "
          "file was resampled with them, warp its source again with `-dstnodata`");
    }
    if (!fill_voids(field))
      throw Error(named_at_, "this terrain has nothing but voids where it is used");
  }

  void add_heightmap(const std::filesystem::path& file) {
    static constexpr Range unreal_range{-256, 256};  // at its usual Z scale of 100
    const HeightmapFormat::Container container = *container_of(file);
    std::optional<Range> range = kernel_.get(rule_.range());
    if (!range && container == HeightmapFormat::r16) range = unreal_range;
    if (!range || !(range->low < range->high && range->low > -1e6 && range->high < 1e6)) {
      throw Error(rule_.range().location(),
                  fmt::format("a {} file does not say how high it is, so the terrain needs a "
                              "`range` from low to high",
                              lower_case(file.extension().string())),
                  "as in `range = 0m .. 600m`");
    }
    if (kernel_.get(rule_.nodata()))
      throw Error(rule_.nodata().location(),
                  "an engine's heightmap has no voids, so it takes no `nodata`");
    const int bits = kernel_.get(rule_.bits());
    if (bits != 8 && bits != 16) throw Error(rule_.bits().location(), "`bits` must be 8 or 16");
    HeightmapFormat format{
        container,  bits,       kernel_.get(rule_.big_endian()), kernel_.get(rule_.flipped()),
        range->low, range->high};
    tiles_.push_back(
        read_heightmap(read_input(file, static_cast<std::size_t>(2 * sample_limit), job_.sources),
                       format, pair_of(kernel_, rule_.samples()), file.string()));
    land_.format = format;
  }

  void add_elevation(const std::filesystem::path& file) {
    SurveyOverrides overrides{{}, kernel_.get(rule_.height_unit()), kernel_.get(rule_.nodata())};
    if (const auto* stated = kernel_.get(rule_.crs())) {
      overrides.crs = stated->text;
      if (tiles_.empty()) blaming(rule_.crs().location(), [&] { axes_of(*overrides.crs); });
    }
    std::optional<Elevation> elevation = read_elevation(file, job_.sources, overrides);
    if (!elevation) {
      throw Error(fmt::format(
          "cannot read {}: a terrain is a .raw, .r16, .png, .tif, .asc, .bil, .flt or .hgt file",
          file.string()));
    }
    if (rule_.range().is_set())
      throw Error(rule_.range().location(),
                  fmt::format("{} has its own heights, so it takes no `range`", file.string()),
                  "`height_unit` scales them");
    if (!tiles_.empty() && (elevation->crs != crs_ || elevation->is_placed != is_placed_)) {
      throw Error(fmt::format(
          "{} has another coordinate system than the first tile; `gdalwarp` can convert it",
          file.string()));
    }
    crs_ = elevation->crs;
    is_placed_ = elevation->is_placed;
    axes_ = elevation->axes;
    zero_height_ = elevation->zero_height;
    if (double& west = elevation->field.origin.x(); !tiles_.empty())
      west = longitude_near(west, tiles_.front().origin.x(), axes_.full_turn);
    tiles_.push_back(std::move(elevation->field));
  }

  /// Places tiles that have no coordinates, counting in samples. Tiles with an odd number of
  /// samples a side come from an engine, and share their edge samples with their neighbours.
  void lay_out_tiles() {
    const std::size_t count = tiles_.size();
    const auto columns = kernel_.get(rule_.tile_columns());
    const auto across = static_cast<std::size_t>(columns.value_or(1));
    if (count > 1 && (!columns || count % across != 0)) {
      throw Error(rule_.tile_columns().location(),
                  fmt::format("these {} tiles do not say where they lie, so they need a "
                              "`tile_columns` that divides them into rows",
                              count),
                  "list them as on a page, from the north-west");
    }
    const Lattice first = tiles_.front();
    const Vec2 step(first.columns - first.columns % 2, first.rows - first.rows % 2);
    for (std::size_t i = 0; i < count; ++i) {
      if (tiles_[i].columns != first.columns || tiles_[i].rows != first.rows)
        throw Error(named_at_, fmt::format("tile {} has another size than the first", i + 1));
      const std::size_t row = (count - 1 - i) / across;
      tiles_[i].origin = step.cwiseProduct(Vec2(i % across, row));
    }
  }

  /// The frame that puts a lattice's south-west sample at the terrain's `origin`.
  MapFrame frame_of(const Lattice& lattice) {
    const Box2 bounds = lattice.bounds();
    if (is_placed_ && rule_.corner().is_set())
      throw Error(rule_.corner().location(),
                  "this terrain's file says where it lies, so it takes no `corner`");
    const bool may_be_degrees = is_placed_ && crs_.empty() && could_be_degrees(bounds);
    if (may_be_degrees && lattice.cell.maxCoeff() < 0.01) {
      crs_ = degrees_crs;
      axes_ = axes_of(crs_);
    }
    const bool is_unreals = land_.format && land_.format->container == HeightmapFormat::r16;
    MapFrame frame{crs_};
    if (is_placed_) frame = {crs_, Vec2::Zero(), axes_.signs, axes_.is_swapped, axes_.full_turn};
    if (rule_.size().is_set() || !(is_placed_ || is_unreals)) {
      Vec2 size = required_size(kernel_, rule_);
      if (frame.is_swapped) size.reverseInPlace();
      frame.unit = frame.unit.cwiseProduct(size).cwiseQuotient(bounds.sizes());
    } else if (is_placed_ && !crs_.empty()) {
      frame.unit = blaming(rule_.crs().is_set() ? rule_.crs().location() : named_at_,
                           [&] { return unit_near(bounds.center(), crs_); });
    } else if (may_be_degrees && !axes_.unit && lattice.cell.maxCoeff() < 0.1) {
      throw Error(
          named_at_,
          fmt::format("this terrain's cells of {:g} may be degrees or metres", lattice.cell.x()),
          "for degrees, set `crs = \"EPSG:4326\"`; for metres, give its `size`");
    }
    if (!(lattice.cell.cwiseProduct(frame.unit).cwiseAbs().minCoeff() >= 0.01))
      throw Error(rule_.size().location(), "this puts the terrain's samples less than 1cm apart");
    if (!(bounds.sizes().cwiseProduct(frame.unit).cwiseAbs().maxCoeff() <= 2e6))
      throw Error(named_at_, "this terrain is more than 2,000 km wide",
                  "its coordinates may be metres that are taken for degrees; see `crs`");
    frame.place(bounds, land_.corner);
    return frame;
  }

  Job& job_;
  Kernel& kernel_;
  RoadFiles& roads_;
  Land& land_;
  TerrainRule rule_;
  Location named_at_;
  std::vector<Heightfield> tiles_;
  std::string crs_;
  bool is_placed_ = false;
  Axes axes_;
  float zero_height_ = 0;
};

/// A library's sidecars must not lead out of its folder either.
std::filesystem::path survey_file(const Text& name, const Location& named_at) {
  return blaming(named_at, [&] {
    std::filesystem::path file = name.file();
    for (const std::filesystem::path& sidecar : sidecars_of(file))
      require_in_library(sidecar, name.source->library);
    return file;
  });
}

}  // namespace

bool read_land_files(Job& job, Kernel& kernel, RoadFiles& roads, Land& land) {
  const TerrainRule rule = land.rule;
  Files files;
  for (const Text& tile : kernel.get(rule.tiles()))
    files.push_back(survey_file(tile, rule.tiles().location()));
  const auto* source = kernel.get(rule.source());
  if (source == nullptr && files.empty()) return false;
  if (source != nullptr && !files.empty())
    throw Error(rule.tiles().location(), "a terrain has a `source` or `tiles`, not both");
  const Location& named_at = source != nullptr ? rule.source().location() : rule.tiles().location();
  if (rule.height().is_set())
    throw Error(rule.height().location(),
                fmt::format("a terrain has {} or a `height`, not both",
                            source != nullptr ? "a `source`" : "`tiles`"));
  if (source != nullptr) files.push_back(survey_file(*source, named_at));
  LandReader(job, kernel, roads, land, named_at).read(files);
  return true;
}

}  // namespace wayside
