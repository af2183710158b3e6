import { Box3, ConeGeometry, CylinderGeometry, Mesh, MeshBasicMaterial, Sphere, SphereGeometry, Vector3 } from "three";
import { length } from "../numbers";
import { Drawing, within } from "./drawing";
import { fixFor } from "./groups";
import type { ClashShapes, Element, Model } from "./model";
import { type Clash, type Fix, type Item, keyOf } from "./report";

// The same as in report.css.
const colours = { a: 0x2f7fea, b: 0xf5a623, overlap: 0xf0204c, move: 0x0f172a, around: 0x8b99ad, zone: 0x7c3aed };
const mostClashes = 400;

// A wall fills the view, and must not drown the colour of the pipe in it.
const behind = { faces: 0.1, creases: 0.85, layer: 1 };
const inFront = { faces: 0.27, creases: 0.9, layer: 2 };

/** Roughly how much of the view the largest of them takes. */
function bulkOf(elements: Element[]): number {
  const sizes = elements.map(({ mesh }) => mesh.box.getSize(new Vector3()));
  return Math.max(0, ...sizes.map(({ x, y, z }) => x * y + y * z + z * x));
}

function radiusOf(box: Box3): number {
  return box.min.distanceTo(box.max) / 2;
}

/** The place of a clash, with room enough around it to tell what the elements are. */
function regionOf(clash: Clash, { a, b, overlap }: ClashShapes): Box3 {
  const points = [clash.point, clash.point_a, clash.point_b].flatMap((point) => (point ? new Vector3(...point) : []));
  const region = overlap?.box.clone() ?? new Box3().setFromPoints(points);
  const smaller = Math.min(...[a, b].map((side) => (side ? radiusOf(side.box) : Infinity)));
  const size = radiusOf(region);
  // An overlap of a few millimetres must still be more than a speck.
  const room = Math.min(0.3, 0.6 * smaller, overlap ? 8 * size : Infinity);
  return region.expandByScalar(Math.max(0.12 * size, room));
}

/** Of some views from above and aslant, the one that shows the most of the overlap and of the move. */
function bestDirection(clash: Clash, { a, overlap }: ClashShapes, middle: Vector3, way: Vector3): Vector3 {
  const size = overlap?.mesh.box.getSize(new Vector3()) ?? new Vector3(1, 1, 1);
  const faces = new Vector3(size.y * size.z, size.x * size.z, size.x * size.y).normalize();
  const move = way.clone().normalize();
  const inward = middle.clone().sub(new Vector3(...clash.point)).clampLength(0, 1);
  const toLocal = a?.pose.clone().invert();
  const heading = a ? Math.atan2(a.pose.elements[1], a.pose.elements[0]) : 0;
  const score = (view: Vector3) => {
    const { x, y, z } = toLocal ? view.clone().transformDirection(toLocal) : view;
    const area = faces.dot(new Vector3(Math.abs(x), Math.abs(y), Math.abs(z)));
    return area + view.clone().cross(move).length() + 0.2 * view.dot(inward);
  };
  // Views that are alike by symmetry must not be told apart by rounding.
  return [32, 58, 122, 148, 212, 238, 302, 328]
    .map((degrees) => heading + (degrees * Math.PI) / 180)
    .map((angle) => new Vector3(Math.cos(angle), Math.sin(angle), 0.5).normalize())
    .reduce((best, view) => (score(view) > score(best) + 1e-4 ? view : best));
}

/** One clash or a few: the elements in two colours, the overlap solid, and the surroundings faint. */
export class Closeup {
  readonly ball: Sphere;
  readonly direction: Vector3;
  readonly drawing: Drawing;
  readonly surroundings: Drawing;
  /** What the arrow or the gap measures, and where to say so. */
  label: { text: string; from: Vector3; place: Vector3 } | undefined;
  /** What is not drawn as it is. */
  remark: string | undefined;

