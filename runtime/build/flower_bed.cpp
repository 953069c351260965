#include "runtime/build/flower_bed.hpp"

#include <fmt/format.h>

#include "runtime/bind/flora/species.hpp"
#include "runtime/build/chunk_writer.hpp"
#include "runtime/geometry/digest.hpp"

namespace wayside {
namespace {

constexpr std::size_t flowers_per_chunk = 64;

/// Room for the widest of the first few variants, whose number does not depend on the count.
double pitch_of(const Job& job, FlowerRule species) {
  constexpr std::size_t first_few = 8;
  Arena arena;
  float radius = 0;
  grow_variants(job, species, 0, first_few, arena,
                [&](std::size_t /*variant*/, const Variant& variant) {
                  for (const LabelledMesh& part : variant.levels.front()) {
                    for (const Float3& at : part.mesh.positions)
                      radius = std::max({radius, std::abs(at.x()), std::abs(at.z())});
                  }
                });
  return 2.5 * radius;
}

}  // namespace

void build_flower_bed(Job& job, Sink& sink, FlowerRule species) {
  const std::size_t count = job.options.count;
  const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(count))));
  const double pitch = count > 1 ? pitch_of(job, species) : 0;
  const auto place_of = [&](std::size_t variant) -> Vec3 {
    const std::size_t row = variant / columns;
    return Vec3(static_cast<double>(variant % columns), static_cast<double>(row), 0) * pitch;
  };
  Summary summary{species->name, job.options.seed};
  const std::size_t chunks = (count + flowers_per_chunk - 1) / flowers_per_chunk;
  std::vector<Key> keys;
  if (job.needs_keys()) {
    const Key bed = Digest(job.digests.of(*species), count, job.options.first).key();
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) keys.push_back(mix_keys(bed, chunk));
  }
  ChunkWriter writer(job, sink, chunks, std::move(keys));
  writer.make([&](std::size_t chunk, Scratch& scratch) {
    const std::size_t first = chunk * flowers_per_chunk;
    scratch.chunk.reset(fmt::format("chunk_{}", chunk), place_of(first).array().floor());
    grow_variants(job, species, job.options.first + first,
                  std::min(flowers_per_chunk, count - first), scratch.arena,
                  [&](std::size_t number, const Variant& variant) {
                    scratch.chunk.place(variant.add_to(scratch.chunk),
                                        {place_of(number - job.options.first)});
                    if (number == job.options.first) summary.focus = variant.heads;
                  });
    return ChunkWriter::made;
  });
  job.end_stage("chunks");
  writer.commit(summary);
}

}  // namespace wayside
