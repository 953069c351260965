#include <CLI/CLI.hpp>
#include <charconv>

#include "compiler/commands/commands.hpp"
#include "runtime/formats/files.hpp"

namespace wayside {
namespace {

void add_compile_options(CLI::App& command, CompileOptions& input) {
  command.add_option("-I", input.include_folders, "A folder to look in for imported libraries")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_option("--set", input.settings, "Replace a property's expression")
      ->type_name("Rule.property=EXPR")
      ->allow_extra_args(false)
      ->check([](const std::string& text) {
        return text.find('=') == std::string::npos ? "write it as Rule.property=EXPR" : "";
      });
}

/// CLI11 alone would read `010` as eight, and `-1` as a huge number.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || *end != '\0' || number < least || number > most) {
      return "needs a whole number from " + std::to_string(least) + " to " + std::to_string(most);
    }
    text = std::to_string(number);
    return {};
  };
  return {check, ""};
}

void add_build_options(CLI::App& command, CompileOptions& input, BuildOptions& options) {
  command.add_option("--seed", options.seed, "Another seed gives other draws; 0 by default")
      ->type_name("N")
      ->transform(whole_number(0, UINT64_MAX));
  command.add_option("--count", options.count, "How many different flowers, roads or bridges")
      ->type_name("N")
      ->transform(whole_number(1, 10'000'000));
  command.add_option("-j,--jobs", options.threads, "Threads; by default one for each core")
      ->type_name("N")
      ->transform(whole_number(1, 256));
  add_compile_options(command, input);
}

void add_picture_options(CLI::App& command, PictureOptions& picture) {
  static const std::map<std::string, View> views = {{"air", View::air},
                                                    {"top", View::top},
                                                    {"side", View::side},
                                                    {"close", View::close},
                                                    {"road", View::road}};
  CLI::Option* view =
      command
          .add_option_function<std::string>(
              "--view", [&](const std::string& name) { picture.view = views.at(name); },
              "By default close for a flower, road or bridge, and else air")
          ->type_name("")
          ->check(CLI::IsMember(views));
  const auto add_place = [&](const char* name, std::optional<Vec3>& place, const char* help) {
    const auto set = [&place](const std::array<double, 3>& at) { place = Vec3(at.data()); };
    return command.add_option_function<std::array<double, 3>>(name, set, help)
        ->delimiter(',')
        ->type_name("EAST,NORTH,UP")
        ->check(CLI::Range(-2e7, 2e7).description(""));
  };
  CLI::Option* eye =
      add_place("--from", picture.eye, "Where the camera stands, in metres")->excludes(view);
  add_place("--to", picture.target, "What it looks at; by default the middle")->needs(eye);
  const auto set_size = [&](const std::array<int, 2>& size) {
    std::tie(picture.width, picture.height) = std::pair(size[0], size[1]);
  };
  command
      .add_option_function<std::array<int, 2>>("--size", set_size, "In pixels; 1200x750 by default")
      ->delimiter('x')
      ->type_name("WxH")
      ->transform(whole_number(16, 8192));
}

}  // namespace

ExitStatus run_cli(const std::vector<std::string>& words, const Streams& streams) {
  CLI::App app("Builds roads, bridges, terrain and flowers from rule files, as glTF.", "wayside");
  app.set_version_flag("--version", "wayside " WAYSIDE_VERSION);
  app.require_subcommand(0, 1);
  CompileOptions input;

  BuildOptions options;
  bool timings = false;
  CLI::App& build = *app.add_subcommand("build", "Build a rule");
  build.add_option("FILE", input.file, "A rule file")->required()->type_name("");
  build
      .add_option("RULE", input.rule,
                  "By default the file's one world, else its one buildable rule")
      ->type_name("");
  build.add_option("-o,--output", options.output, "A .glb file, or a folder for chunks")
      ->required()
      ->type_name("OUT")
      ->check([](const std::string& text) { return text.empty() ? "is empty" : ""; });
  std::string target = "any";
  build.add_option("--target", target, "any opens everywhere; web adds GPU instancing")
      ->type_name("")
      ->check(CLI::IsMember({"any", "web"}));
  build.add_flag("--timings", timings, "Print how long each stage took");
  add_build_options(build, input, options);

  PictureOptions picture;
  CLI::App& render = *app.add_subcommand("render", "Draw a rule, or a contact sheet of several");
  render.add_option("FILE", input.file, "A rule file")->required()->type_name("");
  render
      .add_option("RULE", input.rule, "By default the file's worlds, else all its buildable rules")
      ->type_name("");
  render.add_option("-o,--output", options.output, "A .png file")
      ->required()
      ->type_name("OUT")
      ->check([](const std::string& text) {
        return has_extension(text, ".png") ? "" : "must end in .png";
      });
  add_picture_options(render, picture);
  add_build_options(render, input, options);

  std::vector<std::filesystem::path> files;
  CLI::App& check = *app.add_subcommand("check", "Report mistakes without building");
  check.add_option("FILE", files, "Rule files")->required()->type_name("");
  add_compile_options(check, input);

  std::string format = "dot";
  CLI::App& graph = *app.add_subcommand("graph", "Print the evaluation graph");
  graph.add_option("FILE", input.file, "A rule file")->required()->type_name("");
  graph.add_option("RULE", input.rule, "By default all rules of the file")->type_name("");
  graph.add_option("--format", format, "dot by default")
      ->type_name("")
      ->check(CLI::IsMember({"dot", "json"}));
  add_compile_options(graph, input);

  const CLI::App& reference =
      *app.add_subcommand("reference", "Print every property and function, as Markdown");

  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend() - 1));
  } catch (const CLI::ParseError& error) {
    return app.exit(error, streams.out, streams.err) == 0 ? succeeded : wrong_usage;
  }
  options.gpu_instancing = target == "web";
  if (render.parsed()) return run_render(input, options, picture, streams);
  if (build.parsed()) return run_build(input, options, timings, streams);
  if (check.parsed()) return run_check(input, files, streams);
  if (graph.parsed()) return run_graph(input, format == "json", streams);
  if (reference.parsed()) return run_reference(streams);
  streams.err << app.help();
  return wrong_usage;
}

}  // namespace wayside
