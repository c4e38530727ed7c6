// The part of contact in one iteration of Newton's method. The matrix that is factored holds all of it but the drag, which is the
// change of friction with the pressure. That is not symmetric, and is met by a few iterations on the factor. So is the mooring.
import { solveNearIdentity } from "../../linalg/conjugate_residuals.ts";
import { addScaled } from "../../linalg/vectors.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { LocalMatrix } from "../term.ts";
import { amended, type Amendment, type Tangent } from "./amended_tangent.ts";
import type { FreeMotions, Mix } from "./free_motions.ts";
import type { Grip, SiteState, Stresses } from "./grip.ts";
import { Mooring } from "./mooring.ts";
import { addRow, type ContactSite, type SiteRow, times } from "./site.ts";

/** What holds before anything more moves: the changes at each grip, and the motion that the increment has made. */
interface Given {
  readonly changes: readonly Stresses[];
  readonly motion?: Float64Array;
}

const LEFT_OUT_TOLERANCE = 1e-6;

const TOLERATED_PULL = 0.05;

/** While sites are closed that should be open, they pull, and the others push far too hard to shape the tangent by. */
export function arePressuresSound(sites: readonly ContactSite[], states: ReadonlyMap<string, SiteState>): boolean {
  const forces = sites.map(({ key, area }) => area * (states.get(key)?.pressure ?? 0));
  const sumOf = (sign: number): number => forces.reduce((sum, force) => sum + Math.max(0, sign * force), 0);
  return sumOf(-1) <= TOLERATED_PULL * sumOf(1);
}

export class Linearised {
  readonly #mooring?: Mooring;
  /** Where it was factored: the grips that later iterations have added, by key. */
  readonly #added = new Map<string, Grip>();
  #amendments: Amendment[] = [];
  #flexibilities = new Map<SiteRow, Float64Array>();

  /** `turns` says whether the forces turn with the faces, which gives them a geometric stiffness. */
  constructor(
    readonly grips: readonly Grip[],
    readonly turns: boolean,
    loose?: { free: FreeMotions; mixes: readonly Mix[]; stiffness: number },
  ) {
    this.#mooring = loose && new Mooring(loose.free, loose.mixes, loose.stiffness);
  }

  /** Lets the factor of an earlier iteration serve, if it needs no more than `most` amendments. */
  adopts(earlier: Linearised, most: number): boolean {
    if (`${this.#mooring?.anchors}` !== `${earlier.#mooring?.anchors}`) return false;
    const inFactor = new Map(earlier.grips.map((grip) => [grip.site.key, grip]));
    const likes = this.grips.map((grip) =>
      [inFactor.get(grip.site.key), earlier.#added.get(grip.site.key)].find((other) => other && grip.isLike(other)) ??
        grip
    );
    const added = likes.filter((grip) => inFactor.get(grip.site.key) !== grip);
    const kept = new Set(likes);
    const removed = earlier.grips.filter((grip) => !kept.has(grip));
    const amendments = [...amendmentsOf(added, 1), ...amendmentsOf(removed, -1)];
    const rows = new Set([...earlier.#flexibilities.keys(), ...amendments.map(({ left }) => left)]);
    if (amendments.length > most || amendments.length > 0 && rows.size > 2 * most) return false;
    this.grips.forEach((grip, k) => grip.adopt(likes[k]));
    for (const grip of added) earlier.#added.set(grip.site.key, grip);
    this.#amendments = amendments;
    this.#flexibilities = earlier.#flexibilities;
    return true;
  }

  get isAmended(): boolean {
    return this.#amendments.length > 0;
  }

  *matrices(): Iterable<LocalMatrix> {
    for (const grip of this.grips) yield grip.matrix(this.turns);
    yield* this.#mooring?.matrices() ?? [];
  }

  /** The forces on the nodes. They turn with the `motion` since the sites were found. */
  forces(states: ReadonlyMap<string, SiteState>, motion: Float64Array, only?: ContactPair): Float64Array {
    const forces = new Float64Array(motion.length);
    for (const grip of this.grips.filter(({ site }) => site.pair === (only ?? site.pair))) {
      grip.addForce(forces, states.get(grip.site.key));
      this.#addTurning(forces, grip, motion);
    }
    return forces;
  }

  /** Newton's correction for the forces out of balance. It also undoes the loose part of the increment's `motion`. */
  correction(tangent: Tangent, unbalanced: Float64Array, motion: Float64Array): Promise<Float64Array> {
    return this.#solve(tangent, unbalanced, { changes: this.grips.map(({ imbalance }) => imbalance), motion });
  }

  /** The response to changes of the load, of the supports and of the gaps. It leaves out the supports' own motion. */
  response(
    tangent: Tangent,
    load: Float64Array,
    prescribed?: Float64Array,
    openingOf?: (site: ContactSite) => number,
  ): Promise<Float64Array> {
    // A part that a load moves freely will fall before it deforms, so its deformation in mid-air would only mislead.
    if (this.#mooring?.isMovedBy(load)) load.fill(0);
    return this.#solve(tangent, load, {
      changes: this.grips.map((grip) => grip.changesBy(prescribed, openingOf?.(grip.site))),
    });
  }

  async #solve(factored: Tangent, load: Float64Array, given: Given): Promise<Float64Array> {
    const tangent = amended(factored, this.#amendments, this.#flexibilities, load.length);
    const approximate = (force: Float64Array): Float64Array => tangent.approximateAll([force])[0];
    this.#mooring?.relieve(load);
    this.grips.forEach((grip, k) => grip.addChange(load, given.changes[k]));
    const motion = await tangent.solve(load);
    if (!tangent.timesRest && !this.#mooring && this.grips.every(({ direction }) => !direction)) return motion;
    // The unknown is the force that the factor leaves out. In motions, the stiff sites would spoil the scale.
    const timesB = (force: Float64Array): Float64Array => this.#leftOut(tangent, approximate(force)).map((own) => -own);
    addScaled(
      motion,
      1,
      approximate(solveNearIdentity(timesB, this.#leftOut(tangent, motion, given), LEFT_OUT_TOLERANCE)),
    );
    return motion;
  }

  /** The forces of a motion that the factored matrix does not hold. */
  #leftOut({ timesRest }: Tangent, x: Float64Array, given?: Given): Float64Array {
    const force = timesRest?.(x).map((own) => -own) ?? new Float64Array(x.length);
    const factored = this.#mooring && new Float64Array(x.length);
    this.grips.forEach((grip, k) => {
      if (!grip.direction && !factored) return;
      const changes = grip.changesBy(x, 0, given?.changes[k]);
      if (grip.direction) grip.addChange(force, grip.drag(changes.pressure));
      if (!factored) return;
      grip.addChange(factored, changes);
      this.#addTurning(factored, grip, x);
    });
    if (!factored) return force;
    addScaled(factored, 1, force);
    this.#mooring!.relieve(force, factored);
    this.#mooring!.release(force, x, given?.motion);
    return force;
  }

  #addTurning(forces: Float64Array, grip: Grip, motion: Float64Array): void {
    const { nodes } = grip.site;
    for (const [factor, row, other] of grip.terms(this.turns, "geometric")) {
      addRow(forces, -factor * times(other, nodes, motion), row, nodes);
    }
  }
}

function amendmentsOf(grips: Iterable<Grip>, sign: number): Amendment[] {
  return [...grips].flatMap((grip) =>
    grip.terms(false).map(([factor, left, right]) => ({ nodes: grip.site.nodes, factor: sign * factor, left, right }))
  );
}
