import { type BufferGeometry, Points, ShaderMaterial } from "three";

const vertexShader = `
  uniform float size;
  varying vec3 tint;
  void main() {
    tint = color;
    gl_PointSize = size;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const fragmentShader = `
  uniform float size;
  varying vec3 tint;
  void main() {
    float inside = (0.5 - length(gl_PointCoord - 0.5)) * size;
    gl_FragColor = vec4(mix(vec3(1.0), tint, clamp(inside - 0.12 * size, 0.0, 1.0)), clamp(inside, 0.0, 1.0));
    #include <colorspace_fragment>
  }`;

/** Round markers of a fixed size on the screen, drawn over all else. The geometry gives each a `color`. */
export class Dots extends Points<BufferGeometry, ShaderMaterial> {
  constructor(geometry: BufferGeometry, pixels: number) {
    const onTop = { transparent: true, depthTest: false };
    super(geometry, new ShaderMaterial({ vertexShader, fragmentShader, vertexColors: true, ...onTop }));
    this.material.uniforms.size = { value: 0 };
    this.renderOrder = 100;
    this.frustumCulled = false;
    this.resize(pixels);
  }

  resize(pixels: number): void {
    this.material.uniforms.size.value = pixels * Math.min(devicePixelRatio, 2);
  }
}
