#include "runtime/build/job.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

namespace wayside {

void Job::end_stage(std::string name) {
  const auto now = std::chrono::steady_clock::now();
  report.stages.push_back(
      {std::move(name), std::chrono::duration<double>(now - stage_start_).count()});
  stage_start_ = now;
}

void Job::write_chunks(std::size_t count,
                       const std::function<void(std::size_t, Workbench&)>& fill) {
  sink.start(count);
  std::atomic<std::size_t> triangles = 0;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto work = [&](std::size_t /*worker*/) {
    Workbench bench;
    for (std::size_t number = next++; number < count; number = next++) {
      try {
        bench.arena.reset();
        fill(number, bench);
        if (options.gpu_instancing) bench.chunk.instance_copies();
        for (const auto& mesh : bench.chunk.contents().meshes)
          triangles += mesh.triangles * mesh.copies;
        sink.add_chunk(number, bench.chunk);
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
  report.triangles = triangles;
}

void Job::commit(const Summary& summary) {
  sink.commit(summary, sources.inputs());
  end_stage("commit");
}

}  // namespace wayside
