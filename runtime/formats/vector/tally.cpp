#include "runtime/formats/vector/tally.hpp"

#include <fmt/format.h>

namespace wayside {

void Tally::add(const std::string& kind, const Location& location, std::string message,
                std::string hint) {
  Count& seen = counts_.try_emplace(kind, Count{warnings_.size(), message.size()}).first->second;
  if (++seen.count == 1) {
    warnings_.push_back(warning(location, std::move(message), std::move(hint)));
    return;
  }
  warnings_[seen.place].message.replace(seen.length, std::string::npos,
                                        fmt::format("; in all, {} {}", seen.count, kind));
}

}  // namespace wayside
