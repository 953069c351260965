#include "runtime/formats/output.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include "runtime/formats/glb.hpp"

namespace wayside {
namespace fs = std::filesystem;
namespace {

/// Writing goes through a link, and does not replace it.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::is_symlink(path, error) ? fs::canonical(path, error) : path;
  return target.empty() ? path : target;
}

fs::path folder_of(const fs::path& path, bool is_file) {
  if (!is_file) return path.has_filename() ? path : path.parent_path();
  return resolved(path).parent_path();
}

std::string staging_name(const std::string& file_name) {
  return ".wayside-" + file_name.substr(0, 200) + ".tmp";
}

}  // namespace

void write_whole_file(const fs::path& path, std::string_view bytes,
                      std::span<const fs::path> inputs) {
  const std::string name = resolved(path).filename();
  Staging staging(folder_of(path, true), staging_name(name));
  staging.write(name, {&bytes, 1});
  staging.commit({inputs});
}

Output::Output(const fs::path& path)
    : file_name_(has_extension(path, ".glb") ? resolved(path).filename() : ""),
      folder_(folder_of(path, !is_folder())),
      staging_(folder_, staging_name(file_name_)),
      spool_(is_folder() ? nullptr : staging_.create_scratch(file_name_)) {}

void Output::start(std::size_t chunk_count) {
  chunks_.resize(chunk_count);
  spool_ranges_.resize(chunk_count);
}

void Output::add_chunk(std::size_t number, const Chunk& chunk) {
  if (chunk.contents().nodes.empty()) return;
  const ChunkContents& contents = chunks_[number] = chunk.contents();
  const auto streams = chunk.streams();
  if (is_folder()) {
    const std::string head = glb_head({&contents, 1}, false);
    std::vector<std::string_view> pieces = {head};
    pieces.insert(pieces.end(), streams.begin(), streams.end());
    std::ranges::copy(glb_tail({&contents, 1}, false), std::back_inserter(pieces));
    staging_.write(contents.name + ".glb", pieces);
    chunks_[number].nodes = std::vector<ChunkContents::Node>();  // the manifest needs only counts
  } else {
    const std::size_t size =
        std::reduce(contents.stream_sizes.begin(), contents.stream_sizes.end());
    spool_ranges_[number] = {spooled_.fetch_add(size), size};
    spool_->write_at(spool_ranges_[number].first, streams);
  }
}

void Output::add_file(const std::string& name, std::string_view bytes) {
  staging_.write(name, {&bytes, 1});
}

void Output::join_chunks() {
  const std::string head = glb_head(chunks_, true);
  const std::unique_ptr<File> file = staging_.create(file_name_);
  file->write_at(0, std::array<std::string_view, 1>{head});
  std::size_t offset = head.size();
  std::string bytes;
  for (const auto& [start, size] : spool_ranges_) {
    bytes.resize(size);
    spool_->read_at(start, bytes);
    file->write_at(offset, std::array<std::string_view, 1>{bytes});
    offset += size;
  }
  file->write_at(offset, glb_tail(chunks_, true));
  file->close();
}

void Output::commit(const Summary& summary, std::span<const fs::path> inputs) {
  std::erase_if(chunks_, [](const ChunkContents& chunk) { return chunk.meshes.empty(); });
  Staging::Terms terms{inputs};
  if (is_folder()) {
    for (const Texture* texture : textures_of(chunks_)) {
      if (!texture->is_decal) add_file(texture->file_name, texture->bytes);
    }
    add_file(manifest_name, write_manifest(summary, chunks_, staging_.names()));
    terms.last = manifest_name;
    terms.earlier = files_in_manifest(folder_ / manifest_name);
    // These are names that a user's own files may well have.
    for (const std::string& name : staging_.names()) {
      const bool is_common = name == manifest_name || name == roads_name ||
                             (summary.heightmap && name == summary.heightmap->format.file_name());
      if (is_common && std::ranges::count(terms.earlier, name) == 0) terms.foreign.push_back(name);
    }
  } else {
    join_chunks();
  }
  staging_.commit(terms);
}

}  // namespace wayside
