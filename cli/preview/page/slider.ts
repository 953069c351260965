import { html } from "./dom";
import type { NumberControl } from "./server";

const unitSizes: Record<string, number> = {
  mm: 0.001,
  cm: 0.01,
  km: 1000,
  ft: 0.3048,
  deg: Math.PI / 180,
  "%": 0.01,
};

/** A slider in the unit that the value is written in. `save` follows it as it is dragged. */
export function slider(
  control: NumberControl,
  text: string,

  save: (text: string) => void,
): HTMLInputElement {
  const unit = /^-?[\d.]+([a-z%]+)$/.exec(text)?.[1] ?? control.unit;
  const size = unitSizes[unit] ?? 1;
  const value = control.value / size;
  const [least, most] = (control.bounds ?? [value < 0 ? -Infinity : 0, Infinity]).map(
    (bound) => bound / size,
  ) as [number, number];
  // Bounds say what is allowed, which is often far more than is useful.
  const reach = control.whole
    ? Math.max(3 * Math.abs(value), 12)
    : value === 0
      ? unit === ""
        ? 1
        : 10
      : 3 * Math.abs(value);
  const isNarrow = most - least <= 3 * reach;
  const step = control.whole
    ? 1
    : 10 ** Math.floor(Math.log10((isNarrow ? most - least : reach) / 80));
  const min = Math.ceil((isNarrow ? least : Math.max(least, -reach)) / step - 1e-9) * step;
  const input = html("input", {
    type: "range",
    min: min.toPrecision(12),
    max: isNarrow ? most : Math.min(most, reach),
    step,
    value,
  });
  input.oninput = () => {
    save(String(Number(input.valueAsNumber.toPrecision(10))) + unit);
  };
  return input;
}
