#include "runtime/formats/manifest.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace wayside {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* format_name = "wayside";

Json bounds_of(const Eigen::AlignedBox3d& box) {
  if (box.isEmpty()) return nullptr;
  const Vec3 low = (box.min() * 1000).array().floor() / 1000;
  const Vec3 high = (box.max() * 1000).array().ceil() / 1000;
  return {{"min", {low.x(), low.y(), low.z()}}, {"max", {high.x(), high.y(), high.z()}}};
}

Json heightmap_of(const HeightmapEntry& entry) {
  const Vec2 size = entry.lattice.bounds().sizes();
  return {
      {"file", entry.format.file_name()},  {"samples", {entry.lattice.columns, entry.lattice.rows}},
      {"size", {size.x(), size.y()}},      {"range", {entry.format.lowest, entry.format.highest}},
      {"bits", entry.format.bits},         {"big_endian", entry.format.is_big_endian},
      {"flipped", entry.format.is_flipped}};
}

}  // namespace

std::string write_manifest(const Summary& summary, std::span<const ChunkContents> chunks,
                           const std::vector<std::string>& files) {
  Json entries = Json::array();
  Eigen::AlignedBox3d bounds;
  std::map<std::string_view, std::pair<std::size_t, std::size_t>> by_role;
  for (const ChunkContents& chunk : chunks) {
    std::size_t triangles = 0;
    for (const ChunkContents::SharedMesh& mesh : chunk.meshes) {
      triangles += mesh.triangles * mesh.copies;
      by_role[mesh.role].first += mesh.copies;
      by_role[mesh.role].second += mesh.triangles * mesh.copies;
    }
    bounds.extend(chunk.bounds);
    entries.push_back({{"file", chunk.name + ".glb"},
                       {"origin", {chunk.origin.x(), chunk.origin.y(), chunk.origin.z()}},
                       {"bounds", bounds_of(chunk.bounds)},
                       {"triangles", triangles}});
  }
  Json counts = Json::object();
  for (const auto& [role, count] : by_role)
    counts[std::string(role)] = {{"objects", count.first}, {"triangles", count.second}};

  Json manifest = {{"format", format_name},
                   {"version", 1},
                   {"rule", summary.rule},
                   {"seed", summary.seed},
                   {"origin", {summary.origin.x(), summary.origin.y()}},
                   {"bounds", bounds_of(bounds)},
                   {"counts", counts}};
  if (summary.heightmap) manifest["heightmap"] = heightmap_of(*summary.heightmap);
  if (const auto& [crs, zero, unit] = summary.frame; !crs.empty() || !zero.isZero(0))
    manifest["geography"] = {
        {"crs", crs}, {"zero", {zero.x(), zero.y()}}, {"unit", {unit.x(), unit.y()}}};
  manifest["chunks"] = std::move(entries);
  manifest["files"] = files;
  return manifest.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::vector<std::string> files_in_manifest(const std::filesystem::path& manifest) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(manifest, absent)) return {};
  try {
    const Json json = Json::parse(std::ifstream(manifest));
    if (json.at("format") != format_name) return {};
    auto files = json.at("files").get<std::vector<std::string>>();
    files.emplace_back(manifest_name);
    return files;
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace wayside
