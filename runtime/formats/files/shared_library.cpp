#include "runtime/formats/files/shared_library.hpp"

#include <dlfcn.h>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

SharedLibrary::SharedLibrary(const char* file_name, std::string complaint)
    : handle_(dlopen(file_name, RTLD_LAZY | RTLD_LOCAL)), complaint_(std::move(complaint)) {}

void* SharedLibrary::symbol(const char* name) const {
  void* found = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
  if (found == nullptr) throw Error(complaint_);
  return found;
}

}  // namespace wayside
