#pragma once

#include <tbb/collaborative_call_once.h>

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "runtime/bind/rule_digests.hpp"
#include "runtime/formats/files/cache.hpp"
#include "runtime/formats/raster/images.hpp"
#include "runtime/graph/rules.hpp"

namespace wayside {

/// The program's materials. Each is evaluated when first needed, from any thread.
class Materials {
 public:
  /// Baked textures are kept in the `cache`, if there is one.
  Materials(const Program& program, std::uint64_t seed, Sources& sources, RuleDigests& digests,
            Cache* cache);

  /// Call `load` before reading the result. Until then it is only an address, which costs nothing.
  [[nodiscard]] const Material* of(MaterialRule rule) const { return of(&*rule); }
  [[nodiscard]] const Material* of(const Rule* rule) const { return &entries_.at(rule); }

  /// Of a material that `of` gave.
  [[nodiscard]] const Rule& rule_of(const Material* material) const {
    return *by_material_.at(material)->rule;
  }

  /// Evaluates it, and reads or bakes its textures. A model's own material is ready as it is.
  void load(const Material* material) const;

  /// A copy of a loaded material with a decal for its texture. It lasts as long as this does.
  const Material* with_texture(const Material& material, Texture texture) const;

  /// An image file, read once.
  const Image& image(const std::filesystem::path& file) const;

 private:
  struct Entry : Material {
    MaterialRule rule;
    tbb::collaborative_once_flag loaded;
    std::array<std::optional<Texture>, 2> images;
  };

  void evaluate(Entry& entry) const;
  std::string baked(const Property& formula, Key size,
                    const std::function<std::string()>& bake) const;

  const Program& program_;
  std::uint64_t seed_;
  Sources& sources_;
  RuleDigests& digests_;
  Cache* cache_;
  std::map<const Rule*, Entry> entries_;
  std::map<const Material*, Entry*> by_material_;

  mutable std::mutex mutex_;
  mutable std::map<std::pair<const Material*, std::string>, std::pair<Material, Texture>> textured_;
  mutable std::map<std::filesystem::path, Image> images_;
};

}  // namespace wayside
