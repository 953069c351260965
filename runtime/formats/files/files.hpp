#pragma once

// Each function throws an `Error` that names the file and the cause.

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "runtime/schema/diagnostic.hpp"
#include "runtime/schema/text.hpp"

namespace wayside {

/// The file is refused if it is longer than `limit` bytes.
std::string read_bytes(const std::filesystem::path& file, std::size_t limit);

/// The same, and notes the file as an input of the build.
std::string read_input(const std::filesystem::path& file, std::size_t limit, Sources& sources);

/// For a file that a library will read: notes it as an input, checks it, and gives its size.
std::size_t note_input(const std::filesystem::path& file, Sources& sources);

/// UTF-8, with or without a byte-order mark.
Source& read_text(const std::filesystem::path& file, std::size_t limit, Sources& sources);

/// Changes whenever the file does, as far as its size, times and place on the disk show.
std::optional<std::uint64_t> stamp_of_file(const std::filesystem::path& file);

/// Whether it is a bare file name: no slash, and no leading dot.
bool is_plain_name(std::string_view name);

/// Ignores the case of the file's name. Give the extension in lower case, with its dot.
bool has_extension(const std::filesystem::path& file, std::string_view extension);

/// An open file or folder. Errors call it by the name that the user knows.
class File {
 public:
  File(const std::filesystem::path& path, int flags, std::string shown_name);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  void write_at(std::size_t offset, std::span<const std::string_view> pieces) const;
  void read_at(std::size_t offset, std::span<char> bytes) const;
  [[nodiscard]] std::size_t size() const;

  /// Waits until no other process holds it. False if it was deleted meanwhile.
  [[nodiscard]] bool lock() const;

  /// Call this after writing, since some file systems report a failed write only on closing.
  void close();

 private:
  [[noreturn]] void fail(std::string_view action) const;

  int descriptor_;
  std::string name_;
};

template <class T>
std::string_view bytes_of(std::span<const T> items) {
  return {static_cast<const char*>(static_cast<const void*>(items.data())), items.size_bytes()};
}

}  // namespace wayside
