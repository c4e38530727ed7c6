// Warnings about a nonlinear answer that is in equilibrium, but may not be what the user meant.
import { formatNumber, quote } from "../../base/text.ts";
import { linearTheoryWarnings } from "../../doubts/linear/mod.ts";
import { amplitudeAt, describeCondition } from "../../model/conditions.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import { beamElements } from "../../system/beams/beam_of.ts";
import { addInternalForces } from "../../system/element_forces.ts";
import { artificialEnergyWarnings, roundingEnergy } from "../../system/energy.ts";
import { asStiffnessSolver } from "../../system/stiffness_solver.ts";
import type { Frame } from "../frame.ts";
import { yieldingWarnings } from "../yielding_beams.ts";
import { axialStrainOf, compressionWarning, sagWarning } from "./coarse_beams.ts";
import { ContactDoubts } from "./contact_doubts.ts";
import type { Equilibrium } from "./equilibrium.ts";
import type { Schedule } from "./schedule.ts";
import { turnedCoupleWarnings } from "./turned_couples.ts";
import { volumeGiveWarnings, volumeLockingWarnings } from "./volume_locking.ts";
import { wallWarnings } from "./wall_doubts.ts";

/** A beam's section keeps its size, which errs by about as much as the beam is stretched. */
const LARGE_BEAM_STRAIN = 0.05;
/** The angle by which a rotation vector may differ from the spins that a constraint has prescribed. */
const NOTICEABLE_ANGLE = 1e-3;
/** The factor by which the model may move further between two frames than in any frame. */
const TOLERATED_PEAK = 1.01;
/** A motion under this share of the size of the model is rounding. */
const ROUNDING = 1e-13;
/** A turn or a strain of this size errs by about as much with small kinematics. */
const SMALL_MOTION = 0.1;

/** Looks at each frame while its state is the present one. The frame that has moved most is examined at the end. */
export class Watch {
  #largest?: { frame: Frame; size: number };
  #peakBetweenFrames = { time: 0, size: 0 };
  #driftWarning?: string;
  #compressionWarning?: string;
  readonly #frames: Frame[] = [];
  readonly #where: string;
  readonly #contact?: ContactDoubts;

  constructor(
    private readonly equilibrium: Equilibrium,
    private readonly schedule: Schedule,
    private readonly step: NonlinearStep,
  ) {
    this.#where = `step ${quote(step.name)}`;
    const { contacts, reduction: { dofs }, isFinite } = equilibrium;
    this.#contact = contacts && new ContactDoubts(contacts, dofs.model.mesh, isFinite, this.#where);
  }

