#include "runtime/streets/field.hpp"

#include <tbb/parallel_for.h>

#include "runtime/geometry/polygons/polyline.hpp"

namespace wayside {
namespace {

/// Encodes a direction as the unit vector with four times its angle. Zero stays zero.
Vec2 tensor_of(const Vec2& vector) {
  const Vec2 twice = rotated(vector.normalized(), vector.normalized());
  return rotated(twice, twice);
}

/// Half the angle. At a singular point any direction will do.
Vec2 halved(const Vec2& vector) {
  const Vec2 between = vector + Vec2(vector.norm(), 0);
  return between.squaredNorm() > 1e-24 ? between.normalized() : Vec2::UnitY();
}

}  // namespace

StreetField::StreetField(FieldDesign design, const Box2& bounds, const Heightfield* land)
    : design_(std::move(design)) {
  constexpr double most_samples = 4e6;
  const double cell =
      std::max(design_.terrain_scale / 3, std::sqrt(bounds.volume() / most_samples));
  const Eigen::Vector2i samples = (bounds.sizes() / cell).array().ceil().cast<int>() + 2;
  lattice_ = {bounds.min(), {cell, cell}, samples.x(), samples.y()};
  for (const Pattern& pattern : design_.patterns) axes_.push_back(direction(pattern.angle));
  // Where the land is flat, streets carry on as the first pattern has them.
  tensors_.assign(lattice_.size(), tensor_of(axes_.empty() ? Vec2::UnitX() : axes_.front()));
  if (land != nullptr) add_land(*land);
  if (!design_.followed.empty()) add_followed();
}

void StreetField::add_land(const Heightfield& land) {
  // at this slope, the land and the default direction weigh the same
  constexpr double flat = 0.006;
  const double reach = design_.terrain_scale / 2;
  tbb::parallel_for(0, lattice_.rows, [&](int row) {
    for (int column = 0; column < lattice_.columns; ++column) {
      // A ring of samples, since two pairs would favour the map's axes.
      constexpr double diagonal = std::numbers::sqrt2 / 2;
      const Vec2 point = lattice_.position(column, row);
      Vec2 gradient = Vec2::Zero();
      for (const Vec2& way :
           {Vec2(1, 0), Vec2(0, 1), Vec2(diagonal, diagonal), Vec2(-diagonal, diagonal)}) {
        gradient += way *
                    (land.height_at(point + way * reach) - land.height_at(point - way * reach)) /
                    (4 * reach);
      }
      Vec2& tensor = tensors_[lattice_.index(column, row)];
      tensor = (tensor * square(flat) + tensor_of(gradient) * gradient.squaredNorm()).normalized();
    }
  });
}

void StreetField::add_followed() {
  std::vector<std::array<Vec2, 2>> segments;
  std::vector<Box2> boxes;
  for (const Polyline& line : design_.followed) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      segments.push_back({line[i - 1], line[i]});
      boxes.push_back(Box2(line[i - 1]).extend(line[i]));
    }
  }
  const BoxTree tree(boxes);
  const double reach = design_.follow_reach;
  tbb::parallel_for(0, lattice_.rows, [&](int row) {
    for (int column = 0; column < lattice_.columns; ++column) {
      const Vec2 point = lattice_.position(column, row);
      Vec2 sum = Vec2::Zero();
      double nearest = infinity;
      tree.each_in(box_around(point, reach), [&](std::uint32_t index) {
        const auto& [a, b] = segments[index];
        const double distance = offset_to_segment(point, a, b).norm();
        nearest = std::min(nearest, distance);
        sum += tensor_of(b - a) * (b - a).norm() * smoothstep(1 - distance / reach) /
               square(distance + lattice_.cell.x());
      });
      Vec2& tensor = tensors_[lattice_.index(column, row)];
      if (nearest < reach)
        tensor =
            mix(tensor, sum.normalized(), smoothstep(1.3 * (1 - nearest / reach))).normalized();
    }
  });
}

Vec2 StreetField::tensor_at(const Vec2& point) const {
  const Vec2 at = lattice_.in_cells(point).cwiseMax(0.0).cwiseMin(
      Vec2(lattice_.columns - 1.001, lattice_.rows - 1.001));
  const Eigen::Vector2i cell = at.cast<int>();
  const auto across = [&](int row) {
    return mix(tensors_[lattice_.index(cell.x(), row)], tensors_[lattice_.index(cell.x() + 1, row)],
               at.x() - cell.x());
  };
  Vec2 tensor = mix(across(cell.y()), across(cell.y() + 1), at.y() - cell.y());
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const Pattern& pattern = design_.patterns[i];
    const Vec2 offset = point - pattern.centre;
    const Vec2 local(offset.dot(axes_[i]), cross(axes_[i], offset));
    const double outside = pattern.is_radial
                               ? offset.norm() - pattern.half_size.x()
                               : (local.cwiseAbs() - pattern.half_size).cwiseMax(0.0).norm();
    const double weight =
        pattern.influence * smoothstep(1 - outside / std::max(pattern.falloff, 1e-6));
    if (weight > 0) tensor = mix(tensor, tensor_of(pattern.is_radial ? offset : axes_[i]), weight);
  }
  return tensor;
}

Vec2 StreetField::along(const Vec2& point, const Vec2& heading) const {
  Vec2 axis = halved(halved(tensor_at(point)));
  if (std::abs(cross(axis, heading)) > std::abs(axis.dot(heading))) axis = right_of(axis);
  return axis.dot(heading) >= 0 ? axis : -axis;
}

}  // namespace wayside
