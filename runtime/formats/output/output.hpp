#pragma once

#include <atomic>

#include "runtime/formats/files/staging.hpp"
#include "runtime/formats/output/sink.hpp"

namespace wayside {

/// Where a build goes: one `.glb`, or a folder of chunks. Nothing there changes before `commit`.
class Output final : public Sink {
 public:
  /// With `force`, it replaces files that were edited. `depfile` is empty for none.
  Output(const std::filesystem::path& path, bool force, std::filesystem::path depfile);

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
  void add_manifest(const Summary& summary);
  [[nodiscard]] bool holds(const std::filesystem::path& file) const;
  [[nodiscard]] std::optional<Key> recorded_hash(const std::string& name) const;

  std::filesystem::path path_;
  bool force_;
  std::filesystem::path depfile_;
  std::string file_name_;
  std::filesystem::path folder_;
  Staging staging_;
  WrittenFiles listed_;  ///< The files that the folder's manifest now lists.
  std::vector<ChunkContents> chunks_;

  // A single `.glb` starts with JSON about all its chunks, so their bytes wait in this file until
  // that is known.
  std::unique_ptr<File> spool_;
  std::atomic<std::size_t> spooled_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> spool_ranges_;
};

/// Writes one file whole or not at all, and never over one of the `inputs`.
void write_whole_file(const std::filesystem::path& path, std::string_view bytes,
                      std::span<const std::filesystem::path> inputs);

}  // namespace wayside
