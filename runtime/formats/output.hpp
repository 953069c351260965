#pragma once

#include <atomic>

#include "runtime/formats/sink.hpp"
#include "runtime/formats/staging.hpp"

namespace wayside {

/// Where a build goes: one `.glb`, or a folder of chunks. Nothing there changes before `commit`.
class Output final : public Sink {
 public:
  explicit Output(const std::filesystem::path& path);

  void start(std::size_t chunk_count) override;
  [[nodiscard]] bool is_folder() const override { return file_name_.empty(); }
  /// A chunk without nodes is left out.
  void add_chunk(std::size_t number, const Chunk& chunk) override;
  [[nodiscard]] std::optional<Key> stamp_of(const std::string& chunk_name) const override;
  void keep_chunk(std::size_t number, const ChunkContents& contents) override;
  void add_file(const std::string& name, std::string_view bytes) override;
  void commit(const Summary& summary, std::span<const std::filesystem::path> inputs) override;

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

/// Of the hidden folder in which a file, or with no name a folder's files, wait to be complete.
std::string staging_name(const std::string& file_name);

/// Gives a folder its staged files and then their manifest, and removes those of the one before.
void commit_folder(Staging& staging, const std::filesystem::path& folder, std::string_view manifest,
                   std::span<const std::filesystem::path> inputs);

/// Writes one file with the same care.
void write_whole_file(const std::filesystem::path& path, std::string_view bytes,
                      std::span<const std::filesystem::path> inputs);

}  // namespace wayside
