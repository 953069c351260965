#include "runtime/shapes/kit.hpp"

#include "runtime/shapes/lofts.hpp"
#include "runtime/shapes/solid.hpp"

namespace wayside {
namespace {

constexpr double sink = 0.02;  // metres, so that a kit's deck does not flicker in the paving
constexpr double shortest_pier = 2.5;  // metres under the deck
constexpr double repeat_limit = 100'000;

struct KitPiece {
  std::vector<Solid> solids;
  Eigen::AlignedBox3d bounds;

  [[nodiscard]] double length() const { return bounds.isEmpty() ? 0 : bounds.sizes().y(); }
};

/// If no node of a piece is named as a pier, the triangles that reach far down count as one.
void find_piers(KitPiece& piece) {
  const auto is_pier = [](const Solid& solid) { return solid.finish.role == "pier"; };
  if (piece.bounds.min().z() > -shortest_pier || std::ranges::any_of(piece.solids, is_pier)) return;
  std::vector<Solid> sorted;
  for (const Solid& solid : piece.solids) {
    std::array<std::vector<Triangle>, 2> upper_and_lower;
    const auto is_low = [&](std::uint32_t corner) {
      return solid.vertices[corner].position.z() < piece.bounds.min().z() / 2;
    };
    for (const Triangle& triangle : solid.triangles)
      upper_and_lower[std::ranges::any_of(triangle, is_low) ? 1 : 0].push_back(triangle);
    sorted.push_back(solid.subset(upper_and_lower[0]));
    sorted.emplace_back(solid.subset(upper_and_lower[1])).finish.role = "pier";
  }
  std::erase_if(sorted, [](const Solid& solid) { return solid.triangles.empty(); });
  piece.solids = std::move(sorted);
}

KitPiece piece_of(const Shape& shape) {
  KitPiece piece{solids_of(shape), {}};
  for (const Solid& solid : piece.solids) piece.bounds.extend(solid.bounds());
  find_piers(piece);
  return piece;
}

double clear_width(const KitPiece& middle) {
  constexpr double kerb_height = 0.1;
  double half = std::max(-middle.bounds.min().x(), middle.bounds.max().x());
  for (const Solid& solid : middle.solids) {
    for (const Vertex& vertex : solid.vertices) {
      const Vec3& at = vertex.position;
      if (at.z() > kerb_height && at.z() < 4) half = std::min(half, std::abs(at.x()));
    }
  }
  if (half < 0.25)
    throw Error(
        "this kit leaves no room for a road: it must run along y, with the road's centre line at x "
        "= 0 and height 0");
  return 2 * half;
}

/// From a kit's axes, where the road runs north, to where it has this heading.
Vec3 turned(const Vec3& vector, const Vec2& heading) {
  return raised(right_of(heading) * vector.x() + heading * vector.y(), vector.z());
}

class Bender {
 public:
  Bender(const Path& path, double kit_width, double width, const Ground& ground)
      : path_(path), kit_half_(kit_width / 2), half_(width / 2), ground_(ground) {}

  void lay(const KitPiece& piece, double from, double to) {
    if (piece.length() == 0) return;
    const double scale = (to - from) / piece.length();
    const double start = piece.bounds.min().y();
    std::vector<double> bends;
    const std::span<const double> distances = path_.distances();
    for (auto at = std::ranges::upper_bound(distances, from + 0.01);
         at != distances.end() && *at < to - 0.01; ++at)
      bends.push_back(start + (*at - from) / scale);

    std::vector<Solid> piers;
    bool is_blocked = false;
    double footing = infinity;
    for (Solid solid : piece.solids) {
      const bool is_pier = solid.finish.role == "pier";
      if (!is_pier) slice(solid, Vec3::UnitY(), bends);
      for (std::size_t i = 0; i < solid.vertices.size(); ++i) {
        Vertex& vertex = solid.vertices[i];
        const double own_height = vertex.position.z();
        const Point on = path_.at(from + (vertex.position.y() - start) * scale);
        vertex.position = offset(on, fitted(vertex.position.x()), own_height - sink, 0).position;
        vertex.normal = turned(vertex.normal, on.heading);
        if (!solid.extras.empty()) {
          Float3& tangent = solid.extras[i].tangent;
          tangent = turned(tangent.cast<double>(), on.heading).cast<float>();
        }
        if (is_pier) kit_heights_.push_back(own_height);
      }
      if (is_pier) {
        for (const auto& [a, b, c] : solid.triangles) {
          for (const auto& [p, q] : {std::pair(a, b), {b, c}, {c, a}}) {
            const double deck = path_.at((from + to) / 2).position.z();
            const auto under = ground_under(raised(xy(solid.vertices[p].position), deck),
                                            raised(xy(solid.vertices[q].position), deck), ground_);
            is_blocked |= !under;
            footing = std::min(footing, under.value_or(infinity));
          }
        }
      }
      (is_pier ? piers : laid).push_back(std::move(solid));
    }
    if (!is_blocked) stand(piers, piece.bounds.min().z(), footing);
    kit_heights_.clear();
  }

  std::vector<Solid> laid;

 private:
  [[nodiscard]] double fitted(double x) const {
    return std::abs(x) < kit_half_ ? x * half_ / kit_half_
                                   : x + std::copysign(half_ - kit_half_, x);
  }

  /// Stretches the piers down to the `footing`: the lower half of each is levelled and moved down.
  void stand(std::vector<Solid>& piers, double kit_foot, double footing) {
    for (const Solid& pier : piers) footing = std::min(footing, pier.bounds().min().z());
    auto own_height = kit_heights_.begin();
    for (Solid& pier : piers) {
      for (Vertex& vertex : pier.vertices) {
        const double own = *own_height++;
        if (own > kit_foot / 2) continue;
        const double drop = vertex.position.z() - (footing + own - kit_foot);
        vertex.position.z() -= drop;
        // A rule's material is tiled by the metre; a model keeps its own UVs.
        if (pier.finish.material == nullptr) vertex.uv.y() += drop;
      }
      laid.push_back(std::move(pier));
    }
  }

  const Path& path_;
  double kit_half_;
  double half_;
  const Ground& ground_;
  std::vector<double> kit_heights_;  ///< Of the current piece's piers' vertices, before bending.
};

}  // namespace

Shape bend(const Kit& kit, const Path& path, double width, const Ground& ground, Arena& arena) {
  const std::array<KitPiece, 3> pieces = {piece_of(*kit.start), piece_of(*kit.middle),
                                          piece_of(*kit.end)};
  const auto& [start, middle, end] = pieces;
  if (!(middle.length() >= 0.01)) throw Error("a kit's `middle` must have some length along y");
  if (!(kit.width.value_or(1) > 0)) throw Error("a kit's width must be more than 0m");
  const double ends = start.length() + end.length();
  const double repeats =
      std::max(ends > 0 ? 0.0 : 1.0, std::round((path.length() - ends) / middle.length()));
  if (repeats > repeat_limit || repeats * kit.middle->triangles > shape_triangle_limit / 4) {
    throw Error(
        "this kit's `middle` is so short that its repeats pass the limit of 5000000 triangles");
  }
  const double scale = path.length() / (ends + repeats * middle.length());

  Bender bender(path, kit.width ? *kit.width : clear_width(middle), width, ground);
  double done = 0;
  const auto lay = [&](const KitPiece& piece) {
    bender.lay(piece, done, done + piece.length() * scale);
    done += piece.length() * scale;
  };
  lay(start);
  for (int i = 0; i < repeats; ++i) lay(middle);
  lay(end);
  return shape_of(bender.laid, arena);
}

}  // namespace wayside
