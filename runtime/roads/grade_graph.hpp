#pragma once

#include <span>

#include "runtime/roads/contacts.hpp"

namespace wayside {

/// All stations as one graph. A link limits how much two heights may differ: along a road by its
/// grade, and between roads that touch, so that their junction is no steeper than they are.
class GradeGraph {
 public:
  using Heights = std::vector<double>;

  GradeGraph(std::span<const Road> roads, std::span<const Contact> contacts);

  [[nodiscard]] std::size_t size() const { return first_nodes_.back(); }
  [[nodiscard]] std::size_t node(std::size_t road, std::size_t station) const {
    return first_nodes_[road] + station;
  }
  [[nodiscard]] bool is_dead_end(std::size_t node) const {
    return first_links_[node + 1] - first_links_[node] == 1;
  }

  /// The least heights at or over these that keep to `share` of each link's limit.
  [[nodiscard]] Heights envelope_over(Heights heights, double share = 1) const;
  [[nodiscard]] Heights envelope_under(Heights heights, double share = 1) const;

  /// Steepens links until some heights between the bounds keep to them all. Where it can, it lets a
  /// road be just as steep as its wished heights are, so that it stays on a mountain's side.
  void make_feasible(const Heights& lowest, const Heights& highest, const Heights& wished);

 private:
  struct Link {
    std::uint32_t a;
    std::uint32_t b;
    double limit;
    bool is_along_road;

    [[nodiscard]] std::uint32_t other(std::size_t end) const { return end == a ? b : a; }
  };

  static constexpr std::uint32_t no_link = ~std::uint32_t{0};

  void raise(Heights& heights, double share, std::vector<std::uint32_t>* raised_by) const;
  [[nodiscard]] std::vector<std::uint32_t> blocking_links(const Heights& lowest,
                                                          const Heights& highest) const;

  std::vector<std::size_t> first_nodes_;
  std::vector<Link> links_;
  std::vector<std::uint32_t> first_links_;
  std::vector<std::uint32_t> links_by_node_;
};

}  // namespace wayside
