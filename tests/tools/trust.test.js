// What comes from someone else's library writes nothing outside the output and the cache, and its
// names stay text. Every path here, `../` or absolute, leads to somewhere in the test's own folder.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { relative, resolve } from "node:path";
import { test } from "node:test";
import { kit, png, readGlb, workshop } from "./fixtures.js";

const output = "studio/game/out";
const cache = "studio/game/cache";
const library = "studio/library";

/** Names that a file may have. A rule file has no way to write a new line; JSON has. */
const fileNames = [
  "$(touch oops)`touch oops`",
  "${x} 100% #1 {}",
  `it's "so"`,
  "Größe 🌼",
  "-o",
  "..",
  'a\r"]; oops [label="\\',
];
const pathNames = (shop) => ["../oops", "../../precious", shop.path("studio/precious")];

const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** A game whose world comes from a library that has every name in every place that takes one. */
function studio(t) {
  const shop = workshop(t);
  const names = [...fileNames, ...pathNames(shop)];
  const styles = names.map((name, i) => {
    const path = (extension) =>
      relative(shop.folder, resolve(shop.path(library), name + extension));
    shop.fill({
      [path(".png")]: png(),
      [path(".glb")]: kit([name], {
        material: `${name}\n`,
        image: { name, mimeType: `image/${name}` },
      }),
    });
    return `road Straße${i} {
      surface = material { texture = ${quoted(`${name}.png`)} }
      along = place(mesh(${quoted(`${name}.glb`)}, node: ${quoted(name)}), stretch.path.start)
    }`;
  });
  const roads = names.map((name, i) => ({
    id: `${name}\n`,
    preset: `Straße${i}`,
    points: [20, 280].map((east) => [east, 20 + 20 * i]),
  }));
  const routes = names.map(
    (id, i) =>
      `route { id = ${quoted(`${id}!`)}, points = [[300m, ${20 + 20 * i}m], [330m, ${20 + 20 * i}m]] }`,
  );
  shop.fill({
    [`${library}/roads.json`]: JSON.stringify({ roads }),
    [`${library}/theirs.way`]: `${styles.join("\n")}
      world Größe {
        terrain = terrain { size = [350m, 240m] }
        roads = [network { source = "roads.json" }, ${routes.join(", ")}]
      }`,
    // By its path, so that its names may lead anywhere.
    "studio/game/world.way": 'import "../library/theirs.way"\nworld Mine : Größe {}',
    "studio/precious": "mine",
  });
  const wayside = (words) => shop.shell(`cd studio/game && wayside ${words}`);
  return { shop, names, wayside };
}

const world = "world.way";

/** Checks that each file in a folder build has a plain name, and refers only to its neighbours. */
function assertPlain(folder) {
  const files = fs.readdirSync(folder);
  for (const file of files) {
    assert.match(file, /^\w+\.\w+$/);
    if (!file.endsWith(".glb")) continue;
    for (const { uri } of readGlb(`${folder}/${file}`).json.images ?? [])
      assert.ok(uri === undefined || files.includes(uri), uri);
  }
}

for (const target of ["any", "unity", "unreal", "godot", "web"]) {
  test(`a build for ${target} writes only its output and its cache`, (t) => {
    const { shop, names, wayside } = studio(t);
    const before = shop.snapshot(output, cache);
    // The second round is from the cache.
    for (const round of ["first", "second"]) {
      for (const out of [`out/${round}`, `out/${round}.glb`])
        wayside(`build ${world} --target ${target} --lods 1 --cache cache -o ${out}`);
      assertPlain(shop.path(`${output}/${round}`));
      const { json } = readGlb(shop.path(`${output}/${round}.glb`));
      const { roads } = JSON.parse(shop.read(`${output}/${round}/roads.json`));
      for (const name of names) {
        assert.ok(
          json.materials.some((material) => material.name === `${name}\n`),
          name,
        );
        for (const id of [`${name}\n`, `${name}!`])
          assert.ok(
            roads.some((road) => road.id === id),
            id,
          );
      }
      assert.ok(json.nodes.some(({ extras }) => extras?.rule === "Straße0"));
      assert.ok(json.images.every(({ uri, mimeType }) => !uri && mimeType === "image/png"));
    }
    for (const entry of fs.readdirSync(shop.path(`${cache}/wayside`)))
      assert.match(entry, /^[0-9a-f]+\.entry$/);
    assert.deepEqual(shop.snapshot(output, cache), before);
  });
}

