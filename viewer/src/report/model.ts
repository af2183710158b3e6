// Reads what src/page/report_page.cpp writes.
import { Box3, Matrix4 } from "three";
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
  overlap: Placed | undefined;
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
  private readonly clashes: (() => ByteReader)[];

  constructor(reader: ByteReader) {
    this.bulk = new Box3(reader.point(), reader.point());
    this.outline = place(reader.mesh(), new Matrix4());
    const meshes = Array.from({ length: reader.count() }, () => reader.defer()().mesh());
    this.elements = Array.from({ length: reader.count() }, () => {
      const [mesh, source, pose] = [meshes[reader.count()], reader.count(), reader.pose()];
      return { ...place(mesh, pose), pose, source };
    });
    this.clashes = Array.from({ length: reader.count() }, () => reader.defer());
  }

  get isWhole(): boolean {
    return this.outline.mesh.corners.length === 0;
  }

  /** An element is missing only from a clash of an earlier report. */
  shapesOf(clash: number): ClashShapes {
    const reader = this.clashes[clash]();
    const [a, b] = [reader.integer(), reader.integer()].map((index) => (index < 0 ? undefined : this.elements[index]));
    const mesh = reader.mesh();
    return { a, b, overlap: a && mesh.corners.length > 0 ? place(mesh, a.pose) : undefined };
  }
}
