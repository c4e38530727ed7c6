import { SolveError } from "../../base/errors.ts";
import { formatNumber, quote } from "../../base/text.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { describeCondition } from "../../model/conditions.ts";
import type { ExplicitStep } from "../../model/explicit_step.ts";
import type { Runtime } from "../../system/runtime.ts";
import type { Frame } from "../frame.ts";
import type { EnergyAccount } from "../reported.ts";
import type { Solution } from "../solution.ts";
import { yieldingWarnings } from "../yielding_beams.ts";
import { Balance } from "./balance.ts";
import { BeamInputs } from "./beam_inputs.ts";
import { BeamPeaks } from "./beam_peaks.ts";
import { Clock } from "./clock.ts";
import type { ContactFields } from "./contact/fields.ts";
import { BodyContacts, contactsIn } from "./contact/mod.ts";
import { frameOf } from "./frame.ts";
import { fillInitialVelocity } from "./initial_velocity.ts";
import { LargeMotion } from "./large_motion.ts";
import { Loading } from "./loading.ts";
import type { LumpedModel, Motion } from "./lumped_model.ts";
import { type Channel, channelOf, checkRecordNames, type LinearReaders, type Present, Recorder } from "./recorder.ts";
import { Supports } from "./supports.ts";
import { Walls } from "./walls.ts";

/** The energies are checked at the frames, and once in this many increments. */
const CHECK_INTERVAL = 32;
/** A prescribed value at time 0 is no jump if it is under this fraction of that at the end of the first increment. */
const ROUNDING = 1e-9;
/** The iterations of Newton's method for an initial jump that turns a coupling. */
const JUMP_ITERATIONS = 6;

/**
 * One step by central differences: v₊ = v₋ + ½ (Δt₋ + Δt₊) M⁻¹ f(u), and u′ = u + Δt₊ v₊.
 * Between `#plan` and `#tick` it holds the motion on both sides of the present, and so can tell the present.
 */
export class Run implements Present {
  readonly #clock: Clock;
  readonly #supports: Supports;
  readonly #walls: Walls;
  readonly #channels: Channel[];
  #recorder!: Recorder;
  /** It is made once the first frequency is known, and only if the step has contacts. */
  #contacts?: BodyContacts;
  readonly #beamInputs: BeamInputs;
  readonly #beamPeaks?: BeamPeaks;
  readonly #largeMotion: LargeMotion;
  readonly #balance = new Balance();
  readonly #frames: Frame[] = [];
  readonly #velocity: Float64Array;
  #loading!: Loading;
  #now: Motion;
  #next: Motion;
  #initialEnergy = 0;
  #supportWork = 0;
  #wallWork = 0;
  #energies?: EnergyAccount;

