import {
  Box3, type BufferGeometry, Color, DirectionalLight, DoubleSide, Fog, HemisphereLight, InstancedMesh, Matrix4,
  MeshLambertMaterial, Raycaster, Sphere, type Vector2, Vector3,
} from "three";
import { Stage } from "../stage";
import { ContactMarks } from "./contacts";
import { Floor } from "./floor";
import { JointMarks } from "./joints";
import { type Frame, moves, poseOf, positionOf, type Recording } from "./recording";
import { faceted, type Piece, ShapeLibrary, up } from "./shapes";

/** What the camera moves with: nothing, the middle of all that moves, or one body. */
export type Followed = "nothing" | "all" | number;

interface Batch {
  mesh: InstancedMesh<BufferGeometry, MeshLambertMaterial>;
  members: (Piece & { body: number })[];
  /** Bodies pass through sensors, so those are always translucent, as backdrops are. */
  sensors: boolean;
}

const palette = [0x4f8fe8, 0xf2a93b, 0x3fb6a0, 0x9b7be0, 0xee7f66, 0x7bb661, 0x52b7d8, 0xd879b4];
const roleColours: Record<string, number | undefined> = {
  static: 0xb9c3d0, backdrop: 0xb9c3d0, kinematic: 0x6b7a90, sensor: 0x16a34a,
};
const markColour = 0xdc2626;

export class PlaybackView {
  readonly stage = new Stage();
  readonly contacts: ContactMarks;
  readonly joints: JointMarks;
  followed: Followed;

  private readonly batches: Batch[];
  private readonly boxes: Box3[];
  private readonly movers: number[];
  private readonly floors: (() => void)[] = [];
  private readonly sun = new DirectionalLight(0xffffff, 1.5);
  private readonly size: number;
  private frame: Frame;
  private marked: string | undefined;

  constructor(private readonly recording: Recording) {
    const { bodies, frames } = recording;
    const library = new ShapeLibrary(recording.meshes);
    const pieces = bodies.map((body) => library.pieces(body));
    this.frame = frames[0];
    this.batches = [false, true].flatMap((sensors) => this.batch(pieces, sensors));
    this.boxes = pieces.map(boxAround);
    const sized = [...bodies.keys()].filter((body) => !this.boxes[body].isEmpty());
    const moving = sized.filter((body) => moves(recording, body));
    this.movers = moving.length > 0 ? moving : sized;

    const start = this.ball(this.movers, [this.frame]);
    const whole = this.ball(this.movers, this.samples());
    this.followed = whole.radius > 3 * start.radius ? "all" : "nothing";
    this.size = this.followed === "all" ? 2 * start.radius : whole.radius;
    this.stage.reach = 6 * this.size + this.ball(sized, this.samples()).radius;

    const sizes = this.movers.map((body) => this.boxes[body].getSize(new Vector3()).length()).sort((a, b) => a - b);
    const markLength = 0.25 * (sizes[sizes.length >> 1] || 1);
    this.contacts = new ContactMarks(frames, markLength);
    this.joints = new JointMarks(recording.joints, markLength);
    this.stage.scene.add(this.contacts, this.joints, ...this.batches.map(({ mesh }) => mesh));
    this.addFloors();
    this.addLights();
    this.seeThrough(false);
    this.mark([]);
    this.show(this.frame);
  }

  show(frame: Frame): void {
    this.stage.shift(this.followedPoint(frame).sub(this.followedPoint(this.frame)));
    this.frame = frame;
    // Instances are placed in single precision, so they are kept near zero.
    const origin = this.middle(frame);
    const back = new Matrix4().setPosition(origin.clone().negate());
    const poses = this.recording.bodies.map((_, body) => poseOf(frame, body).premultiply(back));
    const matrix = new Matrix4();
    for (const { mesh, members } of this.batches) {
      members.forEach(({ body, inBody }, i) => mesh.setMatrixAt(i, matrix.multiplyMatrices(poses[body], inBody)));
      mesh.position.copy(origin);
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    }
    this.contacts.show(frame, origin);
    this.joints.show(frame.step, poses, origin);
    this.stage.redraw();
  }

