#include "invariants.hpp"

#include <fmt/format.h>

#include <map>

namespace wayside::test {
namespace {

class Findings {
 public:
  void add_if(bool is_wrong, const std::string& what, const Vec3& place) {
    if (is_wrong) places_.emplace(what, place);
  }

  [[nodiscard]] std::string text() const {
    std::string lines;
    for (const auto& [what, at] : places_)
      lines += fmt::format("{} near ({:.2f}, {:.2f}, {:.2f})\n", what, at.x(), at.y(), at.z());
    return lines;
  }

 private:
  std::map<std::string, Vec3> places_;
};

/// The middle of a face, and a point near each corner.
std::array<Vec3, 4> probes_of(const Face& face) {
  const Vec3 centre = centre_of(face);
  return {centre, mix(centre, face[0], 0.9), mix(centre, face[1], 0.9), mix(centre, face[2], 0.9)};
}

void check_meshes(const Scene& scene, Findings& findings) {
  for (const Object& object : scene.objects) {
    for (const auto& [a, b, c] : object.triangles) {
      const Vec3 normal = normal_of({object.vertices[a], object.vertices[b], object.vertices[c]});
      findings.add_if(!(normal.dot(object.normals[a] + object.normals[b] + object.normals[c]) > 0),
                      "flat or flipped " + object.role, object.vertices[a]);
    }
  }
}

void check_sheet(const Surface& paving, double max_slope, Findings& findings) {
  double steep_area = 0;
  const double allowed = 0.001 * area_of(paving.faces());
  for (const Face& face : paving.faces()) {
    const Vec3 normal = normal_of(face);
    findings.add_if(normal.z() <= 0, "paving that faces down", face[0]);
    if (xy(normal).norm() > max_slope * normal.z()) steep_area += normal.z() / 2;
    findings.add_if(steep_area > allowed, "steep paving", face[0]);
    for (const Vec3& probe : probes_of(face)) {
      const auto is_close = [&](double height) { return std::abs(height - probe.z()) < 4; };
      findings.add_if(std::ranges::count_if(paving.heights_at(xy(probe)), is_close) > 1,
                      "overlapping paving", probe);
    }
  }
  for (const auto& [from, to] : open_edges_of(paving.faces())) {
    const Vec3 beyond = (from + to) / 2 + raised(right_of(xy(to - from).normalized()) * 0.05, 0);
    findings.add_if(paving.passes_near(beyond, 1), "a crack", beyond);
  }
}

void check_ground(const Scene& scene, const Surface& paving, const Surface& terrain,
                  Findings& findings) {
  for (const Face& face : paving.faces()) {
    for (const Vec3& probe : probes_of(face))
      findings.add_if(terrain.top(xy(probe)) > probe.z(), "terrain above the paving", probe);
  }
  const Faces grounded = scene.faces({"road", "junction"});
  const double allowed = 0.02 * area_of(grounded);
  double floating = 0;
  for (const Face& face : grounded) {
    if (centre_of(face).z() - terrain.top(xy(centre_of(face))) > 1.5)
      floating += normal_of(face).z() / 2;
    findings.add_if(floating > allowed, "road in the air", face[0]);
  }
  const Eigen::AlignedBox3d bounds = bounds_of(terrain.faces());
  const Box2 inside = grown({xy(bounds.min()), xy(bounds.max())}, -0.01);
  for (const auto& [from, to] : open_edges_of(terrain.faces()))
    findings.add_if(inside.contains(xy(from + to) / 2), "a tear in the terrain", from);
  for (const Object& flower : scene.objects) {
    if (flower.role != "flower") continue;
    findings.add_if(!terrain.passes_near(flower.origin, 0.01), "a flower off the ground",
                    flower.origin);
    findings.add_if(paving.passes_near(flower.origin, 1), "a flower on the paving", flower.origin);
  }
}

void check_piers(const Scene& scene, const Surface& terrain, Findings& findings) {
  for (const Faces& pier : pieces_of(scene.faces({"pier"}))) {
    const double foot = bounds_of(pier).min().z();
    for (const Face& face : pier) {
      for (const Vec3& corner : face)
        findings.add_if(corner.z() < foot + 0.01 && corner.z() > terrain.top(xy(corner)),
                        "a floating pier", corner);
    }
  }
}

void check_headroom(const Scene& scene, const Surface& paving, Findings& findings) {
  const auto is_well_inside = [&](const Vec3& at) {
    constexpr int ways = 8;
    for (int i = 0; i < ways; ++i) {
      if (!paving.passes_near(at + raised(direction(2 * pi * i / ways) * 0.55, 0), 0.5))
        return false;
    }
    return true;
  };
  for (const Face& face : scene.faces(
           {"pier", "arch", "pillar", "railing", "structure", "sidewalk", "roadbed", "prop"})) {
    for (std::size_t i = 0; i < 3; ++i) {
      const int steps = 1 + static_cast<int>((face[(i + 1) % 3] - face[i]).norm() / 2);
      for (int step = 0; step < steps; ++step) {
        const Vec3 at = mix(face[i], face[(i + 1) % 3], (step + 0.5) / steps);
        for (const double height : paving.heights_at(xy(at))) {
          findings.add_if(at.z() > height + 0.1 && at.z() < height + 4 &&
                              is_well_inside(raised(xy(at), height)),
                          "something in the way of traffic", at);
        }
      }
    }
  }
}

void check_markings(const Scene& scene, const Surface& paving, Findings& findings) {
  for (const Face& face : scene.faces({"marking"})) {
    for (const Vec3& probe : probes_of(face)) {
      findings.add_if(!paving.passes_near(probe - Vec3(0, 0, 0.052), 0.05),
                      "a buried or floating marking", probe);
    }
  }
}

void check_centre_line(const std::vector<Vec2>& line, const Surface& paving, Findings& findings) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += (line[i] - line[i - 1]).norm();
  double passed = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double leg = (line[i] - line[i - 1]).norm();
    for (int step = 0; step < leg * 2; ++step) {
      const double distance = passed + step / 2.0;
      const Vec2 at = mix(line[i - 1], line[i], step / (2 * leg)) + Vec2(0.0013, 0.0007);
      findings.add_if(distance > 3 && distance < length - 3 && paving.heights_at(at).empty(),
                      "an unpaved centre line", raised(at, 0));
    }
    passed += leg;
  }
}

}  // namespace

