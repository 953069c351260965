#include "runtime/formats/files/located_json.hpp"

#include <fmt/format.h>

#include "runtime/formats/files/json_depth.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

using Json = nlohmann::json;

/// An iterator whose position is kept outside it, so that we can see how far the parser has read.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};

/// Builds the tree from the events of nlohmann's SAX interface, and notes their places.
class Locator {
 public:
  Locator(const Source& source, LocatedJson& json)
      : source_(source), json_(json), next_(source.text.data()), slot_(&json.root) {}

  void parse() {
    const char* end = next_ + source_.text.size();
    Json::sax_parse(Cursor{&next_}, Cursor{&end}, this, Json::input_format_t::json, true, true);
  }

  bool null() { return put(nullptr); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(Json::number_integer_t value) { return put(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return put(value); }
  bool number_float(double value, const std::string& /*text*/) { return put(value); }
  bool string(std::string& value) { return put(value); }
  static bool binary(Json::binary_t& /*value*/) { return false; }

  bool start_object(std::size_t /*size*/) {
    if (open_.size() == record_depth) json_.starts[list_].push_back(here());
    return enter(place(Json::object()));
  }
  bool end_object() {
    open_.pop_back();
    return true;
  }
  bool start_array(std::size_t /*size*/) {
    if (!is_in_root()) return enter(place(Json::array()));
    const bool goes_on = slot_->is_array() && !json_.starts[list_].empty();
    return enter(goes_on ? *slot_ : place(Json::array()));
  }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool key(std::string& name) {
    const auto [entry, is_new] = open_.back()->get_ref<Json::object_t&>().emplace(name, nullptr);
    if (!is_new) json_.repeated_keys.emplace_back(name, here());
    if (is_in_root()) list_ = name;
    slot_ = &entry->second;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) {
    std::string_view why = error.what();
    why = why.substr(
        why.find(" - ") != std::string_view::npos ? why.find(" - ") + 3 : why.find("] ") + 2, 200);
    std::string place;
    if (const Json* roads = member(json_.root, "roads");
        list_ == "roads" && roads != nullptr && roads->is_array() && !json_.starts[list_].empty()) {
      const Json* id = member(roads->back(), "id");
      place = fmt::format(" {} road {}", open_.size() > record_depth ? "in" : "after",
                          id == nullptr ? std::to_string(roads->size()) : id->dump());
    }
    throw Error(at(position), fmt::format("malformed JSON{}: {}", place, why));
  }

 private:
  static constexpr std::size_t record_depth = 2;  // in a list, in the root

  [[nodiscard]] bool is_in_root() const { return open_.size() == 1 && json_.root.is_object(); }

  Json& place(Json value) {
    if (!open_.empty() && open_.back()->is_array())
      return open_.back()->emplace_back(std::move(value));
    if (is_in_root()) json_.starts[list_].clear();
    return *slot_ = std::move(value);
  }

  bool put(Json value) {
    place(std::move(value));
    return true;
  }

  bool enter(Json& container) {
    if (open_.size() == json_depth_limit)
      throw Error(here(), fmt::format("this is nested more than {} deep", json_depth_limit));
    open_.push_back(&container);
    return true;
  }

  [[nodiscard]] Location here() const {
    return at(static_cast<std::size_t>(next_ - source_.text.data()));
  }

  /// The last of the first `count` bytes.
  [[nodiscard]] Location at(std::size_t count) const {
    const auto end = static_cast<std::uint32_t>(std::min(count, source_.text.size()));
    return {&source_, std::max(end, 1U) - 1, end};
  }

  const Source& source_;
  LocatedJson& json_;
  const char* next_;
  Json* slot_;               ///< Where the latest key's value goes.
  std::vector<Json*> open_;  ///< The objects and lists that have not ended, outermost first.
  std::string list_;         ///< The root's latest key.
};

}  // namespace

LocatedJson::LocatedJson(const Source& source) { Locator(source, *this).parse(); }

}  // namespace wayside
