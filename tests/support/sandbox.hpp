#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "scene.hpp"

namespace wayside::test {

using testing::HasSubstr;
using Words = std::vector<std::string>;

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

std::string read_file(const std::filesystem::path& path);

/// Runs another program through the shell, and gives all that it prints. Throws unless it succeeds.
std::string shell(const std::string& command);

/// Runs each test in an empty folder of its own.
class Sandbox : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  static void write(const std::filesystem::path& name, std::string_view bytes);
  static Outcome run(Words words);

  /// Builds the text as `world.way` into `out.glb`. Throws unless that succeeds.
  Scene build(std::string_view rules, const Words& options = {});
  /// The same, into the folder `out`.
  Scene build_folder(std::string_view rules, const Words& options = {});
  /// The messages of a build that must fail.
  static std::string refusal(std::string_view rules, const Words& options = {});

  /// Every file under a folder, with its bytes.
  static std::map<std::string, std::string> snapshot(const std::filesystem::path& folder);

  std::string warnings_;  ///< Of the latest build.

 private:
  Scene build_to(const std::string& output, std::string_view rules, const Words& options);

  std::filesystem::path folder_;
};

}  // namespace wayside::test
