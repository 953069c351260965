#include "runtime/formats/files/shared_library.hpp"

#include <dlfcn.h>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

SharedLibrary::SharedLibrary(const char* file_name, std::string if_missing)
    : handle_(dlopen(file_name, RTLD_LAZY | RTLD_LOCAL)), if_missing_(std::move(if_missing)) {}

void* SharedLibrary::symbol(const char* name) const {
  void* found = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
  if (found == nullptr) throw Error(if_missing_);
  return found;
}

}  // namespace wayside
