import assert from "node:assert/strict";
import { after, test } from "node:test";
import playwright from "playwright-core";
import { chromium, project, root } from "./support.js";

const browser = await playwright.chromium.launch(chromium());
after(() => browser.close());

/** With WAYSIDE_SCREENSHOTS set to a folder, each `look` is also kept there. */
async function open(t, files, ...words) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
  const address = await files.preview(...words);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => assert.fail(error));
  t.after(() => page.close());
  await page.goto(address);
  const serial = () => page.evaluate(() => document.body.dataset.serial);
  await page.waitForFunction(() => document.body.dataset.serial);
  return {
    page,
    requests,
    address,
    /** Does something, and waits until the page shows the build that follows. */
    async rebuilt(act) {
      const before = await serial();
      await act();
      await page.waitForFunction((known) => document.body.dataset.serial !== known, before);
    },
    async look(name) {
      const folder = process.env.WAYSIDE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: `${folder}/${name}.png` });
      return page.screenshot({ clip: { x: 0, y: 320, width: 860, height: 340 } });
    },
    async drag(locator, dx, dy) {
      // A handle that is drawn anew between being found and being measured has no box.
      let box = null;
      while (box === null) box = await locator.boundingBox();
      const { x, y, width, height } = box;
      await page.mouse.move(x + width / 2, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 3 });
      await page.mouse.up();
    },
  };
}

function bare(t) {
  const files = project(t);
  files.edit("world.way", "spacing = 1m", "spacing = 8m");
  return files;
}

function changedLines(before, now) {
  assert.equal(before.split("\n").length, now.split("\n").length);
  return now.split("\n").filter((line, i) => line !== before.split("\n")[i]);
}

test("a save changes the mesh, and a mistake shows over the last good world", async (t) => {
  const files = bare(t);
  const { page, requests, address, rebuilt, look } = await open(t, files, "world.way");
  await page.mouse.move(400, 400);
  await page.mouse.wheel(0, -400);
  const first = await look("start");
  const picked = async () => (await page.mouse.click(300, 430), page.innerText("#picked"));
  const place = await picked();
  assert.match(place, /^\w+ · (terrain|road)/);
  await rebuilt(() => files.edit("world.way", "depth = 30m", "depth = 60m"));
  const deeper = await look("saved");
  assert.notDeepEqual(deeper, first);

  await rebuilt(() => files.edit("world.way", "lane_width = 3m", "lane_widht = 3m"));
  assert.match(
    await page.innerText("#errors"),
    /world.way:17:3: error.*\n.*lane_widht = 3m\n.*\n.*did you mean `lane_width`/,
  );
  assert.deepEqual(await look("mistake"), deeper);
  await rebuilt(() =>
    files.write(
      "world.way",
      files.read("world.way").replace("widht", "width").replace("= 60m", "= 30m"),
    ),
  );
  assert.ok(await page.isHidden("#errors"));
  assert.equal(await picked(), place, "the camera stays");

  assert.ok(requests.every((url) => url.startsWith(address) || url.startsWith("blob:")));
  requests.length = 0;
  await rebuilt(() => files.edit("roads.json", "[540, 50]", "[545, 50]"));
  assert.deepEqual(
    requests.filter((url) => url.endsWith(".glb")).map((url) => url.split("/").at(-1)),
    ["chunk_1_0.glb", "chunk_2_0.glb"],
  );
});

test("a slider changes one line of the file", async (t) => {
  const files = bare(t);
  const before = files.read("world.way");
  const { page, rebuilt, look, drag } = await open(t, files, "world.way");
  await rebuilt(() => drag(page.getByLabel("depth", { exact: true }), 30, 0));
  // It saves several times on the way.
  while (!/depth = 6/.test(files.read("world.way"))) await page.waitForTimeout(20);
  assert.match(
    changedLines(before, files.read("world.way")).join("\n"),
    /^ {2}param depth = 6\d(\.\d)?m in 0m \.\. 80m$/,
  );
  await look("slider");
  await page.mouse.click(430, 450);
  assert.match(await page.innerText("#picked"), /^Valley · terrain/);
  await Promise.all([page.waitForResponse("**/undo"), page.click("#undo")]);
  assert.equal(files.read("world.way"), before);
});

test("a flower's curve can be dragged, and it shuffles", async (t) => {
  const files = bare(t);
  const before = files.read("world.way");
  const { page, address, rebuilt, look, drag } = await open(t, files, "world.way", "Bloom");
  let asked;
  page.on("request", (request) => (asked = request.postDataJSON()?.seed ?? asked));
  await rebuilt(() => drag(page.locator(".curve circle").nth(1), 0, 30));
  assert.match(
    changedLines(before, files.read("world.way")).join("\n"),
    /^ {2}outline = curve\(\[0.15, 0.3\d?, 1, 0.9\]\)$/,
  );
  const first = await look("flower");
  await page.click("#shuffle");
  await page.waitForFunction(() => Number(document.getElementById("seed").value) >= 2);
  await page.click("#back");
  assert.equal(await page.getAttribute("#shuffle", "aria-pressed"), "false");
  // A build that came late would write its seed over the one that is typed.
  let state;
  do state = await (await fetch(`${address}state?0`)).json();
  while (
    state.seed !== asked ||
    state.serial !== Number(await page.getAttribute("body", "data-serial"))
  );
  assert.notDeepEqual(await look("shuffled"), first);
  await page.fill("#seed", "0");
  await rebuilt(() => page.press("#seed", "Enter"));
  assert.deepEqual(await look("stepped-back"), first);
});

