import { isOn, part, toggle, turn } from "./dom";
import { change } from "./server";

const pace = 500; // milliseconds

/** Steps through seeds. It never asks for the next before the last is on show. */
export class Shuffle {
  private readonly field = part("seed") as HTMLInputElement;
  private shown = 0n;
  private askedAt = 0;
  private timer?: number;

  constructor() {
    toggle("shuffle", (on) => {
      clearTimeout(this.timer);
      if (on) this.go(this.shown + 1n);
    });
    part("back").onclick = () => {
      this.stopAt(this.shown - 1n);
    };
    part("next").onclick = () => {
      this.stopAt(this.shown + 1n);
    };
    this.field.onchange = () => {
      this.stopAt(/^\d+$/.test(this.field.value) ? BigInt(this.field.value) : this.shown);
    };
  }

  update(seed: string, hasFailed: boolean): void {
    this.shown = BigInt(seed);
    this.field.value = seed;
    clearTimeout(this.timer);
    if (hasFailed) turn("shuffle", false);
    if (isOn("shuffle"))
      this.timer = window.setTimeout(
        () => {
          this.go(this.shown + 1n);
        },
        this.askedAt + pace - performance.now(),
      );
  }

  private stopAt(seed: bigint): void {
    turn("shuffle", false);
    clearTimeout(this.timer);
    this.go(seed < 0n ? 0n : seed);
  }

  private go(seed: bigint): void {
    this.askedAt = performance.now();
    void change("seed", { seed: String(seed) });
  }
}
