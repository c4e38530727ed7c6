import type { WallKinematics } from "./kinematics.ts";
import { massMomentsOf, thicknessAt, type WallSection } from "./layup.ts";
import { dotAt, FRAME } from "./tangent_frames.ts";

/** Fills the consistent mass ∫ ρ |u + z d|² of a wall. A rotation about the normal has no inertia. */
export function fillWallMass(out: Float64Array, kinematics: WallKinematics, section: WallSection): void {
  const { points, nodes, areas, bends, matrix: { size, layout: { stride, nodeCount } } } = kinematics;
  const moments = points.values.map((N) => massMomentsOf(section.layup, thicknessAt(section, N)));
  out.fill(0, 0, size * size);
  for (let a = 0; a < nodeCount; a++) {
    for (let b = 0; b < nodeCount; b++) {
      let mass = 0;
      let first = 0;
      let second = 0;
      for (let q = 0; q < areas.length; q++) {
        const weight = areas[q] * (points.values[q][a] * points.values[q][b]);
        mass += weight * moments[q][0];
        first += weight * moments[q][1];
        second += weight * moments[q][2];
      }
      const at = stride * (a * size + b);
      for (let i = 0; i < 3; i++) out[at + i * size + i] = mass;
      if (bends) fillRotaryParts(out, at, size, nodes.frames[a], nodes.frames[b], first, second);
    }
  }
}

/** The blocks of two nodes that have rotations, from uₐ · (θ_b × n_b) and (θₐ × nₐ) · (θ_b × n_b). */
function fillRotaryParts(
  out: Float64Array,
  at: number,
  size: number,
  a: Float64Array,
  b: Float64Array,
  first: number,
  second: number,
): void {
  const n = FRAME.normal;
  const cosine = dotAt(a, n, b, n);
  for (let i = 0; i < 3; i++) {
    const j = (i + 1) % 3;
    const k = (i + 2) % 3;
    out[at + i * size + 3 + j] = first * b[n + k];
    out[at + i * size + 3 + k] = -first * b[n + j];
    out[at + (3 + j) * size + i] = first * a[n + k];
    out[at + (3 + k) * size + i] = -first * a[n + j];
    for (let l = 0; l < 3; l++) {
      out[at + (3 + i) * size + 3 + l] = second * ((i === l ? cosine : 0) - b[n + i] * a[n + l]);
    }
  }
}
