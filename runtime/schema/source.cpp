#include "runtime/schema/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/schema/diagnostic.hpp"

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

bool is_beneath(const std::filesystem::path& file, const std::filesystem::path& real_folder) {
  if (real_folder.empty()) return true;
  std::error_code error;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  return !error && std::ranges::mismatch(real_folder, real).in1 == real_folder.end();
}

void require_in_library(const std::filesystem::path& file, const std::filesystem::path& library) {
  if (is_beneath(file, library)) return;
  throw Error(
      fmt::format("a library may read only from beneath its own folder, and {} leads out of {}",
                  file.string(), library.string()));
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
