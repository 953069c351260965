#pragma once

// Monotone cubic interpolation (Fritsch and Butland, 1984).

#include <span>

namespace wayside {

struct CurveKey {
  double t;
  double value;
  double slope = 0;
};

/// Passes smoothly through its keys and never overshoots them. It is level beyond its ends.
class Curve {
 public:
  /// Sets the slopes of the keys, which are in order of `t`, at least one, and outlive the curve.
  explicit Curve(std::span<CurveKey> keys);

  double operator()(double t) const;
  [[nodiscard]] std::span<const CurveKey> keys() const { return keys_; }

 private:
  std::span<const CurveKey> keys_;
};

}  // namespace wayside
