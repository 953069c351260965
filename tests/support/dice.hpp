#pragma once

#include <cstdlib>
#include <string>

#include "runtime/geometry/random.hpp"

namespace wayside::test {

/// Seeded draws for property tests.
class Dice {
 public:
  explicit Dice(int seed) : key_(mix_keys(0, static_cast<Key>(seed))) {}

  double between(double low, double high) { return low + (high - low) * sample(key_, next_++); }
  /// With both ends.
  int whole(int low, int high) { return low + static_cast<int>(between(0, high - low + 1)); }
  bool chance(double share) { return between(0, 1) < share; }

 private:
  Key key_;
  Key next_ = 0;
};

/// A property test runs seeds from `WAYSIDE_FIRST_SEED` (0), and `WAYSIDE_SEEDS` of them.
struct Seeds {
  explicit Seeds(int usual_count)
      : first(setting("WAYSIDE_FIRST_SEED", 0)),
        end(first + setting("WAYSIDE_SEEDS", usual_count)) {}

  static int setting(const char* name, int usual) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoi(text) : usual;
  }

  int first;
  int end;
};

}  // namespace wayside::test
