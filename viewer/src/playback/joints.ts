import { BufferAttribute, Color, Group, LineBasicMaterial, LineSegments, Matrix4, Vector3 } from "three";
import { Dots } from "../dots";
import { toGeometry } from "../payload";
import type { Joint } from "./recording";

const colour = new Color(0x0f172a);

/** Two anchors, and the two ends of four lines: from each body to its anchor, between those, and along the axis. */
const dotsInJoint = 2;
const endsInJoint = 8;

/** The joints that hold, drawn through the bodies. */
export class JointMarks extends Group {
  private readonly anchors;
  private readonly lines;

  constructor(
    private readonly joints: Joint[],
    private readonly axisLength: number,
  ) {
    super();
    const colours = new Float32Array(3 * dotsInJoint * joints.length).map((_, i) => colour.toArray()[i % 3]);
    this.anchors = toGeometry(new Float32Array(colours.length));
    this.anchors.setAttribute("color", new BufferAttribute(colours, 3));
    this.lines = toGeometry(new Float32Array(3 * endsInJoint * joints.length));
    const material = new LineBasicMaterial({ color: colour, depthTest: false, transparent: true, fog: false });
    const lines = new LineSegments(this.lines, material);
    lines.frustumCulled = false;
    lines.renderOrder = 8;
    this.add(lines, new Dots(this.anchors, joints.length > 200 ? 4 : 8));
  }

  /** `poses` are the bodies', measured from `origin`. */
  show(step: number, poses: Matrix4[], origin: Vector3): void {
    const world = new Matrix4().setPosition(origin.clone().negate());
    const dots = this.anchors.attributes.position;
    const ends = this.lines.attributes.position;
    const holding = this.joints.filter(({ lastStep }) => step <= lastStep);
    holding.forEach(({ a, b, anchorA, anchorB, axis }, i) => {
      const onA = new Vector3(...anchorA).applyMatrix4(a === null ? world : poses[a]);
      const onB = new Vector3(...anchorB).applyMatrix4(poses[b]);
      const along = (sign: number) =>
        new Vector3(...anchorB).addScaledVector(new Vector3(...axis), sign * this.axisLength).applyMatrix4(poses[b]);
      const from = a === null ? onA : new Vector3().setFromMatrixPosition(poses[a]);
      const to = new Vector3().setFromMatrixPosition(poses[b]);
      [onA, onB].forEach(({ x, y, z }, k) => dots.setXYZ(dotsInJoint * i + k, x, y, z));
      [from, onA, onA, onB, onB, to, along(-1), along(1)].forEach(({ x, y, z }, k) => {
        ends.setXYZ(endsInJoint * i + k, x, y, z);
      });
    });
    dots.needsUpdate = ends.needsUpdate = true;
    this.anchors.setDrawRange(0, dotsInJoint * holding.length);
    this.lines.setDrawRange(0, endsInJoint * holding.length);
    this.position.copy(origin);
  }
}
