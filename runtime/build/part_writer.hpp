#pragma once

#include "runtime/build/job.hpp"
#include "runtime/shapes/shape.hpp"

namespace wayside {

/// Turns parts into triangles in a workbench's meshes, and those into its chunk.
class PartWriter {
 public:
  PartWriter(const Job& job, Workbench& bench) : job_(job), bench_(bench) {}

  void add(const Shape& parts, std::string_view rule);

  /// Gives the chunk one node for each of the workbench's meshes.
  void finish();

 private:
  void add(const Shape& shape, std::string_view rule, MeshSet& meshes,
           std::vector<const Placed*>& placed);
  void place(const Placed& placed, std::string_view rule, const Placement& around);
  int add_mesh(std::span<const LabelledMesh* const> parts);

  struct Prototype {
    std::vector<int> meshes;
    std::vector<const Placed*> placed;
  };

  const Job& job_;
  Workbench& bench_;
  std::map<std::pair<const Shape*, std::string_view>, Prototype> prototypes_;
};

}  // namespace wayside
