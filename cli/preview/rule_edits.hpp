#pragma once

#include <nlohmann/json.hpp>

#include "cli/preview/curve_edits.hpp"
#include "compiler/lower/analysis.hpp"

namespace wayside::preview {

/// Each rule that is written in a file of the user's, with what a slider needs of each property.
nlohmann::json describe_rules(const Analysis& analysis);

/// By the `id` that `describe_rules` gives it. Throws an `Error` if it is gone.
const Layer& find_layer(const Analysis& analysis, const std::string& id);

/// The text of a rule's file with one expression replaced, or one item added. Throws an `Error` if
/// the property is not written as `was`, if comments would go, or `text` is not one expression.
std::string with_property(const Layer& layer, const std::string& name, const std::string& was,
                          const std::string& text);

struct CurveChange {
  std::string expression;
  std::string file_text;
};

/// The same for one key of a curve.
CurveChange with_curve_key(const Program& program, const Layer& layer, const std::string& name,
                           const std::string& was, const KeyEdit& edit);

}  // namespace wayside::preview
