#pragma once

#include "runtime/roads/contacts.hpp"

namespace wayside {

/// All contacts of two of a map's roads in one place, which are all level or all not.
struct Encounter {
  std::vector<Contact*> contacts;
  const Contact* crossing = nullptr;  ///< Where the centre lines cross away from any shared point.

  /// Roads that only run side by side may meet or go either way up. These are the ways that have
  /// been stacked, by whether the first contact's own road was over.
  bool is_side_by_side = false;
  std::array<bool, 2> has_tried = {};

  [[nodiscard]] bool is_level() const { return contacts.front()->is_level; }
  void flatten() const {
    for (Contact* contact : contacts)
      std::tie(contact->is_level, contact->is_over) = std::pair(true, false);
  }
  /// Makes it an overpass, with the own road of one of its contacts over the other or under it.
  void stack(const Contact& lead, bool is_lead_over);
  /// The same for roads side by side, unless they have been that way up before.
  bool try_stacking(const Contact& lead, bool is_lead_over);
};

/// Also sets their contacts as the map would have them. Roads that share a point there meet, as do
/// those that run side by side on one layer. Any others pass over each other.
std::vector<Encounter> find_encounters(std::span<const Road> roads, std::span<Contact> contacts);

/// The distance along a contact's own road of a point nearby that the other road has too.
std::optional<double> shared_point(const Contact& contact, std::span<const Road> roads);

}  // namespace wayside
