// The law at one site. The pressure and the friction are unknowns of their own, and each iteration first decides from them whether
// the site is open, sticks or slips: a primal-dual active set method. They are then eliminated through a stiffness so great that
// the faces hardly overlap. Unlike a plain penalty, that stiffness has no say in how Newton's method converges.
import { addScaled, distance, dot, norm, type Vec3 } from "../../base/vec3.ts";
import type { LocalMatrix } from "../term.ts";
import { addRow, type ContactSite, type SiteRow, times } from "./site.ts";

export type SiteStatus = "open" | "stick" | "slip";

/** What is kept of a site from one iteration to the next. Stresses are per area at rest, and act on the site's own side. */
export interface SiteState {
  readonly status: SiteStatus;
  readonly pressure: number;
  readonly shear: Vec3;
  /** How often its status has changed in this increment. */
  readonly flips: number;
  /** The part of this increment's motion that came before it touched. */
  readonly flight?: Flight;
}

/** A share of a motion of all the unknowns. It is not kept as a slip, since the faces may be far from their last shape when a site closes. */
export interface Flight {
  readonly motion: Float64Array;
  readonly share: number;
}

export const OPEN: SiteState = { status: "open", pressure: 0, shear: [0, 0, 0], flips: 0 };

/** Where a site is now, and how far it has slipped since the last equilibrium. */
export interface SiteReading {
  readonly site: ContactSite;
  readonly gap: number;
  readonly slip: Vec3;
  /** The shear at that equilibrium. */
  readonly shearBefore: Vec3;
  /** Coulomb's coefficient, or 0 where the faces are unloaded. */
  readonly friction: number;
  /** As in `Softening`. */
  readonly compliance: number;
  /** How it would have moved before it touched, if it closed now. */
  flight(): Flight;
}

/** A change of the pressure, and of the shear along each tangent. */
export interface Stresses {
  readonly pressure: number;
  readonly shear: readonly number[];
}

/** The share of the peak pressure under which a status does not change; and that share for a site that keeps changing. */
const DEAD_BAND = 1e-8;
const WIDEST_DEAD_BAND = 1e-3;
const FREE_FLIPS = 4;
/** A factor serves again while the stiffness of each site's friction, its area and its axes are within these shares of those in it. */
const SAME_STIFFNESS = 0.2;
const SAME_AREA = 0.02;
const SAME_AXIS = 0.01;
/** A share of its size that is under what a guard may sink by. */
const LET_GO = 0.005;

/** The overlap at a pressure, beyond that at which the pressure starts, and the law's slope there. */
export function lawAt(
  { pair: { softness }, hardness }: ContactSite,
  pressure: number,
): { overlap: number; stiffness: number } {
  if (!softness) return { overlap: pressure / hardness, stiffness: hardness };
  const row = Math.max(0, softness.slice(0, -1).findLastIndex(([own]) => own <= pressure));
  const [[lowPressure, lowOverlap], [highPressure, highOverlap]] = softness.slice(row);
  const stiffness = (highPressure - lowPressure) / (highOverlap - lowOverlap);
  return { overlap: lowOverlap - softness[0][1] + (pressure - lowPressure) / stiffness, stiffness };
}

export function stickStiffnessOf({ pair, hardness }: ContactSite): number {
  return pair.stickStiffness ?? hardness;
}

/** The state of a site that closes. */
export function closing({ flips }: SiteState, flight: Flight): SiteState {
  return { ...OPEN, status: "stick", flips: flips + 1, flight };
}

/** A site that is closed, with its law linearised. */
export class Grip {
  readonly site: ContactSite;
  /** The slip that is not elastic, along the tangents. */
  readonly slip: number[];
  /** Of the pressure; and of the shear, row by row over the tangents. */
  stiffness: number;
  shearStiffness: number[];
  /** Where it slips: the direction of the shear. */
  readonly direction?: number[];
  /** The changes that the law asks for if nothing moves, but for that of the shear with the pressure. */
  imbalance: Stresses;
  /** The site as the factored matrix has it. Changes must follow that, or the great stiffness would magnify the difference. */
  factored: ContactSite;
  readonly #shear: number[];

