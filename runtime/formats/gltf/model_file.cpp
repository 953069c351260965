#include "runtime/formats/gltf/model_file.hpp"

#include <fmt/format.h>

#include <set>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/gltf/gltf_mesh.hpp"

namespace wayside {
namespace {

using Eigen::Affine3d;
using gltf::extension;
using gltf::Json;
using gltf::member;
using gltf::numbers;
using gltf::whole;

constexpr int depth_limit = 64;
constexpr std::size_t node_limit = 100'000;
constexpr std::size_t triangle_limit = 20'000'000;
constexpr const char* too_many_nodes =
    "it has more than 100000 nodes and instances, more than 64 within each other, or a ring of "
    "them";
constexpr const char* instancing = "EXT_mesh_gpu_instancing";

/// Lights, like cameras and animations, are no part of a shape.
constexpr std::array<std::string_view, 5> known_extensions = {
    instancing, "KHR_lights_punctual", "KHR_mesh_quantization", "KHR_node_visibility",
    "KHR_texture_transform"};

void check_required_extensions(const Json& json) {
  for (const Json& required : member(json, "extensionsRequired")) {
    const auto& name = required.get_ref<const std::string&>();
    // Where this one is required there is no fallback, and many importers no longer read it.
    if (name == "KHR_materials_pbrSpecularGlossiness" ||
        (std::ranges::count(known_extensions, name) == 0 && !gltf::is_material_extension(name)))
      throw Error(fmt::format("it needs the extension {}; export it without", name));
  }
}

Affine3d transform_of(const Vec3& translation, const Eigen::Vector4d& rotation, const Vec3& scale) {
  return Eigen::Translation3d(translation) * Eigen::Quaterniond(rotation).normalized() *
         Eigen::Scaling(scale);
}

Affine3d affine_of(const Eigen::Matrix4d& matrix) {
  Affine3d transform(matrix);
  transform.makeAffine();
  return transform;
}

Affine3d parent_from_node(const Json& node) {
  if (node.contains("matrix"))
    return affine_of(Eigen::Matrix4d(numbers<16>(node.at("matrix"), {}).data()));
  return transform_of(Vec3(numbers<3>(member(node, "translation"), {}).data()),
                      Eigen::Vector4d(numbers<4>(member(node, "rotation"), {0, 0, 0, 1}).data()),
                      Vec3(numbers<3>(member(node, "scale"), {1, 1, 1}).data()));
}

template <class Work>
auto naming_the_file(std::string_view name, const Work& work) try {
  return work();
} catch (const Error& error) {
  throw Error(fmt::format("cannot use {}: {}", name, error.what()));
} catch (const Json::exception& error) {
  const std::string_view message = error.what();  // it starts with a code in brackets
  throw Error(fmt::format("cannot use {}: it is damaged ({})", name,
                          message.substr(message.find(' ') + 1, 200)));
}

}  // namespace

/// Finds which meshes are drawn, and where.
class ModelFile::Reader {
 public:
  Reader(const std::filesystem::path& path, std::string bytes, Sources& sources)
      : file_(path, std::move(bytes), sources) {
    check_required_extensions(file_.json());
    const std::size_t count = member(file_.json(), "nodes").size();
    if (count > node_limit) throw Error(too_many_nodes);
    for (std::size_t i = 0; i < count; ++i) {
      for (const Json& child : member(node(i), "children")) parents_[whole(child)] = i;
    }
  }

  std::vector<Primitive> whole_scene() {
    Selection selection;
    for (const std::size_t root : roots()) select(root, false, 0, selection);
    if (selection.nodes.empty()) throw Error("it has no mesh");
    return read(selection, Vec3::Zero());
  }

  /// The scene is searched first, and then all other nodes.
  std::vector<Primitive> named(std::string_view name) {
    std::vector<std::size_t> order;
    for (const std::size_t root : roots()) list(root, 0, order);
    for (std::size_t i = 0; i < member(file_.json(), "nodes").size(); ++i) order.push_back(i);
    Selection selection;
    std::vector<std::string> names;
    for (const std::size_t index : order) {
      const std::string own = node(index).value("name", "");
      if (own == name) select(index, false, 0, selection);
      if (!selection.nodes.empty()) return read(selection, origin_of(index));
      if (names.size() < 20 && !own.empty() && std::ranges::count(names, own) == 0)
        names.push_back(own);
    }
    throw Error(fmt::format("it has no node \"{}\" with a mesh; its nodes are {}", name,
                            names.empty() ? "nameless" : fmt::to_string(fmt::join(names, ", "))));
  }

