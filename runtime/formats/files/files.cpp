#include "runtime/formats/files/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "runtime/geometry/digest.hpp"

namespace wayside {
namespace fs = std::filesystem;

File::File(const fs::path& path, int flags, std::string shown_name)
    : descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)), name_(std::move(shown_name)) {
  if (descriptor_ < 0) fail((flags & O_CREAT) != 0 ? "write" : "read");
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::fail(std::string_view action) const {
  throw Error(
      fmt::format("cannot {} {}: {}", action, name_, std::generic_category().message(errno)));
}

void File::write_at(std::size_t offset, std::span<const std::string_view> pieces) const {
  // Only a hint, which saves the file system a third of its work; the writes report any failure.
  std::size_t total = 0;
  for (const std::string_view piece : pieces) total += piece.size();
  if (total >= std::size_t{1} << 18U)
    ::fallocate(descriptor_, 0, static_cast<off_t>(offset), static_cast<off_t>(total));
  for (std::string_view piece : pieces) {
    while (!piece.empty()) {
      const ssize_t written =
          ::pwrite(descriptor_, piece.data(), piece.size(), static_cast<off_t>(offset));
      if (written < 0) fail("write");
      piece.remove_prefix(static_cast<std::size_t>(written));
      offset += static_cast<std::size_t>(written);
    }
  }
}

void File::read_at(std::size_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) fail("read");
    if (count == 0) throw Error(fmt::format("{} changed while it was being read", name_));
    bytes = bytes.subspan(static_cast<std::size_t>(count));
    offset += static_cast<std::size_t>(count);
  }
}

std::size_t File::size() const {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0) fail("read");
  if (!S_ISREG(status.st_mode))
    throw Error(fmt::format("cannot read {}: it is not a plain file", name_));
  return static_cast<std::size_t>(status.st_size);
}

bool File::lock() const {
  struct stat status {};
  if (::flock(descriptor_, LOCK_EX) != 0 || ::fstat(descriptor_, &status) != 0) fail("lock");
  return status.st_nlink > 0;
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail("write");
}

std::string read_bytes(const fs::path& file, std::size_t limit) {
  const File input(file, O_RDONLY | O_NONBLOCK, file.string());
  const std::size_t size = input.size();
  if (size > limit)
    throw Error(fmt::format("{} is larger than the limit of {} MiB", file.string(), limit >> 20U));
  std::string bytes(size, '\0');
  input.read_at(0, bytes);
  return bytes;
}

std::string read_input(const fs::path& file, std::size_t limit, Sources& sources) {
  sources.note_input(file);
  return read_bytes(file, limit);
}

std::size_t note_input(const fs::path& file, Sources& sources) {
  sources.note_input(file);
  return File(file, O_RDONLY | O_NONBLOCK, file.string()).size();
}

Source& read_text(const fs::path& file, std::size_t limit, Sources& sources) {
  std::string text = read_input(file, limit, sources);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (text.find('\0') != std::string::npos) {
    throw Error(fmt::format("{} is UTF-16 or not text at all; save it as UTF-8", file.string()));
  }
  return sources.add({file.string(), std::move(text), file.parent_path()});
}

std::optional<std::uint64_t> stamp_of_file(const fs::path& file) {
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0) return std::nullopt;
  return Digest(status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                status.st_ctim.tv_sec, status.st_ctim.tv_nsec)
      .key();
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && !name.starts_with('.') &&
         name.find_first_of({"/\0", 2}) == std::string_view::npos;
}

bool has_extension(const fs::path& file, std::string_view extension) {
  return lower_case(file.extension().string()) == extension;
}

}  // namespace wayside
