#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/formats/files.hpp"

namespace wayside {

/// Files on their way into a folder. They are written under temporary names, and get their own
/// only once all are complete. Until then, and if that never comes, the folder stays as it was.
class Staging {
 public:
  /// Two builds that use one `name` in one folder take turns.
  Staging(std::filesystem::path folder, const std::string& name);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// These two are safe to call from several threads.
  std::unique_ptr<File> create(const std::string& name);
  void write(const std::string& name, std::span<const std::string_view> pieces);

  /// Counts a file that is there already as written again. Also safe from several threads.
  void keep(const std::string& name);

  /// For working data that is never committed.
  [[nodiscard]] std::unique_ptr<File> create_scratch(const std::string& shown_name) const;

  /// Of the files so far.
  [[nodiscard]] std::map<std::string, std::uintmax_t> sizes() const;

  struct Terms {
    std::span<const std::filesystem::path> inputs;  ///< Never replaced or removed.
    std::vector<std::string> common = {};   ///< Names that replace only an earlier build's file.
    std::vector<std::string> earlier = {};  ///< Removed, unless they were written again.
    std::string last = {};                  ///< Gets its name after all others.
  };
  /// A file that is already there with the same bytes is left untouched.
  void commit(Terms terms);

 private:
  void clean_up() noexcept;
  void write_journal(const std::vector<std::string>& names) const;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::vector<std::filesystem::path> created_folders_;  ///< Innermost first.
  std::unique_ptr<File> lock_;
  std::mutex mutex_;
  std::map<std::string, std::filesystem::path> staged_;  ///< With no path if it is kept.
};

}  // namespace wayside
