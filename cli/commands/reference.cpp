#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "compiler/lower/modules.hpp"
#include "runtime/operators/all_operators.hpp"

namespace wayside {
namespace {

/// Source text on one line of a table.
std::string code(std::string_view text) {
  constexpr std::size_t longest = 70;
  if (text.find('\n') != std::string_view::npos || text.size() > longest) return "a formula";
  std::string cell;
  for (const char c : text) cell += c == '|' ? std::string("\\|") : std::string(1, c);
  return cell.empty() ? cell : '`' + cell + '`';
}

std::string param_table(const Syntax& rule, const Module& module) {
  std::string rows;
  for (const Syntax& item : rule.body().children) {
    if (item.tag != Tag::param) continue;
    rows += fmt::format("| `{}` | {} | {} | {} | {} |\n", item.name().text(),
                        code(item.type().text()), code(item.value().text()),
                        code(item.bounds().text()), module.tree.doc_of(item));
  }
  return rows.empty()
             ? rows
             : "\n| Property | Type | Default | Bounds | Meaning |\n|---|---|---|---|---|\n" + rows;
}

std::string kinds(const Modules& modules) {
  std::string page = "\n## Kinds\n";
  for (const std::string_view name : kind_names) {
    const auto [item, module] = modules.kind(name);
    page += fmt::format("\n### {}\n\n{}\n{}", name, module->tree.doc_of(*item),
                        param_table(*item, *module));
  }
  return page;
}

std::string contexts() {
  std::string page = "\n## Contexts\n\n| Name | Type | Meaning |\n|---|---|---|\n";
  for (const InputDeclaration& input : input_declarations) {
    if (!input.doc.empty())
      page += fmt::format("| `{}` | `{}` | {} |\n", input.name, input.type, input.doc);
  }
  return page;
}

std::string operators() {
  std::string page =
      "\n## Functions and members\n\nA default without a unit is in metres or radians.\n\n| Form | "
      "Gives | Meaning |\n|---|---|---|\n";
  for (const Operator& op : all_operators()) {
    if (op.doc.empty()) continue;
    std::vector<std::string> parameters;
    for (const Parameter& parameter : op.parameters) {
      if (!parameter.is_hidden())
        parameters.push_back(fmt::format(
            "{}{}{}", parameter.name, parameter.fallback.empty() ? "" : " = ", parameter.fallback));
    }
    const std::string form = op.name.starts_with('.')
                                 ? parameters.front() + std::string(op.name)
                                 : fmt::format("{}({})", op.name, fmt::join(parameters, ", "));
    page += fmt::format("| `{}` | {} | {} |\n", form, describe(op.result), op.doc);
  }
  return page;
}

/// Those of a file's rules and functions that have documentation.
std::string library(const Module& module) {
  std::string functions;
  std::string rules;
  for (const Syntax& item : module.tree.root.children) {
    const std::string doc = module.tree.doc_of(item);
    if (item.tag == Tag::function && !doc.empty())
      functions += fmt::format("- `{}{}`: {}\n", item.name().text(), item.parameters().text(), doc);
    if (item.tag != Tag::rule || item.kind().text() == "kind") continue;
    rules += fmt::format("\n`{} {}`{}{}\n{}", item.kind().text(), item.name().text(),
                         doc.empty() ? "" : ": ", doc, param_table(item, module));
  }
  if (functions.empty() && rules.empty()) return {};
  const std::string& name = module.source().name;
  return fmt::format("\n### {}\n{}{}{}", name.substr(name.find('/') + 1),
                     functions.empty() ? "" : "\n", functions, rules);
}

}  // namespace

ExitStatus run_reference(const Streams& streams) {
  Sources sources;
  Diagnostics diagnostics;
  Modules modules({}, sources, diagnostics);
  streams.out << "# Reference\n\n`wayside reference` prints this page from the declarations that "
                 "the compiler checks against.\n"
              << kinds(modules) << contexts() << operators()
              << "\n## Shipped files\n\n`stdlib/` is always in scope. A file of `rules/` is "
                 "imported by its name, as in `import \"roads\"`. Where no type is given, it is "
                 "that of the default.\n";
  for (const Module* module : modules.all_shipped()) streams.out << library(*module);
  return streams.out.flush() ? succeeded : bad_input;
}

}  // namespace wayside
