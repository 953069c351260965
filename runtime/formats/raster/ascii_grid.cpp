#include <fmt/format.h>

#include <map>
#include <set>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/header_text.hpp"
#include "runtime/formats/raster/heightmap.hpp"
#include "runtime/formats/raster/sidecars.hpp"
#include "runtime/formats/raster/survey_readers.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

class GridReader {
 public:
  explicit GridReader(const Source& source) : source_(source), rest_(source.text) { advance(); }

  Elevation read(RasterHeader header, const SurveyOverrides& overrides) {
    read_header();
    check_dimensions(value("ncols"), value("nrows"), source_.name);
    Heightfield field{
        {.columns = static_cast<int>(value("ncols")), .rows = static_cast<int>(value("nrows"))}};
    const Vec2 cell =
        header_.contains("dx") ? Vec2(value("dx"), value("dy")) : Vec2::Constant(value("cellsize"));
    if (!(cell.minCoeff() > 0)) refuse("needs a `cellsize` of more than 0");
    header.grid = RasterGrid{{first_sample("xll", cell.x()), first_sample("yll", cell.y())}, cell};
    if (header_.contains("nodata")) header.nodata = value("nodata");
    const Raster raster(source_.name, header, overrides);

    const std::string lacking =
        fmt::format("is cut short: its header promises {} x {} values", field.columns, field.rows);
    if (field.size() > source_.text.size() / 2) refuse(lacking);
    field.heights.resize(field.size());
    for (int row = field.rows - 1; row >= 0; --row) {
      for (int column = 0; column < field.columns; ++column) {
        if (word_.empty()) refuse(lacking);
        field.heights[field.index(column, row)] = raster.height_of(take_number());
      }
    }
    if (!word_.empty())
      refuse(
          fmt::format("has more than the {} x {} values of its header", field.columns, field.rows));
    return raster.placed(std::move(field));
  }

 private:
  void advance() {
    const auto is_space = [](unsigned char c) { return c <= ' '; };
    const auto* first = std::ranges::find_if_not(rest_, is_space);
    word_ = {first, std::find_if(first, rest_.end(), is_space)};
    rest_ = {word_.end(), rest_.end()};
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw Error(location_of(word_, source_), fmt::format("this grid {}", why));
  }

  [[nodiscard]] std::optional<double> number() const {
    return word_ == "null" ? std::numeric_limits<double>::quiet_NaN() : number_in(word_);
  }

  double take_number() {
    const std::optional<double> taken = number();
    if (!taken) refuse(word_.empty() ? "is cut short" : "needs a number here");
    advance();
    return *taken;
  }

  void read_header() {
    static const std::set<std::string> keys = {"ncols",     "nrows",     "xllcorner", "yllcorner",
                                               "xllcenter", "yllcenter", "cellsize",  "dx",
                                               "dy",        "nodata"};
    while (!word_.empty() && !number()) {
      std::string key = lower_case(word_);
      std::erase(key, '_');
      if (key.starts_with("nodata")) key = "nodata";
      if (header_.contains(key)) refuse("has this key twice");
      if (!keys.contains(key))
        refuse(rest_.empty()
                   ? "is cut short"
                   : "needs a number here, or a key such as `cellsize` or `nodata_value`");
      advance();
      header_[std::move(key)] = take_number();
    }
  }

  [[nodiscard]] double value(const std::string& key) const {
    const auto found = header_.find(key);
    if (found == header_.end()) refuse(fmt::format("has no `{}` before its values", key));
    return found->second;
  }

  [[nodiscard]] double first_sample(const std::string& prefix, double cell) const {
    return header_.contains(prefix + "center") ? value(prefix + "center")
                                               : value(prefix + "corner") + cell / 2;
  }

  const Source& source_;
  std::string_view rest_;
  std::string_view word_;
  std::map<std::string, double> header_;
};

}  // namespace

Elevation read_ascii_grid(const std::filesystem::path& file, Sources& sources,
                          const SurveyOverrides& overrides) {
  constexpr std::size_t grid_limit = std::size_t{2} << 30U;  // bytes
  GridReader reader(read_text(file, grid_limit, sources));
  return reader.read(read_prj(file, sources).fill_from(read_aux_xml(file, sources)), overrides);
}

}  // namespace wayside