test("shards, join and render write only their output", (t) => {
  const { shop, wayside } = studio(t);
  const before = shop.snapshot(output);
  for (const shard of [1, 2]) wayside(`build ${world} --shard ${shard}/2 -o out/${shard}`);
  wayside("join out/1 out/2 -o out/all");
  wayside(`render ${world} --size 32x32 -o out/picture.png`);
  assertPlain(shop.path(`${output}/all`));
  assert.deepEqual(fs.readdirSync(shop.path(output)).sort(), ["1", "2", "all", "picture.png"]);
  assert.deepEqual(shop.snapshot(output), before);
});

test("the preview writes only its cache", { timeout: 60_000 }, async (t) => {
  const { shop } = studio(t);
  const before = shop.snapshot(".cache");
  const address = await shop.preview("studio/game/world.way", "-I", library);
  const { errors, chunks } = await (await fetch(`${address}state?0`)).json();
  assert.equal(errors.length, 0, String(errors));
  assert.notDeepEqual(chunks, {});
  for (const path of ["project", ...Object.keys(chunks).map((name) => `built/${name}`)])
    assert.ok((await fetch(address + path)).ok, path);
  assert.deepEqual(shop.snapshot(".cache"), before);
});

test("a shard cannot name a file outside its folder", (t) => {
  const { shop, wayside } = studio(t);
  wayside(`build ${world} --shard 1/1 -o part`);
  const manifest = JSON.parse(shop.read("studio/game/part/manifest.json"));
  for (const name of [...pathNames(shop), "..", ".wayside-journal", "a\n../precious"]) {
    const sizes = { ...manifest.shard.sizes, [name]: 4 };
    shop.fill({
      "studio/game/part/manifest.json": JSON.stringify({
        ...manifest,
        shard: { ...manifest.shard, sizes },
      }),
    });
    const before = shop.snapshot();
    assert.equal(shop.attempt("cd studio/game && wayside join part -o out").status, 1, name);
    assert.deepEqual(shop.snapshot(), before);
  }
});

test("links in the output folder do not lead a build out of it", (t) => {
  const { shop } = studio(t);
  const links = {
    "chunk_0_0.glb": "../../precious",
    "heightmap.raw": "../../absent",
    "manifest.json": "../../precious",
    ".wayside-journal": "../../precious",
    ".wayside-.tmp": "../../library",
  };
  const before = shop.snapshot(output);
  for (const [name, target] of Object.entries(links)) {
    fs.rmSync(shop.path(output), { recursive: true, force: true });
    shop.fill({ [`${output}/${name}`]: (path) => fs.symlinkSync(target, path) });
    const { status } = shop.attempt(`cd studio/game && wayside build ${world} -o out`);
    assert.ok(status === 0 || status === 1, name);
    assert.deepEqual(shop.snapshot(output), before, name);
  }
});

test("a model cannot pass on a file from beside it", (t) => {
  const shop = workshop(t);
  shop.fill({
    "precious.png": Buffer.concat([png(), Buffer.from("private")]),
    "library/kit.glb": kit(["a"], { image: { uri: "../precious.png" } }),
    "library/a.way": 'bridge B { parts = mesh("kit.glb") }',
  });
  const { status, stderr } = shop.attempt("wayside build library/a.way -o out.glb");
  if (status === 0) assert.doesNotMatch(shop.read("out.glb"), /precious|private/);
  else assert.match(stderr, /^library\/a\.way:1:\d+: error: .*kit\.glb/);
});

test("a rule's name and a part's role are words", (t) => {
  const shop = workshop(t);
  for (const name of ["../oops", 'a"b', "$(oops)"]) {
    for (const rules of [
      `flower ${name} {}`,
      `bridge B { parts = ball(point(), 1m) |> part(${quoted(name)}, Stone) }`,
    ]) {
      shop.fill({ "a.way": rules });
      assert.match(shop.attempt("wayside build a.way -o out").stderr, /^a\.way:1:\d+: error: /);
    }
  }
});