 private:
  struct Selection {
    std::vector<std::pair<std::size_t, bool>> nodes;  ///< With whether each is a pier.
    std::size_t visits = 0;
    std::size_t triangles = 0;
  };

  [[nodiscard]] const Json& node(std::size_t index) const { return file_.item("nodes", index); }

  [[nodiscard]] const Json& mesh_of(const Json& node) const {
    return node.contains("mesh") ? file_.item("meshes", whole(node.at("mesh")))
                                 : member(node, "mesh");
  }

  /// The scene's root nodes. In a file with no scene: all nodes without a parent, except lower
  /// levels of detail.
  [[nodiscard]] std::vector<std::size_t> roots() const {
    const Json& json = file_.json();
    std::vector<std::size_t> found;
    if (!member(json, "scenes").empty()) {
      for (const Json& root :
           member(file_.item("scenes", whole(member(json, "scene"), 0)), "nodes"))
        found.push_back(whole(root));
      return found;
    }
    std::set<std::size_t> lods;
    for (const Json& own : member(json, "nodes")) {
      for (const Json& id : member(extension(own, "MSFT_lod"), "ids")) lods.insert(whole(id));
    }
    for (std::size_t i = 0; i < member(json, "nodes").size(); ++i) {
      if (!parents_.contains(i) && !lods.contains(i)) found.push_back(i);
    }
    return found;
  }

  void list(std::size_t index, int depth, std::vector<std::size_t>& order) const {
    if (depth > depth_limit || order.size() >= node_limit) throw Error(too_many_nodes);
    order.push_back(index);
    for (const Json& child : member(node(index), "children")) list(whole(child), depth + 1, order);
  }

  [[nodiscard]] Affine3d world_from_node(std::size_t index, int depth = 0) const {
    if (depth > depth_limit) throw Error(too_many_nodes);
    const auto parent = parents_.find(index);
    const Affine3d own = parent_from_node(node(index));
    return parent != parents_.end() ? world_from_node(parent->second, depth + 1) * own : own;
  }

  /// The point that becomes a named node's origin. A quantizer shifts a mesh and undoes that in the
  /// node's translation, so for a quantized mesh the parent's origin is used.
  [[nodiscard]] Vec3 origin_of(std::size_t index) const {
    const auto is_quantized = [&](const Json& primitive) {
      const Json& positions = member(primitive.at("attributes"), "POSITION");
      return !positions.is_null() &&
             whole(file_.item("accessors", whole(positions)).at("componentType")) !=
                 gltf::Accessor::floats;
    };
    const Json& parts = member(mesh_of(node(index)), "primitives");
    if (std::none_of(parts.begin(), parts.end(), is_quantized))
      return world_from_node(index).translation();
    if (!parents_.contains(index)) return Vec3::Zero();
    return world_from_node(parents_.at(index)).translation();
  }

  std::vector<Affine3d> instances_of(const Json& node) {
    const Json& attributes = member(extension(node, instancing), "attributes");
    if (attributes.empty()) return {Affine3d::Identity()};
    const auto column = [&](const char* name, std::size_t width) {
      return attributes.contains(name) ? std::optional(file_.accessor(attributes.at(name), width))
                                       : std::nullopt;
    };
    const auto translations = column("TRANSLATION", 3);
    const auto rotations = column("ROTATION", 4);
    const auto scales = column("SCALE", 3);
    std::vector<Affine3d> instances;
    for (std::size_t i = 0, count = count_instances(node); i < count; ++i) {
      instances.push_back(
          transform_of(translations ? translations->vector<3>(i) : Vec3(0, 0, 0),
                       rotations ? rotations->vector<4>(i) : Eigen::Vector4d(0, 0, 0, 1),
                       scales ? scales->vector<3>(i) : Vec3(1, 1, 1)));
    }
    return instances;
  }

