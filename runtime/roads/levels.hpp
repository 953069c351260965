#pragma once

#include "runtime/roads/contacts.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// Decides which of a map's roads meet where they touch. Those that share a point there do, and
/// those that run side by side on one layer. Any others pass over each other, unless the way from
/// one to the other is too short to climb; that gets a warning.
void settle_levels(std::span<const Road> roads, std::span<Contact> contacts, Diagnostics& warnings);

}  // namespace wayside
