#pragma once

#include "runtime/bind/job.hpp"
#include "runtime/chunks/scratch.hpp"
#include "runtime/formats/output/chunk_store.hpp"
#include "runtime/formats/output/sink.hpp"

namespace wayside {

/// Gets a build's chunks into its sink: those of its shard, from the cache where it can.
class ChunkWriter {
 public:
  /// Is given each chunk's part of the heightmap, from any thread.
  using TakeHeights = std::function<void(std::size_t number, std::span<const float> heights)>;

  /// `keys` has one for each chunk if the job `needs_keys`.
  ChunkWriter(Job& job, Sink& sink, std::size_t count, std::vector<Key> keys,
              TakeHeights take_heights = {});

  /// The chunks that are still to be made.
  [[nodiscard]] const std::vector<std::size_t>& lacking() const { return lacking_; }

  enum Outcome {
    made,
    made_from_afar,  ///< From more than its key covers, so that it cannot be cached.
    not_made,        ///< It stays lacking.
  };
  /// Calls `fill(number, scratch)` for each of those, in parallel, and writes `scratch.chunk`. Of
  /// several faults, that of the first chunk is thrown, whatever the number of threads.
  void make(const std::function<Outcome(std::size_t, Scratch&)>& fill);

  void commit(Summary summary);

 private:
  bool restore(std::size_t number, std::span<const Key> stamps, Chunk& chunk);
  void note(std::size_t number, const ChunkContents& contents, std::span<const float> heights);
  [[nodiscard]] Key stamp_of(std::size_t number, const std::string& name) const;

  Job& job_;
  Sink& sink_;
  std::vector<Key> keys_;
  TakeHeights take_heights_;
  std::optional<ChunkStore> store_;
  std::vector<std::size_t> lacking_;
  std::vector<std::string> names_;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<std::size_t> triangles_ = 0;
};

}  // namespace wayside
