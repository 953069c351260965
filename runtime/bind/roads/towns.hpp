#pragma once

#include "runtime/bind/roads/road_sources.hpp"
#include "runtime/bind/terrain/land.hpp"

namespace wayside {

/// One of the crosses that show a town's field.
struct FieldMark {
  Vec2 position;
  Vec2 axis;  ///< From its middle to the end of an arm.
  Label label;
};

/// Adds a `streets` rule's streets to the roads, after the roads that it follows and its edits.
void add_town(Job& job, StreetsRule rule, const Land* land, RoadSources& roads,
              std::vector<FieldMark>& marks);

}  // namespace wayside
