import { InputError } from "../../base/errors.ts";
import { square } from "../../base/math.ts";
import { quote } from "../../base/text.ts";
import { symmetricEigen } from "../../linalg/eigen/symmetric_eigen.ts";
import { maxNorm } from "../../linalg/vectors.ts";
import type { ExplicitStep } from "../../model/explicit_step.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import { constraintRows } from "../../system/constraints/rows.ts";
import { addTension, type SpringStrain, strainsOf, stretchOf } from "../../system/springs.ts";
import type { Arena } from "./arena.ts";
import type { Inertia } from "./inertia.ts";

/** Springs alone could take increments far too long to be accurate, so they take this many times as many. */
const ACCURACY = 40;

/** The internal forces of the springs and dampers. A damper feels the velocity of the half increment that has just ended. */
export class SpringForces {
  /** The blocks that `forces` act on, each once. */
  readonly blocks: Int32Array;
  readonly forces: Float64Array;
  strainEnergy = 0;
  viscousWork = 0;
  readonly hasDampers: boolean;
  readonly #strains: { strain: SpringStrain; isGrounded: boolean; stretch: number; drag: number }[];
  /** Laid out as global vectors: all the internal forces, and what the ground puts on the body. */
  readonly #whole: Float64Array;
  readonly #grounded: Float64Array;
  /** Bounds on stiffness over mass, and on damping over mass. */
  readonly #squaredFrequency: number;
  readonly #rate: number;

  /** The masses must be complete. */
  constructor(private readonly inertia: Inertia, private readonly step: ExplicitStep, arena: Arena) {
    const { dofs } = inertia;
    this.#strains = dofs.model.springs.values().flatMap((spring) =>
      strainsOf(dofs, spring).map((strain) => ({ strain, isGrounded: spring.isGrounded, stretch: 0, drag: 0 }))
    );
    this.blocks = Int32Array.from(new Set(this.#strains.flatMap(({ strain }) => strain.blocks)));
    this.forces = arena.float64(3 * this.blocks.length);
    this.hasDampers = this.#strains.some(({ strain }) => strain.damping > 0);
    this.#whole = new Float64Array(this.blocks.length > 0 ? dofs.size : 0);
    this.#grounded = this.#whole.slice();
    [this.#squaredFrequency, this.#rate] = this.blocks.length > 0 ? this.#bounds() : [0, 0];
  }

  /** By Gershgorin's theorem. A block that the supports hold in full needs no mass. */
  #bounds(): [number, number] {
    const { inertia, inertia: { dofs } } = this;
    const ofOneBlock = constraintRows(dofs, this.step).filter(({ unknowns }) =>
      unknowns.every((own) => (own / 3 | 0) === (unknowns[0] / 3 | 0))
    );
    const { removed, tied } = new Reduction(dofs, ofOneBlock);
    const held = removed.map((isRemoved, unknown) => tied.has(unknown) ? 0 : isRemoved);
    const sums = [0, 1].map(() => new Float64Array(dofs.blockCount));
    for (const { strain: { blocks, factors, axis, stiffness, damping } } of this.#strains) {
      const reach = blocks.reduce((sum, _, a) => sum + Math.abs(factors[a]), 0);
      blocks.forEach((block, a) => {
        if (axis.every((share, i) => share === 0 || held[3 * block + i])) return;
        const mass = this.#leastInertia(block, held);
        if (!(mass > 0)) throw massless(inertia, block, this.step);
        [stiffness, damping].forEach((value, k) => sums[k][block] += value * reach * Math.abs(factors[a]) / mass);
      });
    }
    return [maxNorm(sums[0]), maxNorm(sums[1])];
  }

  #leastInertia(block: number, held: Uint8Array): number {
    const free = [0, 1, 2].filter((i) => !held[3 * block + i]);
    return symmetricEigen(free.flatMap((i) => free.map((j) => this.inertia.entry(block, i, j))), free.length).values[0];
  }

  /** Twice the inverse of the stable increment, given that of the elements alone. */
  raise(frequency: number): number {
    if (this.blocks.length === 0) return frequency;
    const damped = Math.sqrt(square(frequency) + this.#squaredFrequency + square(this.#rate / 2)) + this.#rate / 2;
    return frequency > 0 ? damped : ACCURACY * damped;
  }

  update(u: Float64Array, elapsed: number): void {
    const whole = this.#whole;
    for (const block of this.blocks) {
      for (const vector of [whole, this.#grounded]) vector.fill(0, 3 * block, 3 * block + 3);
    }
    this.strainEnergy = 0;
    for (const link of this.#strains) {
      const { strain } = link;
      const { stretch, axis } = stretchOf(strain, u, this.step.kinematics === "finite");
      const drag = elapsed > 0 ? strain.damping * (stretch - link.stretch) / elapsed : 0;
      this.strainEnergy += strain.stiffness * stretch * stretch / 2;
      this.viscousWork += (drag + link.drag) * (stretch - link.stretch) / 2;
      link.stretch = stretch;
      link.drag = drag;
      addTension(whole, strain, axis, strain.stiffness * stretch + drag);
      if (link.isGrounded) addTension(this.#grounded, strain, axis, -strain.stiffness * stretch - drag);
    }
    this.blocks.forEach((block, k) => this.forces.set(whole.subarray(3 * block, 3 * block + 3), 3 * k));
  }

  /** What the springs to the ground put on an unknown. */
  groundForceAt(unknown: number): number {
    return this.#grounded[unknown] ?? 0;
  }
}

function massless(inertia: Inertia, block: number, { name }: ExplicitStep): InputError {
  const { dofs } = inertia;
  return new InputError(
    `In the explicit step ${quote(name)}, a spring acts on ${
      dofs.model.mesh.describeNode(dofs.nodeOfBlock(block))
    }, which has no ` +
      `${inertia.isRotation(block) ? "inertia" : "mass"} of its own. Give it some with mass.point, or hold it.`,
  );
}
