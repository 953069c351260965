import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import lsp from "vscode-languageserver-protocol/node.js";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { program, project, root } from "./support.js";

/** A `‸` in a text marks where the cursor is. */
async function editor(t) {
  const files = project(t);
  const server = files.start("lsp", "--stdio");
  const client = lsp.createProtocolConnection(server.stdout, server.stdin);
  const diagnostics = new Map();
  client.onNotification(lsp.PublishDiagnosticsNotification.type, (params) =>
    diagnostics.set(params.uri, params.diagnostics),
  );
  client.listen();
  await client.sendRequest(lsp.InitializeRequest.type, {
    processId: null,
    rootUri: null,
    capabilities: {},
  });
  const uriOf = (name) => pathToFileURL(`${files.folder}/${name}`).href;
  const opened = new Set();
  async function type(marked, name = "straße 1.way") {
    const [uri, text] = [uriOf(name), marked.replace("‸", "")];
    const lines = marked.split("‸")[0].split("\n");
    if (opened.has(uri))
      await client.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
        textDocument: { uri, version: 2 },
        contentChanges: [{ text }],
      });
    else
      await client.sendNotification(lsp.DidOpenTextDocumentNotification.type, {
        textDocument: { uri, languageId: "way", version: 1, text },
      });
    opened.add(uri);
    const params = {
      textDocument: { uri },
      position: { line: lines.length - 1, character: lines.at(-1).length },
    };
    const ask = (method, more) =>
      client.sendRequest(`textDocument/${method}`, { ...params, ...more });
    return {
      ask,
      labels: (await ask("completion")).map(({ label }) => label),
      diagnostics: () => diagnostics.get(uri),
    };
  }
  return { files, client, server, type, uriOf };
}

const range = (line, from, to) => ({
  start: { line, character: from },
  end: { line, character: to },
});

test("mistakes come as they are typed, in UTF-16 columns, and from unsaved imports", async (t) => {
  const { type } = await editor(t);
  const [mistake] = (await type('// é\r\nroute Größe { id = "🌼", widht = 3m }')).diagnostics();
  assert.deepEqual(mistake.range, range(1, 25, 30));
  assert.match(mistake.message, /did you mean `width`/);
  await type("road Base {}", "base.way");
  const child = await type('import "./base.way"\nroad Child : Base {}');
  assert.deepEqual(child.diagnostics(), []);
  await type("road Other {}", "base.way");
  assert.match(child.diagnostics()[0].message, /`Base` is not a known/);
});

test("half-typed lines are completed", async (t) => {
  const { type } = await editor(t);
  for (const [text, wanted, unwanted] of [
    ['import "roads"\nroad Über : Rural {\n  rail‸', "rail_drop", "petals"],
    ["flower F {\n  petals = \n  le‸\n}", "length", "lanes"],
    ["road R { bridge = if span.‸ }", "clearance", "lanes"],
    ["road R { markings = [marking { ‸ }] }", "dash", "petals"],
    ['import "roads" as lib\nroad R : lib.‸', "Highway", "lanes"],
    ["road A {}\nroad R { lanes = A.‸", "lane_width", "clearance"],
    ["fn twice(größe) = 2 * grö‸", "größe", "lanes"],
    ["terrain T { height = smooth‸", "smoothstep", "lanes"],
    ["‸", "flower", "lanes"],
  ]) {
    const { labels } = await type(text);
    assert.ok(labels.includes(wanted) && !labels.includes(unwanted), text);
  }
});

test("every prefix of a file can be asked about", async (t) => {
  const { files, type } = await editor(t);
  const whole = files.read("world.way").replaceAll("Lane", "Straße");
  for (let length = 120; length < whole.length; length += 7) {
    const { ask, labels } = await type(`${whole.slice(0, length)}‸`);
    assert.ok(labels.length > 0, whole.slice(0, length));
    for (const method of ["hover", "definition", "formatting", "documentColor"]) await ask(method);
  }
});

