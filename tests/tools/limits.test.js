import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { glb, png, workshop } from "./fixtures.js";
import {
  MiB,
  bridge,
  lazy,
  lines,
  mask,
  model,
  network,
  refused,
  survey,
  texture,
} from "./refusals.js";
import { root } from "./support.js";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const sparse = (size) => (path) => {
  fs.writeFileSync(path, "");
  fs.truncateSync(path, size);
};
const grid = (side, cell) =>
  `ncols ${side}\nnrows ${side}\nxllcorner 0\nyllcorner 0\ncellsize ${cell}\n1 2 3 4`;
const roadFile = (count, points) =>
  JSON.stringify({ roads: Array.from({ length: count }, (_, i) => ({ points: points(i) })) });

const tube = (path, bays) => `sweep(path(points(${path}, bays: ${bays})), circle(1m, 32))`;
const meadow = (properties) =>
  `world W { terrain = terrain { size = [100m, 100m] }, scatter = [scatter { ${properties} }] }`;
const heavyFlower = "petals = 240, segments = [64, 64]";

/** The preview must answer a change with a refusal that holds `says`, and go on serving. */
function refusedByPreview({ roads = '{"roads": []}', path, body, says }) {
  return async (t) => {
    const shop = workshop(t);
    shop.fill({ "a.way": network("r.json"), "r.json": roads });
    const before = shop.snapshot(".cache");
    const address = await shop.preview("a.way", "-j", "2");
    const headers = { origin: new URL(address).origin };
    const answer = await new Promise((resolve, reject) => {
      request(address + path, { method: "POST", headers }, resolve)
        .on("error", reject)
        .end(JSON.stringify(body()));
    });
    assert.ok(answer.statusCode >= 400);
    assert.match(Buffer.concat(await answer.toArray()).toString(), says);
    assert.ok((await fetch(`${address}project`)).ok);
    assert.deepEqual(shop.snapshot(".cache"), before);
  };
}

