#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "runtime/geometry/mesh_set.hpp"
#include "runtime/schema/source.hpp"

namespace wayside {

inline constexpr std::size_t model_limit = std::size_t{512} << 20U;  // bytes

/// A designer's `.glb`. Each function throws a `Problem` that names the file.
class ModelFile {
 public:
  ModelFile(const std::filesystem::path& path, Sources& sources);
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;
  ~ModelFile();

  struct Primitive {
    Mesh mesh;
    Eigen::Affine3d map_from_mesh;  ///< In map axes.
    const Material* material;
    bool is_pier;  ///< A node on the way to it has "pier" in its name.
  };

  /// A node and all under it, around the node's own origin; without a name, the whole scene.
  [[nodiscard]] std::vector<Primitive> primitives(std::optional<std::string_view> name) const;

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace wayside
