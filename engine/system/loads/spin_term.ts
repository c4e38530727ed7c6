// A mass that moves away from the axis of a spin is pulled harder.
import type { Vec3 } from "../../base/vec3.ts";
import { translationSoftening } from "../../elements/beams/geometric.ts";
import { product } from "../../linalg/dense.ts";
import type { Load } from "../../model/conditions.ts";
import { sampleMaterial } from "../../model/integration.ts";
import { placesOf, spinOf } from "../../model/load_kinds.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { unknownsOf } from "../dofs.ts";
import type { LocalMatrix, LocalResponse, Term } from "../term.ts";

/** The stiffness that an element without an axis gains. A shell's own rotary inertia is too small to count. */
export function softeningOf(mesh: Mesh, element: number, spin: Vec3, factor: number): LocalMatrix {
  return spread(mesh.nodesOf(element), massesOf(mesh, element), spin, factor);
}

/** ∫ ρ Nₐ N_b */
function massesOf(mesh: Mesh, element: number): Float64Array {
  const n = mesh.nodesOf(element).length;
  const masses = new Float64Array(n * n);
  sampleMaterial(mesh, element, ({ N, weight, material }) => {
    for (let k = 0; k < masses.length; k++) masses[k] += material.density! * weight * (N[k / n | 0] * N[k % n]);
  });
  return masses;
}

function spread(slots: ArrayLike<number>, masses: ArrayLike<number>, spin: Vec3, factor: number): LocalMatrix {
  const n = slots.length;
  const softening = translationSoftening(spin);
  const matrix = new Float64Array(9 * n * n);
  for (let row = 0, at = 0; row < 3 * n; row++) {
    for (let column = 0; column < 3 * n; column++) {
      matrix[at++] = factor * masses[(row / 3 | 0) * n + (column / 3 | 0)] * softening[3 * (row % 3) + column % 3];
    }
  }
  return { slots, matrix };
}

/** What a centrifugal load gains as the body moves, with the sign of an internal force. It must act on no beam. */
export class SpinTerm implements Term {
  /** What the load is multiplied by. */
  factor = 0;
  readonly #parts: { slots: ArrayLike<number>; masses: ArrayLike<number> }[];

  constructor({ mesh, pointMasses }: Model, private readonly load: Load) {
    const elements = placesOf(load);
    this.#parts = [
      ...Array.from(
        elements ?? mesh.typeCodes.keys(),
        (element) => ({ slots: mesh.nodesOf(element), masses: massesOf(mesh, element) }),
      ),
      ...elements ? [] : pointMasses.map(({ node, mass }) => ({ slots: [node], masses: [mass] })),
    ];
  }

  couples(): ArrayLike<number>[] {
    return this.#parts.map(({ slots }) => slots).filter(({ length }) => length === 1);
  }

  matrices(): LocalMatrix[] {
    return [];
  }

  *responses(values: Float64Array): Iterable<LocalResponse> {
    for (const { slots, masses } of this.factor === 0 ? [] : this.#parts) {
      const { matrix } = spread(slots, masses, spinOf(this.load)!, this.factor);
      const motion = Array.from(unknownsOf(slots, 3), (unknown) => values[unknown]);
      yield { slots, matrix, force: product(matrix, motion, motion.length) };
    }
  }
}
