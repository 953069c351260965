#include "runtime/schema/source.hpp"

#include <algorithm>

namespace wayside {

LineColumn place_after(std::string_view text, const LineColumn& start) {
  const auto breaks = static_cast<std::size_t>(std::ranges::count(text, '\n'));
  const std::string_view last_line = text.substr(text.rfind('\n') + 1);
  return {start.line + breaks,
          (breaks > 0 ? 1 : start.column) +
              static_cast<std::size_t>(std::ranges::count_if(last_line, starts_character))};
}

LineColumn line_column(const Location& location) {
  return place_after(std::string_view(location.source->text).substr(0, location.begin));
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
