#pragma once

#include <map>
#include <mutex>

#include "runtime/formats/gltf/model_file.hpp"
#include "runtime/shapes/shape.hpp"

namespace wayside {

/// The models that rules load. Each file is read once, when first needed, from any thread.
class Models {
 public:
  explicit Models(Sources& sources) : sources_(sources) {}

  const Shape* load(const Text& file, const Text* node) const;

 private:
  Sources& sources_;
  mutable std::mutex mutex_;
  mutable Arena arena_;
  mutable std::map<std::filesystem::path, ModelFile> files_;
  mutable std::map<std::pair<const ModelFile*, std::optional<std::string_view>>, const Shape*>
      shapes_;
};

}  // namespace wayside
