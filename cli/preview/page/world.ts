import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Pair, Triple } from "./server";
import { fromMap, toMap, type Viewer } from "./viewer";

type Mesh = THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>;

export interface Hit {
  role: string;
  rule: string;
  material: string;
  place: Triple;
}

function labelOf(object: THREE.Object3D | null): { role: string; rule: string } {
  if (!object) return { role: "", rule: "" };
  return "role" in object.userData ? (object.userData as Hit) : labelOf(object.parent);
}

function meshesIn(root: THREE.Object3D): Mesh[] {
  return root
    .getObjectsByProperty("isMesh", true)
    .filter((object): object is Mesh => object instanceof THREE.Mesh);
}

/** The chunks on show. Only those whose hash has changed are fetched again. */
export class World {
  private readonly root = new THREE.Group();
  private readonly chunks = new Map<string, { hash: string; object: THREE.Object3D }>();
  private readonly loader = new GLTFLoader();
  private field?: THREE.LineSegments;
  private isWireframe = false;

  constructor(private readonly viewer: Viewer) {
    viewer.scene.add(this.root);
  }

  /** All chunks change at one moment, so that no half-new world is seen. */
  async update(hashes: Record<string, string>): Promise<void> {
    const changed = Object.entries(hashes).filter(
      ([name, hash]) => this.chunks.get(name)?.hash !== hash,
    );
    const loaded = await Promise.all(
      changed.map(async ([name, hash]) => ({
        name,
        hash,
        object: (await this.loader.loadAsync(`built/${name}`)).scene,
      })),
    );
    for (const [name, { hash, object }] of this.chunks) {
      if (hashes[name] === hash) continue;
      this.chunks.delete(name);
      object.removeFromParent();
      for (const mesh of meshesIn(object)) {
        for (const owned of [
          mesh.geometry,
          mesh.material,
          ...(Object.values(mesh.material) as unknown[]).filter(
            (value) => value instanceof THREE.Texture,
          ),
        ])
          owned.dispose();
        if (mesh instanceof THREE.InstancedMesh) mesh.dispose();
      }
    }
    for (const { name, hash, object } of loaded) {
      meshesIn(object).forEach((mesh) => {
        this.dress(mesh);
      });
      this.chunks.set(name, { hash, object });
      this.root.add(object);
    }
    this.root.updateMatrixWorld();
    this.viewer.redraw();
  }

  setWireframe(on: boolean): void {
    this.isWireframe = on;
    for (const mesh of meshesIn(this.root)) mesh.material.wireframe = on;
    this.viewer.redraw();
  }

  /** Each mark is a place and one arm of its cross. */
  setStreetField(marks: [...Triple, ...Pair][]): void {
    this.field?.removeFromParent().geometry.dispose();
    const ends = marks.flatMap(([east, north, up, x, y]) =>
      (
        [
          [x, y],
          [-x, -y],
          [-y, x],
          [y, -x],
        ] satisfies Pair[]
      ).map(([dx, dy]) => fromMap([east + dx, north + dy, up])),
    );
    this.field = new THREE.LineSegments(
      new THREE.BufferGeometry().setFromPoints(ends),
      new THREE.LineBasicMaterial({ depthTest: false, transparent: true }),
    );
    this.viewer.scene.add(this.field);
    this.viewer.redraw();
  }

  hitBy(ray: THREE.Raycaster, roles?: string[]): Hit | undefined {
    const meshes = meshesIn(this.root).filter(
      (mesh) => mesh.visible && (roles?.includes(labelOf(mesh).role) ?? true),
    );
    const hit = ray.intersectObjects<Mesh>(meshes, false)[0];
    return (
      hit && { ...labelOf(hit.object), material: hit.object.material.name, place: toMap(hit.point) }
    );
  }

  levelAlong({ ray }: THREE.Raycaster, height: number): Triple | undefined {
    const met = ray.intersectPlane(
      new THREE.Plane(new THREE.Vector3(0, 1, 0), -height),
      new THREE.Vector3(),
    );
    return met ? toMap(met) : undefined;
  }

  /** Where a ray meets the terrain or, off it, the level `otherwise`. */
  groundAlong(ray: THREE.Raycaster, otherwise = 0): Triple | undefined {
    return this.hitBy(ray, ["terrain"])?.place ?? this.levelAlong(ray, otherwise);
  }

  heightAt([east, north]: Pair): number {
    return (
      this.groundAlong(
        new THREE.Raycaster(fromMap([east, north, 1e5]), new THREE.Vector3(0, -1, 0)),
      )?.[2] ?? 0
    );
  }

  private dress(mesh: Mesh): void {
    const { role } = labelOf(mesh);
    mesh.visible = role !== "lod" && role !== "collider";
    mesh.receiveShadow = true;
    mesh.castShadow = !["road", "junction", "marking", "roadbed", "flower"].includes(role);
    mesh.material.wireframe = this.isWireframe;
    // Paint lies only millimetres over the paving.
    if (role === "marking")
      Object.assign(mesh.material, {
        polygonOffset: true,
        polygonOffsetFactor: -1,
        polygonOffsetUnits: -4,
      });
    if (mesh.material.map) mesh.material.map.anisotropy = 8;
  }
}
