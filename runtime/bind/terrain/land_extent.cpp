#include "runtime/bind/terrain/land_extent.hpp"

#include <fmt/format.h>

#include "runtime/terrain/regrid.hpp"

namespace wayside {

Lattice checked_lattice(const Vec2& origin, const Vec2& cell, const Vec2& samples,
                        const Location& cause, std::string hint) {
  if (!(samples.prod() <= sample_limit)) {
    throw Error(cause,
                fmt::format("this terrain has {:.0f} samples, and the limit is {:.0f}",
                            samples.prod(), sample_limit),
                std::move(hint));
  }
  return {origin, cell, static_cast<int>(samples.x()), static_cast<int>(samples.y())};
}

Vec2 pair_of(Kernel& kernel, Formula<ListOf<double>> formula) {
  const ListOf<double> pair = kernel.get(formula);
  if (pair.size() != 2)
    throw Error(formula.location(),
                fmt::format("a terrain needs `{} = [east, north]`", formula.property->name));
  return {pair[0], pair[1]};
}

Vec2 required_size(Kernel& kernel, TerrainRule rule) {
  if (const std::optional<Vec2> size = pair_of(kernel, rule.size())) return *size;
  throw Error(rule.size().location(), "a terrain needs `size = [east, north]`",
              "as in `size = [2km, 2km]`");
}

Lattice lattice_over(Kernel& kernel, TerrainRule rule, const Box2& area) {
  const Vec2 cells = (area.sizes() / kernel.get(rule.cell())).array().round().max(1);
  return checked_lattice(area.min(), area.sizes().cwiseQuotient(cells), cells.array() + 1,
                         rule.cell().location(), "use a larger `cell`");
}

std::optional<MapFrame> stated_frame(Kernel& kernel, TerrainRule rule, const Box2& bounds) {
  const auto* crs = kernel.get(rule.crs());
  const std::optional<Vec2> corner = pair_of(kernel, rule.corner());
  if (crs == nullptr && !corner) return std::nullopt;
  if (crs == nullptr || !corner) {
    throw Error(corner ? rule.corner().location() : rule.crs().location(),
                "a terrain without coordinates of its own needs both `crs` and `corner`",
                "as in `crs = \"EPSG:4326\", corner = [7.4, 43.7]`");
  }
  return blaming(rule.crs().location(), [&] {
    // Once to find the middle, and again to be true to scale there.
    const std::string name(crs->text);
    const Vec2 middle =
        frame_around(std::array{*corner}, name, bounds.min()).coordinates_of(bounds.center());
    MapFrame frame = frame_around(std::array{middle}, name, bounds.center());
    frame.place(Box2(*corner), bounds.min());
    return frame;
  });
}

Lattice cropped(Kernel& kernel, TerrainRule rule, const Lattice& lattice,
                const std::optional<MapFrame>& frame, RoadFiles& roads) {
  Box2 kept = lattice.bounds();
  if (const auto corners = kernel.get(rule.area())) {
    Box2 area;
    for (const ListOf<double> pair : *corners) {
      if (pair.size() == 2 && corners->size() == 2) area.extend(Vec2(pair[0], pair[1]));
    }
    kept.clamp(area);
    if (kept.isEmpty() || kept.volume() == 0) {
      throw Error(rule.area().location(),
                  "`area` needs two opposite corners of a rectangle that has some of the terrain",
                  extent_of(lattice));
    }
  }
  if (const auto* crop = kernel.get(rule.crop())) {
    if (crop->text != "roads")
      throw Error(rule.crop().location(), "`crop` must be \"roads\"",
                  "for a rectangle, set `area`");
    // With no roads on it, it stays whole: the message about them then gives its full extent.
    const Box2 used = roads.bounds_within(kept, roads.frame_for(frame, lattice.origin));
    if (!used.isEmpty()) kept.clamp(grown(used, kernel.get(rule.margin())));
  }
  return samples_around(lattice, kept);
}

}  // namespace wayside
