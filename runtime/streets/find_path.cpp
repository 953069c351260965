#include "runtime/streets/find_path.hpp"

#include <queue>
#include <utility>

namespace wayside {
namespace {

using Cell = Eigen::Vector2i;

constexpr int heading_count = 16;
constexpr double design_share = 0.88;  // of the grade, since smoothing shortens the line
constexpr double longest_bridge = 800;

/// The move on the lattice for each of the 16 headings, anticlockwise from east. In one move a road
/// turns by one heading, or by two in a hairpin.
Cell step_of(int heading) {
  constexpr std::array<std::array<int, 2>, 4> quarter = {{{1, 0}, {2, 1}, {1, 1}, {1, 2}}};
  const auto& [east, north] = quarter[static_cast<std::size_t>(heading % 4)];
  Cell step(east, north);
  for (int turn = 0; turn < heading / 4; ++turn) step = {-step.y(), step.x()};
  return step;
}

/// A* in which each state also carries the road's height, as near to the ground as the grade lets
/// it be.
class Search {
 public:
  Search(const Vec2& from, const Vec2& to, const PathTerms& terms, const Heightfield& land)
      : terms_(terms),
        grade_(terms.max_grade * design_share),
        goal_(raised(to, land.height_at(to))) {
    constexpr double most_cells = 120'000;
    const double climb = std::abs(goal_.z() - land.height_at(from)) / grade_;
    const Box2 window =
        grown(Box2(from).extend(to), std::max({500.0, 0.6 * (to - from).norm(), 0.5 * climb}))
            .intersection(land.bounds());
    const double cell =
        std::max({7.0, 1.5 * terms.half_width, std::sqrt(window.volume() / most_cells)});
    start_ = ((from - window.min()) / cell).cast<int>();
    const Cell beyond = ((window.max() - from) / cell).cast<int>();
    ground_ = {{from - start_.cast<double>() * cell,
                {cell, cell},
                start_.x() + beyond.x() + 1,
                start_.y() + beyond.y() + 1}};
    for (int row = 0; row < ground_.rows; ++row) {
      for (int column = 0; column < ground_.columns; ++column)
        ground_.heights.push_back(
            static_cast<float>(land.height_at(ground_.position(column, row))));
    }
    states_.resize(ground_.size() * heading_count);
  }

  std::optional<std::vector<Vec3>> run() {
    for (int heading = 0; heading < heading_count; ++heading)
      reach(start_, heading, ground_at(start_), 0, none);
    while (!open_.empty()) {
      const std::uint32_t number = open_.top().second;
      open_.pop();
      if (std::exchange(states_[number].is_done, true)) continue;
      const Vec3 rest = goal_ - point_of(number);
      const double left = xy(rest).norm();
      const bool is_ahead =
          xy(rest).dot(step_of(heading_of(number)).cast<double>().normalized()) > 0.85 * left;
      if (left < 3 * ground_.cell.x() && is_ahead && std::abs(rest.z()) <= grade_ * left)
        return line_to(number);
      for (const int turn : {-2, -1, 0, 1, 2}) {
        // Only the knight's moves are long enough for the sharper turn.
        if (std::abs(turn) < 2 || heading_of(number) % 2 == 1) go_on(number, turn);
      }
      bridge(number);
    }
    return std::nullopt;
  }

 private:
  static constexpr std::uint32_t none = ~0U;

  struct State {
    float rank = std::numeric_limits<float>::max();
    float cost = 0;
    float height = 0;
    std::uint32_t before = none;
    bool is_done = false;
  };

  [[nodiscard]] Cell cell_of(std::uint32_t number) const {
    const auto index = static_cast<int>(number / heading_count);
    return {index % ground_.columns, index / ground_.columns};
  }
  static int heading_of(std::uint32_t number) { return static_cast<int>(number % heading_count); }
  [[nodiscard]] Vec3 point_of(std::uint32_t number) const {
    return raised(ground_.position(cell_of(number).x(), cell_of(number).y()),
                  states_[number].height);
  }
  [[nodiscard]] bool is_open(const Cell& cell) const {
    return cell.x() > 0 && cell.y() > 0 && cell.x() < ground_.columns - 1 &&
           cell.y() < ground_.rows - 1 &&
           (!terms_.allows ||
            terms_.allows(ground_.position(cell.x(), cell.y()), ground_.cell.x()));
  }
  [[nodiscard]] double ground_at(const Cell& cell) const {
    return ground_.heights[ground_.index(cell.x(), cell.y())];
  }

