#include <fmt/format.h>

#include "runtime/operators/families.hpp"
#include "runtime/shapes/kit.hpp"
#include "runtime/shapes/lofts.hpp"
#include "runtime/shapes/ruin.hpp"

namespace wayside {
namespace {

constexpr std::array<std::string_view, 11> roles = {"pier",      "arch",     "pillar",   "railing",
                                                    "structure", "prop",     "sidewalk", "roadbed",
                                                    "marking",   "collider", "lod"};

std::string_view checked_role(std::string_view role) {
  const auto* known = std::ranges::find(roles, role);
  if (known != roles.end()) return *known;
  throw Error(
      fmt::format("\"{}\" is not a role; a part's roles are {}", role, fmt::join(roles, ", ")));
}

Shape group(const List& items, int depth, Arena& arena) {
  const std::span<const Shape*> shapes = arena.array<const Shape*>(items.size());
  double triangles = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    shapes[i] = depth > 1 ? arena.make(group(items[i].as<List>(), depth - 1, arena))
                          : items[i].as<const Shape*>();
    triangles += std::max(shapes[i]->triangles, 1.0);
  }
  if (triangles > shape_triangle_limit) {
    throw Error(fmt::format("these parts have {:.0f} triangles, and the limit is {:.0f}", triangles,
                            shape_triangle_limit));
  }
  return {Group(shapes), triangles};
}

void define_sections(Operators& all) {
  define(all, "rectangle(width: length, height: length) -> section",
         "A rectangle around its centre. On a column, `height` runs along the road.",
         [](double width, double height, Workspace& work) {
           return rectangle(width, height, work.arena);
         });
  define(all, "square(side: length) -> section", "A square around its centre.",
         [](double side, Workspace& work) { return rectangle(side, side, work.arena); });
  define(all, "circle(radius: length, sides: number = 8) -> section", "A circle, shaded smoothly.",
         [](double radius, double sides, Workspace& work) {
           if (!(sides >= 3 && sides <= 256)) throw Error("a circle has 3 to 256 sides");
           return circle(radius, static_cast<int>(sides), work.arena);
         });
  define(all, "section(corners: [[length]]) -> section", "Any outline, from corners `[side, up]`.",
         [](const List& corners, Workspace& work) {
           Ring ring;
           for (const Value corner : corners) {
             const List& pair = corner.as<List>();
             if (pair.size() != 2) throw Error("each corner of a section is `[side, up]`");
             ring.emplace_back(pair[0].number(), pair[1].number());
           }
           return outline(std::move(ring), work.arena);
         });
}

void define_meshes(Operators& all) {
  define(all, "sweep(path: path, section: section, upright: truth = false) -> mesh",
         "Carries a section along a path: square to it, or upright.",
         [](const Path& path, const Section& section, bool upright, Workspace& work) {
           return sweep(path.points(), section, upright, work.arena);
         });
  define(all, "beam(from: point, to: point, section: section) -> mesh",
         "A straight member between two points.",
         [](const Point& from, const Point& to, const Section& section, Workspace& work) {
           return sweep(std::array{from, to}, section, false, work.arena);
         });
  define(all, "column(top: point, section: section, taper: number = 1) -> mesh",
         "From a point down into the ground, with a level foot `taper` times as wide. Left out "
         "where it would stand on a road.",
         [](const Point& top, const Section& section, double taper, Workspace& work,
            const Ground& ground) { return column(top, section, taper, ground, work.arena); });
  define(all, "pillar(from: point, section: section, up: length = 0) -> mesh",
         "From a point up or down to the deck, or to `up` over it.",
         [](const Point& from, const Section& section, double up, Workspace& work) {
           return prism(from, section, from.deck + up - from.position.z(), 1, work.arena);
         });
  define(all, "post(base: point, section: section, height: length, taper: number = 1) -> mesh",
         "Stands on a point, with a top `taper` times as wide.",
         [](const Point& base, const Section& section, double height, double taper,
            Workspace& work) { return prism(base, section, height, taper, work.arena); });
  define(all, "wall(path: path, thickness: length, up: length = 0) -> mesh",
         "Fills from a path up or down to the deck, or to `up` over it.",
         [](const Path& path, double thickness, double up, Workspace& work) {
           return wall(path, thickness, up, work.arena);
         });
  define(all, "ball(centre: point, radius: length) -> mesh", "A sphere.",
         [](const Point& centre, double radius, Workspace& work) {
           return ball(centre, radius, work.arena);
         });
}

void define_parts(Operators& all) {
  define(all, "<group>(items: [<any>], depth: number) -> <any>", "",
         [](const List& items, int depth, Workspace& work) {
           return group(items, depth, work.arena);
         });
  define(all, "+(a: part, b: part) -> part", "", [](Value a, Value b, Workspace& work) {
    return group(std::array{a, b}, 1, work.arena);
  });
  define(all, "part(mesh: mesh, role: text, material: material) -> part",
         "Gives a mesh, or nested lists of meshes, a role and a material.",
         [](const Shape& mesh, const Text& role, const Rule* material) {
           return Shape{Part{&mesh, {checked_role(role.text), material}}, mesh.triangles};
         });
  define(all, "part(parts: part, role: text, material: material? = none) -> part",
         "Gives parts, such as a model's, another role and perhaps another material.",
         [](const Shape& parts, const Text& role, const Rule* material) {
           return Shape{Part{&parts, {checked_role(role.text), material}}, parts.triangles};
         });
  define(
      all,
      "bend(path: path, start: part, middle: part, end: part, width: length, kit_width: length? = "
      "none) -> part",
      "Lays a kit along a path, fitted to `width`. Its piers stay upright, and reach the ground.",
      [](const Path& path, const Shape& start, const Shape& middle, const Shape& end, double width,
         std::optional<double> kit_width, Workspace& work, const Ground& ground) {
        return bend({&start, &middle, &end, kit_width}, path, width, ground, work.arena);
      });
  define(all, "fracture(parts: part, gap: path, _key: <key> = <random>) -> part",
         "Breaks out all but the piers along `gap`, and lays the pieces on the ground.",
         [](const Shape& parts, const Path& gap, Key key, Workspace& work, const Ground& ground) {
           return fracture(parts, gap, key, ground, work.arena);
         });
  const auto clipped = [](const Shape& shape, const Point& at, const Point& towards,
                          Workspace& work) {
    if ((towards.position - at.position).norm() < 1e-6)
      throw Error("`at` and `towards` must be different points");
    return clip(shape, at.position, (towards.position - at.position).normalized(), work.arena);
  };
  define(all, "clip(mesh: mesh, at: point, towards: point) -> mesh",
         "Cuts a mesh at a point, takes away the side that faces `towards`, and caps the cut.",
         clipped);
  define(all, "clip(parts: part, at: point, towards: point) -> part", "The same, for parts.",
         clipped);
  define(
      all, "place(parts: part, at: point) -> part",
      "Stands parts made around `point()` at a point, facing its heading. Copies share one mesh.",
      [](const Shape& parts, const Point& at) {
        return Shape{Placed{&parts, &at}, parts.triangles};
      });
}

}  // namespace

void define_mesh_operators(Operators& operators) {
  define_sections(operators);
  define_meshes(operators);
  define_parts(operators);
}

}  // namespace wayside
