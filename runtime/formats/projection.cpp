#include "runtime/formats/projection.hpp"

#include <fmt/format.h>
#include <proj.h>

#include <array>
#include <memory>

#include "runtime/formats/shared_library.hpp"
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
  }

  decltype(&proj_context_create) new_context = nullptr;
  decltype(&proj_context_destroy) destroy_context = nullptr;
  decltype(&proj_log_level) set_log_level = nullptr;
  decltype(&proj_context_set_enable_network) enable_network = nullptr;
  decltype(&proj_create_crs_to_crs) new_transform = nullptr;
  decltype(&proj_normalize_for_visualization) east_first = nullptr;
  decltype(&proj_trans) apply = nullptr;
  decltype(&proj_destroy) destroy = nullptr;
};

/// Metres in a degree of longitude and of latitude, on the WGS 84 ellipsoid.
Vec2 degree_at(double latitude) {
  constexpr double radius = 6'378'137;
  constexpr double flattening = 1 / 298.257223563;
  constexpr double eccentricity_squared = flattening * (2 - flattening);
  const double squeeze = 1 - eccentricity_squared * square(std::sin(latitude * degree));
  return Vec2(std::cos(latitude * degree), (1 - eccentricity_squared) / squeeze) *
         (radius * degree / std::sqrt(squeeze));
}

}  // namespace

void reproject(std::span<Vec2> points, const std::string& from, const std::string& to) {
  if (from == to) return;
  static const Proj proj;
  const std::unique_ptr<PJ_CONTEXT, decltype(proj.destroy_context)> context(proj.new_context(),
                                                                            proj.destroy_context);
  proj.set_log_level(context.get(), PJ_LOG_NONE);
  proj.enable_network(context.get(), 0);
  using Transform = std::unique_ptr<PJ, decltype(proj.destroy)>;
  const Transform given(proj.new_transform(context.get(), from.c_str(), to.c_str(), nullptr),
                        proj.destroy);
  const Transform transform(given ? proj.east_first(context.get(), given.get()) : nullptr,
                            proj.destroy);
  if (!transform) {
    throw Problem(fmt::format(
        R"(PROJ knows no way from the coordinate system "{:.80}" to "{:.80}")", from, to));
  }
  for (Vec2& point : points) {
    const PJ_COORD moved =
        proj.apply(transform.get(), PJ_FWD, {{point.x(), point.y(), 0, infinity}});
    point = {moved.xy.x, moved.xy.y};
  }
}

Vec2 unit_near(const Vec2& point, const std::string& crs) {
  constexpr double step = 1.0 / 64;
  std::array<Vec2, 3> probes = {point, point + Vec2(step, 0), point + Vec2(0, step)};
  reproject(probes, crs, degrees_crs);
  const auto length_to = [&](const Vec2& probe) {
    return (probe - probes[0]).cwiseProduct(degree_at(probes[0].y())).norm() / step;
  };
  Vec2 unit(length_to(probes[1]), length_to(probes[2]));
  if (!unit.allFinite() || std::abs(probes[0].y()) >= 90) {
    throw Problem(fmt::format(R"(({:.8g}, {:.8g}) is no place on the Earth in "{:.80}")", point.x(),
                              point.y(), crs));
  }
  for (const double metres : {1.0, 0.3048}) {
    if ((unit.array() / metres - 1).abs().maxCoeff() < 0.01) return Vec2::Constant(metres);
  }
  return unit;
}

}  // namespace wayside
