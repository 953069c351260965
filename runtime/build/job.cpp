#include "runtime/build/job.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace wayside {

void Job::end_stage(std::string name) {
  const auto now = std::chrono::steady_clock::now();
  report.stages.push_back(
      {std::move(name), std::chrono::duration<double>(now - stage_start_).count()});
  stage_start_ = now;
}

void Job::write_chunks(Output& output,
                       const std::function<void(std::size_t, Workbench&)>& fill) const {
  const std::size_t count = output.chunks().size();
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto work = [&](std::size_t /*worker*/) {
    Workbench bench;
    for (std::size_t number = next++; number < count; number = next++) {
      try {
        bench.arena.reset();
        fill(number, bench);
        output.add_chunk(number, bench.chunk);
        if (options.on_progress) options.on_progress(++done, count);
      } catch (...) {
        failures[number] = std::current_exception();
        next = count;
      }
    }
  };
  tbb::parallel_for(
      std::size_t{0},
      std::min(count, static_cast<std::size_t>(tbb::this_task_arena::max_concurrency())), work);
  rethrow_first(failures);
}

void Job::commit(Output& output, const Summary& summary) {
  output.commit(summary, sources.inputs());
  report.chunks = output.chunks().size();
  for (const ChunkContents& chunk : output.chunks()) {
    for (const ChunkContents::Node& node : chunk.nodes)
      report.triangles += chunk.meshes[static_cast<std::size_t>(node.mesh)].triangles;
  }
  end_stage("commit");
}

}  // namespace wayside
