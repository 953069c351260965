#pragma once

#include <bit>
#include <string>

namespace wayside {

/// A library that is loaded when first needed, since linking it would slow every command's start.
class SharedLibrary {
 public:
  /// If the library is not installed, `find` throws an `Error` with the message `if_missing`.
  SharedLibrary(const char* file_name, std::string if_missing);

  template <class Function>
  void find(Function& function, const char* name) const {
    function = std::bit_cast<Function>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  void* handle_;
  std::string if_missing_;
};

}  // namespace wayside
