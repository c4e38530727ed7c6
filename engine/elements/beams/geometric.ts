// The stiffness that a beam gains or loses by its section forces, and by spinning.
import { add, AXES, cross, dot, type Vec3, vec3At } from "../../base/vec3.ts";
import type { Beam, LineLoad } from "./beam.ts";
import { BEAM_SIZE, pointsAlong } from "./timoshenko.ts";

/** Adds factor · (a bᵀ + b aᵀ) / 2, for row i of the 6 × 12 matrix A and row j of B. */
function addPair(k: Float64Array, factor: number, A: number[], i: number, B: number[], j: number): void {
  for (let a = 0; factor !== 0 && a < BEAM_SIZE; a++) {
    const part = factor * A[BEAM_SIZE * i + a] / 2;
    for (let b = 0; part !== 0 && b < BEAM_SIZE; b++) {
      k[BEAM_SIZE * a + b] += part * B[BEAM_SIZE * j + b];
      k[BEAM_SIZE * b + a] += part * B[BEAM_SIZE * j + b];
    }
  }
}

/**
 * From the second-order strains of a rod whose sections turn by the rotation vector θ:
 * vᵀ K_G v = ∫ N (v′² + w′² + r² θx′²) − θx (Vy θy + Vz θz) − M · (θ × θ′), where r is the polar radius of gyration.
 */
export function geometricStiffness(beam: Beam, u: ArrayLike<number>, load?: LineLoad): Float64Array {
  const { A, Iy, Iz } = beam.section.properties;
  const sectionAt = beam.sections(u, load);
  const k = new Float64Array(BEAM_SIZE * BEAM_SIZE);
  for (const [s, weight] of beam.pointsBetween(load, 7)) {
    const forces = sectionAt(s).forces.map((force) => weight * force);
    const N = beam.local.interpolation(s);
    const slopes = beam.local.slopes(s);
    for (const dof of [1, 2]) addPair(k, forces[0], slopes, dof, slopes, dof);
    if (beam.section.isTruss) continue;
    addPair(k, forces[0] * (Iy + Iz) / A, slopes, 3, slopes, 3);
    for (let i = 0; i < 3; i++) {
      const next = 3 + (i + 1) % 3;
      const last = 3 + (i + 2) % 3;
      if (i > 0) addPair(k, -forces[i], N, 3, N, 3 + i);
      addPair(k, -forces[3 + i], N, next, slopes, last);
      addPair(k, forces[3 + i], N, last, slopes, next);
    }
  }
  return beam.onNodes(k);
}

/** The stiffness per unit of mass against a translation under a steady spin ω: −(ω² I − ω ωᵀ), row-major. */
export function translationSoftening(spin: Vec3): Float64Array {
  return new Float64Array(9).map((_, k) => spin[k / 3 | 0] * spin[k % 3] - (k % 4 === 0 ? dot(spin, spin) : 0));
}

/** That of a body with the inertia tensor J against a rotation: the second derivative of −½ ω · R J Rᵀ ω. */
export function rotationSoftening(spin: Vec3, J: Float64Array): Float64Array {
  const times = (v: Vec3): Vec3 => [dot(vec3At(J, 0), v), dot(vec3At(J, 1), v), dot(vec3At(J, 2), v)];
  return Float64Array.from(AXES.flatMap((a) =>
    AXES.map((b) => {
      const second = add(cross(a, cross(b, spin)), cross(b, cross(a, spin)));
      return -dot(cross(a, spin), times(cross(b, spin))) - dot(times(spin), second) / 2;
    })
  ));
}

export function spinStiffness(beam: Beam, spin: Vec3): Float64Array {
  const [area, , , polar, Iy, Iz] = beam.inertias();
  const local = beam.toLocal(spin);
  const parts = [
    translationSoftening(local).map((entry) => area * entry),
    rotationSoftening(local, Float64Array.of(polar, 0, 0, 0, Iy, 0, 0, 0, Iz)),
  ];
  const k = new Float64Array(BEAM_SIZE * BEAM_SIZE);
  for (const [s, weight] of pointsAlong(beam.length, 6)) {
    const N = beam.local.interpolation(s);
    const mass = weight * beam.section.material.density!;
    parts.forEach((part, p) =>
      part.forEach((entry, at) => addPair(k, mass * entry, N, 3 * p + (at / 3 | 0), N, 3 * p + at % 3))
    );
  }
  return beam.onNodes(k);
}
