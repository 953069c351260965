#include "runtime/formats/vector/overpass_json.hpp"

#include "runtime/formats/vector/osm_extract.hpp"

namespace wayside {
namespace {

using Json = nlohmann::json;

osmium::object_id_type id_in(const Json& id, const Location& location) {
  if (!id.is_number_integer()) throw Error(location, "an id here is not a whole number");
  return id.get<osmium::object_id_type>();
}

/// Not valid if the object has none.
osmium::Location place_in(const Json& object) {
  const auto degrees = [&](const char* key) {
    const Json& value = member_or_null(object, key);
    return value.is_number() ? value.get<double>() : infinity;
  };
  const double east = degrees("lon");
  const double north = degrees("lat");
  return std::abs(east) <= 180 && std::abs(north) <= 90 ? osmium::Location(east, north)
                                                        : osmium::Location();
}

OsmWay way_in(const Json& element, const Location& location) {
  OsmWay way{id_in(member_or_null(element, "id"), location), location};
  for (const auto& [key, value] : member_or_null(element, "tags").items()) {
    if (!value.is_null()) way.tags.add(key, text_of(&value));
  }
  for (const Json& id : member_or_null(element, "nodes"))
    way.nodes.emplace_back(id_in(id, location));
  // `out geom` adds the nodes' places, with `null` for those outside its box.
  const Json& geometry = member_or_null(element, "geometry");
  way.nodes.resize(std::max(way.nodes.size(), geometry.size()));
  auto node = way.nodes.begin();
  for (const Json& place : geometry) (node++)->set_location(place_in(place));
  return way;
}

}  // namespace

RoadFile read_overpass_json(const LocatedJson& json, const Source& source,
                            const std::vector<std::string>& classes, Tally& tally) {
  OsmExtract extract(tally);
  extract.add_remark({&source}, text_of(member(json.root, "remark")));
  const Json& elements = json.root["elements"];
  const std::vector<Location>& starts = json.starts.at("elements");
  if (!elements.is_array() || elements.size() != starts.size())
    throw Error({&source}, "a map has a list of \"elements\", each an object");
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Json& element = elements[i];
    if (const Json* error = member(element, "error"))
      extract.add_remark(starts[i], text_of(error), true);
    const std::string type = text_of(member(element, "type"));
    if (type == "node")
      extract.add_node({id_in(member_or_null(element, "id"), starts[i]), place_in(element)});
    if (type == "way") extract.add_way(way_in(element, starts[i]));
  }
  return extract.roads(classes);
}

}  // namespace wayside
