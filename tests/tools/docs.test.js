// Runs every fenced block of the README and of docs/. Each page has a folder of its own, in which
// its blocks run in order.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { test } from "node:test";
import { kit, readGlb, workshop } from "./fixtures.js";
import { pageWith, program, root } from "./support.js";

const source = (name) => fs.readFileSync(`${root}/${name}`, "utf8");

function blocksOf(markdown) {
  const fences = /^([ >]*)(`{3,}|~{3,})(.*)\n([^]*?)^\1\2$/gm;
  assert.doesNotMatch(markdown.replace(fences, ""), /```|~~~/, "a fence is not closed");
  return [...markdown.matchAll(fences)].map(({ 3: language, 4: text, index }) => ({
    language,
    text,
    line: markdown.slice(0, index).split("\n").length,
  }));
}

const smallWorld = `world World {
  terrain = terrain { size = [600m, 100m], height = 5m * noise(scale: 200m) }
  roads = [route { points = [[20m, 50m], [580m, 50m]] }]
}`;

const lanes = (grade) => `import "roads"\nroad Lane : Rural { max_grade = ${grade} }`;

/** A game with a style library, whose one lane climbs a hill. */
const game = {
  "styles/lanes.way": lanes("9%"),
  "roads.json": '{"roads": [{"preset": "Lane", "points": [[330, 100], [700, 100]]}]}',
  "valley.way": `import "lanes"
    world Valley {
      terrain = terrain { size = [1000m, 700m], height = 15m * smoothstep(450m, 570m, ground.east) }
      roads = [network { source = "roads.json" }]
    }`,
};

const srtm = (path) => fs.writeFileSync(path, Buffer.alloc(2 * 1201 * 1201));

/** For the files that `way` blocks name. */
const standIns = {
  "canyon.raw": Buffer.alloc(2 * 33 * 33),
  "survey.tif": (path) => {
    const options = "-outsize 33 33 -ot Float32 -burn 9 -a_ullr 0 330 330 0";
    execFileSync("gdal_create", [...options.split(" "), path]);
  },
  "N46E007.hgt": srtm,
  "N46E008.hgt": srtm,
  "N43E007.hgt": srtm,
  "monaco.osm.pbf": (path) =>
    execFileSync("osmium", ["cat", "-F", "opl", "-o", path], {
      input: "n1 x7.420 y43.730\nn2 x7.423 y43.732\nw1 Thighway=residential Nn1,n2\n",
    }),
  "kit.glb": kit(["start", "middle", "end"]),
};

/** Lines that compile or install the project, and so are not run here. */
const installing = [
  /^scripts\/example +#/,
  /^scripts\/test +#/,
  /^cd editors\/vscode && npm install && ln -s /,
];

const build = (shop, words) => shop.shell(`wayside build ${words} -o built.glb -j 2`);

/** Saved under the name in a first line such as `// land.way`, for the blocks after it. */
function way({ text }, shop) {
  const name = /^\/\/ (\w+\.way)\n/.exec(text)?.[1] ?? "block.way";
  const named = Object.entries(standIns).filter(([file]) => text.includes(`"${file}"`));
  shop.fill({ [name]: text, ...Object.fromEntries(named) });
  shop.shell(`wayside fmt --check ${name}`);
  const rules = [...text.matchAll(/^(?:world|terrain|road|bridge|flower) (\w+)/gm)];
  assert.notEqual(rules.length, 0, "it has no rule to build");
  for (const [, rule] of rules) assert.equal(build(shop, `${name} ${rule}`), "");
}

function sh({ text }, shop) {
  const script = text
    .split("\n")
    .filter((line) => !installing.some((pattern) => pattern.test(line)))
    .join("\n")
    .replace(/--size \d+x\d+/, "--size 64x32"); // scripts/pictures draws them in full
  assert.doesNotMatch(shop.shell(script), /\b(warning|error):/);
}