  [[nodiscard]] std::size_t count_instances(const Json& node) const {
    const Json& attributes = member(extension(node, instancing), "attributes");
    return attributes.empty()
               ? 1
               : whole(file_.item("accessors", whole(attributes.front())).at("count"));
  }

  std::vector<Affine3d> joints_of(const Json& node, const Eigen::Translation3d& shift) {
    if (!node.contains("skin")) return {};
    const Json& skin = file_.item("skins", whole(node.at("skin")));
    std::vector<Affine3d> joints;
    for (const Json& joint : skin.at("joints"))
      joints.push_back(shift * world_from_node(whole(joint)));
    if (!skin.contains("inverseBindMatrices")) return joints;
    const gltf::Accessor matrices = file_.accessor(skin.at("inverseBindMatrices"), 16);
    for (std::size_t i = 0; i < joints.size(); ++i)
      joints[i] = joints[i] * affine_of(Eigen::Matrix4d(matrices.vector<16>(i).data()));
    return joints;
  }

  void select(std::size_t index, bool is_pier, int depth, Selection& selection) const {
    const Json& own = node(index);
    const std::size_t copies = count_instances(own);
    selection.visits += std::max<std::size_t>(copies, 1);
    if (depth > depth_limit || selection.visits > node_limit) throw Error(too_many_nodes);
    if (member(extension(own, "KHR_node_visibility"), "visible") == false) return;
    is_pier = is_pier || lower_case(own.value("name", "")).find("pier") != std::string::npos;
    const std::size_t before = selection.triangles;
    for (const Json& primitive : member(mesh_of(own), "primitives")) {
      selection.triangles += copies * gltf::count_triangles(file_, primitive);
      if (selection.triangles > triangle_limit)
        throw Error(fmt::format("it has more triangles than the limit of {}", triangle_limit));
    }
    if (selection.triangles > before) selection.nodes.emplace_back(index, is_pier);
    for (const Json& child : member(own, "children"))
      select(whole(child), is_pier, depth + 1, selection);
  }

  std::vector<Primitive> read(const Selection& selection, const Vec3& origin) {
    const Eigen::Translation3d shift(-origin);
    std::vector<Primitive> found;
    for (const auto& [index, is_pier] : selection.nodes) {
      const Json& own = node(index);
      const Json& mesh = mesh_of(own);
      const auto weights = own.value("weights", mesh.value("weights", std::vector<double>()));
      const std::vector<Affine3d> joints = joints_of(own, shift);
      const Affine3d placed = shift * world_from_node(index);
      for (const Affine3d& instance : instances_of(own)) {
        const gltf::Pose pose{placed * instance, weights, joints};
        if (joints.empty() && pose.world_from_mesh.linear().isZero(0)) continue;
        for (const Json& primitive : mesh.at("primitives")) {
          if (gltf::count_triangles(file_, primitive) == 0) continue;
          const auto& [material, uvs] = materials_.at(member(primitive, "material"));
          found.push_back({gltf::read_primitive(file_, primitive, uvs, pose), &material, is_pier});
        }
      }
    }
    return found;
  }

  gltf::File file_;
  gltf::Materials materials_{file_};
  std::map<std::size_t, std::size_t> parents_;
};

ModelFile::ModelFile(const std::filesystem::path& path, Sources& sources) : name_(path.string()) {
  std::string bytes = read_input(path, model_limit, sources);
  reader_ = naming_the_file(
      name_, [&] { return std::make_unique<Reader>(path, std::move(bytes), sources); });
}

ModelFile::~ModelFile() = default;

std::vector<ModelFile::Primitive> ModelFile::primitives(std::optional<std::string_view> name) {
  return naming_the_file(name_,
                         [&] { return name ? reader_->named(*name) : reader_->whole_scene(); });
}

Key digest_of_input(const std::filesystem::path& path, Sources& sources) {
  std::string bytes = read_input(path, model_limit, sources);
  const Key own = hash_text(bytes);
  if (!gltf::File::is_gltf(path, bytes)) return own;
  try {
    return mix_keys(own, naming_the_file(path.string(), [&] {
                      return gltf::File(path, std::move(bytes), sources).digest_of_named_files();
                    }));
  } catch (const Error&) {
    return own;  // the rule that loads it reports this, at its place
  }
}

}  // namespace wayside
