// In a step with contact, sites open and close at most iterations while the bodies hardly change. This tells when the last factor still serves.
import { maxNorm } from "../../linalg/vectors.ts";
import { planeElements, solidElements } from "../../model/topology.ts";
import type { Linearised } from "../../system/contact/linearised.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { MotionSizes } from "./motion_sizes.ts";

/** The most that elastic solids may strain or turn since their factor was made, and the most iterations that it serves for that reason. */
const SLIGHT_STRAIN = 0.03;
const MOST_USES = 12;
/** An amendment costs about what factoring this many unknowns does. Past the limit, their own dense system costs too much. */
const UNKNOWNS_PER_AMENDMENT = 500;
const MOST_AMENDMENTS = 100;

export class FactorReuse {
  readonly #isLinear: boolean;
  /** Walls and beams change their stiffness by much in a small turn, and so does a material that yields. */
  readonly #changesSlowly: boolean;
  readonly #mostAmendments: number;
  #factored?: { contact: Linearised; time: number; strain: number; uses: number };

  constructor(
    { model: { mesh }, size }: Dofs,
    private readonly sizes: MotionSizes,
    { isFinite, yields, isHeated }: Record<"isFinite" | "yields" | "isHeated", boolean>,
  ) {
    this.#isLinear = !isFinite && !yields && !isHeated;
    this.#changesSlowly = !yields &&
      mesh.derived(solidElements).length + mesh.derived(planeElements).length === mesh.elementCount;
    this.#mostAmendments = Math.min(MOST_AMENDMENTS, Math.floor(size / UNKNOWNS_PER_AMENDMENT));
  }

  remember(contact: Linearised, time: number): void {
    this.#factored = { contact, time, strain: 0, uses: 0 };
  }

  forget(): void {
    this.#factored = undefined;
  }

  /** Call this when the state jumps back, so that how far it has strained is no longer known. */
  distrust(): void {
    if (this.#factored) this.#factored.strain = Infinity;
  }

  /** Whether the factor in use was made for other sites, or at another time. */
  isBorrowed(contact: Linearised, time: number): boolean {
    return contact.isAmended || this.#factored?.time !== time;
  }

  mayKeepAfter(correction: Float64Array): boolean {
    const factored = this.#factored;
    if (!factored || !this.#changesSlowly || this.#isLinear) return false;
    factored.strain += maxNorm(this.sizes.local(correction));
    return factored.strain <= SLIGHT_STRAIN && ++factored.uses <= MOST_USES;
  }

  /** `mayKeep` says whether the bodies' own part of the factor still serves. That of a linear body always does. */
  serves(contact: Linearised, mayKeep: boolean): boolean {
    const earlier = this.#factored?.contact;
    if (!earlier || !mayKeep && !this.#isLinear) return false;
    // The pressures are unsound, and left out of the tangent, just when sites are about to open.
    return (contact.turns === earlier.turns || earlier.turns && this.#changesSlowly) &&
      contact.adopts(earlier, this.#mostAmendments);
  }
}
