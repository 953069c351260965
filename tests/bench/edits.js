// Times what follows an edit: a clean build, a cached one, and the preview from save to mesh.
//
//   node tests/bench/edits.js [--program PATH] [--runs N] FILE OLD NEW [EDITED]
//
// It replaces OLD with NEW in EDITED, by default the rule file, and puts it back. It prints
// seconds, as JSON. `scripts/bench edits` makes a table of them.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { Agent, get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as support from "../tools/support.js";

const { values, positionals } = parseArgs({
  options: { program: { type: "string" }, runs: { type: "string" } },
  allowPositionals: true,
});
if (positionals.length < 3) {
  console.error("error: give FILE OLD NEW [EDITED], or run `scripts/bench edits`");
  process.exit(2);
}
const [program, runs] = [values.program ?? support.program, Number(values.runs ?? 9)];
const scratch = fs.mkdtempSync(join(tmpdir(), "wayside-bench-"));
const [out, cache] = [join(scratch, "out"), join(scratch, "cache")];

/** The median of `timed`, in seconds, each time after `prepare`. */
async function median(prepare, timed) {
  const times = [];
  for (let run = 0; run < runs; ++run) {
    await prepare(run);
    execFileSync("sync");
    const start = performance.now();
    await timed(run);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[Math.floor(runs / 2)] / 1000;
}

// Over six connections, as a browser does. `fetch` would spend longer copying than the build takes.
const agent = new Agent({ keepAlive: true, maxSockets: 6 });
async function download(url) {
  const [response] = await once(get(url, { agent }), "response");
  await response.toArray();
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
    const chunks = Object.keys(state.chunks).length;
    return { changed: changed.length, chunks, clean, cached, preview };
  } finally {
    server?.kill();
    save(false);
  }
}

try {
  console.log(JSON.stringify(await measure(...positionals)));
} finally {
  fs.rmSync(scratch, { recursive: true, maxRetries: 3 });
}
