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

export interface Property {
  name: string;
  doc: string;
  text: string;
  is_own: boolean;
  control:
    | NumberControl
    | { sort: "truth"; value: boolean }
    | { sort: "colour"; value: string }
    | { sort: "curve"; keys: Pair[] }
    | null;
}

export interface Rule {
  id: string;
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

/** Asks for a change, and shows why if it is refused. */
export async function change(path: string, body: object = {}): Promise<boolean> {
  try {
    await ask(path, body);
    show("notice", "");
    return true;
  } catch (error) {
    show("notice", (error as Error).message);
    return false;
  }
}
