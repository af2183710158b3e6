// Reads what src/page/playback.cpp writes.
import { Matrix4, Quaternion, Vector3 } from "three";
import type { ByteReader, CentredMesh, Triple } from "../payload";

export type PlacedPart = { position: Triple; rotation: [number, number, number, number] } & (
  | { type: "mesh"; mesh: number; size: Triple; smooth?: boolean }
  | { type: "segment"; from: Triple; to: Triple }
  | { type: "halfspace"; normal: Triple; offset: number }
);

export type Part = PlacedPart | { type: "car"; radius: number; halfLength: number };

export interface Body {
  name: string;
  role: "static" | "kinematic" | "dynamic" | "sensor" | "vehicle" | "backdrop";
  parts: Part[];
}

export interface Caption {
  step: number;
  text: string;
  marked: number[];
}

export interface Joint {
  /** A body, or null for the world. Each anchor is in its body's frame, and the axis in B's. */
  a: number | null;
  b: number;
  anchorA: Triple;
  anchorB: Triple;
  axis: Triple;
  lastStep: number;
}

export interface Run {
  title: string;
  /** Empty unless the steps are no times, as with a robot's states. */
  summary: string;
  captions: Caption[];
  dt: number;
  stride: number;
  frames: number;
  meshes: number;
  bodies: Body[];
  joints: Joint[];
}

export interface Frame {
  step: number;
  /** Seven numbers a body: its position, then its quaternion. */
  poses: Float64Array;
  /** Seven numbers a contact: its point, its normal and its depth. */
  contacts: Float64Array;
}

export interface Recording extends Omit<Run, "frames" | "meshes"> {
  frames: Frame[];
  meshes: CentredMesh[];
}

const lengthStep = 1e-5;
const turnStep = 1 / 32768;
const normalStep = 1 / 1024;

export function readRecording(run: Run, reader: ByteReader): Recording {
  const meshes = Array.from({ length: run.meshes }, () => reader.mesh());
  const lastPoses = new Float64Array(7 * run.bodies.length);
  const lastPoint = [0, 0, 0];
  const frames = Array.from({ length: run.frames }, () => {
    const step = reader.count();
    const poses = lastPoses.map((_, i) => (lastPoses[i] += reader.integer()) * (i % 7 < 3 ? lengthStep : turnStep));
    const contacts = new Float64Array(7 * reader.count()).map((_, i) => {
      const k = i % 7;
      if (k < 3) return (lastPoint[k] += reader.integer()) * lengthStep;
      return reader.integer() * (k < 6 ? normalStep : lengthStep);
    });
    return { step, poses, contacts };
  });
  return { ...run, meshes, frames };
}

export function positionOf(frame: Frame, body: number): Vector3 {
  return new Vector3().fromArray(frame.poses, 7 * body);
}

/** Whether a body is one that a camera might follow. A sensor is if it ends elsewhere than it began. */
export function moves({ bodies, frames }: Recording, body: number): boolean {
  if (bodies[body].role !== "sensor") return !["static", "backdrop"].includes(bodies[body].role);
  return !positionOf(frames[0], body).equals(positionOf(frames[frames.length - 1], body));
}

export function poseOf(frame: Frame, body: number): Matrix4 {
  const turn = new Quaternion().fromArray(frame.poses, 7 * body + 3).normalize();
  return new Matrix4().makeRotationFromQuaternion(turn).setPosition(positionOf(frame, body));
}
