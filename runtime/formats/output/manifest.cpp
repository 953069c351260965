#include "runtime/formats/output/manifest.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/files/json_depth.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace fs = std::filesystem;
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* format_name = "wayside";

Json triple(const Vec3& point) { return {point.x() + 0.0, point.y() + 0.0, point.z() + 0.0}; }

Json bounds_of(const Eigen::AlignedBox3d& box) {
  if (box.isEmpty()) return nullptr;
  return {{"min", triple((box.min() * 1000).array().floor() / 1000)},
          {"max", triple((box.max() * 1000).array().ceil() / 1000)}};
}

/// Terrain3D snaps a heightmap to its own grid, so `chunk_offset` moves the chunks by as much.
Json terrain3d_settings(const Lattice& lattice, double low, double high) {
  constexpr int region_size = 256;  // samples; its default
  const double spacing = lattice.cell.x();
  const Vec2 first(lattice.bounds().min().x(), -lattice.bounds().max().y());
  const auto placing = [&](const Vec2& import_position, const Vec2& lands_at) {
    const Vec2 offset = ((lands_at - first) * 1e6).array().round() / 1e6;
    return Json{
        {"import_position", {std::llround(import_position.x()), std::llround(import_position.y())}},
        {"chunk_offset", triple({offset.x(), 0, offset.y()})}};
  };
  const Vec2 samples = (first / spacing).array().round();
  const Vec2 region_corner = (samples / region_size).array().floor() * region_size * spacing;
  Json json = placing(samples, samples * spacing);
  json["position"] = triple({first.x(), 0, first.y()});
  json["vertex_spacing"] = spacing;
  json["r16_range"] = {low, high};
  // Terrain3D 1.0 takes whole metres, and rounds them down to the corner of a region.
  json["version_1_0"] = placing(region_corner.array().ceil(), region_corner);
  return json;
}

/// The numbers that an engine's importer asks for, in its own axes and units.
Json import_settings(const HeightmapEntry& entry, std::string_view target) {
  const Box2 area = entry.lattice.bounds();
  const Vec2& cell = entry.lattice.cell;
  const double low = entry.format.lowest;
  const double height = entry.format.highest - low;
  if (target == "unity") {
    return {{"position", triple({area.min().x(), low, area.min().y()})},
            {"size", triple({area.sizes().x(), height, area.sizes().y()})}};
  }
  if (target == "unreal") {
    // The New Landscape dialog asks for the centre.
    return {
        {"location", triple(Vec3(area.center().x(), -area.center().y(), low + height / 2) * 100)},
        {"scale", triple(Vec3(cell.x(), cell.y(), height / 512) * 100)}};
  }
  return terrain3d_settings(entry.lattice, low, low + height * 65535 / 65536);
}

Json heightmap_of(const HeightmapEntry& entry, std::string_view target) {
  const Vec2 size = entry.lattice.bounds().sizes();
  Json json = {
      {"file", entry.format.file_name()},  {"samples", {entry.lattice.columns, entry.lattice.rows}},
      {"size", {size.x(), size.y()}},      {"range", {entry.format.lowest, entry.format.highest}},
      {"bits", entry.format.bits},         {"big_endian", entry.format.is_big_endian},
      {"flipped", entry.format.is_flipped}};
  if (std::ranges::find(targets, target, &Target::name)->heightmap)
    json["import"] = import_settings(entry, target);
  return json;
}

/// The bounds and the counts of some chunks.
class Totals {
 public:
  void add_count(const std::string& role, std::size_t objects, std::size_t triangles) {
    by_role_[role].first += objects;
    by_role_[role].second += triangles;
  }

  void add_bounds(const Json& bounds) {
    for (const Json& corner : bounds)
      bounds_.extend(Vec3(corner.at(0), corner.at(1), corner.at(2)));
  }