/** The cases for each figure in the table of docs/limits.md, under the words that it has there. */
const stated = {
  "A rule file: 16 MiB": [
    refused({
      rules: sparse(16 * MiB + 1),
      at: /^wayside: error: /,
      says: "a.way is larger than the limit of 16 MiB",
    }),
    refused({
      rules: 'import "./b.way"',
      files: { "b.way": sparse(16 * MiB + 1) },
      says: "b.way is larger than the limit of 16 MiB",
    }),
  ],
  "a road file: 512 MiB": [
    refused({
      rules: network("r.json"),
      files: { "r.json": sparse(512 * MiB + 1) },
      says: "r.json is larger than the limit of 512 MiB",
    }),
  ],
  "a map: 4 GiB": [
    refused({
      rules: network("m.osm"),
      files: { "m.osm": sparse(4096 * MiB + 1) },
      says: "m.osm is larger than the limit of 4 GiB",
    }),
  ],
  "Pixels in an image that is decoded: 16,384 x 16,384": [
    refused({
      rules: mask("i.png"),
      files: { "i.png": png(16385) },
      says: /i\.png .*16384 x 16384/,
    }),
  ],
  "a side of a picture: 8,192": [
    refused({
      rules: "flower F {}",
      command: "render a.way -o out.png --size 8193x16",
      status: 2,
      at: /^--size: /,
      says: "8192",
    }),
  ],
  "nodes in a model: 100,000": [
    refused({
      rules: model("k.glb"),
      files: {
        "k.glb": glb(
          JSON.stringify({
            asset: { version: "2.0" },
            nodes: [{ name: "n" }],
            scenes: [{ nodes: Array(100_001).fill(0) }],
          }),
        ),
      },
      says: "more than 100000 nodes",
    }),
  ],
  "an image: 256 MiB": [texture, mask].map((rules) =>
    refused({
      rules: rules("i.png"),
      files: { "i.png": sparse(256 * MiB + 1) },
      says: "i.png is larger than the limit of 256 MiB",
    }),
  ),
  "a model: 512 MiB": [
    refused({
      rules: model("k.glb"),
      files: { "k.glb": sparse(512 * MiB + 1) },
      says: "k.glb is larger than the limit of 512 MiB",
    }),
  ],
  "Nested brackets or chained operators: 200": [nested(201), `1${" + 1".repeat(201)}`].map(
    (value) => refused({ rules: `let a = ${value}`, says: "nested more than 200 deep" }),
  ),
  "nested imports: 64": [
    refused({
      rules: 'import "./0.way"',
      files: Object.fromEntries(
        Array.from({ length: 65 }, (_, i) => [`${i}.way`, i < 64 ? `import "./${i + 1}.way"` : ""]),
      ),
      at: /^63\.way:1:8: error: /,
      says: "nested more than 64 deep",
    }),
  ],
  "nested JSON: 64": [
    refused({
      rules: network("r.json"),
      files: { "r.json": `{"roads": [],\n"x": ${nested(64)}}` },
      at: /^r\.json:2:\d+: error: /,
      says: "nested more than 64 deep",
    }),
    refused({
      rules: model("k.glb"),
      files: { "k.glb": glb(`{"asset": {"version": "2.0"}, "extras": ${nested(200_000)}}`) },
      says: /k\.glb.*nested more than 64 deep/,
    }),
    refused({
      files: { "shard/manifest.json": `{"shard": {"x": ${nested(200_000)}}}` },
      command: "join shard -o out",
      at: /error: /,
      says: /shard.*nested more than 64 deep/,
    }),
  ],
  "Steps that rules expand to: 2,000,000": [
    `fn f0(x) = x + 1
     ${lines(40, (i) => `fn f${i + 1}(x) = f${i}(x) + f${i}(x + 1)`)}
     flower F { petals = f40(1) }`,
    `material M0 {}
     ${lines(40, (i) => `material M${i + 1} { param a = M${i} {}, param b = M${i} {} }`)}
     road R { surface = M40 }`,
  ].map((rules) => refused({ rules, says: "more than 2000000 steps" })),
  "steps from one value to another: 1,000": [
    refused({
      rules: `let a0 = random(1 .. 2)
        ${lines(1001, (i) => `let a${i + 1} = a${i} + 1`)}
        flower F { petals = a1001 }`,
      says: "more than 1000 steps deep",
    }),
  ],
  "a rule's ancestors: 200": [
    refused({
      rules: `flower F0 {}\n${lines(20_000, (i) => `flower F${i + 1} : F${i} { length = super.length }`)}`,
      command: "check a.way",
      at: /^a\.way:202:8: error: /,
      says: "more than 200 ancestors",
    }),
  ],
  "Items in a list, or turns of a loop over one batch: 10,000,000": [
    "flower F { petals = count(steps(10000000)) }",
    "flower F { petals = count([for i in 1 .. 4000 for j in 1 .. 4000: i]) }",
    `let a0 = [1]
     ${lines(60, (i) => `let a${i + 1} = a${i} + a${i}`)}
     flower F { petals = count(a60) }`,
  ].map((rules) => refused({ rules, says: /the limit is 10000000$/ })),
  "Values in one evaluation: 1 GiB": [
    "flower F { petals = sum([for i in 1 .. 100: sum(steps(9000000 + i))]) }",
    `let a0 = [for i in 1 .. 2 if i > 2: ball(point(), 1m)]
     ${lines(60, (i) => `let a${i + 1} = [a${i}, a${i}]`)}
     ${bridge("a60")}`,
  ].map((rules) => refused({ rules, says: "more than 1 GiB of values" })),
  "Terrain samples: 16,385 x 16,385": [
    refused({
      rules: "terrain T { size = [16385m, 16384m], cell = 1m }",
      says: `the limit is ${16385 * 16385}`,
    }),
    refused({
      rules: survey("g.asc"),
      files: { "g.asc": grid(16386, 1) },
      says: /g\.asc .* 16385 x 16385/,
    }),
    refused({
      rules: survey("t.tif"),
      files: {
        "t.tif": (path) => {
          const options =
            "-outsize 16386 16386 -co SPARSE_OK=YES -co TILED=YES -co COMPRESS=DEFLATE";
          execFileSync("gdal_create", [...options.split(" "), path]);
        },
      },
      says: /t\.tif .* 16385 x 16385/,
    }),
  ],
  "samples in all its tiles: 500,000,000": [
    refused({
      rules: 'terrain T { tiles = [for i in 1 .. 10000: "t.r16"], tile_columns = 100 }',
      files: { "t.r16": sparse(2 * 1024 * 1024) },
      says: "more than 500000000 samples",
    }),
  ],
  "a terrain's side: 2,000 km": [
    refused({ rules: "terrain T { size = [2001km, 1km], cell = 1km }", says: /2000000m|2000km/ }),
    refused({ rules: survey("g.asc"), files: { "g.asc": grid(2, 2_001_000) }, says: "2,000 km" }),
  ],
  "an ASCII grid: 2 GiB": [
    refused({
      rules: survey("g.asc"),
      files: { "g.asc": sparse(2048 * MiB + 1) },
      says: "g.asc is larger than the limit of 2048 MiB",
    }),
  ],
  "A road's length: 2,000 km": [
    refused({
      rules: "world W { roads = [route { points = [[0m, 0m], [2001km, 0m]] }] }",
      says: "more than 2,000 km long",
    }),
  ],
  "its width: 200 m": [
    refused({ rules: "road R { width = 201m }", says: ".. 200m" }),
    refused({
      rules: network("r.json"),
      files: { "r.json": '{"roads": [\n{"points": [[0, 0], [900, 0]], "width": 201}]}' },
      at: /^r\.json:2:\d+: error: /,
      says: "200 m wide",
    }),
  ],
  "its painted lines: 200": [
    refused({
      rules: `road R {
        markings = [marking { offsets = [for i in 1 .. 1000000: i * 0.001mm], dash = 10cm, gap = 1cm }]
      }`,
      says: "at most 200 painted lines",
    }),
  ],
  "other roads in one place: 200": [
    refused({
      rules: network("r.json"),
      files: {
        "r.json": roadFile(2000, (i) =>
          [-500, 500].map((reach) => [reach * Math.cos(i / 637), reach * Math.sin(i / 637)]),
        ),
      },
      at: /^r\.json:\d+:\d+: error: /,
      says: "more than 200 other roads",
    }),
  ],
  "Roads in a world: 100,000 km": [
    refused({
      rules: network("r.json"),
      files: { "r.json": roadFile(1000, (i) => [0, 1_999_000].map((east) => [east, 100 * i])) },
      at: /^r\.json:\d+:\d+: error: /,
      says: "more than 100,000 km",
    }),
  ],
  "streets in a town: 50,000 km": [
    refused({
      rules: "world W { roads = [streets { area = [[0m, 0m], [51km, 50km]] }] }",
      says: "more than 50,000 km of streets",
    }),
  ],
  "Points on a path: 1,000,000": [
    "[for p in points(span.path, bays: 1000001): ball(p, 1m)]",
    "[for p in supports(span.path, 1000001, 1m): ball(p, 1m)]",
    "[for piece in split(span.path, 1000001): sweep(piece, square(1m))]",
    "sweep(resample(span.path, 0.1mm), square(1m))",
    "ball(smooth(path(points(span.path, bays: 600000)), 1).end, 1m)",
    "ball(path([for t in steps(1000001): at(span.path, t)]).end, 1m)",
  ].map((mesh) => refused({ rules: bridge(mesh), says: "more than 1000000 points" })),
  "Triangles in a bridge: 20,000,000": [
    bridge(tube("span.path", 320_000)),
    `let a0 = ball(point(), 1m) |> part("prop", Stone)
     ${lines(40, (i) => `let a${i + 1} = [place(a${i}, point(1m)), place(a${i}, point(2m))]`)}
     bridge B { parts = a40 }`,
    `bridge B {
       let line = path([point(), point(north: 100m)])
       let k0 = beam(point(), point(north: 1m), square(1m)) |> part("structure", Stone)
       ${lines(8, (i) => `let k${i + 1} = bend(line, k0, [for i in 1 .. 30: k${i}], k0, 5m, 5m)`)}
       parts = k8
     }`,
  ].map((rules) => refused({ rules, says: /the limit is 20000000$/ })),
  "bent or cut at once: 2,000,000": [
    `clip(${tube("span.path", 32_000)}, span.path.start, span.path.end)`,
    `fracture(part(${tube("span.path", 32_000)}, "structure", Stone), slice(span.path, 0.4, 0.6))`,
  ].map((mesh) => refused({ rules: bridge(mesh), says: "at most 2000000 triangles" })),
  "in a kit's repeats: 5,000,000": [
    refused({
      rules: `bridge B : Causeway {
        specimen_length = 3km
        middle = beam(point(), point(north: 11cm), circle(1m, 256)) |> part("structure", Stone)
      }`,
      says: "the limit of 5000000 triangles",
    }),
  ],
  "along all roads of one rule: 2,000,000,000": [
    refused({
      rules: `road R { along = ${tube("stretch.path", 100_000)} |> part("prop", Stone) }
        world W { roads = [route { preset = R, points = [[0m, 0m], [2000km, 0m]] }] }`,
      says: /the limit is 2000000000$/,
    }),
  ],
  "in its variants in one scatter or chunk: 50,000,000": [
    { rules: meadow(`species = [flower { ${heavyFlower} }], variants = 256`) },
    { rules: `flower F { ${heavyFlower} }`, command: "build a.way -o out -j 2 --count 128" },
  ].map((given) => refused({ ...given, says: /the limit is 50000000$/ })),
  "Masks on a petal: 100": [
    refused({
      rules: "flower F { resolution = 1024, masks = [for i in 1 .. 100000: Spots] }",
      says: "at most 100 masks",
    }),
  ],
  "Triangles in a flower: 2,000,000": [
    "flower F { petals = 256, segments = [64, 64] }",
    "flower F { cluster = umbel { rays = 256, heads = 256 } }",
  ].map((rules) => refused({ rules, says: /the limit is 2000000$/ })),
  "Places that a scatter tries: 1,000,000,000": [
    refused({
      rules: meadow("species = [flower {}], spacing = 2.5mm"),
      says: /the limit is 1000000000$/,
    }),
  ],
  "flowers in a chunk: 5,000,000": [
    refused({
      rules: meadow("species = [flower {}], spacing = 3cm"),
      says: "more than 5000000 flowers in one chunk",
    }),
  ],
  "`--count` of flowers: 10,000,000": [
    refused({
      rules: "flower F {}",
      command: "build a.way -o out -j 2 --count 10000001",
      status: 2,
      at: /^--count: /,
      says: /to 10000000$/,
    }),
  ],
  "of roads or bridges: 10,000": ["road R {}", "bridge B {}"].map((rules) =>
    refused({ rules, command: "build a.way -o out -j 2 --count 10001", says: "at most 10000 " }),
  ),
  "One `.glb`: 4 GiB": [
    refused({
      rules: "flower F { petals = 16, segments = [16, 16] }",
      command: "build a.way -o out.glb -j 2 --count 40000",
      says: "4 GiB",
      seconds: 120, // it writes that much first
    }),
  ],
  "A message to the language server: 64 MiB": [
    refused({
      files: { message: `Content-Length: ${64 * MiB + 1}\r\n\r\n` },
      command: "lsp <message",
      at: /^wayside: error: /,
      says: "at most 64 MiB",
    }),
  ],
  "a request to the preview, or a road file that it edits: 16 MiB": [
    refusedByPreview({ path: "undo", body: () => " ".repeat(16 * MiB), says: /16 MiB/ }),
    refusedByPreview({
      roads: lazy(() => '{"roads": []}'.padEnd(16 * MiB + 1)),
      path: "roads",
      body: () => ({ file: "r.json", version: "", index: null, roads: [] }),
      says: /r\.json is larger than the limit of 16 MiB/,
    }),
  ],
};

test("each figure in docs/limits.md has its cases", () => {
  const [table] = /(^\|.*\n)+/m.exec(fs.readFileSync(`${root}/docs/limits.md`, "utf8"));
  const figures = table
    .trim()
    .split("\n")
    .slice(2)
    .flatMap((row) => {
      const [, things, most] = row.split("|").map((cell) => cell.trim().split("; "));
      assert.equal(things.length, most.length, row);
      return things.map((thing, i) => `${thing}: ${most[i]}`);
    });
  assert.deepEqual(Object.keys(stated).sort(), figures.sort());
});

for (const [figure, cases] of Object.entries(stated))
  cases.forEach((run, i) => test(`${figure} (${i + 1})`, { timeout: 180_000 }, run));
