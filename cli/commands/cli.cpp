#include <CLI/CLI.hpp>
#include <charconv>
#include <iostream>

#include "cli/commands/reporting.hpp"
#include "cli/commands/shell_help.hpp"
#include "runtime/formats/files/files.hpp"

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

void add_engine_options(CLI::App& command, BuildOptions& options) {
  std::vector<std::string> names;
  for (const Target& target : targets) names.emplace_back(target.name);
  const auto choose = [&](const std::string& name) {
    options.target = &*std::ranges::find(targets, name, &Target::name);
  };
  command
      .add_option_function<std::string>("--target", choose,
                                        "The engine; any, the default, opens everywhere")
      ->type_name("")
      ->check(CLI::IsMember(names));
  command.add_option("--lods", options.lods, "Lower levels of detail, listed by MSFT_lod")
      ->type_name("N")
      ->transform(whole_number(0, 4));
}

void add_cache_options(CLI::App& command, BuildOptions& options) {
  command.add_option("--cache", options.cache, "Reuse the chunks that an edit does not reach")
      ->type_name("DIR");
  command
      .add_option_function<std::uintmax_t>(
          "--cache-size", [&](std::uintmax_t size) { options.cache_size = size << 20U; },
          "The most that the cache keeps; 4096 by default")
      ->type_name("MIB")
      ->transform(whole_number(1, 1U << 30U));
}

void add_pipeline_options(CLI::App& command, BuildOptions& options) {
  command
      .add_option("--depfile", options.depfile, "List the files that were read, for Make or Ninja")
      ->type_name("FILE");
  add_cache_options(command, options);
  const auto set_shard = [&](const std::array<std::size_t, 2>& share) {
    if (share[0] > share[1]) throw CLI::ValidationError("--shard", "needs K/N with K from 1 to N");
    options.shard = {share[0], share[1]};
  };
  command
      .add_option_function<std::array<std::size_t, 2>>("--shard", set_shard,
                                                       "Build one share of the chunks, for `join`")
      ->delimiter('/')
      ->type_name("K/N")
      ->transform(whole_number(1, 1'000'000));
  command.add_flag("--warnings-as-errors", options.warnings_are_errors,
                   "Write nothing and fail if there is a warning");
}

std::vector<CommandHelp> help_of(const CLI::App& app) {
  std::vector<CommandHelp> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    CommandHelp& help =
        commands.emplace_back(CommandHelp{command->get_name(), command->get_description(), {}});
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      const std::string value = option->get_type_name();
      help.options.push_back({CLI::detail::split(option->get_name(false, true), ','),
                              value.substr(value.starts_with(':') ? 1 : 0),
                              option->get_description()});
    }
  }
  return commands;
}

/// The commands, and the values that their options fill in.
class CommandLine {
 public:
  explicit CommandLine(const Streams& streams) : streams_(streams) {
    app_.set_version_flag("--version", "wayside " WAYSIDE_VERSION);
    app_.require_subcommand(0, 1);
    add_building();
    add_reading();
    add_authoring();
    add_help();
  }

