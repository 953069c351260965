#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "runtime/geometry/mesh_set.hpp"
#include "runtime/geometry/random.hpp"
#include "runtime/schema/source.hpp"

namespace wayside {

inline constexpr std::size_t model_limit = std::size_t{512} << 20U;  // bytes

/// A designer's `.glb` or `.gltf`. Each function throws an `Error` that names the file.
class ModelFile {
 public:
  ModelFile(const std::filesystem::path& path, Sources& sources);
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;
  ~ModelFile();

  struct Primitive {
    Mesh mesh;
    const Material* material;
    bool is_pier;  ///< A node on the way to it has "pier" in its name.
  };

  /// A node and all under it, around the node's own origin; without a name, the whole scene.
  [[nodiscard]] std::vector<Primitive> primitives(std::optional<std::string_view> name);

 private:
  class Reader;

  std::string name_;
  std::unique_ptr<Reader> reader_;
};

/// A hash of any file and, if it is a model, of the buffers and images that it names.
Key digest_of_input(const std::filesystem::path& path, Sources& sources);

}  // namespace wayside