  constructor(
    readonly lumped: LumpedModel,
    readonly step: ExplicitStep,
    readonly runtime: Runtime,
    readers?: LinearReaders,
  ) {
    this.#clock = new Clock(step);
    this.#supports = new Supports(lumped.inertia, step);
    this.#walls = new Walls(this.#supports);
    const { dofs, beams, peaks } = lumped;
    this.#beamInputs = new BeamInputs(dofs, beams, step);
    if (lumped.hasBeams) this.#beamPeaks = new BeamPeaks(this.#beamInputs, peaks.displacement, peaks.vonMises);
    this.#largeMotion = new LargeMotion(lumped, step);
    checkRecordNames(step, this.#walls.walls, "wall");
    checkRecordNames(step, contactsIn(dofs.model, step), "contact");
    this.#channels = step.records.map((request) => channelOf(request, lumped, this.#beamInputs, step, readers));
    this.#now = lumped.motionAtRest();
    this.#next = lumped.motionAtRest();
    this.#velocity = new Float64Array(lumped.size);
  }

  solve(): Solution {
    const clock = this.#clock;
    const activity = `integrating step ${quote(this.step.name)}`;
    this.#start();
    this.#recorder = new Recorder([
      ...this.#walls.walls.map((_, wall) => ({ field: "force", read: (): number => this.#walls.forces[wall] })),
      ...this.#channels,
      ...(this.#contacts?.pairs ?? []).map(({ pressures }) => ({
        field: "contactForce",
        read: (): Vec3 => pressures.force,
      })),
    ]);
    for (;;) {
      this.#plan();
      this.#observePeaks();
      this.#addConstraintWork(0, clock.last);
      this.#recorder.sample(this, clock.count, clock.time, clock.isAtEnd);
      for (const pusher of [this.#walls, this.#contacts]) {
        pusher?.tally(clock.time, clock.isAtEnd ? clock.last / 2 : clock.kick);
      }
      if (clock.isAtFrame || clock.count % CHECK_INTERVAL === 0) {
        if (!this.#balance.observe(this.energy(), () => this.#comingWork())) throw this.#unstable();
        this.runtime.progress(activity, clock.time / this.step.duration);
      }
      if (clock.isAtFrame) this.#storeFrame();
      if (clock.isAtEnd) return this.#finish();
      this.#addConstraintWork(clock.last, clock.next);
      this.#tick();
    }
  }

  /** What prescribed motions put in at time 0, by a jump or by starting at speed, is external work. */
  #start(): void {
    const { lumped, step } = this;
    const supports = this.#supports;
    const clock = this.#clock;
    const { u, v } = this.#now;
    supports.aim([0], [1]);
    const [jump, row] = supports.largestAim();
    for (let k = 0; jump > 0 && k < JUMP_ITERATIONS; k++) {
      supports.enforce({ u, v: this.#next.v }, this.#now, 1, lumped.net, 0);
    }
    this.#loading = new Loading(lumped.inertia, step, lumped.applied, u);
    this.#findForces();
    fillInitialVelocity(v, supports, this.runtime);
    this.#initialEnergy = lumped.inertia.kineticEnergy(v);
    const half = clock.next / 2;
    supports.aim([0, half, 2 * half], [-1.5 / half, 2 / half, -0.5 / half]);
    if (jump > ROUNDING * supports.largestAim()[0] * clock.next) {
      this.runtime.warn(
        `In step ${quote(step.name)}, ${describeCondition(row!.source)} jumps to ${
          formatNumber(jump)
        } at time 0. The ` +
          `energy of a jump grows as the mesh is refined. Give an "amplitude" that starts from 0.`,
      );
    }
    supports.projectVelocity(v, true);
    const held = Object.values(lumped.energies()).reduce((sum, energy) => sum + energy);
    this.#supportWork = held + lumped.inertia.kineticEnergy(v) - this.#initialEnergy - this.#loading.work(u);
  }

  #findForces(): void {
    const { lumped } = this;
    const clock = this.#clock;
    lumped.findForces(this.#now.u, clock.last, clock.isAtFrame, this.#largeMotion.isDue(clock));
    if (lumped.inverted >= 0) throw this.#inverted();
    if (clock.count === 0 && contactsIn(lumped.dofs.model, this.step).length > 0) {
      this.#contacts = new BodyContacts(lumped, this.step, this.runtime.warn);
    }
    this.#contacts?.update(this.#now, clock);
    clock.choose(lumped);
  }

  /** Finds the next increment. */
  #plan(): void {
    const { lumped } = this;
    const { time, last, next, nextTime, kick, isAtEnd } = this.#clock;
    this.#energies = undefined;
    this.#loading.update(this.#now.u, time, time - last / 2, isAtEnd ? time : time + next / 2);
    const advance = (): void => lumped.advance(this.#next, this.#now, kick, next);
    if (this.#contacts) this.#contacts.actDuring(advance);
    else advance();
    // Past the end a prescribed motion carries on as it came, since an amplitude that stops there would be a blow.
    if (isAtEnd) this.#supports.aim([time, time - next, time - 2 * next], [3, -3, 1]);
    else this.#supports.aim([nextTime], [1]);
    this.#supports.enforce(this.#next, this.#now, next, lumped.net, kick);
    this.#walls.enforce(this.#next, this.#now, time, next, kick);
  }

  #observePeaks(): void {
    const { time, kick } = this.#clock;
    const { u, v: before } = this.#now;
    this.lumped.updatePeaks(time);
    this.#largeMotion.observe(this.#clock, u);
    if (!this.#beamPeaks) return;
    const instant = { time, u, before, after: this.#next.v, kick };
    this.#beamInputs.moveTo(instant);
    this.#beamPeaks.update(instant);
    const { beams, peaks } = this.lumped;
    for (const beam of beams.yielding.values()) beam.offerPeaks(time, peaks.vonMises, peaks.plasticStrain);
  }

  #tick(): void {
    [this.#now, this.#next] = [this.#next, this.#now];
    this.#clock.tick();
    this.#findForces();
  }

  /** Adds the work of the supports, the walls and the contacts over the part of the kick from `from` / 2, of length `span` / 2. */
  #addConstraintWork(from: number, span: number): void {
    const { supported, impulses } = this.#supports;
    const before = this.#now.v;
    const after = this.#next.v;
    const whole = 2 * this.#clock.kick;
    const late = (from + span / 2) / whole;
    const early = 1 - late;
    let power = 0;
    for (let k = 0; k < supported.length; k++) {
      power += impulses[supported[k]] * (early * before[supported[k]] + late * after[supported[k]]);
    }
    this.#supportWork += power * span / whole;
    this.#wallWork += (early * this.#walls.power(before) + late * this.#walls.power(after)) * span / whole;
    this.#contacts?.addWork(before, early * span / 2);
    this.#contacts?.addWork(after, late * span / 2);
  }

  #comingWork(): number {
    const { v } = this.#next;
    return this.#clock.next * this.lumped.applied.reduce((sum, force, unknown) => sum + force * v[unknown], 0);
  }

  contactFields(): ContactFields {
    return this.#contacts!.nodes.present();
  }

  get displacement(): Float64Array {
    return this.#now.u;
  }

  vectorAt(source: "displacement" | "velocity" | "acceleration" | "reaction", unknown: number): number {
    const { last, kick } = this.#clock;
    if (source === "displacement") return this.#now.u[unknown];
    if (source === "reaction") {
      return this.#supports.impulseAt(unknown) / kick + this.lumped.springs.groundForceAt(unknown);
    }
    const acceleration = (this.#next.v[unknown] - this.#now.v[unknown]) / kick;
    return source === "acceleration" ? acceleration : this.#now.v[unknown] + acceleration * last / 2;
  }

  /** This also brings `#velocity` up to date. */
  energy(): EnergyAccount {
    if (this.#energies) return this.#energies;
    const { u, v: before } = this.#now;
    const after = this.#next.v;
    const v = this.#velocity;
    fillBetween(v, before, after, this.#clock.last / (2 * this.#clock.kick));
    const kinetic = this.lumped.inertia.kineticEnergy(v);
    const initial = this.#initialEnergy;
    const ofContacts = this.#contacts?.energies();
    const internal = { ...this.lumped.energies(), ...ofContacts && { friction: ofContacts.friction } };
    const total = Object.values(internal).reduce((sum, energy) => sum + energy, kinetic);
    const contactWork = this.#wallWork + (ofContacts?.work ?? 0);
    const external = this.#loading.work(u) + this.#supportWork + contactWork;
    const contact = this.#walls.walls.length > 0 || ofContacts ? { contact: contactWork } : {};
    const imbalance = total - initial - external;
    return this.#energies = { kinetic, ...internal, total, initial, external, ...contact, imbalance };
  }

  #storeFrame(): void {
    const { dofs, hasBeams } = this.lumped;
    const { time } = this.#clock;
    const { supported } = this.#supports;
    const energies = this.energy();
    const displacement = this.#now.u.slice(0, dofs.size);
    const frame = frameOf(dofs, this.step, {
      time,
      energies,
      displacement,
      velocity: this.#velocity.slice(0, dofs.size),
      acceleration: hasBeams ? displacement.map((_, unknown) => this.vectorAt("acceleration", unknown)) : undefined,
      loads: this.#loading.at(displacement, time),
      supported,
      supportForces: Float64Array.from(supported, (unknown) => this.#supports.impulseAt(unknown) / this.#clock.kick),
      states: this.lumped.copyStates(),
      yieldFactors: this.lumped.copyYieldFactors(),
      beamHistories: this.lumped.beams.copyHistories(),
    });
    this.#frames.push(this.#contacts?.addedTo(frame) ?? frame);
    this.lumped.peaks.noteFrame();
  }

  #finish(): Solution {
    const { step, lumped: { dofs, inertia } } = this;
    const clock = this.#clock;
    const histories = this.#recorder.histories();
    const wallCount = this.#walls.walls.length;
    this.#beamPeaks?.settle();
    const hasMoved = (this.#beamPeaks?.displacement.value ?? 0) > 0;
    const contacts = this.#contacts;
    const ofContacts = contacts?.warnings(this.#balance.largest) ?? [];
    const ofBeams = yieldingWarnings(dofs.model, this.#frames, `step ${quote(step.name)}`);
    [...this.#balance.warnings(step, hasMoved), ...this.#largeMotion.warnings(), ...ofBeams, ...ofContacts].forEach(
      this.runtime.warn,
    );
    return {
      step,
      dofs,
      frames: this.#frames,
      histories: new Map(step.records.map(({ name }, k) => [name, histories[wallCount + k]])),
      peaks: { ...this.lumped.peaks.results(), ...contacts && { contactPressure: contacts.peak.result() } },
      contacts: new Map([
        ...this.#walls.contacts(histories),
        ...contacts?.totals(histories.slice(wallCount + step.records.length)) ?? [],
      ]),
      summary: {
        dofs: this.#supports.freeCount,
        mass: inertia.total,
        increments: clock.count,
        minIncrement: clock.shortest,
        maxIncrement: clock.longest,
        energy: this.energy(),
        energyError: this.#balance.error,
      },
    };
  }

  #inverted(): SolveError {
    const { dofs, inverted } = this.lumped;
    const remedy = this.step.incrementScale > 1
      ? `An "incrementScale" above 1 may be unstable.`
      : this.#clock.count === 0
      ? `Give the prescribed displacements an "amplitude" that starts from 0.`
      : "Check the units of the loads and velocities; if they are right, add bulk viscosity or use a sturdier mesh there.";
    return new SolveError(
      `${this.#clock.describe()}, the ${dofs.model.mesh.describeElement(inverted)} inverted. ${remedy}`,
    );
  }

  #unstable(): SolveError {
    const { dofs, inertia } = this.lumped;
    const { total } = this.energy();
    const v = this.#velocity;
    const energyAt = (unknown: number): number => v[unknown] * inertia.momentum(v, unknown);
    let worst = 0;
    for (let unknown = 1; unknown < dofs.size; unknown++) if (energyAt(unknown) > energyAt(worst)) worst = unknown;
    return new SolveError(
      `${this.#clock.describe()}, the run is unstable: it holds an energy of ${
        formatNumber(total!, 3)
      } but was given ` +
        `${formatNumber(this.#balance.supplied, 3)}. The motion is wildest in ${dofs.describe(worst)}. ` +
        `Lower "incrementScale", and check the units of the loads.`,
    );
  }
}

function fillBetween(v: Float64Array, from: Float64Array, to: Float64Array, fraction: number): void {
  for (let i = 0; i < v.length; i++) v[i] = from[i] + fraction * (to[i] - from[i]);
}
