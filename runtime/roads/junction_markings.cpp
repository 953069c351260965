#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/geometry/sheet.hpp"
#include "runtime/roads/dashes.hpp"
#include "runtime/roads/markings.hpp"

namespace wayside {
namespace {

/// Paints on a junction's own triangles.
class JunctionPainter {
 public:
  JunctionPainter(const Junction& junction, std::span<const Road> roads)
      : paving_(faces_of(junction)) {
    std::vector<Box2> boxes;
    for (const Piece& piece : junction.pieces) {
      const Road& road = roads[piece.road];
      const std::vector<Station> stations = road.between(piece.interval);
      for (std::size_t i = 1; i < stations.size(); ++i) {
        const Lane& lane = lanes_.emplace_back(Lane{&road, stations[i - 1], stations[i].position});
        boxes.push_back(
            grown(Box2(lane.from.position).extend(lane.to), road.preset().half_width()));
      }
    }
    tree_ = BoxTree(boxes);
  }

  /// A solid line is painted as short dashes with no gap, so that it can stop for another road.
  void add_line(const Road& road, const Marking& marking, const Interval& run, Mesh& mesh) const {
    each_dash(road, marking, run, run, [&](const Interval& dash) {
      const int parts = static_cast<int>(std::ceil(dash.length() / (marking.gap > 0 ? 3.5 : 2)));
      for (int i = 0; i < parts; ++i)
        add_dash(
            road, marking,
            {mix(dash.from, dash.to, 1.0 * i / parts), mix(dash.from, dash.to, (i + 1.0) / parts)},
            mesh);
    });
  }

 private:
  struct Lane {
    const Road* road;
    Station from;
    Vec2 to;
  };

  /// A dashed line gives way to roads that count for as much, and a solid one to any.
  [[nodiscard]] bool is_clear(const Road& road, const Marking& marking, double distance,
                              const Vec2& point) const {
    bool is_clear = true;
    tree_.each_in(grown(Box2(point), 2), [&](std::uint32_t index) {
      const auto& [other, from, to] = lanes_[index];
      const double reach = other->preset().half_width();
      if (other == &road && road.separation(from.distance, distance) < 3 * reach + 2 * station_step)
        return;
      if (marking.gap > 0 && other->preset().priority < road.preset().priority) return;
      is_clear &=
          offset_to_segment(point, from.position, to).norm() > reach + (marking.gap > 0 ? 0 : 0.3);
    });
    return is_clear;
  }

  void add_dash(const Road& road, const Marking& marking, const Interval& dash, Mesh& mesh) const {
    const Station from = road.at(dash.from);
    const Station to = road.at(dash.to);
    const auto corner = [&](const Station& station, double side) {
      return xy(station.point(marking.offset + side * marking.width / 2, 0));
    };
    const std::array<Vec2, 4> outline = {corner(from, -1), corner(from, 1), corner(to, 1),
                                         corner(to, -1)};
    if (!is_clear(road, marking, from.distance, outline[0]) ||
        !is_clear(road, marking, to.distance, outline[2]))
      return;
    for (const std::vector<Vec3>& part : paving_.under(outline)) {
      const std::uint32_t first = mesh.vertex_count();
      const Vec3 normal = raised(-from.heading * from.grade, 1);
      for (const Vec3& point : part)
        mesh.add_vertex(point + Vec3(0, 0, paint_lift), normal, {point.x(), -point.y()});
      for (std::uint32_t next = first + 2; next < mesh.vertex_count(); ++next) {
        // A sliver along the paving's edge would round to beyond it.
        constexpr double least_area = 1e-4;  // square metres
        if (cross(xy(part[next - 1 - first] - part[0]), xy(part[next - first] - part[0])) >
            2 * least_area)
          mesh.add_triangle(first, next - 1, next);
      }
    }
  }

  Sheet paving_;
  std::vector<Lane> lanes_;
  BoxTree tree_;
};

}  // namespace

void add_markings(const Junction& junction, std::span<const Road> roads, MeshSet& meshes) {
  std::optional<JunctionPainter> painter;
  for (const auto& [number, interval] : junction.pieces) {
    const Road& road = roads[number];
    const Preset& preset = road.preset();
    if (preset.markings.empty() || interval.length() < 25 + 4 * preset.outer_half_width()) continue;
    if (!painter) painter.emplace(junction, roads);
    for (const Marking& marking : preset.markings)
      painter->add_line(road, marking, interval,
                        meshes[{"marking", preset.name, marking.material}]);
  }
}

}  // namespace wayside
