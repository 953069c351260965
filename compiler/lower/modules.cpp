#include "compiler/lower/modules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/lower/literals.hpp"
#include "compiler/lower/shipped.hpp"
#include "runtime/formats/files/files.hpp"

namespace wayside {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t import_depth_limit = 64;

/// Parsed once in a process, since an editor or an engine compiles again and again.
const Tree& shipped_tree(const std::string& name, std::string_view text, Diagnostics& diagnostics) {
  static std::mutex mutex;
  static Sources sources;
  static std::map<std::string, Tree> trees;
  const std::scoped_lock lock(mutex);
  if (!trees.contains(name))
    trees.emplace(name, parse_file(sources.add({name, std::string(text), {}, true}), diagnostics));
  return trees.at(name);
}

}  // namespace

void declare(Names& names, const Syntax& name, const Syntax& item, Diagnostics& diagnostics) {
  if (const auto [earlier, is_new] = names.emplace(name.text(), &item); !is_new) {
    diagnostics.push_back({name.location,
                           fmt::format("`{}` is defined twice", name.text()),
                           {},
                           {{earlier->second->location, "it is first defined here"}}});
  }
}

Modules::Modules(std::vector<fs::path> include_folders, Sources& sources, Diagnostics& diagnostics,
                 std::map<fs::path, std::string> unsaved)
    : include_folders_(std::move(include_folders)),
      unsaved_(std::move(unsaved)),
      sources_(sources),
      diagnostics_(diagnostics) {
  for (const ShippedFile& file : shipped_files()) {
    if (file.name.starts_with("stdlib/")) stdlib_.push_back(load_shipped(file.name, {}));
  }
}

std::vector<const Module*> Modules::all_shipped() {
  std::vector<const Module*> all;
  for (const ShippedFile& file : shipped_files()) all.push_back(load_shipped(file.name, {}));
  return all;
}

const Module* Modules::known(const std::string& key, const Location& asked_at) const {
  if (loading_.size() > import_depth_limit) {
    throw Error(asked_at, fmt::format("imports are nested more than {} deep", import_depth_limit));
  }
  const auto found = modules_.find(key);
  if (found == modules_.end()) return nullptr;
  auto step = std::ranges::find(loading_, &found->second);
  if (step == loading_.end()) return &found->second;
  std::string cycle;
  for (; step != loading_.end(); ++step) cycle += (*step)->source().name + " -> ";
  throw Error(asked_at, fmt::format("import cycle: {}{}", cycle, found->second.source().name),
              "move what they share into a file of its own");
}

const Module& Modules::load(const fs::path& file, const fs::path& library,
                            const Location& asked_at) {
  std::error_code left_to_the_reader;
  const fs::path real_library = library.empty() ? library : fs::canonical(library);
  blaming(asked_at, [&] { require_in_library(file, real_library); });
  const std::string key = fs::weakly_canonical(file, left_to_the_reader);
  if (const Module* module = known(key, asked_at)) return *module;
  Source& source = blaming(asked_at, [&]() -> Source& {
    const auto text = unsaved_.find(key);
    if (text == unsaved_.end()) return read_text(file, rule_file_limit, sources_);
    sources_.note_input(file);
    return sources_.add({file.string(), text->second, file.parent_path()});
  });
  source.library = real_library;
  return add(key, trees_.emplace_back(parse_file(source, diagnostics_)));
}

const Module* Modules::load_shipped(std::string_view name, const Location& asked_at) {
  const auto file = std::ranges::find(shipped_files(), name, &ShippedFile::name);
  if (file == shipped_files().end()) return nullptr;
  const std::string key = fmt::format("<wayside>/{}", name);
  if (const Module* module = known(key, asked_at)) return module;
  return &add(key, shipped_tree(key, file->text, diagnostics_));
}

const Module& Modules::add(const std::string& key, const Tree& tree) {
  Module& module = modules_.emplace(key, Module{tree}).first->second;
  loading_.push_back(&module);
  Names values;
  for (const Syntax& item : module.tree.root.children) {
    if (item.tag == Tag::import) {
      add_import(module, item);
    } else if (item.tag == Tag::function) {
      declare(module.functions, item.name(), item, diagnostics_);
    } else if (item.tag == Tag::let) {
      declare(values, item.name(), item, diagnostics_);
      module.lets.emplace(item.name().text(), &item);
    } else if (item.tag == Tag::broken) {
      module.has_gaps = true;
    } else if (module.source().shipped && item.kind().text() == "kind") {
      kinds_[item.name().text()] = {&item, &module};
    } else {
      declare(values, item.name(), item, diagnostics_);
      module.rules.emplace(item.name().text(), &item);
    }
  }
  loading_.pop_back();
  return module;
}

const Module& Modules::find_import(const Syntax& literal) {
  std::string name = read_string(literal);
  const bool is_local = name.starts_with("./") || name.starts_with("../") || name.starts_with('/');
  if (!has_extension(name, ".way")) name += ".way";
  const Source& importer = *literal.location.source;
  const fs::path beside = (importer.folder / name).lexically_normal();
  if (is_local) return load(beside, importer.library, literal.location);

  std::error_code absent;
  for (const fs::path& folder : include_folders_) {
    // A fork that has a shipped library's name may import the original.
    if (!importer.shipped && fs::exists(folder / name, absent) &&
        !fs::equivalent(folder / name, importer.name, absent)) {
      return load(folder / name, "." / folder, literal.location);
    }
  }
  if (const Module* module = load_shipped("rules/" + name, literal.location)) return *module;

  std::vector<std::string> libraries;
  for (const ShippedFile& file : shipped_files()) {
    if (file.name.starts_with("rules/")) libraries.push_back(fs::path(file.name).stem());
  }
  throw Error(
      literal.location,
      fmt::format("there is no library `{}` in an -I folder or among the shipped ones", name),
      fs::exists(beside, absent) ? fmt::format("for the file beside this one, write \"./{}\"", name)
                                 : suggest(fs::path(name).stem().string(), libraries));
}

void Modules::add_import(Module& module, const Syntax& item) {
  try {
    const Module& imported = find_import(item.path());
    module.has_gaps |= imported.has_gaps;
    if (!item.alias().is_given()) {
      module.imports.push_back(&imported);
      for (const Names* names : {&imported.rules, &imported.functions}) {
        for (const auto& [name, defined] : *names) module.imported.emplace(name, &imported);
      }
    } else if (!module.aliases.emplace(item.alias().text(), &imported).second) {
      throw Error(item.alias().location,
                  fmt::format("two imports are named `{}`", item.alias().text()));
    }
  } catch (const Error& error) {
    diagnostics_.push_back(error.diagnostic);
    module.has_gaps = true;
  }
}

}  // namespace wayside
