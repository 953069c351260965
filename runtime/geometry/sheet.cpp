#include "runtime/geometry/sheet.hpp"

namespace wayside {

Sheet::Sheet(std::vector<Face> faces) : faces_(std::move(faces)) {
  std::vector<Box2> boxes;
  for (const auto& [a, b, c] : faces_)
    boxes.push_back(Box2(plan(a)).extend(plan(b)).extend(plan(c)));
  tree_ = BoxTree(boxes);
}

std::optional<double> Sheet::height_at(const Vec2& point, double lowest, double highest) const {
  std::optional<double> found;
  tree_.each_in(Box2(point), [&](std::uint32_t index) {
    const auto& [a, b, c] = faces_[index];
    const auto share = [&](const Vec3& from, const Vec3& to) {
      return cross(plan(from) - point, plan(to) - point);
    };
    const Vec3 shares(share(b, c), share(c, a), share(a, b));
    const double height = shares.dot(Vec3(a.z(), b.z(), c.z())) / shares.sum();
    if (shares.minCoeff() >= -1e-9 && height >= lowest && height <= highest) found = height;
  });
  return found;
}

/// Sutherland and Hodgman, 1974.
std::vector<std::vector<Vec3>> Sheet::under(std::span<const Vec2> outline) const {
  Box2 box;
  for (const Vec2& corner : outline) box.extend(corner);
  std::vector<std::vector<Vec3>> parts;
  tree_.each_in(box, [&](std::uint32_t index) {
    std::vector<Vec3> part(faces_[index].begin(), faces_[index].end());
    for (std::size_t side = 0; side < outline.size(); ++side) {
      const auto depth = [&](const Vec3& point) {
        return cross(outline[(side + 1) % outline.size()] - outline[side],
                     plan(point) - outline[side]);
      };
      std::vector<Vec3> kept;
      for (std::size_t i = 0; i < part.size(); ++i) {
        const Vec3& from = part[i];
        const Vec3& to = part[(i + 1) % part.size()];
        if (depth(from) >= 0) kept.push_back(from);
        if (depth(from) * depth(to) < 0)
          kept.push_back(mix(from, to, depth(from) / (depth(from) - depth(to))));
      }
      part = std::move(kept);
    }
    if (part.size() >= 3) parts.push_back(std::move(part));
  });
  return parts;
}

bool Sheet::may_meet(const Eigen::AlignedBox3d& box) const {
  bool is_found = false;
  tree_.each_in({plan(box.min()), plan(box.max())}, [&](std::uint32_t index) {
    const auto& [a, b, c] = faces_[index];
    is_found |= std::max({a.z(), b.z(), c.z()}) >= box.min().z() &&
                std::min({a.z(), b.z(), c.z()}) <= box.max().z();
  });
  return is_found;
}

}  // namespace wayside
