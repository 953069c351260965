#include "runtime/build/land_files.hpp"

#include <fmt/format.h>

#include "runtime/build/land_extent.hpp"
#include "runtime/formats/elevation.hpp"
#include "runtime/formats/files.hpp"
#include "runtime/terrain/regrid.hpp"
#include "runtime/terrain/voids.hpp"

namespace wayside {
namespace {

using Files = std::vector<std::filesystem::path>;

class LandReader {
 public:
  LandReader(Job& job, Kernel& kernel, RoadFiles& roads, Land& land, std::string_view property)
      : job_(job),
        kernel_(kernel),
        roads_(roads),
        land_(land),
        rule_(*land.rule),
        named_at_(rule_.location_of(property)) {}

  void read(const Files& files) {
    const bool is_engines = container_of(files.front()).has_value();
    // Tiles may share their edges, or overlap.
    constexpr double tile_sample_limit = 500'000'000;
    double samples = 0;
    for (const std::filesystem::path& file : files) {
      if (container_of(file) != container_of(files.front()))
        throw Fault(named_at_,
                    fmt::format("{} is not of the same kind as the first tile", file.string()));
      blaming(named_at_, [&] { is_engines ? add_heightmap(file) : add_elevation(file); });
      samples += static_cast<double>(tiles_.back().size());
      if (samples > tile_sample_limit)
        throw Fault(named_at_, fmt::format("these tiles have more than {:.0f} samples in all",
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
    const Lattice part =
        samples_around(whole, {kept.origin.cwiseQuotient(frame.unit) + frame.zero,
                               kept.bounds().max().cwiseQuotient(frame.unit) + frame.zero});
    // A crop that is given in map metres cannot move the map; any other one starts it.
    if (is_placed_ && roads_.are_all_geographic() && !rule_.sets("area") && !rule_.sets("size"))
      land_.frame = frame = frame_of(part);

    Heightfield& field = land_.field;
    field = tiles_.size() == 1 && part.size() == whole.size() ? std::move(tiles_.front())
                                                              : mosaic(tiles_, part);
    if (!is_engines && !fill_voids(field))
      throw Fault(named_at_, "this terrain has nothing but voids where it is used");
    static_cast<Lattice&>(field) = on_map(part, frame);
    if (rule_.sets("cell")) field = resampled(field, lattice_over(kernel_, rule_, field.bounds()));
  }

 private:
  [[nodiscard]] Lattice on_map(const Lattice& lattice, const MapFrame& frame) const {
    const Vec2 at = frame.map_from(lattice.origin);
    return {(at - land_.corner).norm() < 1e-6 ? land_.corner : at,
            lattice.cell.cwiseProduct(frame.unit), lattice.columns, lattice.rows};
  }

  void add_heightmap(const std::filesystem::path& file) {
    static constexpr Range unreal_range{-256, 256};  // at its usual Z scale of 100
    const HeightmapFormat::Container container = *container_of(file);
    const auto* range = kernel_.get<const Range*>(rule_, "range");
    if (range == nullptr && container == HeightmapFormat::r16) range = &unreal_range;
    if (range == nullptr || !(range->low < range->high && range->low > -1e6 && range->high < 1e6)) {
      throw Fault(rule_.location_of("range"),
                  fmt::format("a {} file does not say how high it is, so the terrain needs a "
                              "`range` from low to high",
                              lower_case(file.extension().string())),
                  "as in `range = 0m .. 600m`");
    }
    const int bits = kernel_.get<int>(rule_, "bits");
    if (bits != 8 && bits != 16) throw Fault(rule_.location_of("bits"), "`bits` must be 8 or 16");
    HeightmapFormat format{container,
                           bits,
                           kernel_.get<bool>(rule_, "big_endian"),
                           kernel_.get<bool>(rule_, "flipped"),
                           range->low,
                           range->high};
    tiles_.push_back(
        read_heightmap(read_input(file, static_cast<std::size_t>(2 * sample_limit), job_.sources),
                       format, pair_of(kernel_, rule_, "samples"), file.string()));
    land_.format = format;
  }

  void add_elevation(const std::filesystem::path& file) {
    std::optional<Elevation> elevation = read_elevation(file, job_.sources);
    if (!elevation) {
      throw Problem(
          fmt::format("cannot read {}: a terrain is a .raw, .r16, .png, .tif, .asc or .hgt file",
                      file.string()));
    }
    if (rule_.sets("range"))
      throw Fault(rule_.location_of("range"),
                  fmt::format("{} has its own heights, so it takes no `range`", file.string()),
                  "`height_unit` scales them");
    if (const auto* stated = kernel_.get<const Text*>(rule_, "crs")) elevation->crs = stated->text;
    if (!tiles_.empty() && (elevation->crs != crs_ || elevation->is_placed != is_placed_)) {
      throw Problem(fmt::format(
          "{} has another coordinate system than the first tile; `gdalwarp` can convert it",
          file.string()));
    }
    crs_ = elevation->crs;
    is_placed_ = elevation->is_placed;
    const auto stated_unit = kernel_.get<std::optional<double>>(rule_, "height_unit");
    knows_height_unit_ = stated_unit || elevation->height_unit;
    const auto unit = static_cast<float>(stated_unit.value_or(elevation->height_unit.value_or(1)));
    constexpr float highest = 25'000;  // metres; over any mountain of the Earth or Mars
    for (float& height : elevation->field.heights) {
      height *= unit;
      if (std::abs(height) > highest) {
        throw Problem(fmt::format(
            "{} has a height of {:g} m; if its heights are not metres, set `height_unit`",
            file.string(), height));
      }
    }
    tiles_.push_back(std::move(elevation->field));
  }

  /// Gives tiles without coordinates some, in samples. Engines' tiles have an odd number a side,
  /// and share their edges.
  void lay_out_tiles() {
    const std::size_t count = tiles_.size();
    const auto columns = kernel_.get<std::optional<double>>(rule_, "tile_columns");
    const auto across = static_cast<std::size_t>(columns.value_or(1));
    if (count > 1 && (!columns || count % across != 0)) {
      throw Fault(rule_.location_of("tile_columns"),
                  fmt::format("these {} tiles do not say where they lie, so they need a "
                              "`tile_columns` that divides them into rows",
                              count),
                  "list them as on a page, from the north-west");
    }
    const Lattice first = tiles_.front();
    const Vec2 step(first.columns - first.columns % 2, first.rows - first.rows % 2);
    for (std::size_t i = 0; i < count; ++i) {
      if (tiles_[i].columns != first.columns || tiles_[i].rows != first.rows)
        throw Fault(named_at_, fmt::format("tile {} has another size than the first", i + 1));
      const std::size_t row = (count - 1 - i) / across;
      tiles_[i].origin = step.cwiseProduct(Vec2(i % across, row));
    }
  }

  /// The frame that puts a lattice's south-west sample at the terrain's `origin`.
  MapFrame frame_of(const Lattice& lattice) {
    const Box2 bounds = lattice.bounds();
    if (is_placed_ && rule_.sets("corner"))
      throw Fault(rule_.location_of("corner"),
                  "this terrain's file says where it lies, so it takes no `corner`");
    if (is_placed_ && crs_.empty() && could_be_degrees(bounds) && lattice.cell.maxCoeff() < 0.01)
      crs_ = degrees_crs;
    const bool is_unreals = land_.format && land_.format->container == HeightmapFormat::r16;
    MapFrame frame{crs_};
    if (rule_.sets("size") || !(is_placed_ || is_unreals)) {
      frame.unit = required_size(kernel_, rule_).cwiseQuotient(bounds.sizes());
    } else if (is_placed_ && !crs_.empty()) {
      frame.unit = blaming(rule_.sets("crs") ? rule_.location_of("crs") : named_at_,
                           [&] { return unit_near(bounds.center(), crs_); });
    } else if (is_placed_ && could_be_degrees(bounds) && lattice.cell.maxCoeff() < 0.1) {
      throw Fault(
          named_at_,
          fmt::format("this terrain's cells of {:g} may be degrees or metres", lattice.cell.x()),
          "for degrees, set `crs = \"EPSG:4326\"`; for metres, give its `size`");
    }
    if (std::abs(frame.unit.x() - 0.3048) < 1e-5 && !knows_height_unit_ && !land_.format) {
      throw Fault(
          named_at_,
          "this terrain's coordinates are in feet, and it does not say what its heights are in",
          "set `height_unit = 1ft` or `height_unit = 1m`");
    }
    if (!(lattice.cell.cwiseProduct(frame.unit).minCoeff() >= 0.01))
      throw Fault(rule_.location_of("size"), "this puts the terrain's samples less than 1cm apart");
    if (!(bounds.sizes().cwiseProduct(frame.unit).maxCoeff() <= 2e6))
      throw Fault(named_at_, "this terrain is more than 2,000 km wide",
                  "its coordinates may be metres that are taken for degrees; see `crs`");
    frame.zero = bounds.min() - land_.corner.cwiseQuotient(frame.unit);
    return frame;
  }

  Job& job_;
  Kernel& kernel_;
  RoadFiles& roads_;
  Land& land_;
  const Rule& rule_;
  Location named_at_;
  std::vector<Heightfield> tiles_;
  std::string crs_;
  bool is_placed_ = false;
  bool knows_height_unit_ = false;
};

}  // namespace

bool read_land_files(Job& job, Kernel& kernel, RoadFiles& roads, Land& land) {
  const Rule& rule = *land.rule;
  Files files;
  for (const Value tile : kernel.get<List>(rule, "tiles")) files.push_back(tile.as<Text>().file());
  const auto* source = kernel.get<const Text*>(rule, "source");
  if (source == nullptr && files.empty()) return false;
  if (source != nullptr && !files.empty())
    throw Fault(rule.location_of("tiles"), "a terrain has a `source` or `tiles`, not both");
  const std::string_view property = source != nullptr ? "source" : "tiles";
  if (rule.sets("height"))
    throw Fault(rule.location_of("height"),
                fmt::format("a terrain has {} or a `height`, not both",
                            source != nullptr ? "a `source`" : "`tiles`"));
  if (source != nullptr) files.push_back(source->file());
  LandReader(job, kernel, roads, land, property).read(files);
  return true;
}

}  // namespace wayside
