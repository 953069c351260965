#pragma once

#include "runtime/formats/vector/road_file.hpp"
#include "runtime/formats/vector/tally.hpp"

namespace wayside {

/// Those of OpenStreetMap's tags that shape a road, as they are written. One that is lacking is
/// empty.
struct Tags {
  std::string highway, area, tunnel, bridge, layer, lanes, width, oneway, junction;
  std::vector<std::string> repeated;  ///< The keys that came again. Their first value counts.

  /// Null for any other key.
  std::string* find(std::string_view key);
  /// Other keys are passed over.
  void add(std::string_view key, std::string_view value);
};

/// Whether OpenStreetMap or Geofabrik lists this value of `highway`.
bool is_known_class(std::string_view highway);

/// A line that is to be built: a road with all that its tags say, and no points yet.
struct TaggedRoad {
  DrawnRoad road;
  bool is_reversed = false;  ///< Its traffic goes against the order of its points.

  [[nodiscard]] DrawnRoad along(std::vector<Vec3> points) const;
};

/// Gives the tags of a map's lines their meaning, and counts what it does not understand.
class TagReader {
 public:
  TagReader(const std::vector<std::string>& classes, Tally& tally);

  /// `road` has its id and location. Gives nothing for a tunnel, an area or another class.
  std::optional<TaggedRoad> read(DrawnRoad road, const Tags& tags);

  [[nodiscard]] std::size_t tunnels() const { return tunnels_; }

 private:
  /// Null if none of the values is among the classes.
  const std::pair<const std::string, std::string>* class_of(const DrawnRoad& road,
                                                            const std::vector<std::string>& values);
  /// Empty if the tag has none.
  std::string one_value(const DrawnRoad& road, std::string_view key, std::string_view text);
  bool is_structure(const DrawnRoad& road, std::string_view key, std::string_view text);
  void read_direction(TaggedRoad& tagged, const Tags& tags, std::string_view highway);
  void not_understood(const DrawnRoad& road, std::string_view key, std::string_view value,
                      std::string hint);

  std::map<std::string, std::string> presets_;  ///< By class.
  Tally& tally_;
  std::size_t tunnels_ = 0;
};

}  // namespace wayside
