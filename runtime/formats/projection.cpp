#include "runtime/formats/projection.hpp"

#include <fmt/format.h>
#include <proj.h>

#include <array>
#include <memory>
#include <vector>

#include "runtime/formats/files/shared_library.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

struct Proj {
  Proj() {
    const SharedLibrary library(WAYSIDE_PROJ_LIBRARY,
                                "map projections need PROJ; on Debian, install libproj25");
    library.find(new_context, "proj_context_create");
    library.find(destroy_context, "proj_context_destroy");
    library.find(set_log_level, "proj_log_level");
    library.find(enable_network, "proj_context_set_enable_network");
    library.find(new_transform, "proj_create_crs_to_crs");
    library.find(east_first, "proj_normalize_for_visualization");
    library.find(apply, "proj_trans");
    library.find(destroy, "proj_destroy");
    library.find(create, "proj_create");
    library.find(type_of, "proj_get_type");
    library.find(part_of, "proj_crs_get_sub_crs");
    library.find(source_of, "proj_get_source_crs");
    library.find(system_of, "proj_crs_get_coordinate_system");
    library.find(system_type, "proj_cs_get_type");
    library.find(axis_count, "proj_cs_get_axis_count");
    library.find(axis_info, "proj_cs_get_axis_info");
    library.find(unit_info, "proj_uom_get_info_from_database");
  }

  decltype(&proj_context_create) new_context = nullptr;
  decltype(&proj_context_destroy) destroy_context = nullptr;
  decltype(&proj_log_level) set_log_level = nullptr;
  decltype(&proj_context_set_enable_network) enable_network = nullptr;
  decltype(&proj_create_crs_to_crs) new_transform = nullptr;
  decltype(&proj_normalize_for_visualization) east_first = nullptr;
  decltype(&proj_trans) apply = nullptr;
  decltype(&proj_destroy) destroy = nullptr;
  decltype(&proj_create) create = nullptr;
  decltype(&proj_get_type) type_of = nullptr;
  decltype(&proj_crs_get_sub_crs) part_of = nullptr;
  decltype(&proj_get_source_crs) source_of = nullptr;
  decltype(&proj_crs_get_coordinate_system) system_of = nullptr;
  decltype(&proj_cs_get_type) system_type = nullptr;
  decltype(&proj_cs_get_axis_count) axis_count = nullptr;
  decltype(&proj_cs_get_axis_info) axis_info = nullptr;
  decltype(&proj_uom_get_info_from_database) unit_info = nullptr;
};

const Proj& proj() {
  static const Proj loaded;
  return loaded;
}

using Context = std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)>;
using Object = std::unique_ptr<PJ, decltype(&proj_destroy)>;

/// Silent, and off the network.
Context new_context() {
  Context context(proj().new_context(), proj().destroy_context);
  proj().set_log_level(context.get(), PJ_LOG_NONE);
  proj().enable_network(context.get(), 0);
  return context;
}

Object owned(PJ* object) { return {object, proj().destroy}; }

struct Axis {
  std::string direction;
  double unit = 1;  ///< In metres or radians.
  bool is_angle = false;

  [[nodiscard]] bool runs_north_or_south() const {
    return direction == "north" || direction == "south";
  }
  [[nodiscard]] double sign() const {
    return direction == "west" || direction == "south" || direction == "down" ? -1 : 1;
  }
};

void list_axes(PJ_CONTEXT* context, const PJ* crs, std::vector<Axis>& axes) {
  if (proj().type_of(crs) == PJ_TYPE_BOUND_CRS)
    return list_axes(context, owned(proj().source_of(context, crs)).get(), axes);
  if (proj().type_of(crs) == PJ_TYPE_COMPOUND_CRS) {
    for (int i = 0; const Object part = owned(proj().part_of(context, crs, i)); ++i)
      list_axes(context, part.get(), axes);
    return;
  }
  const Object system = owned(proj().system_of(context, crs));
  for (int i = 0; system && i < proj().axis_count(context, system.get()); ++i) {
    const char* direction = "";
    double unit = 1;
    proj().axis_info(context, system.get(), i, nullptr, nullptr, &direction, &unit, nullptr,
                     nullptr, nullptr);
    axes.push_back(
        {direction, unit, proj().system_type(context, system.get()) == PJ_CS_TYPE_ELLIPSOIDAL});
  }
}

/// Metres in a degree of longitude and of latitude, on the WGS 84 ellipsoid.
Vec2 degree_at(double latitude) {
  constexpr double radius = 6'378'137;
  constexpr double flattening = 1 / 298.257223563;
  constexpr double eccentricity_squared = flattening * (2 - flattening);
  const double squeeze = 1 - eccentricity_squared * square(std::sin(latitude * degree));
  return Vec2(std::cos(latitude * degree), (1 - eccentricity_squared) / squeeze) *
         (radius * degree / std::sqrt(squeeze));
}

