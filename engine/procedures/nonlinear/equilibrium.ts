// The balance of a structure under large motions, as equations for Newton's method.
//
// A change of a node's rotation is a spin about fixed axes, and the force that belongs to it is the true moment. whole_tangent.ts has the tangent.
import { spun, withWholeTurns } from "../../base/rotation.ts";
import type { Undo } from "../../base/undo.ts";
import { vec3At } from "../../base/vec3.ts";
import { Breakdown, type Solver } from "../../linalg/solve.ts";
import { addScaled, dot, maxNorm } from "../../linalg/vectors.ts";
import { actingIn } from "../../model/conditions.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import type { Pool } from "../../parallel/pool.ts";
import { Reduction } from "../../system/constraints/reduction.ts";
import type { ConstraintRow } from "../../system/constraints/row.ts";
import { Contacts } from "../../system/contact/contacts.ts";
import type { ContactSite } from "../../system/contact/site.ts";
import type { Dofs } from "../../system/dofs.ts";
import { freshHistory, type MeshHistory } from "../../system/element_cursor.ts";
import { addProduct } from "../../system/element_forces.ts";
import type { ArcEquations } from "../../system/newton/arc_length.ts";
import type { Switches, Trouble } from "../../system/newton/equations.ts";
import { mechanismError } from "../../system/stiffness_solver.ts";
import type { LocalMatrix } from "../../system/term.ts";
import { type EndState, withEndedContacts } from "./end_state.ts";
import { FactorReuse } from "./factor_reuse.ts";
import { FalseTension } from "./false_tension.ts";
import { inexactnessOf, mostYielded } from "./flow.ts";
import type { Drive } from "./heading.ts";
import { forceOfHeating } from "./heating_force.ts";
import type { HeatingRamp } from "./heating_ramp.ts";
import { PresentLoads } from "./loading.ts";
import { MotionSizes } from "./motion_sizes.ts";
import { Schedule } from "./schedule.ts";
import { softestMode } from "./softest_mode.ts";
import { TangentSystem } from "./tangent_system.ts";
import { jointForces, TurningCouplings } from "./turning_couplings.ts";
import { spinParts, WholeTangent } from "./whole_tangent.ts";

/** Each site that closes turns the flow under it at once, so with contact an increment of this share of the step is fine enough. */
const SHORT_WITH_CONTACT = 0.0251;
const MAX_RESTORATIONS = 8;
/** The share of its free expansion that counts as the size of a state, at least. */
const HELD_SHARE = 1e-3;

/** What a step starts from. */
export interface StepStart {
  readonly step: NonlinearStep;
  readonly dofs: Dofs;
  readonly rows: ConstraintRow[];
  readonly heating?: HeatingRamp;
  readonly earlier?: EndState;
}

export class Equilibrium implements ArcEquations {
  /** The last state that an element found impossible. */
  impossibleValues?: Float64Array;
  /** The change of the last increment. */
  lastChange?: Float64Array;
  /** The element that flowed most in that increment; or else in the first attempt since then in which any did. */
  yielded?: number;
  readonly travel: Float64Array;
  readonly sizes: MotionSizes;
  readonly isFinite: boolean;
  readonly schedule: Schedule;
  readonly loading: PresentLoads;
  readonly history?: MeshHistory;
  /** It stands in for the tension of membranes that start slack. */
  readonly falseTension?: FalseTension;
  contacts?: Contacts;

  /** Whether the last equilibrium is unstable. */
  isUnstable = false;
  /** Whether the path may go on through unstable states. */
  toleratesInstability = false;
  readonly #couplings?: TurningCouplings;
  readonly #firstReduction: Reduction;
  #system!: TangentSystem;
  #reuse?: FactorReuse;
  /** Whether the next move is a correction, which brings the forces of contact with it. */
  #isCorrecting = false;
  #reach: number;
  #time: number;
  #acceptedTime: number;
  #acceptedTravel: Float64Array;
  /** The parts of the tangent that are not in K. */
  #otherParts: LocalMatrix[] = [];
  /** The mode in which K has become singular, and the time up to which the whole tangent is tested in it. */
  #doubt?: { mode: Float64Array; until: number };

