#pragma once

#include <deque>
#include <queue>
#include <span>

#include "runtime/roads/contacts.hpp"

namespace wayside {

/// The least difference in height between the centre lines of an overpass.
double separation(const Road& upper, const Road& lower);

/// All stations as one graph. A link limits how much two heights may differ: along a road by its
/// grade, and between roads that touch, so that their junction is no steeper than they are.
class GradeGraph {
 public:
  using Heights = std::vector<double>;
  using Roads = std::vector<std::size_t>;
  using Flags = std::deque<bool>;  ///< Unlike a vector's, threads can set them.

  /// One station must be at least `rise` over another.
  struct ClearanceConstraint {
    std::uint32_t below;
    std::uint32_t above;
    double rise;
  };

  /// Steps that together climb more than the stations between them can come down again.
  struct Loop {
    std::vector<std::size_t> constraints;
    std::vector<std::uint32_t> nodes;
  };

  /// The grade to which a road is steepened rather than meet one that it should pass.
  static constexpr double steepest_ramp = 0.2;

  /// Every road may be as steep as `least_grade`, whatever its preset says.
  GradeGraph(std::span<const Road> roads, std::span<const Contact> contacts,
             double least_grade = 0);

  [[nodiscard]] std::size_t size() const { return first_nodes_.back(); }
  [[nodiscard]] std::size_t node(std::size_t road, std::size_t station) const {
    return first_nodes_[road] + station;
  }
  [[nodiscard]] bool is_dead_end(std::size_t node) const;

  /// Follows its contacts, after some have become level or ceased to be.
  void update_contacts();

  /// The least heights at or over these that keep to `share` of each link's limit. They must keep
  /// to it already, except on the roads that are `changed`.
  [[nodiscard]] Heights envelope_over(Heights heights, const Roads& changed,
                                      double share = 1) const;
  [[nodiscard]] Heights envelope_under(Heights heights, const Roads& changed,
                                       double share = 1) const;
  [[nodiscard]] Roads all_roads() const;

  /// Steepens links until some heights between the bounds keep to them all. Where it can, it lets a
  /// road be just as steep as its target heights are, so that it stays on a mountain's side.
  void make_feasible(const Heights& lowest, const Heights& highest, const Heights& target);

  /// What an overpass asks for, from a contact of its upper road.
  [[nodiscard]] ClearanceConstraint constraint_of(const Contact& contact) const;
  /// Raises heights that keep to the links as little as makes them keep to the constraints too; or
  /// else finds some loops that forbid that. Fixed heights stay.
  std::vector<Loop> stack(Heights& heights, std::span<const ClearanceConstraint> constraints,
                          const Flags& is_fixed) const;
  /// Steepens the links at each of the loops' stations a little.
  void smoothstep(std::span<const Loop> loops);

 private:
  struct Link {
    std::uint32_t a;
    std::uint32_t b;
    double limit;  ///< Infinity for a contact that is not level.

    void steepen() { limit = limit * 1.15 + 0.002; }
    [[nodiscard]] std::uint32_t other(std::size_t end) const { return end == a ? b : a; }
  };

  static constexpr std::uint32_t no_link = ~std::uint32_t{0};

  using Queue = std::priority_queue<std::pair<double, std::uint32_t>>;

  [[nodiscard]] double grade_of(const Road& road) const;
  [[nodiscard]] double limit_of(const Contact& contact) const;
  [[nodiscard]] std::span<const std::uint32_t> links_at(std::size_t node) const {
    return {&links_by_node_[first_links_[node]], first_links_[node + 1] - first_links_[node]};
  }
  template <class OnRaise>
  void spread(Queue& open, Heights& heights, double share, const OnRaise& on_raise) const;
  void raise(Heights& heights, const Roads& changed, double share,
             std::vector<std::uint32_t>* raised_by) const;
  [[nodiscard]] std::vector<std::uint32_t> blocking_links(const Heights& lowest,
                                                          const Heights& highest) const;

  std::span<const Road> roads_;
  std::span<const Contact> contacts_;
  double least_grade_;
  std::vector<std::size_t> first_nodes_;
  /// One from each station to the next, or round a closed road's seam; then one for each contact.
  std::vector<Link> links_;
  std::vector<std::uint32_t> first_links_;
  std::vector<std::uint32_t> links_by_node_;
};

}  // namespace wayside