test("names stay labels in a graph", (t) => {
  const { names, wayside } = studio(t);
  const label = String.raw`label="(?:[^"\\]|\\.)*"`;
  const statement = String.raw`  [nr]\d+(?: -> [nr]\d+)?(?: \[${label}(?:, \w+=\w+)*\])?;\n`;
  const dot = wayside(`graph ${world}`);
  assert.equal(
    dot.replace(new RegExp(statement, "g"), ""),
    "digraph wayside {\n  rankdir=LR;\n}\n",
  );
  const { nodes } = JSON.parse(wayside(`graph ${world} --format json`));
  for (const name of names.filter((name) => !/["\r]/.test(name)))
    assert.ok(
      nodes.some(({ label }) => label.includes(`${name}!`)),
      name,
    );
});

test("a name that is not UTF-8 leaves every file well-formed", (t) => {
  const shop = workshop(t);
  const folder = Buffer.from(`${shop.folder}/caf\xe9`, "latin1");
  fs.mkdirSync(folder);
  const file = (name) => Buffer.concat([folder, Buffer.from(`/${name}`)]);
  fs.writeFileSync(file("a.way"), 'road R { surface = material { texture = "t.png" } }');
  fs.writeFileSync(file("t.png"), png());
  shop.shell("wayside build caf*/a.way -o out --cache cache --depfile out.d");
  assertPlain(shop.path("out"));
  JSON.parse(shop.shell("wayside graph caf*/a.way --format json"));
  fs.unlinkSync(file("t.png"));
  JSON.parse(shop.attempt("wayside build caf*/a.way -o out --diagnostics json").stderr);
  shop.shell("rm -r caf*");
});

test("a name cannot forge a message, or steer the terminal", (t) => {
  const shop = workshop(t);
  const id = "\x1b[2J\nb.way:1:1: error: forged";
  shop.fill({
    "a.way": 'world W { roads = [network { source = "r.json" }] }',
    "r.json": JSON.stringify({ roads: [{ id, points: [[0, 0]] }] }),
  });
  const asJson = shop.attempt("wayside build a.way -o out --diagnostics json").stderr;
  assert.equal(JSON.parse(asJson).file, "r.json");
  const { stderr } = shop.attempt("wayside build a.way -o out");
  assert.ok(!stderr.includes("\x1b") && !/^b\.way/m.test(stderr), JSON.stringify(stderr));
});

const recipe = "wayside build world.way -o out --depfile out.d";
const buildFiles = {
  make: { Makefile: `out/manifest.json:\n\t${recipe}\n-include out.d\n` },
  ninja: {
    "build.ninja": `rule way\n  command = ${recipe}\n  depfile = out.d\nbuild out/manifest.json: way\n`,
  },
};

for (const [tool, buildFile] of Object.entries(buildFiles)) {
  test(`${tool} reads each name in a depfile as that file, unless the build refuses it`, (t) => {
    const marks = [..."*?[]()<>^&!~@+,'\"`"].map((mark) => `a${mark}b.png`);
    const names = [
      ...fileNames.map((name) => `${name}.png`),
      ...marks,
      "a[b].png",
      "a(b)",
      "~",
      ".IGNORE",
      "include",
    ];
    const misread = names.filter((name) => {
      const shop = workshop(t);
      shop.fill({
        ...buildFile,
        [name]: png(),
        "ab.png": "what a wildcard would find",
        "world.way": `flower F { material = material { texture = ${quoted(name)} } }`,
      });
      const written = ["out", "out.d", ".ninja_log", ".ninja_deps"];
      const before = shop.snapshot(...written);
      const first = shop.attempt(tool);
      if (/a depfile cannot name/.test(first.stdout + first.stderr)) return false;
      const builds = () => {
        const { status, stdout } = shop.attempt(tool);
        return status === 0 ? stdout.includes(recipe) : "fails";
      };
      const unchanged = builds();
      assert.deepEqual(shop.snapshot(...written), before, name);
      const later = new Date(Date.now() + 60_000);
      fs.utimesSync(shop.path(name), later, later);
      const changed = builds();
      // Before 1.12, Ninja has no way to read these marks, and so builds again to be safe.
      const mayRepeat = tool === "ninja" && /[*?<>^&'"`]/.test(name);
      return first.status !== 0 || (unchanged !== false && !mayRepeat) || changed !== true;
    });
    assert.deepEqual(misread, []);
  });
}
