#include "runtime/formats/files/cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "runtime/formats/files/files.hpp"
#include "runtime/geometry/digest.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view entry_extension = ".entry";

Key checksum(Key key, std::string_view bytes) { return Digest(key, bytes).key(); }

}  // namespace

Cache::Cache(const fs::path& folder, std::uintmax_t byte_limit)
    : folder_(folder / "wayside"), byte_limit_(byte_limit) {
  std::error_code shown_by_the_first_store;
  fs::create_directories(folder_, shown_by_the_first_store);
}

fs::path Cache::path_of(Key key) const {
  return folder_ / fmt::format("{:016x}{}", key, entry_extension);
}

void Cache::touch(Key key) const {
  std::error_code ignored;
  fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), ignored);
}

std::optional<std::string> Cache::find(Key key) const try {
  std::string bytes = read_bytes(path_of(key), byte_limit_);
  Key stored = 0;
  if (bytes.size() < sizeof stored) return std::nullopt;
  std::memcpy(&stored, &bytes[bytes.size() - sizeof stored], sizeof stored);
  bytes.resize(bytes.size() - sizeof stored);
  if (stored != checksum(key, bytes)) return std::nullopt;
  touch(key);
  return bytes;
} catch (const Error&) {
  return std::nullopt;
}

void Cache::store(Key key, std::span<const std::string_view> pieces) {
  thread_local std::string bytes;
  bytes.clear();
  for (const std::string_view piece : pieces) bytes += piece;
  const Key sum = checksum(key, bytes);
  bytes += bytes_of<Key>({&sum, 1});
  if (bytes.size() > byte_limit_) return;

  // The draft is named like an entry, so that `trim` removes it in time if this build is killed.
  thread_local std::mt19937_64 names(std::random_device{}());
  const fs::path draft = path_of(names());
  std::error_code error;
  try {
    File file(draft, O_WRONLY | O_CREAT | O_EXCL, draft.string());
    file.write_at(0, std::array<std::string_view, 1>{bytes});
    file.close();
    fs::rename(draft, path_of(key), error);
  } catch (const Error&) {
    has_failed_ = true;
    fs::remove(draft, error);
  }
}

std::vector<Key> Cache::find_keys(Key key) const {
  const std::string bytes = find(key).value_or("");
  std::vector<Key> keys(bytes.size() / sizeof(Key));
  std::copy_n(bytes.data(), keys.size() * sizeof(Key),
              static_cast<char*>(static_cast<void*>(keys.data())));
  return keys;
}

void Cache::store_keys(Key key, std::vector<Key> keys) {
  std::ranges::sort(keys);
  store(key, std::array{bytes_of<Key>(keys)});
}

void Cache::trim() const {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::directory_iterator next(folder_, error); next != fs::directory_iterator();
       next.increment(error)) {
    const std::uintmax_t size = next->file_size(error);
    if (error || next->path().extension() != entry_extension) continue;
    entries.emplace_back(fs::file_time_type(), size, next->path());
    total += size;
  }
  if (total <= byte_limit_) return;
  for (auto& [used, size, path] : entries) used = fs::last_write_time(path, error);
  std::ranges::sort(entries);
  for (auto oldest = entries.begin(); total > byte_limit_; ++oldest) {
    fs::remove(std::get<fs::path>(*oldest), error);
    total -= std::get<std::uintmax_t>(*oldest);
  }
}

}  // namespace wayside
