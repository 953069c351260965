#include "runtime/roads/markings.hpp"

#include "runtime/roads/dashes.hpp"

namespace wayside {
namespace {

// All in metres.
constexpr double crosswalk_start = 0.6;
constexpr double crosswalk_length = 3;
constexpr double crosswalk_bar = 0.5;
constexpr double stop_line_depth = 0.4;
constexpr double median_height = 0.085;
constexpr double median_kerb = 0.2;

class Painter {
 public:
  Painter(std::span<const Station> stations, const Preset& preset, double start)
      : stations_(stations), preset_(preset), start_(start), lifts_(stations.size(), paint_lift) {
    // A twisted quad's two triangles stand off its smooth surface by a quarter of the twist.
    double widest = 0;
    for (std::size_t i = 1; i < preset.section.size(); ++i)
      widest = std::max(widest, preset.section[i].x() - preset.section[i - 1].x());
    for (std::size_t i = 1; i < stations.size(); ++i) {
      const Station& a = stations[i - 1];
      const Station& b = stations[i];
      const double twist = std::abs(b.bank - a.bank) +
                           std::abs(b.grade + a.grade) * (b.heading - a.heading).norm() / 2;
      lifts_[i] = paint_lift + twist * widest / 4;
      lifts_[i - 1] = std::max(lifts_[i - 1], lifts_[i]);
    }
  }

  /// Calls `visit(station, lift)` along the part of an interval that these stations cover, and
  /// returns how often.
  template <class Visit>
  std::size_t along(Interval interval, const Visit& visit) const {
    interval = {std::max(interval.from, stations_.front().distance),
                std::min(interval.to, stations_.back().distance)};
    if (interval.length() < 0.002) return 0;
    auto i = static_cast<std::size_t>(
        std::ranges::upper_bound(stations_, interval.from, {}, &Station::distance) -
        stations_.begin());
    const auto visit_between = [&](double distance) {
      const Station& a = stations_[i - 1];
      const double t = (distance - a.distance) / (stations_[i].distance - a.distance);
      visit(mix(a, stations_[i], t), mix(lifts_[i - 1], lifts_[i], t));
    };
    const std::size_t first = i;
    visit_between(interval.from);
    for (; stations_[i].distance < interval.to; ++i) visit(stations_[i], lifts_[i]);
    visit_between(interval.to);
    return i - first + 2;
  }

  /// Paints from `left` to `right`, bending over the crown if it is wide enough to need to.
  void strip(const Interval& interval, double left, double right, Mesh& mesh) {
    columns_.assign(1, {left, preset_.rise_at(left)});
    for (const Vec2& corner : preset_.section) {
      if (corner.x() > left + 0.1 && corner.x() < right - 0.1) columns_.push_back(corner);
    }
    columns_.emplace_back(right, preset_.rise_at(right));
    const std::size_t rows = along(interval, [&](const Station& station, double lift) {
      const Vec3 normal =
          raised(-right_of(station.heading) * station.bank - station.heading * station.grade, 1);
      for (const Vec2& column : columns_)
        mesh.add_vertex(station.point(column.x(), column.y() + lift), normal,
                        {column.x(), start_ - station.distance});
    });
    mesh.add_grid(rows, columns_.size());
  }

