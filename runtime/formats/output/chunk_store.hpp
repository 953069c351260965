#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "runtime/formats/files/cache.hpp"
#include "runtime/formats/gltf/chunk.hpp"

namespace wayside {

/// Stores chunks in the cache. A loaded chunk points to materials and names that this object owns.
class ChunkStore {
 public:
  explicit ChunkStore(Cache& cache) : cache_(cache) {}

  /// All of a chunk but its nodes and its bytes, which are large.
  struct Record {
    ChunkContents contents;
    std::vector<float> heights;  ///< Its part of the heightmap.
  };

  void store(Key key, const Chunk& chunk, const std::vector<float>& heights);
  std::optional<Record> find(Key key);
  /// Fills a chunk from its record and the rest of its entry. False if that is gone.
  bool load(Key key, const ChunkContents& contents, Chunk& chunk) const;

 private:
  class Packer;
  class Unpacker;

  Cache& cache_;
  std::mutex mutex_;
  std::set<std::string, std::less<>> names_;
  std::deque<Material> materials_;
  std::map<std::string, Texture, std::less<>> textures_;
  std::set<std::string, std::less<>> stored_textures_;
};

}  // namespace wayside
