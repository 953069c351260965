#include "cli/preview/editing.hpp"

#include <fmt/format.h>

#include "cli/commands/text_files.hpp"
#include "cli/preview/road_edits.hpp"
#include "cli/preview/rule_edits.hpp"
#include "runtime/build/build.hpp"
#include "runtime/formats/graph_file.hpp"

namespace wayside::preview {
namespace {

/// The files as they are now.
struct Project {
  explicit Project(const CompileOptions& input) : analysis(input, sources, diagnostics) {
    if (!analysis.is_sound)
      throw Error(diagnostics.front().message +
                  (diagnostics.front().hint.empty() ? "" : "; " + diagnostics.front().hint));
  }

  Sources sources;
  Diagnostics diagnostics;
  Analysis analysis;
};

/// The page has nothing to show of rules that do not compile, and so could not mend them.
void check_compiles(CompileOptions input, const std::filesystem::path& file, std::string text) {
  input.unsaved[std::filesystem::weakly_canonical(file)] = std::move(text);
  const Project must_compile(input);
}

bool compiles(const CompileOptions& input) {
  Sources sources;
  Diagnostics diagnostics;
  return compile(input, sources, diagnostics) != nullptr;
}

std::string name_to_build(const Program& program) {
  try {
    return rule_to_build(program).name;
  } catch (const Error&) {
    return {};  // the build says why
  }
}

}  // namespace

Editing::Json Editing::describe() const {
  Project project(input_);
  return {{"rule", name_to_build(*project.analysis.program)},
          {"rules", describe_rules(project.analysis)},
          {"road_files", describe_road_files(*project.analysis.program, project.sources)}};
}

std::string Editing::graph(const Json& request) const {
  const Project project(input_);
  return graph_as_json(
      *project.analysis.program,
      std::array<const Rule*, 1>{find_layer(project.analysis, request.at("rule")).owner->rule});
}

const Layer& Editing::layer_as_seen(const Analysis& analysis, const Json& request) const {
  const Layer& layer = find_layer(analysis, request.at("rule"));
  const Source& source = *layer.body->location.source;
  if (const Json version = request.value("version", Json());
      !version.is_null() && !own_versions_.lead_from(version, source))
    throw changed_on_disk(source.name);
  return layer;
}

void Editing::set_property(const Json& request) {
  const std::scoped_lock lock(mutex_);
  const Project project(input_);
  const Layer& layer = layer_as_seen(project.analysis, request);
  const Source& source = *layer.body->location.source;
  std::string after =
      with_property(layer, request.at("property"), request.at("was"), request.at("text"));
  check_compiles(input_, source.name, after);
  apply(source, std::move(after), request.value("goes_on", false));
}

std::string Editing::set_curve_key(const Json& request) {
  const std::scoped_lock lock(mutex_);
  const Project project(input_);
  const Layer& layer = layer_as_seen(project.analysis, request);
  const Source& source = *layer.body->location.source;
  KeyEdit edit{.index = request.at("index"), .is_new = request.value("is_new", false)};
  if (const Json& key = request.at("key"); !key.is_null())
    edit.key = CurveKey{key.at(0), key.at(1)};
  CurveChange change = with_curve_key(*project.analysis.program, layer, request.at("property"),
                                      request.at("was"), edit);
  check_compiles(input_, source.name, change.file_text);
  apply(source, std::move(change.file_text));
  return change.expression;
}

std::size_t Editing::set_roads(const Json& request) {
  const std::scoped_lock lock(mutex_);
  Project project(input_);
  const Source& source = find_road_file(*project.analysis.program, request.at("file"),
                                        request.at("version"), project.sources);
  apply(source,
        with_roads(source,
                   request.at("index").is_null() ? std::nullopt
                                                 : std::optional<std::size_t>(request["index"]),
                   request.at("roads")));
  return change_count_;
}

void Editing::undo() {
  const std::scoped_lock lock(mutex_);
  if (changes_.empty()) throw Error("there is nothing to undo");
  // Another file may have lost what the earlier text names.
  if (compiles(input_)) check_compiles(input_, changes_.back().file, changes_.back().before);
  undo_last();
}

bool Editing::take_back(std::size_t number) {
  const std::scoped_lock lock(mutex_);
  if (changes_.empty() || changes_.back().number != number) return false;
  undo_last();
  return true;
}

void Editing::apply(const Source& source, std::string after, bool goes_on) {
  constexpr std::size_t longest_history = 100;
  if (after.size() > source.text.size() && after.size() + 3 > editable_limit)  // with a BOM
    throw Error(fmt::format("{} would be larger than the limit of {} MiB", source.name,
                            editable_limit >> 20U));
  write(source.name, source.text, after);
  if (!goes_on || changes_.empty() || changes_.back().file != source.name ||
      changes_.back().after != source.text)
    changes_.push_back({++change_count_, source.name, source.text, {}});
  changes_.back().after = std::move(after);
  if (changes_.size() > longest_history) changes_.pop_front();
}

void Editing::undo_last() {
  write(changes_.back().file, changes_.back().after, changes_.back().before);
  changes_.pop_back();
}

void Editing::write(const std::filesystem::path& file, const std::string& before,
                    const std::string& after) {
  replace_text(file, before, after);
  own_versions_.note(file, before, after);
}

}  // namespace wayside::preview
