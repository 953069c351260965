#pragma once

#include <map>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// Warnings about a file, which may have thousands of one kind. The first of each kind is told in
/// full, and the rest are counted.
class Tally {
 public:
  explicit Tally(Diagnostics& warnings) : warnings_(warnings) {}

  /// `kind` ends the sentence "in all, 12 …".
  void add(const std::string& kind, const Location& location, std::string message,
           std::string hint = {});

 private:
  struct Count {
    std::size_t place;   ///< The index of the first one in `warnings_`.
    std::size_t length;  ///< Of that one's message, without the count.
    std::size_t count = 0;
  };

  Diagnostics& warnings_;
  std::map<std::string, Count> counts_;
};

}  // namespace wayside
