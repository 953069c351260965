import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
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

async function served(t) {
  const files = project(t);
  const address = await files.preview("world.way");
  await ask(address, "/state?0");
  const described = JSON.parse((await ask(address, "/project")).text);
  const post = (path, body, origin = new URL(address).origin) => ask(address, path, { origin }, body);
  return {
    files,
    address,
    described,
    post,
    lane: described.rules.find(({ name }) => name === "Lane").id,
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
