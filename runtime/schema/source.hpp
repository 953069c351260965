#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace wayside {

/// A text that messages can point into.
struct Source {
  std::string name;  ///< As shown in messages.
  std::string text;
  std::filesystem::path folder;  ///< File names in the text are relative to this.
  bool shipped = false;          ///< Compiled into the program.
  /// If it is from a library: the folder, with links resolved, outside which it may read nothing.
  std::filesystem::path library = {};
};

/// Whether a file lies beneath a folder once links are resolved. All lie beneath an empty one.
bool is_beneath(const std::filesystem::path& file, const std::filesystem::path& real_folder);

/// The same for a library's folder, but throws an `Error` if not.
void require_in_library(const std::filesystem::path& file, const std::filesystem::path& library);

/// A run of bytes in a source.
struct Location {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::string_view text() const {
    return std::string_view(source->text).substr(begin, end - begin);
  }
  bool operator==(const Location&) const = default;
};

/// Both count from 1; a column counts characters, not bytes.
struct LineColumn {
  std::size_t line = 1;
  std::size_t column = 1;
};

/// Where a text ends that starts at a place.
LineColumn place_after(std::string_view text, const LineColumn& start = {});

LineColumn line_column(const Location& location);

/// Owns every text of a run, and so must outlive its locations. Also remembers the files read.
class Sources {
 public:
  Source& add(Source source);
  void note_input(const std::filesystem::path& path);
  [[nodiscard]] const std::vector<std::filesystem::path>& inputs() const { return inputs_; }

 private:
  std::mutex mutex_;
  std::deque<Source> sources_;
  std::vector<std::filesystem::path> inputs_;
};

/// Whether a byte of UTF-8 starts a character.
inline bool starts_character(char byte) { return (static_cast<unsigned char>(byte) >> 6U) != 2U; }

}  // namespace wayside
