#pragma once

#include "runtime/formats/output/manifest.hpp"

namespace wayside {

/// Where the chunks of a build go.
class Sink {
 public:
  virtual ~Sink() = default;

  virtual void start(std::size_t chunk_count) = 0;
  /// Whether it takes other files beside the chunks.
  [[nodiscard]] virtual bool is_folder() const = 0;

  /// These two are called from several threads.
  virtual void add_chunk(std::size_t number, const Chunk& chunk) = 0;
  virtual void add_file(const std::string& name, std::string_view bytes) = 0;

  /// A stamp that changes whenever the chunk's existing file does. Nothing if there is no such
  /// file.
  [[nodiscard]] virtual std::optional<Key> stamp_of(const std::string& /*chunk_name*/) const {
    return std::nullopt;
  }
  /// Called instead of `add_chunk` if the stamp shows that the existing file is up to date.
  virtual void keep_chunk(std::size_t /*number*/, const ChunkContents& /*contents*/) {}

  /// The chunks' materials last until this returns.
  virtual void commit(const Summary& summary, std::span<const std::filesystem::path> inputs) = 0;
};

}  // namespace wayside
