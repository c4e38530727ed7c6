// The contacts of a nonlinear step, from one equilibrium to the next.
import { lazy } from "../../base/memo.ts";
import type { Undo } from "../../base/undo.ts";
import { distance } from "../../base/vec3.ts";
import { addScaled, maxNorm } from "../../linalg/vectors.ts";
import type { Step } from "../../model/conditions.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Reduction } from "../constraints/reduction.ts";
import { Dofs } from "../dofs.ts";
import { AttemptState } from "./attempt_state.ts";
import { FreeMotions } from "./free_motions.ts";
import { type Flight, Grip, inSpace, lengthOf, OPEN, type SiteReading, type SiteState } from "./grip.ts";
import { isGuard } from "./guard_sites.ts";
import { arePressuresSound, Linearised } from "./linearised.ts";
import { stiffnessAt } from "./link_sites.ts";
import { type Offset, Offsets } from "./offsets.ts";
import { Pairing } from "./pairing.ts";
import { largestMotion } from "./placed_surface.ts";
import type { Past } from "./search.ts";
import { settle, type Settled, TOUCHING } from "./settling.ts";
import { type GuardPast, Sinking } from "./sinking.ts";
import { type ContactSite, GRAZING, times } from "./site.ts";
import { iterateOf, RESTLESS_FLIPS } from "./softening.ts";
import { unloadedSites } from "./unloaded.ts";

/** A site at an equilibrium. */
export interface SiteRecord extends SiteState, GuardPast {
  /** How far its gap is raised above the mesh's. */
  readonly raise: number;
  /** The way that it has slipped while closed, in all steps so far. */
  readonly slipped: number;
}

/** What the next step takes over. */
export interface ContactEnd {
  readonly records: ReadonlyMap<string, SiteRecord>;
  readonly frictionWork: number;
  readonly offsets: readonly [string, Offset][];
  /** The forces of each contact on the nodes. */
  readonly forces: ReadonlyMap<ContactPair, () => Float64Array>;
}

export interface ContactStart {
  readonly step: Step;
  readonly reduction: Reduction;
  readonly isFinite: boolean;
  /** The size of the model. */
  readonly lever: number;
  readonly values: Float64Array;
  readonly earlier?: ContactEnd;
}

/** The most that a closed site may slide in one increment, in sizes of its face. */
const MOST_SLIP = 2;

/** The share of the forces that may act along a loose motion, beyond what the roughness explains. The faces' places lag a little. */
const UNBALANCED = { small: 1e-7, finite: 1e-4 };

export class Contacts {
  readonly pairing: Pairing;
  /** By key, each site of the last equilibrium. */
  records: ReadonlyMap<string, SiteRecord>;
  /** The closed sites, as of the last `update`. */
  linearised: Linearised;
  free?: FreeMotions;
  settled?: Settled;
  /** In the last attempt: a part that nothing stopped, and the site whose status changed most often, if any did often. */
  trouble: { runaway?: { part: string; motions: string }; restless?: ContactSite } = {};
  /** The work that friction has done, in all steps so far. */
  frictionWork: number;
  readonly #offsets: Offsets;
  readonly #movable: Float64Array;
  #states = new Map<string, SiteState>();
  /** The open sites on faces, as of the last `update`. */
  #open: SiteReading[] = [];
  #accepted: Float64Array;
  /** The share of each misfit that is left. */
  #misfitShare = 1;
  #attempt: AttemptState;
  #peak = 0;
  #forceSize = 0;

  constructor(private readonly start: ContactStart) {
    const { step, reduction, isFinite, values, earlier } = start;
    const isNew = (pair: ContactPair): boolean => !earlier?.forces.has(pair);
    this.pairing = new Pairing(reduction.dofs.model, step, values.length, isFinite);
    this.#offsets = new Offsets(earlier?.offsets);
    this.#movable = reduction.expand(values.map((_, i) => reduction.removed[i] ? 0 : Math.sqrt(2 + i)));
    this.frictionWork = earlier?.frictionWork ?? 0;
    this.#accepted = values.slice();
    this.#attempt = this.#freshAttempt();
    this.records = earlier?.records ?? new Map();
    const past = this.#past(values);
    this.pairing.update(values, (pair) => ({ ...past, isStart: isNew(pair) }));
    for (const [pair, sites] of Map.groupBy(this.pairing.sites, ({ pair }) => pair)) {
      if (!isNew(pair)) continue;
      this.#offsets.setClearances(pair, () => maxNorm(this.pairing.at) > 0 ? this.pairing.sitesAtRest(pair) : sites);
      this.#offsets.setMisfits(sites, (site) => this.#gapInMesh(site, values));
    }
    // Sites that all but touch are a good first guess.
    this.records = new Map(
      this.#read(values).map(({ site, gap }) => {
        const guess = {
          ...OPEN,
          status: gap <= TOUCHING * site.size && !isGuard(site) ? "stick" as const : OPEN.status,
          slipped: 0,
        };
        return [site.key, { ...earlier?.records.get(site.key) ?? guess, raise: this.#raiseOf(site) }];
      }),
    );
    this.#states = new Map(this.records);
    this.linearised = new Linearised([], isFinite);
    this.#findFreeMotions(reduction, values);
  }

