#include "dice.hpp"
#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

/// A connected layout around one awkward junction.
class Layout {
 public:
  explicit Layout(int seed) : dice_(seed) {
    const int arms = dice_.whole(2, 8);
    double angle = dice_.between(0, 2 * pi);
    for (int i = 0; i < arms; ++i) {
      add(wander(centre_, angle, dice_.between(25, 110)));
      angle += dice_.chance(0.3) ? dice_.between(5, 20) * degree
                                 : dice_.between(20 * degree, 3 * pi / arms);
    }
    for (int extras = dice_.whole(0, 3); extras > 0; --extras) add_extra();
  }

  [[nodiscard]] const std::vector<std::vector<Vec2>>& lines() const { return lines_; }
  [[nodiscard]] std::string json() const {
    return fmt::format("{{\"roads\": [\n{}]}}", fmt::join(roads_, ",\n"));
  }

  std::string rules() {
    const Vec2 slope = direction(dice_.between(0, 2 * pi)) * dice_.between(0, 0.12);
    return fmt::format(R"(
      material Plain {{}}
      material Other {{}}
      road Street {{ surface = Plain, roadbed = Plain, sidewalk_surface = Plain, kerb_surface = Plain }}
      road Avenue : Street {{ lanes = 4, priority = 3, median = 2m, sidewalk = 2.5m, median_surface = Other }}
      road Walk : Street {{ sidewalk = 1.5m, kerb_radius = 4m }}
      road Rural : Street {{ shoulder = 1m, priority = 2, kerb_radius = 9m }}
      road Track : Street {{ lanes = 1, priority = 0, surface = Other, markings = [], kerb_radius = 3m }}
      world Trial {{
        terrain = terrain {{
          size = [400m, 400m], cell = 8m, material = Plain
          height = {:.4f} * ground.east + {:.4f} * ground.north + {:.2f}m * noise(scale: 70m)
        }}
        roads = [network {{ source = "roads.json" }}]
      }})",
                       slope.x(), slope.y(), dice_.between(0, 3));
  }

 private:
  std::vector<Vec2> wander(const Vec2& from, double angle, double length) {
    std::vector<Vec2> line = {from};
    for (int legs = dice_.whole(1, 4), i = 0; i < legs; ++i) {
      line.emplace_back(line.back() +
                        direction(angle) *
                            (dice_.chance(0.1) && i > 0 ? dice_.between(0.01, 3) : length / legs));
      if (dice_.chance(0.15)) line.push_back(line.back());
      angle += dice_.chance(0.15) ? dice_.between(-pi, pi) : dice_.between(-0.5, 0.5);
    }
    return line;
  }

  /// A second junction as little as 1 m from the first, a road right across, a loop, or a
  /// second carriageway.
  void add_extra() {
    const std::vector<Vec2> arm = lines_[static_cast<std::size_t>(dice_.whole(0, 1))];
    const Vec2 from = centre_ + (arm[1] - arm[0]).normalized() *
                                    dice_.between(1, std::min(30.0, (arm[1] - arm[0]).norm()));
    const double angle = dice_.between(0, 2 * pi);
    std::vector<Vec2> line = wander(from, angle, dice_.between(20, 90));
    const int kind = dice_.whole(0, 3);
    if (kind == 3) {
      const Vec2 aside = right_of((arm[1] - arm[0]).normalized()) * dice_.between(5, 18);
      line = {centre_};
      for (const Vec2& point : arm) line.emplace_back(point + aside);
    }
    if (kind == 1) line.insert(line.begin(), from - direction(angle) * dice_.between(1, 60));
    if (kind == 2) {
      const double radius = dice_.between(4, 35);
      const int corners = dice_.whole(3, 20);
      line.resize(1);
      for (int i = 1; i < corners; ++i)
        line.emplace_back(from +
                          (direction(angle + 2 * pi * i / corners) - direction(angle)) * radius);
      line.push_back(from);
    }
    add(std::move(line));
  }

  void add(std::vector<Vec2> line) {
    constexpr std::array presets = {"Street", "Street", "Avenue", "Walk", "Rural", "Track"};
    lines_.push_back(line);
    if (dice_.chance(0.5)) std::ranges::reverse(line);
    std::vector<std::string> points;
    for (const Vec2& point : line) points.push_back(fmt::format("[{}, {}]", point.x(), point.y()));
    const std::string width =
        dice_.chance(0.2) ? fmt::format(R"("width": {:.1f}, )", dice_.between(2.5, 18)) : "";
    roads_.push_back(fmt::format(
        R"({{"id": "r{}", "preset": "{}", {}"points": [{}]}})", roads_.size(),
        presets.at(static_cast<std::size_t>(dice_.whole(0, 5))), width, fmt::join(points, ", ")));
  }

  Dice dice_;
  Vec2 centre_ = {200, 200};
  std::vector<std::vector<Vec2>> lines_;
  std::vector<std::string> roads_;
};

class RandomNetworks : public Sandbox {
 protected:
  void expect_no_fault(int seed) {
    Layout layout(seed);
    const std::string rules = layout.rules();
    write("roads.json", layout.json());
    std::string faults;
    try {
      faults = faults_in(build(rules, {"-j", "1"}), {.centre_lines = layout.lines()});
    } catch (const std::runtime_error& error) {
      faults = error.what();
    }
    EXPECT_TRUE(faults.empty()) << "seed " << seed << ": " << faults << rules << '\n'
                                << layout.json();
  }
};

TEST_F(RandomNetworks, ArePavedWithoutFault) {
  const Seeds seeds(300);
  for (int seed = seeds.first; seed < seeds.end; ++seed) expect_no_fault(seed);
}

TEST_F(RandomNetworks, ASharpTurnKeepsItsOuterPaving) { expect_no_fault(2097); }

TEST_F(RandomNetworks, PaintEndsWhereAJunctionDoes) {
  for (const int seed : {4596, 5711, 6501}) expect_no_fault(seed);
}

TEST_F(RandomNetworks, ASidewalkThatGoesRoundADeadEndKeepsOffTheRoadBesideIt) {
  for (const int seed : {1875, 1991, 4664, 6411, 7824}) expect_no_fault(seed);
}

}  // namespace
}  // namespace wayside::test
