#include "runtime/bind/flora/petal_texture.hpp"

#include "runtime/formats/raster/images.hpp"

namespace wayside {

Texture paint_petal(const Job& job, std::string_view name, ListOf<Colour> palette,
                    ListOf<MaskRule> masks, std::size_t side, Key thing) {
  thread_local Arena arena;
  arena.reset();
  const auto across = [&](std::size_t pixel) {
    return (static_cast<double>(pixel % side) + 0.5) / static_cast<double>(side);
  };
  const auto along = [&](std::size_t pixel) { return across(pixel / side); };
  std::vector<LinearRgb> pixels(side * side, to_linear(palette[0]));
  Kernel kernel = job.kernel(arena, pixels.size());
  kernel.bind(Input::thing, thing);
  kernel.bind_rows(Input::petal_u, across);
  kernel.bind_rows(Input::petal_v, along);
  for (std::size_t number = 0; number < masks.size(); ++number) {
    const MaskRule mask = masks[number];
    const LinearRgb colour = to_linear(palette[(number + 1) % palette.size()]);
    const Rows amounts = kernel.column(mask.amount());
    const auto* file = kernel.get(mask.image());
    const Image* image = file == nullptr ? nullptr : blaming(mask.image().location(), [&] {
      return &job.materials.image(file->file());
    });
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      const float amount = static_cast<float>(amounts[i]) *
                           (image != nullptr ? image->coverage(across(i), along(i)) : 1);
      pixels[i] = blend(pixels[i], colour, std::clamp(amount, 0.0F, 1.0F));
    }
  }
  Texture texture = make_texture(encode_png(pixels, static_cast<int>(side)), name, name);
  texture.is_decal = true;
  return texture;
}

}  // namespace wayside
