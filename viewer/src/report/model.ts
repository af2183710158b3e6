// Reads what src/page/report_page.cpp writes.
import { type Box3, Matrix4 } from "three";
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
  readonly elements: Element[];
  private readonly clashes: (() => ByteReader)[];

  constructor(reader: ByteReader) {
    const meshes = Array.from({ length: reader.count() }, () => reader.defer()().mesh());
    this.elements = Array.from({ length: reader.count() }, () => {
      const [mesh, source, pose] = [meshes[reader.count()], reader.count(), reader.pose()];
      return { ...place(mesh, pose), pose, source };
    });
    this.clashes = Array.from({ length: reader.count() }, () => reader.defer());
  }

  /** An element is missing only from a clash of an earlier report. */
  shapesOf(clash: number): ClashShapes {
    const reader = this.clashes[clash]();
    const [a, b] = [reader.integer(), reader.integer()].map((index) => (index < 0 ? undefined : this.elements[index]));
    const mesh = reader.mesh();
    return { a, b, overlap: a && mesh.corners.length > 0 ? place(mesh, a.pose) : undefined };
  }
}
