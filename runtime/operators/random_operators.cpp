#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/flora/palette.hpp"
#include "runtime/geometry/curve.hpp"
#include "runtime/geometry/random.hpp"
#include "runtime/operators/families.hpp"

namespace wayside {
namespace {

/// Weighted sampling without replacement (Efraimidis and Spirakis, 2006): each item gets a random
/// time, and the `count` earliest are picked. So an item added to the end of the list changes the
/// result only if it is picked itself.
List pick(const List& items, double count, const List* weights, Key key, Arena& arena) {
  if (weights != nullptr && weights->size() != items.size()) {
    throw Error(fmt::format("there are {} items to pick from, but {} weights", items.size(),
                            weights->size()));
  }
  const auto times = arena.array<std::pair<double, std::size_t>>(items.size());
  std::size_t running = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const double weight = weights != nullptr ? (*weights)[i].number() : 1;
    if (!(weight >= 0)) throw Error("a weight cannot be negative");
    if (weight > 0) times[running++] = {-std::log(1 - sample(key, i)) / weight, i};
  }
  if (!(count >= 0 && count <= static_cast<double>(running)) || count != std::floor(count)) {
    throw Error(fmt::format("cannot pick {} from {} items", count, running));
  }
  std::ranges::partial_sort(times.first(running),
                            times.begin() + static_cast<std::ptrdiff_t>(count));
  return make_list(arena, count, [&](std::size_t i) { return items[times[i].second]; });
}

Curve golden_curve(double count, Key key, Arena& arena) {
  if (!(count >= 2 && count <= 64)) throw Error("a golden curve has 2 to 64 keys");
  const auto keys = arena.array<CurveKey>(static_cast<std::size_t>(count));
  double value = 1;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = {static_cast<double>(i) / static_cast<double>(keys.size() - 1), value};
    value *= sample(key, i) < 0.5 ? std::numbers::phi : 1 / std::numbers::phi;
  }
  const double peak = std::ranges::max(keys, {}, &CurveKey::value).value;
  for (CurveKey& each : keys) each.value /= peak;
  return Curve(keys);
}

}  // namespace

void define_random_operators(Operators& operators) {
  Operators& all = operators;
  define(all, "<mix keys>(a: <key>, b: <key>) -> <key>", "",
         [](Key a, Key b) { return mix_keys(a, b); });
  define(all, "random(range: <range>, _key: <key> = <random>) -> <number>",
         "A number in a range. In a whole property it is whole, and may be either end.",
         [](const Range& range, Key key) {
           return range.low + (range.high - range.low) * fraction_of(key);
         });
  define(all, "<random whole>(range: range, _key: <key> = <random>) -> number", "",
         [](const Range& range, Key key) {
           const double low = std::ceil(std::min(range.low, range.high));
           const double high = std::floor(std::max(range.low, range.high));
           if (low > high) throw Error("there is no whole number in this range");
           return low + std::floor((high - low + 1) * fraction_of(key));
         });
  define(all, "pick(list: [<any>], weights: [number]? = none, _key: <key> = <random>) -> <any>",
         "One item, by chance.",
         [](const List& items, const List* weights, Key key, Workspace& work) {
           return pick(items, 1, weights, key, work.arena).front();
         });
  define(all,
         "pick(list: [<any>], count: number, weights: [number]? = none, _key: <key> = <random>) "
         "-> [<any>]",
         "Several different items, by chance.",
         [](const List& items, double count, const List* weights, Key key, Workspace& work) {
           return pick(items, count, weights, key, work.arena);
         });
  define(all, "golden_curve(keys: number = 5, _key: <key> = <random>) -> curve",
         "A random walk: each key is the one before, multiplied or divided by the golden ratio. "
         "Its peak is 1.",
         [](double keys, Key key, Workspace& work) { return golden_curve(keys, key, work.arena); });
  define(all,
         "golden_palette(saturation: number = 0.5, value: number = 0.95, count: number = 3, hue: "
         "number? = none, _key: <key> = <random>) -> [colour]",
         "Colours whose hues step by the golden ratio, from `hue` (0 to 1) or from a random one.",
         [](double saturation, double value, double count, std::optional<double> hue, Key key,
            Workspace& work) {
           const double start = hue.value_or(fraction_of(key));
           return make_list(work.arena, count, [&](std::size_t i) {
             return golden_colour(start, i, saturation, value);
           });
         });
}

}  // namespace wayside
