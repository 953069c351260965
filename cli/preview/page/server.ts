// What the server says, and what it can be asked. Places are in map axes: east, north, up.

import { show } from "./dom";

export type Triple = [number, number, number];
export type Pair = [number, number];

export interface State {
  serial: number;
  errors: string[];
  warnings: string[];
  rule: string;
  seed: string;
  triangles: number;
  seconds: number;
  /** Each file's hash. */
  chunks: Record<string, string>;
  bounds: [Triple, Triple] | null;
  has_street_field: boolean;
}

export interface NumberControl {
  sort: "number";
  value: number;
  unit: string;
  whole?: boolean;
  bounds?: Pair;
}

export interface CurveControl {
  sort: "curve";
  /** A coordinate that a formula gives is not free. */
  keys: { at: Pair; is_free: [t: boolean, value: boolean] }[];
  /** Whether it is written as a list of keys, to which one can be added. */
  is_listed: boolean;
}

/** Moves the key at `index`, adds one before it, or with no `key` removes it. */
export interface KeyEdit {
  index: number;
  key: Pair | null;
  is_new?: boolean;
}

export interface Property {
  name: string;
  doc: string;
  text: string;
  is_own: boolean;
  control:
    | NumberControl
    | { sort: "truth"; value: boolean }
    | { sort: "colour"; value: string }
    | CurveControl
    | null;
}

export interface Rule {
  id: string;
  /** Of its file, if it has no name and so is known only by its place there. */
  version: string | null;
  kind: string;
  name: string;
  is_in_entry: boolean;
  place: string;
  properties: Property[];
}

/** The second form is Unity's, with `y` up. */
export type Point = Pair | Triple | { x: number; y?: number; z: number };

export interface Road {
  id?: string | number;
  preset?: string;
  curve?: string;
  width?: number;
  removed?: boolean;
  points: Point[];
}

export interface RoadFile {
  name: string;
  version: string;
  town: string | null;
  presets: string[];
  roads: Road[];
}

export interface Project {
  /** The name of the one that is built. */
  rule: string;
  rules: Rule[];
  road_files: RoadFile[];
}

export interface BuiltRoads {
  roads: Road[];
  stretches: { road: string; width: number; line: Triple[] }[];
  spans: BuiltRoads["stretches"];
}

export async function ask<Answer>(path: string, body?: object): Promise<Answer> {
  const response = await fetch(path, body ? { method: "POST", body: JSON.stringify(body) } : {});
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Answer;
}

/** Asks for a change. If that is refused, it shows why and gives nothing. */
export async function change<Answer = object>(
  path: string,
  body: object = {},
): Promise<Answer | undefined> {
  try {
    const answer = await ask<Answer>(path, body);
    show("notice", "");
    return answer;
  } catch (error) {
    show("notice", (error as Error).message);
    return undefined;
  }
}
