#pragma once

#include <atomic>

#include "runtime/formats/manifest.hpp"
#include "runtime/formats/staging.hpp"

namespace wayside {

/// Where a build goes: one `.glb`, or a folder of chunks. Nothing there changes before `commit`.
class Output {
 public:
  Output(const std::filesystem::path& path, std::size_t chunk_count);

  [[nodiscard]] bool is_folder() const { return file_name_.empty(); }

  /// These two are safe to call from several threads. A chunk without nodes is left out.
  void add_chunk(std::size_t number, const Chunk& chunk);
  void add_file(const std::string& name, std::string_view bytes);

  void commit(const Summary& summary, std::span<const std::filesystem::path> inputs);

  [[nodiscard]] std::span<const ChunkContents> chunks() const { return chunks_; }

 private:
  void join_chunks();

  std::string file_name_;
  std::filesystem::path folder_;
  Staging staging_;
  std::vector<ChunkContents> chunks_;

  // One file starts with a description of everything, so its chunks' bytes wait here.
  std::unique_ptr<File> spool_;
  std::atomic<std::size_t> spooled_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> spool_ranges_;
};

}  // namespace wayside
