#pragma once

#include <deque>
#include <map>

#include "compiler/syntax/tree.hpp"

namespace wayside {

using Names = std::map<std::string_view, const Syntax*>;

/// Adds an item under its name, or reports that the name is taken.
void declare(Names& names, const Syntax& name, const Syntax& item, Diagnostics& diagnostics);

/// A parsed file with its imports resolved.
struct Module {
  const Tree& tree;
  Names rules = {};
  Names lets = {};
  Names functions = {};
  std::vector<const Module*> imports = {};
  /// For the name of each imported rule or function, the files that define it.
  std::multimap<std::string_view, const Module*> imported = {};
  std::map<std::string_view, const Module*> aliases = {};
  /// An import or a whole item could not be read. It may have defined any name, so unknown names
  /// are not reported.
  bool has_gaps = false;

  [[nodiscard]] const Source& source() const { return *tree.root.location.source; }
};

inline constexpr std::size_t rule_file_limit = std::size_t{16} << 20U;  // bytes

/// Finds, reads and parses each file once.
class Modules {
 public:
  Modules(std::vector<std::filesystem::path> include_folders, Sources& sources,
          Diagnostics& diagnostics, std::map<std::filesystem::path, std::string> unsaved = {});

  /// With a `library`, the file and all that it reads must lie beneath that folder.
  const Module& load(const std::filesystem::path& file, const std::filesystem::path& library,
                     const Location& asked_at = {});
  [[nodiscard]] const std::vector<const Module*>& stdlib() const { return stdlib_; }

  std::vector<const Module*> all_shipped();

  /// The `kind` item that declares a kind's properties, and the file that it is in.
  [[nodiscard]] std::pair<const Syntax*, const Module*> kind(std::string_view name) const {
    return kinds_.at(name);
  }

 private:
  const Module* known(const std::string& key, const Location& asked_at) const;
  const Module& add(const std::string& key, const Tree& tree);
  const Module* load_shipped(std::string_view name, const Location& asked_at);
  const Module& find_import(const Syntax& literal);
  void add_import(Module& module, const Syntax& item);

  std::vector<std::filesystem::path> include_folders_;
  std::map<std::filesystem::path, std::string> unsaved_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  std::deque<Tree> trees_;  ///< Of the user's files.
  std::map<std::string, Module> modules_;
  std::vector<const Module*> loading_;
  std::vector<const Module*> stdlib_;
  std::map<std::string_view, std::pair<const Syntax*, const Module*>> kinds_;
};

}  // namespace wayside