  void reach(const Cell& cell, int heading, double height, double cost, std::uint32_t before) {
    const auto number = static_cast<std::uint32_t>(
        ground_.index(cell.x(), cell.y()) * heading_count + static_cast<std::size_t>(heading));
    // Of two ways to one state, prefer the one nearer the ground: the other has yet to get back to
    // it.
    const double rank = cost + 0.5 * std::abs(height - ground_at(cell)) / grade_;
    State& state = states_[number];
    if (state.is_done || rank >= state.rank) return;
    state = {static_cast<float>(rank), static_cast<float>(cost), static_cast<float>(height),
             before};
    const double at_least = std::max((xy(goal_) - ground_.position(cell.x(), cell.y())).norm(),
                                     std::abs(goal_.z() - height) / grade_);
    open_.emplace(-static_cast<float>(rank + at_least), number);
  }

  void go_on(std::uint32_t number, int turn) {
    const State state = states_[number];
    const int heading = (heading_of(number) + turn + heading_count) % heading_count;
    const Cell cell = cell_of(number) + step_of(heading);
    if (!is_open(cell)) return;
    const double length = step_of(heading).cast<double>().norm() * ground_.cell.x();
    const double height =
        std::clamp(ground_at(cell), state.height - grade_ * length, state.height + grade_ * length);
    const double fill = height - ground_at(cell);
    if (fill > terms_.max_fill || -fill > terms_.max_cut) return;
    constexpr double doubling_depth =
        4;  // metres of earthwork that cost as much as the road on them
    reach(cell, heading, height,
          state.cost + length * (1 + square(fill / doubling_depth)) +
              std::pow(std::abs(turn), 3) * 0.7 * ground_.cell.x(),
          number);
  }

  /// Tries a straight bridge, from where the ground falls away to where the road can meet it again.
  void bridge(std::uint32_t number) {
    const State state = states_[number];
    const Cell step = step_of(heading_of(number));
    const double step_length = step.cast<double>().norm() * ground_.cell.x();
    Cell cell = cell_of(number) + step;
    if (!is_open(cell) || state.height - ground_at(cell) < 2 * grade_ * step_length) return;
    double deepest = 0;
    for (int steps = 1; is_open(cell + step) && steps * step_length <= longest_bridge;
         ++steps, cell += step) {
      const double length = steps * step_length;
      const double drop = state.height - ground_at(cell);
      const bool is_rim = drop <= grade_ * length &&
                          ground_at(cell + step) - ground_at(cell) < 2 * grade_ * step_length;
      if (drop < -0.5 * grade_ * length || is_rim) {
        const double height = std::min(ground_at(cell), state.height + grade_ * length);
        if (deepest > terms_.max_fill && ground_at(cell) - height <= terms_.max_cut)
          reach(cell, heading_of(number), height, state.cost + length * terms_.bridge_cost, number);
        return;
      }
      deepest = std::max(deepest, drop);
    }
  }

  [[nodiscard]] std::vector<Vec3> line_to(std::uint32_t number) const {
    std::vector<Vec3> line = {goal_};
    for (; number != none; number = states_[number].before) {
      const Vec3 last = line.back();
      const int parts = static_cast<int>(
          std::ceil(xy(point_of(number) - last).norm() / (0.8 * ground_.cell.x())));
      for (int part = 1; part <= parts; ++part)
        line.push_back(mix(last, point_of(number), static_cast<double>(part) / parts));
    }
    std::ranges::reverse(line);
    return line;
  }

  PathTerms terms_;
  double grade_;
  Vec3 goal_;
  Cell start_;
  Heightfield ground_;
  std::vector<State> states_;
  std::priority_queue<std::pair<float, std::uint32_t>> open_;
};

/// Takes out the lattice's zigzags and the kinks in the heights, and then restores the grade.
void smooth(std::vector<Vec3>& line, double max_grade) {
  constexpr int passes = 6;
  for (int pass = 0; pass < passes; ++pass) {
    Vec3 before = line.front();
    for (std::size_t i = 1; i + 1 < line.size(); ++i)
      before = std::exchange(line[i], (before + 2 * line[i] + line[i + 1]) / 4);
  }
  const auto limit = [&](Vec3& point, const Vec3& neighbour) {
    const double rise = 0.97 * max_grade * xy(point - neighbour).norm();
    point.z() = std::clamp(point.z(), neighbour.z() - rise, neighbour.z() + rise);
  };
  for (std::size_t i = 1; i + 1 < line.size(); ++i) limit(line[i], line[i - 1]);
  for (std::size_t i = line.size() - 2; i > 0; --i) limit(line[i], line[i + 1]);
}

}  // namespace

std::optional<std::vector<Vec3>> find_path(const Vec2& from, const Vec2& to, const PathTerms& terms,
                                           const Heightfield& land) {
  std::optional<std::vector<Vec3>> line = Search(from, to, terms, land).run();
  if (line && line->size() > 2) smooth(*line, terms.max_grade);
  return line;
}

}  // namespace wayside