  /** The checked fix that the move belongs to. Without one, the move only parts the pair. */
  readonly fix: Fix | undefined;
  /** Whether what moves is drawn in the first colour or in the second. */
  readonly mover: "a" | "b";

  private readonly moving: Drawing;
  /** What moves, where it stands now. */
  private readonly ghost: Drawing;
  /** The overlaps that the move ends. */
  private readonly mended: Drawing;
  private readonly move: Vector3;

  constructor(model: Model, items: Item[], middle: Vector3) {
    const shown = items.slice(0, mostClashes);
    const shapes = shown.map(({ index }) => model.shapesOf(index));
    const region = shown.reduce((all, { clash }, i) => all.union(regionOf(clash, shapes[i])), new Box3());
    this.ball = region.getBoundingSphere(new Sphere());
    const [{ clash: worst, present }] = shown;
    const fix = (this.fix = fixFor(items));
    const parts = !fix && items.length === 1 && present && worst.issue !== "usual";
    this.move = new Vector3(...((parts ? worst.separation : fix?.move) ?? [0, 0, 0]));
    this.direction = bestDirection(worst, shapes[0], middle, this.move);
    const { center, radius } = this.ball;
    const drawings = Array.from({ length: 5 }, () => new Drawing(center));
    [this.drawing, this.surroundings, this.moving, this.ghost, this.mended] = drawings;

    const run = fix?.elements?.flatMap((one) => model.named.get(keyOf(one))?.element ?? []);
    const moves = new Set<Element | undefined>(run ?? (parts && shapes[0].a ? [shapes[0].a] : []));
    this.mover = shapes.length === 1 && !moves.has(shapes[0].a) ? "b" : "a";
    const [firsts, seconds] = sidesOf(shapes, run ?? [], this.mover);
    const firstIsLarger = bulkOf(firsts) > bulkOf(seconds);
    for (const [side, elements] of [["a", firsts], ["b", seconds]] as const) {
      const look = { ...(firstIsLarger === (side === "a") ? behind : inFront), colour: colours[side] };
      this.moving.addSolids(elements.filter((element) => moves.has(element)), look);
      this.drawing.addSolids(elements.filter((element) => !moves.has(element)), look);
      // Many clashes may be about one zone, which must not darken with each.
      const zones = new Map(shapes.map(({ zones }, i) => [keyOf(shown[i].clash[side]), zones[side]]));
      this.drawing.addSolids([...zones.values()].flatMap((zone) => zone ?? []), { ...behind, colour: colours.zone });
      this.ghost.addCreases(elements.filter((element) => moves.has(element)), { ...look, creases: 0.2 });
    }
    // Where the run passes through what is to get an opening, the overlap goes along with it.
    const hosts = new Set(fix?.hosts?.map(keyOf));
    const homeOf = ({ a, b }: ClashShapes, i: number) => {
      if (!moves.has(a) && !moves.has(b)) return this.drawing;
      return [shown[i].clash.a, shown[i].clash.b].some((side) => hosts.has(keyOf(side))) ? this.moving : this.mended;
    };
    for (const home of [this.drawing, this.moving, this.mended]) {
      const overlaps = shapes.flatMap((one, i) => (homeOf(one, i) === home ? (one.overlap ?? []) : []));
      home.addSolids(overlaps, { colour: colours.overlap, faces: 1, creases: 1, layer: 3 });
    }

    const reach = 2.2 * radius + Math.min(1.5, 4 * radius);
    const involved = new Set([...firsts, ...seconds]);
    const near = model.elements
      .map((element) => ({ element, distance: element.box.distanceToPoint(center) }))
      .filter(({ element, distance }) => distance < reach && !involved.has(element))
      .sort((p, q) => p.distance - q.distance);
    const around = within(near.slice(0, 250).map(({ element }) => element), 60_000);
    const faces = Math.min(0.045, 0.2 / Math.sqrt(around.length));
    const fade: [number, number] = [0.45 * reach, reach];
    this.surroundings.addSolids(around, { colour: colours.around, faces, creases: 0.14 + 6 * faces, layer: 0, fade });

    shown.forEach(({ clash }, i) => {
      if (shapes[i].overlap) return;
      const size = radius / (shown.length > 20 ? 130 : 60);
      const mark = this.addMark(new SphereGeometry(size, 16, 10), new Vector3(...clash.point), colours.overlap);
      homeOf(shapes[i], i).add(mark);
    });
    if (this.canMove) this.addArrow(new Vector3(...worst.point));
    else if (items.length === 1) this.annotate(items[0]);
    if (shown.length < items.length) this.remark = `The first ${shown.length} clashes are drawn.`;
  }

