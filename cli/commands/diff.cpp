#include <fmt/format.h>

#include <mutex>

#include "cli/commands/reporting.hpp"
#include "runtime/bind/rule_digests.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/gltf/glb.hpp"
#include "runtime/formats/graph_file.hpp"
#include "runtime/formats/output/sink.hpp"

namespace wayside {
namespace fs = std::filesystem;
namespace {

struct Setting {
  std::string shown;
  Key digest;
  bool is_plain;  ///< A number, whose text says it all.
};

using Settings = std::map<std::string, Setting>;  ///< By property.

/// One side of a comparison.
struct Version {
  std::map<std::string, Settings> rules;
  std::map<std::string, Key> chunks;
};

/// Keeps a hash of each chunk's file.
class ChunkHashes final : public Sink {
 public:
  explicit ChunkHashes(std::map<std::string, Key>& hashes) : hashes_(hashes) {}

  void start(std::size_t /*chunk_count*/) override {}
  [[nodiscard]] bool is_folder() const override { return false; }
  void add_chunk(std::size_t /*number*/, const Chunk& chunk) override {
    if (chunk.contents().nodes.empty()) return;
    const Key hash = hash_text(glb_of(chunk, false));
    const std::scoped_lock lock(mutex_);
    hashes_[chunk.contents().name] = hash;
  }
  void add_file(const std::string& /*name*/, std::string_view /*bytes*/) override {}
  void commit(const Summary& /*summary*/, std::span<const fs::path> /*inputs*/) override {}

 private:
  std::map<std::string, Key>& hashes_;
  std::mutex mutex_;
};

void add_rules(const Program& program, std::span<const Rule* const> roots, Sources& sources,
               Version& version) {
  RuleDigests digests(program, sources);
  // Any preset that a network knows may be named in its file.
  std::set<const Rule*> all(roots.begin(), roots.end());
  std::vector<const Rule*> open(roots.begin(), roots.end());
  for (std::size_t next = 0; next < open.size(); ++next) {
    for (const Rule* rule : digests.used_by(*open[next])) {
      for (const auto& [name, preset] : rule->presets) {
        if (all.insert(preset).second) open.push_back(preset);
      }
      if (!rule->is_named() || rule->location.source->shipped) continue;
      const auto [entry, is_new] =
          version.rules.try_emplace(fmt::format("{} {}", name_of(rule->kind), rule->name));
      for (const Property& property : is_new ? rule->properties : std::span<const Property>())
        entry->second[property.name] = {show(program, property), digests.of(property),
                                        program.nodes[property.node].form == Form::constant &&
                                            program.nodes[property.node].type.is(Base::number)};
    }
  }
}

/// With `builds`, also the chunks of the rule that `build` would take, if there is just one.
ExitStatus read_file(const CompileOptions& input, const BuildOptions* builds,
                     const Streams& streams, Version& version) {
  return with_program(
      input, streams, [&](const Program& program, Sources& sources, Diagnostics& /*shown*/) {
        add_rules(program,
                  program.requested != nullptr ? std::vector{program.requested} : program.declared,
                  sources, version);
        const auto worlds = std::ranges::count(program.declared, Kind::world, &Rule::kind);
        if (builds == nullptr || (program.requested == nullptr && worlds != 1)) return;
        ChunkHashes sink(version.chunks);
        Diagnostics warnings;
        build_into(sink, program, rule_to_build(program), *builds, sources, warnings);
      });
}

ExitStatus read_version(const fs::path& path, CompileOptions input, const BuildOptions& options,
                        const Streams& streams, Version& version) {
  if (std::error_code absent; !fs::is_directory(path, absent)) {
    if (!input.file.empty()) throw Error("--world is for comparing two folders");
    input.file = path;
    return read_file(input, &options, streams, version);
  }
  input.include_folders.insert(input.include_folders.begin(), path);
  if (!input.file.empty()) return read_file(input, &options, streams, version);
  input.library = path;
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (has_extension(entry, ".way")) files.insert(entry);
  }
  ExitStatus status = succeeded;
  for (const fs::path& file : files) {
    input.file = file;
    Version own;
    status = std::max(status, read_file(input, nullptr, streams, own));
    for (auto& [name, settings] : own.rules)
      version.rules[fmt::format("{}: {}", file.lexically_relative(path).string(), name)] =
          std::move(settings);
  }
  return status;
}

/// Calls `visit(name, old, new)` for each name in either, with null where one lacks it.
template <class Map, class Visit>
void each_pair(const Map& before, const Map& after, const Visit& visit) {
  std::map<std::string, std::array<const typename Map::mapped_type*, 2>> pairs;
  for (const auto& [name, value] : before) pairs[name][0] = &value;
  for (const auto& [name, value] : after) pairs[name][1] = &value;
  for (const auto& [name, pair] : pairs) visit(name, pair[0], pair[1]);
}

std::string changes_in(const Settings& before, const Settings& after) {
  std::string lines;
  each_pair(before, after, [&](const std::string& name, const auto* old, const auto* now) {
    if (old == nullptr || now == nullptr) {
      lines += fmt::format("  {} {} = {}\n", now != nullptr ? '+' : '-', name,
                           (now != nullptr ? now : old)->shown);
    } else if (old->digest != now->digest && (old->shown != now->shown || !now->is_plain)) {
      lines += old->shown != now->shown
                   ? fmt::format("  {}: {} -> {}\n", name, old->shown, now->shown)
                   : fmt::format("  {}: changes within {}\n", name, now->shown);
    }
  });
  return lines;
}

std::string changes_in(const Version& before, const Version& after) {
  std::string text;
  each_pair(before.rules, after.rules,
            [&](const std::string& name, const Settings* old, const Settings* now) {
              if (old == nullptr || now == nullptr) {
                text += fmt::format("{} {}\n", now != nullptr ? '+' : '-', name);
              } else if (const std::string lines = changes_in(*old, *now); !lines.empty()) {
                text += fmt::format("{}\n{}", name, lines);
              }
            });
  if (text.empty()) text = "no rule changes\n";
  std::size_t count = 0;
  std::string chunks;
  each_pair(before.chunks, after.chunks,
            [&](const std::string& name, const Key* old, const Key* now) {
              ++count;
              if (old == nullptr || now == nullptr || *old != *now)
                chunks += fmt::format("  {}{}\n",
                                      old == nullptr   ? "+ "
                                      : now == nullptr ? "- "
                                                       : "",
                                      name);
            });
  return count == 0 ? text
                    : fmt::format("{}{} of {} chunks change\n{}", text,
                                  std::ranges::count(chunks, '\n'), count, chunks);
}

}  // namespace

ExitStatus run_diff(const fs::path& before, const fs::path& after, const CompileOptions& input,
                    const BuildOptions& options, const Streams& streams) {
  bool are_sound = false;
  const ExitStatus status = reporting(streams, [&](auto&... /*unused*/) {
    std::array<Version, 2> versions;
    are_sound = read_version(before, input, options, streams, versions[0]) == succeeded &&
                read_version(after, input, options, streams, versions[1]) == succeeded;
    if (are_sound) print(streams, changes_in(versions[0], versions[1]));
  });
  return are_sound ? status : bad_input;
}

}  // namespace wayside
