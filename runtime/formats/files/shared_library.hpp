#pragma once

#include <bit>
#include <string>

namespace wayside {

/// A library that is loaded when first needed, since linking it would slow every command's start.
class SharedLibrary {
 public:
  /// `complaint` is the `Error` that `find` throws if the library is not installed.
  SharedLibrary(const char* file_name, std::string complaint);

  template <class Function>
  void find(Function& function, const char* name) const {
    function = std::bit_cast<Function>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  void* handle_;
  std::string complaint_;
};

}  // namespace wayside
