import * as THREE from "three";
import type { BuiltRoads } from "./server";
import { fromMap, type Viewer } from "./viewer";

const speed = 16; // metres a second
const eyeHeight = 1.5;

/** The centre line of the longest road, through its junctions and over its bridges. */
function longestRoad({ stretches, spans }: BuiltRoads): THREE.Vector3[] {
  const byRoad = new Map<string, THREE.Vector3[][]>();
  for (const { road, line } of [...stretches, ...spans])
    byRoad.set(road, [...(byRoad.get(road) ?? []), line.map(fromMap)]);
  const lengthOf = (lines: THREE.Vector3[][]) =>
    lines.reduce(
      (sum, line) => sum + line.reduce((own, at, i) => own + at.distanceTo(line[i - 1] ?? at), 0),
      0,
    );
  const rest =
    [...byRoad.values()]
      .map((lines) => ({ lines, length: lengthOf(lines) }))
      .sort((a, b) => b.length - a.length)[0]?.lines ?? [];

  const joined = rest.shift() ?? [];
  const gap = (from?: THREE.Vector3[], to?: THREE.Vector3[]) =>
    (to?.[0] && from?.at(-1)?.distanceTo(to[0])) ?? Infinity;
  const nearness = (line: THREE.Vector3[]) => Math.min(gap(joined, line), gap(line, joined));
  for (let next; (next = rest.sort((a, b) => nearness(a) - nearness(b)).shift());) {
    if (gap(joined, next) < gap(next, joined)) joined.push(...next);
    else joined.unshift(...next);
  }
  return joined;
}

/** Moves the camera along a road until the function that it gives is called, which puts it back. */
export function drive(viewer: Viewer, roads: BuiltRoads): () => void {
  const path = new THREE.CurvePath<THREE.Vector3>();
  longestRoad(roads).forEach((to, i, line) => {
    const from = line[i - 1];
    if (from && !from.equals(to)) path.add(new THREE.LineCurve3(from, to));
  });
  if (path.curves.length === 0) throw new Error("there is no road to drive along");
  const { camera, controls } = viewer;
  controls.saveState();
  controls.enabled = false;
  const start = performance.now();
  const step = () => {
    const distance = (((performance.now() - start) / 1000) * speed) % (path.getLength() - 1);
    const at = (ahead: number) => path.getPoint(Math.min(1, (distance + ahead) / path.getLength()));
    const right = at(8).sub(at(0)).cross(camera.up).setLength(1.2).setY(eyeHeight);
    camera.position.copy(at(0)).add(right);
    camera.lookAt(controls.target.copy(at(25)).add(right));
    viewer.redraw();
    frame = requestAnimationFrame(step);
  };
  let frame = requestAnimationFrame(step);
  return () => {
    cancelAnimationFrame(frame);
    controls.enabled = true;
    controls.reset();
  };
}
