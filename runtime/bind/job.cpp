#include "runtime/bind/job.hpp"

#include "runtime/bind/version.hpp"
#include "runtime/geometry/digest.hpp"

namespace wayside {

void Job::end_stage(std::string name) {
  const auto now = std::chrono::steady_clock::now();
  report.stages.push_back(
      {std::move(name), std::chrono::duration<double>(now - stage_start_).count()});
  stage_start_ = now;
}

Key Job::memo_key(std::string_view what) const {
  const std::filesystem::path place =
      options.output.empty() ? program.source->name : options.output.string();
  return Digest(source_digest(), what, std::filesystem::absolute(place).string()).key();
}

}  // namespace wayside
