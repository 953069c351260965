#pragma once

#include "runtime/bind/job.hpp"
#include "runtime/chunks/scratch.hpp"
#include "runtime/roads/traffic.hpp"
#include "runtime/shapes/shape.hpp"

namespace wayside {

/// Turns a rule's parts into triangles, and a chunk's triangles into its nodes.
class PartWriter {
 public:
  PartWriter(const Job& job, Scratch& scratch) : job_(job), scratch_(scratch) {}

  /// Leaves out what would stand in the way of the `traffic`. Returns how many triangles it made.
  std::size_t add(const Shape& parts, std::string_view rule, const Traffic* traffic = nullptr);

  /// Frees the arena, so that memory follows one bridge and not the chunk.
  void recycle() {
    prototypes_.clear();
    scratch_.arena.reset();
  }

  /// Gives the chunk a node for each mesh, with its collider and lower levels of detail. The
  /// earthworks are those under its terrain, if it has any.
  void finish(const Earthworks* earthworks);

 private:
  /// A `place`, with the finish that the parts around it give it.
  using Copy = std::pair<const Placed*, Finish>;

  void add(const Shape& shape, const Finish& finish, MeshSet& meshes, std::vector<Copy>& copies);
  void place(const Copy& copy, const Placement& around);
  int add_mesh(std::span<const LabelledMesh* const> parts);

  struct Prototype {
    std::vector<int> meshes;
    std::vector<Copy> copies;
  };

  const Job& job_;
  Scratch& scratch_;
  std::string_view rule_;
  const Traffic* traffic_ = nullptr;
  std::size_t triangles_ = 0;
  std::map<std::tuple<const Shape*, std::string_view, std::string_view, const Rule*>, Prototype>
      prototypes_;
};

}  // namespace wayside
