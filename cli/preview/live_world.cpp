#include "cli/preview/live_world.hpp"

#include "cli/commands/reporting.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/gltf/glb.hpp"
#include "runtime/formats/output/sink.hpp"

namespace wayside::preview {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds watch_interval(10);

/// A folder in memory, which starts from the one before.
class MemoryFolder final : public Sink {
 public:
  MemoryFolder(const Built& earlier, Built& built) : earlier_(earlier), built_(built) {}

  void start(std::size_t /*chunk_count*/) override {}
  [[nodiscard]] bool is_folder() const override { return true; }

  void add_chunk(std::size_t /*number*/, const Chunk& chunk) override {
    if (!chunk.contents().nodes.empty()) add(chunk.contents(), file_of(glb_of(chunk, false)));
  }

  void keep_chunk(std::size_t /*number*/, const ChunkContents& contents) override {
    add(contents, earlier_.files.at(contents.name + ".glb"));
  }

  [[nodiscard]] std::optional<Key> stamp_of(const std::string& chunk_name) const override {
    const auto& files = (is_complete_ ? built_ : earlier_).files;
    const auto found = files.find(chunk_name + ".glb");
    return found != files.end() ? std::optional(found->second.hash) : std::nullopt;
  }

  void add_file(const std::string& name, std::string_view bytes) override {
    if (name != roads_name) return;
    const std::scoped_lock lock(mutex_);
    built_.files[name] = file_of(std::string(bytes));
  }

  void commit(const Summary& summary, std::span<const std::filesystem::path> /*inputs*/) override {
    built_.rule = summary.rule;
    is_complete_ = true;
  }

 private:
  static Built::File file_of(std::string bytes) {
    const Key hash = hash_text(bytes);
    return {std::make_shared<const std::string>(std::move(bytes)), hash};
  }

  void add(const ChunkContents& contents, Built::File file) {
    file.bounds = contents.bounds;
    const std::scoped_lock lock(mutex_);
    built_.files[contents.name + ".glb"] = std::move(file);
    for (const Texture* texture : textures_of({&contents, 1})) {
      if (!texture->is_decal && !built_.files.contains(texture->file_name))
        built_.files[texture->file_name] = file_of(texture->bytes);
    }
  }

  const Built& earlier_;
  Built& built_;
  std::mutex mutex_;
  bool is_complete_ = false;
};

}  // namespace

LiveWorld::LiveWorld(CompileOptions input, BuildOptions options)
    : input_(std::move(input)),
      options_(std::move(options)),
      seed_(options_.seed),
      watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

Snapshot LiveWorld::after(std::size_t known) {
  std::unique_lock lock(mutex_);
  has_changed_.wait_for(lock, std::chrono::seconds(20), [&] { return snapshot_.serial != known; });
  return snapshot_;
}

Snapshot LiveWorld::up_to_date() {
  std::unique_lock lock(mutex_);
  const std::size_t enough = rounds_ + 2;  // the one under way may have looked too early
  has_looked_.wait(lock, [&] { return rounds_ >= enough; });
  return snapshot_;
}

std::shared_ptr<const Built> LiveWorld::built() {
  const std::scoped_lock lock(mutex_);
  return snapshot_.built;
}

std::vector<std::filesystem::path> LiveWorld::rebuild() {
  const Clock::time_point start = Clock::now();
  const std::shared_ptr<const Built> earlier = built();
  Snapshot next{snapshot_.serial + 1, earlier};
  Sources sources;
  Diagnostics diagnostics;
  catching(diagnostics, [&] {
    const std::unique_ptr<Program> program = compile(input_, sources, diagnostics);
    if (!program) return;
    const auto made = std::make_shared<Built>();
    options_.on_street_field = [&](const Vec3& place, const Vec2& arm) {
      made->street_field.push_back({place.x(), place.y(), place.z(), arm.x(), arm.y()});
    };
    MemoryFolder folder(*earlier, *made);
    made->triangles =
        build_into(folder, *program, rule_to_build(*program), options_, sources, diagnostics)
            .triangles;
    made->seed = options_.seed;
    made->seconds = std::chrono::duration<double>(Clock::now() - start).count();
    next.built = made;
  });
  constexpr std::size_t most_shown = 20;
  for (const Diagnostic& diagnostic : diagnostics) {
    std::vector<std::string>& list =
        diagnostic.severity == Severity::error ? next.errors : next.warnings;
    if (diagnostic.severity == Severity::error && list.empty()) next.failure = diagnostic.message;
    if (list.size() < most_shown) list.push_back(render(diagnostic));
  }
  const std::scoped_lock lock(mutex_);
  snapshot_ = std::move(next);
  has_changed_.notify_all();
  return sources.inputs();
}

void LiveWorld::watch(const std::stop_token& stop) {
  Stamps stamps = {{input_.file, 0}};
  for (; !stop.stop_requested(); std::this_thread::sleep_for(watch_interval)) {
    follow(stamps);
    const std::scoped_lock lock(mutex_);
    ++rounds_;
    has_looked_.notify_all();
  }
}

/// It asks after each file in turn, which sees any way of saving, on any file system.
void LiveWorld::follow(Stamps& stamps) {
  Stamps now;
  for (const auto& [file, stamp] : stamps) now[file] = stamp_of_file(file);
  if (now == stamps && seed_ == options_.seed) return;
  options_.seed = seed_;
  const auto start = std::filesystem::file_time_type::clock::now();
  // A build that stops at a mistake has not come to all its files.
  stamps = now;
  for (const std::filesystem::path& file : rebuild()) {
    std::error_code absent;
    const bool may_be_stale =
        std::filesystem::last_write_time(file, absent) > start - watch_interval;
    stamps.emplace(file, may_be_stale ? std::optional<Key>(0) : stamp_of_file(file));
  }
}

}  // namespace wayside::preview
