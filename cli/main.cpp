#include <cxxabi.h>
#include <mimalloc.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <exception>
#include <future>
#include <iostream>
#include <new>

#include "cli/commands/commands.hpp"

#ifndef WAYSIDE_SANITIZED
// mimalloc's own abort when memory runs out, with no message and nothing cleaned up.
// NOLINTBEGIN(misc-new-delete-overloads, cert-dcl54-cpp): its `delete` goes with these
void* operator new(std::size_t size) {
  if (void* bytes = mi_malloc(size)) return bytes;
  throw std::bad_alloc();
}
void* operator new[](std::size_t size) { return operator new(size); }
// NOLINTEND(misc-new-delete-overloads, cert-dcl54-cpp)
#endif

namespace {

/// Memory can run out where nothing may throw: nlohmann's destructor allocates, for one.
void report_memory_at_terminate() {
  static const std::terminate_handler usual = std::set_terminate([] {
    const std::type_info* thrown = abi::__cxa_current_exception_type();
    if (thrown == nullptr || *thrown != typeid(std::bad_alloc)) usual();
    std::cerr << "wayside: error: there is not enough memory\n";
    std::_Exit(1);
  });
}

}  // namespace

int main(int argc, char** argv) {
  report_memory_at_terminate();
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then a failed write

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
