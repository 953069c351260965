#pragma once

#include <chrono>

#include "runtime/build/build.hpp"
#include "runtime/build/materials.hpp"
#include "runtime/build/models.hpp"
#include "runtime/formats/sink.hpp"
#include "runtime/graph/kernel.hpp"

namespace wayside {

/// One thread's memory, reused from chunk to chunk.
struct Workbench {
  Arena arena;
  MeshSet meshes;
  MeshSet shared_meshes;
  MeshSet deck_meshes;
  Chunk chunk;
};

/// What all stages of one build share.
class Job {
 public:
  Job(Sink& sink, const Program& program, const BuildOptions& options, Sources& sources,
      Diagnostics& warnings)
      : sink(sink),
        program(program),
        options(options),
        sources(sources),
        warnings(warnings),
        materials(program, options.seed, sources),
        models(sources) {}

  [[nodiscard]] Kernel kernel(Arena& arena, std::size_t rows = 1,
                              const Ground* ground = nullptr) const {
    return {program, {arena, ground, &models}, options.seed, rows};
  }

  void warn(const Location& location, std::string message, std::string hint = {}) const {
    warnings.push_back(warning(location, std::move(message), std::move(hint)));
  }

  /// Notes the time since the stage before ended.
  void end_stage(std::string name);

  /// Calls `fill(number, bench)` for each chunk, in parallel, and writes `bench.chunk`. Of several
  /// faults, that of the first chunk is thrown, whatever the number of threads.
  void write_chunks(std::size_t count, const std::function<void(std::size_t, Workbench&)>& fill);

  void commit(const Summary& summary);

  Sink& sink;

  const Program& program;
  const BuildOptions& options;
  Sources& sources;
  Diagnostics& warnings;
  Materials materials;
  Models models;
  BuildReport report;

 private:
  std::chrono::steady_clock::time_point stage_start_ = std::chrono::steady_clock::now();
};

}  // namespace wayside
