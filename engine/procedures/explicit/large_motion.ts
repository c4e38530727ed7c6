import { square } from "../../base/math.ts";
import { formatNumber, quote } from "../../base/text.ts";
import type { ExplicitStep } from "../../model/explicit_step.ts";
import { surfaceElements } from "../../model/topology.ts";
import type { Clock } from "./clock.ts";
import { SMALL_MOTION } from "./kernels/layout.ts";
import type { LumpedModel } from "./lumped_model.ts";

/** To pass the limit and return within this many increments, a body must move at a twentieth of its speed of sound. */
const CHECK_INTERVAL = 8;

/** Watches a step with small kinematics for the first motion that is not small. */
export class LargeMotion {
  #warning?: string;

  constructor(readonly lumped: LumpedModel, readonly step: ExplicitStep) {}

  /** Whether the elements are to be checked at the present increment. */
  isDue({ isAtFrame, count }: Clock): boolean {
    return this.step.kinematics === "small" && !this.#warning && (isAtFrame || count % CHECK_INTERVAL === 0);
  }

  /** The peaks must be up to date. If the check `isDue`, the force pass must have checked the solids. */
  observe(clock: Clock, u: Float64Array): void {
    if (!this.isDue(clock)) return;
    const { distorted, peaks: { rotation }, dofs: { model: { mesh } } } = this.lumped;
    const element = distorted >= 0 ? distorted : this.#distortedBeam(u);
    if (element === undefined && rotation.value <= SMALL_MOTION) return;
    const what = element === undefined
      ? `${mesh.describeNode(rotation.node!)} has turned by over ${SMALL_MOTION} rad`
      : `${mesh.describeElement(element)} has turned or strained by over ${SMALL_MOTION}`;
    const remedy = mesh.derived(surfaceElements).length > 0
      ? `Check the units of the loads. Surfaces cannot turn so far: model them as solids, with "kinematics": "finite".`
      : this.lumped.hasBeams
      ? `Check the units of the loads. Beams cannot turn so far: model them as solids, with "kinematics": "finite".`
      : `Use "kinematics": "finite".`;
    this.#warning = `The step ${quote(this.step.name)} has small kinematics, but by time ${formatNumber(clock.time)} ` +
      `the ${what}. Its results from then on are not reliable. ${remedy}`;
  }

  /** A beam whose chord has turned or stretched. Its nodes need not turn with it, if its ends are released. */
  #distortedBeam(u: Float64Array): number | undefined {
    const { blocks, elements } = this.lumped.beams;
    const X = this.lumped.dofs.model.mesh.coordinates;
    for (let place = 0; place < elements.length; place++) {
      const a = 3 * blocks[4 * place];
      const b = 3 * blocks[4 * place + 2];
      if (apartSquared(u, a, b) > square(SMALL_MOTION) * apartSquared(X, a, b)) return elements[place];
    }
  }

  warnings(): string[] {
    return this.#warning ? [this.#warning] : [];
  }
}

function apartSquared(x: Float64Array, a: number, b: number): number {
  return square(x[a] - x[b]) + square(x[a + 1] - x[b + 1]) + square(x[a + 2] - x[b + 2]);
}
