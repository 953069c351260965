#pragma once

#include <functional>
#include <set>

#include "compiler/lower/graph_builder.hpp"
#include "compiler/lower/overloads.hpp"
#include "compiler/lower/scope.hpp"

namespace wayside {

/// Lowers a file's rules to nodes. A mistake is reported once and becomes the invalid node, which
/// passes through everything else in silence. Each group of methods has its own source file.
class Lowering {
 public:
  Lowering(Program& program, const Operators& operators, Modules& modules, const Module& entry,
           Diagnostics& diagnostics);

  /// Replaces a property's expression, as `--set` does. Comes before `lower_file`.
  void set(const std::string& setting, Sources& sources);
  void lower_file(const std::string& requested);

  /// A layer for each time that a `{ }` was lowered.
  [[nodiscard]] const std::deque<Layer>& layers() const { return layers_; }

 private:
  static constexpr NodeId invalid = GraphBuilder::invalid;

  /// The property or `let` whose expression is being lowered.
  struct Binding {
    Instance* self = nullptr;
    std::string_view name = {};
    std::string_view property = {};  ///< The name again; empty if it shadows a built-in property.
    std::uint64_t key = 0;           ///< The seed of its random values.
    std::uint64_t samples = 0;       ///< How many random values it has taken so far.
    bool whole = false;              ///< `random` gives whole numbers here.
    bool is_inherited = false;
    std::vector<LoopId> loops = {};
    std::vector<const Syntax*> functions = {};
    std::vector<Note> calls = {};
  };

  /// A rule or function at the top of a file.
  struct Export {
    const Syntax* item = nullptr;
    const Module* module = nullptr;
  };

  // lowering.cpp: the whole run, memoisation and errors
  using Subject = std::pair<Instance*, const Syntax*>;
  NodeId once(const Subject& subject, std::string_view name, const Location& used_at,
              const std::function<NodeId()>& work);
  NodeId definition(const Syntax& value, std::string_view name, const Scope& scope,
                    const Location& used_at, bool whole = false);
  void check_unused(const Names& lets, const Names& functions, const Scope& scope);
  void count_step(const Location& at);
  NodeId report(Diagnostic diagnostic);
  NodeId report(const Location& at, std::string message, std::string hint = {});

  // rules.cpp: inheritance
  NodeId named_rule(const Export& declared, const Location& used_at);
  NodeId root_rule(Kind kind);
  NodeId nested_rule(const Syntax& syntax, const Scope& scope);
  Instance* instance_of(NodeId node, const Syntax& written);
  NodeId instantiate(Rule rule, const Instance* parent, const Syntax& body, const Scope& around);
  void fill(Layer& layer, const Rule& rule);
  void add_param(Layer& layer, const Rule& rule, const Syntax& param);
  void assign(Layer& layer, const Rule& rule, const Syntax& name, const Syntax& value);
  void finish(Instance& instance);
  Property lowered(Instance& instance, const Declaration& declaration);
  void list_presets(Instance& network);

  // properties.cpp
  NodeId property(Instance& self, const Declaration& inherited, const Location& used_at);
  NodeId inherited(const Syntax& name, const Scope& scope);
  NodeId rule_member(NodeId rule, const Syntax& name);
  Type declared_type(const Declaration& declaration);
  NodeId constrain(NodeId value, Instance& self, const Declaration& declaration,
                   const Location& at);
  NodeId check_inputs(NodeId value, const Rule& rule, std::string_view name, const Location& at);
  static const Layer* setter_of(const Layer* layer, std::string_view name);

  // names.cpp
  NodeId name(const Syntax& name, const Scope& scope);
  enum class Skip : std::uint8_t { nothing, own_rule, built_ins };
  std::optional<NodeId> find_value(const Syntax& name, const Scope& scope,
                                   Skip skip = Skip::nothing);
  std::optional<NodeId> find_local(const Syntax& name, const Scope& scope, bool is_outer);
  std::optional<NodeId> find_in_file(const Syntax& name, const Module& module);
  Export find_export(std::string_view name, const Location& at, const Module& module,
                     Names Module::*table);
  Export find_imported(std::string_view name, const Location& at, const Module& module,
                       Names Module::*table);
  static const Module* find_alias(const Syntax& base, const Scope& scope);
  NodeId member(const Syntax& syntax, const Scope& scope);
  NodeId context_field(NodeId context, const Syntax& name);
  NodeId unknown(std::string_view what, const Syntax& name, const Scope& scope,
                 const std::vector<std::string>& known);
  [[nodiscard]] std::vector<std::string> names_in(const Scope& scope, bool functions) const;
  Scope with_local(Scope scope, std::string_view name, NodeId node);

  // expressions.cpp
  NodeId expression(const Syntax& syntax, const Scope& scope);
  NodeId by_tag(const Syntax& syntax, const Scope& scope);
  NodeId apart(const Syntax& syntax, const Scope& scope);
  NodeId literal(const Syntax& syntax);
  NodeId list(const Syntax& syntax, const Scope& scope);
  NodeId comprehension(const Syntax& syntax, const Syntax* clause, const Scope& scope);
  NodeId condition(const Syntax& syntax, const Scope& scope);
  NodeId choice(const Syntax& syntax, const Scope& scope);
  NodeId binary(const Syntax& syntax, const Scope& scope);
  NodeId equality(const Syntax& syntax, const Arguments& sides);
  std::optional<Type> common_type(const Arguments& values, std::string_view what);
  NodeId convert(NodeId value, const Type& wanted, const Location& at);
  NodeId expect(const Argument& value, const Type& wanted, std::string_view what);

  // calls.cpp
  NodeId call(const Syntax& syntax, const Scope& scope, const Syntax* piped);
  NodeId call_function(const Syntax& function, Scope inside, const Arguments& arguments,
                       const Location& at);
  NodeId call_operator(std::string_view name, const Arguments& arguments, const Location& at);
  NodeId fallback(const Parameter& parameter, const Location& at);
  NodeId random_key(const Location& at);
  Argument argument(const Syntax& syntax, NodeId node, const Syntax* name = nullptr);

  Program& program_;
  GraphBuilder graph_;
  Modules& modules_;
  const Module& entry_;
  Diagnostics& diagnostics_;

  std::deque<Instance> instances_;
  std::deque<Instance*> queue_;  ///< Rules whose properties are yet to be lowered.
  std::deque<Layer> layers_;
  std::deque<Local> locals_;
  std::deque<Tree> settings_;
  std::vector<Export> set_rules_;
  std::multimap<const Syntax*, const Syntax*> settings_by_body_;
  std::map<const Rule*, Instance*> instance_by_rule_;
  std::map<std::string, int> identity_counts_;
  std::map<std::tuple<const Syntax*, const Source*, std::uint32_t, int>, const Constraint*>
      constraints_;

  Binding binding_;
  Finished finished_;  ///< Of what stands at the top of a file, outside any rule.
  std::vector<std::pair<Subject, std::string_view>> in_progress_;
  std::set<const Syntax*> called_;
  std::set<std::tuple<const Source*, std::uint32_t, std::string>> reported_;
  std::size_t steps_ = 0;
  int depth_ = 0;
};

}  // namespace wayside
