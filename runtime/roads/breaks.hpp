// Where one of a map's roads can neither pass another nor may meet it, a piece of it is left out.
#pragma once

#include "runtime/roads/contacts.hpp"
#include "runtime/roads/junction.hpp"

namespace wayside {

/// The two roads of an overpass, each as far as it touches the other; the lesser first.
std::array<Piece, 2> pieces_at(const Contact& crossing, std::span<const Road> roads);

/// Whether the map has a junction in it.
bool has_shared_point(const Piece& piece, std::span<const Road> roads,
                      std::span<const Contact> contacts);

void break_off(std::vector<Road>& roads, std::vector<Piece> gaps);

}  // namespace wayside
