#include "cli/commands/shell_help.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wayside {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) escaped += c == '-' ? "\\-" : std::string(1, c);
  return escaped;
}

}  // namespace

std::string man_page(const std::vector<CommandHelp>& commands, const std::string& purpose) {
  std::string page = fmt::format(
      ".TH WAYSIDE 1 \"\" \"Wayside {}\"\n.SH NAME\nwayside \\- compile rule files into roads and "
      "landscapes\n"
      ".SH SYNOPSIS\n.B wayside\n.I COMMAND\n[\\fIOPTION\\fR...]\n.SH DESCRIPTION\n{}\n.SH "
      "COMMANDS\n",
      WAYSIDE_VERSION, purpose);
  for (const CommandHelp& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.meaning));
    for (const auto& [names, value, meaning] : command.options)
      page +=
          fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff(fmt::format("{}", fmt::join(names, ", "))),
                      roff(value), roff(meaning));
  }
  return page +
         ".SH EXIT STATUS\n0 on success, 1 for bad input or a failed write, and 2 for wrong "
         "usage.\n";
}

std::string completion_script(const std::vector<CommandHelp>& commands) {
  std::string words;
  std::string cases;
  for (const CommandHelp& command : commands) {
    words += command.name + ' ';
    std::string options = "--help";
    for (const CommandHelp::Option& option : command.options) {
      if (option.names.front().starts_with('-'))
        options += fmt::format(" {}", fmt::join(option.names, " "));
      if (!option.value.starts_with('{')) continue;
      std::string choices = option.value.substr(1, option.value.size() - 2);
      std::ranges::replace(choices, ',', ' ');
      cases +=
          fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, option.names.back(), choices);
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, options);
  }
  return fmt::format(R"(_wayside() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$word in
{}  esac
  ((COMP_CWORD == 1)) && words='{}--help --version'
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _wayside wayside
)",
                     cases, words);
}

}  // namespace wayside
