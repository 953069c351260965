#include "runtime/formats/model_file.hpp"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <cstring>

#include "runtime/formats/files.hpp"
#include "runtime/formats/images.hpp"
#include "runtime/formats/json_depth.hpp"

namespace wayside {
namespace {

constexpr int depth_limit = 64;
constexpr std::size_t node_limit = 100'000;

template <class T>
const T& item(const std::vector<T>& items, int index) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size())
    throw Problem("it refers to something that it does not hold");
  return items[static_cast<std::size_t>(index)];
}

std::string_view bytes_of_view(const tinygltf::Model& model, int index) {
  const tinygltf::BufferView& view = item(model.bufferViews, index);
  const std::string_view buffer = bytes_of<unsigned char>(item(model.buffers, view.buffer).data);
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset)
    throw Problem("it is cut short");
  return buffer.substr(view.byteOffset, view.byteLength);
}

template <class T>
double component(const char* bytes, bool is_normalized) {
  T value{};
  std::memcpy(&value, bytes, sizeof(value));
  if (!std::isfinite(static_cast<double>(value)))
    throw Problem("it holds a number that is not finite");
  return is_normalized ? std::max(-1.0, static_cast<double>(value) / std::numeric_limits<T>::max())
                       : static_cast<double>(value);
}

double component(const tinygltf::Accessor& accessor, const char* bytes) {
  switch (accessor.componentType) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return component<std::int8_t>(bytes, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return component<std::uint8_t>(bytes, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return component<std::int16_t>(bytes, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return component<std::uint16_t>(bytes, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return component<std::uint32_t>(bytes, false);
    default: return component<float>(bytes, false);
  }
}

/// Each item's first `width` components, one item a column.
Eigen::MatrixXd read_accessor(const tinygltf::Model& model, int index, int width) {
  const tinygltf::Accessor& accessor = item(model.accessors, index);
  if (accessor.sparse.isSparse) throw Problem("it has sparse data; export it without");
  const std::string_view bytes = bytes_of_view(model, accessor.bufferView);
  const int stride = accessor.ByteStride(item(model.bufferViews, accessor.bufferView));
  const int size =
      tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(accessor.componentType));
  if (stride <= 0 ||
      tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)) < width ||
      static_cast<double>(accessor.byteOffset) +
              (static_cast<double>(accessor.count) - 1) * stride + size * width >
          static_cast<double>(bytes.size())) {
    throw Problem("its data does not fit its description");
  }
  Eigen::MatrixXd values(width, static_cast<Eigen::Index>(accessor.count));
  for (Eigen::Index i = 0; i < values.size(); ++i)
    values(i) = component(
        accessor, bytes.data() + accessor.byteOffset + i / width * stride + i % width * size);
  return values;
}

/// Each corner gets its own vertex if the file has no normals, as glTF then asks for flat faces.
Mesh read_mesh(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  if (primitive.mode != TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION"))
    throw Problem("it has a mesh that is not triangles");
  const Eigen::MatrixXd positions = read_accessor(model, primitive.attributes.at("POSITION"), 3);
  const auto attribute = [&](const char* name, int width) -> Eigen::MatrixXd {
    if (!primitive.attributes.contains(name)) return Eigen::MatrixXd::Zero(width, positions.cols());
    Eigen::MatrixXd values = read_accessor(model, primitive.attributes.at(name), width);
    if (values.cols() != positions.cols()) throw Problem("its data does not fit its description");
    return values;
  };
  const Eigen::MatrixXd normals = attribute("NORMAL", 3);
  const Eigen::MatrixXd uvs = attribute("TEXCOORD_0", 2);
  const Eigen::MatrixXd indices =
      primitive.indices >= 0 ? read_accessor(model, primitive.indices, 1) : Eigen::MatrixXd();
  const auto corner = [&](Eigen::Index i) {
    if (primitive.indices < 0) return i;
    if (indices(i) < 0 || indices(i) >= static_cast<double>(positions.cols()))
      throw Problem("a triangle names a vertex that is not there");
    return static_cast<Eigen::Index>(indices(i));
  };
  Mesh mesh;
  const auto add = [&](Eigen::Index i, const Vec3& normal) {
    return mesh.add_vertex(map_from_gltf(positions.col(i).cast<float>()),
                           map_from_gltf(normal.cast<float>()), uvs.col(i));
  };
  const bool is_flat = !primitive.attributes.contains("NORMAL");
  for (Eigen::Index i = 0; i < positions.cols() && !is_flat; ++i) add(i, normals.col(i));
  for (Eigen::Index i = 0; i + 2 < (primitive.indices >= 0 ? indices.size() : positions.cols());
       i += 3) {
    const Vec3 face = Vec3(positions.col(corner(i + 1)) - positions.col(corner(i)))
                          .cross(Vec3(positions.col(corner(i + 2)) - positions.col(corner(i))));
    for (const Eigen::Index at : {corner(i), corner(i + 1), corner(i + 2)})
      mesh.indices.push_back(is_flat ? add(at, face) : static_cast<std::uint32_t>(at));
  }
  return mesh;
}

Eigen::Affine3d parent_from_node(const tinygltf::Node& node) {
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();
  if (node.matrix.size() == 16) transform.matrix() = Eigen::Matrix4d(node.matrix.data());
  if (node.translation.size() == 3) transform.translate(Vec3(node.translation.data()));
  if (node.rotation.size() == 4)
    transform.rotate(Eigen::Quaterniond(node.rotation.data()).normalized());
  if (node.scale.size() == 3) transform.scale(Vec3(node.scale.data()));
  const Eigen::Affine3d map_from_gltf_axes(Eigen::Matrix3d{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}});
  return map_from_gltf_axes * transform * map_from_gltf_axes.inverse();
}

