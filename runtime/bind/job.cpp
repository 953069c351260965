#include "runtime/bind/job.hpp"

#include <tbb/task_arena.h>

#include <thread>

#include "runtime/bind/version.hpp"
#include "runtime/geometry/digest.hpp"

namespace wayside {

void Job::end_stage(std::string name) {
  const auto now = std::chrono::steady_clock::now();
  const std::clock_t processor_now = std::clock();
  const double seconds = std::chrono::duration<double>(now - stage_start_).count();
  const double busy = static_cast<double>(processor_now - processor_start_) / CLOCKS_PER_SEC;
  // Amdahl's law, backwards: each moment counts as one when all threads work, or just one does.
  const double threads = std::min<double>(tbb::this_task_arena::max_concurrency(),
                                          std::thread::hardware_concurrency());
  const double serial = threads > 1 ? (threads * seconds - busy) / (threads - 1) : seconds;
  report.stages.push_back({std::move(name), seconds, std::clamp(serial, 0.0, seconds)});
  stage_start_ = now;
  processor_start_ = processor_now;
}

Key Job::memo_key(std::string_view what) const {
  const std::filesystem::path place =
      options.output.empty() ? program.source->name : options.output.string();
  return Digest(source_digest(), what, std::filesystem::absolute(place).string()).key();
}

}  // namespace wayside
