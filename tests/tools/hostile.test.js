import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { test } from "node:test";
import { constants, deflateRawSync } from "node:zlib";
import { png, workshop } from "./fixtures.js";
import {
  MiB,
  bridge,
  heightmap,
  lazy,
  lines,
  mask,
  model,
  network,
  refused,
  survey,
  texture,
} from "./refusals.js";

/** Some 6 GiB of zeros in 6 MiB. */
function deflatedZeros() {
  const block = deflateRawSync(Buffer.alloc(16 * MiB), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(400).fill(block), Buffer.of(3, 0)]);
}

/** Small inputs that ask for far too much, in ways that docs/limits.md does not name. */
const hostile = {
  "memory that runs out in a destructor": refused({
    command: "build a.way -o out.glb -j 2",
    mayLeave: [".wayside-out.glb.tmp"],
    rules: network("r.json"),
    files: { "r.json": lazy(() => `{"roads": [], "x": [${"[],".repeat(60e6)}[]]}`) },
    at: /error: /,
    says: "not enough memory",
    seconds: 120,
    memory: 2 * MiB,
  }),
  "a map with XML entities": refused({
    rules: network("m.osm"),
    files: { "m.osm": '<!DOCTYPE osm [<!ENTITY a "a"><!ENTITY b "&a;&a;">]><osm version="&b;"/>' },
    says: /m\.osm .*XML entity/,
  }),
  "a mask that inflates past its pixels": refused({
    rules: mask("i.png"),
    files: { "i.png": lazy(() => png(4, deflatedZeros())) },
    says: "i.png is damaged",
    seconds: 120,
  }),
  "a heightmap that inflates past its pixels": refused({
    rules: heightmap("i.png"),
    files: { "i.png": lazy(() => png(4, deflatedZeros())) },
    says: "i.png is damaged",
    seconds: 120,
  }),
  "a circle of a billion sides": refused({
    rules: bridge("sweep(span.path, circle(1m, 1000000000))"),
    says: "256 sides",
  }),
  "a picture of ten million cells": refused({
    rules: "flower F {}",
    command: "render a.way -o out.png --count 10000000",
    says: "do not fit",
  }),
  "a pipe in place of a killed build's journal": refused({
    rules: "flower F {}",
    files: { "out/.wayside-journal": (path) => execFileSync("mkfifo", [path]) },
    says: "not a plain file",
    mayBuild: true,
  }),
};

for (const [name, run] of Object.entries(hostile)) test(`it withstands ${name}`, run);

test("a file is compiled once, however many ways imports lead to it", (t) => {
  const shop = workshop(t);
  for (let depth = 0; depth <= 50; ++depth) {
    const imports = depth < 50 ? lines(2, (i) => `import "./${depth + 1}-${i}.way"`) : "";
    shop.fill({ [`${depth}-0.way`]: imports, [`${depth}-1.way`]: imports });
  }
  shop.shell(`ulimit -v ${4 * MiB}; timeout 20 wayside check 0-0.way`);
});

const readers = {
  "x.way": (file) => `import "./${file}"`,
  "x.json": network,
  "x.osm": network,
  "x.osm.pbf": network,
  "x.png": texture,
  "x.raw": heightmap,
  "x.tif": survey,
  "x.asc": survey,
  "x.glb": model,
};

for (const [file, rules] of Object.entries(readers)) {
  const says = `${file}: it is not a plain file`;
  const pipe = (path) => execFileSync("mkfifo", [path]);
  const device = (path) => fs.symlinkSync("/dev/zero", path);
  test(`${file} may not be a pipe`, refused({ rules: rules(file), files: { [file]: pipe }, says }));
  test(
    `${file} may not be a device`,
    refused({ rules: rules(file), files: { [file]: device }, says }),
  );
}
