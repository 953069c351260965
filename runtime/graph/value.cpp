#include "runtime/graph/value.hpp"

namespace wayside {

bool Text::is_permitted_file() const {
  return is_beneath((source->folder / text).lexically_normal(), source->library);
}

std::filesystem::path Text::file() const {
  std::filesystem::path file = (source->folder / text).lexically_normal();
  require_in_library(file, source->library);
  return file;
}

}  // namespace wayside
