#include "runtime/build/chunk_writer.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "runtime/bind/version.hpp"
#include "runtime/geometry/digest.hpp"

namespace wayside {

ChunkWriter::ChunkWriter(Job& job, Sink& sink, std::size_t count, std::vector<Key> keys,
                         TakeHeights take_heights)
    : job_(job),
      sink_(sink),
      keys_(std::move(keys)),
      take_heights_(std::move(take_heights)),
      names_(count) {
  const BuildOptions& options = job.options;
  for (Key& key : keys_)
    key = Digest(key, source_digest(), options.seed, options.target->name,
                 options.lods.value_or(-1), sink.is_folder())
              .key();
  sink.start(count);
  for (std::size_t number = 0; number < count; ++number) {
    if (!options.shard || options.shard->holds(number)) lacking_.push_back(number);
  }
  job.report.chunks = lacking_.size();
  if (!job.cache) return;

  store_.emplace(*job.cache);
  const std::vector<Key> stamps = job.cache->find_keys(job.memo_key("stamps"));
  std::vector<char> is_restored(count);
  tbb::enumerable_thread_specific<Chunk> chunks;
  tbb::parallel_for(std::size_t{0}, lacking_.size(), [&](std::size_t i) {
    is_restored[lacking_[i]] = static_cast<char>(restore(lacking_[i], stamps, chunks.local()));
  });
  job.report.cached_chunks =
      std::erase_if(lacking_, [&](std::size_t number) { return is_restored[number] != 0; });
  job.end_stage("cache");
}

Key ChunkWriter::stamp_of(std::size_t number, const std::string& name) const {
  const std::optional<Key> stamp = sink_.stamp_of(name);
  return stamp ? mix_keys(keys_[number], *stamp) : 0;
}

bool ChunkWriter::restore(std::size_t number, std::span<const Key> stamps, Chunk& chunk) {
  const std::optional<ChunkStore::Record> record = store_->find(keys_[number]);
  if (!record) return false;
  if (std::ranges::binary_search(stamps, stamp_of(number, record->contents.name))) {
    sink_.keep_chunk(number, record->contents);
  } else if (store_->load(keys_[number], record->contents, chunk)) {
    sink_.add_chunk(number, chunk);
  } else {
    return false;
  }
  note(number, record->contents, record->heights);
  if (!record->contents.meshes.empty()) names_[number] = record->contents.name;
  return true;
}

void ChunkWriter::note(std::size_t number, const ChunkContents& contents,
                       std::span<const float> heights) {
  triangles_ += contents.triangles();
  if (take_heights_) take_heights_(number, heights);
  if (job_.options.on_progress) job_.options.on_progress(++done_, job_.report.chunks);
}

void ChunkWriter::make(const std::function<Outcome(std::size_t, Scratch&)>& fill) {
  const std::size_t count = lacking_.size();
  std::vector<Outcome> outcomes(count);
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t /*worker*/) {
    Scratch scratch;
    for (std::size_t i = next++; i < count; i = next++) try {
        const std::size_t number = lacking_[i];
        scratch.arena.reset();
        scratch.heights.clear();
        outcomes[i] = fill(number, scratch);
        if (outcomes[i] == not_made) continue;
        scratch.chunk.fit_to(*job_.options.target, job_.options.lods.has_value());
        sink_.add_chunk(number, scratch.chunk);
        note(number, scratch.chunk.contents(), scratch.heights);
        if (!store_ || outcomes[i] != made) continue;
        store_->store(keys_[number], scratch.chunk, scratch.heights);
        if (!scratch.chunk.contents().meshes.empty())
          names_[number] = scratch.chunk.contents().name;
      } catch (...) {
        failures[i] = std::current_exception();
        next = count;
      }
  };
  tbb::parallel_for(
      std::size_t{0},
      std::min(count, static_cast<std::size_t>(tbb::this_task_arena::max_concurrency())), work);
  rethrow_first(failures);
  std::vector<std::size_t> left;
  for (std::size_t i = 0; i < count; ++i) {
    if (outcomes[i] == not_made) left.push_back(lacking_[i]);
  }
  lacking_ = std::move(left);
}

void ChunkWriter::commit(Summary summary) {
  if (job_.options.warnings_are_errors && !job_.warnings.empty())
    throw Error("nothing was written, since warnings count as errors");
  if (job_.options.before_commit) job_.options.before_commit();
  summary.target = job_.options.target->name;
  summary.shard = job_.options.shard;
  summary.world = Digest(keys_, summary.rule).key();
  job_.report.triangles = triangles_;
  sink_.commit(summary, job_.sources.inputs());
  if (job_.cache) {
    std::vector<Key> stamps;
    for (std::size_t number = 0; number < names_.size(); ++number) {
      if (const Key stamp = names_[number].empty() ? 0 : stamp_of(number, names_[number]);
          stamp != 0)
        stamps.push_back(stamp);
    }
    job_.cache->store_keys(job_.memo_key("stamps"), std::move(stamps));
    job_.cache->trim();
    if (job_.cache->has_failed_to_store())
      job_.warn({},
                fmt::format("cannot write to the cache in {}, so the next build will be no quicker",
                            job_.options.cache.string()));
  }
  job_.end_stage("commit");
}

}  // namespace wayside
