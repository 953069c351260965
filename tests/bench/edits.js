// Times what follows an edit: a clean build, a cached one, and the preview from save to mesh.
//
//   node tests/bench/edits.js                   the grid, the gorge and the town
//   node tests/bench/edits.js FILE OLD NEW      a rule file of your own, which it edits and puts back

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { Agent, get } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { program, root } from "../tools/support.js";

const runs = 9;
const scratch = fs.mkdtempSync(join(tmpdir(), "wayside-bench-"));
const [out, cache] = [join(scratch, "out"), join(scratch, "cache")];

/** The median of `timed`, in milliseconds, each time after `prepare`. */
async function median(prepare, timed) {
  const times = [];
  for (let run = 0; run < runs; ++run) {
    await prepare(run);
    execFileSync("sync");
    const start = performance.now();
    await timed(run);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[(runs - 1) / 2];
}

// Over six connections, as a browser does. `fetch` would spend longer copying than the build takes.
const agent = new Agent({ keepAlive: true, maxSockets: 6 });
async function download(url) {
  const [response] = await once(get(url, { agent }), "response");
  await response.toArray();
}

/** 100 wavy roads, each 4 km long, on 1,025 x 1,025 samples. */
function writeGrid() {
  const land = new Uint16Array(1025 * 1025).map((_, i) => {
    const [x, y] = [(i % 1025) * 4 - 2048, Math.floor(i / 1025) * 4 - 2048];
    return Math.round(
      (Math.sin(x / 310) * Math.cos(y / 270) * 60 + Math.sin(x / 83 + y / 97) * 12 + 128) * 256,
    );
  });
  const roads = Array.from({ length: 100 }, (_, i) => ({
    id: `r${i}`,
    points: Array.from({ length: 201 }, (_, step) => {
      const point = [
        48 + 20 * step,
        Number(
          (88 + 80 * Math.floor(i / 2) + 12 * Math.sin((20 * step - 2000) / 70 + i)).toFixed(3),
        ),
      ];
      return i % 2 ? point : point.reverse();
    }),
  }));
  fs.writeFileSync(join(scratch, "land.raw"), land);
  fs.writeFileSync(join(scratch, "roads.json"), JSON.stringify({ roads }));
  fs.writeFileSync(
    join(scratch, "grid.way"),
    `world Grid {
    terrain = terrain { source = "land.raw", size = [4096m, 4096m], range = -128m .. 128m }
    roads = [network { source = "roads.json", preset = road { max_grade = 45% } }]
  }`,
  );
  const [east, north] = roads[37].points.at(-1);
  return [
    join(scratch, "grid.way"),
    `[${east},${north}]`,
    `[${east + 3},${north + 4}]`,
    join(scratch, "roads.json"),
  ];
}

async function measure(world, from, to, edited = world) {
  const original = fs.readFileSync(edited, "utf8");
  if (!original.includes(from)) throw new Error(`${edited} has no "${from}"`);
  const save = (isEdited) =>
    fs.writeFileSync(edited, isEdited ? original.replace(from, to) : original);
  const forget = () =>
    [out, cache].forEach((folder) => fs.rmSync(folder, { recursive: true, force: true }));
  const build = (...options) =>
    execFileSync(program, ["build", world, "-o", out, ...options], { stdio: "ignore" });
  let server;
  try {
    const clean = await median(forget, () => build());
    const cached = await median(
      () => (forget(), save(false), build("--cache", cache), save(true)),
      () => build("--cache", cache),
    );

    let address, state;
    const next = async () => (await fetch(`${address}state?${state?.serial ?? 0}`)).json();
    const start = async () => {
      if (server?.kill()) await once(server, "exit");
      forget();
      save(false);
      await new Promise((resolve) => setTimeout(resolve, 30));
      server = spawn(program, ["preview", world, "--cache", cache]);
      [address, state] = [String((await once(server.stdout, "data"))[0]).trim(), undefined];
      state = await next();
    };
    let changed;
    const preview = await median(start, async () => {
      save(true);
      const before = state.chunks;
      do {
        state = await next();
        changed = Object.keys(state.chunks).filter((name) => state.chunks[name] !== before[name]);
      } while (changed.length === 0);
      await Promise.all(changed.map((name) => download(`${address}built/${name}`)));
    });
    const cells = [
      basename(world),
      `${changed.length} of ${Object.keys(state.chunks).length}`,
      ...[clean, cached, preview].map((time) => `${time.toFixed(0)} ms`),
      (cached / clean).toFixed(2),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  } finally {
    server?.kill();
    save(false);
  }
}

console.log(
  "| World | Chunks that change | Clean | Cached | Save to mesh | Cached / clean |\n|---|---|---|---|---|---|",
);
if (process.argv.length > 2) {
  await measure(...process.argv.slice(2));
} else {
  fs.cpSync(join(root, "examples"), scratch, { recursive: true });
  await measure(...writeGrid());
  await measure(join(scratch, "gorge.way"), "arches = 3", "arches = 4");
  await measure(join(scratch, "town.way"), "angle = ", "angle = 5deg + ");
}
fs.rmSync(scratch, { recursive: true });
