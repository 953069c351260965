import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import playwright from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = process.env.WAYSIDE_PROGRAM ?? join(root, "build/wayside");

/** A new project in a folder of its own, which goes when the test ends. */
export function project(test) {
  const folder = fs.mkdtempSync(join(tmpdir(), "wayside-test-"));
  const options = { cwd: folder, env: { ...process.env, XDG_CACHE_HOME: join(folder, ".cache") } };
  const children = [];
  test.after(async () => {
    for (const child of children) if (child.kill()) await once(child, "exit");
    fs.rmSync(folder, { recursive: true });
  });
  const self = {
    folder,
    read: (name) => fs.readFileSync(join(folder, name), "utf8"),
    write: (name, text) => fs.writeFileSync(join(folder, name), text),
    edit: (name, from, to) => self.write(name, self.read(name).replace(from, to)),
    run: (...words) => execFileSync(program, words, { ...options, encoding: "utf8" }),
    start: (...words) => children[children.push(spawn(program, words, options)) - 1],
    /** Gives the address. */
    preview: async (...words) =>
      String((await once(self.start("preview", ...words).stdout, "data"))[0]).trim(),
  };
  self.run("new", ".");
  return self;
}

export function chromium() {
  return {
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader"],
  };
}

/** An empty page in Chromium that has run a script, and can fetch the files of a folder. */
export async function pageWith(test, folder, contents) {
  const browser = await playwright.chromium.launch(chromium());
  test.after(() => browser.close());
  const page = await browser.newPage();
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(
      pathname === "/" ? { contentType: "text/html", body: "" } : { path: folder + pathname },
    );
  });
  await page.goto("http://localhost/");
  const bundle = buildSync({ stdin: { contents, resolveDir: root }, bundle: true, write: false });
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  return page;
}
