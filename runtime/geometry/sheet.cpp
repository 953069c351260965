#include "runtime/geometry/sheet.hpp"

#include "runtime/geometry/polygons/split.hpp"

namespace wayside {

namespace {

/// How much each corner counts at a point, unscaled. None is negative inside.
Vec3 shares_of(const Sheet::Face& face, const Vec2& point) {
  const auto share = [&](std::size_t from, std::size_t to) {
    return cross(xy(face[from]) - point, xy(face[to]) - point);
  };
  return {share(1, 2), share(2, 0), share(0, 1)};
}

double height_of(const Sheet::Face& face, const Vec3& shares) {
  return shares.dot(Vec3(face[0].z(), face[1].z(), face[2].z())) / shares.sum();
}

}  // namespace

Sheet::Sheet(std::vector<Face> faces) : faces_(std::move(faces)) {
  std::vector<Box2> boxes;
  for (const auto& [a, b, c] : faces_) boxes.push_back(Box2(xy(a)).extend(xy(b)).extend(xy(c)));
  tree_ = BoxTree(boxes);
}

std::optional<double> Sheet::height_at(const Vec2& point, double lowest, double highest) const {
  std::optional<double> found;
  tree_.each_in(Box2(point), [&](std::uint32_t index) {
    const Vec3 shares = shares_of(faces_[index], point);
    const double height = height_of(faces_[index], shares);
    if (shares.minCoeff() >= -1e-9 && height >= lowest && height <= highest) found = height;
  });
  return found;
}

std::vector<std::vector<Vec3>> Sheet::under(std::span<const Vec2> outline) const {
  Box2 box;
  for (const Vec2& corner : outline) box.extend(corner);
  std::vector<std::vector<Vec3>> parts;
  tree_.each_in(box, [&](std::uint32_t index) {
    std::vector<Vec3> part(faces_[index].begin(), faces_[index].end());
    for (std::size_t side = 0; side < outline.size(); ++side) {
      const auto depth = [&](const Vec3& point) {
        return cross(outline[(side + 1) % outline.size()] - outline[side],
                     xy(point) - outline[side]);
      };
      part = clip_polygon(part, depth, mix<Vec3>);
    }
    if (part.size() >= 3) parts.push_back(std::move(part));
  });
  return parts;
}

void Sheet::find_runs_over(const Vec3& from, const Vec3& to, double lowest, double highest,
                           std::vector<Run>& runs) const {
  runs.clear();
  tree_.each_in(Box2(xy(from)).extend(xy(to)), [&](std::uint32_t index) {
    const Face& face = faces_[index];
    double first = 0;
    double last = 1;
    const auto keep_positive = [&](double at_from, double at_to) {
      if (at_from < 0)
        first = at_to < 0 ? 2 : std::max(first, at_from / (at_from - at_to));
      else if (at_to < 0)
        last = std::min(last, at_from / (at_from - at_to));
    };
    const Vec3 start = shares_of(face, xy(from));
    const Vec3 end = shares_of(face, xy(to));
    for (int side = 0; side < 3; ++side) keep_positive(start[side], end[side]);
    if (first > last) return;
    const Vec2 rises(from.z() - height_of(face, start), to.z() - height_of(face, end));
    keep_positive(rises[0] - lowest, rises[1] - lowest);
    keep_positive(highest - rises[0], highest - rises[1]);
    const auto foot = [&](double t) -> Vec3 {
      return mix(from, to, t) - Vec3(0, 0, mix(rises[0], rises[1], t));
    };
    if (first <= last && rises.allFinite()) runs.push_back({foot(first), foot(last)});
  });
}

bool Sheet::may_meet(const Eigen::AlignedBox3d& box) const {
  bool is_found = false;
  tree_.each_in({xy(box.min()), xy(box.max())}, [&](std::uint32_t index) {
    const auto& [a, b, c] = faces_[index];
    is_found |= std::max({a.z(), b.z(), c.z()}) >= box.min().z() &&
                std::min({a.z(), b.z(), c.z()}) <= box.max().z();
  });
  return is_found;
}

}  // namespace wayside