/// It follows the file's header and its own, which starts with its length.
std::string_view json_chunk_of(std::string_view glb) {
  if (glb.size() < 20) return {};
  return glb.substr(20, static_cast<std::size_t>(component<std::uint32_t>(&glb[12], false)));
}

Light light_of(const std::vector<double>& factor, float usual) {
  if (factor.size() < 3) return {usual, usual, usual};
  const auto channel = [&](std::size_t i) {
    return static_cast<float>(std::clamp(factor[i], 0.0, 1.0));
  };
  return {channel(0), channel(1), channel(2)};
}

/// The image stays as its file has it. One in a buffer view is taken from there later, with its
/// bounds checked, which tinygltf does not do.
bool keep_bytes(tinygltf::Image* image, int /*index*/, std::string* /*errors*/,
                std::string* /*warnings*/, int /*width*/, int /*height*/,
                const unsigned char* bytes, int size, void* /*data*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

}  // namespace

struct ModelFile::Contents {
  std::string name;
  tinygltf::Model model;
  std::map<int, Texture> textures;
  std::vector<Material> materials;  ///< The last is for primitives that name none.

  template <class Work>
  auto naming_the_file(const Work& work) const try {
    return work();
  } catch (const Problem& problem) {
    throw Problem(fmt::format("cannot use {}: {}", name, problem.what()));
  }

  const Texture* texture(int index) {
    if (index < 0) return nullptr;
    const int source = item(model.textures, index).source;
    if (!textures.contains(source)) {
      const tinygltf::Image& image = item(model.images, source);
      if (image.bufferView < 0 && image.image.empty())
        throw Problem("an image is not inside it; export it with its images embedded");
      const std::string_view bytes = image.bufferView >= 0 ? bytes_of_view(model, image.bufferView)
                                                           : bytes_of<unsigned char>(image.image);
      textures.emplace(source, make_texture(std::string(bytes), image.name, "an image in it"));
    }
    return &textures.at(source);
  }

  void read_materials() {
    for (const tinygltf::Material& given : model.materials) {
      const tinygltf::PbrMetallicRoughness& surface = given.pbrMetallicRoughness;
      materials.push_back({.name = given.name,
                           .colour = light_of(surface.baseColorFactor, 1),
                           .glow = light_of(given.emissiveFactor, 0),
                           .roughness = std::clamp(surface.roughnessFactor, 0.0, 1.0),
                           .metallic = std::clamp(surface.metallicFactor, 0.0, 1.0),
                           .double_sided = given.doubleSided,
                           .texture = texture(surface.baseColorTexture.index),
                           .normal_map = texture(given.normalTexture.index),
                           .roughness_map = texture(surface.metallicRoughnessTexture.index),
                           .occlusion_map = texture(given.occlusionTexture.index),
                           .glow_map = texture(given.emissiveTexture.index),
                           .alpha_mode = given.alphaMode == "MASK"    ? "MASK"
                                         : given.alphaMode == "BLEND" ? "BLEND"
                                                                      : "OPAQUE",
                           .alpha = surface.baseColorFactor.size() == 4
                                        ? std::clamp(surface.baseColorFactor[3], 0.0, 1.0)
                                        : 1,
                           .alpha_cutoff = std::max(given.alphaCutoff, 0.0)});
    }
    materials.push_back({.name = "Plain", .colour = {0.6F, 0.6F, 0.6F}});
  }

  /// Calls `visit(node, map_from_node, is_pier)`, and goes on to a node's children if that is true.
  template <class Visit>
  void walk(int index, const Eigen::Affine3d& map_from_parent, bool is_pier, int depth,
            std::size_t& count, const Visit& visit) const {
    if (depth > depth_limit || ++count > node_limit)
      throw Problem(
          "it has more than 100000 nodes, more than 64 within each other, or a ring of them");
    const tinygltf::Node& node = item(model.nodes, index);
    Eigen::Affine3d map_from_node = map_from_parent * parent_from_node(node);
    is_pier = is_pier || lower_case(node.name).find("pier") != std::string::npos;
    if (!visit(index, map_from_node, is_pier)) return;
    for (const int child : node.children)
      walk(child, map_from_node, is_pier, depth + 1, count, visit);
  }
};

ModelFile::ModelFile(const std::filesystem::path& path, Sources& sources)
    : contents_(std::make_unique<Contents>()) {
  contents_->name = path.string();
  const std::string bytes = read_input(path, model_limit, sources);
  contents_->naming_the_file([&] {
    if (!bytes.starts_with("glTF")) throw Problem("it is not a binary glTF (.glb) file");
    check_json_depth(json_chunk_of(bytes), "it");
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader(keep_bytes, nullptr);
    loader.SetFsCallbacks({});  // a model may not pull in other files
    std::string errors;
    std::string warnings;
    const auto* start = static_cast<const unsigned char*>(static_cast<const void*>(bytes.data()));
    if (!loader.LoadBinaryFromMemory(&contents_->model, &errors, &warnings, start,
                                     static_cast<unsigned>(bytes.size()))) {
      throw Problem(fmt::format("it is damaged ({})",
                                errors.substr(0, std::min<std::size_t>(errors.find('\n'), 200))));
    }
    for (const std::string& extension : contents_->model.extensionsRequired) {
      if (extension != "KHR_mesh_quantization")
        throw Problem(fmt::format("it needs the extension {}; export it without", extension));
    }
    contents_->read_materials();
  });
}

ModelFile::~ModelFile() = default;

std::vector<ModelFile::Primitive> ModelFile::primitives(
    std::optional<std::string_view> name) const {
  const Contents& file = *contents_;
  const tinygltf::Model& model = file.model;
  return file.naming_the_file([&] {
    std::vector<Primitive> found;
    std::vector<std::string> names;
    std::size_t count = 0;
    const auto add = [&](int index, const Eigen::Affine3d& map_from_node, bool is_pier) {
      const int mesh = item(model.nodes, index).mesh;
      if (mesh < 0 || map_from_node.linear().determinant() == 0) return true;
      for (const tinygltf::Primitive& primitive : item(model.meshes, mesh).primitives) {
        found.push_back({read_mesh(model, primitive), map_from_node,
                         primitive.material < 0 ? &file.materials.back()
                                                : &item(file.materials, primitive.material),
                         is_pier});
      }
      return true;
    };
    const auto search = [&](int index, Eigen::Affine3d map_from_node, bool /*is_pier*/) {
      const tinygltf::Node& node = item(model.nodes, index);
      if (names.emplace_back(node.name) != name || !found.empty()) return true;
      map_from_node.translation().setZero();
      add(index, map_from_node, false);
      for (const int child : node.children) file.walk(child, map_from_node, false, 0, count, add);
      return false;
    };
    for (const int root : item(model.scenes, std::max(model.defaultScene, 0)).nodes) {
      if (name) {
        file.walk(root, Eigen::Affine3d::Identity(), false, 0, count, search);
      } else {
        file.walk(root, Eigen::Affine3d::Identity(), false, 0, count, add);
      }
    }
    if (!found.empty()) return found;
    if (!name) throw Problem("it has no mesh");
    names.resize(std::min<std::size_t>(names.size(), 20));
    throw Problem(fmt::format("it has no node \"{}\" with a mesh; its nodes are {}", *name,
                              fmt::join(names, ", ")));
  });
}

}  // namespace wayside
