#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "runtime/schema/source.hpp"

namespace wayside {

/// A JSON file, with the places of its records, which a plain parse forgets.
struct LocatedJson {
  /// Throws an `Error` at the mistake if it is malformed.
  explicit LocatedJson(const Source& source);

  nlohmann::json root;
  /// For each list in the root object, where each object in it starts.
  std::map<std::string, std::vector<Location>> starts;
  /// Keys that came twice in one object. The last value counts, except that two lists of objects in
  /// the root are joined.
  std::vector<std::pair<std::string, Location>> repeated_keys;
};

/// Null if it is not there, is `null`, or if `object` is no object.
inline const nlohmann::json* member(const nlohmann::json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

/// The same, but gives a JSON `null` in place of a null pointer.
inline const nlohmann::json& member_or_null(const nlohmann::json& object, const char* key) {
  static const nlohmann::json null;
  const nlohmann::json* found = member(object, key);
  return found != nullptr ? *found : null;
}

/// A string as it is, any other value as JSON, and nothing for none.
inline std::string text_of(const nlohmann::json* value) {
  return value == nullptr ? "" : value->is_string() ? value->get<std::string>() : value->dump();
}

}  // namespace wayside
