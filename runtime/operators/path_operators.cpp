#include "runtime/geometry/ground.hpp"
#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/operators/families.hpp"
#include "runtime/shapes/shape.hpp"
#include "runtime/shapes/supports.hpp"

namespace wayside {
namespace {

constexpr double point_limit = 1'000'000;

void check_bays(double bays) {
  if (!(bays <= point_limit)) throw Error("this puts more than 1000000 points on one path");
}

std::size_t bay_count(double bays) {
  check_bays(bays);
  return static_cast<std::size_t>(std::max(1.0, std::round(bays)));
}

std::size_t bays_of(const Path& path, double spacing) {
  if (!(spacing > 0)) throw Error("`spacing` must be more than 0m");
  return bay_count(path.length() / spacing);
}

Point division(const Path& path, std::size_t index, std::size_t bays) {
  Point point = path.at(path.length() * static_cast<double>(index) / static_cast<double>(bays));
  point.index = static_cast<double>(index);
  point.fraction = point.index / static_cast<double>(bays);
  return point;
}

List divide(const Path& path, std::size_t bays, bool with_ends, Arena& arena) {
  return make_list(arena, static_cast<double>(with_ends ? bays + 1 : bays - 1),
                   [&](std::size_t i) { return division(path, with_ends ? i : i + 1, bays); });
}

Path resample(const Path& path, std::size_t bays, Arena& arena) {
  return path.derived(bays + 1, arena, [&](std::size_t i) { return division(path, i, bays); });
}

Point at_height(Point point, double height) {
  point.position.z() = height;
  return point;
}

Point draped(const Point& point, const Ground& ground) {
  return at_height(point, ground.height_at(xy(point.position)));
}

/// Cuts each corner (Chaikin, 1974), and keeps the ends.
Path cut_corners(const Path& path, Arena& arena) {
  const std::span<const Point> points = path.points();
  if (points.size() < 3) return path;
  const std::size_t last = bay_count(2 * static_cast<double>(points.size()) - 3);
  return path.derived(last + 1, arena, [&](std::size_t i) {
    return mix(points[i / 2], points[i / 2 + 1],
               i == 0       ? 0
               : i == last  ? 1
               : i % 2 == 0 ? 0.25
                            : 0.75);
  });
}

void define_supports(Operators& all) {
  define(all, "supports(path: path, bays: number, width: length, margin: length = 2) -> [point]",
         "The ends, and between them places for piers `width` wide: even bays, moved or left out "
         "to keep `margin` from roads below.",
         [](const Path& path, double bays, double width, double margin, Workspace& work,
            const Ground& ground) {
           const std::vector<Point> found = supports(path, bay_count(bays), width, margin, ground);
           return make_list(work.arena, static_cast<double>(found.size()),
                            [&](std::size_t i) { return found[i]; });
         });
  define(all,
         "clear_of_roads(path: path, fraction: number, width: length, margin: length = 2) -> point",
         "The nearest such place to a fraction of a path.",
         [](const Path& path, double fraction, double width, double margin, const Ground& ground) {
           const double reach =
               path.length() * std::clamp(std::min(fraction, 1 - fraction), 0.0, 0.25);
           return clear_of_roads(path, path.length() * fraction, reach, width, margin, ground)
               .value_or(path.at(path.length() * fraction));
         });
  define(all, "split(path: path, at: [point]) -> [path]",
         "The parts of a path from each of some of its points to the next.",
         [](const Path& path, const List& points, Workspace& work) {
           const auto cut = [&](std::size_t i) {
             return path.length() * points[i].as<Point>().fraction;
           };
           return make_list(work.arena, static_cast<double>(points.size()) - 1, [&](std::size_t i) {
             return path.slice(cut(i), cut(i + 1), work.arena);
           });
         });
  define(all, "distance(path: path, place: [length]) -> length",
         "How near a path comes to `[east, north]` on the map.",
         [](const Path& path, const List& place) {
           if (place.size() != 2) throw Error("`place` is `[east, north]`");
           const Vec2 at(place[0].number(), place[1].number());
           double least = infinity;
           Vec2 from = xy(path.points().front().position);
           for (const Point& point : path.points()) {
             const Vec2 to = xy(point.position);
             least = std::min(least, offset_to_segment(at, from, to).norm());
             from = to;
           }
           return least;
         });
}

void define_point_members(Operators& all) {
  define(all, ".east(point: point) -> length", "Where a point is on the map.",
         [](const Point& p) { return p.position.x(); });
  define(all, ".north(point: point) -> length", "Where a point is on the map.",
         [](const Point& p) { return p.position.y(); });
  define(all, ".height(point: point) -> length", "A point's height.",
         [](const Point& p) { return p.position.z(); });
  define(all, ".index(point: point) -> number", "Its number along the path, from 0 at the start.",
         [](const Point& p) { return p.index; });
  define(all, ".fraction(point: point) -> number", "How far along its path it is, from 0 to 1.",
         [](const Point& p) { return p.fraction; });
  define(all, ".station(point: point) -> length", "How far along the road it is.",
         [](const Point& p) { return p.station; });
  define(all, ".side(point: point) -> length", "How far right of the centre line it is.",
         [](const Point& p) { return p.side; });
  define(all, ".above_deck(point: point) -> length", "Its height over the road; negative below.",
         [](const Point& p) { return p.position.z() - p.deck; });
  define(all, ".road_below(point: point) -> length",
         "How far aside the nearest road under it is; at most 100m.",
         [](const Point& p, const Ground& ground) {
           return ground.distance_to_road_below(p.position, 100);
         });
  define(all, ".clearance(point: point) -> length", "Its height over the shaped ground.",
         [](const Point& p, const Ground& ground) {
           return p.position.z() - ground.height_at(xy(p.position));
         });
}

void define_points(Operators& all) {
  define(all, "point(east: length = 0, north: length = 0, height: length = 0) -> point",
         "A point on the map, heading north. `point()` is the origin.",
         [](double east, double north, double height) {
           return Point{.position = {east, north, height}};
         });
  define(all, "points(path: path, spacing: length, ends: truth = true) -> [point]",
         "Evenly spaced points, as near to `spacing` apart as fits.",
         [](const Path& path, double spacing, bool ends, Workspace& work) {
           return divide(path, bays_of(path, spacing), ends, work.arena);
         });
  define(all, "points(path: path, bays: number, ends: truth = true) -> [point]",
         "The points that divide a path into equal bays.",
         [](const Path& path, double bays, bool ends, Workspace& work) {
           return divide(path, bay_count(bays), ends, work.arena);
         });
  define(all, "at(path: path, fraction: number) -> point",
         "The point at a fraction of a path's length.",
         [](const Path& path, double fraction) { return path.at(path.length() * fraction); });
  define(all, "at(path: path, distance: length) -> point",
         "The point at a distance from a path's start.",
         [](const Path& path, double distance) { return path.at(distance); });
  define(all, "offset(point: point, side: length = 0, up: length = 0, ahead: length = 0) -> point",
         "Moves a point to the right, up and ahead.",
         [](const Point& point, double side, double up, double ahead) {
           return offset(point, side, up, ahead);
         });
  define(all, "at_height(point: point, height: length) -> point",
         "Moves a point up or down to a height.",
         [](const Point& point, double height) { return at_height(point, height); });
  define(all, "level(point: point, up: length = 0) -> point",
         "Moves a point up or down to the deck, or `up` over it.",
         [](const Point& point, double up) { return at_height(point, point.deck + up); });
  define(all, "drape(point: point) -> point", "Moves a point up or down to the ground.",
         [](const Point& point, const Ground& ground) { return draped(point, ground); });
  define(all, "turn(point: point, angle: angle) -> point", "Turns a point's heading to the left.",
         [](Point point, double angle) {
           point.heading = rotated(point.heading, direction(angle));
           return point;
         });
  define(all, "mix(a: point, b: point, t: number) -> point", "A point on the line from `a` to `b`.",
         [](const Point& a, const Point& b, double t) { return mix(a, b, t); });
  define(all, "distance(a: point, b: point) -> length", "The distance between two points.",
         [](const Point& a, const Point& b) { return (a.position - b.position).norm(); });
}

void define_paths(Operators& all) {
  define(all, ".length(path: path) -> length", "A path's length.",
         [](const Path& path) { return path.length(); });
  define(all, ".start(path: path) -> point", "A path's first point.",
         [](const Path& path) { return path.at(0); });
  define(all, ".end(path: path) -> point", "A path's last point.",
         [](const Path& path) { return path.at(path.length()); });
  define(all, "path(points: [point]) -> path",
         "Straight lines through points, which are turned to face along them.",
         [](const List& points, Workspace& work) {
           if (points.empty()) throw Error("a path needs at least one point");
           check_bays(static_cast<double>(points.size() - 1));
           return Path::of(
               points.size(), work.arena, [&](std::size_t i) { return points[i].as<Point>(); },
               Path::Sort::polyline);
         });
  define(all, "trim(path: path, start: length = 0, end: length = 0) -> path",
         "Takes a length off each end.",
         [](const Path& path, double start, double end, Workspace& work) {
           return path.slice(start, path.length() - end, work.arena);
         });
  define(all, "slice(path: path, from: number, to: number) -> path",
         "The part between two fractions of its length.",
         [](const Path& path, double from, double to, Workspace& work) {
           return path.slice(path.length() * from, path.length() * to, work.arena);
         });
  define(
      all, "split(path: path, count: number) -> [path]", "Cuts a path into parts of equal length.",
      [](const Path& path, double count, Workspace& work) {
        const auto parts = static_cast<double>(bay_count(count));
        const auto cut = [&](std::size_t i) {
          return path.length() * static_cast<double>(i) / parts;
        };
        return make_list(work.arena, parts,
                         [&](std::size_t i) { return path.slice(cut(i), cut(i + 1), work.arena); });
      });
  define(all, "resample(path: path, spacing: length) -> path",
         "The path through evenly spaced points.",
         [](const Path& path, double spacing, Workspace& work) {
           return resample(path, bays_of(path, spacing), work.arena);
         });
  define(all, "reverse(path: path) -> path", "The path the other way, so that left and right swap.",
         [](const Path& path, Workspace& work) { return path.reversed(work.arena); });
  define(all, "smooth(path: path, passes: number = 3) -> path",
         "Rounds a path's corners; each pass doubles its points.",
         [](Path path, double passes, Workspace& work) {
           for (int pass = 0; pass < std::min(passes, 20.0); ++pass)
             path = cut_corners(path, work.arena);
           return path;
         });
  define(all, "offset(path: path, side: length = 0, up: length = 0) -> path",
         "Moves a path to the right and up.",
         [](const Path& path, double side, double up, Workspace& work) {
           return path.moved(side, up, work.arena);
         });
  define(all, "level(path: path, up: length = 0) -> path",
         "Moves each point of a path to the deck, or `up` over it.",
         [](const Path& path, double up, Workspace& work) {
           return path.derived(path.points().size(), work.arena, [&](std::size_t i) {
             return at_height(path.points()[i], path.points()[i].deck + up);
           });
         });
  define(all, "drape(path: path, spacing: length = 2) -> path", "Lays a path on the ground.",
         [](const Path& path, double spacing, Workspace& work, const Ground& ground) {
           const std::size_t bays = bays_of(path, spacing);
           return path.derived(bays + 1, work.arena, [&](std::size_t i) {
             return draped(division(path, i, bays), ground);
           });
         });
}

}  // namespace

void define_path_operators(Operators& operators) {
  define_point_members(operators);
  define_points(operators);
  define_paths(operators);
  define_supports(operators);
}

}  // namespace wayside
