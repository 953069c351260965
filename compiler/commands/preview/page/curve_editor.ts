import { drag, svg } from "./dom";
import type { Pair } from "./server";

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

function written(keys: Pair[]): string {
  const isEven = keys.every(([t], i) => Math.abs(t - i / (keys.length - 1)) < 1e-3);
  const short = (number: number) => String(Number(number.toFixed(3)));
  return `curve([${keys.map(([t, value]) => (isEven ? short(value) : `[${short(t)}, ${short(value)}]`)).join(", ")}])`;
}

/** Drag a key; double-click to add one, or on one to take it out. */
export function curveEditor(given: Pair[], save: (text: string) => void): SVGElement {
  const keys = given.map(([t, value]): Pair => [t, value]);
  const values = keys.map(([, value]) => value);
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
  const finish = () => {
    save(written(keys));
  };

  const handleOf = (key: Pair, i: number) => {
    const [cx, cy] = onScreen(key);
    const handle = svg("circle", { cx, cy, r: 5 });
    const [before, after, start] = [keys[i - 1], keys[i + 1], key[0]];
    handle.onpointerdown = () => {
      drag((event) => {
        const [t, value] = keyAt(event);
        // It holds its place against a slight slip, so that even keys stay even.
        const moves = before && after && Math.abs(t - start) > 0.03;
        keys[i] = [moves ? Math.min(Math.max(t, before[0] + 0.01), after[0] - 0.01) : start, value];
        draw();
      }, finish);
    };
    handle.ondblclick = (event) => {
      event.stopPropagation();
      if (!before || !after) return;
      keys.splice(i, 1);
      finish();
    };
    return handle;
  };
  const draw = () => {
    const rules = [0, 1]
      .map((value) => onScreen([0, value])[1])
      .map((y) => svg("line", { x1: 0, x2: width, y1: y, y2: y }));
    editor.replaceChildren(
      ...rules,
      svg("polyline", { points: traced(keys).map(onScreen).join(" ") }),
      ...keys.map(handleOf),
    );
  };
  editor.ondblclick = (event) => {
    const key = keyAt(event);
    if (key[0] <= 0 || key[0] >= 1 || keys.some(([t]) => Math.abs(t - key[0]) < 0.01)) return;
    keys.push(key);
    keys.sort(([a], [b]) => a - b);
    finish();
  };
  draw();
  return editor;
}
