#include "runtime/formats/raster/arcinfo_projection.hpp"

#include <fmt/format.h>

#include <map>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/header_text.hpp"

namespace wayside {
namespace {

struct Datum {
  int code = 0;  ///< Of its longitudes and latitudes in EPSG; 0 if only the spheroid is known.
  std::string_view parameters;
  int utm_codes = 0;  ///< Plus a northern zone's number, up to `last_zone`.
  int last_zone = 0;
};

class ProjectionReader {
 public:
  explicit ProjectionReader(const Source& prj) : name_(prj.name) {
    const std::string text = lower_case(prj.text);
    for (const std::string_view line : parts_of(text, "\r\n")) {
      const auto words = parts_of(line.substr(0, line.find("/*")));
      if (words.empty()) continue;
      if (number_in(words[0])) {
        parameters_.push_back(parameter_in(words));
      } else if (words.size() > 1) {
        values_[std::string(words[0])] = words[1];
      }
    }
  }

  [[nodiscard]] RasterHeader read() const {
    RasterHeader header{.crs = crs()};
    if (word("projection") == "geographic") {
      header.unit = word("units") == "ds" ? 1.0 / 3600 : 1;
      if (!header.crs) header.crs = degrees_crs;
    } else {
      header.unit = word("units").empty() ? 1 : length("units");
      if (std::isnan(*header.unit))
        throw Error(fmt::format(R"({} has unknown units, "{:.40}")", name_, word("units")));
    }
    if (!word("zunits").empty() && word("zunits") != "no") header.height_unit = length("zunits");
    return header;
  }

 private:
  /// A plain number, or degrees, minutes and seconds.
  [[nodiscard]] double parameter_in(const std::vector<std::string_view>& words) const {
    double sum = 0;
    double parts = 1;
    for (const std::string_view part : words) {
      const std::optional<double> number = number_in(part);
      if (!number) throw Error(fmt::format(R"({} has "{:.40}" among its parameters)", name_, part));
      sum += std::abs(*number) / parts;
      parts *= 60;
    }
    return words[0].starts_with('-') ? -sum : sum;
  }

  [[nodiscard]] std::string_view word(const std::string& key) const {
    const auto found = values_.find(key);
    return found != values_.end() ? std::string_view(found->second) : "";
  }

  [[nodiscard]] double number(const std::string& key) const {
    return number_in(word(key)).value_or(0);
  }

  /// In metres, or NaN. ArcInfo's foot is the survey foot, and a number counts units in a metre.
  [[nodiscard]] double length(const std::string& key) const {
    if (number(key) > 0) return 1 / number(key);
    return length_named(word(key) == "feet" ? "US survey foot" : word(key))
        .value_or(std::numeric_limits<double>::quiet_NaN());
  }

  [[nodiscard]] std::optional<Datum> datum() const {
    static const std::map<std::string_view, Datum> known = {
        {"wgs84", {4326, "+datum=WGS84", 32600, 60}},
        {"nad83", {4269, "+datum=NAD83", 26900, 23}},
        {"nad27", {4267, "+datum=NAD27", 26700, 22}},
        {"wgs72", {4322, "+ellps=WGS72", 32200, 60}},
        {"gda94", {4283, "+ellps=GRS80"}},
        {"ed50", {4230, "+ellps=intl +towgs84=-87,-98,-121"}},
        {"eur", {4230, "+ellps=intl +towgs84=-87,-98,-121"}},
        {"grs80", {0, "+ellps=GRS80"}},
        {"clarke1866", {0, "+ellps=clrk66"}},
        {"int1909", {0, "+ellps=intl"}},
        {"international1909", {0, "+ellps=intl"}},
        {"bessel", {0, "+ellps=bessel"}},
        {"airy", {0, "+ellps=airy"}},
        {"krasovsky", {0, "+ellps=krass"}}};
    for (const std::string_view name : {word("datum"), word("spheroid")}) {
      if (known.contains(name)) return known.at(name);
    }
    if (word("datum").empty() && word("spheroid").empty()) return known.at("wgs84");
    return std::nullopt;
  }

  /// In metres, whatever the file's units.
  [[nodiscard]] std::optional<std::string> crs() const {
    const std::optional<Datum> earth = datum();
    if (!earth) return std::nullopt;
    if (word("projection") == "geographic") {
      return earth->code != 0 ? fmt::format("EPSG:{}", earth->code)
                              : fmt::format("+proj=longlat {}", earth->parameters);
    }
    if (word("projection") == "utm") return utm(*earth);
    if (number("xshift") != 0 || number("yshift") != 0) return std::nullopt;
    if (word("projection") == "stateplane") return state_plane(*earth);

    static const std::map<std::string_view, std::string_view> forms = {
        {"albers", "aea lat_1 lat_2 lon_0 lat_0 x_0 y_0"},
        {"lambert", "lcc lat_1 lat_2 lon_0 lat_0 x_0 y_0"},
        {"transverse", "tmerc k lon_0 lat_0 x_0 y_0"},
        {"mercator", "merc lon_0 lat_ts x_0 y_0"},
        {"polyconic", "poly lon_0 lat_0 x_0 y_0"},
        {"lambert_azimuthal", "laea lon_0 lat_0 x_0 y_0"}};
    if (!forms.contains(word("projection"))) return std::nullopt;
    const auto names = parts_of(forms.at(word("projection")));
    if (parameters_.size() != names.size() - 1) return std::nullopt;
    std::string text = fmt::format("+proj={} {}", names[0], earth->parameters);
    for (std::size_t i = 0; i < parameters_.size(); ++i)
      text += fmt::format(" +{}={}", names[i + 1], parameters_[i]);
    return text;
  }

  /// Without a zone, the parameters are a longitude and a latitude that lie in it.
  [[nodiscard]] std::optional<std::string> utm(const Datum& earth) const {
    double zone = number("zone");
    bool is_south = zone < 0 || number("yshift") == 10'000'000;
    if (zone == 0 && parameters_.size() >= 2) {
      zone = std::floor(parameters_[0] / 6) + 31;
      is_south = is_south || parameters_[1] < 0;
    }
    zone = std::abs(zone);
    const bool is_shifted = number("xshift") != 0 || (number("yshift") != 0 && !is_south);
    if (!(zone >= 1 && zone <= 60) || is_shifted) return std::nullopt;
    if (!is_south && zone <= earth.last_zone) return fmt::format("EPSG:{}", earth.utm_codes + zone);
    return fmt::format("+proj=utm +zone={}{} {}", zone, is_south ? " +south" : "",
                       earth.parameters);
  }

  /// EPSG numbers the projections of 1983 after their FIPS zones, but for Kentucky North.
  [[nodiscard]] std::optional<std::string> state_plane(const Datum& earth) const {
    const double zone = number("fipszone");
    if (earth.code != 4269 || !(zone > 100 && zone < 5200)) return std::nullopt;
    return fmt::format("urn:ogc:def:crs,crs:EPSG::4269,cs:EPSG::4499,coordinateOperation:EPSG::{}",
                       zone == 1601 ? 15303 : 10030 + zone);
  }

  std::string name_;
  std::map<std::string, std::string> values_;
  std::vector<double> parameters_;
};

}  // namespace

RasterHeader parse_arcinfo_projection(const Source& prj) { return ProjectionReader(prj).read(); }

}  // namespace wayside
