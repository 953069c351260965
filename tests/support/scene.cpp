#include "scene.hpp"

#include <tiny_gltf.h>

#include <cstring>
#include "runtime/geometry/disjoint_sets.hpp"

namespace wayside::test {
namespace fs = std::filesystem;
namespace {

template <class T>
const T& item(const std::vector<T>& items, int index) {
  return items.at(static_cast<std::size_t>(index));
}

template <class T>
double read(const unsigned char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof(value));
  return value;
}

/// Each item's first four components.
std::vector<Eigen::Vector4d> read_accessor(const tinygltf::Model& model, int index) {
  const tinygltf::Accessor& accessor = item(model.accessors, index);
  const tinygltf::BufferView& view = item(model.bufferViews, accessor.bufferView);
  const std::ptrdiff_t size =
      tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(accessor.componentType));
  const unsigned char* bytes = &model.buffers.at(0).data.at(view.byteOffset + accessor.byteOffset);
  std::vector<Eigen::Vector4d> values(accessor.count, Eigen::Vector4d::Zero());
  for (Eigen::Vector4d& value : values) {
    for (int i = 0; i < tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type));
         ++i) {
      const unsigned char* at = bytes + i * size;
      value[i] = accessor.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT ? read<float>(at)
                 : size == 4                                             ? read<std::uint32_t>(at)
                 : size == 2                                             ? read<std::uint16_t>(at)
                                                                         : *at / 255.0;
    }
    bytes += accessor.ByteStride(view);
  }
  return values;
}

std::string texture_of(const tinygltf::Model& model, const tinygltf::Material& material) {
  const int index = material.pbrMetallicRoughness.baseColorTexture.index;
  if (index < 0) return {};
  const tinygltf::Image& image = item(model.images, item(model.textures, index).source);
  return {image.image.begin(), image.image.end()};
}

void add_primitive(const tinygltf::Model& model, const tinygltf::Node& node,
                   const tinygltf::Primitive& primitive, const Eigen::Affine3d& map_from_local,
                   std::vector<Object>& objects) {
  Object& object = objects.emplace_back();
  object.name = node.name;
  object.role = node.extras.Get("role").Get<std::string>();
  object.rule = node.extras.Get("rule").Get<std::string>();
  object.material = item(model.materials, primitive.material).name;
  object.texture = texture_of(model, item(model.materials, primitive.material));
  object.has_tangents = primitive.attributes.contains("TANGENT");
  object.origin = map_from_local.translation();
  const auto attribute = [&](const char* name) {
    return read_accessor(model, primitive.attributes.at(name));
  };
  for (const auto& value : attribute("POSITION"))
    object.vertices.push_back(map_from_local * Vec3(value.head<3>()));
  if (object.role != "collider") {
    for (const auto& value : attribute("NORMAL"))
      object.normals.emplace_back(map_from_local.linear() * value.head<3>());
    for (const auto& value : attribute("TEXCOORD_0")) object.uvs.emplace_back(value.head<2>());
  }
  if (primitive.attributes.contains("COLOR_0")) object.colours = attribute("COLOR_0");
  if (object.has_tangents) object.tangents = attribute("TANGENT");
  if (primitive.attributes.contains("TEXCOORD_1")) {
    for (const auto& value : attribute("TEXCOORD_1"))
      object.second_uvs.emplace_back(value.head<2>());
  }
  const auto indices = read_accessor(model, primitive.indices);
  const auto index = [&](std::size_t i) { return static_cast<std::size_t>(indices.at(i)[0]); };
  for (std::size_t i = 0; i < indices.size(); i += 3)
    object.triangles.push_back({index(i), index(i + 1), index(i + 2)});
}

std::vector<Eigen::Affine3d> copies_of(const tinygltf::Model& model, const tinygltf::Node& node) {
  const auto instancing = node.extensions.find("EXT_mesh_gpu_instancing");
  if (instancing == node.extensions.end()) return {Eigen::Affine3d::Identity()};
  const auto attribute = [&](const char* name) {
    return read_accessor(model, instancing->second.Get("attributes").Get(name).GetNumberAsInt());
  };
  const auto translations = attribute("TRANSLATION");
  const auto rotations = attribute("ROTATION");
  const auto scales = attribute("SCALE");
  std::vector<Eigen::Affine3d> copies;
  for (std::size_t i = 0; i < translations.size(); ++i) {
    copies.emplace_back(Eigen::Translation3d(translations[i].head<3>()) *
                        Eigen::Quaterniond(rotations.at(i)) *
                        Eigen::Scaling(Vec3(scales.at(i).head<3>())));
  }
  return copies;
}

