#include "runtime/flora/flower.hpp"

#include "runtime/flora/stalk.hpp"

namespace wayside {
namespace {

/// The core's surface, as (radius, height), from its rim at `share` = 1 to its top at 0.
Vec2 on_dome(const Core& core, double share) {
  return {core.radius * share,
          core.height * (0.15 + 0.85 * std::sqrt(1 - std::min(square(share), 1.0)))};
}

/// Small pyramids on Vogel's spiral (1979): floret n lies at radius c sqrt(n), n golden angles
/// round.
void add_florets(const Core& core, Mesh& mesh) {
  const double spacing = core.radius / std::sqrt(core.florets);
  for (int n = 1; n <= core.florets; ++n) {
    const double share = spacing * std::sqrt(n) / core.radius;
    const Vec2 out = direction(n * golden_angle);
    const Vec3 base = raised(out * (core.radius * share), on_dome(core, share).y());
    const LinearRgb colour =
        blend(core.colour, core.rim_colour, static_cast<float>(smoothstep(share * 2.5 - 1.5)));
    const std::uint32_t tip =
        mesh.add_vertex(base + Vec3(0, 0, spacing), raised(out * share, 1), {0.5, 1});
    mesh.colours.push_back(swaying(colour, 0));
    constexpr std::uint32_t sides = 4;
    for (std::uint32_t side = 0; side < sides; ++side) {
      const Vec2 way = rotated(out, direction(2 * pi * side / sides));
      const Vec2 foot = xy(base) + way * (1.15 * spacing);
      mesh.add_vertex(
          raised(foot,
                 std::min(base.z(), on_dome(core, foot.norm() / core.radius).y()) - 0.1 * spacing),
          raised(way, 0.9), {0.5, 0});
      mesh.colours.push_back(swaying(scaled(colour, 0.55F), 0));
    }
    for (std::uint32_t side = 0; side < sides; ++side)
      mesh.add_triangle(tip, tip + 1 + side, tip + 1 + (side + 1) % sides);
  }
}

void add_core(Core core, double bloom, bool is_tiny, Mesh& mesh) {
  core.radius *= mix(0.3, 1.0, bloom);
  core.height *= mix(0.3, 1.0, bloom);
  std::vector<Vec2> profile = {{0, -0.3 * core.radius}, on_dome(core, 1)};
  if (!is_tiny) profile.insert(profile.end(), {on_dome(core, 0.85), on_dome(core, 0.5)});
  profile.push_back(on_dome(core, 0));
  const std::size_t sides = is_tiny ? 4 : core.florets > 0 ? 14 : 8;
  for (std::size_t row = 0; row < profile.size(); ++row) {
    const Vec2 normal = right_of(profile[std::min(row + 1, profile.size() - 1)] -
                                 profile[std::max<std::size_t>(row, 1) - 1]);
    const LinearRgb colour =
        scaled(row <= 1 ? core.rim_colour : core.colour, core.florets > 0 ? 0.5F : 1);
    for (std::size_t side = 0; side <= sides; ++side) {
      const double u = static_cast<double>(side) / static_cast<double>(sides);
      const Vec2 out = direction(side == sides ? 0 : 2 * pi * u);
      mesh.add_vertex(raised(out * profile[row].x(), profile[row].y()),
                      raised(out * normal.x(), normal.y()),
                      {u, static_cast<double>(row) / static_cast<double>(profile.size() - 1)});
      mesh.colours.push_back(swaying(colour, 0));
    }
  }
  mesh.add_grid(profile.size(), sides + 1);
  add_florets(core, mesh);
}

void grow_head(const Flower& flower, std::span<Mesh* const> meshes) {
  for (const Whorl& whorl : flower.whorls) add_whorl(whorl, flower.bloom, *meshes[whorl.mesh]);
  if (flower.core) add_core(*flower.core, flower.bloom, flower.cluster.index() > 0, *meshes[0]);
}

int head_count(const Flower& flower) {
  if (const auto* spike = std::get_if<Spike>(&flower.cluster)) return spike->heads;
  const auto* umbel = std::get_if<Umbel>(&flower.cluster);
  return umbel != nullptr ? umbel->rays * umbel->heads : 1;
}

}  // namespace

double Flower::triangles() const {
  const auto of = [](const Whorl& whorl) {
    return 2.0 * whorl.petals * whorl.across * whorl.along;
  };
  double head = core ? 112 + 4 * core->florets : 0;
  for (const Whorl& whorl : whorls) head += of(whorl);
  return head * head_count(*this) + (stem && stem->leaves ? of(stem->leaves->blade) : 0);
}

Flower Flower::coarser() const {
  Flower coarse = *this;
  const auto halve = [](Whorl& whorl) {
    whorl.across = (whorl.across + 1) / 2;
    whorl.along = std::min(whorl.along, std::max(2, (whorl.along + 1) / 2));
  };
  for (Whorl& whorl : coarse.whorls) halve(whorl);
  if (coarse.stem && coarse.stem->leaves) halve(coarse.stem->leaves->blade);
  if (coarse.core) coarse.core->florets = 0;
  return coarse;
}

Eigen::AlignedBox3d grow(const Flower& flower, std::span<Mesh* const> meshes) {
  for (Mesh* mesh : meshes) mesh->reset(Vec3::Zero());
  grow_head(flower, meshes);
  if (!flower.stem) return {};

  thread_local Mesh head;
  thread_local Mesh stalks;
  stalks.reset(Vec3::Zero());
  const std::vector<Seat> seats = seat_heads(flower, *flower.stem, stalks);
  Eigen::AlignedBox3d heads;
  for (Mesh* mesh : meshes) {
    head = *mesh;
    mesh->reset(Vec3::Zero());
    for (const Seat& seat : seats) add_copy(head, seat.flower_from_head, seat.sway, *mesh);
    for (const Float3& position : mesh->positions) heads.extend(map_from_gltf(position));
  }
  add_copy(stalks, Eigen::Affine3d::Identity(), 0, *meshes[0]);
  if (const auto& leaves = flower.stem->leaves)
    add_leaves(*flower.stem, *leaves, *meshes[leaves->blade.mesh]);
  return heads;
}

}  // namespace wayside
