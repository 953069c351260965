#pragma once

// Stems, their leaves, and the branches of spikes and umbels. A stem bends to the south.

#include "runtime/flora/flower.hpp"

namespace wayside {

/// Where one head of a flower sits.
struct Seat {
  Eigen::Affine3d flower_from_head;
  double sway;
};

/// Gives the place of each head, and adds the stem and the heads' stalks to `stalks`.
std::vector<Seat> seat_heads(const Flower& flower, const Stem& stem, Mesh& stalks);

void add_leaves(const Stem& stem, const Leaves& leaves, Mesh& mesh);

}  // namespace wayside
