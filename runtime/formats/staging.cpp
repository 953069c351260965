#include "runtime/formats/staging.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <fstream>

namespace wayside {
namespace fs = std::filesystem;
namespace {

/// Lists a folder's files while its manifest may be out of date, for the build after a killed one.
constexpr const char* journal_name = ".wayside-journal";

void require(const std::error_code& error, const fs::path& path) {
  if (error) throw Problem(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

bool have_same_bytes(const fs::path& staged, const fs::path& existing) {
  std::error_code absent;
  const std::size_t size = fs::file_size(existing, absent);
  if (absent || size != fs::file_size(staged)) return false;
  const std::array<File, 2> files = {File(staged, O_RDONLY, existing.string()),
                                     File(existing, O_RDONLY, existing.string())};
  constexpr std::size_t block = std::size_t{1} << 17U;
  std::array<std::string, 2> blocks;
  for (std::size_t offset = 0; offset < size && blocks[0] == blocks[1]; offset += block) {
    for (std::size_t i = 0; i < 2; ++i) {
      blocks[i].resize(std::min(block, size - offset));
      files[i].read_at(offset, blocks[i]);
    }
  }
  return blocks[0] == blocks[1];
}

bool is_input(const fs::path& path, std::span<const fs::path> inputs) {
  std::error_code absent;
  return std::ranges::any_of(
      inputs, [&](const fs::path& input) { return fs::equivalent(path, input, absent); });
}

void check_replaceable(const fs::path& path, const Staging::Terms& terms) {
  std::error_code absent;
  if (!fs::exists(path, absent)) return;
  const auto refuse = [&](std::string_view why) {
    throw Problem(fmt::format("will not replace {}: {}", path.string(), why));
  };
  if (!fs::is_regular_file(path, absent)) refuse("it is not a plain file");
  if (is_input(path, terms.inputs)) refuse("it is an input of this build; choose another output");
  const std::string name = path.filename();
  if (std::ranges::count(terms.common, name) > 0 && std::ranges::count(terms.earlier, name) == 0)
    refuse("no earlier build wrote it; move it, or choose another output");
}

}  // namespace

Staging::Staging(fs::path folder, const std::string& name)
    : folder_(std::move(folder)), staging_(folder_ / name) {
  std::error_code error;
  for (fs::path missing = folder_; missing.has_filename() && !fs::exists(missing, error);
       missing = missing.parent_path()) {
    created_folders_.push_back(missing);
  }
  try {
    do {
      fs::create_directories(staging_, error);
      require(error, folder_);
      lock_ =
          std::make_unique<File>(staging_, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, staging_.string());
    } while (!lock_->lock());
  } catch (const Problem&) {
    clean_up();
    throw;
  }
  for (const fs::directory_entry& left_by_a_killed_build : fs::directory_iterator(staging_))
    fs::remove(left_by_a_killed_build, error);
}

Staging::~Staging() { clean_up(); }

void Staging::clean_up() noexcept {
  std::error_code ignored;
  if (lock_) fs::remove_all(staging_, ignored);
  for (const fs::path& folder : created_folders_) fs::remove(folder, ignored);
}

std::unique_ptr<File> Staging::create(const std::string& name) {
  fs::path path;
  {
    const std::scoped_lock lock(mutex_);
    path = staged_[name] = staging_ / fmt::format("{}.tmp", staged_.size());
  }
  return std::make_unique<File>(path, O_WRONLY | O_CREAT | O_EXCL, (folder_ / name).string());
}

std::unique_ptr<File> Staging::create_scratch(const std::string& shown_name) const {
  return std::make_unique<File>(staging_ / "scratch.tmp", O_RDWR | O_CREAT | O_EXCL,
                                (folder_ / shown_name).string());
}

void Staging::write(const std::string& name, std::span<const std::string_view> pieces) {
  const std::unique_ptr<File> file = create(name);
  file->write_at(0, pieces);
  file->close();
}

void Staging::keep(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  staged_[name].clear();
}

std::map<std::string, std::uintmax_t> Staging::sizes() const {
  std::map<std::string, std::uintmax_t> sizes;
  for (const auto& [name, path] : staged_)
    sizes[name] = fs::file_size(path.empty() ? folder_ / name : path);
  return sizes;
}

void Staging::write_journal(const std::vector<std::string>& names) const {
  std::string text;
  for (const std::string& name : names) text += name + '\n';
  File file(staging_ / journal_name, O_WRONLY | O_CREAT | O_EXCL,
            (folder_ / journal_name).string());
  file.write_at(0, std::array<std::string_view, 1>{text});
  file.close();
  std::error_code error;
  fs::rename(staging_ / journal_name, folder_ / journal_name, error);
  require(error, folder_ / journal_name);
}

void Staging::commit(Terms terms) {
  const bool is_journalled = !terms.last.empty();
  if (std::error_code absent;
      is_journalled && fs::is_regular_file(folder_ / journal_name, absent)) {
    std::ifstream journal(folder_ / journal_name);
    for (std::string name; std::getline(journal, name);) terms.earlier.push_back(name);
  }
  std::vector<std::string> order;
  for (const auto& [name, path] : staged_) {
    if (!path.empty()) order.push_back(name);
  }
  std::ranges::stable_partition(order, [&](const std::string& name) { return name != terms.last; });
  std::vector<char> is_unchanged(order.size());
  tbb::parallel_for(std::size_t{0}, order.size(), [&](std::size_t i) {
    is_unchanged[i] = static_cast<char>(have_same_bytes(staged_.at(order[i]), folder_ / order[i]));
  });
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (is_unchanged[i] == 0) check_replaceable(folder_ / order[i], terms);
  }

  if (is_journalled && std::ranges::count(is_unchanged, 0) > 0) {
    std::vector<std::string> names = terms.earlier;
    names.insert(names.end(), order.begin(), order.end());
    write_journal(names);
  }

  std::error_code error;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (is_unchanged[i] == 0) fs::rename(staged_.at(order[i]), folder_ / order[i], error);
    require(error, folder_ / order[i]);
  }
  for (const std::string& name : terms.earlier) {
    if (is_plain_name(name) && !staged_.contains(name) &&
        fs::is_regular_file(folder_ / name, error) && !is_input(folder_ / name, terms.inputs))
      fs::remove(folder_ / name, error);
  }
  if (is_journalled) fs::remove(folder_ / journal_name, error);
  created_folders_.clear();
}

}  // namespace wayside
