// The geometry of a road in a road file, whichever way its points are written.

import type { Pair, Point, Road } from "./server";

export function planOf(point: Point): Pair {
  return Array.isArray(point) ? [point[0], point[1]] : [point.x, point.z];
}

export function heightOf(point: Point): number | undefined {
  return Array.isArray(point) ? point[2] : point.y;
}

function rounded(metres: number): number {
  return Math.round(metres * 100) / 100;
}

/** It keeps its form and its height. */
function shifted(point: Point, [dx, dy]: Pair): Point {
  const [east, north] = [rounded(planOf(point)[0] + dx), rounded(planOf(point)[1] + dy)];
  if (!Array.isArray(point)) return { ...point, x: east, z: north };
  return point.length === 3 ? [east, north, point[2]] : [east, north];
}

export function isBend(road: Road, index: number): boolean {
  return road.curve === "bezier" && index % 3 !== 0;
}

/** A point on a Bezier takes its two handles along. */
export function withPointAt(road: Road, index: number, [east, north]: Pair): Road {
  const [x, y] = planOf(road.points[index] ?? [east, north]);
  const reach = road.curve === "bezier" && !isBend(road, index) ? 1 : 0;
  return {
    ...road,
    points: road.points.map((point, i) =>
      Math.abs(i - index) <= reach ? shifted(point, [east - x, north - y]) : point,
    ),
  };
}

/** The points of a smooth Bezier through some places. */
export function bezierThrough(places: Pair[]): Point[] {
  return places.flatMap((place, i) => {
    const [before, after] = [places[i - 1] ?? place, places[i + 1] ?? place];
    const along = Math.hypot(after[0] - before[0], after[1] - before[1]);
    const handle = (towards: Pair, sign: number) => {
      const share = (sign * Math.hypot(towards[0] - place[0], towards[1] - place[1])) / 3 / along;
      return towards === place
        ? []
        : [shifted(place, [(after[0] - before[0]) * share, (after[1] - before[1]) * share])];
    };
    return [...handle(before, -1), shifted(place, [0, 0]), ...handle(after, 1)];
  });
}

/** Chords that follow some points, which may have any number of coordinates. */
export function lineOf<Place extends number[]>(places: Place[], curve?: string): Place[] {
  if (curve !== "bezier") return places;
  const line: Place[] = [];
  for (let first = 0; first + 3 < places.length; first += 3) {
    const four = places.slice(first, first + 4);
    for (let step = 0; step <= 12; ++step) {
      const [t, s] = [step / 12, 1 - step / 12];
      const weights = [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t];
      line.push(
        four[0]?.map((_, axis) =>
          four.reduce((sum, place, i) => sum + (place[axis] ?? 0) * (weights[i] ?? 0), 0),
        ) as Place,
      );
    }
  }
  return line;
}

export function distanceTo(road: Road, [east, north]: Pair): number {
  return lineOf(road.points.map(planOf), road.curve).reduce((least, [x, y], i, line) => {
    const [dx, dy] = [(line[i + 1]?.[0] ?? x) - x, (line[i + 1]?.[1] ?? y) - y];
    const t = Math.min(
      Math.max(((east - x) * dx + (north - y) * dy) / (dx * dx + dy * dy || 1), 0),
      1,
    );
    return Math.min(least, Math.hypot(x + dx * t - east, y + dy * t - north));
  }, Infinity);
}
