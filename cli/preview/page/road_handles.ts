import { drag, svg } from "./dom";
import { heightOf, isBend, lineOf, planOf, withPointAt } from "./road_shapes";
import type { Point, Road, Triple } from "./server";
import type { Viewer } from "./viewer";
import type { World } from "./world";

/** One road's line and points, drawn over the view. The points can be dragged over the terrain. */
export class RoadHandles {
  private road?: Road;
  private onMoved?: (road: Road) => void;
  private heights = new WeakMap<Point, number>();

  constructor(
    private readonly layer: HTMLElement,
    private readonly viewer: Viewer,
    private readonly world: World,
  ) {
    viewer.afterDrawing.push(() => {
      this.draw();
    });
  }

  /** Without `onMoved`, its points stay where they are. */
  show(road?: Road, onMoved?: (road: Road) => void): void {
    [this.road, this.onMoved] = [road, onMoved];
    this.draw();
  }

  private placeOf(point: Point): Triple {
    const height = heightOf(point) ?? this.heights.get(point) ?? this.world.heightAt(planOf(point));
    this.heights.set(point, height);
    return [...planOf(point), height];
  }

  private draw(): void {
    const { road, onMoved, viewer } = this;
    this.layer.replaceChildren();
    if (!road) return;
    const places = road.points.map((point) => this.placeOf(point));
    const line = (through: Triple[], style = "") =>
      svg("polyline", {
        class: style,
        points: through.map((at) => viewer.onScreen(at) ?? []).join(" "),
      });
    this.layer.append(line(lineOf(places, road.curve)));
    places.forEach((place, i) => {
      const at = viewer.onScreen(place);
      if (!at) return;
      if (isBend(road, i))
        this.layer.prepend(line([place, places[Math.round(i / 3) * 3] ?? place], "arm"));
      const handle = svg("circle", {
        cx: at[0],
        cy: at[1],
        r: isBend(road, i) ? 5 : 7,
        class: isBend(road, i) ? "bend" : "",
      });
      this.layer.append(handle);
      if (!onMoved) return;
      let moved = road;
      const follow = (event: PointerEvent) => {
        const ray = viewer.rayThrough(event);
        const isKept = road.points.some((point) => heightOf(point) !== undefined);
        const to = isKept
          ? this.world.levelAlong(ray, place[2])
          : this.world.groundAlong(ray, place[2]);
        if (to) this.show((moved = withPointAt(road, i, [to[0], to[1]])), onMoved);
      };
      handle.onpointerdown = () => {
        drag(follow, () => {
          onMoved(moved);
        });
      };
    });
  }
}