  ExitStatus run(const std::vector<std::string>& words) {
    try {
      app_.parse(std::vector<std::string>(words.rbegin(), words.rend() - 1));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error, streams_.out, streams_.err) == 0 ? succeeded : wrong_usage;
    }
    for (const CLI::App* command : app_.get_subcommands()) return actions_.at(command)();
    streams_.err << app_.help();
    return wrong_usage;
  }

 private:
  CLI::App& add(const char* name, const char* meaning, std::function<ExitStatus()> action) {
    CLI::App* command = app_.add_subcommand(name, meaning);
    actions_[command] = std::move(action);
    return *command;
  }

  /// For a command that compiles one file.
  CLI::Option& add_input(CLI::App& command, const char* rule_help) {
    command.add_option("FILE", input_.file, "A rule file")->required()->type_name("");
    add_messages(command);
    return *command.add_option("RULE", input_.rule, rule_help)->type_name("");
  }

  void add_messages(CLI::App& command) {
    command
        .add_option_function<std::string>(
            "--diagnostics", [&](const std::string& form) { streams_.wants_json = form == "json"; },
            "The form of messages; text by default")
        ->type_name("")
        ->check(CLI::IsMember({"text", "json"}));
  }

  CLI::Option& add_output(CLI::App& command, const char* help) {
    return *command.add_option("-o,--output", options_.output, help)
                ->required()
                ->type_name("OUT")
                ->check([](const std::string& text) { return text.empty() ? "is empty" : ""; });
  }

  void add_force(CLI::App& command) {
    command.add_flag("--force", options_.force,
                     "Replace files in the folder that were edited, or that no build wrote");
  }

  void add_building() {
    CLI::App& build = add("build", "Build a rule",
                          [&] { return run_build(input_, options_, timings_, streams_); });
    add_input(build, "By default the file's one world, else its one buildable rule");
    add_output(build, "A .glb file, or a folder for chunks");
    add_force(build);
    add_engine_options(build, options_);
    add_build_options(build, input_, options_);
    add_pipeline_options(build, options_);
    build.add_flag("--timings", timings_, "Print how long each stage took");

    CLI::App& join = add("join", "Join the shards of a build",
                         [&] { return run_join(files_, options_, streams_); });
    join.add_option("SHARD", files_, "Their folders")->required()->type_name("");
    add_output(join, "A folder");
    add_force(join);
    add_messages(join);

    CLI::App& render = add("render", "Draw a rule, or a contact sheet of several",
                           [&] { return run_render(input_, options_, picture_, streams_); });
    add_input(render, "By default the file's worlds, else all its buildable rules");
    add_output(render, "A .png file").check([](const std::string& text) {
      return has_extension(text, ".png") ? "" : "must end in .png";
    });
    add_picture_options(render, picture_);
    add_build_options(render, input_, options_);
  }

  void add_reading() {
    CLI::App& check = add("check", "Report mistakes without building",
                          [&] { return run_check(input_, files_, streams_); });
    check.add_option("FILE", files_, "Rule files")->required()->type_name("");
    add_messages(check);
    add_compile_options(check, input_);

    CLI::App& describe = add("describe", "Show each property of a rule, and where it was set",
                             [&] { return run_describe(input_, streams_); });
    add_input(describe, "Any rule that the file knows")
        .required()
        ->check([](const std::string& text) { return text.empty() ? "is empty" : ""; });
    add_compile_options(describe, input_);

    CLI::App& diff = add("diff", "Show the rules, properties and chunks that a change affects",
                         [&] { return run_diff(before_, after_, input_, options_, streams_); });
    diff.add_option("OLD", before_, "A rule file, or a folder of libraries")
        ->required()
        ->type_name("");
    diff.add_option("NEW", after_, "The same, changed")->required()->type_name("");
    diff.add_option("RULE", input_.rule,
                    "By default all rules, and the chunks of the file's one world")
        ->type_name("");
    diff.add_option("--world", input_.file, "With folders: a rule file that imports from them")
        ->type_name("FILE");
    add_messages(diff);
    add_build_options(diff, input_, options_);

    CLI::App& graph = add("graph", "Print the evaluation graph",
                          [&] { return run_graph(input_, graph_format_ == "json", streams_); });
    add_input(graph, "By default all rules of the file");
    graph.add_option("--format", graph_format_, "dot by default")
        ->type_name("")
        ->check(CLI::IsMember({"dot", "json"}));
    add_compile_options(graph, input_);
  }

  void add_authoring() {
    CLI::App& start =
        add("new", "Start a small project", [&] { return run_new(options_.output, streams_); });
    start.add_option("DIR", options_.output, "Its folder")->required()->type_name("");

    CLI::App& preview = add("preview", "Show a rule in a browser, and follow each save",
                            [&] { return run_preview(input_, options_, port_, streams_); });
    add_input(preview, "By default the file's one world, else its one buildable rule");
    preview.add_option("--port", port_, "On the loopback address; by default any that is free")
        ->type_name("N")
        ->transform(whole_number(0, UINT16_MAX));
    add_build_options(preview, input_, options_);
    add_cache_options(preview, options_);

    CLI::App& format =
        add("fmt", "Format rule files", [&] { return run_fmt(files_, only_checks_, streams_); });
    format.add_option("FILE", files_, "Rule files")->required()->type_name("");
    format.add_flag("--check", only_checks_, "Change nothing, and fail if one is not formatted");
    add_messages(format);

    CLI::App& server = add("lsp", "Serve an editor, on the standard input and output",
                           [&] { return run_lsp(input_, std::cin, streams_); });
    server.add_flag("--stdio")->description("Changes nothing; editors pass it");
    add_compile_options(server, input_);
  }

  void add_help() {
    const auto printing = [&](const std::string& text) {
      return reporting(streams_, [&](const auto&... /*unused*/) { print(streams_, text); });
    };
    add("reference", "Print every property and function, as Markdown",
        [&] { return run_reference(streams_); });
    add("man", "Print the manual page, as roff",
        [this, printing] { return printing(man_page(help_of(app_), app_.get_description())); });
    add("completion", "Print a script that completes commands in bash",
        [this, printing] { return printing(completion_script(help_of(app_))); });
  }

  Streams streams_;
  CLI::App app_{"Builds roads, bridges, terrain and flowers from rule files, as glTF.", "wayside"};
  std::map<const CLI::App*, std::function<ExitStatus()>> actions_;
  CompileOptions input_;
  BuildOptions options_;
  PictureOptions picture_;
  std::vector<std::filesystem::path> files_;
  std::filesystem::path before_;
  std::filesystem::path after_;
  std::string graph_format_ = "dot";
  std::uint16_t port_ = 0;
  bool timings_ = false;
  bool only_checks_ = false;
};

}  // namespace

ExitStatus run_cli(const std::vector<std::string>& words, const Streams& streams) {
  return CommandLine(streams).run(words);
}

}  // namespace wayside
