#include "runtime/shapes/deck_profile.hpp"

namespace wayside {

std::span<const DeckProfile::Knot>::iterator DeckProfile::after(double station) const {
  return std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, station, {},
                                  &Knot::station);
}

double DeckProfile::height_at(double station) const {
  const auto next = after(station);
  const Knot& before = next[-1];
  return mix(before.height, next->height,
             (station - before.station) / std::max(next->station - before.station, 1e-6));
}

DeckProfile::Plane DeckProfile::plane_under(double station, double reach) const {
  const double middle = height_at(station);
  const double grade = (height_at(station + reach) - height_at(station - reach)) / (2 * reach);
  const auto excess = [&](double at) { return middle + grade * (at - station) - height_at(at); };
  double drop = std::max(0.0, excess(station + reach));
  for (auto knot = after(station - reach); knot != knots_.end() && knot->station < station + reach;
       ++knot)
    drop = std::max(drop, excess(knot->station));
  return {heading_at(station) * grade, drop};
}

}  // namespace wayside
