import { BufferAttribute, Color, Sphere, Triangle, Vector3 } from "three";
import { Dots } from "../dots";
import { toGeometry } from "../payload";
import { Drawing, within } from "./drawing";
import type { Element, Model } from "./model";
import type { Item } from "./report";

export const sourceColours = [0x7d8da6, 0x2f9e8f, 0x8b6fd6, 0x3d8fe0, 0xb08a4a, 0x6aa84f];

// The same as in report.css.
const outlineColour = 0xa9b4c4;
const markColours = {
  hard: 0xe11d48, clearance: 0xd97706, touch: 0x64748b, approved: 0x16a34a,
  "issue-opening": 0x0891b2, "issue-usual": 0x94a3b8,
};

/** The term whose colour a clash's dot has. */
export function markOf({ clash, state }: Item): keyof typeof markColours {
  if (state === "resolved" || clash.decision?.status === "approved") return "approved";
  return clash.issue === "move" ? clash.status : `issue-${clash.issue}`;
}

/** Walls and slabs are drawn fainter than the rest, which they would hide. */
function isSheet({ mesh: { box, positions, corners } }: Element): boolean {
  const [least, middle, most] = box.getSize(new Vector3()).toArray().sort((a, b) => a - b);
  if (middle <= 1 || middle <= 4 * least) return false;
  // A bent pipe has a flat box too, but covers little of it.
  const triangle = new Triangle();
  let area = 0;
  for (let i = 0; i < corners.length; i += 3) {
    [triangle.a, triangle.b, triangle.c].forEach((corner, k) => corner.fromArray(positions, 3 * corners[i + k]));
    area += triangle.getArea();
  }
  return area > 0.6 * middle * most;
}

/** The clashes that get a dot. Where they would hide the model, the first of each group stands for the rest. */
export function marked(items: Item[]): Item[] {
  if (items.length <= 600) return items;
  const seen = new Set<string>();
  return items.filter(({ clash, group: { id } = { id: clash.group } }) => !seen.has(id) && seen.add(id));
}

/** All that the page holds, faintly and coloured by file, with a dot at each listed clash. */
export class Overview {
  readonly ball: Sphere;
  readonly drawing: Drawing;
  private readonly marks;

  constructor({ bulk, outline, elements }: Model) {
    this.ball = bulk.getBoundingSphere(new Sphere());
    this.drawing = new Drawing(this.ball.center);
    this.drawing.addSolids([outline], { colour: outlineColour, faces: 0.07, creases: 0.22, layer: 0 });
    const size = ({ box }: Element) => box.min.distanceToSquared(box.max);
    const bySize = [...elements].sort((a, b) => size(b) - size(a));
    const outlined = within(bySize.slice(0, 1500), 120_000);
    const faces = Math.min(0.25, Math.max(0.04, 2.2 / Math.sqrt(elements.length)));
    const sheets = new Set(elements.filter(isSheet));
    sourceColours.forEach((colour, k) => {
      const look = { colour, faces, creases: 0.1 + 1.4 * faces, layer: 1 };
      const mine = ({ source }: Element) => source % sourceColours.length === k;
      this.drawing.addFaces([...sheets].filter(mine), { ...look, faces: faces / 5, layer: 0 });
      this.drawing.addFaces(elements.filter((element) => mine(element) && !sheets.has(element)), look);
      this.drawing.addCreases(outlined.filter(mine), look);
    });
    this.marks = new Dots(toGeometry(new Float32Array()), 1);
    this.drawing.add(this.marks);
  }

  mark(items: Item[]): void {
    const [positions, colours] = [new Float32Array(3 * items.length), new Float32Array(3 * items.length)];
    // The first are drawn last, and so on top.
    [...items].reverse().forEach((item, i) => {
      new Vector3(...item.clash.point).sub(this.drawing.position).toArray(positions, 3 * i);
      new Color(markColours[markOf(item)]).toArray(colours, 3 * i);
    });
    this.marks.geometry.dispose();
    this.marks.geometry = toGeometry(positions).setAttribute("color", new BufferAttribute(colours, 3));
    this.marks.resize(items.length > 400 ? 8 : items.length > 100 ? 10 : 15);
  }
}