  void write_into(Json& manifest) const {
    manifest["bounds"] = bounds_.isEmpty()
                             ? Json()
                             : Json{{"min", triple(bounds_.min())}, {"max", triple(bounds_.max())}};
    manifest["counts"] = Json::object();
    for (const auto& [role, count] : by_role_)
      manifest["counts"][role] = {{"objects", count.first}, {"triangles", count.second}};
  }

 private:
  Eigen::AlignedBox3d bounds_;
  std::map<std::string, std::pair<std::size_t, std::size_t>> by_role_;
};

std::string text_of(const Json& manifest) {
  return manifest.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// A manifest's own hash is that of its text without that one entry.
std::string finished(Json manifest, const FileEntries& files) {
  Json names = Json::array();
  Json::object_t hashes;
  for (const auto& [name, file] : files) {
    names.push_back(name);
    hashes.emplace_back(name, hash_to_text(file.hash));
  }
  manifest["files"] = std::move(names);
  manifest["hashes"] = std::move(hashes);
  const Key own = hash_text(text_of(manifest));
  manifest["hashes"][manifest_name] = hash_to_text(own);
  return text_of(manifest);
}

/// Takes the hashes out of a manifest, and returns them. The manifest's own is returned only if it
/// no longer matches, which means that the manifest was edited.
std::map<std::string, Key> take_hashes(Json& manifest) {
  std::map<std::string, Key> hashes;
  if (!manifest.contains("hashes")) return hashes;
  for (const auto& [name, hash] : manifest["hashes"].items())
    hashes[name] = hash_from_text(hash.get<std::string>());
  manifest["hashes"].erase(manifest_name);
  if (hashes[manifest_name] == hash_text(text_of(manifest))) hashes.erase(manifest_name);
  manifest.erase("hashes");
  return hashes;
}

std::optional<Key> hash_in(const std::map<std::string, Key>& hashes, const std::string& name) {
  const auto found = hashes.find(name);
  return found != hashes.end() ? std::optional(found->second) : std::nullopt;
}

Json read_manifest(const fs::path& file) {
  constexpr std::size_t manifest_limit = std::size_t{1} << 30U;
  const std::string text = read_bytes(file, manifest_limit);
  check_json_depth(text, file.string());
  return Json::parse(text);
}

class Joiner {
 public:
  void add(const fs::path& folder) {
    Json manifest = read_manifest(folder / manifest_name);
    const std::map<std::string, Key> hashes = take_hashes(manifest);
    const Json shard = manifest.at("shard");
    if (hashes.contains(manifest_name)) {
      throw Error(
          fmt::format("{} is not as its shard wrote it", (folder / manifest_name).string()));
    }
    if (folders_.empty()) first_ = shard;
    if (shard.at("world") != first_.at("world") || shard.at("count") != first_.at("count")) {
      throw Error(
          fmt::format("{} and {} are shards of different builds; their inputs, options or "
                      "Wayside's version differ",
                      folders_.begin()->second.string(), folder.string()));
    }
    if (const auto [twin, is_new] = folders_.emplace(shard.at("number"), folder); !is_new)
      throw Error(fmt::format("{} and {} are both shard {}", twin->second.string(), folder.string(),
                              twin->first));

    for (const auto& [name, size] : shard.at("sizes").items()) {
      if (!is_plain_name(name) || name == manifest_name)
        throw Error(fmt::format("{} lists a file outside it", folder.string()));
      files_.emplace(name, ShardFile{folder / name, size, hash_in(hashes, name)});
    }
    for (std::size_t i = 0; i < manifest.at("chunks").size(); ++i)
      chunks_[shard.at("chunks").at(i)] = manifest["chunks"][i];
    totals_.add_bounds(manifest.at("bounds"));
    for (const auto& [role, count] : manifest.at("counts").items())
      totals_.add_count(role, count.at("objects"), count.at("triangles"));
    manifest.erase("shard");
    if (shard.at("number") == 1) whole_ = std::move(manifest);
  }

  std::string finish(const std::function<Key(const std::string&, const ShardFile&)>& take) {
    for (std::size_t number = 1; number <= first_.at("count"); ++number) {
      if (!folders_.contains(number))
        throw Error(fmt::format("shard {} of {} is missing", number, first_.at("count").dump()));
    }
    totals_.write_into(whole_);
    whole_["chunks"] = Json::array();
    for (const auto& [number, chunk] : chunks_) whole_["chunks"].push_back(chunk);
    FileEntries entries;
    for (const auto& [name, file] : files_) entries[name] = {file.size, take(name, file)};
    return finished(whole_, entries);
  }

 private:
  Json first_;
  Json whole_;
  Totals totals_;
  std::map<std::size_t, fs::path> folders_;
  std::map<std::size_t, Json> chunks_;
  std::map<std::string, ShardFile> files_;
};

}  // namespace