test("a road can be dragged, drawn and deleted, and its name stays text", async (t) => {
  const files = bare(t);
  const name = "<script>document.title = 'run'</script><img src=x>";
  files.edit("roads.json", '"main"', JSON.stringify(name));
  const before = files.read("roads.json");
  const built = () => (
    files.run("build", "world.way", "-o", "out"),
    JSON.parse(files.read("out/roads.json"))
  );
  const start = built().stretches[0].line[0];
  const { page, rebuilt, look, drag } = await open(t, files, "world.way");
  await page.click("#roads-tab");
  for (let y = 300; y < 700 && (await page.locator("#handles circle").count()) === 0; y += 12)
    await page.mouse.click(200, y);
  assert.equal(await page.innerText("#roads h3"), name);
  await rebuilt(() => drag(page.locator("#handles circle").nth(1), 0, 40));
  await rebuilt(() => drag(page.locator("#handles circle").first(), 30, 40));
  await look("handles");
  assert.ok(built().stretches[0].line[0][1] < start[1] - 20, "it has moved south in a fresh build");
  assert.equal(changedLines(before, files.read("roads.json")).length, 1);

  await page.getByText("Draw a road").click();
  await page.getByLabel("preset").selectOption("Street");
  for (const [x, y] of [
    [280, 290],
    [350, 300],
    [300, 345],
  ])
    await page.mouse.click(x, y);
  await rebuilt(() => page.getByText("Finish", { exact: true }).click());
  await page.getByLabel("width in metres").fill("9");
  await rebuilt(() => page.keyboard.press("Tab"));
  await look("drawn");
  assert.equal(built().stretches.find(({ road }) => road === "road 3").width, 9);
  await rebuilt(() => page.getByText("Delete").click());
  assert.equal(built().roads.length, 2);

  await rebuilt(() => files.edit("roads.json", '"DirtTrack"', JSON.stringify(name)));
  assert.ok((await page.innerText("#errors")).includes(`unknown preset "${name}"`));
  assert.equal(await page.locator("main script, main img, aside script, aside img").count(), 0);
});

test("a town shows its field and its graph, can be driven, and saves to its edits", async (t) => {
  const files = project(t);
  files.write("edits.json", '{"roads": []}');
  files.write(
    "town.way",
    `import "${root}/examples/town.way"
    streets Small : Town { area = [[300m, 300m], [700m, 700m]], edits = "edits.json" }
    world W { terrain = terrain { size = [1km, 1km], cell = 8m, height = 6m * noise(scale: 400m) }, roads = [Small] }`,
  );
  const { page, rebuilt, look } = await open(t, files, "town.way");
  let before = await look("town");
  for (const button of ["field", "wireframe", "drive"]) {
    await page.click(`#${button}`);
    await page.waitForLoadState("networkidle", { timeout: 700 }).catch(() => undefined);
    assert.notDeepEqual(await look(button), before, button);
    await page.click(`#${button}`);
    before = await look(`after-${button}`);
  }
  await page.selectOption("#rules select", { label: "terrain · town.way:3" });
  await page.click("#show-graph");
  await page.locator("#graph svg").getByText("ground.east", { exact: true }).waitFor();
  await look("graph");
  await page.click("#show-graph");

  await page.click("#roads-tab");
  for (let y = 330; y < 700 && (await page.locator("#handles circle").count()) === 0; y += 8)
    await page.mouse.click(430, y);
  await rebuilt(() => page.getByText("Delete").click());
  assert.equal(JSON.parse(files.read("edits.json")).roads[0].removed, true);
});

test("a save between the press and the release of a handle is kept", async (t) => {
  const files = bare(t);
  const { page, rebuilt } = await open(t, files, "world.way");
  await page.click("#roads-tab");
  await page.getByLabel(/^road/).selectOption("farm");
  await page.locator("#handles circle").last().hover({ force: true });
  await page.mouse.down();
  await rebuilt(() => files.edit("roads.json", '"DirtTrack"', '"Street", "note": "typed"'));
  const typed = files.read("roads.json");
  await page.mouse.move(600, 450, { steps: 2 });
  await page.mouse.up();
  await page.locator("#notice", { hasText: "has changed on the disk" }).waitFor();
  assert.equal(files.read("roads.json"), typed);
});

test("dragging a curve's key keeps the formulas and comments beside it", async (t) => {
  const files = bare(t);
  files.edit(
    "world.way",
    /outline = .*/,
    "let waist = 0.6\n  outline = curve([0.2, waist, // narrow\n    1, waist / 2])",
  );
  const before = files.read("world.way");
  const { page, rebuilt, drag } = await open(t, files, "world.way", "Bloom");
  const keys = page.locator(".curve").first().locator("circle");
  await drag(page.locator(".curve circle.formula").first(), 0, 20);
  await rebuilt(() => drag(keys.nth(2), 0, 30));
  assert.match(
    changedLines(before, files.read("world.way")).join("\n"),
    /^ {4}0\.\d+, waist \/ 2\]\)$/,
  );
});

test("a road that keeps the world from ever being built can be deleted", async (t) => {
  const files = bare(t);
  const before = files.read("roads.json");
  files.edit("roads.json", "[\n", '[\n  {"id": "far", "points": [[900, 900], [990, 900]]},\n');
  const { page, rebuilt } = await open(t, files, "world.way");
  assert.match(await page.innerText("#errors"), /off the terrain/);
  await page.click("#roads-tab");
  await page.getByLabel(/^road/).selectOption("far");
  await rebuilt(() => page.getByText("Delete").click());
  assert.equal(files.read("roads.json"), before);
  assert.ok(await page.isHidden("#errors"));
});