void add_node(const tinygltf::Model& model, int index, Eigen::Affine3d map_from_local,
              std::vector<Object>& objects) {
  const tinygltf::Node& node = item(model.nodes, index);
  if (!node.translation.empty()) map_from_local.translate(Vec3(node.translation.data()));
  if (!node.rotation.empty()) map_from_local.rotate(Eigen::Quaterniond(node.rotation.data()));
  if (!node.scale.empty()) map_from_local.scale(Vec3(node.scale.data()));
  for (const int child : node.children) add_node(model, child, map_from_local, objects);
  if (node.mesh < 0) return;
  for (const Eigen::Affine3d& local_from_copy : copies_of(model, node)) {
    for (const tinygltf::Primitive& primitive : item(model.meshes, node.mesh).primitives)
      add_primitive(model, node, primitive, map_from_local * local_from_copy, objects);
  }
}

bool keep_bytes(tinygltf::Image* image, int /*index*/, std::string* /*errors*/,
                std::string* /*warnings*/, int /*width*/, int /*height*/,
                const unsigned char* bytes, int size, void* /*data*/) {
  image->image.assign(bytes, bytes + size);
  return true;
}

void add_file(const fs::path& file, std::vector<Object>& objects) {
  tinygltf::Model model;
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader(keep_bytes, nullptr);
  std::string messages;
  if (!loader.LoadBinaryFromFile(&model, &messages, &messages, file) || !messages.empty())
    throw std::runtime_error(file.string() + ": " + messages);
  Eigen::Affine3d map_from_gltf = Eigen::Affine3d::Identity();
  map_from_gltf.linear() << 1, 0, 0, 0, 0, -1, 0, 1, 0;
  for (const int root : model.scenes.at(0).nodes) add_node(model, root, map_from_gltf, objects);
}

/// A number for each corner, the same for those within a tenth of a millimetre.
std::vector<std::size_t> weld(const Faces& faces) {
  std::map<std::array<long, 3>, std::size_t> numbers;
  std::vector<std::size_t> welded;
  for (const Face& face : faces) {
    for (const Vec3& corner : face) {
      const Vec3 cell = corner * 8192;
      welded.push_back(
          numbers
              .try_emplace({std::lround(cell.x()), std::lround(cell.y()), std::lround(cell.z())},
                           numbers.size())
              .first->second);
    }
  }
  return welded;
}

}  // namespace

Scene::Scene(const fs::path& path) {
  std::set<fs::path> files = {path};
  if (fs::is_directory(path)) files = {fs::directory_iterator(path), fs::directory_iterator()};
  for (const fs::path& file : files) {
    if (file.extension() == ".glb") add_file(file, objects);
  }
}

Faces Scene::faces(const std::set<std::string>& roles, const std::string& material) const {
  Faces found;
  for (const Object& object : objects) {
    if (!roles.contains(object.role) || (!material.empty() && object.material != material))
      continue;
    for (const auto& [a, b, c] : object.triangles)
      found.push_back({object.vertices.at(a), object.vertices.at(b), object.vertices.at(c)});
  }
  return found;
}

std::vector<Object> Scene::with_role(const std::string& role) const {
  std::vector<Object> found;
  std::ranges::copy_if(objects, std::back_inserter(found),
                       [&](const Object& object) { return object.role == role; });
  return found;
}

Eigen::AlignedBox3d bounds_of(const Faces& faces) {
  Eigen::AlignedBox3d box;
  for (const Face& face : faces) box.extend(face[0]).extend(face[1]).extend(face[2]);
  return box;
}

double area_of(const Faces& faces) {
  double area = 0;
  for (const Face& face : faces) area += normal_of(face).z() / 2;
  return area;
}

std::vector<Faces> pieces_of(const Faces& faces) {
  const std::vector<std::size_t> corners = weld(faces);
  DisjointSets groups(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) groups.join(corners[i], corners[i - i % 3]);
  std::map<std::size_t, std::size_t> numbers;
  std::vector<Faces> pieces;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const std::size_t number =
        numbers.try_emplace(groups.group(corners[3 * i]), numbers.size()).first->second;
    pieces.resize(numbers.size());
    pieces[number].push_back(faces[i]);
  }
  return pieces;
}

std::vector<std::array<Vec3, 2>> open_edges_of(const Faces& faces) {
  const std::vector<std::size_t> corners = weld(faces);
  const auto next = [](std::size_t i) { return i - i % 3 + (i + 1) % 3; };
  std::set<std::pair<std::size_t, std::size_t>> edges;
  for (std::size_t i = 0; i < corners.size(); ++i) edges.emplace(corners[i], corners[next(i)]);
  std::vector<std::array<Vec3, 2>> open;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (!edges.contains({corners[next(i)], corners[i]}))
      open.push_back({faces[i / 3][i % 3], faces[i / 3][(i + 1) % 3]});
  }
  return open;
}

}  // namespace wayside::test
