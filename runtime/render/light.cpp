#include "runtime/render/light.hpp"

#include <tbb/parallel_for.h>

#include "runtime/geometry/random.hpp"

namespace wayside {
namespace {

using Radiance = Eigen::Array3d;

constexpr int samples = 20;

Radiance radiance_of(const LinearRgb& light) { return {light[0], light[1], light[2]}; }

Radiance sky(const Vec3& direction) {
  return mix(Radiance(0.74, 0.82, 0.9), Radiance(0.26, 0.46, 0.85),
             std::sqrt(std::clamp(direction.z(), 0.0, 1.0)));
}

/// A direction round a normal, as likely as the light from it is strong.
Vec3 scattered(const Vec3& normal, const Vec2& random) {
  const Vec3 across = normal.unitOrthogonal();
  const Vec2 disc = direction(2 * pi * random.x()) * std::sqrt(random.y());
  return across * disc.x() + normal.cross(across) * disc.y() + normal * std::sqrt(1 - random.y());
}

/// Roots and roadbeds are meant to be buried, but nothing deeper.
double floor_under(double lowest) {
  return lowest < -3 ? lowest : lowest < -1 ? -0.3 : std::min(0.0, lowest / 10);
}

class Shader {
 public:
  Shader(const RenderScene& scene, const Camera& camera)
      : scene_(scene),
        eye_(camera.eye),
        size_(scene.bounds().sizes().norm()),
        clear_air_(scene.bounds().exteriorDistance(camera.eye)),
        floor_(floor_under(scene.bounds().min().z())) {
    const Eigen::Matrix3d axes = camera.axes();
    const Vec2 right = xy(axes.col(0));
    sun_ = raised(right_of(right) * 0.55 - right * 0.65, 0.85).normalized();
  }

  [[nodiscard]] Radiance along(const Vec3& ray, const Vec2& random) const {
    std::optional<Hit> hit = scene_.trace(eye_, ray);
    if (!hit && !scene_.has_terrain() && ray.z() < 0 && eye_.z() > floor_) {
      hit = {(floor_ - eye_.z()) / ray.z(),
             Vec3::UnitZ(),
             Vec3::UnitZ(),
             {0.075F, 0.11F, 0.06F},
             &plain_};
    }
    if (!hit) return sky(ray);
    const Material& material = *hit->material;
    const Vec3 point = eye_ + ray * hit->distance;
    const Vec3 lift = hit->face_normal * (2e-6 * (size_ + hit->distance));
    const Radiance colour = radiance_of(hit->colour);

    const Vec3 to_sky = scattered(hit->normal, random);
    // What is not sky is lit ground or the thing itself, and so is never black.
    const bool sees_sky = to_sky.z() > 0 && !scene_.is_blocked(point + lift, to_sky, size_ / 8);
    Radiance light =
        sees_sky ? Radiance(0.48, 0.53, 0.62)
                 : Radiance(0.17, 0.17, 0.13) + colour * (material.double_sided ? 0.3 : 0.1);

    const Vec3 to_sun = (sun_ + scattered(sun_, random.reverse()) * 0.03).normalized();
    const bool is_behind = hit->face_normal.dot(to_sun) < 0;
    double gloss = 0;
    if ((!is_behind || material.double_sided) &&
        !scene_.is_blocked(point + (is_behind ? -lift : lift), to_sun, infinity)) {
      // Light comes through a petal or a leaf.
      const double facing = is_behind ? 0.45 * std::abs(hit->normal.dot(to_sun))
                                      : std::max(hit->normal.dot(to_sun), 0.0);
      light += Radiance(0.98, 0.92, 0.8) * facing;
      if (!is_behind)
        gloss = 0.5 * square(1 - material.roughness) *
                std::pow(std::max(hit->normal.dot((to_sun - ray).normalized()), 0.0), 30);
    }
    const double haze =
        1 - std::exp(-std::max(0.0, hit->distance - clear_air_) / std::max(12'000.0, 12 * size_));
    return mix<Radiance>(colour * light + gloss + radiance_of(material.glow), sky(ray), haze);
  }

 private:
  const RenderScene& scene_;
  Vec3 eye_;
  double size_;
  double clear_air_;  ///< Haze starts at the scene, so that a view from afar stays sharp.
  double floor_;
  Vec3 sun_;
  Material plain_;
};

/// Bright colours ease towards white, and are not cut off.
LinearRgb exposed(const Radiance& radiance) {
  const Radiance eased = (radiance < 0.7).select(radiance, 1 - 0.09 / (radiance - 0.4));
  return {static_cast<float>(eased[0]), static_cast<float>(eased[1]), static_cast<float>(eased[2])};
}

}  // namespace

std::vector<LinearRgb> trace(const RenderScene& scene, const Camera& camera, int width,
                             int height) {
  const Shader shader(scene, camera);
  const Eigen::Matrix3d axes = camera.axes();
  const double pixel_size = 2 * camera.half_height / height;
  const auto wrapped = [](const Vec2& point) -> Vec2 {
    return point.array() - point.array().floor();
  };
  std::vector<LinearRgb> pixels(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
  tbb::parallel_for(0, width * height, [&](int pixel) {
    const int row = pixel / width;
    const Vec2 corner(pixel % width - width / 2.0, height / 2.0 - row - 1);
    const Vec2 shift(sample(0, static_cast<Key>(pixel)), sample(1, static_cast<Key>(pixel)));
    Radiance sum = Radiance::Zero();
    for (int i = 0; i < samples; ++i) {
      // Two lattices, each of which covers its square evenly.
      const Vec2 at =
          (corner + wrapped(Vec2(i * 0.7548776662, i * 0.5698402910) + Vec2(0.5, 0.5))) *
          pixel_size;
      sum += shader.along(
          (axes * raised(at, 1)).normalized(),
          wrapped(Vec2(i * (std::numbers::phi - 1), static_cast<double>(i) / samples) + shift));
    }
    pixels[static_cast<std::size_t>(pixel)] = exposed(sum / samples);
  });
  return pixels;
}

}  // namespace wayside
