#include <fmt/format.h>

#include <charconv>
#include <map>

#include "runtime/formats/elevation.hpp"
#include "runtime/formats/files.hpp"
#include "runtime/formats/heightmap.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

class GridReader {
 public:
  explicit GridReader(const Source& source) : source_(source), rest_(source.text) { advance(); }

  Heightfield read() {
    read_header();
    check_dimensions(value("ncols"), value("nrows"), source_.name);
    Heightfield field{
        {.columns = static_cast<int>(value("ncols")), .rows = static_cast<int>(value("nrows"))}};
    field.cell =
        header_.contains("dx") ? Vec2(value("dx"), value("dy")) : Vec2::Constant(value("cellsize"));
    if (!(field.cell.minCoeff() > 0)) refuse("needs a `cellsize` of more than 0");
    field.origin = {first_sample("xll", field.cell.x()), first_sample("yll", field.cell.y())};

    const std::string lacking =
        fmt::format("is cut short: its header promises {} x {} values", field.columns, field.rows);
    if (field.size() > source_.text.size() / 2) refuse(lacking);
    field.heights.resize(field.size());
    for (int row = field.rows - 1; row >= 0; --row) {
      for (int column = 0; column < field.columns; ++column) {
        if (word_.empty()) refuse(lacking);
        field.heights[field.index(column, row)] =
            static_cast<float>(std::clamp(take_number(), -1e9, 1e9));
      }
    }
    if (!word_.empty())
      refuse(
          fmt::format("has more than the {} x {} values of its header", field.columns, field.rows));
    mark_voids(field, header_.contains("nodata_value") ? std::optional(value("nodata_value"))
                                                       : std::nullopt);
    return field;
  }

 private:
  void advance() {
    const auto is_space = [](unsigned char c) { return c <= ' '; };
    const auto* first = std::ranges::find_if_not(rest_, is_space);
    word_ = {first, std::find_if(first, rest_.end(), is_space)};
    rest_ = {word_.end(), rest_.end()};
  }

  [[noreturn]] void refuse(std::string_view why) const {
    const auto begin = static_cast<std::uint32_t>(word_.data() - source_.text.data());
    throw Fault({&source_, begin, begin + static_cast<std::uint32_t>(word_.size())},
                fmt::format("this grid {}", why));
  }

  double take_number() {
    // ArcGIS writes a decimal comma where the locale has one, and never groups digits.
    std::string digits(word_.substr(word_.starts_with('+') ? 1 : 0));
    std::ranges::replace(digits, ',', '.');
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || *end != '\0')
      refuse(word_.empty() ? "is cut short" : "needs a number here");
    advance();
    return number;
  }

  void read_header() {
    for (;;) {
      std::string key = lower_case(word_);
      if (key.empty() || key[0] < 'a' || key[0] > 'z' || key == "nan") return;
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

Elevation read_ascii_grid(const std::filesystem::path& file, Sources& sources) {
  constexpr std::size_t grid_limit = std::size_t{2} << 30U;  // bytes
  constexpr std::size_t projection_limit = std::size_t{1} << 20U;
  Elevation elevation{GridReader(read_text(file, grid_limit, sources)).read()};
  for (const char* extension : {".prj", ".PRJ"}) {
    const auto beside = std::filesystem::path(file).replace_extension(extension);
    if (std::filesystem::exists(beside))
      elevation.crs = read_text(beside, projection_limit, sources).text;
  }
  return elevation;
}

}  // namespace wayside
