#pragma once

#include <string>
#include <vector>

namespace wayside {

/// What the command line's parser knows of a command.
struct CommandHelp {
  struct Option {
    std::vector<std::string> names;  ///< With their dashes; or one, in capitals, for an argument.
    std::string value;               ///< As in `DIR` or `{dot,json}`; empty for none.
    std::string meaning;
  };
  std::string name;
  std::string meaning;
  std::vector<Option> options;
};

std::string man_page(const std::vector<CommandHelp>& commands, const std::string& purpose);
/// For bash, and for zsh after `bashcompinit`.
std::string completion_script(const std::vector<CommandHelp>& commands);

}  // namespace wayside
