// Operators that give a value at each place: curves, noise and colours.

#include "runtime/geometry/colour.hpp"
#include "runtime/geometry/curve.hpp"
#include "runtime/geometry/noise.hpp"
#include "runtime/operators/families.hpp"
#include "runtime/shapes/path.hpp"

namespace wayside {
namespace {

template <class KeyAt>
Curve make_curve(const List& list, Arena& arena, const KeyAt& key_at) {
  if (list.empty()) throw Error("a curve needs at least one key");
  const auto keys = arena.array<CurveKey>(list.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = key_at(i);
    if (i > 0 && !(keys[i].t > keys[i - 1].t))
      throw Error("each key of a curve must come after the one before it");
  }
  return Curve(keys);
}

/// Each scale has its own pattern, so that layers of noise do not line up.
double map_noise(double scale, double layer, const Vec2& at, Key seed) {
  if (!(scale > 0)) throw Error("`scale` must be more than 0m");
  const Key key = mix_keys(mix_keys(seed, std::bit_cast<Key>(scale)), std::bit_cast<Key>(layer));
  return noise(key, at.x() / scale + sample(key, 0), at.y() / scale + sample(key, 1));
}

std::int64_t repeats(double count) {
  if (!(count >= 1 && count <= 4096) || count != std::floor(count))
    throw Error("`count` must be a whole number from 1 to 4096, so that the tile repeats");
  return static_cast<std::int64_t>(count);
}

void define_curves(Operators& all) {
  define(all, "curve(values: [number]) -> curve",
         "A smooth curve through values spaced evenly over 0..1. It never overshoots them.",
         [](const List& values, Workspace& work) {
           const auto last = static_cast<double>(std::max<std::size_t>(values.size(), 2) - 1);
           return make_curve(values, work.arena, [&](std::size_t i) {
             return CurveKey{static_cast<double>(i) / last, values[i].number()};
           });
         });
  define(all, "curve(keys: [[number]]) -> curve", "The same, through keys `[t, value]`.",
         [](const List& keys, Workspace& work) {
           return make_curve(keys, work.arena, [&](std::size_t i) {
             const List& pair = keys[i].as<List>();
             if (pair.size() != 2) throw Error("each key of a curve is `[t, value]`");
             return CurveKey{pair[0].number(), pair[1].number()};
           });
         });
  define(all, "at(curve: curve, t: number) -> number", "A curve's value.",
         [](const Curve& curve, double t) { return curve(t); });
}

void define_noise(Operators& all) {
  define(all,
         "noise(scale: length, layer: number = 0, _east: length = ground.east, _north: length = "
         "ground.north, _seed: <key> = <seed>) -> number",
         "Smooth noise in -1..1 at `ground`, with hills about `scale` apart. Another `layer` is "
         "another pattern.",
         [](double scale, double layer, double east, double north, Key seed) {
           return map_noise(scale, layer, {east, north}, seed);
         });
  define(all,
         "noise(scale: length, at: [length], layer: number = 0, _seed: <key> = <seed>) -> number",
         "The same, at `[east, north]`.", [](double scale, const List& at, double layer, Key seed) {
           if (at.size() != 2) throw Error("`at` is `[east, north]`");
           return map_noise(scale, layer, {at[0].number(), at[1].number()}, seed);
         });
  define(all, "noise(scale: length, at: point, layer: number = 0, _seed: <key> = <seed>) -> number",
         "The same, at a point.", [](double scale, const Point& at, double layer, Key seed) {
           return map_noise(scale, layer, xy(at.position), seed);
         });
  define(all, "grain(count: number, u: number = texel.u, v: number = texel.v) -> number",
         "Noise in -1..1 that repeats with a material's tile, and has `count` features across it.",
         [](double count, double u, double v) {
           const std::int64_t period = repeats(count);
           return noise(static_cast<Key>(period), u * count, v * count, period);
         });
  define(all,
         "cell_edge(count: number, jitter: number = 1, u: number = texel.u, v: number = texel.v) "
         "-> number",
         "For `count` stones across a tile: the distance to the nearest joint, in stones.",
         [](double count, double jitter, double u, double v) {
           return cells(0, u * count, v * count, repeats(count), jitter).edge;
         });
  define(all,
         "cell_tone(count: number, jitter: number = 1, u: number = texel.u, v: number = texel.v) "
         "-> number",
         "For the same stones: a number in 0..1 for each.",
         [](double count, double jitter, double u, double v) {
           return cells(0, u * count, v * count, repeats(count), jitter).tone;
         });
  define(all, "hash(a: number, b: number = 0) -> number",
         "A number in 0..1 that looks random, and is always the same for the same arguments.",
         [](double a, double b) {
           return sample(mix_keys(0, std::bit_cast<Key>(a + 0.0)), std::bit_cast<Key>(b + 0.0));
         });
}

void define_colours(Operators& all) {
  define(all, "hsv(hue: angle, saturation: number, value: number) -> colour",
         "A colour by its hue: red at 0deg, green at 120deg, blue at 240deg.",
         [](double hue, double saturation, double value) {
           return from_hsv(hue / (2 * pi), saturation, value);
         });
  define(all, "mix(a: colour, b: colour, t: number) -> colour", "A blend of two colours.",
         [](Colour a, Colour b, double t) {
           return to_colour(blend(to_linear(a), to_linear(b), static_cast<float>(t)));
         });
}

}  // namespace

void define_field_operators(Operators& operators) {
  define_curves(operators);
  define_noise(operators);
  define_colours(operators);
}

}  // namespace wayside
