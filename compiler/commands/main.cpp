#include <mimalloc.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <iostream>
#include <new>

#include "compiler/commands/commands.hpp"

int main(int argc, char** argv) {
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);           // a file size limit is then a failed write
  std::set_new_handler([] { throw std::bad_alloc(); });  // mimalloc would abort
  // First touches of small pages are a tenth of a build. This thread's heap already has those, so
  // the command runs on another.
  mi_option_enable(mi_option_large_os_pages);
  mi_option_set(mi_option_eager_commit_delay, 0);
  const auto command = [&] {
    return wayside::run_cli({argv, argv + argc},
                            {std::cout, std::cerr, isatty(STDERR_FILENO) != 0});
  };
  return std::async(command).get();
}