test("hover gives units and documentation, and definitions lead into shipped files", async (t) => {
  const { type, uriOf } = await editor(t);
  const property = await type('import "roads"\nroad R : Rural { lane_w‸idth = 300cm }');
  const { value } = (await property.ask("hover")).contents;
  assert.match(
    value,
    /param lane_width: length = 3.5m in 0.5m \.\. 10m[^]*The width of each lane[^]*a length: `3m`/,
  );
  const {
    uri,
    range: { start },
  } = await property.ask("definition");
  assert.match(
    readFileSync(fileURLToPath(uri), "utf8").split("\n")[start.line].slice(start.character),
    /^lane_width: length = 3.5m/,
  );
  assert.match(
    (await (await type("terrain T { height = 1m * no‸ise(scale: 9m) }")).ask("hover")).contents
      .value,
    /Smooth noise/,
  );
  const local = await type("let höhe = 1m\nlet all = [for höhe in [2m]: h‸öhe]");
  assert.deepEqual(await local.ask("definition"), {
    uri: uriOf("straße 1.way"),
    range: range(1, 15, 19),
  });
});

test("it formats, shows colours, and stops when told", async (t) => {
  const { client, server, type } = await editor(t);
  const { ask } = await type("material Grün{colour=#00ff33}");
  assert.equal((await ask("formatting"))[0].newText, "material Grün { colour = #00ff33 }\n");
  const [swatch] = await ask("documentColor");
  assert.deepEqual(swatch, {
    range: range(0, 21, 28),
    color: { red: 0, green: 1, blue: 0.2, alpha: 1 },
  });
  assert.deepEqual(await ask("colorPresentation", swatch), [{ label: "#00ff33" }]);
  await assert.rejects(ask("rename"), { code: lsp.ErrorCodes.MethodNotFound });
  await client.sendRequest(lsp.ShutdownRequest.type);
  await client.sendNotification(lsp.ExitNotification.type);
  assert.equal(await new Promise((resolve) => server.on("exit", resolve)), 0);
});

/** Sends the messages, in any order that a client library would forbid too, and gives all answers. */
function session(files, messages) {
  const input = messages
    .map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }))
    .map((text) => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`)
    .join("");
  const { stdout, status } = spawnSync(program, ["lsp"], { input, cwd: files.folder });
  const texts = String(stdout).split(/Content-Length: \d+\r\n\r\n/);
  return { status, answers: texts.slice(1).map((text) => JSON.parse(text)) };
}

const [initialize, shutdown] = ["initialize", "shutdown"].map((method) => ({ id: method, method }));
const exit = { method: "exit" };
const about = (uri, method, params, more) => ({
  method: `textDocument/${method}`,
  params: { textDocument: { uri }, ...params },
  ...more,
});
const didOpen = (uri, text) => about(uri, "didOpen", { textDocument: { uri, text } });

test("it serves only between initialize and shutdown, and its status tells which came", (t) => {
  const files = project(t);
  const open = didOpen("untitled:1", "road R {}");
  const ask = about("untitled:1", "documentColor", {}, { id: 0 });
  const { ServerNotInitialized: early, InvalidRequest: invalid } = lsp.ErrorCodes;
  for (const [messages, wanted, status] of [
    [[ask, open, initialize, ask, shutdown, exit], [early, "initialize", 0, "shutdown"], 0],
    [
      [initialize, shutdown, open, ask, shutdown, initialize, exit],
      ["initialize", "shutdown", invalid, invalid, invalid],
      0,
    ],
    [
      [initialize, initialize, { id: 1 }, { id: 2, result: 3 }, exit, ask],
      ["initialize", invalid, invalid],
      1,
    ],
    [[shutdown, exit], [early], 1],
    [[exit], [], 1],
    [[initialize], ["initialize"], 1],
  ]) {
    const got = session(files, messages);
    const answers = got.answers.map(({ id, error, method }) => error?.code ?? id ?? method);
    assert.deepEqual([answers, got.status], [wanted, status]);
  }
});

test("each way to spell a file's address leads to that file", (t) => {
  const files = project(t);
  files.write("bäse #1.way", "road Base {}");
  const plain = `${files.folder}/bäse%20%231.way`;
  const encoded = pathToFileURL(`${files.folder}/bäse #1.way`).pathname;
  for (const start of ["file:", "file://", "FILE://LocalHost", `file://${hostname()}`]) {
    for (const base of [
      start + plain,
      start + encoded.toLowerCase().replace(/.*\//, `${files.folder}/`),
    ]) {
      const child = `${start}${files.folder}/child.way`;
      const position = { line: 1, character: 14 };
      const { answers } = session(files, [
        initialize,
        didOpen(base, "\nroad Typed {}"),
        didOpen(child, 'import "./bäse #1.way"\nroad Child : Typed {}'),
        about(
          pathToFileURL(`${files.folder}/child.way`).href,
          "definition",
          { position },
          { id: 1 },
        ),
      ]);
      assert.deepEqual(answers[2].params, { uri: child, diagnostics: [] });
      assert.deepEqual(answers[3].result, { uri: base, range: range(1, 5, 10) });
    }
  }
});