std::string write_manifest(const Summary& summary, std::span<const ChunkContents> chunks,
                           const FileEntries& files) {
  Json entries = Json::array();
  std::vector<std::size_t> numbers;
  Totals totals;
  for (const ChunkContents& chunk : chunks) {
    if (chunk.meshes.empty()) continue;
    for (const ChunkContents::SharedMesh& mesh : chunk.meshes)
      totals.add_count(std::string(mesh.role), mesh.copies, mesh.triangles * mesh.copies);
    totals.add_bounds(bounds_of(chunk.bounds));
    numbers.push_back(static_cast<std::size_t>(&chunk - chunks.data()));
    entries.push_back({{"file", chunk.name + ".glb"},
                       {"origin", triple(chunk.origin)},
                       {"bounds", bounds_of(chunk.bounds)},
                       {"triangles", chunk.triangles()}});
  }

  Json manifest = {
      {"format", format_name},    {"version", 1},
      {"rule", summary.rule},     {"seed", summary.seed},
      {"target", summary.target}, {"origin", {summary.origin.x(), summary.origin.y()}}};
  totals.write_into(manifest);
  if (summary.heightmap) manifest["heightmap"] = heightmap_of(*summary.heightmap, summary.target);
  if (const MapFrame& frame = summary.frame; !frame.crs.empty() || !frame.zero.isZero(0)) {
    manifest["geography"] = {{"crs", frame.crs},
                             {"zero", {frame.zero.x(), frame.zero.y()}},
                             {"unit", {frame.unit.x(), frame.unit.y()}}};
    if (frame.is_swapped) manifest["geography"]["swapped"] = true;
  }
  if (summary.shard) {
    std::map<std::string, std::uintmax_t> sizes;
    for (const auto& [name, file] : files) sizes[name] = file.size;
    manifest["shard"] = {{"number", summary.shard->number},
                         {"count", summary.shard->count},
                         {"world", hash_to_text(summary.world)},
                         {"chunks", numbers},
                         {"sizes", sizes}};
  }
  manifest["chunks"] = std::move(entries);
  return finished(std::move(manifest), files);
}

WrittenFiles files_in_manifest(const fs::path& manifest) {
  std::error_code absent;
  if (!fs::is_regular_file(manifest, absent)) return {};
  try {
    Json json = read_manifest(manifest);
    if (json.at("format") != format_name) return {};
    const std::map<std::string, Key> hashes = take_hashes(json);
    WrittenFiles files = {{manifest_name, hash_in(hashes, manifest_name)}};
    for (const std::string& name : json.at("files").get<std::vector<std::string>>())
      files.emplace(name, hash_in(hashes, name));
    return files;
  } catch (const Json::exception&) {
    return {};
  }
}

std::string join_manifests(std::span<const fs::path> shards,
                           const std::function<Key(const std::string&, const ShardFile&)>& take) {
  Joiner joiner;
  for (const fs::path& folder : shards) try {
      joiner.add(folder);
    } catch (const Json::exception&) {
      throw Error(fmt::format("{} was not built with --shard, or its manifest is damaged",
                              folder.string()));
    }
  return joiner.finish(take);
}

}  // namespace wayside