  /** It gives a site's next state. `peak` is the greatest pressure so far. */
  static judge(reading: SiteReading, state: SiteState, peak: number): SiteState {
    const { site, gap, friction } = reading;
    const { elasticity, size } = site;
    const widened = Math.min(
      WIDEST_DEAD_BAND,
      DEAD_BAND * (state.flips > FREE_FLIPS ? 100 * state.flips * state.flips * state.flips : 1),
    );
    const band = widened * peak + 1e-14 * size * elasticity;
    if (friction === 0 && norm(state.shear) > 0) return { ...OPEN, status: "stick", flips: state.flips + 1 };
    const wasOpen = state.status === "open";
    if (wasOpen && -elasticity * gap <= band) return state;
    // A guard that has just been let sink must not pull its node down.
    const isLetGo = site.faces?.guard && gap > LET_GO * size && gap * elasticity > state.pressure;
    if (!wasOpen && (state.pressure < -band || isLetGo)) return { ...OPEN, flips: state.flips + 1 };
    const closed = wasOpen ? closing(state, reading.flight()) : state;
    if (friction === 0) return closed.status === "stick" ? closed : { ...closed, status: "stick" };
    const { trial, limit } = trialOf(reading, closed);
    const excess = lengthOf(trial) - limit;
    const turnsBack = state.status === "slip" && norm(state.shear) > WIDEST_DEAD_BAND * peak &&
      inner(trial, along(site, state.shear)) < 0;
    const status = !turnsBack && excess > (state.status === "slip" ? -band : band) && lengthOf(trial) > 0
      ? "slip"
      : "stick";
    return status === closed.status ? closed : { ...closed, status, flips: state.flips + 1 };
  }

  constructor(readonly reading: SiteReading, readonly state: SiteState) {
    const { site, site: { tangents }, gap, friction } = reading;
    const law = lawAt(site, state.pressure);
    const overlap = law.overlap + reading.compliance * state.pressure;
    const stiffness = softened(law.stiffness, reading);
    const { trial, limit, slip, weight } = trialOf(reading, state);
    const stick = friction > 0 ? softened(stickStiffnessOf(site), reading) : 0;
    const shear = this.#shear = along(site, state.shear);
    const direction = state.status === "slip" ? trial.map((part) => part / lengthOf(trial)) : undefined;
    // A shear of fixed size turns toward a slip across it.
    const ratio = Math.min(1, limit / lengthOf(trial));
    const across = direction ? 1 / ((1 - ratio) / (ratio * weight) + 1 / stick) : stick;
    const stretched = slip.map((part, i) => part - (stick && shear[i] / stick));
    this.site = this.factored = site;
    this.slip = slip;
    this.stiffness = stiffness;
    this.direction = direction;
    this.shearStiffness = tangents.flatMap((_, i) =>
      tangents.map((_, j) => across * (+(i === j) - (direction ? direction[i] * direction[j] : 0)))
    );
    const resisted = this.#resistance(stretched);
    this.imbalance = {
      pressure: -stiffness * (gap + overlap),
      shear: shear.map((own, i) => friction * state.pressure * (direction?.[i] ?? 0) - resisted[i] - own),
    };
  }

  /** Whether the stiffness of an earlier iteration's grip is near enough to serve for this one. */
  isLike({ site, stiffness, shearStiffness }: Grip): boolean {
    const allowed = SAME_STIFFNESS * Math.max(...shearStiffness);
    const axes = [site.normal, ...site.tangents];
    return site.key === this.site.key &&
      Math.abs(this.stiffness * this.site.area - stiffness * site.area) <= SAME_AREA * stiffness * site.area &&
      [this.site.normal, ...this.site.tangents].every((axis, k) =>
        k > 0 && allowed === 0 || distance(axis, axes[k]) <= SAME_AXIS
      ) &&
      this.shearStiffness.every((own, k) => Math.abs(own - shearStiffness[k]) <= allowed);
  }

  adopt({ site, stiffness, shearStiffness }: Grip): void {
    this.imbalance = { ...this.imbalance, pressure: this.imbalance.pressure * stiffness / this.stiffness };
    Object.assign(this, { factored: site, stiffness, shearStiffness });
  }

