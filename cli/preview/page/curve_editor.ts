import { drag, svg } from "./dom";
import type { CurveControl, KeyEdit, Pair } from "./server";

const [width, height, margin] = [320, 110, 10];

/** The compiler's own curve: monotone cubics (Fritsch and Butland, 1984). */
function traced(keys: Pair[]): Pair[] {
  const sides = keys.slice(1).map((to, i) => {
    const from = keys[i] ?? to;
    return { from, to, run: to[0] - from[0], chord: (to[1] - from[1]) / (to[0] - from[0]) };
  });
  const slopeAt = (key: number) => {
    const [a, b] = [sides[key - 1], sides[key]];
    if (!a || !b) return (a ?? b)?.chord ?? 0;
    const [before, after] = [2 * b.run + a.run, b.run + 2 * a.run];
    return a.chord * b.chord <= 0 ? 0 : (before + after) / (before / a.chord + after / b.chord);
  };
  return sides.flatMap(({ from, to, run }, i) =>
    Array.from({ length: 13 }, (_, step): Pair => {
      const s = step / 12;
      return [
        from[0] + run * s,
        from[1] +
          (to[1] - from[1]) * s * s * (3 - 2 * s) +
          run * s * (1 - s) * (slopeAt(i) * (1 - s) - slopeAt(i + 1) * s),
      ];
    }),
  );
}

type Key = CurveControl["keys"][number];

/** Drag a key; double-click to add one, or on one to take it out. Formulas stay where they are. */
export function curveEditor(control: CurveControl, save: (edit: KeyEdit) => void): SVGElement {
  const keys = structuredClone(control.keys);
  const values = keys.map(({ at }) => at[1]);
  const [low, high] = [Math.min(0, ...values) - 0.05, Math.max(1, ...values) + 0.1];
  const editor = svg("svg", { class: "curve", viewBox: [0, 0, width, height].join(" ") });
  const onScreen = ([t, value]: Pair): Pair => [
    margin + t * (width - 2 * margin),
    height - margin - ((value - low) / (high - low)) * (height - 2 * margin),
  ];
  const keyAt = ({ clientX, clientY }: MouseEvent): Pair => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      editor.getScreenCTM()?.inverse(),
    );
    const round = (number: number) => Math.round(number * 100) / 100;
    return [
      round((x - margin) / (width - 2 * margin)),
      round(low + ((height - margin - y) / (height - 2 * margin)) * (high - low)),
    ];
  };
  const finish = (edit: KeyEdit) => {
    draw();
    save(edit);
  };

  const handleOf = (key: Key, index: number) => {
    const [cx, cy] = onScreen(key.at);
    const [isTFree, isValueFree] = key.is_free;
    const handle = svg("circle", { cx, cy, r: 5 });
    const [before, after, start] = [keys[index - 1]?.at, keys[index + 1]?.at, key.at];
    handle.ondblclick = (event) => {
      event.stopPropagation();
      if (!before || !after || !isTFree || !isValueFree) return;
      keys.splice(index, 1);
      finish({ index, key: null });
    };
    if (!isTFree && !isValueFree) {
      handle.classList.add("formula");
      handle.append(svg("title", {}, "A formula gives this key."));
      return handle;
    }
    handle.onpointerdown = () => {
      drag(
        (event) => {
          const [t, value] = keyAt(event);
          // It holds its place against a slight slip, so that even keys stay even.
          const moves = isTFree && before && after && Math.abs(t - start[0]) > 0.03;
          key.at = [
            moves ? Math.min(Math.max(t, before[0] + 0.01), after[0] - 0.01) : start[0],
            isValueFree ? value : start[1],
          ];
          draw();
        },
        () => {
          finish({ index, key: key.at });
        },
      );
    };
    return handle;
  };
  const draw = () => {
    const rules = [0, 1]
      .map((value) => onScreen([0, value])[1])
      .map((y) => svg("line", { x1: 0, x2: width, y1: y, y2: y }));
    editor.replaceChildren(
      ...rules,
      svg("polyline", {
        points: traced(keys.map(({ at }) => at))
          .map(onScreen)
          .join(" "),
      }),
      ...keys.map(handleOf),
    );
  };
  editor.ondblclick = (event) => {
    const key = keyAt(event);
    const isTaken = keys.some(({ at }) => Math.abs(at[0] - key[0]) < 0.01);
    if (!control.is_listed || key[0] <= 0 || key[0] >= 1 || isTaken) return;
    const index = keys.filter(({ at }) => at[0] < key[0]).length;
    keys.splice(index, 0, { at: key, is_free: [true, true] });
    finish({ index, key, is_new: true });
  };
  draw();
  return editor;
}
