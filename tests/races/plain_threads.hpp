// The part of oneTBB that Wayside uses, on plain threads. ThreadSanitizer cannot see how a oneTBB
// that was not compiled for it hands work over, and would report every task as a race.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <future>
#include <iterator>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names are oneTBB's
namespace tbb {

namespace this_task_arena {
inline int max_concurrency() { return 3; }
void enqueue(const auto& work) { work(); }
}  // namespace this_task_arena

class task_group {
 public:
  void run(const auto& work) { tasks_.push_back(std::async(std::launch::async, work)); }
  void wait() {
    for (std::future<void>& task : std::exchange(tasks_, {})) task.get();
  }

 private:
  std::vector<std::future<void>> tasks_;
};

/// Neighbours go to different threads, since they are the likeliest to share something.
template <class Index>
void parallel_for(Index first, Index end, const auto& visit) {
  const auto threads = static_cast<Index>(this_task_arena::max_concurrency());
  task_group group;
  for (Index start = first; start < std::min<Index>(end, first + threads); ++start) {
    group.run([=, &visit] {
      for (Index i = start; i < end; i += threads) visit(i);
    });
  }
  group.wait();
}

template <class Index>
struct blocked_range {
  blocked_range(Index first, Index end) : first_(first), end_(end) {}
  [[nodiscard]] Index begin() const { return first_; }
  [[nodiscard]] Index end() const { return end_; }

 private:
  Index first_;
  Index end_;
};

template <class Index>
void parallel_for(const blocked_range<Index>& range, const auto& visit) {
  parallel_for(range.begin(), range.end(), [&](Index i) { visit(blocked_range(i, i + 1)); });
}

void parallel_for_each(auto& items, const auto& visit) {
  parallel_for(std::size_t{0}, items.size(), [&](std::size_t i) { visit(items[i]); });
}

void parallel_invoke(const auto&... works) {
  task_group group;
  (group.run(std::cref(works)), ...);
  group.wait();
}

void parallel_sort(auto& items, const auto&... is_less) {
  std::sort(items.begin(), items.end(), is_less...);
}

template <class T>
class enumerable_thread_specific {
 public:
  T& local() {
    const std::scoped_lock lock(mutex_);
    return items_[std::this_thread::get_id()];
  }

 private:
  std::mutex mutex_;
  std::map<std::thread::id, T> items_;
};

struct collaborative_once_flag {
  std::mutex mutex;
  bool is_done = false;
};

void collaborative_call_once(collaborative_once_flag& flag, const auto& work) {
  const std::scoped_lock lock(flag.mutex);
  if (!flag.is_done) work();
  flag.is_done = true;
}

struct global_control {
  enum parameter { max_allowed_parallelism };
  global_control(parameter /*what*/, std::size_t /*value*/) {}
};

struct task_arena {
  explicit task_arena(int /*threads*/) {}
  static void execute(const auto& work) { work(); }
};

}  // namespace tbb
// NOLINTEND(readability-identifier-naming)
