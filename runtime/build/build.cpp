#include "runtime/build/build.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "runtime/build/flower_bed.hpp"
#include "runtime/build/world.hpp"
#include "runtime/formats/output/output.hpp"

namespace wayside {
namespace {

bool is_buildable(const Rule* rule) {
  return rule->kind == Kind::world || rule->kind == Kind::flower || rule->kind == Kind::road ||
         rule->kind == Kind::bridge || rule->kind == Kind::terrain;
}

}  // namespace

std::vector<const Rule*> buildable_rules(const Program& program) {
  constexpr std::string_view buildable = "world, terrain, flower, road or bridge";
  if (const Rule* rule = program.requested) {
    if (is_buildable(rule)) return {rule};
    throw Error(rule->location, fmt::format("a {} does not build alone; only a {} does",
                                            name_of(rule->kind), buildable));
  }
  std::vector<const Rule*> candidates;
  std::ranges::copy_if(program.declared, std::back_inserter(candidates),
                       [](const Rule* rule) { return rule->kind == Kind::world; });
  if (candidates.empty())
    std::ranges::copy_if(program.declared, std::back_inserter(candidates), is_buildable);
  if (candidates.empty())
    throw Error({program.source}, fmt::format("this file has no {} to build", buildable));
  return candidates;
}

const Rule& rule_to_build(const Program& program) {
  const std::vector<const Rule*> candidates = buildable_rules(program);
  if (candidates.size() == 1) return *candidates.front();
  std::vector<std::string_view> names;
  for (const Rule* rule : candidates) names.push_back(rule->name);
  throw Error(candidates.front()->location, "this file has several rules to build",
              fmt::format("name one after the file: {}", fmt::join(names, ", ")));
}

BuildReport build(const Program& program, const Rule& rule, const BuildOptions& options,
                  Sources& sources, Diagnostics& warnings) {
  return blaming(rule.location, [&] {
    for (const char* extension : {".gltf", ".fbx", ".obj"}) {
      if (!has_extension(options.output, extension)) continue;
      warnings.push_back(
          warning({}, fmt::format("{} will be a folder of chunks", options.output.string()),
                  "for one file, end its name in .glb"));
    }
    Output output(options.output, options.force, options.depfile);
    if (options.shard && !output.is_folder()) throw Error("a shard is a folder, not one .glb");
    return build_into(output, program, rule, options, sources, warnings);
  });
}

BuildReport build_into(Sink& sink, const Program& program, const Rule& rule,
                       const BuildOptions& options, Sources& sources, Diagnostics& warnings) {
  const int threads =
      options.threads > 0 ? options.threads : tbb::this_task_arena::max_concurrency();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  static_cast<std::size_t>(threads));
  Job job(program, options, sources, warnings);
  tbb::task_arena(threads).execute([&] {
    blaming(rule.location, [&] {
      if (options.count != 1 && (rule.kind == Kind::world || rule.kind == Kind::terrain)) {
        throw Error(
            fmt::format("--count is for a flower, road or bridge; for another {} use --seed",
                        name_of(rule.kind)));
      }
      if (rule.kind == Kind::flower) {
        build_flower_bed(job, sink, FlowerRule(rule));
      } else {
        build_world(job, sink, rule);
      }
    });
  });
  return job.report;
}

}  // namespace wayside
