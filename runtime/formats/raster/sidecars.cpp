#include "runtime/formats/raster/sidecars.hpp"

#include <fmt/format.h>

#include <map>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/files/xml_parser.hpp"
#include "runtime/formats/raster/arcinfo_projection.hpp"
#include "runtime/formats/raster/header_text.hpp"

namespace wayside {
namespace {

namespace fs = std::filesystem;

struct Element {
  std::string name;
  std::size_t parent = 0;
  std::map<std::string, std::string> attributes = {};
  std::string text = {};

  [[nodiscard]] std::string_view attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found != attributes.end() ? std::string_view(found->second) : "";
  }
};

class XmlTree : public XmlParser {
 public:
  // GDAL copies remarks in any encoding, and all that matters here is ASCII.
  XmlTree() : XmlParser("ISO-8859-1") { want_characters(true); }

  std::vector<Element> elements = {{}};

 private:
  void start(std::string_view name, Attributes pairs) override {
    elements.push_back({std::string(name), open_});
    open_ = elements.size() - 1;
    for (; *pairs != nullptr; pairs += 2) elements.back().attributes[pairs[0]] = pairs[1];
  }
  void end(std::string_view /*name*/) override { open_ = elements[open_].parent; }
  void characters(std::string_view text) override { elements[open_].text += text; }

  std::size_t open_ = 0;
};

/// The elements in the order of the text. An extra first one stands for the document.
std::vector<Element> parse_xml(std::string_view xml, std::string_view name) {
  XmlTree tree;
  xml = trimmed(xml);
  if (!xml.empty() && !tree.parse(xml, true)) {
    throw Error(fmt::format("{} has XML that is cut short or damaged at line {}: {}", name,
                            tree.line(), tree.error()));
  }
  return std::move(tree.elements);
}

/// Reads one fact about the band. An `.aux.xml` file and a TIFF's metadata use the same names.
void read_band_item(std::string_view role, std::string_view text, std::string_view name,
                    RasterHeader& header) {
  const auto number = [&] {
    if (const auto value = number_in(text)) return value;
    throw Error(fmt::format(R"({} has "{:.40}" for its {}, which is no number)", name, text, role));
  };
  if (role == "scale") header.scale = number();
  if (role == "offset") header.offset = number();
  if (role == "nodatavalue" || (role == "nodata_values" && !header.nodata))
    header.nodata = number();
  const std::string word = lower_case(trimmed(text));
  if (role == "unittype" && !word.empty() && word != "unknown" && word != "unspecified")
    header.height_unit_name = trimmed(text);
}

std::array<double, 6> six_numbers(const std::vector<std::string_view>& words,
                                  std::string_view name) {
  std::array<double, 6> numbers = {};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto number = i < words.size() ? number_in(words[i]) : std::nullopt;
    if (!number)
      throw Error(fmt::format("{} needs six numbers to say where the samples lie", name));
    numbers[i] = *number;
  }
  return numbers;
}

}  // namespace

std::optional<fs::path> find_sidecar(const fs::path& file, std::string_view extension) {
  std::string upper(extension);
  for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  // GDAL's own sidecars add to the full name, as in `land.tif.aux.xml`. Others may also replace the
  // extension.
  const bool is_gdals = extension == ".aux.xml" || extension == ".msk";
  for (const fs::path& stem : {file, is_gdals ? file : fs::path(file).replace_extension()}) {
    for (const std::string_view ending : {extension, std::string_view(upper)}) {
      std::error_code ignored;
      if (fs::path path = fs::path(stem) += ending; fs::exists(path, ignored)) return path;
    }
  }
  return std::nullopt;
}

const Source* read_sidecar(const fs::path& file, std::string_view extension, Sources& sources) {
  constexpr std::size_t limit = std::size_t{16} << 20U;  // bytes
  const std::optional<fs::path> path = find_sidecar(file, extension);
  return path ? &read_text(*path, limit, sources) : nullptr;
}

RasterHeader read_prj(const fs::path& file, Sources& sources) {
  const Source* prj = read_sidecar(file, ".prj", sources);
  const std::string_view text = prj != nullptr ? trimmed(prj->text) : "";
  if (text.empty()) return {};
  if (lower_case(parts_of(text).front()) == "projection") return parse_arcinfo_projection(*prj);
  return {.crs = std::string(text)};
}

std::vector<std::string> world_file_extensions(const fs::path& file) {
  const std::string own = lower_case(file.extension().string());
  return {fmt::format(".{}{}w", own[1], own.back()), own + 'w', ".wld"};
}

RasterHeader read_world_file(const fs::path& file, Sources& sources) {
  for (const std::string& extension : world_file_extensions(file)) {
    if (const Source* world = read_sidecar(file, extension, sources)) {
      const auto n = six_numbers(parts_of(world->text), world->name);
      return {.grid = RasterGrid{{n[4], n[5]}, {n[0], n[3]}, {n[2], n[1]}}};
    }
  }
  return {};
}

RasterHeader read_aux_xml(const fs::path& file, Sources& sources) {
  RasterHeader header;
  const Source* aux = read_sidecar(file, ".aux.xml", sources);
  if (aux == nullptr) return header;
  const std::vector<Element> elements = parse_xml(aux->text, aux->name);
  for (const Element& element : elements) {
    const Element& parent = elements[element.parent];
    const std::string_view text = trimmed(element.text);
    if (text.empty()) continue;
    if (parent.name == "PAMRasterBand" && parent.attribute("band") == "1")
      read_band_item(lower_case(element.name), text, aux->name, header);
    if (element.attribute("key") == "NODATA_VALUES")
      read_band_item("nodata_values", text, aux->name, header);
    const bool is_esris = element.name == "WKT" && elements[parent.parent].name == "GeodataXform";
    if (element.name == "SRS" || (is_esris && !header.crs)) header.crs = text;
    if (element.name == "GeoTransform") {
      const auto n = six_numbers(parts_of(text, ","), aux->name);
      header.grid = RasterGrid::from_corner({n[0], n[3]}, {n[1], n[5]}, {n[2], n[4]});
    }
  }
  return header;
}

RasterHeader parse_gdal_metadata(std::string_view xml, std::string_view name) {
  RasterHeader header;
  for (const Element& item : parse_xml(xml, name)) {
    if (item.attribute("sample") == "0")
      read_band_item(lower_case(item.attribute("role")), item.text, name, header);
    if (item.attribute("name") == "NODATA_VALUES")
      read_band_item("nodata_values", item.text, name, header);
  }
  return header;
}

}  // namespace wayside
