#include "runtime/flora/stalk.hpp"

namespace wayside {
namespace {

using Eigen::AngleAxisd;
using Eigen::Translation3d;

/// The stem's line, as a few straight pieces.
class StemLine {
 public:
  explicit StemLine(const Stem& stem) : stem_(stem) {
    // A nod needs shorter pieces, and only near the top.
    const int even = stem.bend == 0 && stem.nod == 0 ? 1 : 4;
    for (int i = 0; i <= even; ++i) shares_.push_back((stem.nod == 0 ? 1 : nod_start) * i / even);
    for (int i = 1; i <= 5 && stem.nod != 0; ++i) shares_.push_back(mix(nod_start, 1.0, i / 5.0));
    points_ = {Vec3::Zero()};
    for (std::size_t i = 1; i < shares_.size(); ++i) {
      const double lean = lean_at((shares_[i - 1] + shares_[i]) / 2);
      points_.emplace_back(points_.back() + Vec3(0, -std::sin(lean), std::cos(lean)) * stem.height *
                                                (shares_[i] - shares_[i - 1]));
    }
  }

  /// The place at a share of the stem's length. Its z axis runs along the stem.
  [[nodiscard]] Seat at(double share) const {
    const auto i = static_cast<std::size_t>(
        std::upper_bound(shares_.begin() + 1, shares_.end() - 1, share) - shares_.begin());
    const Vec3 point =
        mix(points_[i - 1], points_[i], (share - shares_[i - 1]) / (shares_[i] - shares_[i - 1]));
    return {Eigen::Affine3d(Translation3d(point) * AngleAxisd(lean_at(share), Vec3::UnitX())),
            (1 - own_sway) * share * share};
  }

  [[nodiscard]] std::vector<Seat> joints() const {
    std::vector<Seat> seats;
    for (const double share : shares_) seats.push_back(at(share));
    // A little goes into the ground, so that a stem on a slope shows no gap.
    seats.front().flower_from_head.translation().z() -= 6 * stem_.radius;
    return seats;
  }

 private:
  static constexpr double nod_start = 0.75;

  [[nodiscard]] double lean_at(double share) const {
    return stem_.bend * share +
           stem_.nod * square(std::max(0.0, (share - nod_start) / (1 - nod_start)));
  }

  const Stem& stem_;
  std::vector<double> shares_;
  std::vector<Vec3> points_;
};

void add_tube(std::span<const Seat> joints, double foot_radius, double top_radius,
              std::size_t sides, const LinearRgb& colour, Mesh& mesh) {
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const double t = static_cast<double>(i) / static_cast<double>(joints.size() - 1);
    const Eigen::Affine3d& frame = joints[i].flower_from_head;
    for (std::size_t side = 0; side <= sides; ++side) {
      const double u = static_cast<double>(side) / static_cast<double>(sides);
      const Vec3 out =
          (frame.linear() * raised(direction(side == sides ? 0 : 2 * pi * u), 0)).normalized();
      mesh.add_vertex(frame.translation() + out * mix(foot_radius, top_radius, t), out, {u, t});
      mesh.colours.push_back(swaying(colour, joints[i].sway));
    }
  }
  mesh.add_grid(joints.size(), sides + 1);
}

class Branches {
 public:
  Branches(const Stem& stem, Key key, Mesh& mesh) : stem_(stem), key_(key), mesh_(mesh) {}

  /// Adds a stalk and gives its end. It leans by `angle` from the axis of `from`, and is turned by
  /// `around` about that axis.
  Seat branch(const Seat& from, double around, double angle, double length, double thickness) {
    const Seat start{from.flower_from_head * AngleAxisd(around, Vec3::UnitZ()) *
                         AngleAxisd(angle, Vec3::UnitX()),
                     from.sway};
    Seat end{start.flower_from_head * Translation3d(0, 0, length), from.sway};
    if (length > 0)
      add_tube(std::array{start, end}, stem_.radius * thickness, stem_.radius * thickness * 0.8, 3,
               stem_.colour, mesh_);
    return end;
  }

  /// The next random number, from -1 to 1.
  double wobble() { return 2 * sample(key_, samples_++) - 1; }

