#pragma once

#include "runtime/bind/site.hpp"
#include "runtime/build/part_writer.hpp"
#include "runtime/roads/network.hpp"

namespace wayside {

/// Runs the rules for what carries a road and what stands along it.
class Roadside {
 public:
  Roadside(const Job& job, const Site& site, const Network& network, const NetworkIndex& index,
           const Earthworks& earthworks, const Ground& ground, Scratch& scratch, PartWriter& writer)
      : job_(job),
        site_(site),
        network_(network),
        index_(index),
        earthworks_(earthworks),
        ground_(ground),
        arena_(scratch.arena),
        deck_meshes_(scratch.deck_meshes),
        writer_(writer) {}

  /// With its paving.
  void add_bridge(const Stretch& span);
  void add_props(const Road& road, const Interval& interval);
  /// What stands at its arms and, if it is in the air, what carries it.
  void add_junction(const Junction& junction);

 private:
  Kernel kernel_at(const Road& road, const Interval& interval);
  void add_span(const Road& road, const Interval& interval, const Path& path, const List& edges,
                const Stretch* paved, const Traffic& traffic);

  const Job& job_;
  const Site& site_;
  const Network& network_;
  const NetworkIndex& index_;
  const Earthworks& earthworks_;
  const Ground& ground_;
  Arena& arena_;
  MeshSet& deck_meshes_;
  PartWriter& writer_;
};

}  // namespace wayside
