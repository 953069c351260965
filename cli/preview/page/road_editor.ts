import { choice, html } from "./dom";
import type { RoadHandles } from "./road_handles";
import { bezierThrough, distanceTo } from "./road_shapes";
import { ask, change, type BuiltRoads, type Pair, type Road, type RoadFile } from "./server";

/** A road of the file or, with no index, a street that the town grew. */
interface Selection {
  /** As it was when the road was read from it. A change is made against this version alone. */
  file: RoadFile;
  road: Road;
  index: number | null;
}

function identityOf({ id, points }: Road): string {
  return JSON.stringify(id ?? points, ["x", "y", "z"]);
}

/** Draws, changes and deletes the roads of a road file, or of a town's `edits`. */
export class RoadEditor {
  private files: RoadFile[] = [];
  private file?: RoadFile;
  private selection?: Selection;
  private drawn?: Pair[];
  private preset = "";
  private selectNext?: Selection;

  constructor(
    private readonly panel: HTMLElement,
    private readonly handles: RoadHandles,
  ) {}

  update(files: RoadFile[]): void {
    const before = this.file;
    this.files = files;
    this.file = files.find(({ name }) => name === before?.name) ?? files[0];
    if (before && this.file?.version === before.version) return;
    const expected = this.selectNext ?? this.selection;
    const index = expected?.index ?? -1;
    const road = this.file?.roads[index];
    const isSame = road && expected && identityOf(road) === identityOf(expected.road);
    this.selection = this.file && isSame ? { file: this.file, road, index } : undefined;
    this.selectNext = undefined;
    this.draw();
  }

  setOpen(isOpen: boolean): void {
    this.panel.hidden = !isOpen;
    this.cancel();
  }

  /** Adds a point to the road being drawn, or else selects the road that is there. */
  async clickAt(place: Pair): Promise<void> {
    const { file } = this;
    if (this.drawn) {
      const last = this.drawn.at(-1);
      if (!last || Math.hypot(last[0] - place[0], last[1] - place[1]) > 1) this.drawn.push(place);
    } else if (file) {
      const town = file.town;
      const grown =
        town === null
          ? []
          : (await ask<BuiltRoads>("built/roads.json")).roads.filter(({ id }) =>
              String(id).startsWith(`${town} from`),
            );
      const candidates = [
        ...file.roads.map((road, index) => ({ road, index })),
        ...grown.map((road) => ({ road, index: null })),
      ];
      const reach = 15;
      this.selection = candidates
        .map((each) => ({ ...each, file, distance: distanceTo(each.road, place) }))
        .filter(({ road, distance }) => !road.removed && distance < reach)
        .sort((a, b) => a.distance - b.distance)[0];
    }
    this.draw();
  }

  finishDrawing(): void {
    const { drawn, file } = this;
    if (!drawn || !file) return;
    this.drawn = undefined;
    let number = file.roads.length + 1;
    while (file.roads.some(({ id }) => id === `road ${String(number)}`)) ++number;
    const road = {
      id: `road ${String(number)}`,
      preset: this.preset || undefined,
      curve: "bezier",
      points: bezierThrough(drawn),
    };
    if (drawn.length > 1) void this.save(file, null, [road], () => (this.drawn ??= drawn));
    this.draw();
  }

  cancel(): void {
    this.drawn = this.selection = undefined;
    this.draw();
  }

  deleteSelected(): void {
    if (this.selection) this.replace(this.selection, []);
  }

  /** A grown street is taken out by a road marked `removed` along it. */
  private replace({ file, road, index }: Selection, roads: Road[]): void {
    const pinned = roads.map(({ preset, width, points }) => ({ preset, width, points }));
    void this.save(
      file,
      index,
      index === null ? [{ removed: true, points: road.points }, ...pinned] : roads,
    );
  }

  private async save(
    file: RoadFile,
    index: number | null,
    roads: Road[],
    onRefusal?: () => void,
  ): Promise<void> {
    const { name, version } = file;
    const road = roads.at(-1);
    const place = index ?? file.roads.length + roads.length - 1;
    this.selectNext = road && !road.removed ? { file, road, index: place } : undefined;
    if (await change("roads", { file: name, version, index, roads })) return;
    this.selectNext = undefined;
    onRefusal?.();
    this.draw();
  }

  /** It reaches the roads that no click can: removed ones, and those of a world that fails. */
  private listOf(file: RoadFile): HTMLSelectElement {
    const labelOf = ({ id, removed }: Road, index: number) =>
      String(id ?? `number ${String(index + 1)}`) + (removed ? " (removed)" : "");
    return choice(
      [["", ""], ...file.roads.map((road, i): [string, string] => [String(i), labelOf(road, i)])],
      String(this.selection?.index ?? ""),
      (chosen) => {
        const index = Number.parseInt(chosen);
        const road = file.roads[index];
        this.selection = road && { file, road, index };
        this.draw();
      },
    );
  }

  private draw(): void {
    const { file, selection, drawn } = this;
    if (drawn) this.handles.show({ curve: "bezier", points: bezierThrough(drawn) });
    else
      this.handles.show(selection?.road, (moved) => {
        if (selection) this.replace(selection, [moved]);
      });
    if (!file) {
      this.panel.replaceChildren(
        html(
          "p",
          {},
          'There is no road file to edit. Give the world a network, or a town its edits, with a file that holds {"roads": []}.',
        ),
      );
      return;
    }
    const files = choice(
      this.files.map(({ name }) => [name, name]),
      file.name,
      (name) => {
        this.file = this.files.find((each) => each.name === name);
        this.cancel();
      },
    );
    const button = (label: string, onclick: () => void) =>
      Object.assign(html("button", { class: "wide" }, label), { onclick });
    const row = (label: string, input: HTMLElement) =>
      html("label", { class: "row" }, html("span", {}, label), input);
    const presets = (chosen: string, onChoose: (preset: string) => void) =>
      row(
        "preset",
        choice(
          [["", "the default"], ...file.presets.map((name): [string, string] => [name, name])],
          chosen,
          onChoose,
        ),
      );

    if (drawn) {
      this.panel.replaceChildren(
        files,
        presets(this.preset, (preset) => (this.preset = preset)),
        html(
          "p",
          {},
          "Click the ground at each point. Enter or a double click finishes, and Esc gives up.",
        ),
        button("Finish", () => {
          this.finishDrawing();
        }),
      );
      return;
    }
    this.panel.replaceChildren(
      files,
      button("Draw a road", () => {
        [this.drawn, this.selection] = [[], undefined];
        this.draw();
      }),
      row("road", this.listOf(file)),
    );
    if (!selection) {
      this.panel.append(html("p", {}, "Click a road, or choose one, to drag its points."));
      return;
    }
    const { road } = selection;
    const width = html("input", {
      type: "number",
      min: 0.5,
      max: 200,
      step: 0.5,
      placeholder: "the preset's",
      value: road.width ?? "",
    });
    width.onchange = () => {
      this.replace(selection, [{ ...road, width: width.valueAsNumber || undefined }]);
    };
    this.panel.append(
      html("h3", {}, String(road.id ?? "A road with no id")),
      presets(road.preset ?? "", (preset) => {
        this.replace(selection, [{ ...road, preset: preset || undefined }]);
      }),
      row("width in metres", width),
      html(
        "p",
        {},
        button("Delete", () => {
          this.deleteSelected();
        }),
      ),
    );
  }
}
