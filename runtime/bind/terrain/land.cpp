#include "runtime/bind/terrain/land.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "runtime/bind/terrain/land_extent.hpp"
#include "runtime/bind/terrain/land_files.hpp"

namespace wayside {
namespace {

void evaluate_formula(const Job& job, TerrainRule rule, Heightfield& field) {
  field.heights.resize(field.size());
  std::vector<std::exception_ptr> failures(static_cast<std::size_t>(field.rows));
  tbb::parallel_for(tbb::blocked_range(0, field.rows), [&](const tbb::blocked_range<int>& rows) {
    Arena arena;
    for (int row = rows.begin(); row < rows.end(); ++row) try {
        arena.reset();
        Kernel kernel = job.kernel(arena, static_cast<std::size_t>(field.columns));
        kernel.bind_rows(Input::ground_east, [&](std::size_t column) {
          return field.position(static_cast<int>(column), row).x();
        });
        kernel.bind(Input::ground_north, field.position(0, row).y());
        const Rows heights = kernel.column(rule.height());
        for (int column = 0; column < field.columns; ++column)
          field.heights[field.index(column, row)] =
              static_cast<float>(heights[static_cast<std::size_t>(column)]);
      } catch (const Error&) {
        failures[static_cast<std::size_t>(row)] = std::current_exception();
        return;
      }
  });
  rethrow_first(failures);
}

}  // namespace

int Land::refinement() const {
  int parts = 1;
  const double samples = static_cast<double>(field.size());
  while (field.cell.maxCoeff() / parts > detail * 1.001 &&
         samples * square(2 * parts) <= 16 * sample_limit)
    parts *= 2;
  return parts;
}

Land land_of(Job& job, TerrainRule rule, Heightfield field) {
  Arena arena;
  Kernel kernel = job.kernel(arena);
  return {rule,
          std::move(field),
          {},
          {},
          pair_of(kernel, rule.origin()),
          kernel.get(rule.mesh()),
          kernel.get(rule.tolerance()),
          kernel.get(rule.detail()),
          {to_linear(kernel.get(rule.grass())), to_linear(kernel.get(rule.dry_grass())),
           to_linear(kernel.get(rule.rock()))},
          job.materials.of(kernel.get(rule.material()))};
}

Land load_land(Job& job, TerrainRule rule, RoadFiles& roads) {
  Land land = land_of(job, rule, {});
  Arena arena;
  Kernel kernel = job.kernel(arena);
  if (read_land_files(job, kernel, roads, land)) return land;
  const Lattice whole =
      lattice_over(kernel, rule, {land.corner, land.corner + required_size(kernel, rule)});
  land.frame = stated_frame(kernel, rule, whole.bounds());
  land.field = {cropped(kernel, rule, whole, land.frame, roads)};
  evaluate_formula(job, rule, land.field);
  return land;
}

}  // namespace wayside
