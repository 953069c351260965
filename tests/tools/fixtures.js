import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { program, project } from "./support.js";

/**
 * An empty project that `fill` and `shell` work in. It is their home and temporary folder too, so
 * that `snapshot` sees what goes there.
 */
export function workshop(test) {
  const files = project(test);
  const path = (name) => join(files.folder, name);
  for (const name of fs.readdirSync(files.folder)) fs.rmSync(path(name), { recursive: true });
  const env = {
    ...process.env,
    PATH: `${dirname(program)}:${process.env.PATH}`,
    HOME: files.folder,
    TMPDIR: files.folder,
    XDG_CACHE_HOME: path(".cache"),
  };
  const attempt = (script) =>
    spawnSync("bash", ["-eo", "pipefail", "-c", script], {
      cwd: files.folder,
      env,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
  return {
    ...files,
    path,
    attempt,
    /** Gives all that the script printed, and throws if it fails. */
    shell(script) {
      const { status, stdout, stderr } = attempt(script);
      if (status !== 0) throw new Error(`${script}\nended with ${status}:\n${stdout}${stderr}`);
      return stdout + stderr;
    },
    /** Each file is its contents, or a function that makes it at a path. */
    fill(contents) {
      for (const [name, content] of Object.entries(contents)) {
        fs.mkdirSync(dirname(path(name)), { recursive: true });
        if (typeof content === "function") content(path(name));
        else fs.writeFileSync(path(name), content);
      }
    },
    /** Changes when anything is made, removed or written, other than under the names given. */
    snapshot(...apartFrom) {
      const found = {};
      const visit = (name) => {
        if (apartFrom.includes(name)) return;
        const status = fs.lstatSync(path(name), { bigint: true });
        found[name] = status.isDirectory() ? "folder" : `${status.size} ${status.ctimeNs}`;
        if (status.isDirectory())
          for (const child of fs.readdirSync(path(name))) visit(join(name, child));
      };
      visit(".");
      return found;
    },
  };
}

/** A grey PNG, whose pixels need not be as many as it claims. */
export function png(side = 1, deflated = deflateSync(Buffer.alloc(2))) {
  const number = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, ...parts) => {
    const bytes = Buffer.concat([Buffer.from(type), ...parts]);
    return [number(bytes.length - 4), bytes, number(crc32(bytes))];
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...chunk("IHDR", number(side), number(side), Buffer.of(8, 0, 0, 0, 0)),
    ...chunk("IDAT", deflated),
    ...chunk("IEND"),
  ]);
}

export function glb(json, binary = Buffer.alloc(4)) {
  const numbers = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const chunk = (type, bytes, filler) => {
    const padding = Buffer.alloc(-bytes.length & 3, filler);
    return [numbers(bytes.length + padding.length), Buffer.from(type), bytes, padding];
  };
  const body = Buffer.concat([
    ...chunk("JSON", Buffer.from(json), " "),
    ...chunk("BIN\0", binary, 0),
  ]);
  return Buffer.concat([Buffer.from("glTF"), numbers(2, 12 + body.length), body]);
}

/** Throws unless the JSON is well-formed UTF-8. */
export function readGlb(path) {
  const bytes = fs.readFileSync(path);
  const end = 20 + bytes.readUInt32LE(12);
  const text = new globalThis.TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(20, end));
  return { json: JSON.parse(text), binary: bytes.subarray(end + 8) };
}

/** A model with a textured slab, 8 m wide and 6 m long, in a node of each name. */
export function kit(nodes, { material = "stone", image = {} } = {}) {
  const corners = [-4, -1, 0, 4, -1, 0, 4, -1, -6, -4, -1, 0, 4, -1, -6, -4, -1, -6];
  const uvs = [0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1];
  const floats = Buffer.from(Float32Array.of(...corners, ...uvs).buffer);
  const picture = png();
  const json = {
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: nodes.map((_, index) => index) }],
    nodes: nodes.map((name) => ({ name, mesh: 0 })),
    meshes: [
      { name: nodes[0], primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] },
    ],
    materials: [{ name: material, pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [image.uri ? image : { bufferView: 1, mimeType: "image/png", ...image }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 6, type: "VEC3" },
      {
        bufferView: 0,
        byteOffset: 4 * corners.length,
        componentType: 5126,
        count: 6,
        type: "VEC2",
      },
    ],
    bufferViews: [
      { buffer: 0, byteLength: floats.length },
      { buffer: 0, byteOffset: floats.length, byteLength: picture.length },
    ],
    buffers: [{ byteLength: floats.length + picture.length }],
  };
  return glb(JSON.stringify(json), Buffer.concat([floats, picture]));
}