  /** Whether a part has moved as a rigid body in this increment. */
  get hasFallen(): boolean {
    return this.#attempt.hasFallen;
  }

  /** How much a site opens when the share of its misfit that is left changes. */
  openingBy(site: ContactSite, change: number): number {
    return change * this.#offsets.of(site).misfit;
  }

  /** Finds which sites are closed at a state. `applied` gives all other forces that act from outside. */
  update(values: Float64Array, misfitShare: number, reduction: Reduction, applied: () => Float64Array): void {
    const { sites } = this.pairing;
    const past = lazy(() => this.#past(values));
    const turns = this.start.isFinite && arePressuresSound(sites, this.#states);
    const motion = this.motionSinceAccepted(values);
    this.#attempt.seeMotion(motion, reduction.dofs.model.mesh);
    this.#misfitShare = misfitShare;
    this.pairing.update(values, () => past());
    if (this.free && this.start.isFinite && sites !== this.pairing.sites) this.#findFreeMotions(reduction, values);

    const before = this.#states;
    const { readings, states } = this.#judged(values, this.#attempt.sinking);
    this.#attempt.breakCycles(before, states);
    const iterate = iterateOf(this.pairing.sites, before, states, largestMotion(reduction.dofs.model.mesh, motion));
    this.#states = states;
    if (this.#attempt.softening.see(iterate)) {
      for (const [key, state] of states) states.set(key, { ...state, flips: 0 });
    }
    const { compliance } = this.#attempt.softening;
    readings.forEach((own, k) =>
      readings[k] = {
        ...own,
        compliance,
        gap: own.gap + (own.compliance - compliance) * (this.records.get(own.site.key)?.pressure ?? 0),
      }
    );
    const gripsNow = (): Grip[] =>
      readings.flatMap((reading) => {
        const state = states.get(reading.site.key)!;
        return state.status === "open" ? [] : [new Grip(reading, state)];
      });
    if (this.free) {
      const forces = applied();
      const grips = gripsNow();
      const size = forces.subarray(0, 3 * this.start.reduction.dofs.firstRotation).reduce(
        (sum, force) => sum + Math.abs(force),
        0,
      );
      const forceSize = grips.reduce((sum, { site, state }) => sum + site.area * Math.max(0, state.pressure), size);
      const ofLoads = this.free.workOf(forces);
      for (const grip of grips) grip.addForce(forces);
      const { sinking } = this.#attempt;
      const sunk = readings.map(({ site }) => sinking.of(site));
      this.settled = settle({
        free: this.free,
        sinking,
        readings,
        states,
        work: this.free.workOf(forces),
        applied: ofLoads,
        forceSize: Math.max(forceSize, 1e-3 * this.#forceSize),
        fallen: this.#attempt.fallen,
        reach: 2 * this.start.lever,
        tolerance: UNBALANCED[this.start.isFinite ? "finite" : "small"],
        mayRetry: () => this.#attempt.mayRetry(),
      });
      this.#attempt.hasFallen ||= this.settled.hasFallen;
      readings.forEach((own, k) => readings[k] = { ...own, gap: own.gap + (sinking.of(own.site) - sunk[k]) });
    }
    const loose = this.settled?.loose.length
      ? { free: this.free!, mixes: this.settled.loose, stiffness: this.#typicalStiffness() }
      : undefined;
    this.linearised = new Linearised(gripsNow(), turns, loose);
    this.#open = readings.filter(({ site }) => site.faces && states.get(site.key)!.status === "open");
  }

  /** The forces of contact on the nodes at a state, which is that of the last `update` or a correction of it. */
  forces(values: Float64Array, only?: ContactPair): Float64Array {
    return this.linearised.forces(this.#states, difference(values, this.pairing.at), only);
  }

  motionSinceAccepted(values: Float64Array): Float64Array {
    return difference(values, this.#accepted);
  }

  /** The share of a correction from the last `update` that drives no open site far into a face. The next `correct` takes that. */
  shorten(correction: Float64Array): number {
    return this.settled?.hasFallen ? 1 : this.#attempt.shorten(correction, this.#open);
  }

  /** Takes on the pressures and shears that go with a correction from the last `update`. */
  correct(change: Float64Array): void {
    const sums = { changed: 0, whole: 1e-3 * this.#forceSize };
    for (const grip of this.linearised.grips) {
      const { state, site: { key, area, size, elasticity } } = grip;
      const moved = grip.movedBy(change, this.#attempt.share);
      this.#states.set(key, moved);
      sums.changed += area * (Math.abs(moved.pressure - state.pressure) + distance(moved.shear, state.shear));
      sums.whole += area * (Math.abs(moved.pressure) + 1e-10 * size * elasticity);
    }
    this.#attempt.seeCorrection(sums.changed / sums.whole || 0);
  }

  /** Whether every site would stay as it is at a state. */
  isSettled(values: Float64Array): boolean {
    if (!this.#attempt.haveForcesSettled(this.pairing.sites, this.#states)) return false;
    const sinking = this.#attempt.sinking.copy();
    const { readings, states } = this.#judged(values, sinking);
    return readings.every(({ site }) => {
      const { status } = this.#states.get(site.key) ?? OPEN;
      return states.get(site.key)!.status === status &&
        (status === "open" || sinking.of(site) === this.#attempt.sinking.of(site));
    });
  }

  /** Keeps what is wrong with the last `update`. It returns false if nothing stops some part. */
  noteTrouble(): boolean {
    const runaway = this.settled?.runaway;
    const flipsOf = ({ key }: ContactSite): number => this.#states.get(key)?.flips ?? 0;
    const [restless] = this.pairing.sites.filter((site) => flipsOf(site) > RESTLESS_FLIPS).sort((a, b) =>
      flipsOf(b) - flipsOf(a)
    );
    this.trouble = { runaway: runaway && this.free!.describe([runaway]), restless };
    return !runaway;
  }

  /** How far the increment has slid, as a share of what is allowed. */
  inexactness(): number {
    const sliding = this.start.isFinite ? this.linearised.grips.filter(({ site }) => site.faces) : [];
    return sliding.reduce((most, { site, slip }) => Math.max(most, lengthOf(slip) / (MOST_SLIP * site.size)), 0);
  }

  checkpoint(): Undo {
    const states = new Map(this.#states);
    return () => {
      this.#states = new Map(states);
      this.#attempt = this.#freshAttempt();
    };
  }

  accept(values: Float64Array): void {
    this.records = new Map(
      this.#read(values).map((reading) => {
        const { site } = reading;
        const { status, pressure, shear } = this.#states.get(site.key) ?? OPEN;
        const slides = status === "slip" || status === "stick" && site.pair.friction === 0 && pressure > 0;
        const slip = slides ? lengthOf(new Grip(reading, this.#states.get(site.key)!).slip) : 0;
        this.frictionWork += site.area * slip * site.pair.friction *
          (pressure + (this.records.get(site.key)?.pressure ?? 0)) / 2;
        const slipped = (this.records.get(site.key)?.slipped ?? 0) + slip;
        const ofGuard = isGuard(site) ? this.#attempt.sinking.pastAt(reading, pressure) : {};
        return [site.key, { status, pressure, shear, flips: 0, raise: this.#raiseOf(site), slipped, ...ofGuard }];
      }),
    );
    this.#states = new Map(this.records);
    this.#peak = this.#peakOf(this.#states);
    this.#forceSize = Math.max(
      this.#forceSize,
      this.pairing.sites.reduce((sum, { key, area }) => sum + area * this.records.get(key)!.pressure, 0),
    );
    this.#accepted = values.slice();
    this.#attempt = this.#freshAttempt();
  }

  end(): ContactEnd {
    const forces = new Map(
      this.pairing.pairs.map((pair) => [pair, (): Float64Array => this.forces(this.#accepted, pair)]),
    );
    return {
      records: this.records,
      frictionWork: this.frictionWork,
      offsets: this.#offsets.leaving(this.#misfitShare),
      forces,
    };
  }

  /** The gap of a site at the last equilibrium. */
  gapOf(site: ContactSite): number {
    return this.#gapInMesh(site, this.#accepted) + this.records.get(site.key)!.raise;
  }

  #findFreeMotions(reduction: Reduction, values: Float64Array): void {
    const { dofs } = reduction;
    const hasMoved = this.start.isFinite && maxNorm(values) > 0;
    this.free = FreeMotions.of(
      hasMoved ? new Dofs(dofs.model.displacedBy(values), dofs.physics, undefined, dofs.cuts) : dofs,
      reduction,
    );
  }

  #past(values: Float64Array): Past {
    const frontOf: Past["frontOf"] = (key) => {
      const record = this.records.get(key);
      return record && { raise: record.raise, isClosed: record.pressure > 0 };
    };
    const motion = this.start.isFinite ? this.motionSinceAccepted(values) : undefined;
    return {
      motion,
      largest: motion && largestMotion(this.start.reduction.dofs.model.mesh, motion),
      isStart: false,
      frontOf,
    };
  }

  /** A gap between single nodes is linear in the motion from rest. */
  #gapInMesh(site: ContactSite, values: Float64Array): number {
    const { gap, opening, nodes, faces } = site;
    return gap + times(opening, nodes, values) - (faces ? times(opening, nodes, this.pairing.at) : 0);
  }

  #raiseOf(site: ContactSite): number {
    const { lasting, misfit } = this.#offsets.of(site);
    return lasting + this.#misfitShare * misfit;
  }

  #read(values: Float64Array): SiteReading[] {
    const motion = this.motionSinceAccepted(values);
    const { compliance } = this.#attempt.softening;
    const unloaded = this.free && unloadedSites(this.pairing.sites, this.#states, this.records);
    const sincePaired = difference(values, this.pairing.at);
    return this.pairing.sites.map((site) => {
      const { key, nodes, opening, sliding, faces } = site;
      const record = this.records.get(key);
      const raise = this.#raiseOf(site);
      return {
        site,
        gap: site.gap + times(opening, nodes, faces ? sincePaired : values) + raise -
          compliance * (record?.pressure ?? 0),
        compliance,
        flight: () => this.#flightOf(site),
        slip: inSpace(site, sliding.map((row) => times(row, nodes, motion))),
        friction: unloaded?.has(site) ? 0 : site.pair.friction,
        shearBefore: record?.shear ?? OPEN.shear,
      };
    });
  }

  /** The next state of each site. Guards come last, and are read with what the mean sites then say. */
  #judged(values: Float64Array, sinking: Sinking): { readings: SiteReading[]; states: Map<string, SiteState> } {
    const peak = Math.max(this.#peakOf(this.#states), 1e-3 * this.#peak);
    const readings = this.#read(values);
    const states = new Map<string, SiteState>();
    const judge = (reading: SiteReading): SiteReading => {
      states.set(reading.site.key, Grip.judge(reading, this.#states.get(reading.site.key) ?? OPEN, peak));
      return reading;
    };
    const means = readings.filter(({ site }) => !isGuard(site)).map(judge);
    for (const { site: { key } } of this.#attempt.prematurelyClosed(means, this.#states)) {
      states.set(key, this.#states.get(key) ?? OPEN);
    }
    const closed = means.map(({ site }) => site).filter(({ key }) => states.get(key)!.status !== "open");
    const unsunk = readings.filter(({ site }) => isGuard(site));
    sinking.see(means, closed, unsunk, largestMotion(this.start.reduction.dofs.model.mesh, values));
    const guards = unsunk.map((reading) => judge({ ...reading, gap: reading.gap + sinking.of(reading.site) }));
    return { readings: [...means, ...guards], states };
  }

  #flightOf(site: ContactSite): Flight {
    const record = this.records.get(site.key);
    const gapBefore = this.#gapInMesh(site, this.#accepted) + (record?.raise ?? this.#raiseOf(site));
    // A site that only grazed was in touch all along.
    const wasOpen = gapBefore * site.elasticity > GRAZING * this.#peak && (record?.pressure ?? 0) <= 0;
    return this.#attempt.flightOf(site, wasOpen ? gapBefore : 0);
  }

  #freshAttempt(): AttemptState {
    return new AttemptState(this.#accepted.length, new Sinking((key) => this.records.get(key), this.#movable));
  }

  #peakOf(states: ReadonlyMap<string, SiteState>): number {
    return states.values().reduce((most, { pressure }) => Math.max(most, pressure), 0);
  }

  #typicalStiffness(): number {
    return this.pairing.sites.reduce((most, { area, elasticity }) => Math.max(most, area * elasticity), 0) ||
      stiffnessAt(this.start.reduction.dofs.model, []);
  }
}

function difference(a: Float64Array, b: Float64Array): Float64Array {
  const result = a.slice();
  addScaled(result, -1, b);
  return result;
}
