import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Pair, Triple } from "./server";

export function fromMap([east, north, up]: Triple): THREE.Vector3 {
  return new THREE.Vector3(east, up, -north);
}

export function toMap({ x, y, z }: THREE.Vector3): Triple {
  return [x, -z, y];
}

const sunward = new THREE.Vector3(-0.5, 0.75, 0.45);

/** The scene, its light and its camera. It draws only when something has changed. */
export class Viewer {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(45);
  readonly controls: OrbitControls;
  readonly afterDrawing: (() => void)[] = [];
  private readonly renderer: THREE.WebGLRenderer;
  private readonly sun = new THREE.DirectionalLight(0xfff4e0, 2.4);
  private readonly bounds = new THREE.Box3();
  private isDue = false;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(2048);
    this.scene.background = new THREE.Color(0xb9d2ea);
    this.scene.add(this.sun, this.sun.target, new THREE.HemisphereLight(0xd6e6ff, 0x8a8468, 1.3));
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.screenSpacePanning = false;
    this.controls.addEventListener("change", () => {
      this.redraw();
    });
    new ResizeObserver(() => {
      this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
      this.renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      this.redraw();
    }).observe(canvas);
  }

  /** The camera moves only for the first world that it sees. */
  setBounds([low, high]: [Triple, Triple]): void {
    const isFirst = this.bounds.isEmpty();
    this.bounds.setFromPoints([fromMap(low), fromMap(high)]);
    if (isFirst) this.frame();
  }

  frame(): void {
    const { center, radius } = this.bounds.getBoundingSphere(new THREE.Sphere());
    const size = this.bounds.getSize(new THREE.Vector3());
    const distance = radius * (size.y > size.x / 2 ? 2.6 : 2.4);
    this.controls.target.copy(center);
    this.camera.position.set(-0.25, 0.62, 0.75).multiplyScalar(distance).add(center);
    this.controls.update();
  }

  redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.draw();
    });
  }

  rayThrough(event: MouseEvent): THREE.Raycaster {
    const box = this.canvas.getBoundingClientRect();
    const ray = new THREE.Raycaster();
    ray.setFromCamera(
      new THREE.Vector2(
        ((event.clientX - box.left) / box.width) * 2 - 1,
        1 - ((event.clientY - box.top) / box.height) * 2,
      ),
      this.camera,
    );
    return ray;
  }

  /** In the canvas's pixels; nothing if it is behind the camera. */
  onScreen(place: Triple): Pair | undefined {
    const { x, y, z } = fromMap(place).project(this.camera);
    return z < 1
      ? [((x + 1) / 2) * this.canvas.clientWidth, ((1 - y) / 2) * this.canvas.clientHeight]
      : undefined;
  }

  /** Depth and shadows have few bits, so both follow the size of what is looked at. */
  private draw(): void {
    const { camera, sun, canvas } = this;
    const distance = camera.position.distanceTo(this.controls.target);
    const span = this.bounds.getSize(new THREE.Vector3()).length();
    camera.aspect = canvas.clientWidth / canvas.clientHeight;
    camera.near = distance / 50;
    camera.far = 4 * distance + 2 * span;
    camera.updateProjectionMatrix();

    const reach = Math.min(1.5 * distance + span / 20, span);
    sun.target.position.copy(this.controls.target);
    sun.position.copy(this.controls.target).addScaledVector(sunward, 2 * reach);
    sun.shadow.normalBias = reach / 700;
    Object.assign(sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 4 * reach,
    });
    sun.shadow.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, camera);
    for (const follow of this.afterDrawing) follow();
  }
}
