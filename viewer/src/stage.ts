import { PerspectiveCamera, Scene, Vector2, Vector3, WebGLRenderer } from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls.js";
import { el, prefersStillness } from "./dom";

const flightTime = 350;

/** A 3D view with z up, which draws only when something has changed. */
export class Stage {
  readonly element = el("div", "stage");
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(35);
  readonly renderer: WebGLRenderer | undefined;

  /** How far the scene reaches from what the camera looks at. */
  reach = 100;
  /** Called with the place of a click that was not a drag, from -1 to 1 across the view. */
  onPick: (place: Vector2) => void = () => undefined;
  onDraw: () => void = () => undefined;

  private readonly controls: OrbitControls;
  private flight: ((now: number) => void) | undefined;
  private asked = false;

  constructor() {
    const canvas = el("canvas", { role: "img", ariaLabel: "3D view" });
    this.element.append(canvas);
    try {
      this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    } catch {
      this.element.append(el("p", "opening", "This browser has no WebGL, which the 3D view needs."));
    }
    this.camera.up.set(0, 0, 1);
    this.camera.position.set(1, -1.4, 0.9);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", () => this.redraw());
    this.controls.addEventListener("start", () => (this.flight = undefined));
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(this.element);
    this.watchClicks(canvas);
  }

  get target(): Vector3 {
    return this.controls.target;
  }

  /** Fills the view with a ball, seen from `direction` or else from the present side. */
  frame(centre: Vector3, radius: number, direction?: Vector3, atOnce = false): void {
    const aspect = this.element.clientWidth / this.element.clientHeight || 1;
    const halfAngle = Math.atan(Math.tan((this.camera.fov * Math.PI) / 360) * Math.min(1, aspect));
    const fromTarget = this.target.clone();
    const fromOffset = this.camera.position.clone().sub(this.target);
    const offset = (direction ?? fromOffset).clone().setLength(radius / Math.sin(halfAngle));
    const still = atOnce || !this.element.dataset.target || prefersStillness();
    const start = performance.now();
    const goal = centre.clone();
    this.flight = (now) => {
      const time = still ? 1 : Math.min(1, Math.max(0, now - start) / flightTime);
      const share = time * time * (3 - 2 * time);
      this.target.lerpVectors(fromTarget, goal, share);
      this.camera.position.lerpVectors(fromOffset, offset, share).add(this.target);
      if (time === 1) this.flight = undefined;
    };
    if (still) this.flight(start);
    this.redraw();
  }

  /** Moves the camera along with what it looks at. */
  shift(by: Vector3): void {
    this.target.add(by);
    this.camera.position.add(by);
  }

  /** Where a point appears, in pixels from the view's top left corner; nothing if it is behind the camera. */
  toPixels(point: Vector3): Vector2 | undefined {
    const seen = point.clone().applyMatrix4(this.camera.matrixWorldInverse);
    if (seen.z >= 0) return undefined;
    seen.applyMatrix4(this.camera.projectionMatrix);
    return this.placeToPixels(new Vector2(seen.x, seen.y));
  }

  placeToPixels(place: Vector2): Vector2 {
    return new Vector2(((1 + place.x) * this.element.clientWidth) / 2, ((1 - place.y) * this.element.clientHeight) / 2);
  }

  redraw(): void {
    if (this.asked) return;
    this.asked = true;
    this.element.ariaBusy = "true";
    requestAnimationFrame((now) => this.draw(now));
  }

  private draw(now: number): void {
    this.flight?.(now);
    this.controls.update();
    this.asked = false;
    this.element.ariaBusy = "false";
    const { clientWidth: width, clientHeight: height } = this.element;
    const distance = this.camera.position.distanceTo(this.target);
    this.camera.aspect = width / height || 1;
    this.camera.near = distance / 50;
    this.camera.far = distance + 2 * Math.max(this.reach, distance);
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
    this.onDraw();
    const size = new Vector2(width, height).multiplyScalar(Math.min(devicePixelRatio, 2)).floor();
    if (this.renderer?.getSize(new Vector2()).equals(size) === false) this.renderer.setSize(size.x, size.y, false);
    this.renderer?.render(this.scene, this.camera);
    this.element.dataset.target = this.target.toArray().join(" ");
    this.element.dataset.distance = String(distance);
    if (this.flight) this.redraw();
  }

  private watchClicks(canvas: HTMLCanvasElement): void {
    const down = new Vector2();
    canvas.addEventListener("pointerdown", (event) => down.set(event.offsetX, event.offsetY));
    canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
      if (down.distanceTo(new Vector2(x, y)) > 4) return;
      this.onPick(new Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight));
    });
  }
}
