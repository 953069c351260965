#pragma once

// The bytes of a glTF 2.0 file: its JSON, buffers, images and accessors.
//
// tinygltf 2.7 does not read them for us: it takes a `+` in a URI for a space, looks for files in
// the working folder, reads images that nothing uses, and calls a compressed file damaged.
// Functions here throw an `Error` that calls the file "it", or an exception of the JSON library.

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "runtime/geometry/random.hpp"
#include "runtime/geometry/vectors.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside::gltf {

using Json = nlohmann::json;

/// Gives `null` if the object lacks the key. A loop over that runs no times.
const Json& member(const Json& object, const std::string& key);
/// Null if the object lacks it.
const Json& extension(const Json& object, const std::string& name);
/// Reads an index, a count or an offset. For `null` it gives `usual`, or throws if there is none.
std::size_t whole(const Json& number, std::optional<std::size_t> usual = {});

/// A list of exactly so many numbers.
template <std::size_t size>
std::array<double, size> numbers(const Json& list, const std::array<double, size>& usual) {
  if (list.is_null()) return usual;
  if (list.size() != size) throw Error("it is damaged (a vector or matrix has the wrong size)");
  return list.get<std::array<double, size>>();
}

/// Reads items in place, so that a primitive costs only the vertices that it uses.
class Accessor {
 public:
  static constexpr std::size_t floats = 5126;  ///< glTF's code for the type.

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] double at(std::size_t item, std::size_t component = 0) const;

  template <int rows>
  [[nodiscard]] Eigen::Vector<double, rows> vector(std::size_t item) const {
    Eigen::Vector<double, rows> value;
    for (int i = 0; i < rows; ++i) value[i] = at(item, static_cast<std::size_t>(i));
    return value;
  }

 private:
  friend class File;

  std::size_t count_ = 0;
  std::size_t width_ = 0;
  std::size_t type_ = floats;
  bool is_normalized_ = false;
  std::size_t stride_ = 0;
  std::string_view bytes_;  ///< Empty for all zeros.
  std::vector<std::size_t> sparse_items_;
  std::string_view sparse_bytes_;
};

class File {
 public:
  /// `bytes` are those at `path`: a `.glb`, or the text of a `.gltf`.
  File(const std::filesystem::path& path, std::string bytes, Sources& sources);
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  static bool is_gltf(const std::filesystem::path& path, std::string_view bytes);

  [[nodiscard]] const Json& json() const { return json_; }
  /// From one of the top-level lists, such as "nodes".
  [[nodiscard]] const Json& item(const std::string& list, std::size_t index) const;

  /// Its items have at least `width` components.
  Accessor accessor(const Json& index, std::size_t width);
  std::string_view bytes_of_image(const Json& image);

  /// A hash of the other files that it names, as far as they can be read.
  Key digest_of_named_files();

 private:
  std::string_view split_glb();
  std::string_view bytes_of_view(const Json& view);
  std::string_view bytes_at(const Json& uri);
  std::string read_named_file(const std::string& uri);

  std::filesystem::path folder_;
  Sources& sources_;
  std::string bytes_;
  std::size_t total_size_;
  std::string_view binary_chunk_;
  Json json_;
  std::map<std::string_view, std::string> by_uri_;
};

}  // namespace wayside::gltf
