#include "runtime/formats/raster/raster.hpp"

#include <fmt/format.h>

#include <cstring>
#include <map>

#include "runtime/formats/raster/header_text.hpp"
#include "runtime/schema/diagnostic.hpp"
#include "runtime/terrain/regrid.hpp"

namespace wayside {
namespace {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

/// Files use these for voids without saying so.
constexpr std::array<double, 5> customary_voids = {-9999, -32767, -32768, -99999, -999999};

}  // namespace

RasterHeader& RasterHeader::fill_from(const RasterHeader& other) {
  const auto fill = [&](auto... members) {
    ((this->*members = this->*members ? this->*members : other.*members), ...);
  };
  if (!crs) fill(&RasterHeader::unit);
  fill(&RasterHeader::grid, &RasterHeader::crs, &RasterHeader::height_unit,
       &RasterHeader::height_unit_name, &RasterHeader::scale, &RasterHeader::offset,
       &RasterHeader::nodata);
  return *this;
}

Raster::Raster(std::string name, const RasterHeader& header, const SurveyOverrides& overrides)
    : name_(std::move(name)),
      grid_(header.grid),
      nodata_{header.nodata.value_or(no_number), overrides.nodata.value_or(no_number)} {
  if (grid_) {
    if (grid_->skew.cwiseAbs().maxCoeff() > 1e-9 * grid_->step.cwiseAbs().minCoeff())
      refuse("is turned against north; `gdalwarp` can straighten it");
    if (!(grid_->step.prod() != 0 && grid_->step.allFinite() && grid_->first.allFinite()))
      refuse("has cells of no size");
  }
  choose_system(header, overrides);
  const double unit = height_unit(header, overrides);
  scale_ = header.scale.value_or(1) * unit;
  offset_ = header.offset.value_or(0) * unit;
  if (scale_ == 0 || !std::isfinite(scale_ + offset_))
    refuse("has a scale or an offset that leaves no heights");
}

void Raster::refuse(std::string_view why) const { throw Error(fmt::format("{} {}", name_, why)); }

void Raster::choose_system(const RasterHeader& header, const SurveyOverrides& overrides) {
  crs_ = overrides.crs.value_or(header.crs.value_or(""));
  try {
    if (!crs_.empty()) axes_ = axes_of(crs_);
  } catch (const Error& error) {
    if (overrides.crs) throw;
    refuse(fmt::format("needs a `crs`: {}", error.what()));
  }
  if (axes_.is_local) crs_.clear();

  // The user's `crs` replaces the file's system and unit. A unit without a system is kept, unless
  // it is the metre, which many writers put there by default.
  const bool is_replaced = overrides.crs && (header.crs || header.unit == 1);
  const std::optional<double> given = is_replaced ? std::nullopt : header.unit;
  if (axes_.full_turn != 0) {
    coordinate_scale_ = given && header.crs ? *given * axes_.full_turn / 360 : 1;
    return;
  }
  plan_unit_ = given ? std::abs(*given) : axes_.unit;
  if (crs_.empty()) {
    coordinate_scale_ = given.value_or(axes_.unit.value_or(1));
    if (plan_unit_) axes_.unit = 1;
  } else if (plan_unit_ && axes_.unit && !is_about(*plan_unit_, *axes_.unit)) {
    coordinate_scale_ = *plan_unit_ / *axes_.unit;
  }
}

double Raster::height_unit(const RasterHeader& header, const SurveyOverrides& overrides) const {
  constexpr std::string_view remedy = "set `height_unit = 1ft` or `height_unit = 1m`";
  if (overrides.height_unit) return *overrides.height_unit;
  if (overrides.crs && axes_.height_unit) return *axes_.height_unit;
  std::optional<double> of_system = header.height_unit;
  if (!of_system && header.crs)
    of_system = overrides.crs ? height_unit_of(*header.crs) : axes_.height_unit;
  if (const auto named = length_named(header.height_unit_name.value_or("")))
    return of_system.value_or(1) < 0 ? -*named : *named;
  if (of_system && std::isnan(*of_system))
    refuse(fmt::format("gives its heights an unknown unit, or two that differ; {}", remedy));
  if (of_system) return *of_system;
  if (header.height_unit_name) {
    refuse(fmt::format(R"(has heights in "{:.40}", which is no known length; {})",
                       *header.height_unit_name, remedy));
  }
  if (plan_unit_ && !is_about(*plan_unit_, 1)) {
    refuse(fmt::format(
        "has coordinates in {}, and does not say what its heights are in; {}",
        is_about(*plan_unit_, 0.3048) ? "feet" : fmt::format("units of {:g} m", *plan_unit_),
        remedy));
  }
  return 1;
}

float Raster::height_of(double value) const {
  // A nodata value is often written with fewer digits than the samples, or as a double for floats.
  const auto is_near = [&](double nodata) {
    return std::abs(value - nodata) <= std::min(0.25, 5e-7 * std::abs(value));
  };
  constexpr double lowest_land = -500;
  const double height = value * scale_ + offset_;
  const bool is_void = is_near(nodata_[0]) || is_near(nodata_[1]) ||
                       !(height > -32767 && height < 1e6) ||
                       (height * std::copysign(1.0, scale_) < lowest_land &&
                        std::ranges::count(customary_voids, value) > 0);
  return static_cast<float>(is_void ? no_number : height);
}

template <class Sample>
void Raster::decode_as(bool is_swapped, const char* bytes, std::size_t stride,
                       std::span<float> heights) const {
  for (std::size_t i = 0; i < heights.size(); ++i) {
    std::array<char, sizeof(Sample)> sample;
    std::memcpy(sample.data(), bytes + i * stride, sample.size());
    if (is_swapped) std::ranges::reverse(sample);
    heights[i] = height_of(static_cast<double>(std::bit_cast<Sample>(sample)));
  }
}

void Raster::decode(const SampleType& type, const char* bytes, std::size_t stride,
                    std::span<float> heights) const {
  using Decode = decltype(&Raster::decode_as<float>);
  static const std::map<std::pair<SampleType::Kind, int>, Decode> decoders = {
      {{SampleType::unsigned_integer, 8}, &Raster::decode_as<std::uint8_t>},
      {{SampleType::unsigned_integer, 16}, &Raster::decode_as<std::uint16_t>},
      {{SampleType::unsigned_integer, 32}, &Raster::decode_as<std::uint32_t>},
      {{SampleType::unsigned_integer, 64}, &Raster::decode_as<std::uint64_t>},
      {{SampleType::signed_integer, 8}, &Raster::decode_as<std::int8_t>},
      {{SampleType::signed_integer, 16}, &Raster::decode_as<std::int16_t>},
      {{SampleType::signed_integer, 32}, &Raster::decode_as<std::int32_t>},
      {{SampleType::signed_integer, 64}, &Raster::decode_as<std::int64_t>},
      {{SampleType::floating, 32}, &Raster::decode_as<float>},
      {{SampleType::floating, 64}, &Raster::decode_as<double>}};
  const auto found = decoders.find({type.kind, type.bits});
  if (found == decoders.end()) {
    refuse(
        fmt::format("has {}-bit samples of a kind that cannot be read; `gdal_translate -ot "
                    "Float32` can convert it",
                    type.bits));
  }
  (this->*found->second)(type.order != std::endian::native, bytes, stride, heights);
}

/// Once scaled, a customary void can be a likely height. It is a void if no other sample comes
/// near.
void Raster::void_outliers(std::span<float> heights) const {
  constexpr double least_gap = 100;  // stored values
  if (scale_ < 0 || (scale_ == 1 && offset_ == 0)) return;
  std::array<float, customary_voids.size()> suspects;
  std::ranges::transform(customary_voids, suspects.begin(),
                         [&](double value) { return height_of(value); });
  const auto is_suspect = [&](float height) { return std::ranges::count(suspects, height) > 0; };
  double lowest = infinity;
  for (const float height : heights) {
    if (height < lowest && !is_suspect(height)) lowest = height;
  }
  if (lowest == infinity) return;
  std::ranges::replace_if(
      heights, [&](float height) { return height < lowest - least_gap * scale_; },
      static_cast<float>(no_number));
}

Elevation Raster::placed(Heightfield field) const {
  void_outliers(field.heights);
  constexpr float highest = 25'000;  // metres; over any mountain of the Earth or Mars
  for (const float height : field.heights) {
    if (std::abs(height) > highest) {
      refuse(
          fmt::format("has a height of {:g} m; if its heights are not metres, set "
                      "`height_unit`, and if that is a void, set `nodata`",
                      height));
    }
  }
  const RasterGrid grid = grid_.value_or(RasterGrid::from_corner({0, 0}, {1, -1}));
  const double scale = grid_ ? coordinate_scale_ : 1;
  const Vec2 step = grid.step * scale;
  field.cell = step.cwiseAbs();
  field.origin =
      grid.first * scale + step.cwiseMin(0).cwiseProduct(Vec2(field.columns - 1, field.rows - 1));
  mirror(field, step);
  return {std::move(field), grid_.has_value(), crs_, axes_, static_cast<float>(offset_)};
}

std::optional<double> height_unit_of(const std::string& crs) try {
  return axes_of(crs).height_unit;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace wayside
