import assert from "node:assert/strict";
import { test } from "node:test";
import { pageWith, project } from "./support.js";

const measure = `
  import { Box3 } from "three";
  import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
  globalThis.measure = async (file) => {
    const { scene } = await new GLTFLoader().loadAsync(file);
    let triangles = 0;
    const ground = new Box3();
    scene.updateMatrixWorld();
    scene.traverse((object) => {
      if (object.isMesh) triangles += (object.geometry.index.count / 3) * (object.isInstancedMesh ? object.count : 1);
      if (object.userData.role === "terrain") ground.expandByObject(object, true);
    });
    return { triangles, ground: [ground.min.x, -ground.max.z, ground.max.x, -ground.min.z] };
  };`;

test("three.js finds the manifest's triangles and bounds in each chunk", async (t) => {
  const files = project(t);
  const page = await pageWith(t, files.folder, measure);

  for (const target of ["any", "web"]) {
    files.run("build", "world.way", "-o", target, "--target", target);
    const { chunks, counts } = JSON.parse(files.read(`${target}/manifest.json`));
    assert.ok(counts.flower.objects > 1000);
    for (const { file, triangles } of chunks) {
      const found = await page.evaluate((path) => globalThis.measure(path), `${target}/${file}`);
      const [west, south] = file.match(/\d+/g).map((number) => 256 * number);
      assert.deepEqual(
        { ...found, ground: found.ground.map((metres) => metres + 0) },
        { triangles, ground: [west, south, Math.min(west + 256, 600), Math.min(south + 256, 400)] },
      );
    }
  }
});
