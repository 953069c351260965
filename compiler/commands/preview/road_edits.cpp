#include "compiler/commands/preview/road_edits.hpp"

#include <fmt/format.h>

#include "compiler/commands/text_files.hpp"
#include "runtime/formats/files.hpp"
#include "runtime/formats/located_json.hpp"
#include "runtime/formats/road_file.hpp"

namespace wayside::preview {
namespace {

using Json = nlohmann::json;

constexpr std::size_t editable_limit = std::size_t{16} << 20U;  // bytes

std::map<std::string, const Rule*> road_files_of(const Program& program) {
  std::map<std::string, const Rule*> files;
  for (const Rule& rule : program.rules) {
    if ((rule.kind != Kind::network && rule.kind != Kind::streets) || rule.properties.empty())
      continue;
    const Node& name =
        program.nodes[rule.property(rule.kind == Kind::network ? "source" : "edits").node];
    if (name.form != Form::constant || name.value.is_none() ||
        is_osm_file(name.value.as<Text>().file()))
      continue;
    if (rule.kind == Kind::streets || !rule.sets("crs"))
      files.emplace(name.value.as<Text>().file(), &rule);
  }
  return files;
}

std::string version_of(const Source& source) {
  return fmt::format("{:016x}", hash_text(source.text));
}

/// On one line, in the order and with the spaces that a person would give it.
std::string line_of(const Json& value) {
  if (!value.is_structured()) return value.dump();
  std::vector<std::pair<int, std::string>> items;
  for (const auto& [key, item] : value.items()) {
    items.emplace_back(key == "id"       ? 0
                       : key == "points" ? 2
                                         : 1,
                       (value.is_object() ? Json(key).dump() + ": " : "") + line_of(item));
  }
  std::ranges::stable_sort(items, {}, &std::pair<int, std::string>::first);
  std::string text;
  for (const auto& [rank, item] : items) text += (text.empty() ? "" : ", ") + item;
  return value.is_object() ? '{' + text + '}' : '[' + text + ']';
}

}  // namespace

Json describe_road_files(const Program& program, Sources& sources) {
  Json files = Json::array();
  for (const auto& [name, rule] : road_files_of(program)) try {
      const Source& source = read_text(name, editable_limit, sources);
      Diagnostics warnings;
      if (!read_road_file(source, {}, warnings).crs.empty()) continue;
      Json presets = Json::array();
      for (const auto& [preset, road] : rule->presets) presets.push_back(preset);
      files.push_back({{"name", name},
                       {"version", version_of(source)},
                       {"town", rule->kind == Kind::streets ? Json(rule->name) : Json()},
                       {"presets", presets},
                       {"roads", LocatedJson(source).root["roads"]}});
    } catch (const std::exception&) {
      // It cannot be edited, and if it cannot be built either, the build says why.
    }
  return files;
}

const Source& find_road_file(const Program& program, const std::string& name,
                             const std::string& version, Sources& sources) {
  if (!road_files_of(program).contains(name))
    throw Problem("that is not one of this world's road files");
  const Source& source = read_text(name, editable_limit, sources);
  if (version_of(source) != version)
    throw Problem(fmt::format("{} has changed on the disk, and is left as it is", name));
  return source;
}

std::string with_roads(const Source& source, std::optional<std::size_t> index, const Json& roads) {
  LocatedJson json(source);
  const std::vector<Location>& starts = json.starts["roads"];
  const std::vector<std::uint32_t>& ends = json.ends["roads"];
  if (!json.openings.contains("roads") || (index && *index >= starts.size()))
    throw Problem("there is no such road");
  const std::string new_line = source.text.find("\r\n") != std::string::npos ? "\r\n  " : "\n  ";
  std::vector<std::string> lines;
  for (const Json& road : roads) lines.push_back(line_of(road));
  const std::string joined = fmt::format("{}", fmt::join(lines, ',' + new_line));

  std::string text = source.text;
  if (!index && !lines.empty()) {
    const std::uint32_t at = ends.empty() ? json.openings["roads"] : ends.back();
    text = spliced({&source, at, at}, (ends.empty() ? "" : ",") + new_line + joined);
  } else if (index) {
    Location run{&source, starts[*index].begin, ends[*index]};
    // A road that goes takes a comma with it.
    if (lines.empty() && *index + 1 < starts.size()) {
      run.end = starts[*index + 1].begin;
    } else if (lines.empty() && *index > 0) {
      run.begin = ends[*index - 1];
    }
    text = spliced(run, joined);
  }
  Diagnostics warnings;
  const Source trial{source.name, text, {}};
  for (const DrawnRoad& road : read_road_file(trial, {}, warnings).roads) check(road);
  return text;
}

}  // namespace wayside::preview
