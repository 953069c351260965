#include "runtime/formats/vector/feature_properties.hpp"

#include "runtime/formats/vector/tag_values.hpp"

namespace wayside {
namespace {

using Json = nlohmann::json;

/// A list's items are parted by `;`, as in a tag.
std::string tag_text(const Json& value) {
  const auto text = [](const Json& item) {
    return item.is_structured() ? "{…}" : item.is_null() ? "" : text_of(&item);
  };
  if (!value.is_array()) return text(value);
  std::string joined;
  for (const Json& item : value) joined.append(joined.empty() ? "" : ";").append(text(item));
  return joined;
}

/// Takes a word, and the spaces before it, if the text starts with it.
bool take(std::string_view& text, std::string_view word) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

/// Takes a key or a value of PostgreSQL's hstore, which is as in `"lanes"=>"2","ref"=>NULL`.
std::optional<std::string> take_quoted(std::string_view& text) {
  if (take(text, "NULL")) return "";
  if (!take(text, "\"")) return std::nullopt;
  std::string word;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      text.remove_prefix(i + 1);
      return word;
    }
    if (text[i] == '\\' && i + 1 < text.size()) ++i;
    word += text[i];
  }
  return std::nullopt;
}

/// Whether a key marks a map feature other than a road. Hand-drawn roads have no such keys.
bool tells_of_another_thing(std::string_view key) {
  return key.find(':') != std::string_view::npos ||
         is_among(key,
                  {"advertising", "aerialway", "aeroway",  "amenity", "barrier", "boundary",
                   "building",    "fixme",     "historic", "indoor",  "landuse", "leisure",
                   "man_made",    "military",  "natural",  "place",   "power",   "public_transport",
                   "railway",     "route",     "shop",     "source",  "sport",   "tourism",
                   "waterway"});
}

void add(std::string_view written_key, const std::string& value, FeatureProperties& properties) {
  using Field = std::pair<std::string_view, std::string FeatureProperties::*>;
  static constexpr std::array<Field, 6> fields = {{{"id", &FeatureProperties::id},
                                                   {"osm_id", &FeatureProperties::osm_id},
                                                   {"name", &FeatureProperties::name},
                                                   {"preset", &FeatureProperties::preset},
                                                   {"heights", &FeatureProperties::heights},
                                                   {"fclass", &FeatureProperties::fclass}}};
  if (value.empty()) return;
  const std::string key = plain_value(written_key);
  // A column and a packed tag may well say the same.
  if (const std::string* tag = properties.tags.find(key); tag != nullptr && *tag != value)
    properties.tags.add(key, value);
  for (const auto& [name, field] : fields) {
    if (name == key && (properties.*field).empty()) properties.*field = value;
  }
  properties.is_graph_edge |= key == "osmid";
  properties.is_from_osm |= is_among(key, {"osm_id", "osm_way_id", "osmid", "@id", "@osmid"}) ||
                            (key == "id" && value.starts_with("way/"));
  properties.is_another_thing |= tells_of_another_thing(key);
}

void add_all(const Json& object, FeatureProperties& properties) {
  for (const auto& [key, value] : object.items()) add(key, tag_text(value), properties);
}

/// Adds the tags in an object, or in a text of JSON or hstore. False unless all could be read.
bool unpack(const Json& packed, FeatureProperties& properties) {
  if (packed.is_object()) add_all(packed, properties);
  if (!packed.is_string()) return packed.is_object() || packed.is_null();
  std::string_view text = packed.get_ref<const std::string&>();
  if (text.starts_with('{')) return unpack(Json::parse(text, nullptr, false), properties);
  for (; !text.empty(); take(text, ",")) {
    const std::optional<std::string> key = take_quoted(text);
    const std::optional<std::string> value = take(text, "=>") ? take_quoted(text) : std::nullopt;
    if (!key || !value) return false;
    add(*key, *value, properties);
  }
  return true;
}

}  // namespace

FeatureProperties properties_of(const Json& feature) {
  FeatureProperties properties;
  const Json& given = member_or_null(feature, "properties");
  add_all(given, properties);
  for (const auto& [key, value] : given.items()) {
    const std::string name = plain_value(key);
    if (is_among(name, {"other_tags", "all_tags"}))
      properties.is_cut_short |= !unpack(value, properties);
    // It may be free text, so a failure is no error.
    if (name == "tags") unpack(value, properties);
  }
  // Geofabrik's name for `highway`, which other surveys use for classes of their own.
  if (properties.tags.highway.empty() &&
      (properties.is_from_osm || is_known_class(properties.fclass)))
    properties.tags.highway = properties.fclass;
  return properties;
}

}  // namespace wayside
