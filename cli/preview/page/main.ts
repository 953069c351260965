import { isOn, part, show, toggle, turn } from "./dom";
import { drive } from "./drive";
import { showGraph } from "./graph";
import { Inspector } from "./inspector";
import { RoadEditor } from "./road_editor";
import { RoadHandles } from "./road_handles";
import { ask, change, type BuiltRoads, type Project, type State } from "./server";
import { Shuffle } from "./shuffle";
import { Viewer } from "./viewer";
import { World } from "./world";

const viewer = new Viewer(part("view") as HTMLCanvasElement);
const world = new World(viewer);
const inspector = new Inspector(part("rules"), () => {
  attempt(updateGraph);
});
const roads = new RoadEditor(part("roads"), new RoadHandles(part("handles"), viewer, world));
const shuffle = new Shuffle();
let stopDriving: (() => void) | undefined;

function attempt(work: () => Promise<unknown>): void {
  work().catch((error: unknown) => {
    show("notice", (error as Error).message);
  });
}

async function updateGraph(): Promise<void> {
  part("graph").hidden = !isOn("show-graph");
  if (isOn("show-graph") && inspector.rule) await showGraph(part("graph"), inspector.rule);
}

async function updateField(): Promise<void> {
  world.setStreetField(isOn("field") ? await ask("street-field") : []);
}

async function updateDrive(): Promise<void> {
  stopDriving?.();
  stopDriving = undefined;
  if (!isOn("drive")) return;
  turn("drive", false);
  stopDriving = drive(viewer, await ask<BuiltRoads>("built/roads.json"));
  turn("drive", true);
}

function openTab(showsRoads: boolean): void {
  turn("rules-tab", !showsRoads);
  turn("roads-tab", showsRoads);
  part("rules").hidden = showsRoads;
  roads.setOpen(showsRoads);
}

function onClick(event: MouseEvent): void {
  const ray = viewer.rayThrough(event);
  const hit = world.hitBy(ray);
  if (isOn("roads-tab")) {
    const place = hit?.place ?? world.groundAlong(ray);
    if (place) attempt(() => roads.clickAt([place[0], place[1]]));
    return;
  }
  show(
    "picked",
    hit
      ? `${hit.rule} · ${hit.role} · ${hit.material} · ${hit.place.map((metres) => metres.toFixed(1)).join(", ")}`
      : "",
  );
  if (hit) inspector.chooseByName(hit.rule);
}

function onKey(event: KeyboardEvent): void {
  if (
    event.target instanceof HTMLInputElement ||
    event.target instanceof HTMLSelectElement ||
    event.altKey
  )
    return;
  const buttons: Record<string, string> =
    event.ctrlKey || event.metaKey
      ? { z: "undo" }
      : {
          f: "frame",
          d: "drive",
          w: "wireframe",
          g: "show-graph",
          " ": "shuffle",
          ArrowLeft: "back",
          ArrowRight: "next",
        };
  const button = buttons[event.key];
  if (button) part(button).click();
  else if (event.key === "Enter" && isOn("roads-tab")) roads.finishDrawing();
  else if (event.key === "Escape") roads.cancel();
  else if (event.key === "Delete") roads.deleteSelected();
  else return;
  event.preventDefault();
}

function listen(): void {
  part("frame").onclick = () => {
    viewer.frame();
  };
  part("undo").onclick = () => void change("undo");
  part("rules-tab").onclick = () => {
    openTab(false);
  };
  part("roads-tab").onclick = () => {
    openTab(true);
  };
  toggle("wireframe", (on) => {
    world.setWireframe(on);
  });
  toggle("drive", () => {
    attempt(updateDrive);
  });
  toggle("field", () => {
    attempt(updateField);
  });
  toggle("show-graph", () => {
    attempt(updateGraph);
  });
  window.onkeydown = onKey;

  // A press that moves turns the camera, and is no click.
  let pressed: PointerEvent | undefined;
  viewer.canvas.addEventListener("pointerdown", (event) => (pressed = event));
  viewer.canvas.onclick = (event) => {
    if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) < 4) onClick(event);
  };
  viewer.canvas.ondblclick = () => {
    roads.finishDrawing();
  };
}

/** With a mistake in the rules it fails, and they stay as they were. */
async function updatePanels(): Promise<boolean> {
  const project = await ask<Project>("project").catch(() => undefined);
  if (!project) return false;
  inspector.update(project.rules, project.rule);
  roads.update(project.road_files);
  return true;
}

async function take(state: State): Promise<void> {
  show("errors", state.errors.join("\n"));
  const [summary, list] = part("warnings").children;
  part("warnings").hidden = state.warnings.length === 0;
  summary?.replaceChildren(
    state.warnings.length === 1 ? "1 warning" : `${String(state.warnings.length)} warnings`,
  );
  list?.replaceChildren(state.warnings.join("\n"));
  part("field").hidden = !state.has_street_field;

  await world.update(state.chunks);
  if (state.bounds) viewer.setBounds(state.bounds);
  document.title = `${state.rule} · Wayside`;
  show(
    "status",
    state.rule &&
      `${state.rule} · ${state.triangles.toLocaleString()} triangles · ${(state.seconds * 1000).toFixed(0)} ms`,
  );
  shuffle.update(state.seed, state.errors.length > 0);
  if (await updatePanels()) await Promise.all([updateGraph(), updateField()]);
}

async function follow(): Promise<never> {
  // A value that makes the first build endless can be changed meanwhile.
  await updatePanels();
  for (let serial = 0; ;) {
    try {
      const state = await ask<State>(`state?${String(serial)}`);
      if (state.serial !== serial) await take(state);
      document.body.dataset.serial = String((serial = state.serial));
    } catch (error) {
      const isSilent = error instanceof TypeError;
      show("status", isSilent ? "Waiting for wayside preview…" : (error as Error).message);
      serial = 0;
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
  }
}

listen();
void follow();
