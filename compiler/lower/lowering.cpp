#include "compiler/lower/lowering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/geometry/random.hpp"

namespace wayside {
namespace {

constexpr std::size_t step_limit = 2'000'000;
constexpr std::size_t mistake_limit = 100;
constexpr int depth_limit = 1000;

}  // namespace

Lowering::Lowering(Program& program, const Operators& operators, Modules& modules,
                   const Module& entry, Diagnostics& diagnostics)
    : program_(program),
      graph_(program, operators),
      modules_(modules),
      entry_(entry),
      diagnostics_(diagnostics) {
  program.source = &entry.source();
}

void Lowering::set(const std::string& setting, Sources& sources) {
  Source& source = sources.add({"--set", setting, entry_.source().folder});
  const Syntax& root = settings_.emplace_back(parse_setting(source, diagnostics_)).root;
  if (root.tag == Tag::broken) return;
  const Syntax& path = root.name().base();
  const Syntax& name = path.tag == Tag::member ? path.name() : path;
  const Module* file = path.tag == Tag::member ? find_alias(path.base(), {&entry_}) : &entry_;
  if (file == nullptr) {
    report(path.location, "--set reaches only the properties of named rules",
           "give the inner rule a name, or set it as a whole");
    return;
  }
  const Export rule = find_export(name.text(), name.location, *file, &Module::rules);
  if (rule.item == nullptr) {
    unknown("rule", name, {file}, names_in({file}, false));
    return;
  }
  if (!rule.module->source().shipped) source.folder = rule.module->source().folder;
  settings_by_body_.emplace(&rule.item->body(), &root);
  set_rules_.push_back(rule);
}

void Lowering::lower_file(const std::string& requested) {
  const auto rule_of = [&](NodeId node) { return graph_[node].value.as<const Rule*>(); };
  for (const Syntax& item : entry_.tree.root.children) {
    if (item.tag != Tag::rule) continue;
    if (const Rule* rule = rule_of(named_rule({&item, &entry_}, item.name().location)))
      program_.declared.push_back(rule);
  }
  for (const Export& rule : set_rules_) named_rule(rule, {});
  if (!requested.empty()) {
    const Location start{&entry_.source()};
    if (const Export rule = find_export(requested, start, entry_, &Module::rules);
        rule.item != nullptr) {
      program_.requested = rule_of(named_rule(rule, start));
    } else if (!entry_.has_gaps) {
      report(start, fmt::format("there is no rule `{}` in this file or its imports", requested),
             suggest(requested, names_in({&entry_}, false)));
    }
  }
  if (std::ranges::count(program_.rules, Kind::bridge, &Rule::kind) > 0) {
    for (const Kind kind : {Kind::terrain, Kind::road}) {
      program_.plain[kind] = rule_of(root_rule(kind));
      queue_.push_back(instance_by_rule_.at(program_.plain[kind]));
    }
  }
  // Finishing one rule may add others.
  for (bool file_is_checked = false; !file_is_checked || !queue_.empty();) {
    if (queue_.empty()) {
      check_unused(entry_.lets, entry_.functions, {&entry_});
      file_is_checked = true;
    } else {
      finish(*queue_.front());
      queue_.pop_front();
    }
  }
}

NodeId Lowering::once(const Subject& subject, std::string_view name, const Location& used_at,
                      const std::function<NodeId()>& work) {
  Finished& finished = subject.first != nullptr ? subject.first->finished : finished_;
  if (const auto done = finished.find(subject.second); done != finished.end()) return done->second;
  auto step = std::ranges::find(in_progress_, subject, &decltype(in_progress_)::value_type::first);
  if (step != in_progress_.end()) {
    std::vector<std::string_view> cycle;
    for (; step != in_progress_.end(); ++step) {
      if (cycle.empty() || cycle.back() != step->second) cycle.push_back(step->second);
    }
    return report(used_at, fmt::format("`{0}` depends on itself: {1} -> {0}", name,
                                       fmt::join(cycle, " -> ")));
  }
  in_progress_.emplace_back(subject, name);
  count_step(used_at);
  const NodeId node = work();
  in_progress_.pop_back();
  finished.emplace(subject.second, node);
  return node;
}

NodeId Lowering::definition(const Syntax& value, std::string_view name, const Scope& scope,
                            const Location& used_at, bool whole) {
  return once({scope.self, &value}, name, used_at, [&] {
    std::uint64_t key = hash_text(name);
    const bool is_namesake = scope.layer != nullptr && scope.layer->shadows(name);
    if (scope.self != nullptr) {
      key = mix_keys(key, hash_text(scope.self->rule->identity));
      // An expression read through `super` gets other random values than its override.
      for (const Layer* layer = setter_of(scope.self->top, name);
           layer != nullptr && layer != scope.layer; layer = setter_of(layer->parent, name)) {
        if (is_namesake && layer->declarations.at(name).generation > 0) break;
        key = mix_keys(key, hash_text("super"));
      }
    }
    Binding outer = std::exchange(binding_, {.self = scope.self,
                                             .name = name,
                                             .property = is_namesake ? "" : name,
                                             .key = key,
                                             .whole = whole});
    binding_.is_inherited = scope.self != nullptr && scope.layer != scope.self->top;
    const NodeId node = expression(value, scope);
    binding_ = std::move(outer);
    return node;
  });
}

void Lowering::check_unused(const Names& lets, const Names& functions, const Scope& scope) {
  for (const auto& [name, let] : lets) definition(let->value(), name, scope, let->location);
  for (const auto& [name, function] : functions) {
    if (called_.contains(function)) continue;
    // Units are checked at each call, but names can be checked without one.
    Arguments unknowns;
    for (const Syntax& parameter : function->parameters().children)
      unknowns.push_back(argument(parameter, invalid));
    call_function(*function, scope, unknowns, {});
  }
}

void Lowering::count_step(const Location& at) {
  if (++steps_ > step_limit) {
    throw Error(at, fmt::format("these rules expand to more than {} steps", step_limit));
  }
  if (depth_ + static_cast<int>(in_progress_.size()) > depth_limit) {
    throw Error(at, fmt::format("this value is more than {} steps deep", depth_limit));
  }
}

NodeId Lowering::report(Diagnostic diagnostic) {
  const Location at = diagnostic.location;
  if (!reported_.emplace(at.source, at.begin, diagnostic.message).second) return invalid;
  if (reported_.size() > mistake_limit)
    throw Error(at, "too many mistakes; the rest are not shown");

  std::vector<Note> causes(binding_.calls.rbegin(), binding_.calls.rend());
  if (binding_.is_inherited) {
    causes.push_back({binding_.self->rule->location,
                      fmt::format("as inherited by `{}`", binding_.self->rule->name)});
  }
  const auto cause = std::ranges::find_if(causes, [](const Note& note) {
    return note.location.source != nullptr && !note.location.source->shipped;
  });
  if (cause != causes.end()) {
    if (at.source != nullptr && at.source->shipped) {
      blame(diagnostic, cause->location);
    } else {
      diagnostic.notes.push_back(*cause);
    }
  }
  diagnostics_.push_back(std::move(diagnostic));
  return invalid;
}

NodeId Lowering::report(const Location& at, std::string message, std::string hint) {
  return report({at, std::move(message), std::move(hint)});
}

}  // namespace wayside