  see(frame: Frame): void {
    const size = this.equilibrium.sizeOf(frame.unknowns!);
    if (size >= (this.#largest?.size ?? 0)) this.#largest = { frame, size };
    this.#driftWarning = this.#driftOf(frame.unknowns!) ?? this.#driftWarning;
    this.#frames.push(frame);
    this.#contact?.see(frame.unknowns!);
    const { isFinite, reduction: { dofs } } = this.equilibrium;
    if (isFinite) this.#compressionWarning = compressionWarning(dofs, frame, this.#where) ?? this.#compressionWarning;
  }

  /** Looks at the present state, which is that of `time`, whether or not it becomes a frame. */
  seeIncrement(time: number): void {
    const motion = new Float64Array(this.equilibrium.values.length);
    this.equilibrium.fillMotion(motion);
    const size = this.equilibrium.sizeOf(motion);
    if (time > 0 && size > this.#peakBetweenFrames.size) this.#peakBetweenFrames = { time, size };
  }

  /** Warns of elements that are too stiff, too strong or too soft. That also moves the time at which a step stops. */
  ofElements(): string[] {
    const { model } = this.equilibrium.reduction.dofs;
    return [
      ...this.#compressionWarning ? [this.#compressionWarning] : [],
      ...yieldingWarnings(model, this.#frames, this.#where),
      ...[volumeLockingWarnings, volumeGiveWarnings].flatMap((warningsOf) =>
        this.#largest ? warningsOf(model, this.#largest.frame, this.#where) : []
      ),
    ];
  }

  async warnings(): Promise<string[]> {
    const { frame, size } = this.#largest!;
    const { external, strain: _, kinetic: __, plastic = 0, friction: _friction, ...artificial } = frame.energy!();
    const time = frame.loadFactor ?? frame.at!;
    const ofTiming = [...this.#cutAmplitudes(), ...this.#missedPeak(size)];
    const ofContact = this.#contact?.warnings() ?? [];
    if (size === 0 && external === 0) {
      if (this.#peakBetweenFrames.size > 0) return ofTiming;
      return [
        `Nothing moves the model in ${this.#where}, so its displacements are zero. Check its loads and supports.`,
        ...ofContact,
      ];
    }
    const total = Math.max(external, roundingEnergy(this.equilibrium.reduction.dofs, frame.unknowns!));
    return [
      ...artificialEnergyWarnings(artificial, total, this.#where),
      ...this.ofElements(),
      ...this.equilibrium.isFinite
        ? this.#ofFiniteMotion(frame, time)
        : plastic > 0 || this.#contact
        ? this.#beyondSmallMotion(frame)
        : await this.#beyondLinearTheory(frame, time),

      ...this.#driftWarning ? [this.#driftWarning] : [],
      ...ofTiming,
      ...ofContact,
    ];
  }

  #ofFiniteMotion(frame: Frame, time: number): string[] {
    const { reduction: { dofs }, loading } = this.equilibrium;
    const acting = this.schedule.loads.filter((load) => this.schedule.levelsOf(load, time).length > 0);
    return [
      ...this.#stretchedBeams(frame),
      ...wallWarnings(this.equilibrium.reduction, frame, this.#where),
      sagWarning(dofs, frame.unknowns!, loading.onBeamsAt(time), this.#where),
      ...turnedCoupleWarnings(dofs, frame.unknowns!, acting, this.#where),
    ].filter((warning) => warning !== undefined);
  }

  /** An amplitude that goes on changing after time 1 was probably written in seconds. */
  #cutAmplitudes(): string[] {
    return this.equilibrium.reduction.dofs.model.conditionsIn(this.step).flatMap((condition) => {
      const atEnd = amplitudeAt(condition.amplitude, 1);
      if (!condition.amplitude?.some(([time, factor]) => time > 1 && factor !== atEnd)) return [];
      return [
        `The time of ${this.#where} ends at 1, where the amplitude of ${describeCondition(condition)} is ` +
        `${formatNumber(atEnd)}, so the rest of that amplitude is never reached. Scale its times to run from 0 to 1.`,
      ];
    });
  }

  #missedPeak(sizeInFrames: number): string[] {
    const { time, size } = this.#peakBetweenFrames;
    if (size <= TOLERATED_PEAK * sizeInFrames + ROUNDING * this.equilibrium.sizes.lever) return [];
    return [
      `In ${this.#where} the model moves furthest at time ${formatNumber(time, 4)}, where no frame is stored, so the ` +
      `summary and the files miss that peak. Choose "frames" so that one falls there.`,
    ];
  }

  /** A constraint on a rotation governs the spin about a fixed axis, and spins about several axes do not add up. */
  #driftOf(motion: Float64Array): string | undefined {
    const { reduction: { rows, dofs }, travel } = this.equilibrium;
    for (const { unknowns, factors, source } of rows.filter(({ isJoint }) => !isJoint)) {
      const gap = unknowns.reduce((sum, unknown, k) => sum + factors[k] * (motion[unknown] - travel[unknown]), 0);
      const angle = Math.abs(gap) / Math.max(...factors.map(Math.abs));
      if (!(angle > NOTICEABLE_ANGLE)) continue;
      return `In ${this.#where}, ${dofs.describe(unknowns[0])} differs by ${formatNumber(angle, 2)} rad from what ` +
        `${describeCondition(source)} gives it. A constraint governs the spin about its fixed axis, and this node ` +
        `turns about other axes too, so the result depends on the order of the turns. Check that this is meant.`;
    }
    return undefined;
  }

  #stretchedBeams(frame: Frame): string[] {
    const { dofs, dofs: { model } } = this.equilibrium.reduction;
    const worst = { element: -1, strain: LARGE_BEAM_STRAIN };
    for (const element of model.mesh.derived(beamElements)) {
      const strain = Math.abs(axialStrainOf(dofs, frame, element));
      if (strain > worst.strain) Object.assign(worst, { element, strain });
    }
    if (worst.element < 0) return [];
    return [
      `In ${this.#where}, the length of ${model.mesh.describeElement(worst.element)} changes by ` +
      `${formatNumber(100 * worst.strain, 2)}%, but beams hold for small strains only. Check the loads and units, or ` +
      `use solids.`,
    ];
  }

  /** A body that has yielded or touched is not judged by its stiffness, but only by how far its elements have turned or strained. */
  #beyondSmallMotion({ unknowns }: Frame): string[] {
    const sizes = this.equilibrium.localSizesOf(unknowns!);
    const element = sizes.reduce((most, size, element) => size > sizes[most] ? element : most, 0);
    if (!(sizes[element] > SMALL_MOTION)) return [];
    return [
      `In ${this.#where}, ${
        this.equilibrium.reduction.dofs.model.mesh.describeElement(element)
      } turns or strains by about ` +
      `${formatNumber(sizes[element], 2)}, which is not small. Give the step finite "kinematics".`,
    ];
  }

  /** With small kinematics the step is linear, and has the doubts of a static step. */
  #beyondLinearTheory({ unknowns, energy }: Frame, time: number): Promise<string[]> {
    const { reduction, reduction: { dofs }, loading, solver } = this.equilibrium;
    loading.setTime(time);
    const imbalance = loading.fixed.map((load) => -load);
    addInternalForces(imbalance, dofs, unknowns!, dofs.nodesWhere(reduction.constrained));
    const answer = {
      displacement: unknowns!,
      beamLoads: loading.onBeamsAt(time),
      imbalance,
      energy: energy!().external,
    };
    return linearTheoryWarnings(reduction, asStiffnessSolver(solver), answer, this.#where);
  }
}
