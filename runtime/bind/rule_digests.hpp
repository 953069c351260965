#pragma once

#include <map>
#include <mutex>
#include <set>

#include "runtime/geometry/random.hpp"
#include "runtime/graph/program.hpp"

namespace wayside {

/// Hashes of what rules mean: their values, the rules that those use, and the images and models
/// that they name. A comment, a line's place or another rule changes none. Threads may share it.
class RuleDigests {
 public:
  /// Files that it reads are noted as inputs.
  RuleDigests(const Program& program, Sources& sources) : program_(program), sources_(sources) {}

  Key of(const Rule& rule);
  Key of(const Property& property);
  /// The rule, and all that it uses, directly or not.
  std::vector<const Rule*> used_by(const Rule& rule);

 private:
  /// Of some nodes, with other rules standing only for their names.
  struct Shallow {
    Key key = 0;
    std::vector<const Rule*> rules;
  };
  class Walk;

  const Shallow& shallow(const Rule& rule);
  std::vector<const Rule*> closure(std::vector<const Rule*> rules);
  Key deepened(const Shallow& start);
  /// The file that a text may name, with its sidecars.
  Key of_files(const Text& name);
  Key of_file(const std::filesystem::path& file);

  const Program& program_;
  Sources& sources_;
  std::mutex mutex_;
  std::map<const Rule*, Shallow> shallow_;
  std::map<const Rule*, Key> deep_;
  std::map<const Property*, Key> properties_;
  std::map<std::filesystem::path, Key> files_;
};

}  // namespace wayside
