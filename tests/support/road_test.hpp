#pragma once

#include <nlohmann/json.hpp>

#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {

/// Builds the roads of a road file, whose default preset is `R`.
class RoadTest : public Sandbox {
 protected:
  [[nodiscard]] std::string world(std::string_view source = "roads.json") const {
    const std::string terrain =
        height_.empty()
            ? "none"
            : fmt::format("terrain {{ size = [600m, 400m], cell = 4m, height = {} }}", height_);
    return fmt::format(
        "{}\nworld W {{ terrain = {}, roads = [network {{ source = \"{}\", preset = R }}] }}",
        rules_, terrain, source);
  }

  /// Also checks what must hold of any roads.
  Scene pave(std::string_view roads, const Expectations& expected = {}) {
    write("roads.json", fmt::format("{{\"roads\": [\n{}]}}", roads));
    Scene scene = build_folder(world());
    EXPECT_EQ(faults_in(scene, expected), "") << roads;
    return scene;
  }

  static nlohmann::json built(const char* what) {
    return nlohmann::json::parse(read_file("out/roads.json"))[what];
  }

  std::string rules_ = "road R {}";
  std::string height_;  ///< The terrain's formula; none if empty.
};

}  // namespace wayside::test
