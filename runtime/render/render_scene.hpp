#pragma once

#include <map>
#include <memory>
#include <optional>

#include "runtime/formats/gltf/chunk.hpp"
#include "runtime/formats/raster/images.hpp"

struct RTCSceneTy;

namespace wayside {

/// What a ray meets, in map axes. Both normals face the ray.
struct Hit {
  double distance;
  Vec3 face_normal;
  Vec3 normal;
  LinearRgb colour;
  const Material* material;
};

/// Chunks, ready for rays. They must outlive it.
class RenderScene {
 public:
  explicit RenderScene(std::span<const Chunk> chunks);

  [[nodiscard]] std::optional<Hit> trace(const Vec3& from, const Vec3& direction) const;
  [[nodiscard]] bool is_blocked(const Vec3& from, const Vec3& direction, double reach) const;

  [[nodiscard]] const Eigen::AlignedBox3d& bounds() const { return bounds_; }
  [[nodiscard]] bool has_terrain() const { return has_terrain_; }

 private:
  struct Release {
    void operator()(RTCSceneTy* scene) const;
  };
  using Scene = std::unique_ptr<RTCSceneTy, Release>;

  struct Instance {
    const Chunk* chunk;
    const ChunkContents::Node* node;
  };

  Scene scene_of(const Chunk& chunk, const ChunkContents::SharedMesh& mesh);

  Eigen::AlignedBox3d bounds_;
  Vec3 centre_ = Vec3::Zero();  ///< Embree's floats are measured from here.
  bool has_terrain_ = false;
  std::map<const Texture*, Image> images_;
  std::vector<Instance> instances_;
  Scene scene_;
};

}  // namespace wayside