  /** The changes that a motion and a further opening bring, on top of some others. They leave out `drag`. */
  changesBy(motion: Float64Array | undefined, opening = 0, others?: Stresses): Stresses {
    const { factored: { nodes, sliding }, factored: site } = this;
    const resisted = this.#resistance(
      sliding.map((row) => motion && this.reading.friction > 0 ? times(row, nodes, motion) : 0),
    );
    return {
      pressure: (others?.pressure ?? 0) -
        this.stiffness * (opening + (motion ? times(site.opening, nodes, motion) : 0)),
      shear: resisted.map((own, i) => (others?.shear[i] ?? 0) - own),
    };
  }

  /** The change of the shear that goes with one of the pressure. */
  drag(pressure: number): Stresses {
    return {
      pressure: 0,
      shear: this.#shear.map((_, i) => this.reading.friction * pressure * (this.direction?.[i] ?? 0)),
    };
  }

  /** The state after a change, which is some share of the one that Newton's method has found. */
  movedBy(change: Float64Array, share: number): SiteState {
    const asked = { pressure: share * this.imbalance.pressure, shear: this.imbalance.shear.map((own) => share * own) };
    const { pressure, shear } = this.changesBy(change, 0, asked);
    const dragged = this.drag(pressure).shear;
    return {
      ...this.state,
      pressure: this.state.pressure + pressure,
      shear: inSpace(this.site, this.#shear.map((own, i) => own + shear[i] + dragged[i])),
    };
  }

  /** Adds the forces on the nodes in a state of its site. */
  addForce(force: Float64Array, { pressure, shear } = this.state): void {
    this.addChange(force, { pressure, shear: along(this.site, shear) }, this.site);
  }

  addChange(
    force: Float64Array,
    { pressure, shear }: Stresses,
    { nodes, area, opening, sliding } = this.factored,
  ): void {
    addRow(force, area * pressure, opening, nodes);
    sliding.forEach((row, i) => addRow(force, area * shear[i], row, nodes));
  }

  /**
   * The stiffness, as pairs of rows with a factor on their product. The second derivative of the gap is τᵀ κ τ − 2 w · τ, for
   * a slip τ, a change w of the other face's slope, and its curvature κ.
   */
  terms(turns: boolean, only?: "geometric"): [number, SiteRow, SiteRow][] {
    const { opening, sliding, area, faces } = this.site;
    const force = turns && faces ? area * Math.max(0, this.state.pressure) : 0;
    const terms: [number, SiteRow, SiteRow][] = only ? [] : [[area * this.stiffness, opening, opening]];
    sliding.forEach((row, i) => {
      sliding.forEach((other, j) => {
        const ofFriction = only ? 0 : area * this.shearStiffness[sliding.length * i + j];
        terms.push([ofFriction - (force && force * faces!.curvature[i + j]), row, other]);
      });
      if (force > 0) terms.push([force, row, faces!.tilting[i]], [force, faces!.tilting[i], row]);
    });
    return terms.filter(([factor]) => factor !== 0);
  }

  matrix(turns: boolean): LocalMatrix {
    const n = this.site.opening.length;
    const matrix = new Float64Array(n * n);
    const partners = new Map<SiteRow, SiteRow>();
    for (const [factor, row, other] of this.terms(turns)) {
      const sum = partners.get(row) ?? partners.set(row, new Float64Array(n)).get(row)!;
      for (let j = 0; j < n; j++) sum[j] += factor * other[j];
    }
    for (const [row, sum] of partners) {
      for (let i = 0; i < n; i++) {
        const factor = row[i];
        for (let j = 0; factor !== 0 && j < n; j++) matrix[i * n + j] += factor * sum[j];
      }
    }
    return { slots: this.site.nodes, matrix };
  }

  #resistance(slip: readonly number[]): number[] {
    return slip.map((_, i) => inner(this.shearStiffness.slice(slip.length * i), slip));
  }
}

/** The shear that would undo a slip at the stiffness `weight`, and the most that friction gives. */
function trialOf(
  reading: SiteReading,
  state: SiteState,
): { trial: number[]; limit: number; slip: number[]; weight: number } {
  const { site, gap, shearBefore } = reading;
  const stick = softened(stickStiffnessOf(site), reading);
  const weight = Math.min(site.elasticity, stick);
  const { flight } = state;
  const flown = site.sliding.map((row) => flight ? flight.share * times(row, site.nodes, flight.motion) : 0);
  const touching = addScaled(reading.slip, inSpace(site, flown), -1);
  const slip = along(site, addScaled(addScaled(touching, state.shear, 1 / stick), shearBefore, -1 / stick));
  // A site that has just closed has no pressure yet, and its overlap stands in.
  const pressure = state.pressure > 0
    ? state.pressure
    : Math.max(0, -gap * Math.min(site.elasticity, softened(lawAt(site, 0).stiffness, reading)));
  return {
    trial: along(site, state.shear).map((shear, i) => shear - weight * slip[i]),
    limit: reading.friction * pressure,
    slip,
    weight,
  };
}

function softened(stiffness: number, { compliance }: SiteReading): number {
  return stiffness / (1 + compliance * stiffness);
}

function along({ tangents }: ContactSite, v: Vec3): number[] {
  return tangents.map((tangent) => dot(tangent, v));
}

export function inSpace({ tangents }: ContactSite, parts: readonly number[]): Vec3 {
  return tangents.reduce<Vec3>((sum, tangent, i) => addScaled(sum, tangent, parts[i]), [0, 0, 0]);
}

/** It runs over the entries of `b`. */
export function inner(a: readonly number[], b: readonly number[]): number {
  return b.reduce((sum, part, i) => sum + part * a[i], 0);
}

export function lengthOf(v: readonly number[]): number {
  return Math.sqrt(inner(v, v));
}
