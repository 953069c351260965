#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/formats/files/file_hash.hpp"
#include "runtime/formats/files/files.hpp"

namespace wayside {

/// Writes files into a folder, all or none. They are written under temporary names, and renamed by
/// `commit`. If that is never called, the folder stays as it was.
class Staging {
 public:
  /// Stages the file `file_name` or, if that is empty, a whole folder. If another build is writing
  /// the same output, this waits for it.
  Staging(std::filesystem::path folder, const std::string& file_name);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// These three may be called from several threads. `create` is for a file that is too large to
  /// hold in memory. `keep` marks an existing file as part of this build, without writing it.
  void write(const std::string& name, std::span<const std::string_view> pieces);
  std::unique_ptr<File> create(const std::string& name);
  void keep(const std::string& name, Key hash);

  /// For working data that is never committed.
  [[nodiscard]] std::unique_ptr<File> create_scratch(const std::string& shown_name) const;

  struct StagedFile {
    std::filesystem::path path;  ///< Empty if it is kept.
    std::optional<Key> hash;     ///< Absent if `create` made it.
  };
  [[nodiscard]] const std::map<std::string, StagedFile>& files() const { return staged_; }
  [[nodiscard]] const std::filesystem::path& hidden_folder() const { return staging_; }
  [[nodiscard]] std::uintmax_t size_of(const std::string& name) const;

  struct Terms {
    std::span<const std::filesystem::path> inputs;  ///< Never replaced or removed.
    /// What earlier builds wrote. If given, no other file is replaced, nor one that has been edited
    /// since. Those that this build did not write again are removed.
    std::optional<WrittenFiles> earlier = {};
    bool force = false;     ///< Replaces and removes even edited files.
    std::string last = {};  ///< The file to rename last.
  };
  /// Finds what must change, and throws if that would lose something of the user's.
  void prepare(Terms terms);
  /// Call it after `prepare`. A file that is already there with the same bytes is left untouched.
  void commit();

 private:
  std::unique_ptr<File> open(const std::string& name, std::optional<Key> hash);
  void clean_up() noexcept;
  void read_journal(WrittenFiles& earlier) const;
  void write_journal() const;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::vector<std::filesystem::path> created_folders_;  ///< Innermost first.
  std::unique_ptr<File> lock_;
  std::mutex mutex_;
  std::map<std::string, StagedFile> staged_;

  // What `prepare` found.
  std::optional<WrittenFiles> earlier_;
  std::vector<std::string> to_rename_;
  std::vector<std::string> to_remove_;
};

}  // namespace wayside
