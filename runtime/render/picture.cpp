#include "runtime/render/picture.hpp"

#include <fmt/format.h>

#include "runtime/formats/output/output.hpp"
#include "runtime/render/light.hpp"

namespace wayside {
namespace {

constexpr int smallest_cell = 16;  // pixels

Camera camera_for(const PictureOptions& picture, Kind kind, const RenderScene& scene,
                  const Summary& summary, double aspect) {
  const auto frame = [&](const Eigen::AlignedBox3d& box, const Vec3& from, double half_height,
                         double share) {
    return Camera::framing(box.isEmpty() ? scene.bounds() : box, from, half_height, aspect, share);
  };
  if (picture.eye) {
    Camera camera{*picture.eye, picture.target.value_or(scene.bounds().center())};
    if (!((camera.eye - camera.target).norm() > 1e-6))
      throw Error("--from and --to must be different places");
    return camera;
  }
  const bool is_specimen = kind != Kind::world && kind != Kind::terrain;
  const View view = picture.view != View::usual ? picture.view
                    : is_specimen               ? View::close
                                                : View::air;
  if (view == View::top) return frame(scene.bounds(), Vec3::UnitZ(), 0.15, 1.02);
  if (view == View::side) return frame(scene.bounds(), {0, -1, 0.08}, 0.15, 1.04);
  if (view == View::air) return frame(scene.bounds(), {-0.3, -1, 0.6}, 0.3, is_specimen ? 1 : 0.8);
  if (view == View::close && (kind == Kind::flower || !summary.focus.isEmpty() || !summary.drive)) {
    return kind == Kind::flower ? frame(summary.focus, {-0.25, -1, 0.6}, 0.2, 1.05)
                                : frame(summary.focus, {-0.5, -1, 0.28}, 0.3, 1);
  }
  if (!summary.drive) throw Error("there is no road to look along");
  const auto& [seat, ahead] = *summary.drive;
  return view == View::road ? Camera{seat + Vec3(0, 0, 1.4), ahead + Vec3(0, 0, 1)}
                            : Camera{seat + Vec3(3, 0, 6), ahead};
}

/// Keeps a build's chunks, and hands them over while their materials last.
class Easel final : public Sink {
 public:
  using Paint = std::function<void(const RenderScene&, const Summary&)>;

  explicit Easel(Paint paint) : paint_(std::move(paint)) {}

  void start(std::size_t chunk_count) override { chunks_.resize(chunk_count); }
  [[nodiscard]] bool is_folder() const override { return false; }
  void add_chunk(std::size_t number, const Chunk& chunk) override { chunks_[number] = chunk; }
  void add_file(const std::string& /*name*/, std::string_view /*bytes*/) override {}
  void commit(const Summary& summary, std::span<const std::filesystem::path> /*inputs*/) override {
    paint_(RenderScene(chunks_), summary);
  }

 private:
  Paint paint_;
  std::vector<Chunk> chunks_;
};

/// The number of columns that leaves the cells largest.
int columns_for(int cells, const PictureOptions& picture, double aspect) {
  const auto cell_height = [&](int columns) {
    const int rows = (cells + columns - 1) / columns;
    return std::min(picture.width / aspect / columns, static_cast<double>(picture.height) / rows);
  };
  int best = 1;
  for (int columns = 2; columns <= cells; ++columns)
    best = cell_height(columns) > cell_height(best) ? columns : best;
  return best;
}

}  // namespace

void render(const Program& program, std::span<const Rule* const> rules, const BuildOptions& options,
            const PictureOptions& picture, Sources& sources, Diagnostics& warnings) {
  const Location& location = rules.front()->location;
  if (static_cast<double>(rules.size() * options.count) * 4 * square(smallest_cell) >
      static_cast<double>(picture.width) * picture.height + 3 * square(smallest_cell)) {
    throw Error(location,
                fmt::format("{} cells do not fit in this picture", rules.size() * options.count),
                "give it a larger --size");
  }
  const auto cells = static_cast<int>(rules.size() * options.count);
  const int columns = columns_for(cells, picture, rules.front()->kind == Kind::flower ? 1 : 1.6);
  const int rows = (cells + columns - 1) / columns;
  const int gutter = cells > 1 ? 2 : 0;
  const int width = std::max(1, (picture.width + gutter) / columns - gutter);
  const int height = std::max(1, (picture.height + gutter) / rows - gutter);
  std::vector<LinearRgb> sheet(
      static_cast<std::size_t>(picture.width) * static_cast<std::size_t>(picture.height),
      LinearRgb{1, 1, 1});

  for (int cell = 0; cell < cells; ++cell) {
    const Rule& rule = *rules[static_cast<std::size_t>(cell) / options.count];
    BuildOptions one{.seed = options.seed, .threads = options.threads};
    (rule.kind == Kind::world || rule.kind == Kind::terrain ? one.seed : one.first) +=
        static_cast<std::size_t>(cell) % options.count;
    Easel easel([&](const RenderScene& scene, const Summary& summary) {
      const std::vector<LinearRgb> pixels =
          trace(scene,
                camera_for(picture, rule.kind, scene, summary, static_cast<double>(width) / height),
                width, height);
      const int corner =
          cell / columns * (height + gutter) * picture.width + cell % columns * (width + gutter);
      for (int row = 0; row < height; ++row)
        std::copy_n(pixels.begin() + row * width, width,
                    sheet.begin() + corner + row * picture.width);
    });
    build_into(easel, program, rule, one, sources, warnings);
  }
  blaming(location, [&] {
    write_whole_file(options.output, encode_png(sheet, picture.width), sources.inputs());
  });
}

}  // namespace wayside
