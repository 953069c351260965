#pragma once

#include <numeric>
#include <vector>

namespace wayside {

/// Union-find: sorts numbered things into groups.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count = 0) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::size_t add() { return parents_.emplace_back(parents_.size()); }
  void join(std::size_t a, std::size_t b) { parents_[group(a)] = group(b); }

  /// The group's representative, which is the same for all its members.
  std::size_t group(std::size_t thing) {
    while (parents_[thing] != thing) thing = parents_[thing] = parents_[parents_[thing]];
    return thing;
  }

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace wayside