function shWithWorld(block, shop) {
  shop.fill({ "world.way": smallWorld });
  sh(block, shop);
}

/** A block is run by the entry for its page and language, or else by that for its language. */
const runners = {
  way,
  sh,

  "docs/architecture.md sh"({ text }, shop) {
    shop.fill({ build: (path) => fs.symlinkSync(`${root}/build`, path) });
    for (const line of text.trim().split("\n")) {
      const printed = shop.shell(line.replace(/WAYSIDE_SEEDS=\d+/, "WAYSIDE_SEEDS=1"));
      assert.doesNotMatch(printed, /Running 0 tests/);
    }
  },

  "docs/commands.md sh"({ text }, shop) {
    const words = { FILE: "world.way", "[RULE]": "World", OUT: "out" };
    shWithWorld({ text: text.replace(/FILE|\[RULE\]|OUT/g, (word) => words[word]) }, shop);
  },

  "docs/building.md sh": shWithWorld,

  "docs/building.md cmake"({ text }, shop) {
    // scripts/test-install runs that file, and the real package that is stood in for below.
    if (text.includes("FetchContent"))
      return assert.ok(source("tests/install/CMakeLists.txt").replace(/^ +/gm, "").includes(text));
    const [version] = shop.shell("wayside --version").match(/\d+\.\d+\.\d+/);
    shop.fill({
      ...game,
      "CMakeLists.txt": `cmake_minimum_required(VERSION 3.25)\nproject(Game NONE)\n${text}`,
      "package/wayside-config.cmake": `add_executable(wayside::wayside IMPORTED)
        set_target_properties(wayside::wayside PROPERTIES IMPORTED_LOCATION "${program}")
        include("${root}/cmake/add_world.cmake")`,
      "package/wayside-config-version.cmake": `set(PACKAGE_VERSION ${version})
        if(PACKAGE_VERSION MATCHES "^\${PACKAGE_FIND_VERSION}[.]")
          set(PACKAGE_VERSION_COMPATIBLE TRUE)
        endif()`,
    });
    shop.shell('cmake -B game -D "Wayside_DIR=$PWD/package" && cmake --build game');
    assert.equal(JSON.parse(shop.read("game/worlds/valley/manifest.json")).target, "godot");
  },

  "docs/building.md make"({ text }, shop) {
    shop.fill({ Makefile: text, "world.way": smallWorld });
    assert.match(shop.shell("make"), /wayside build/);
    assert.match(shop.shell("make"), /up to date/);
    assert.match(shop.shell("make --what-if=world.way"), /wayside build/);
  },

  "docs/building.md json"({ text }, shop) {
    shop.fill({ "world.way": smallWorld.replace("580m, 50m]]", '680m, 50m]], id = "main"') });
    assert.equal(build(shop, "world.way --diagnostics json"), text);
  },

  "docs/building.md console"({ text }, shop) {
    shop.fill(Object.fromEntries(Object.entries(game).map(([n, bytes]) => [`repo/${n}`, bytes])));
    const commit = "git add . && git -c user.name=a -c user.email=a@a.invalid commit -qm a";
    shop.shell(`cd repo && git init -q && ${commit}`);
    shop.fill({ "repo/styles/lanes.way": lanes("7%") });
    shop.shell(`cd repo && ${commit}`);
    for (const [, command, printed] of text.matchAll(/^\$ (.*)\n((?:[^$].*\n)*)/gm))
      assert.equal(shop.shell(`cd repo && ${command}`), printed);
  },

  "docs/editing.md lua"({ text }) {
    // editor.test.js gives Neovim the page's first block.
    assert.ok(source("tests/tools/editor.test.js").includes("/docs/editing.md"));
    assert.equal(text, /```lua\n([^]*?)```/.exec(source("docs/editing.md"))[1]);
  },

  "docs/language.md text"({ text }, shop) {
    shop.fill({ "a.way": `bridge Thin : Arch {\n${/^ +2 \| (.*)/m.exec(text)[1]}\n}` });
    assert.equal(shop.attempt("wayside check a.way").stderr, text);
  },

  /** The formulas give each vertex of a petal. */
  "docs/flowers.md text"({ text }, shop) {
    const numbers = { length: 2, width: 1.5, depth: 0.7, tip_factor: 0.1, convexity: 0.3 };
    const curves = { outline: (t) => 0.5 + t / 2, depth_curve: (t) => t };
    shop.fill({
      "a.way": `flower F {
        petals = 1, segments = [4, 4], stem = none, core = none
        length = 2m, width = 1.5m, depth = 0.7m, tip_factor = 0.1, convexity = 0.3
        outline = curve([0.5, 1]), depth_curve = curve([0, 1])
      }`,
    });
    build(shop, "a.way");
    const { json, binary } = readGlb(shop.path("built.glb"));
    const read = (attribute, vertex, size) => {
      const accessor = json.accessors[json.meshes[0].primitives[0].attributes[attribute]];
      const { byteOffset = 0, byteStride = 4 * size } = json.bufferViews[accessor.bufferView];
      const start = byteOffset + (accessor.byteOffset ?? 0) + vertex * byteStride;
      return Array.from({ length: size }, (_, i) => binary.readFloatLE(start + 4 * i));
    };
    const names = { ...numbers, ...curves };
    const body = `${text.replace(/^(.*?) {2,}.*$/gm, "const $1;")} return [x, y, z];`;
    const formulas = new Function("s", "t", ...Object.keys(names), body);
    for (let vertex = 0; vertex < 25; ++vertex) {
      const [u, t] = read("TEXCOORD_0", vertex, 2);
      const [x, y, z] = formulas(2 * u - 1, t, ...Object.values(names));
      const [east, up, south] = read("POSITION", vertex, 3);
      const miss = Math.hypot(Math.hypot(east, south) - Math.hypot(x, y), up - z);
      assert.ok(miss < 0.001, `at ${u}, ${t} it is off by ${miss}`);
    }
  },

  "docs/roads.md json"({ text }, shop) {
    shop.fill({
      "roads.json": text,
      "a.way": 'import "roads"\nworld W { roads = [network { source = "roads.json" }] }',
    });
    assert.equal(build(shop, "a.way"), "");
  },

  "docs/towns.md json"({ text }, shop) {
    // They edit the town of the block before them.
    shop.fill({ "edits.json": text });
    assert.equal(build(shop, `block.way --set 'Village.edits="edits.json"'`), "");
  },

  async "docs/web.md js"({ text }, shop, t) {
    shop.fill({ "world.way": smallWorld });
    shop.shell("wayside build world.way -o out --target web");
    const contents = `import { Scene } from "three";
      import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
      globalThis.load = async () => {
        const scene = new Scene();
        ${text}
        return scene.children.length;
      };`;
    const page = await pageWith(t, shop.path("."), contents);
    const { chunks } = JSON.parse(shop.read("out/manifest.json"));
    assert.equal(await page.evaluate(() => globalThis.load()), chunks.length);
  },
};

const pages = fs.readdirSync(`${root}/docs`, { recursive: true }).map((name) => `docs/${name}`);

for (const page of ["README.md", ...pages.filter((name) => name.endsWith(".md"))]) {
  test(`the blocks of ${page} run`, { timeout: 300_000 }, async (t) => {
    const shop = workshop(t);
    for (const block of blocksOf(source(page))) {
      await t.test(`${page}:${block.line} ${block.language}`, (inner) => {
        assert.notEqual(block.language, "", "a block needs a language");
        const run = runners[`${page} ${block.language}`] ?? runners[block.language];
        assert.ok(run, "nothing runs such a block; add it to `runners`");
        return run(block, shop, inner);
      });
    }
  });
}
