import { BufferAttribute, Color, Group, LineBasicMaterial, LineSegments, type Vector3 } from "three";
import { Dots } from "../dots";
import { toGeometry } from "../payload";
import type { Frame } from "./recording";

const touching = new Color(0xe11d48);
const near = new Color(0x64748b);

/** A dot at each contact point, with a line along its normal. */
export class ContactMarks extends Group {
  private readonly points;
  private readonly normals;

  constructor(
    frames: Frame[],
    private readonly normalLength: number,
  ) {
    super();
    const most = frames.reduce((count, frame) => Math.max(count, frame.contacts.length / 7), 0);
    this.points = toGeometry(new Float32Array(3 * most));
    this.points.setAttribute("color", new BufferAttribute(new Float32Array(3 * most), 3));
    this.normals = toGeometry(new Float32Array(6 * most));
    const material = new LineBasicMaterial({ color: 0x9f1239, depthTest: false, transparent: true, fog: false });
    const lines = new LineSegments(this.normals, material);
    lines.frustumCulled = false;
    lines.renderOrder = 9;
    this.add(lines, new Dots(this.points, most > 1000 ? 5 : 9));
  }

  show({ contacts }: Frame, origin: Vector3): void {
    const { position, color } = this.points.attributes;
    const ends = this.normals.attributes.position;
    const count = contacts.length / 7;
    for (let i = 0; i < count; i++) {
      const [x, y, z] = [contacts[7 * i] - origin.x, contacts[7 * i + 1] - origin.y, contacts[7 * i + 2] - origin.z];
      const along = (axis: number) => contacts[7 * i + 3 + axis] * this.normalLength;
      const tint = contacts[7 * i + 6] > -1e-4 ? touching : near;
      position.setXYZ(i, x, y, z);
      color.setXYZ(i, tint.r, tint.g, tint.b);
      ends.setXYZ(2 * i, x, y, z).setXYZ(2 * i + 1, x + along(0), y + along(1), z + along(2));
    }
    position.needsUpdate = color.needsUpdate = ends.needsUpdate = true;
    this.points.setDrawRange(0, count);
    this.normals.setDrawRange(0, 2 * count);
    this.position.copy(origin);
  }
}
