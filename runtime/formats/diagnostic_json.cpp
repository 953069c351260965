#include "runtime/formats/diagnostic_json.hpp"

#include <nlohmann/json.hpp>

#include "runtime/schema/line_counter.hpp"

namespace wayside {
namespace {

using Json = nlohmann::ordered_json;

Json located(Json json, const Location& location, LineCounter& lines) {
  if (location.source == nullptr) return json;
  const LineColumn start = lines.at(*location.source, location.begin);
  const LineColumn end = lines.at(*location.source, location.end);
  json.update({{"file", location.source->name},
               {"line", start.line},
               {"column", start.column},
               {"end_line", end.line},
               {"end_column", end.column}});
  return json;
}

std::string line_of(const Diagnostic& diagnostic, LineCounter& lines) {
  Json json = located({{"severity", diagnostic.severity == Severity::error ? "error" : "warning"},
                       {"message", diagnostic.message}},
                      diagnostic.location, lines);
  if (!diagnostic.hint.empty()) json["hint"] = diagnostic.hint;
  for (const Note& note : diagnostic.notes)
    json["notes"].push_back(located({{"message", note.message}}, note.location, lines));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string as_json(const Diagnostics& diagnostics) {
  LineCounter lines;
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += line_of(diagnostic, lines);
  return text;
}

}  // namespace wayside