  void add_spike(const Spike& spike, const StemLine& line, std::vector<Seat>& seats) {
    const int rings = (spike.heads + spike.ring - 1) / spike.ring;
    for (int i = 0; i < spike.heads; ++i) {
      const int ring = i / spike.ring;
      const double t = rings > 1 ? static_cast<double>(ring) / (rings - 1) : 1;
      // Rings crowd together towards the tip.
      const Seat on_stem = line.at(1 - spike.share * std::pow(1 - t, 1.25));
      const double around = spike.one_sided
                                ? (i % 2 == 0 ? 0.9 : -0.9) + 0.3 * wobble()
                                : ring * golden_angle + 2 * pi * i / spike.ring + 0.2 * wobble();
      Seat seat = branch(on_stem, around,
                         spike.one_sided ? std::min(spike.angle, pi / 2)
                                         : spike.angle * (1 - 0.5 * t * t) + 0.15 * wobble(),
                         spike.stalk, 0.4);
      if (spike.one_sided) {
        // These heads hang by their weight, whichever way the stem leans.
        seat.flower_from_head = Translation3d(seat.flower_from_head.translation()) *
                                AngleAxisd(around, Vec3::UnitZ()) *
                                AngleAxisd(spike.angle + 0.2 * wobble(), Vec3::UnitX());
      }
      seats.push_back(
          {seat.flower_from_head * Eigen::Scaling(mix(1.0, spike.tip_size, t)), seat.sway});
    }
  }

  /// Outer rays are longer, which keeps the top nearly flat.
  template <class Visit>
  void fan_out(const Seat& from, int count, double length, double widest, double thickness,
               const Visit& visit) {
    for (int i = 0; i < count; ++i) {
      const double angle = count > 1 ? widest * std::sqrt((i + 0.3) / count) : 0;
      Seat end = branch(from, i * golden_angle, angle,
                        length * (1 + 0.06 * wobble()) / std::sqrt(std::max(std::cos(angle), 0.5)),
                        thickness);
      end.flower_from_head.rotate(AngleAxisd(-angle / 2, Vec3::UnitX()));
      visit(end);
    }
  }

  void add_umbel(const Umbel& umbel, const Seat& top, std::vector<Seat>& seats) {
    const auto add = [&](const Seat& seat) { seats.push_back(seat); };
    fan_out(top, umbel.rays, umbel.ray_length, umbel.angle, 0.4, [&](const Seat& ray) {
      fan_out(ray, umbel.heads, umbel.heads > 1 ? umbel.stalk : 0, umbel.angle, 0.16, add);
    });
  }

 private:
  const Stem& stem_;
  Key key_;
  Key samples_ = 0;
  Mesh& mesh_;
};

}  // namespace

std::vector<Seat> seat_heads(const Flower& flower, const Stem& stem, Mesh& stalks) {
  const StemLine line(stem);
  add_tube(line.joints(), stem.radius * 1.3, stem.radius * 0.85, 5, stem.colour, stalks);
  Branches branches(stem, flower.key, stalks);
  std::vector<Seat> seats;
  if (const auto* spike = std::get_if<Spike>(&flower.cluster)) {
    branches.add_spike(*spike, line, seats);
  } else if (const auto* umbel = std::get_if<Umbel>(&flower.cluster)) {
    branches.add_umbel(*umbel, line.at(1), seats);
  } else {
    seats.push_back(line.at(1));
  }
  return seats;
}

void add_leaves(const Stem& stem, const Leaves& leaves, Mesh& mesh) {
  thread_local Mesh leaf;
  const StemLine line(stem);
  const Whorl& blade = leaves.blade;
  for (int i = 0; i < blade.petals; ++i) {
    const double t = static_cast<double>(i) / std::max(blade.petals - 1, 1);
    const Seat seat = line.at(mix(leaves.lowest, leaves.highest, t));
    shape_petal(blade, static_cast<std::size_t>(i), 1, leaf);
    add_copy(leaf, seat.flower_from_head * AngleAxisd(blade.turn + i * golden_angle, Vec3::UnitZ()),
             seat.sway, mesh);
  }
}

}  // namespace wayside
