#include "runtime/geometry/curve.hpp"

#include <algorithm>

namespace wayside {

Curve::Curve(std::span<CurveKey> keys) : keys_(keys) {
  if (keys.size() < 2) return;
  const auto run = [&](std::size_t i) { return keys[i + 1].t - keys[i].t; };
  const auto chord = [&](std::size_t i) { return (keys[i + 1].value - keys[i].value) / run(i); };
  keys.front().slope = chord(0);
  keys.back().slope = chord(keys.size() - 2);
  for (std::size_t i = 1; i + 1 < keys.size(); ++i) {
    const double before = 2 * run(i) + run(i - 1);
    const double after = run(i) + 2 * run(i - 1);
    const bool is_extreme = chord(i - 1) * chord(i) <= 0;
    keys[i].slope = is_extreme ? 0 : (before + after) / (before / chord(i - 1) + after / chord(i));
  }
}

double Curve::operator()(double t) const {
  const auto after = std::ranges::upper_bound(keys_, t, {}, &CurveKey::t);
  if (after == keys_.begin()) return keys_.front().value;
  if (after == keys_.end()) return keys_.back().value;
  const CurveKey& a = after[-1];
  const CurveKey& b = *after;
  const double run = b.t - a.t;
  const double s = (t - a.t) / run;
  return a.value + (b.value - a.value) * s * s * (3 - 2 * s) +
         run * s * (1 - s) * (a.slope * (1 - s) - b.slope * s);
}

}  // namespace wayside
