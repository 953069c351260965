#include "runtime/build/threads.hpp"

#include <tbb/task_arena.h>

namespace wayside {

void wake_workers() {
  if (tbb::this_task_arena::max_concurrency() > 1) tbb::this_task_arena::enqueue([] {});
}

}  // namespace wayside