Surface::Surface(Faces faces) : faces_(std::move(faces)) {
  std::vector<Box2> boxes;
  for (const Face& face : faces_)
    boxes.push_back(Box2(xy(face[0])).extend(xy(face[1])).extend(xy(face[2])));
  tree_ = BoxTree(boxes);
}

std::vector<double> Surface::heights_at(const Vec2& point) const {
  std::vector<double> heights;
  tree_.each_in(Box2(point), [&](std::uint32_t index) {
    const auto& [a, b, c] = faces_[index];
    const auto share = [&](const Vec3& p, const Vec3& q) {
      return cross(xy(p) - point, xy(q) - point);
    };
    const Vec3 shares = Vec3(share(b, c), share(c, a), share(a, b)) / normal_of(faces_[index]).z();
    if (shares.allFinite() && shares.minCoeff() >= 0)
      heights.push_back(shares.dot(Vec3(a.z(), b.z(), c.z())));
  });
  std::ranges::sort(heights);
  return heights;
}

double Surface::top(const Vec2& point) const {
  const std::vector<double> heights = heights_at(point);
  return heights.empty() ? std::nan("") : heights.back();
}

bool Surface::passes_near(const Vec3& point, double within) const {
  return std::ranges::any_of(heights_at(xy(point)),
                             [&](double height) { return std::abs(height - point.z()) <= within; });
}

std::string loose_parts_in(const Scene& scene) {
  Findings findings;
  const Surface terrain(scene.faces({"terrain"}));
  const Surface carried(scene.faces({"structure", "deck"}));
  const Surface ribs(scene.faces({"arch"}));
  const Surface members(scene.faces({"structure", "arch"}));
  const auto meets = [](const Surface& surface, const Vec3& at, double below, double above) {
    return std::ranges::any_of(surface.heights_at(xy(at)), [&](double height) {
      return height > at.z() - below && height < at.z() + above;
    });
  };
  const auto top_of = [](const Eigen::AlignedBox3d& box) {
    return raised(xy(box.center()), box.max().z());
  };
  for (const Faces& pier : pieces_of(scene.faces({"pier"}))) {
    const Eigen::AlignedBox3d box = bounds_of(pier);
    // A tower passes the deck, so it need not end at it.
    const bool is_buried = box.max().z() < terrain.top(xy(box.center()));
    findings.add_if(!is_buried && !meets(members, top_of(box), box.sizes().z(), 0.05),
                    "a pier that carries nothing", top_of(box));
  }
  for (const Faces& pillar : pieces_of(scene.faces({"pillar"}))) {
    const Eigen::AlignedBox3d box = bounds_of(pillar);
    const Vec3 top = top_of(box);
    const Vec3 foot = raised(xy(top), box.min().z());
    const bool stands = meets(ribs, foot, 0, box.sizes().z()) && meets(carried, top, 1, 0);
    const bool hangs = meets(ribs, top, box.sizes().z(), 0) && meets(carried, foot, 0, 1);
    findings.add_if(!stands && !hangs, "a pillar that does not join rib and deck", top);
  }
  return findings.text();
}

std::string faults_in(const Scene& scene, const Expectations& expected) {
  Findings findings;
  const Surface paving(scene.paving());
  const Surface terrain(scene.faces({"terrain"}));
  check_meshes(scene, findings);
  check_sheet(paving, expected.max_slope, findings);
  check_headroom(scene, paving, findings);
  check_markings(scene, paving, findings);
  if (!terrain.faces().empty()) {
    check_ground(scene, paving, terrain, findings);
    check_piers(scene, terrain, findings);
  }
  for (const std::vector<Vec2>& line : expected.centre_lines)
    check_centre_line(line, paving, findings);
  const std::size_t pieces = pieces_of(paving.faces()).size();
  findings.add_if(pieces != expected.pieces.value_or(pieces),
                  fmt::format("paving in {} pieces", pieces), Vec3::Zero());
  return findings.text();
}

}  // namespace wayside::test
