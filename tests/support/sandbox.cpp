#include "sandbox.hpp"

#include <fstream>
#include <sstream>

#include "cli/commands/commands.hpp"

namespace wayside::test {
namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string shell(const std::string& command) {
  FILE* pipe = popen(
      fmt::format("PATH='{}':$PATH; ({}) 2>&1", WAYSIDE_PROGRAM_FOLDER, command).c_str(), "r");
  std::string printed;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) printed += static_cast<char>(byte);
  if (pclose(pipe) != 0) throw std::runtime_error(fmt::format("`{}` failed: {}", command, printed));
  return printed;
}

void Sandbox::SetUp() {
  std::string pattern = fs::temp_directory_path() / "wayside-test-XXXXXX";
  folder_ = mkdtemp(pattern.data());
  fs::current_path(folder_);
}

void Sandbox::TearDown() {
  fs::current_path(folder_.parent_path());
  fs::remove_all(folder_);
}

void Sandbox::write(const fs::path& name, std::string_view bytes) {
  if (name.has_parent_path()) fs::create_directories(name.parent_path());
  std::ofstream(name, std::ios::binary) << bytes;
}

Outcome Sandbox::run(Words words) {
  words.insert(words.begin(), "wayside");
  std::ostringstream out;
  std::ostringstream err;
  const int status = run_cli(words, {out, err});
  return {status, out.str(), err.str()};
}

Scene Sandbox::build_to(const std::string& output, std::string_view rules, const Words& options) {
  write("world.way", rules);
  Words words = {"build", "world.way", "-o", output};
  words.insert(words.end(), options.begin(), options.end());
  const Outcome outcome = run(words);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  warnings_ = outcome.err;
  return Scene(output);
}

Scene Sandbox::build(std::string_view rules, const Words& options) {
  return build_to("out.glb", rules, options);
}

Scene Sandbox::build_folder(std::string_view rules, const Words& options) {
  return build_to("out", rules, options);
}

std::string Sandbox::refusal(std::string_view rules, const Words& options) {
  write("world.way", rules);
  Words words = {"build", "world.way", "-o", "out"};
  words.insert(words.end(), options.begin(), options.end());
  const auto before = snapshot(".");
  const Outcome outcome = run(words);
  EXPECT_EQ(outcome.status, 1) << rules.substr(0, 500);
  EXPECT_TRUE(snapshot(".") == before) << "a failed build changed files";
  return outcome.err;
}

std::map<std::string, std::string> Sandbox::snapshot(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    files[entry.path().lexically_relative(folder)] =
        entry.is_regular_file() ? read_file(entry) : "";
  }
  return files;
}

}  // namespace wayside::test
