#include "runtime/formats/files/staging.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <fstream>

namespace wayside {
namespace fs = std::filesystem;
namespace {

/// While files are being renamed, the manifest is out of date. The journal lists them meanwhile, so
/// that the next build knows its own files if this one is killed. Each line is `name/hash`, or a
/// name alone.
constexpr const char* journal_name = ".wayside-journal";

void require(const std::error_code& error, const fs::path& path) {
  if (error) throw Error(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

/// The name of the hidden folder for staged files. A long one is shortened, to fit the file system.
std::string staging_name(const std::string& file_name) {
  constexpr std::size_t longest = 200;
  return fmt::format(".wayside-{}{}.tmp", file_name.substr(0, longest),
                     file_name.size() > longest ? hash_to_text(hash_text(file_name)) : "");
}

bool is_input(const fs::path& path, std::span<const fs::path> inputs) {
  std::error_code absent;
  return std::ranges::any_of(
      inputs, [&](const fs::path& input) { return fs::equivalent(path, input, absent); });
}

/// Whether the file is as an earlier build wrote it. Line ends that git or an editor has converted
/// do not count as an edit.
bool is_as_written(const fs::path& file, Key hash, const WrittenFiles& earlier) {
  const auto is_recorded = [&](Key found) {
    const auto [first, end] = earlier.equal_range(file.filename().string());
    return std::any_of(first, end,
                       [&](const auto& entry) { return entry.second.value_or(found) == found; });
  };
  if (is_recorded(hash)) return true;
  if (!has_extension(file, ".json")) return false;
  std::string text = read_bytes(file, std::size_t{4} << 30U);
  std::erase(text, '\r');
  return is_recorded(hash_text(text));
}

enum class Change : std::uint8_t { none, safe, loses_work };

/// What it would mean to replace a file with a staged one or, with none, to remove it.
Change change_to(const fs::path& file, const Staging::StagedFile* staged,
                 const Staging::Terms& terms) {
  std::error_code absent;
  const fs::file_status status = fs::status(file, absent);
  if (!fs::exists(status)) return staged != nullptr ? Change::safe : Change::none;
  const auto refuse = [&](std::string_view why) {
    if (staged == nullptr) return Change::none;
    throw Error(fmt::format("will not replace {}: {}", file.string(), why));
  };
  if (!fs::is_regular_file(status)) return refuse("it is not a plain file");

  const bool is_guarded = terms.earlier && !terms.force;
  const bool may_be_same = staged != nullptr && fs::file_size(file) == fs::file_size(staged->path);
  const Key hash = is_guarded || may_be_same ? hash_file(file) : 0;
  if (may_be_same && hash == (staged->hash ? *staged->hash : hash_file(staged->path)))
    return Change::none;
  if (is_input(file, terms.inputs))
    return refuse("it is an input of this build; choose another output");
  return !is_guarded || is_as_written(file, hash, *terms.earlier) ? Change::safe
                                                                  : Change::loses_work;
}

}  // namespace

Staging::Staging(fs::path folder, const std::string& file_name)
    : folder_(std::move(folder)), staging_(folder_ / staging_name(file_name)) {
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
  } catch (const Error&) {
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

std::unique_ptr<File> Staging::open(const std::string& name, std::optional<Key> hash) {
  fs::path path;
  {
    const std::scoped_lock lock(mutex_);
    path = staging_ / fmt::format("{}.tmp", staged_.size());
    staged_[name] = {path, hash};
  }
  return std::make_unique<File>(path, O_WRONLY | O_CREAT | O_EXCL, (folder_ / name).string());
}

std::unique_ptr<File> Staging::create(const std::string& name) { return open(name, std::nullopt); }

std::unique_ptr<File> Staging::create_scratch(const std::string& shown_name) const {
  return std::make_unique<File>(staging_ / "scratch.tmp", O_RDWR | O_CREAT | O_EXCL,
                                (folder_ / shown_name).string());
}

void Staging::write(const std::string& name, std::span<const std::string_view> pieces) {
  const std::unique_ptr<File> file = open(name, hash_pieces(pieces));
  file->write_at(0, pieces);
  file->close();
}

void Staging::keep(const std::string& name, Key hash) {
  const std::scoped_lock lock(mutex_);
  staged_[name] = {{}, hash};
}

std::uintmax_t Staging::size_of(const std::string& name) const {
  const fs::path& path = staged_.at(name).path;
  return fs::file_size(path.empty() ? folder_ / name : path);
}

void Staging::read_journal(WrittenFiles& earlier) const {
  if (std::error_code absent; !fs::is_regular_file(folder_ / journal_name, absent)) return;
  std::ifstream journal(folder_ / journal_name);
  for (std::string line; std::getline(journal, line);) {
    const std::size_t slash = line.find('/');
    earlier.emplace(line.substr(0, slash), slash == std::string::npos
                                               ? std::optional<Key>()
                                               : hash_from_text(line.substr(slash + 1)));
  }
}

void Staging::write_journal() const {
  std::string text;
  const auto add = [&](const std::string& name, std::optional<Key> hash) {
    text += hash ? fmt::format("{}/{}\n", name, hash_to_text(*hash)) : name + '\n';
  };
  for (const auto& [name, hash] : *earlier_) add(name, hash);
  for (const auto& [name, staged] : staged_) add(name, staged.hash);
  File file(staging_ / journal_name, O_WRONLY | O_CREAT | O_EXCL,
            (folder_ / journal_name).string());
  file.write_at(0, std::array<std::string_view, 1>{text});
  file.close();
  std::error_code error;
  fs::rename(staging_ / journal_name, folder_ / journal_name, error);
  require(error, folder_ / journal_name);
}

void Staging::prepare(Terms terms) {
  std::map<std::string, const StagedFile*> affected;  // null for those to remove
  for (const auto& [name, staged] : staged_) {
    if (!staged.path.empty()) affected[name] = &staged;
  }
  if (terms.earlier) {
    read_journal(*terms.earlier);
    std::erase_if(*terms.earlier, [](const auto& entry) { return !is_plain_name(entry.first); });
    for (const auto& [name, hash] : *terms.earlier) {
      if (!staged_.contains(name)) affected[name] = nullptr;
    }
  }
  const std::vector<std::pair<std::string, const StagedFile*>> files(affected.begin(),
                                                                     affected.end());
  std::vector<Change> changes(files.size());
  std::vector<std::exception_ptr> failures(files.size());
  tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t i) {
    try {
      changes[i] = change_to(folder_ / files[i].first, files[i].second, terms);
    } catch (const Error&) {
      failures[i] = std::current_exception();
    }
  });
  rethrow_first(failures);

  std::vector<Note> losses;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto& [name, staged] = files[i];
    if (changes[i] == Change::safe) (staged != nullptr ? to_rename_ : to_remove_).push_back(name);
    if (changes[i] != Change::loses_work) continue;
    losses.push_back(
        {{},
         fmt::format("will not {} {}: {}", staged != nullptr ? "replace" : "remove",
                     (folder_ / name).string(),
                     terms.earlier->contains(name) ? "it has changed since it was built"
                                                   : "no earlier build wrote it")});
  }
  if (!losses.empty()) {
    throw Error({{},
                 losses.front().message,
                 "to keep it, move it out of the folder; to give it up, pass --force",
                 {losses.begin() + 1, losses.end()}});
  }
  std::ranges::stable_partition(to_rename_,
                                [&](const std::string& name) { return name != terms.last; });
  earlier_ = std::move(terms.earlier);
}

void Staging::commit() {
  if (earlier_ && !to_rename_.empty()) write_journal();
  std::error_code error;
  for (const std::string& name : to_rename_) {
    fs::rename(staged_.at(name).path, folder_ / name, error);
    require(error, folder_ / name);
  }
  for (const std::string& name : to_remove_) fs::remove(folder_ / name, error);
  if (earlier_) fs::remove(folder_ / journal_name, error);
  created_folders_.clear();
}

}  // namespace wayside
