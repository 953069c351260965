// What all survey formats share: how stored values become heights, and where they lie.
#pragma once

#include <bit>
#include <span>

#include "runtime/formats/raster/elevation.hpp"

namespace wayside {

/// Where samples lie, in a file's coordinates.
struct RasterGrid {
  Vec2 first;                ///< The first sample, which is the middle of its cell.
  Vec2 step;                 ///< To the next column and the next row. Either may be negative.
  Vec2 skew = Vec2::Zero();  ///< How x changes with each row, and y with each column.

  static RasterGrid from_corner(const Vec2& corner, const Vec2& step,
                                const Vec2& skew = Vec2::Zero()) {
    return {corner + (step + skew) / 2, step, skew};
  }
};

/// What a file, or one of its sidecars, says about its samples.
struct RasterHeader {
  std::optional<RasterGrid> grid = {};
  std::optional<std::string> crs = {};
  /// What coordinates count, in metres or degrees, if that may differ from the unit of `crs`.
  /// Negative if they grow to the west and south.
  std::optional<double> unit = {};
  /// In metres. NaN if the file names one that is unknown, or two that differ.
  std::optional<double> height_unit = {};
  std::optional<std::string> height_unit_name = {};  ///< If known, overrides `height_unit`.
  std::optional<double> scale = {};                  ///< A height is `value * scale + offset`.
  std::optional<double> offset = {};
  std::optional<double> nodata = {};

  /// Takes from another header whatever this one does not say.
  RasterHeader& fill_from(const RasterHeader& other);
};

struct SampleType {
  enum Kind : std::uint8_t { unsigned_integer, signed_integer, floating };

  Kind kind = unsigned_integer;
  int bits = 8;
  std::endian order = std::endian::native;
};

/// Makes an `Elevation` of a file's values. Throws an `Error` that calls the file `name`.
class Raster {
 public:
  Raster(std::string name, const RasterHeader& header, const SurveyOverrides& overrides);

  /// In metres, or NaN for a void.
  [[nodiscard]] float height_of(double value) const;

  /// The heights of samples that are `stride` bytes apart.
  void decode(const SampleType& type, const char* bytes, std::size_t stride,
              std::span<float> heights) const;

  /// Takes heights in the order of the header's grid, or from the north-west if it has none.
  [[nodiscard]] Elevation placed(Heightfield field) const;

 private:
  [[noreturn]] void refuse(std::string_view why) const;
  void choose_system(const RasterHeader& header, const SurveyOverrides& overrides);
  [[nodiscard]] double height_unit(const RasterHeader& header,
                                   const SurveyOverrides& overrides) const;
  void void_outliers(std::span<float> heights) const;
  template <class Sample>
  void decode_as(bool is_swapped, const char* bytes, std::size_t stride,
                 std::span<float> heights) const;

  std::string name_;
  std::optional<RasterGrid> grid_;
  std::string crs_;
  Axes axes_;
  std::optional<double> plan_unit_;  ///< Of the file's coordinates in metres, if they are lengths.
  double coordinate_scale_ = 1;      ///< From the file's coordinates to the lattice's.
  double scale_ = 1;                 ///< From values to metres.
  double offset_ = 0;
  std::array<double, 2> nodata_;  ///< The file's and the user's; NaN for none.
};

inline std::span<float> row_of(Heightfield& field, int row) {
  return {&field.heights[field.index(0, row)], static_cast<std::size_t>(field.columns)};
}

/// Whether two units are the same. The survey foot and the international foot count as one.
inline bool is_about(double length, double other) { return std::abs(length / other - 1) < 1e-5; }

/// Nothing if the system has no heights, or is unknown.
std::optional<double> height_unit_of(const std::string& crs);

}  // namespace wayside