  /** Draws these bodies in red, and all others in their own colours. */
  mark(bodies: number[]): void {
    if (this.marked === bodies.join()) return;
    this.marked = bodies.join();
    for (const { mesh, members } of this.batches) {
      members.forEach(({ body, colour }, i) => {
        const own = colour ?? roleColours[this.recording.bodies[body].role] ?? palette[body % palette.length];
        mesh.setColorAt(i, new Color(bodies.includes(body) ? markColour : own));
      });
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
    this.stage.redraw();
  }

  /** Frames what is followed, or else the whole run. */
  fit(): void {
    const bodies = typeof this.followed === "number" ? [this.followed] : this.movers;
    const ball = this.ball(bodies, this.followed === "nothing" ? this.samples() : [this.frame]);
    const room = this.followed === "nothing" ? 1.05 : bodies.length === 1 ? 3 : 1.4;
    this.stage.frame(ball.center, ball.radius * room, undefined, true);
  }

  seeThrough(on: boolean): void {
    for (const { mesh, sensors } of this.batches) {
      const transparent = on || sensors;
      const opacity = transparent ? 0.3 : 1;
      Object.assign(mesh.material, { transparent, opacity, depthWrite: !transparent, needsUpdate: true });
    }
    this.stage.redraw();
  }

  bodyAt(place: Vector2): number | undefined {
    const caster = new Raycaster();
    caster.setFromCamera(place, this.stage.camera);
    const hit = caster.intersectObjects(this.batches.map(({ mesh }) => mesh)).at(0);
    return this.batches.find(({ mesh }) => mesh === hit?.object)?.members[hit?.instanceId ?? 0].body;
  }

  private samples(): Frame[] {
    const { frames } = this.recording;
    return frames.filter((_, i) => i % Math.ceil(frames.length / 16) === 0 || i === frames.length - 1);
  }

  private ball(bodies: number[], frames: Frame[]): Sphere {
    const box = new Box3();
    for (const frame of frames) {
      for (const body of bodies) box.union(this.boxes[body].clone().applyMatrix4(poseOf(frame, body)));
    }
    return box.isEmpty() ? new Sphere(new Vector3(), 1) : box.getBoundingSphere(new Sphere());
  }

  private middle(frame: Frame): Vector3 {
    const sum = new Vector3();
    for (const body of this.movers) sum.add(positionOf(frame, body));
    return sum.divideScalar(this.movers.length || 1);
  }

  private followedPoint(frame: Frame): Vector3 {
    if (this.followed === "nothing") return new Vector3();
    return this.followed === "all" ? this.middle(frame) : positionOf(frame, this.followed);
  }

  private batch(pieces: Piece[][], sensors: boolean): Batch[] {
    const byGeometry = new Map<BufferGeometry, Batch["members"]>();
    pieces.forEach((ofBody, body) => {
      if (["sensor", "backdrop"].includes(this.recording.bodies[body].role) !== sensors) return;
      for (const piece of ofBody) {
        const members = byGeometry.get(piece.geometry) ?? [];
        byGeometry.set(piece.geometry, members);
        members.push({ ...piece, body });
      }
    });
    return [...byGeometry].map(([geometry, members]) => {
      const flatShading = geometry.name === faceted;
      const material = new MeshLambertMaterial({ side: DoubleSide, flatShading, fog: false });
      const mesh = new InstancedMesh(geometry, material, members.length);
      Object.assign(mesh, { castShadow: !sensors, receiveShadow: true, frustumCulled: false });
      return { mesh, members, sensors };
    });
  }

  private addFloor(pose: () => Matrix4, normal: Vector3, offset: number): void {
    const floor = new Floor(this.size);
    this.stage.scene.add(floor);
    this.floors.push(() => {
      const point = normal.clone().multiplyScalar(offset).applyMatrix4(pose());
      floor.lay(point, normal.clone().transformDirection(pose()), this.stage.target, this.stage.camera.position);
    });
  }

  private addFloors(): void {
    const { bodies } = this.recording;
    bodies.forEach(({ parts: [part] }, body) => {
      if (part.type !== "halfspace") return;
      this.addFloor(() => poseOf(this.frame, body), new Vector3(...part.normal), part.offset);
    });
    const road = this.floors.length === 0 && bodies.some(({ role }) => role === "vehicle");
    if (road) this.addFloor(() => new Matrix4(), up, 0);
  }

  private addLights(): void {
    const { stage, sun } = this;
    const sky = new HemisphereLight(0xffffff, 0xaab4c4, 1.9);
    sky.position.copy(up);
    stage.scene.add(sky, sun, sun.target);
    if (stage.renderer) stage.renderer.shadowMap.enabled = true;
    sun.castShadow = true;
    sun.shadow.mapSize.set(2048, 2048);
    // Flat shading has no normals for `normalBias` to use, and would shadow itself in stripes.
    sun.shadow.bias = -0.001;
    // Floors fade into the background before they end.
    const fog = (stage.scene.fog = new Fog(0xf8fafd));
    stage.onDraw = () => {
      for (const lay of this.floors) lay();
      fog.near = stage.camera.position.distanceTo(stage.target);
      fog.far = fog.near + 3.5 * this.size;
      const span = 0.8 * stage.camera.position.distanceTo(stage.target);
      sun.target.position.copy(stage.target);
      sun.position.set(-0.3, -0.55, 1).setLength(2 * span).add(stage.target);
      sun.shadow.normalBias = span / 300;
      Object.assign(sun.shadow.camera, { left: -span, right: span, top: span, bottom: -span, near: 0, far: 4 * span });
      sun.shadow.camera.updateProjectionMatrix();
    };
  }
}

function boxAround(pieces: Piece[]): Box3 {
  const box = new Box3();
  for (const { geometry, inBody } of pieces) {
    if (!geometry.boundingBox) geometry.computeBoundingBox();
    if (geometry.boundingBox) box.union(geometry.boundingBox.clone().applyMatrix4(inBody));
  }
  return box;
}
