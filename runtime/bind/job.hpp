#pragma once

#include <chrono>
#include <ctime>

#include "runtime/bind/build_options.hpp"
#include "runtime/bind/materials.hpp"
#include "runtime/bind/rule_digests.hpp"
#include "runtime/formats/files/cache.hpp"
#include "runtime/graph/kernel.hpp"
#include "runtime/operators/models.hpp"

namespace wayside {

/// What all stages of one build share.
class Job {
 public:
  Job(const Program& program, const BuildOptions& options, Sources& sources, Diagnostics& warnings)
      : program(program),
        options(options),
        sources(sources),
        warnings(warnings),
        cache(options.cache.empty() ? nullptr
                                    : std::make_unique<Cache>(options.cache, options.cache_size)),
        digests(program, sources),
        materials(program, options.seed, sources, digests, cache.get()),
        models(sources) {}

  [[nodiscard]] int lods() const { return options.lods.value_or(options.target->lods); }
  /// Whether its chunks must be recognised again, by a cache or by a join.
  [[nodiscard]] bool needs_keys() const { return cache || options.shard; }
  /// For a note in the cache that the next build into the same place will want.
  [[nodiscard]] Key memo_key(std::string_view what) const;

  [[nodiscard]] Kernel kernel(Arena& arena, std::size_t rows = 1,
                              const Ground* ground = nullptr) const {
    return {program, {arena, ground, &models}, options.seed, rows};
  }

  void warn(const Location& location, std::string message, std::string hint = {}) const {
    warnings.push_back(warning(location, std::move(message), std::move(hint)));
  }

  /// Notes the time since the stage before ended.
  void end_stage(std::string name);

  const Program& program;
  const BuildOptions& options;
  Sources& sources;
  Diagnostics& warnings;
  std::unique_ptr<Cache> cache;  ///< Null if there is none.
  mutable RuleDigests digests;
  Materials materials;
  Models models;
  BuildReport report;

 private:
  std::chrono::steady_clock::time_point stage_start_ = std::chrono::steady_clock::now();
  std::clock_t processor_start_ = std::clock();
};

}  // namespace wayside
