#include "runtime/schema/source.hpp"

#include <algorithm>

namespace wayside {

LineColumn line_column(const Location& location) {
  const std::string_view before = std::string_view(location.source->text).substr(0, location.begin);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return {static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
          static_cast<std::size_t>(std::ranges::count_if(line, starts_character)) + 1};
}

Source& Sources::add(Source source) {
  const std::scoped_lock lock(mutex_);
  return sources_.emplace_back(std::move(source));
}

void Sources::note_input(const std::filesystem::path& path) {
  const std::scoped_lock lock(mutex_);
  inputs_.push_back(path);
}

}  // namespace wayside
