#include "cli/preview/road_edits.hpp"

#include "cli/commands/text_files.hpp"
#include "cli/preview/json_edits.hpp"
#include "cli/preview/versions.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/files/located_json.hpp"
#include "runtime/formats/vector/road_file.hpp"
#include "runtime/graph/rules.hpp"

namespace wayside::preview {
namespace {

using Json = nlohmann::json;

std::map<std::string, const Rule*> road_files_of(const Program& program) {
  std::map<std::string, const Rule*> files;
  for (const Rule& rule : program.rules) {
    if ((rule.kind != Kind::network && rule.kind != Kind::streets) || rule.properties.empty())
      continue;
    const auto file =
        rule.kind == Kind::network ? NetworkRule(rule).source() : StreetsRule(rule).edits();
    const Node& name = program.nodes[file.property->node];
    if (name.form != Form::constant || name.value.is_none() ||
        !name.value.as<Text>().is_permitted_file() || is_osm_file(name.value.as<Text>().file()))
      continue;
    if (rule.kind == Kind::streets || !NetworkRule(rule).crs().is_set())
      files.emplace(name.value.as<Text>().file(), &rule);
  }
  return files;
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
                       {"version", version_of(source.text)},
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
    throw Error("that is not one of this world's road files");
  const Source& source = read_text(name, editable_limit, sources);
  if (version_of(source.text) != version) throw changed_on_disk(name);
  return source;
}

std::string with_roads(const Source& source, std::optional<std::size_t> index, const Json& roads) {
  const Json list = LocatedJson(source).root.at("roads");
  const std::size_t first = index.value_or(list.size());
  if (!roads.is_array() || (index && first >= list.size())) throw Error("there is no such road");
  const Source trial{source.name, with_json_items(source.text, "roads", list, index, roads), {}};
  // Only these, so that a mistake in another road does not stand in the way.
  Diagnostics warnings;
  const RoadFile file = read_road_file(trial, {}, warnings);
  for (std::size_t i = 0; i < roads.size(); ++i) check(file.roads.at(first + i));
  return trial.text;
}

}  // namespace wayside::preview
