// Reads what src/page/report_page.cpp writes.
import { Box3, Matrix4, type Vector3 } from "three";
import type { ByteReader, CentredMesh } from "../payload";

export interface Placed {
  mesh: CentredMesh;
  /** From the mesh's centred frame to the model's. */
  matrix: Matrix4;
  box: Box3;
}

export interface Element extends Placed {
  pose: Matrix4;
  source: number;
}

export interface ClashShapes {
  a: Element | undefined;
  b: Element | undefined;
  /** The room that a side needs kept free, if the clash is about that. */
  zones: Record<"a" | "b", Placed | undefined>;
  overlap: Placed | undefined;
}

export interface Properties {
  sets: Map<string, [name: string, value: string][]>;
  /** How many more the element has. */
  omitted: number;
}

function readProperties(reader: ByteReader): Properties {
  const [total, held] = [reader.count(), reader.count()];
  const sets: Properties["sets"] = new Map();
  for (let i = 0; i < held; i++) {
    const set = reader.text();
    sets.set(set, [...(sets.get(set) ?? []), [reader.text(), reader.text()]]);
  }
  return { sets, omitted: total - held };
}

function place(mesh: CentredMesh, pose: Matrix4): Placed {
  const matrix = new Matrix4().setPosition(mesh.centre).premultiply(pose);
  return { mesh, matrix, box: mesh.box.clone().applyMatrix4(matrix) };
}

export class Model {
  /** Around most of the model, so that one stray element does not shrink the rest to a dot. */
  readonly bulk: Box3;
  /** Coarse blocks that stand for what the page does not hold whole. It has no triangles if it holds everything. */
  readonly outline: Placed;
  /** Whole elements, and the parts of others that lie near a clash. */
  readonly elements: Element[];
  /** By key: the elements of the clashes and the fixes. */
  readonly named = new Map<string, { element: Element; properties: () => Properties }>();
  /** By name: the height of each storey that a clash is on. */
  readonly storeys: Map<string, number>;
  readonly grid: { tag: string; points: Vector3[] }[];
  private readonly clashes: (() => ByteReader)[];

  constructor(reader: ByteReader) {
    const each = <Thing>(read: () => Thing) => Array.from({ length: reader.count() }, read);
    this.bulk = new Box3(reader.point(), reader.point());
    this.outline = place(reader.mesh(), new Matrix4());
    const meshes = each(() => reader.defer()().mesh());
    this.elements = each(() => {
      const [mesh, source, pose] = [meshes[reader.count()], reader.count(), reader.pose()];
      return { ...place(mesh, pose), pose, source };
    });
    this.clashes = each(() => reader.defer());
    for (const [key, index, part] of each(() => [reader.text(), reader.count(), reader.defer()] as const)) {
      this.named.set(key, { element: this.elements[index], properties: () => readProperties(part()) });
    }
    this.storeys = new Map(each(() => [reader.text(), reader.double()]));
    this.grid = each(() => ({ tag: reader.text(), points: each(() => reader.point()) }));
  }

  get isWhole(): boolean {
    return this.outline.mesh.corners.length === 0;
  }

  /** An element is missing if it is a space, or gone since an earlier report. */
  shapesOf(clash: number): ClashShapes {
    const reader = this.clashes[clash]();
    const placed = () => {
      const mesh = reader.mesh();
      return mesh.corners.length > 0 ? place(mesh, reader.pose()) : undefined;
    };
    const side = () => [this.elements[reader.integer()] as Element | undefined, placed()] as const;
    const [[a, zoneOfA], [b, zoneOfB]] = [side(), side()];
    return { a, b, zones: { a: zoneOfA, b: zoneOfB }, overlap: placed() };
  }
}
