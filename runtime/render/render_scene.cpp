#include "runtime/render/render_scene.hpp"

#include "runtime/render/embree.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

/// Items in one of Embree's own buffers.
template <class T>
std::span<T> new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                        std::size_t count) {
  void* items = Embree::get().new_buffer(geometry, type, 0, format, sizeof(T), count);
  if (items == nullptr) throw std::bad_alloc();
  return {static_cast<T*>(items), count};
}

void attach(RTCGeometry geometry, RTCScene scene) {
  const Embree& embree = Embree::get();
  embree.commit_geometry(geometry);
  embree.attach_geometry(scene, geometry);
  embree.release_geometry(geometry);
}

Eigen::Matrix3d map_from_mesh(const Placement& placement) {
  return Eigen::AngleAxisd(placement.turn, Vec3::UnitZ()).matrix() *
         Eigen::Matrix3d{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
}

RTCRay ray_of(const Vec3& from, const Vec3& direction, double reach) {
  const Float3 start = from.cast<float>();
  const Float3 way = direction.cast<float>();
  return {
      start.x(), start.y(), start.z(), 0, way.x(), way.y(), way.z(), 0, static_cast<float>(reach),
      ~0U,       0,         0};
}

}  // namespace

void RenderScene::Release::operator()(RTCSceneTy* scene) const {
  Embree::get().release_scene(scene);
}

RenderScene::Scene RenderScene::scene_of(const Chunk& chunk,
                                         const ChunkContents::SharedMesh& mesh) {
  const Embree& embree = Embree::get();
  Scene scene(embree.new_scene(embree.device));
  for (const ChunkContents::Primitive& primitive : mesh.primitives) {
    RTCGeometry geometry = embree.new_geometry(embree.device, RTC_GEOMETRY_TYPE_TRIANGLE);
    const auto positions = new_buffer<Float3>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3,
                                              chunk.count(primitive.positions));
    for (std::size_t i = 0; i < positions.size(); ++i)
      positions[i] = chunk.item<Float3>(primitive.positions, i);
    const auto triangles = new_buffer<std::array<std::uint32_t, 3>>(
        geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, chunk.count(primitive.indices) / 3);
    for (std::size_t i = 0; i < 3 * triangles.size(); ++i)
      triangles[i / 3][i % 3] = chunk.index(primitive.indices, i);
    attach(geometry, scene.get());
    if (const Texture* texture = primitive.material->colour_map.texture)
      images_.try_emplace(texture, *texture, "the texture of " + primitive.material->name);
  }
  embree.commit_scene(scene.get());
  return scene;
}

RenderScene::RenderScene(std::span<const Chunk> chunks) {
  const Embree& embree = Embree::get();
  for (const Chunk& chunk : chunks) bounds_.extend(chunk.contents().bounds);
  if (bounds_.isEmpty()) throw Error("there is nothing to draw");
  centre_ = bounds_.center();
  scene_.reset(embree.new_scene(embree.device));
  for (const Chunk& chunk : chunks) {
    std::vector<Scene> meshes(chunk.contents().meshes.size());
    for (const ChunkContents::Node& node : chunk.contents().nodes) {
      const auto number = static_cast<std::size_t>(node.mesh);
      const ChunkContents::SharedMesh& mesh = chunk.contents().meshes[number];
      if (mesh.role == "lod" || mesh.role == "collider") continue;
      has_terrain_ |= mesh.role == "terrain";
      if (!meshes[number]) meshes[number] = scene_of(chunk, mesh);
      Eigen::Matrix<float, 3, 4> transform;
      transform << (map_from_mesh(node.placement) * node.placement.scale).cast<float>(),
          (node.placement.position - centre_).cast<float>();
      RTCGeometry instance = embree.new_geometry(embree.device, RTC_GEOMETRY_TYPE_INSTANCE);
      embree.set_instanced_scene(instance, meshes[number].get());
      embree.set_transform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, transform.data());
      attach(instance, scene_.get());
      instances_.push_back({&chunk, &node});
    }
  }
  embree.commit_scene(scene_.get());
}

std::optional<Hit> RenderScene::trace(const Vec3& from, const Vec3& direction) const {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  RTCRayHit query{ray_of(from - centre_, direction, infinity), {}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  Embree::get().intersect(scene_.get(), &context, &query);
  const RTCHit& found = query.hit;
  if (found.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;

  const auto& [chunk, node] = instances_[found.instID[0]];
  const ChunkContents::Primitive& primitive =
      chunk->contents().meshes[static_cast<std::size_t>(node->mesh)].primitives[found.geomID];
  const std::array<float, 3> shares = {1 - found.u - found.v, found.u, found.v};
  const Material& material = *primitive.material;
  const TextureMap& map = material.colour_map;
  const int uvs = map.uv_set == 0 ? primitive.uvs : primitive.second_uvs;
  Float3 normal = Float3::Zero();
  Float2 uv = Float2::Zero();
  Float3 tint = Float3::Zero();
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const std::uint32_t vertex =
        chunk->index(primitive.indices, 3 * std::size_t{found.primID} + corner);
    normal += chunk->item<Float3>(primitive.normals, vertex) * shares[corner];
    uv += chunk->item<Float2>(uvs, vertex) * shares[corner];
    tint += chunk->colour(primitive, vertex) * shares[corner];
  }
  const LinearRgb texel =
      map.texture != nullptr ? images_.at(map.texture).light(uv.x(), uv.y()) : LinearRgb{1, 1, 1};
  const Eigen::Matrix3d turn = map_from_mesh(node->placement);
  Hit hit{query.ray.tfar,
          (turn * Vec3(found.Ng_x, found.Ng_y, found.Ng_z)).normalized(),
          (turn * normal.cast<double>()).normalized(),
          {},
          &material};
  if (hit.face_normal.dot(direction) > 0) hit.face_normal = -hit.face_normal;
  if (hit.normal.dot(hit.face_normal) < 0) hit.normal = -hit.normal;
  for (std::size_t i = 0; i < 3; ++i)
    hit.colour[i] = material.colour[i] * texel[i] * tint[static_cast<Eigen::Index>(i)];
  return hit;
}

bool RenderScene::is_blocked(const Vec3& from, const Vec3& direction, double reach) const {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  RTCRay ray = ray_of(from - centre_, direction, reach);
  Embree::get().occluded(scene_.get(), &context, &ray);
  return ray.tfar < 0;
}

}  // namespace wayside