  get parts(): Drawing[] {
    return [this.drawing, this.surroundings, this.moving, this.ghost, this.mended];
  }

  get canMove(): boolean {
    return this.move.lengthSq() > 0;
  }

  /** Shows the move, from 0 where things stand to 1 where it takes them. */
  showMoved(share: number): void {
    this.moving.position.copy(this.ball.center).addScaledVector(this.move, share);
    this.ghost.visible = share > 0 && this.canMove;
    this.mended.visible = !this.ghost.visible;
  }

  private annotate({ clash, present }: Item): void {
    const point = new Vector3(...clash.point);
    if (!present) {
      this.remark = "The dot is where the clash was. The elements are drawn as they are now.";
    } else if (clash.point_a && clash.point_b && clash.distance > 0) {
      this.addRod(new Vector3(...clash.point_a), new Vector3(...clash.point_b));
      this.label = { text: `gap ${length(clash.distance)}`, from: point, place: point };
    }
  }

  private addArrow(from: Vector3): void {
    const { radius } = this.ball;
    const size = this.move.length();
    const drawn = Math.min(Math.max(size, radius / 5), 0.75 * radius);
    const remarks = [!this.fix && "This move parts only this pair.", drawn !== size && "The arrow is not to scale."];
    this.remark = remarks.filter(Boolean).join(" ");
    const along = (distance: number) => from.clone().addScaledVector(this.move, distance / size);
    const head = radius / 13;
    this.addRod(from, along(drawn - head));
    this.addMark(new ConeGeometry(head / 2.8, head, 20), along(drawn - head / 2), colours.move, this.move);
    this.label = { text: `move ${length(size)}`, from, place: along(drawn) };
  }

  private addRod(from: Vector3, to: Vector3): void {
    const thickness = this.ball.radius / 130;
    const rod = new CylinderGeometry(thickness, thickness, from.distanceTo(to), 12);
    this.addMark(rod, from.clone().lerp(to, 0.5), colours.move, to.clone().sub(from));
  }

  private addMark(geometry: Mesh["geometry"], place: Vector3, color: number, axis?: Vector3): Mesh {
    const mark = new Mesh(geometry, new MeshBasicMaterial({ color, transparent: true, depthTest: false }));
    mark.position.subVectors(place, this.ball.center);
    if (axis) mark.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), axis.clone().normalize());
    this.drawing.addLayer(mark, 10);
    return mark;
  }
}

/** The elements to draw in each colour. In a group the first is for the run, or else for what most clashes share. */
function sidesOf(shapes: ClashShapes[], run: Element[], mover: "a" | "b"): Element[][] {
  if (shapes.length === 1) {
    const own = (side: "a" | "b") => [shapes[0][side] ?? [], side === mover ? run : []].flat();
    return [[...new Set(own("a"))], [...new Set(own("b"))]];
  }
  const uses = new Map<Element, number>();
  for (const side of shapes.flatMap(({ a, b }) => [a ?? [], b ?? []].flat())) uses.set(side, (uses.get(side) ?? 0) + 1);
  const all = [...uses.keys()].sort((p, q) => (uses.get(q) ?? 0) - (uses.get(p) ?? 0));
  return run.length > 0 ? [run, all.filter((element) => !run.includes(element))] : [all.slice(0, 1), all.slice(1)];
}
