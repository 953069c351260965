#include "runtime/formats/output/chunk_store.hpp"

#include "runtime/formats/files/files.hpp"
#include "runtime/geometry/digest.hpp"

namespace wayside {
namespace {

/// Something that a record needs is no longer in the cache.
struct Gone {};

Key body_key(Key key) { return Digest(key, "body").key(); }
Key texture_key(std::string_view name) { return Digest("texture", name).key(); }

// Each of these writes with a packer, and reads with an unpacker.

template <class Archive, class M>
void transfer_material(Archive& archive, M& material) {
  archive.list(material.name);
  archive.plain(material.colour, material.glow, material.roughness, material.metallic,
                material.double_sided, material.tile, material.alpha, material.alpha_cutoff);
  archive.name(material.alpha_mode);
  archive.count(material.extensions);
  for (auto& property : material.extensions) {
    archive.list(property.extension);
    archive.list(property.name);
    archive.list(property.numbers);
  }
  each_map(material, [&](auto& map) {
    archive.texture(map.texture);
    archive.plain(map.sampler, map.uv_set, map.transform, map.strength);
  });
}

template <class Archive, class Contents>
void transfer(Archive& archive, Contents& contents) {
  archive.list(contents.name);
  archive.plain(contents.origin, contents.is_turned, contents.is_for_godot, contents.has_lod_nodes,
                contents.stream_sizes, contents.bounds);
  archive.list(contents.accessors);
  archive.count(contents.meshes);
  for (auto& mesh : contents.meshes) {
    archive.list(mesh.name);
    archive.name(mesh.role);
    archive.name(mesh.rule);
    archive.plain(mesh.bounds, mesh.triangles, mesh.copies, mesh.instances);
    archive.list(mesh.lods);
    archive.count(mesh.primitives);
    for (auto& part : mesh.primitives) {
      archive.plain(part.positions, part.normals, part.uvs, part.second_uvs, part.colours,
                    part.tangents, part.indices);
      archive.material(part.material);
    }
  }
}

}  // namespace

class ChunkStore::Packer {
 public:
  explicit Packer(ChunkStore& store) : store_(store) {}

  template <class... Things>
  void plain(const Things&... things) {
    ((bytes += bytes_of<Things>({&things, 1})), ...);
  }
  void count(const auto& items) { plain(items.size()); }
  template <class Items>
  void list(const Items& items) {
    count(items);
    bytes += bytes_of<typename Items::value_type>(items);
  }
  void name(std::string_view text) { list(text); }

  void material(const Material* material) {
    const auto [entry, is_new] = numbers_.emplace(material, numbers_.size());
    plain(entry->second);
    if (is_new) transfer_material(*this, *material);
  }

  void texture(const Texture* texture) {
    name(texture != nullptr ? std::string_view(texture->file_name) : "");
    if (texture == nullptr) return;
    name(texture->media_type);
    plain(texture->is_decal);
    const std::scoped_lock lock(store_.mutex_);
    if (store_.stored_textures_.insert(texture->file_name).second)
      store_.cache_.store(texture_key(texture->file_name),
                          std::array<std::string_view, 1>{texture->bytes});
  }

  std::string bytes;

 private:
  ChunkStore& store_;
  std::map<const Material*, std::size_t> numbers_;
};

class ChunkStore::Unpacker {
 public:
  Unpacker(ChunkStore& store, std::string_view bytes) : store_(store), rest_(bytes) {}

  template <class... Things>
  void plain(Things&... things) {
    (take(&things, sizeof things), ...);
  }
  void count(auto& items) {
    std::size_t size = 0;
    plain(size);
    if (size > rest_.size()) throw Gone();
    items.resize(size);
  }
  void list(auto& items) {
    count(items);
    take(items.data(), items.size() * sizeof(items[0]));
  }
  void name(std::string_view& text) {
    std::string own;
    list(own);
    const std::scoped_lock lock(store_.mutex_);
    text = *store_.names_.insert(std::move(own)).first;
  }

  void material(const Material*& material) {
    std::size_t number = 0;
    plain(number);
    if (number == materials_.size()) {
      Material own;
      transfer_material(*this, own);
      const std::scoped_lock lock(store_.mutex_);
      materials_.push_back(&store_.materials_.emplace_back(std::move(own)));
    }
    material = materials_.at(number);
  }

  void texture(const Texture*& texture) {
    Texture own;
    list(own.file_name);
    if (own.file_name.empty()) return;
    list(own.media_type);
    plain(own.is_decal);
    const std::scoped_lock lock(store_.mutex_);
    if (!store_.textures_.contains(own.file_name)) {
      std::optional<std::string> bytes = store_.cache_.find(texture_key(own.file_name));
      if (!bytes) throw Gone();
      own.bytes = std::move(*bytes);
      store_.textures_.emplace(own.file_name, own);
    }
    texture = &store_.textures_.at(own.file_name);
  }

 private:
  void take(void* into, std::size_t size) {
    if (size > rest_.size()) throw Gone();
    rest_.remove_prefix(rest_.copy(static_cast<char*>(into), size));
  }

  ChunkStore& store_;
  std::string_view rest_;
  std::vector<const Material*> materials_;
};

void ChunkStore::store(Key key, const Chunk& chunk, const std::vector<float>& heights) {
  std::vector<std::string_view> body;
  std::ranges::copy(chunk.streams(), std::back_inserter(body));
  body.push_back(bytes_of<ChunkContents::Node>(chunk.contents().nodes));
  cache_.store(body_key(key), body);

  Packer record(*this);
  transfer(record, chunk.contents());
  record.list(heights);
  cache_.store(key, std::array<std::string_view, 1>{record.bytes});
}

std::optional<ChunkStore::Record> ChunkStore::find(Key key) try {
  const std::optional<std::string> bytes = cache_.find(key);
  if (!bytes) return std::nullopt;
  Unpacker unpacker(*this, *bytes);
  Record record;
  transfer(unpacker, record.contents);
  unpacker.list(record.heights);
  cache_.touch(body_key(key));
  return record;
} catch (const Gone&) {
  return std::nullopt;
}

bool ChunkStore::load(Key key, const ChunkContents& contents, Chunk& chunk) const {
  const std::optional<std::string> body = cache_.find(body_key(key));
  if (body) chunk.restore(contents, *body);
  return body.has_value();
}

}  // namespace wayside
