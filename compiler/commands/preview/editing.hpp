#pragma once

#include <nlohmann/json.hpp>

#include "compiler/lower/compile.hpp"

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
  /// `goes_on` from the change before, one undo takes back both.
  void set_property(const Json& request);
  /// If road `file` is still at `version`: replaces its road `index` with `roads`, which may be
  /// none; with no index, adds them.
  void set_roads(const Json& request);
  void undo();

 private:
  struct Change {
    std::filesystem::path file;
    std::string before;
    std::string after;
  };

  void apply(const Source& source, std::string after, bool goes_on = false);

  CompileOptions input_;
  std::mutex mutex_;
  std::deque<Change> changes_;
};

}  // namespace wayside::preview
