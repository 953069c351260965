import assert from "node:assert/strict";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { project } from "./support.js";

/** Unlike `fetch`, it sends any path, after the address's, and any headers as they are. */
function ask(address, path, headers = {}, body = undefined) {
  return new Promise((resolve, reject) => {
    const { hostname, port, pathname } = new URL(address);
    const method = body ? "POST" : "GET";
    request(
      { hostname, port, path: pathname.slice(0, -1) + path, headers, method },
      async (response) => {
        resolve({
          status: response.statusCode,
          text: Buffer.concat(await response.toArray()).toString(),
        });
      },
    )
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
}

async function served(t, prepare = () => {}) {
  const files = project(t);
  files.edit("world.way", "spacing = 1m", "spacing = 8m");
  prepare(files);
  const address = await files.preview("world.way");
  await ask(address, "/state?0");
  const describe = async () => JSON.parse((await ask(address, "/project")).text);
  const described = await describe();
  const post = (path, body, origin = new URL(address).origin) =>
    ask(address, path, { origin }, body);
  return {
    files,
    address,
    described,
    describe,
    post,
    /** As the page does, it sends the whole of each road that `change` gives for the one it got. */
    async setRoad(index, change) {
      const { name, version, roads } = (await describe()).road_files[0];
      return post("/roads", { file: name, version, index, roads: change(roads[index]) });
    },
    lane: described.rules.find(({ name }) => name === "Lane")?.id,
  };
}

test("it listens on loopback alone, and serves only what the world is made of", async (t) => {
  const { address } = await served(t);
  const port = Number(new URL(address).port).toString(16).toUpperCase().padStart(4, "0");
  const listening = readFileSync("/proc/net/tcp", "utf8").match(
    new RegExp(`\\w+:${port}(?= \\w+:0000 0A)`, "g"),
  );
  assert.deepEqual(listening, [`0100007F:${port}`]);
  assert.equal((await ask(address, "/built/chunk_0_0.glb")).status, 200);
  for (const path of [
    "/world.way",
    "/built/world.way",
    "/built/../world.way",
    "/built/%2e%2e/world.way",
    "/.gitignore",
  ]) {
    assert.equal((await ask(address, path)).status, 404, path);
  }
});

test("it refuses another host's name and another origin's writes", async (t) => {
  const { files, address, post, lane } = await served(t);
  const before = files.read("world.way");
  const edit = { rule: lane, property: "lane_width", was: "3m", text: "4m" };
  assert.equal(
    (await ask(address, "/project", { host: `other.invalid:${new URL(address).port}` })).status,
    403,
  );
  for (const origin of ["http://other.invalid", "null", "http://127.0.0.1:1"])
    assert.equal((await post("/property", edit, origin)).status, 403);
  assert.equal((await ask(address, "/property", {}, edit)).status, 403);
  assert.equal(files.read("world.way"), before);
  assert.equal((await post("/property", edit)).status, 200);
});

test("a save changes one value and nothing else, however the file was saved", async (t) => {
  const { files, post, lane } = await served(t);
  const saved = `\ufeff// Größe\n${files.read("world.way")}`.replaceAll("\n", "\r\n");
  files.write("world.way", saved);
  await post("/property", { rule: lane, property: "lane_width", was: "3m", text: "4m" });
  await post("/property", { rule: lane, property: "max_grade", was: "9%", text: "7%" });
  assert.equal(
    files.read("world.way"),
    saved
      .replace("= 3m", "= 4m")
      .replace("StoneViaduct\r\n", "StoneViaduct\r\n  max_grade = 7%\r\n"),
  );
  await post("/undo", {});
  await post("/undo", {});
  assert.equal(files.read("world.way"), saved);
  for (const text of ["4", "4m }\nroad Other {", "4m // wide", ""]) {
    assert.equal(
      (await post("/property", { rule: lane, property: "lane_width", was: "3m", text })).status,
      409,
      text,
    );
  }
  assert.equal(files.read("world.way"), saved);
});

test("a file that has changed on the disk is never overwritten", async (t) => {
  const { files, described, post, lane } = await served(t);
  const { name, version } = described.road_files[0];
  await post("/property", { rule: lane, property: "lane_width", was: "3m", text: "4m" });
  files.edit("world.way", "= 4m", "= 5m");
  files.edit("roads.json", "farm", "barn");
  const before = [files.read("world.way"), files.read("roads.json")];
  for (const [path, body] of [
    ["/undo", {}],
    ["/property", { rule: lane, property: "lane_width", was: "4m", text: "6m" }],
    ["/roads", { file: name, version, index: 0, roads: [] }],
  ])
    assert.match((await post(path, body)).text, /has changed on the disk/);
  assert.match(
    (await post("/roads", { file: "world.way", version, index: 0, roads: [] })).text,
    /not one of/,
  );
  assert.deepEqual([files.read("world.way"), files.read("roads.json")], before);
});

test("nothing is read or changed without the token, which is new at each start", async (t) => {
  const { files, address, lane } = await served(t);
  const { origin, pathname } = new URL(address);
  const other = new URL(await files.preview("world.way")).pathname;
  assert.match(pathname, /^\/[0-9a-f]{32}\/$/);
  assert.notEqual(other, pathname);
  const before = files.read("world.way");
  const edit = { rule: lane, property: "lane_width", was: "3m", text: "4m" };
  for (const wrong of ["/", other, `${pathname.slice(0, -2)}/`, `${pathname.slice(0, -1)}0/`]) {
    for (const path of ["/", "/main.js", "/state?0", "/project", "/built/chunk_0_0.glb"]) {
      const { status, text } = await ask(origin + wrong, path);
      assert.equal(status, 403, wrong + path);
      assert.ok(!text.includes(pathname.slice(1, -1)));
    }
    assert.equal((await ask(origin + wrong, "/property", { origin }, edit)).status, 403);
  }
  assert.equal(files.read("world.way"), before);
  const { headers } = await fetch(address);
  assert.equal(headers.get("set-cookie"), null);
  assert.equal(headers.get("referrer-policy"), "same-origin");
  assert.equal(statSync(`${files.folder}/.cache/wayside/preview`).mode & 0o777, 0o700);
});

const kept = `// Surveyed in May.
{"roads": [
\t// The old road.
\t{
\t\t"points": [[20.0, 1.2e2], /* the oak, ] */ [190,200]],
\t\t"osm": 12345678901234567891, "note": "caf\\u00e9 \\"}",
\t\t"width": 6.50, // measured
\t\t"id": "main"
\t}, // paved
\t// Unity's form.
\t{"id": "farm", "points": [{"z": 50, "x": 440, "tag": null}, {"z": 60, "x": 540}]} // dirt
], "author": "me"}
`;

for (const [saved, as] of Object.entries({
  LF: (text) => text,
  "a BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
})) {
  test(`a road's change rewrites only what differs, in a file with ${saved}`, async (t) => {
    const { files, post, setRoad } = await served(t, (files) =>
      files.write("roads.json", as(kept)),
    );
    chmodSync(`${files.folder}/roads.json`, 0o600);
    const added = {
      points: [
        [50, 350],
        [150, 350],
      ],
      id: "new",
    };
    for (const [index, change, from, to] of [
      [0, (road) => [{ ...road, points: [road.points[0], [190, 210.5]] }], "190,200", "190,210.5"],
      [0, (road) => (road.points.splice(1, 0, [90, 130]), [road]), "e2],", "e2], [90, 130],"],
      [0, (road) => [{ ...road, width: 7 }], "6.50", "7"],
      [0, (road) => [{ ...road, width: undefined }], '"width": 6.50, ', ""],
      [0, (road) => [{ ...road, preset: "Street" }], '"main"', '"main",\n\t\t"preset": "Street"'],
      [1, (road) => ((road.points[0].x = 430), [road]), "440", "430"],
      [1, (road) => [{ ...road, width: 4 }], "540}]}", '540}], "width": 4}'],
      [0, () => [], /\{\n[^]*?\n\t\}, /, ""],
      [1, () => [], /\},( \/\/ paved[^]*)\{"id": "farm".*\} /, "}$1"],
      [
        null,
        () => [added],
        " // dirt",
        ', // dirt\n\t{"id": "new", "points": [[50, 350], [150, 350]]}',
      ],
    ]) {
      assert.equal((await setRoad(index, change)).text, "{}");
      assert.equal(files.read("roads.json"), as(kept.replace(from, to)));
      await post("/undo", {});
      assert.equal(files.read("roads.json"), as(kept));
    }
    assert.equal(statSync(`${files.folder}/roads.json`).mode & 0o777, 0o600);
  });
}

test("the road that is changed is the one shown, even if a key is given twice", async (t) => {
  const road = (id, y) =>
    `{"id": "${id}", "width": 4, "width": 5, "points": [[9, ${y}], [90, ${y}]]}`;
  const text = `{"roads": [${road("a", 10)}], "roads": [${road("b", 90)}]}`;
  const { files, described, post, setRoad } = await served(t, (files) =>
    files.write("roads.json", text),
  );
  for (const [index, { id }] of described.road_files[0].roads.entries()) {
    const start = `"${id}", "width": 4, `;
    await setRoad(index, (road) => [{ ...road, width: 6 }]);
    assert.equal(
      files.read("roads.json"),
      text.replace(`${start}"width": 5`, `${start}"width": 6`),
    );
    await post("/undo", {});
  }
});

test("in any layout, a change of roads reads back as asked and keeps the comments", async (t) => {
  // No road is built for a lone flower, which keeps this quick.
  const { files, describe, setRoad } = await served(t, (files) =>
    files.write("world.way", 'flower F {}\nnetwork N { source = "roads.json" }'),
  );
  let [seed, count] = [1, 0];
  const pick = (...choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  const gap = () =>
    pick("", "", " ", "\n", "\r\n\t", ` // <${++count}>, "\n`, `/* <${++count}> ] */`);
  const spaced = (tokens) => tokens.map((token) => gap() + token).join("") + gap();
  const commentsIn = (text) => text.match(/<\d+>/g) ?? [];
  for (let round = 0; round < 60; ++round) {
    const roads = [0, 1, 2].slice(pick(0, 1, 2)).map((i) => {
      const points = [
        [0, i],
        [50, i],
      ];
      return pick({ width: 5, points }, { points, width: 5 }, { id: i, width: 5, points });
    });
    const text = spaced(JSON.stringify({ roads }).match(/"\w+"|\d+|./g));
    files.write("roads.json", text);
    const index = pick(null, ...roads.keys());
    const { width, ...bare } = roads[index ?? 0];
    const wanted = pick(
      [],
      [bare],
      [{ ...bare, layer: 1 }],
      [{ ...bare, width, layer: 1, points: [[-9, 0], ...bare.points] }],
      [{ ...bare, width: 6, points: [...bare.points, [90, 9]] }, bare],
    );
    assert.equal((await setRoad(index, () => wanted)).text, "{}", text);
    roads.splice(index ?? roads.length, index === null ? 0 : 1, ...wanted);
    assert.deepEqual((await describe()).road_files[0].roads, roads, text);
    // Those inside what is removed go with it.
    const removed = wanted.length === 0 ? /\{[^{}]*\}/g : /"width"[^]*?:[^]*?(?<![<\d])5/g;
    const left = commentsIn(files.read("roads.json"));
    for (const comment of commentsIn(text.replace(removed, "")))
      assert.ok(left.includes(comment), text);
  }
});

test("a road that fails the build is taken back, and typed ones can be deleted", async (t) => {
  const { files, address, setRoad } = await served(t);
  const before = files.read("roads.json");
  const far = {
    id: "far",
    points: [
      [900, 900],
      [990, 900],
    ],
  };
  for (const [index, change] of [
    [null, () => [far]],
    [1, (road) => [{ ...road, points: far.points }]],
  ]) {
    assert.match((await setRoad(index, change)).text, /off the terrain.*taken back/);
    assert.equal(files.read("roads.json"), before);
  }
  files.edit("roads.json", "[\n", '[\n  {"points": []},\n  {"points": [[1, 1]]},\n');
  for (let i = 0; i < 2; ++i) assert.equal((await setRoad(0, () => [])).status, 200);
  assert.equal(files.read("roads.json"), before);
  let state = { serial: 0 };
  do state = JSON.parse((await ask(address, `/state?${state.serial}`)).text);
  while (state.errors.length > 0);
});

test("a curve's key changes alone, and formulas and comments stay", async (t) => {
  const { files, describe, post } = await served(t);
  const fileWith = (items) =>
    `let waist = 0.6\nlet tip = [1, 0]\nflower F {\n${items}}\nflower Heir : F {}\n`;
  const edited = async (written, edit, name = "F") => {
    files.write("world.way", fileWith(`  outline = ${written}\n`));
    const rule = (await describe()).rules.find((each) => each.name === name).id;
    return post("/curve", { rule, property: "outline", was: written, ...edit });
  };
  const even = "curve([0.20, waist, 1, waist / 2])";
  const lines = "curve([\n    [0, 20%] // base\n    [0.5, 1] // belly\n    tip\n  ])";
  for (const [written, edit, wanted] of [
    [even, { index: 2, key: [2 / 3, 0.8] }, "curve([0.20, waist, 0.8, waist / 2])"],
    [
      even,
      { index: 2, key: [0.8, 1] },
      "curve([[0, 0.20], [0.333333, waist], [0.8, 1], [1, waist / 2]])",
    ],
    [even, { index: 2, key: null }, "curve([[0, 0.20], [0.333333, waist], [1, waist / 2]])"],
    ["curve([-0.1, waist])", { index: 0, key: [0, 0.3] }, "curve([0.3, waist])"],
    ["curve([0, waist])", { index: 1, key: [0.5, 1], is_new: true }, "curve([0, 1, waist])"],
    [lines, { index: 0, key: [0, 0.35] }, lines.replace("20%", "35%")],
    [lines, { index: 1, key: null }, lines.replace("[0.5, 1] ", "")],
    [
      lines,
      { index: 1, key: [0.2, 0.9], is_new: true },
      lines.replace("base", "base\n    [0.2, 0.9]"),
    ],
  ]) {
    assert.equal((await edited(written, edit)).text, JSON.stringify({ text: wanted }));
    assert.equal(files.read("world.way"), fileWith(`  outline = ${wanted}\n`));
  }
  for (const [written, edit] of [
    [even, { index: 1, key: [1 / 3, 0.5] }],
    [even, { index: 1, key: null }],
    [lines, { index: 2, key: [1, 0.5] }],
    ["curve(tip)", { index: 0, key: [0, 0.5] }],
    ["if waist > 0 then curve([0, 1]) else curve([1, 0])", { index: 0, key: [0, 0.5] }],
  ]) {
    assert.match((await edited(written, edit)).text, /is a formula/);
    assert.equal(files.read("world.way"), fileWith(`  outline = ${written}\n`));
  }
  await edited(even, { index: 0, key: [0, 0.5] }, "Heir");
  assert.equal(
    files.read("world.way"),
    fileWith(`  outline = ${even}\n`).replace("{}", "{ outline = curve([0.5, 0.6, 1, 0.3]) }"),
  );

  files.write("world.way", fileWith(`  outline = ${lines}\n`));
  const rule = (await describe()).rules.find(({ name }) => name === "F").id;
  const whole = { rule, property: "outline", was: lines, text: "curve([1])" };
  assert.match((await post("/property", whole)).text, /has comments/);
});

test("a new property goes after the others, and never into a comment", async (t) => {
  const { files, describe, post } = await served(t);
  for (const [body, wanted] of [
    ["{}", "{ lanes = 4 }"],
    ["{ max_cut = 2m }", "{ max_cut = 2m, lanes = 4 }"],
    ["{ max_cut = 2m // deep\n, }", "{ max_cut = 2m // deep\n, lanes = 4 }"],
    ["{ // none\n\t}", "{ // none\n\t  lanes = 4\n\t}"],
  ]) {
    files.write("world.way", `road R ${body}`);
    const [{ id, properties }] = (await describe()).rules;
    const was = properties.find(({ name }) => name === "lanes").text;
    await post("/property", { rule: id, property: "lanes", was, text: "4" });
    assert.equal(files.read("world.way"), `road R ${wanted}`);
  }
});

test("a rule without a name is not mistaken for one that was typed before it", async (t) => {
  const { files, described, post } = await served(t);
  const { id, version } = described.rules.find(({ kind }) => kind === "scatter");
  const set = (was, text) =>
    post("/property", { rule: id, version, property: "spacing", was, text });
  assert.equal((await set("8m", "9m")).status, 200);
  assert.equal((await set("9m", "10m")).status, 200);
  files.edit("world.way", "scatter = [", "scatter = [scatter { species = [Bloom], spacing = 10m }");
  const before = files.read("world.way");
  assert.match((await set("10m", "11m")).text, /has changed on the disk/);
  assert.equal(files.read("world.way"), before);
});

test("an undo is refused if the rules would no longer compile", async (t) => {
  const { files, post, lane } = await served(t, (files) => {
    files.write("sizes.way", "fn narrow() = 3m");
    files.edit("world.way", "lane_width = 3m", "lane_width = narrow()");
    files.edit("world.way", "import", 'import "./sizes"\nimport');
  });
  await post("/property", { rule: lane, property: "lane_width", was: "narrow()", text: "4m" });
  files.write("sizes.way", "");
  assert.match((await post("/undo", {})).text, /`narrow`/);
  assert.match(files.read("world.way"), /lane_width = 4m/);
});
