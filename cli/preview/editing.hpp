#pragma once

#include <nlohmann/json.hpp>

#include "cli/preview/versions.hpp"
#include "compiler/lower/analysis.hpp"

namespace wayside::preview {

/// What the page may change in the user's files. Each call reads them afresh, and throws, with
/// nothing changed, if it cannot do as asked.
class Editing {
 public:
  using Json = nlohmann::json;

  explicit Editing(CompileOptions input) : input_(std::move(input)) {}

  /// The rules in the user's files with their properties, and the road files with their roads.
  [[nodiscard]] Json describe() const;
  /// The evaluation graph of `rule`.
  [[nodiscard]] std::string graph(const Json& request) const;

  /// Gives `property` of `rule` the expression `text`, if that is still written as `was`. If it
  /// `goes_on` from the change before, one undo takes back both. A rule without a name is known
  /// only by its place, so no one else may have changed its file since the rule's `version`.
  void set_property(const Json& request);
  /// On the same terms, moves the curve's key `index` to `key`, adds `key` before it if that
  /// `is_new`, or with no `key` removes it. Gives the curve's new expression.
  std::string set_curve_key(const Json& request);
  /// If road `file` is still at `version`: replaces its road `index` with `roads`, which may be
  /// none; with no index, adds them. Gives the number of the change.
  std::size_t set_roads(const Json& request);

  void undo();
  /// Undoes the change with that number, if it is still the last.
  bool take_back(std::size_t number);

 private:
  struct Change {
    std::size_t number;
    std::filesystem::path file;
    std::string before;
    std::string after;
  };

  [[nodiscard]] const Layer& layer_as_seen(const Analysis& analysis, const Json& request) const;
  void apply(const Source& source, std::string after, bool goes_on = false);
  void undo_last();
  void write(const std::filesystem::path& file, const std::string& before,
             const std::string& after);

  CompileOptions input_;
  std::mutex mutex_;
  std::deque<Change> changes_;
  std::size_t change_count_ = 0;
  OwnVersions own_versions_;
};

}  // namespace wayside::preview
