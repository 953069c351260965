#include "runtime/formats/diagnostic_json.hpp"

#include <nlohmann/json.hpp>

namespace wayside {
namespace {

using Json = nlohmann::ordered_json;

Json located(Json json, const Location& location) {
  if (location.source == nullptr) return json;
  const LineColumn start = line_column(location);
  const LineColumn end = line_column({location.source, location.end, location.end});
  json.update({{"file", location.source->name},
               {"line", start.line},
               {"column", start.column},
               {"end_line", end.line},
               {"end_column", end.column}});
  return json;
}

}  // namespace

std::string as_json(const Diagnostic& diagnostic) {
  Json json = located({{"severity", diagnostic.severity == Severity::error ? "error" : "warning"},
                       {"message", diagnostic.message}},
                      diagnostic.location);
  if (!diagnostic.hint.empty()) json["hint"] = diagnostic.hint;
  for (const Note& note : diagnostic.notes)
    json["notes"].push_back(located({{"message", note.message}}, note.location));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wayside