 private:
  std::span<const Station> stations_;
  const Preset& preset_;
  double start_;  ///< Where textures do.
  std::vector<double> lifts_;
  std::vector<Vec2> columns_;
};

/// Paints across the end of a run where it enters a junction. Returns how much of the run that
/// takes.
double add_crossing(Painter& painter, const Preset& preset, const Junction& junction,
                    const Arm& arm, double room, MeshSet& meshes) {
  const auto from_mouth = [&](double near, double far) {
    return arm.leads_on ? Interval{arm.distance + near, arm.distance + far}
                        : Interval{arm.distance - far, arm.distance - near};
  };
  const Label label{"marking", preset.name, preset.paint};
  const double edge = preset.half_width() - 0.3;
  double used = 0;
  if (preset.crosswalks && junction.arms.size() >= 3 && room > 2 * crosswalk_length) {
    const int bars = static_cast<int>((edge + crosswalk_bar / 2) / crosswalk_bar);
    for (int bar = 0; bar < bars; ++bar) {
      const double middle = (2 * bar + 1 - bars) * crosswalk_bar;
      painter.strip(from_mouth(crosswalk_start, crosswalk_start + crosswalk_length),
                    middle - crosswalk_bar / 2, middle + crosswalk_bar / 2, meshes[label]);
    }
    used = crosswalk_start + crosswalk_length + 1;
  }
  if (preset.stop_lines && arm.gives_way && !(preset.one_way && arm.leads_on) && room > used + 1) {
    const double inner = preset.one_way || preset.lanes == 1 ? -edge : preset.median / 2;
    const bool arrives_on_right = arm.leads_on == preset.drive_on_left;
    painter.strip(from_mouth(used, used + stop_line_depth), arrives_on_right ? inner : -edge,
                  arrives_on_right ? edge : -inner, meshes[label]);
    used += stop_line_depth;
  }
  return used;
}

/// A low island with sloping kerbs, whose ends come to a nose.
void add_median(const Painter& painter, const Preset& preset, const Interval& run,
                MeshSet& meshes) {
  const double half = preset.median / 2;
  const double nose = std::min(half * 1.5, run.length() / 2);
  std::vector<Interval> parts = {{run.from + nose, run.to - nose}};
  for (const auto& [near, far] : {std::pair(0.0, 0.1), {0.1, 0.3}, {0.3, 0.6}, {0.6, 1.0}}) {
    parts.push_back({run.from + nose * near, run.from + nose * far});
    parts.push_back({run.to - nose * far, run.to - nose * near});
  }
  const auto band = [&](const Material* material, double left, double right) {
    Mesh& mesh = meshes[{"sidewalk", preset.name, material}];
    for (const Interval& part : parts) {
      const std::size_t rows = painter.along(part, [&](const Station& station, double /*lift*/) {
        const double from_end = std::clamp(
            std::min(station.distance - run.from, run.to - station.distance) / nose, 0.0, 1.0);
        const double swell = std::sqrt(1 - square(1 - from_end));
        for (const double offset : {left, right}) {
          const double rise =
              std::abs(offset) < half ? median_height * std::min(1.0, swell * 3) : 0;
          mesh.add_vertex(station.point(offset * swell, preset.rise_at(half * swell) + rise),
                          paving_normal(station, preset, preset.section.size() / 2),
                          {offset * swell, run.from - station.distance});
        }
      });
      mesh.add_grid(rows, 2);
    }
  };
  const double top = half - std::min(median_kerb, half / 2);
  band(preset.border.kerb_material, -half, -top);
  band(preset.median_material, -top, top);
  band(preset.border.kerb_material, top, half);
}

}  // namespace

void add_markings(const Network& network, const Stretch& stretch, std::span<const Station> stations,
                  MeshSet& meshes) {
  const Road& road = network.roads[stretch.road];
  const Preset& preset = road.preset();
  Painter painter(stations, preset, stretch.run.from);
  Interval run = stretch.run;
  for (const std::optional<ArmId>& id : stretch.arms) {
    if (!id) continue;
    const Junction& junction = network.junctions[id->junction];
    const Arm& arm = junction.arms[id->arm];
    const double used =
        add_crossing(painter, preset, junction, arm, stretch.run.length() / 2, meshes);
    (arm.leads_on ? run.from : run.to) += arm.leads_on ? used : -used;
  }
  for (const Marking& marking : preset.markings) {
    Mesh& mesh = meshes[{"marking", preset.name, marking.material}];
    each_dash(road, marking, run, {stations.front().distance, stations.back().distance},
              [&](const Interval& dash) {
                painter.strip(dash, marking.offset - marking.width / 2,
                              marking.offset + marking.width / 2, mesh);
              });
  }
  if (preset.median > 0 && run.length() > 2) add_median(painter, preset, run, meshes);
}

}  // namespace wayside
