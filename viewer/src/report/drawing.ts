import {
  Color, DoubleSide, Group, InstancedMesh, LineSegments, type Matrix4, Mesh, ShaderMaterial, Vector2, Vector3,
} from "three";
import { type CentredMesh, toGeometry } from "../payload";
import { creasesOf } from "./creases";
import type { Placed } from "./model";

export interface Look {
  colour: number;
  /** The opacity of faces; 1 hides what is behind. */
  faces: number;
  /** The opacity of creases; 0 draws none. */
  creases: number;
  /** Higher layers are drawn over lower ones. */
  layer: number;
  /** The distances from the origin between which it fades out. */
  fade?: [number, number];
}

const vertexShader = `
  #include <clipping_planes_pars_vertex>
  varying vec3 place, seen;
  void main() {
    vec4 point = vec4(position, 1.0);
    #ifdef USE_INSTANCING
      point = instanceMatrix * point;
    #endif
    place = point.xyz;
    vec4 mvPosition = modelViewMatrix * point;
    seen = mvPosition.xyz;
    gl_Position = projectionMatrix * mvPosition;
    #include <clipping_planes_vertex>
  }`;

// Faces are lit from the camera, by the normal that the pixels themselves give, so meshes need carry none.
const fragmentShader = `
  #include <clipping_planes_pars_fragment>
  uniform vec3 colour;
  uniform vec2 fade;
  uniform float strength, lit;
  varying vec3 place, seen;
  void main() {
    float light = 0.6;
    if (lit > 0.5) {
      vec3 normal = normalize(cross(normalize(dFdx(seen)), normalize(dFdy(seen))));
      // Translucent faces pile up, and dark ones would turn to mud.
      light = mix(strength < 1.0 ? 0.68 : 0.42, 1.1, max(dot(normal, vec3(-0.36, 0.72, 0.6)), 0.0));
    }
    #include <clipping_planes_fragment>
    gl_FragColor = vec4(colour * light, strength * (1.0 - smoothstep(fade.x, fade.y, length(place))));
    #include <colorspace_fragment>
  }`;

function material({ colour, faces, creases, fade = [1e17, 1e18] }: Look, lit: boolean): ShaderMaterial {
  const uniforms = {
    colour: { value: new Color(colour) },
    fade: { value: new Vector2(...fade) },
    strength: { value: lit ? faces : creases },
    lit: { value: Number(lit) },
  };
  const blending = { transparent: true, depthWrite: lit && faces === 1, side: DoubleSide, forceSinglePass: true };
  const behindCreases = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  return new ShaderMaterial({ uniforms, vertexShader, fragmentShader, clipping: true, ...blending, ...behindCreases });
}

/**
 * Things to draw around an origin. Their coordinates are taken from it in double precision, so that a model 5,000 km
 * out is drawn as steadily as one at zero.
 */
export class Drawing extends Group {
  constructor(origin: Vector3) {
    super();
    this.position.copy(origin);
  }

  /** Meshes that are repeated often are drawn as instances, and all others as one. */
  addFaces(things: Placed[], look: Look): this {
    const byMesh = new Map<CentredMesh, Placed[]>();
    for (const thing of things) {
      const same = byMesh.get(thing.mesh) ?? [];
      byMesh.set(thing.mesh, same);
      same.push(thing);
    }
    const paint = material(look, true);
    const single = [...byMesh].flatMap(([{ positions, corners }, same]) => {
      if ((same.length - 1) * corners.length < 10_000) return same;
      const instances = new InstancedMesh(toGeometry(positions, corners), paint, same.length);
      same.forEach((thing, i) => instances.setMatrixAt(i, this.placeOf(thing)));
      this.addLayer(instances, 2 * look.layer);
      return [];
    });
    return this.addLayer(new Mesh(this.merged(single, ({ corners }) => corners), paint), 2 * look.layer);
  }

  addCreases(things: Placed[], look: Look): this {
    return this.addLayer(new LineSegments(this.merged(things, creasesOf), material(look, false)), 2 * look.layer + 1);
  }

  addSolids(things: Placed[], look: Look): this {
    return this.addFaces(things, look).addCreases(things, look);
  }

  addLayer(object: Mesh | LineSegments, order: number): this {
    object.renderOrder = order;
    object.frustumCulled = false;
    return this.add(object);
  }

  /** Frees its buffers. Its materials are left, so that their shaders stay compiled for the next drawing. */
  discard(): void {
    this.removeFromParent();
    this.traverse((object) => {
      if (object instanceof InstancedMesh) object.dispose();
      if (object instanceof Mesh || object instanceof LineSegments) (object as Mesh).geometry.dispose();
    });
  }

  private placeOf({ matrix }: Placed): Matrix4 {
    return matrix.clone().setPosition(new Vector3().setFromMatrixPosition(matrix).sub(this.position));
  }

  private merged(things: Placed[], indicesOf: (mesh: CentredMesh) => Uint32Array) {
    const positions = new Float32Array(things.reduce((sum, { mesh }) => sum + mesh.positions.length, 0));
    const indices = new Uint32Array(things.reduce((sum, { mesh }) => sum + indicesOf(mesh).length, 0));
    const point = new Vector3();
    let [vertices, written] = [0, 0];
    for (const thing of things) {
      const matrix = this.placeOf(thing);
      for (const index of indicesOf(thing.mesh)) indices[written++] = vertices + index;
      for (let i = 0; i < thing.mesh.positions.length; i += 3) {
        point.fromArray(thing.mesh.positions, i).applyMatrix4(matrix).toArray(positions, 3 * vertices++);
      }
    }
    return toGeometry(positions, indices);
  }
}

/** The first of `things` that together have no more than `budget` triangles. */
export function within<Thing extends Placed>(things: Thing[], budget: number): Thing[] {
  return things.filter(({ mesh }) => {
    const fits = mesh.corners.length / 3 <= budget;
    if (fits) budget -= mesh.corners.length / 3;
    return fits;
  });
}
