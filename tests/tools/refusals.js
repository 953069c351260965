import assert from "node:assert/strict";
import * as fs from "node:fs";
import { workshop } from "./fixtures.js";

export const MiB = 2 ** 20;

export const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
export const lazy = (contents) => (path) => fs.writeFileSync(path, contents());

export const network = (file) => `world W { roads = [network { source = "${file}" }] }`;
export const survey = (file) => `terrain T { source = "${file}" }`;
export const heightmap = (file) =>
  `terrain T { source = "${file}", size = [1km, 1km], range = 0m .. 9m }`;
export const texture = (file) => `road R { surface = material { texture = "${file}" } }`;
export const mask = (file) => `flower F { masks = [mask { image = "${file}" }] }`;
export const model = (file) => `bridge B { parts = mesh("${file}") }`;
export const bridge = (mesh) => `bridge B { parts = ${mesh} |> part("structure", Stone) }`;

/**
 * Runs `command` on `rules`, which are a.way, and `files`, with little memory and time. It must end
 * with `status` and change no file, and its first line must start with `at` and hold `says`.
 */
export function refused({
  rules = "",
  files = {},
  command = "build a.way -o out -j 2",
  status = 1,
  at = /^a\.way:\d+:\d+: error: /,
  says,
  seconds = 30,
  memory = 4 * MiB, // in KiB
  mayBuild = false,
  mayLeave = [],
}) {
  return (t) => {
    const shop = workshop(t);
    shop.fill({ "a.way": rules, ...files });
    const before = shop.snapshot(...mayLeave);
    const outcome = shop.attempt(
      `ulimit -c 0 -v ${memory}; exec timeout ${seconds} wayside ${command}`,
    );
    if (mayBuild && outcome.status === 0) return;
    assert.notEqual(outcome.status, 124, `it was still running after ${seconds} s`);
    assert.equal(
      outcome.signal ?? outcome.status,
      status,
      outcome.stderr.slice(0, 500) || undefined,
    );
    const [message] = outcome.stderr.split("\n");
    assert.match(message, at);
    if (typeof says === "string") assert.ok(message.includes(says), message);
    else assert.match(message, says);
    assert.deepEqual(shop.snapshot(...mayLeave), before);
  };
}
