// The equations of springs. Their damping acts only in explicit steps.
import { square } from "../base/math.ts";
import { memoized, weaklyMemoized } from "../base/memo.ts";
import { withWholeTurns } from "../base/rotation.ts";
import { addAt, addScaled, distance, dot, norm, normalize, scale, type Vec3, vec3At } from "../base/vec3.ts";
import type { Spring } from "../model/springs.ts";
import type { Combination } from "./constraints/echelon.ts";
import { type Dofs, unknownsOf } from "./dofs.ts";
import type { LocalMatrix, LocalResponse, Term } from "./term.ts";

/** One direction of one link: it is stretched by Σ factor × (axis · the block's motion). */
export interface SpringStrain {
  readonly blocks: readonly number[];
  readonly factors: ArrayLike<number>;
  readonly axis: Vec3;
  readonly stiffness: number;
  readonly damping: number;
  readonly isRotation: boolean;
  /** The length at rest of a link that acts along the line between two nodes. */
  readonly length?: number;
}

const strainsBySpring = weaklyMemoized((dofs: Dofs) => memoized((spring: Spring) => listStrains(dofs, spring)));

/** The directions in which a spring has any stiffness or damping. A step that solves for no motion has none. */
export function strainsOf(dofs: Dofs, spring: Spring): SpringStrain[] {
  return dofs.physics === "structure" ? strainsBySpring(dofs)(spring) : [];
}

export function springStrains(dofs: Dofs): SpringStrain[] {
  return dofs.model.springs.values().flatMap((spring) => strainsOf(dofs, spring));
}

function listStrains(dofs: Dofs, spring: Spring): SpringStrain[] {
  const { mesh } = dofs.model;
  const rotationsOf = memoized((nodes: readonly number[]) => nodes.map((node) => dofs.blockOf(node, "rotation")));
  return [0, 3].flatMap((first) =>
    spring.links.flatMap(({ nodes, factors, share, axes }) =>
      spring.stiffness.slice(first, first + 3).map((stiffness, k): SpringStrain => ({
        blocks: first === 0 ? nodes : rotationsOf(nodes),
        factors,
        axis: axes[k],
        stiffness: share * stiffness,
        damping: share * spring.damping[first + k],
        isRotation: first > 0,
        ...spring.isAxial && { length: distance(mesh.position(nodes[0]), mesh.position(nodes[1])) },
      })).filter(({ stiffness, damping }) => stiffness > 0 || damping > 0)
    )
  );
}

/** How far a link is stretched, and its direction. Under finite kinematics one along a line turns with that line. */
export function stretchOf(
  { blocks, factors, axis, length }: SpringStrain,
  u: Float64Array,
  isFinite = false,
): { stretch: number; axis: Vec3 } {
  const motion = blocks.reduce<Vec3>((sum, block, a) => addScaled(sum, vec3At(u, block), factors[a]), [0, 0, 0]);
  if (!isFinite || length === undefined) return { stretch: dot(motion, axis), axis };
  const line = addScaled(motion, axis, length);
  return {
    stretch: (2 * length * dot(motion, axis) + dot(motion, motion)) / (norm(line) + length),
    axis: normalize(line),
  };
}

/** Adds the internal force of a link that carries `tension` along `axis`. */
export function addTension(force: Float64Array, { blocks, factors }: SpringStrain, axis: Vec3, tension: number): void {
  blocks.forEach((block, a) => addAt(force, block, axis, tension * factors[a]));
}

/** Adds the matrix of a link that has one stiffness along `axis` and another across it. */
function addLinkMatrix(
  matrix: Float64Array,
  { blocks, factors }: SpringStrain,
  axis: Vec3,
  along: number,
  across: number,
): void {
  const n = 3 * blocks.length;
  for (let row = 0; row < n; row++) {
    for (let column = 0; column < n; column++) {
      const entry = (along - across) * (axis[row % 3] * axis[column % 3]) + (row % 3 === column % 3 ? across : 0);
      matrix[row * n + column] += entry * (factors[row / 3 | 0] * factors[column / 3 | 0]);
    }
  }
}