  private constructor({ step, dofs, rows, heating, earlier }: StepStart) {
    this.isFinite = step.kinematics === "finite";
    this.travel = earlier?.travel.slice() ?? new Float64Array(dofs.size);
    this.#acceptedTravel = this.travel.slice();
    this.sizes = new MotionSizes(dofs);
    // A heated body that is held all round moves only by rounding.
    this.#reach = Math.max(earlier?.reach ?? 0, HELD_SHARE * this.sizes.lever * (heating?.largestStrain ?? 0));
    this.#couplings = this.isFinite ? TurningCouplings.among(dofs, rows) : undefined;
    this.#firstReduction = new Reduction(dofs, earlier && this.#couplings?.rowsAt(earlier.values).rows || rows);
    this.schedule = new Schedule(this.#firstReduction, step, earlier && withEndedContacts(earlier, step));
    this.#time = this.#acceptedTime = this.schedule.start;
    this.loading = new PresentLoads(dofs, this.schedule, this.isFinite, heating);
    this.loading.setTime(this.#time);
    this.falseTension = this.isFinite && !earlier?.reach ? FalseTension.of(dofs.model.mesh) : undefined;
    this.history = freshHistory(dofs);
    if (earlier?.history) this.history!.accepted.set(earlier.history);
  }

  /** Starts from rest, or from where an earlier step ended, and linearises there. Release it after use. */
  static async create(start: StepStart, pool: Pool): Promise<Equilibrium> {
    const equilibrium = new Equilibrium(start);
    const { loading: { terms, spans }, isFinite, history, schedule, falseTension } = equilibrium;
    const reserved = equilibrium.#couplings?.couples() ?? [];
    const system = equilibrium.#system = await TangentSystem.create(equilibrium.#firstReduction, {
      pool,
      terms: falseTension ? [...terms, falseTension] : terms,
      reserved,
      isFinite,
      history,
      spans,
      travel: isFinite ? equilibrium.travel : undefined,
    });
    try {
      if (start.earlier) equilibrium.values.set(start.earlier.values);
      if (actingIn(start.dofs.model.contacts.values(), start.step).length > 0) {
        const { reduction, values, sizes: { lever } } = equilibrium;
        equilibrium.contacts = new Contacts({
          step: start.step,
          reduction,
          isFinite,
          lever,
          values,
          earlier: start.earlier?.contact,
        });
        equilibrium.#reuse = new FactorReuse(start.dofs, equilibrium.sizes, {
          isFinite,
          yields: history !== undefined,
          isHeated: start.heating !== undefined,
        });
        await equilibrium.#updateContacts(schedule.start);
      }
      equilibrium.#assemble(schedule.start);
      await system.factorise();
      equilibrium.isUnstable = equilibrium.unstableCount() > 0 && start.earlier?.isUnstable === true;
      return equilibrium;
    } catch (error) {
      equilibrium.release();
      throw error instanceof Breakdown ? mechanismError(start.dofs, error.unknown) : error;
    }
  }

  release(): void {
    this.#system.release();
  }

  get remembers(): boolean {
    return this.history !== undefined || this.contacts !== undefined;
  }

  get switches(): Switches | undefined {
    const { contacts } = this;
    return contacts &&
      {
        areSettled: () => contacts.isSettled(this.values),
        haveJumped: () => contacts.hasFallen,
        mayKeepAfter: (correction) => this.#reuse!.mayKeepAfter(correction),
        shorten: (correction) => this.isFinite || this.history ? contacts.shorten(correction) : 1,
      };
  }

  get isLinearInTime(): boolean {
    return !this.schedule.hasFormulas;
  }

  get reduction(): Reduction {
    return this.#system.reduction;
  }

  get solver(): Solver {
    return this.#system.solver;
  }

  /** Displacements, and rotation vectors of at most half a turn. */
  get values(): Float64Array {
    return this.#system.response.values;
  }

  async linearise(time: number, keepsTangent = false): Promise<Trouble | undefined> {
    await this.#restoreCouplings();
    if (this.contacts && !await this.#updateContacts(time)) return "lost";
    const isKept = this.solver !== undefined &&
      (this.#reuse?.serves(this.contacts!.linearised, keepsTangent) ?? keepsTangent);
    if (!(isKept ? this.#updateForce(time) : this.#assemble(time))) {
      this.impossibleValues = this.values.slice();
      return "impossible";
    }
    try {
      if (!isKept) await this.#system.factorise();
      return undefined;
    } catch (error) {
      this.#reuse?.forget();
      if (error instanceof Breakdown) return "lost";
      throw error;
    }
  }

  correction(): Promise<Float64Array> {
    const unbalanced = this.imbalance().map((force) => -force);
    const { contacts } = this;
    this.#isCorrecting = true;
    return contacts?.linearised.correction(this.#tangent, unbalanced, contacts.motionSinceAccepted(this.values)) ??
      this.#solve(unbalanced);
  }

  slopeAlong(change: Float64Array): number {
    return dot(change, this.imbalance());
  }

  residual(): number {
    const left = maxNorm(this.reduction.project(this.imbalance()));
    return left === 0 ? 0 : left / Math.max(left, maxNorm(this.#system.response.force), maxNorm(this.loading.fixed));
  }

  async prediction(from: number, to: number): Promise<Float64Array> {
    const { load, prescribed } = this.drive(from, to);
    if (maxNorm(prescribed) > 0) addScaled(load, -1, this.#forceOfMotion(prescribed));
    const misfit = this.schedule.sharesAt(to).kept - this.schedule.sharesAt(from).kept;
    const change = await this.#solve(load, prescribed, (site) => this.contacts!.openingBy(site, misfit));
    addScaled(change, 1, prescribed);
    return change;
  }

  /** How the conditions on the present state change between two times. */
  drive(from: number, to: number): Drive {
    const { schedule, loading, values } = this;
    const load = forceOfHeating(loading, this.#system.response, { from, to, now: this.#time });
    for (const [time, sign] of [[from, -1], [to, 1]]) {
      loading.setTime(time);
      addScaled(load, sign, loading.applied(values));
      addScaled(load, sign, schedule.releasedAt(time));
    }
    return { load, prescribed: this.reduction.particular(schedule.rowChanges(from, to)) };
  }

  constrain(change: Float64Array, from: number, to: number): Float64Array {
    const { reduction } = this;
    reduction.removed.forEach((isRemoved, i) => change[i] = isRemoved ? 0 : change[i]);
    addScaled(reduction.expand(change), 1, reduction.particular(this.schedule.rowChanges(from, to)));
    return change;
  }

  unstableCount(): number {
    return this.solver.negativePivots;
  }

  async isStable(): Promise<boolean> {
    // The pivots of a borrowed factor are those of another state. Before the end, a later increment's own factor tells.
    if (
      this.isFinite && this.#time === 1 && this.#reuse?.isBorrowed(this.contacts!.linearised, 1) &&
      await this.linearise(1)
    ) {
      return false;
    }
    if (this.unstableCount() === 0 || this.toleratesInstability) return true;
    if (!this.#doubt) return false;
    const { mode, until } = this.#doubt;
    return this.#time > until || dot(mode, await this.#solve(mode.slice())) > 0;
  }

  /**
   * Call this where K becomes singular. Up to the time `until`, a state then counts as stable if the whole tangent still
   * resists that mode, which only the skew part can bring about. After that time every state counts as stable.
   */
  doubtStability(until: number): void {
    this.#doubt = { mode: softestMode(this), until };
  }

  inexactness(): number {
    const isShort = this.contacts !== undefined && Math.abs(this.#time - this.#acceptedTime) <= SHORT_WITH_CONTACT;
    return Math.max(
      this.history ? inexactnessOf(this.history, this.isFinite, isShort) : 0,
      this.contacts?.inexactness() ?? 0,
    );
  }

  accept(time: number): void {
    this.isUnstable = this.unstableCount() > 0 && !this.#doubt;
    this.lastChange = this.travel.map((value, i) => value - this.#acceptedTravel[i]);
    this.#acceptedTravel = this.travel.slice();
    this.#reach = this.reach();
    this.#acceptedTime = time;
    this.#system.change.fill(0);
    this.#updateForce(time);
    this.history?.accepted.set(this.history.trial);
    this.contacts?.accept(this.values);
    this.yielded = mostYielded(this.history);
  }

  move(change: Float64Array, unforeseen = 1): void {
    const { values } = this;
    const turning = this.isFinite ? 3 * this.sizes.firstRotation : values.length;
    if (this.#isCorrecting) this.contacts?.correct(change);
    this.#isCorrecting = false;
    addScaled(this.travel, 1, change);
    addScaled(this.#system.change, Math.sqrt(unforeseen), change);
    for (let i = 0; i < turning; i++) values[i] += change[i];
    for (let block = turning / 3; 3 * block < values.length; block++) {
      values.set(spun(vec3At(values, block), vec3At(change, block)), 3 * block);
    }
  }

  sizeOf(change: Float64Array): number {
    return this.sizes.of(change);
  }

  localSizesOf(change: Float64Array): Float64Array {
    return this.sizes.local(change);
  }

  product(a: Float64Array, b: Float64Array): number {
    return this.sizes.product(a, b);
  }

  reach(): number {
    return Math.max(this.#reach, this.sizeOf(this.travel));
  }

  checkpoint(): Undo {
    const [values, travel, change] = [this.values, this.travel, this.#system.change].map((vector) => vector.slice());
    const undoContacts = this.contacts?.checkpoint();
    return () => {
      undoContacts?.();
      this.#reuse?.distrust();
      this.#isCorrecting = false;
      this.values.set(values);
      this.travel.set(travel);
      this.#system.change.set(change);
    };
  }

  /** The present state, with rotation vectors that count the whole turns that their nodes have made. */
  fillMotion(motion: Float64Array): void {
    motion.set(this.values);
    for (let block = this.sizes.firstRotation; this.isFinite && 3 * block < motion.length; block++) {
      motion.set(withWholeTurns(vec3At(motion, block), vec3At(this.travel, block)), 3 * block);
    }
  }

  /** What the supports put on the body at the last equilibrium, those that are being taken away included. */
  reactions(): Float64Array {
    const reactions = this.reduction.reactions(this.imbalance());
    addScaled(reactions, 1, this.schedule.releasedAt(this.#time));
    return reactions;
  }

  /** A change meets the couplings only to first order. This moves the state back to them, and takes their rows there. */
  async #restoreCouplings(): Promise<void> {
    if (!this.#couplings) return;
    for (let count = 1;; count++) {
      const { rows, gaps } = this.#couplings.rowsAt(this.values);
      const reduction = new Reduction(this.reduction.dofs, rows);
      const change = reduction.particular(gaps);
      const isMet = !(this.sizeOf(change) > 1e-12 * this.reach());
      if (isMet || count === MAX_RESTORATIONS) return await this.#system.constrainBy(reduction);
      this.move(change, 0);
    }
  }

  /** Finds the closed sites, and makes room for them in the matrix. It returns false if nothing stops some part. */
  async #updateContacts(time: number): Promise<boolean> {
    const { loading, schedule, values } = this;
    const contacts = this.contacts!;
    loading.setTime(time);
    contacts.update(values, schedule.sharesAt(time).kept, this.reduction, () => {
      const applied = loading.applied(values);
      addScaled(applied, 1, schedule.releasedAt(time));
      return applied;
    });
    const isHeld = time === this.#acceptedTime || contacts.noteTrouble();
    const room = contacts.pairing.furtherRoom(contacts.linearised.grips.map(({ site }) => site));
    if (room) await this.#system.makeRoom(room);
    return isHeld;
  }

  #assemble(time: number): boolean {
    const { loading, reduction, values } = this;
    const { response, change } = this.#system;
    const parts: LocalMatrix[] = this.#otherParts = [];
    this.#time = time;
    loading.setTime(time);
    const { contacts } = this;
    const further = function* (this: Equilibrium): Iterable<LocalMatrix> {
      const { narrow = [], wide = [] } = this.#couplings?.matrices(reduction, this.imbalance(), values) ?? {};
      for (const part of wide) parts.push(part);
      yield* narrow;
      yield* contacts?.linearised.matrices() ?? [];
    }.bind(this);
    const isPossible = response.update({ withTangent: true, further });
    change.fill(0);
    this.#reuse?.forget();
    if (!isPossible) return false;
    this.yielded ??= mostYielded(this.history);
    for (const part of loading.skewParts(values)) parts.push(part);
    const carried = this.#couplings ? jointForces(reduction, this.imbalance()) : undefined;
    for (const part of this.isFinite ? spinParts(response.force, this.sizes.firstRotation, carried) : []) {
      parts.push(part);
    }
    this.#reuse?.remember(this.contacts!.linearised, time);
    return true;
  }

  #updateForce(time: number): boolean {
    this.loading.setTime(this.#time = time);
    return this.#system.response.update({ withTangent: false });
  }

  /** The internal forces less the applied ones, on all the unknowns, as of the last update. */
  imbalance(): Float64Array {
    const imbalance = this.#system.response.force.slice();
    this.loading.setTime(this.#time);
    addScaled(imbalance, -1, this.loading.fixed);
    addScaled(imbalance, -1, this.schedule.releasedAt(this.#time));
    if (this.contacts) addScaled(imbalance, -1, this.contacts.forces(this.values));
    return imbalance;
  }

  /** The whole tangent times a motion of the supports. The assembled tangent lacks those columns. */
  #forceOfMotion(motion: Float64Array): Float64Array {
    this.loading.setTime(this.#time);
    const force = this.#system.response.times(motion);
    const ofCouplings = this.#couplings?.matrices(this.reduction, this.imbalance(), this.values).narrow ?? [];
    for (const part of [...this.#otherParts, ...ofCouplings]) addProduct(force, this.reduction.dofs, part, motion);
    return force;
  }

  get #tangent(): WholeTangent {
    return new WholeTangent(this.#system, this.#otherParts);
  }

  /** The change that the whole tangent balances with a load, and with the supports' and the gaps' changes where contact feels those. */
  #solve(
    load: Float64Array,
    prescribed?: Float64Array,
    openingOf?: (site: ContactSite) => number,
  ): Promise<Float64Array> {
    return this.contacts?.linearised.response(this.#tangent, load, prescribed, openingOf) ??
      this.#tangent.solveWhole(load);
  }
}