Vec2 unit_near(const Vec2& point, const std::string& crs, const Axes& axes) {
  constexpr double step = 1.0 / 64;
  std::array<Vec2, 3> probes = {point, point + Vec2(step, 0), point + Vec2(0, step)};
  reproject(probes, crs, degrees_crs);
  const auto length_to = [&](Vec2 probe) {
    probe.x() = longitude_near(probe.x(), probes[0].x());
    return (probe - probes[0]).cwiseProduct(degree_at(probes[0].y())).norm() / step;
  };
  Vec2 unit(length_to(probes[1]), length_to(probes[2]));
  if (!unit.allFinite() || std::abs(probes[0].y()) >= 90) {
    throw Error(fmt::format(R"(({:.8g}, {:.8g}) is no place on the Earth in "{:.80}")", point.x(),
                            point.y(), crs));
  }
  if (axes.unit && (unit.array() / *axes.unit - 1).abs().maxCoeff() < 0.01)
    unit.setConstant(*axes.unit);
  return unit.cwiseProduct(axes.signs);
}

}  // namespace

Axes axes_of(const std::string& crs) {
  Axes axes;
  if (crs == degrees_crs) {
    axes.full_turn = 360;
    return axes;
  }
  const Context context = new_context();
  // PROJ takes a string of parameters for an operation, unless it is told otherwise.
  const bool is_parameters = crs.find("proj=") != std::string::npos && !crs.ends_with(']');
  const Object system =
      owned(proj().create(context.get(), (is_parameters ? crs + " +type=crs" : crs).c_str()));
  std::vector<Axis> all;
  if (system) list_axes(context.get(), system.get(), all);
  if (all.empty())
    throw Error(fmt::format(R"(PROJ does not know the coordinate system "{:.80}")", crs));
  axes.is_local = proj().type_of(system.get()) == PJ_TYPE_ENGINEERING_CRS;
  if (all.back().direction == "up" || all.back().direction == "down")
    axes.height_unit = all.back().unit * all.back().sign();
  if (all.size() < 2) return axes;
  if (all[0].direction == "north" && all[1].direction == "east") std::swap(all[0], all[1]);
  if (all[0].is_angle) {
    axes.full_turn = std::round(360 * degree / all[0].unit);
  } else {
    axes.unit = all[0].unit;
  }
  // Round a pole, both axes are said to run north or both south, and the grid is kept as it is.
  if (all[0].runs_north_or_south() != all[1].runs_north_or_south()) {
    axes.signs = {all[0].sign(), all[1].sign()};
    axes.is_swapped = all[0].runs_north_or_south();
  }
  return axes;
}

std::optional<double> length_of_unit(int code) {
  const Context context = new_context();
  double metres = 0;
  const char* category = "";
  proj().unit_info(context.get(), "EPSG", std::to_string(code).c_str(), nullptr, &metres,
                   &category);
  return std::string_view(category) == "linear" ? std::optional(metres) : std::nullopt;
}

Vec2 MapFrame::map_from(Vec2 point) const {
  point.x() = longitude_near(point.x(), meridian, full_turn);
  const Vec2 metres = (point - zero).cwiseProduct(unit);
  return is_swapped ? Vec2(metres.reverse()) : metres;
}

Vec2 MapFrame::coordinates_of(const Vec2& on_map) const {
  return zero + (is_swapped ? Vec2(on_map.reverse()) : on_map).cwiseQuotient(unit);
}

void MapFrame::place(const Box2& bounds, const Vec2& origin) {
  meridian = bounds.center().x();
  zero = (unit.array() > 0).select(bounds.min(), bounds.max());
  zero = coordinates_of(-origin);
}

MapFrame frame_around(std::span<const Vec2> points, const std::string& crs, const Vec2& origin) {
  const Axes axes = axes_of(crs);
  Box2 bounds;
  for (const Vec2& point : points)
    bounds.extend(Vec2(longitude_near(point.x(), points[0].x(), axes.full_turn), point.y()));
  MapFrame frame{crs, Vec2::Zero(), unit_near(bounds.center(), crs, axes), axes.is_swapped,
                 axes.full_turn};
  frame.place(bounds, origin);
  return frame;
}

void reproject(std::span<Vec2> points, const std::string& from, const std::string& to) {
  if (from == to) return;
  const Context context = new_context();
  const Object given =
      owned(proj().new_transform(context.get(), from.c_str(), to.c_str(), nullptr));
  const Object transform = owned(given ? proj().east_first(context.get(), given.get()) : nullptr);
  if (!transform) {
    throw Error(fmt::format(R"(PROJ knows no way from the coordinate system "{:.80}" to "{:.80}")",
                            from, to));
  }
  for (Vec2& point : points) {
    const PJ_COORD moved =
        proj().apply(transform.get(), PJ_FWD, {{point.x(), point.y(), 0, infinity}});
    point = {moved.xy.x, moved.xy.y};
  }
}

Vec2 unit_near(const Vec2& point, const std::string& crs) {
  return unit_near(point, crs, axes_of(crs));
}

}  // namespace wayside