/** The links in runs that share their blocks. */
function runsOf(strains: readonly SpringStrain[]): SpringStrain[][] {
  const runs: SpringStrain[][] = [];
  for (const strain of strains) {
    if (runs.at(-1)?.[0].blocks === strain.blocks) runs.at(-1)!.push(strain);
    else runs.push([strain]);
  }
  return runs;
}

function responseOf(run: SpringStrain[], u: Float64Array | undefined, isFinite: boolean): LocalResponse {
  const [{ blocks }] = run;
  const force = new Float64Array(3 * blocks.length);
  const matrix = new Float64Array(force.length * force.length);
  for (const strain of run) {
    const { stretch, axis } = u ? stretchOf(strain, u, isFinite) : { stretch: 0, axis: strain.axis };
    const tension = strain.stiffness * stretch;
    blocks.forEach((_, a) => addAt(force, a, axis, tension * strain.factors[a]));
    addLinkMatrix(
      matrix,
      strain,
      axis,
      strain.stiffness,
      isFinite && strain.length ? tension / (strain.length + stretch) : 0,
    );
  }
  return { slots: blocks, force, matrix };
}

/** `travel` is the sum of all changes of a state whose rotations wrap at half a turn. It counts the turns of a wound spring. */
export function springTerm(dofs: Dofs, isFinite = false, travel?: Float64Array): Term {
  const runs = runsOf(springStrains(dofs));
  const turning = new Set(runs.flatMap(([{ isRotation, blocks }]) => isRotation ? blocks : []));
  return {
    couples: () => runs.map(([{ blocks }]) => blocks),
    *matrices(kind): Iterable<LocalMatrix> {
      for (const run of kind === "stiffness" ? runs : []) yield responseOf(run, undefined, false);
    },
    *responses(values): Iterable<LocalResponse> {
      const wound = travel && turning.size > 0 ? values.slice() : values;
      for (const block of travel ? turning : []) {
        wound.set(withWholeTurns(vec3At(values, block), vec3At(travel!, block)), 3 * block);
      }
      for (const run of runs) yield responseOf(run, wound, isFinite);
    },
  };
}

/** The stiffness that the links along a line gain across it, by their tension. */
export function springGeometricMatrices(dofs: Dofs, u: Float64Array): LocalMatrix[] {
  return springStrains(dofs).filter(({ length }) => length).map((strain) => {
    const matrix = new Float64Array(36);
    addLinkMatrix(matrix, strain, strain.axis, 0, strain.stiffness * stretchOf(strain, u).stretch / strain.length!);
    return { slots: strain.blocks, matrix };
  });
}

export function springEnergy(dofs: Dofs, u: Float64Array, isFinite = false): number {
  return springStrains(dofs).reduce(
    (sum, strain) => sum + strain.stiffness * square(stretchOf(strain, u, isFinite).stretch) / 2,
    0,
  );
}

/** The tension of a link, and its direction. `velocity` adds that of its damper. */
export function tensionOf(
  strain: SpringStrain,
  u: Float64Array,
  velocity?: Float64Array,
  isFinite = false,
): { tension: number; axis: Vec3 } {
  const { stretch, axis } = stretchOf(strain, u, isFinite);
  const rate = velocity ? stretchOf({ ...strain, axis }, velocity).stretch : 0;
  return { tension: strain.stiffness * stretch + strain.damping * rate, axis };
}

/** Some reactions, with what the springs to the ground put on the body. */
export function withGroundSprings(
  dofs: Dofs,
  reactions: Float64Array,
  u: Float64Array,
  velocity?: Float64Array,
): Float64Array {
  const grounded = dofs.model.springs.values().filter(({ isGrounded }) => isGrounded);
  const sum = grounded.length > 0 ? reactions.slice() : reactions;
  for (const strain of grounded.flatMap((spring) => strainsOf(dofs, spring))) {
    addTension(sum, strain, strain.axis, -tensionOf(strain, u, velocity).tension);
  }
  return sum;
}

/** The combinations of unknowns that a motion must leave at zero if it is to strain no spring. */
export function springRestraints(dofs: Dofs): Combination[] {
  return springStrains(dofs).filter(({ stiffness }) => stiffness > 0).map(({ blocks, factors, axis }) => ({
    unknowns: [...unknownsOf(blocks, 3)],
    factors: blocks.flatMap((_, a) => scale(axis, factors[a])),
  }));
}
