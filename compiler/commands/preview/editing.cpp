#include "compiler/commands/preview/editing.hpp"

#include <fmt/format.h>

#include "compiler/commands/preview/road_edits.hpp"
#include "compiler/commands/preview/rule_edits.hpp"
#include "compiler/commands/text_files.hpp"
#include "runtime/formats/graph_file.hpp"

namespace wayside::preview {
namespace {

/// The files as they are now.
struct Project {
  explicit Project(const CompileOptions& input) : analysis(input, sources, diagnostics) {
    if (!analysis.is_sound)
      throw Problem(diagnostics.front().message +
                    (diagnostics.front().hint.empty() ? "" : "; " + diagnostics.front().hint));
  }

  Sources sources;
  Diagnostics diagnostics;
  Analysis analysis;
};

}  // namespace

Editing::Json Editing::describe() const {
  Project project(input_);
  return {{"rules", describe_rules(project.analysis)},
          {"road_files", describe_road_files(*project.analysis.program, project.sources)}};
}

std::string Editing::graph(const Json& request) const {
  const Project project(input_);
  return graph_as_json(
      *project.analysis.program,
      std::array<const Rule*, 1>{find_layer(project.analysis, request.at("rule")).owner->rule});
}

void Editing::set_property(const Json& request) {
  const std::scoped_lock lock(mutex_);
  const Project project(input_);
  const Layer& layer = find_layer(project.analysis, request.at("rule"));
  const Source& source = *layer.body->location.source;
  std::string after =
      with_property(layer, request.at("property"), request.at("was"), request.at("text"));
  CompileOptions trial = input_;
  trial.unsaved[std::filesystem::weakly_canonical(source.name)] = after;
  const Project must_compile(trial);
  apply(source, std::move(after), request.value("goes_on", false));
}

void Editing::set_roads(const Json& request) {
  const std::scoped_lock lock(mutex_);
  Project project(input_);
  const Source& source = find_road_file(*project.analysis.program, request.at("file"),
                                        request.at("version"), project.sources);
  apply(source,
        with_roads(source,
                   request.at("index").is_null() ? std::nullopt
                                                 : std::optional<std::size_t>(request["index"]),
                   request.at("roads")));
}

void Editing::apply(const Source& source, std::string after, bool goes_on) {
  constexpr std::size_t longest_history = 100;
  replace_text(source.name, source.text, after);
  if (!goes_on || changes_.empty() || changes_.back().after != source.text)
    changes_.push_back({source.name, source.text, {}});
  changes_.back().after = std::move(after);
  if (changes_.size() > longest_history) changes_.pop_front();
}

void Editing::undo() {
  const std::scoped_lock lock(mutex_);
  if (changes_.empty()) throw Problem("there is nothing to undo");
  replace_text(changes_.back().file, changes_.back().after, changes_.back().before);
  changes_.pop_back();
}

}  // namespace wayside::preview
