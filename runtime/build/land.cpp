#include "runtime/build/land.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "runtime/formats/files.hpp"

namespace wayside {
namespace {

constexpr double sample_limit = 16385.0 * 16385.0;

Vec2 pair_of(Kernel& kernel, const Rule& rule, std::string_view property) {
  const auto* list = kernel.get<const List*>(rule, property);
  if (list == nullptr || list->size() != 2) {
    throw Fault(rule.location_of(property),
                fmt::format("a terrain needs `{} = [east, north]`", property),
                fmt::format("as in `{} = [2km, 2km]`", property));
  }
  return {(*list)[0].number(), (*list)[1].number()};
}

void read_file(Job& job, Kernel& kernel, const Text& source, Land& land) {
  const Rule& rule = *land.rule;
  const std::filesystem::path file = source.file();
  if (!has_extension(file, ".raw"))
    throw Fault(
        rule.location_of("source"),
        fmt::format("cannot read {}: a heightmap must be a Unity .raw file", file.string()));
  const auto* range = kernel.get<const Range*>(rule, "range");
  if (range == nullptr || !(range->low < range->high && range->low > -1e6 && range->high < 1e6)) {
    throw Fault(
        rule.location_of("range"),
        "a .raw file does not say how high it is, so the terrain needs a `range` from low to high",
        "as in `range = 0m .. 600m`");
  }
  const int bits = kernel.get<int>(rule, "bits");
  if (bits != 8 && bits != 16) throw Fault(rule.location_of("bits"), "`bits` must be 8 or 16");
  const RawFormat format{bits, kernel.get<bool>(rule, "big_endian"),
                         kernel.get<bool>(rule, "flipped"), range->low, range->high};
  land.format = format;
  land.field = blaming(rule.location_of("source"), [&] {
    return read_raw(read_input(file, static_cast<std::size_t>(2 * sample_limit), job.sources),
                    format, file.string());
  });
}

void evaluate_formula(const Job& job, const Rule& rule, Heightfield& field) {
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
        const Column heights = kernel.column(rule, "height");
        for (int column = 0; column < field.columns; ++column)
          field.heights[field.index(column, row)] =
              heights[static_cast<std::size_t>(column)].as<float>();
      } catch (const Fault&) {
        failures[static_cast<std::size_t>(row)] = std::current_exception();
        return;
      }
  });
  rethrow_first(failures);
}

void load_heights(Job& job, Kernel& kernel, Land& land) {
  const Rule& rule = *land.rule;
  Heightfield& field = land.field;
  const auto* source = kernel.get<const Text*>(rule, "source");
  if (source != nullptr && !rule.property("height").location.source->shipped) {
    throw Fault(rule.location_of("height"), "a terrain has a `source` or a `height`, not both");
  }
  if (source != nullptr) read_file(job, kernel, *source, land);
  const Vec2 size = pair_of(kernel, rule, "size");
  if (source == nullptr) {
    const Vec2 samples = (size / kernel.get<double>(rule, "cell")).array().round().max(1) + 1;
    if (samples.prod() > sample_limit) {
      throw Fault(rule.location_of("cell"),
                  fmt::format("this terrain has {:.0f} samples, and the limit is {:.0f}",
                              samples.prod(), sample_limit),
                  "use a larger `cell`");
    }
    field.columns = static_cast<int>(samples.x());
    field.rows = static_cast<int>(samples.y());
  }
  field.origin = pair_of(kernel, rule, "origin");
  field.cell = size.cwiseQuotient(Vec2(field.columns - 1, field.rows - 1));
  if (field.cell.minCoeff() < 0.01)
    throw Fault(rule.location_of("size"), "this puts the terrain's samples less than 1cm apart");
  if (source == nullptr) evaluate_formula(job, rule, field);
}

}  // namespace

int Land::refinement() const {
  int parts = 1;
  const double samples = static_cast<double>(field.size());
  while (field.cell.maxCoeff() / parts > detail * 1.001 &&
         samples * square(2 * parts) <= sample_limit)
    parts *= 2;
  return parts;
}

Land load_land(Job& job, const Rule& rule, std::optional<Heightfield> field) {
  Arena arena;
  Kernel kernel = job.kernel(arena);
  const auto light = [&](std::string_view property) {
    return to_light(kernel.get<Colour>(rule, property));
  };
  Land land{&rule,
            {},
            {},
            kernel.get<bool>(rule, "mesh"),
            kernel.get<double>(rule, "tolerance"),
            kernel.get<double>(rule, "detail"),
            {light("grass"), light("dry_grass"), light("rock")},
            job.materials.of(kernel.get<const Rule*>(rule, "material"))};
  if (field) {
    land.field = std::move(*field);
  } else {
    load_heights(job, kernel, land);
  }
  return land;
}

RawFormat export_format(Job& job, const Land& land, const Heightfield& shaped) {
  const Eigen::Map<const Eigen::ArrayXf> heights(shaped.heights.data(),
                                                 static_cast<Eigen::Index>(shaped.size()));
  const double lowest = heights.minCoeff();
  const double highest = heights.maxCoeff();
  if (!land.format) return {.lowest = std::floor(lowest), .highest = std::floor(highest) + 1};
  RawFormat format = *land.format;
  if (lowest >= format.lowest - 1e-3 && highest <= format.highest) return format;
  format.lowest = std::min(format.lowest, std::floor(lowest));
  format.highest = std::max(format.highest, std::ceil(highest));
  job.warnings.push_back(
      {land.rule->location_of("range"),
       fmt::format("the shaped terrain leaves this range, so {} has the range {:g}m .. {:g}m",
                   heightmap_name, format.lowest, format.highest),
       "give the engine's terrain that range; the manifest has it too",
       {},
       Severity::warning});
  return format;
}

}  // namespace wayside
