#include "runtime/roads/traffic.hpp"

namespace wayside {
namespace {

// In metres.
constexpr double lowest_obstacle = 0.09;
constexpr double vehicle_height = 4.2;
constexpr double edge_strip = 0.38;   // where parapets may stand
constexpr double widest_bridge = 25;  // beyond its paving

void add_paving(const Station& from, const Station& to, const Preset& preset,
                std::vector<Sheet::Face>& faces) {
  for (std::size_t i = 1; i < preset.section.size(); ++i) {
    const Vec3 left = paving_vertex(from, preset, i - 1);
    const Vec3 right = paving_vertex(to, preset, i);
    faces.push_back({left, paving_vertex(from, preset, i), right});
    faces.push_back({left, right, paving_vertex(to, preset, i - 1)});
  }
}

/// Follows lines over the paving. Those of one solid mostly have its edge on the same side.
class Prober {
 public:
  explicit Prober(const Sheet& paving) : paving_(paving) {}

  bool is_crossed(const Vec3& from, const Vec3& to) {
    constexpr double step = 0.2;
    paving_.find_runs_over(from, to, lowest_obstacle, vehicle_height, runs_);
    for (const auto& [first, last] : runs_) {
      const int steps = 1 + static_cast<int>((last - first).norm() / step);
      for (int i = 0; i < steps; ++i) {
        if (!is_by_edge(mix(first, last, (i + 0.5) / steps))) return true;
      }
    }
    return false;
  }

 private:
  bool is_by_edge(const Vec3& foot) {
    constexpr int probes = 8;
    static const Vec2 turn = direction(2 * pi / probes);
    for (int i = 0; i < probes; ++i, to_edge_ = rotated(to_edge_, turn)) {
      if (!paving_.height_at(xy(foot) + to_edge_, foot.z() - 1, foot.z() + 1)) return true;
    }
    return false;
  }

  const Sheet& paving_;
  std::vector<Sheet::Run> runs_;
  Vec2 to_edge_{edge_strip, 0};
};

}  // namespace

bool Traffic::may_hold(const Vec3& corner, const Vec3& opposite) const {
  return paving_.may_meet({corner.cwiseMin(opposite) - Vec3(0, 0, vehicle_height),
                           corner.cwiseMax(opposite) - Vec3(0, 0, lowest_obstacle)});
}

void Traffic::clear(Mesh& mesh, std::size_t first_index, bool as_one) const {
  if (paving_.is_empty() || first_index == mesh.indices.size()) return;
  // Most solids are nowhere near.
  Eigen::AlignedBox3f bounds;
  for (const std::uint32_t index : std::span(mesh.indices).subspan(first_index))
    bounds.extend(mesh.positions[index]);
  if (!may_hold(mesh.origin + map_from_gltf(bounds.min()),
                mesh.origin + map_from_gltf(bounds.max())))
    return;

  Prober prober(paving_);
  std::size_t kept = first_index;
  for (std::size_t i = first_index; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](std::size_t nth) -> Vec3 {
      return mesh.origin + map_from_gltf(mesh.positions[mesh.indices[i + nth]]);
    };
    if (!prober.is_crossed(corner(0), corner(1)) && !prober.is_crossed(corner(1), corner(2)) &&
        !prober.is_crossed(corner(2), corner(0))) {
      for (std::size_t nth = 0; nth < 3; ++nth) mesh.indices[kept++] = mesh.indices[i + nth];
    } else if (as_one) {
      kept = first_index;
      break;
    }
  }
  mesh.indices.resize(kept);
}

Box2 traffic_area(const Box2& bounds) { return grown(bounds, widest_bridge); }

Traffic traffic_on(const Network& network, const Box2& area) {
  std::vector<Sheet::Face> faces;
  for (const Stretch& stretch : network.stretches) {
    const Road& road = network.roads[stretch.road];
    const std::vector<Station> stations = road.between(stretch.interval);
    for (std::size_t i = 1; i < stations.size(); ++i) {
      if (area.contains(stations[i].position))
        add_paving(stations[i - 1], stations[i], road.preset(), faces);
    }
  }
  for (const Junction& junction : network.junctions) {
    std::ranges::copy_if(faces_of(junction), std::back_inserter(faces),
                         [&](const Sheet::Face& face) { return area.contains(xy(face[0])); });
  }
  return Traffic(std::move(faces));
}

}  // namespace wayside
