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

}  // namespace

std::string staging_name(const std::string& file_name) {
  return ".wayside-" + file_name.substr(0, 200) + ".tmp";
}

void commit_folder(Staging& staging, const fs::path& folder, std::string_view manifest,
                   std::span<const fs::path> inputs) {
  staging.write(manifest_name, {&manifest, 1});
  Staging::Terms terms{.inputs = inputs,
                       .earlier = files_in_manifest(folder / manifest_name),
                       .last = manifest_name};
  // A user's own files may well have these names.
  for (const auto& [name, size] : staging.sizes()) {
    if (name == manifest_name || name == roads_name || name.starts_with("heightmap."))
      terms.common.push_back(name);
  }
  staging.commit(terms);
}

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
    check_glb_size(spool_ranges_[number].first + size);
    spool_->write_at(spool_ranges_[number].first, streams);
  }
}

std::optional<Key> Output::stamp_of(const std::string& chunk_name) const {
  return is_folder() ? stamp_of_file(folder_ / (chunk_name + ".glb")) : std::nullopt;
}

void Output::keep_chunk(std::size_t number, const ChunkContents& contents) {
  chunks_[number] = contents;
  staging_.keep(contents.name + ".glb");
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
  if (!is_folder()) {
    join_chunks();
    return staging_.commit({inputs});
  }
  for (const Texture* texture : textures_of(chunks_)) {
    if (!texture->is_decal) add_file(texture->file_name, texture->bytes);
  }
  commit_folder(staging_, folder_, write_manifest(summary, chunks_, staging_.sizes()), inputs);
}

}  // namespace wayside