test("a document that is no file is served under its own address", (t) => {
  const files = project(t);
  for (const uri of ["untitled:Untitled-1", `git:/a/../world.way?${"x".repeat(300)}`]) {
    const { answers } = session(files, [
      initialize,
      didOpen(uri, "let a = 1\nlet b = a"),
      about(uri, "definition", { position: { line: 1, character: 8 } }, { id: 1 }),
    ]);
    assert.deepEqual(answers[2].result, { uri, range: range(0, 4, 5) });
  }
});

test("the changes of one message apply in turn, with any line ends", (t) => {
  const files = project(t);
  const uri = "untitled:1";
  for (const [contentChanges, wanted] of [
    [[], "let a = 1\n"],
    [[{ text: "let b = 2" }, { text: "let c = 3" }], "let c = 3\n"],
    [
      [
        { text: 'let a = "🌼x"\r\nlet b = 2\r\n' },
        { range: range(0, 11, 12), text: "yz" },
        { range: range(1, 99, 99), text: "0" },
        { range: range(0, 4, 5), text: "z = 0\r\nlet a" },
        { range: range(2, 4, 5), text: "c" },
      ],
      'let z = 0\r\nlet a = "🌼yz"\r\nlet c = 20\r\n',
    ],
    [
      [
        { text: "let a = 1\rlet b = 2" },
        { range: range(1, 8, 9), text: "5" },
        { range: { start: { line: 0, character: 9 }, end: { line: 1, character: 0 } }, text: "\n" },
      ],
      "let a = 1\nlet b = 5\n",
    ],
  ]) {
    const { answers } = session(files, [
      initialize,
      didOpen(uri, "let a = 1"),
      about(uri, "didChange", { contentChanges }),
      about(uri, "formatting", {}, { id: 1 }),
    ]);
    assert.equal(answers.at(-1).result[0].newText, wanted);
  }
});

test("Neovim, set up as the manual says, shows a mistake where it is", (t) => {
  const files = project(t);
  files.write(
    "init.lua",
    /```lua\n([^]*?)```/.exec(readFileSync(`${root}/docs/editing.md`, "utf8"))[1],
  );
  files.write("a.way", 'route Größe { id = "🌼", widht = 3m }');
  const report =
    "lua vim.wait(20000, function() return #vim.diagnostic.get(0) > 0 end); io.write(vim.diagnostic.get(0)[1].col)";
  const env = { ...process.env, PATH: `${root}/build:${process.env.PATH}`, HOME: files.folder };
  const byte = execFileSync(
    "nvim",
    ["--headless", "-n", "-u", "init.lua", "a.way", "-c", report, "-c", "qa!"],
    { cwd: files.folder, env, encoding: "utf8" },
  );
  assert.equal(Number(byte), Buffer.from(files.read("a.way")).indexOf("widht"));
});

test("the TextMate grammar tells the parts of a line apart", async () => {
  await oniguruma.loadWASM(readFileSync(`${root}/node_modules/vscode-oniguruma/release/onig.wasm`));
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () =>
      JSON.parse(readFileSync(`${root}/editors/vscode/way.tmLanguage.json`, "utf8")),
  }).loadGrammar("source.way");
  const line = 'road Weg : Rural { width = if a then max(2.5m) else "//" } // x';
  const scopes = Object.fromEntries(
    grammar
      .tokenizeLine(line, null)
      .tokens.map((token) => [
        line.slice(token.startIndex, token.endIndex),
        token.scopes.at(-1).split(".").slice(0, 2).join("."),
      ]),
  );
  const expected = {
    road: "storage.type",
    Weg: "entity.name",
    width: "variable.other",
    if: "keyword.control",
    max: "entity.name",
    2.5: "constant.numeric",
    m: "keyword.other",
    '"//"': "string.quoted",
    "// x": "comment.line",
  };
  assert.deepEqual(scopes, { ...scopes, ...expected });
});
