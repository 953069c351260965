#include "runtime/formats/output/output.hpp"

#include <fmt/format.h>

#include <numeric>

#include "runtime/formats/gltf/glb.hpp"
#include "runtime/formats/output/depfile.hpp"

namespace wayside {
namespace fs = std::filesystem;
namespace {

/// Follows a symbolic link, so that writing replaces its target and not the link.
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

void write_whole_file(const fs::path& path, std::string_view bytes,
                      std::span<const fs::path> inputs) {
  const std::string name = resolved(path).filename();
  Staging staging(folder_of(path, true), name);
  staging.write(name, {&bytes, 1});
  staging.prepare({inputs});
  staging.commit();
}

Output::Output(const fs::path& path, bool force, fs::path depfile)
    : path_(path),
      force_(force),
      depfile_(std::move(depfile)),
      file_name_(has_extension(path, ".glb") ? resolved(path).filename() : ""),
      folder_(folder_of(path, !is_folder())),
      staging_(folder_, file_name_),
      listed_(is_folder() ? files_in_manifest(folder_ / manifest_name) : WrittenFiles()),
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

std::optional<Key> Output::recorded_hash(const std::string& name) const {
  const auto found = listed_.find(name);
  return found != listed_.end() ? found->second : std::nullopt;
}

/// The stamp includes the hash in the manifest, so that `keep_chunk` can trust that hash without
/// reading the file.
std::optional<Key> Output::stamp_of(const std::string& chunk_name) const {
  const std::string name = chunk_name + ".glb";
  const std::optional<Key> hash = recorded_hash(name);
  const std::optional<Key> stamp = hash ? stamp_of_file(folder_ / name) : std::nullopt;
  return stamp ? std::optional(mix_keys(*stamp, *hash)) : std::nullopt;
}

void Output::keep_chunk(std::size_t number, const ChunkContents& contents) {
  chunks_[number] = contents;
  const std::string name = contents.name + ".glb";
  staging_.keep(name, recorded_hash(name).value());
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

void Output::add_manifest(const Summary& summary) {
  for (const Texture* texture : textures_of(chunks_)) {
    if (!texture->is_decal) add_file(texture->file_name, texture->bytes);
  }
  FileEntries files;
  for (const auto& [name, staged] : staging_.files())
    files[name] = {staging_.size_of(name), staged.hash.value()};
  add_file(manifest_name, write_manifest(summary, chunks_, files));
}

/// Whether a file is one that this build writes or removes.
bool Output::holds(const fs::path& file) const {
  const fs::path real = fs::weakly_canonical(fs::absolute(resolved(file)));
  const std::string name = real.filename();
  std::error_code absent;
  return (staging_.files().contains(name) || listed_.contains(name)) &&
         fs::equivalent(real.parent_path(), folder_ / ".", absent);
}

void Output::commit(const Summary& summary, std::span<const fs::path> inputs) {
  if (is_folder()) {
    add_manifest(summary);
    staging_.prepare({inputs, listed_, force_, manifest_name});
  } else {
    join_chunks();
    staging_.prepare({inputs});
  }
  const fs::path target = is_folder() ? path_ / manifest_name : path_;
  if (!depfile_.empty()) {
    if (holds(depfile_))
      throw Error(fmt::format("the depfile {} is part of the output; give it another name",
                              depfile_.string()));
    write_whole_file(depfile_, depfile_of(target, inputs), inputs);
  }
  staging_.commit();
  if (!depfile_.empty()) bring_up_to_date(target, inputs);
  listed_.clear();
  for (const auto& [name, staged] : staging_.files()) listed_.emplace(name, staged.hash);
}

}  // namespace wayside
