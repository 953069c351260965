#include <mimalloc.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "compiler/commands/commands.hpp"

int main(int argc, char** argv) {
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then a failed write
  mi_option_enable(
      mi_option_large_os_pages);  // first touches of small pages are a tenth of a build
  return wayside::run_cli({argv, argv + argc}, {std::cout, std::cerr, isatty(STDERR_FILENO) != 0});
}
