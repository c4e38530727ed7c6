// One beam in a state in which it may have turned far, or have yielded.

import { memoized } from "../base/memo.ts";
import { add, addScaled, type Vec3, vec3At } from "../base/vec3.ts";
import type { Beam, LineLoad } from "../elements/beams/beam.ts";
import { KinkedShape } from "../elements/beams/kinked_beam.ts";
import { BeamModes, MODE_COUNT } from "../elements/beams/modes.ts";
import { fillSpan, SPAN } from "../elements/beams/span.ts";
import { BEAM_SIZE } from "../elements/beams/timoshenko.ts";
import { TurnedBeam } from "../elements/beams/turned_beam.ts";
import { type YieldedBeam, yieldedBeamOf } from "../elements/beams/yielded_beam.ts";
import { matrixTimes, zeros } from "../linalg/dense.ts";
import type { BeamState } from "./frame.ts";
import { linearSections } from "./structural_frame.ts";

const STILL = new Float64Array(BEAM_SIZE);

export class NonlinearBeam {
  /** It is undefined with small kinematics. */
  readonly turned?: TurnedBeam;
  readonly yielded?: YieldedBeam;
  /** The load, with the plastic strain as a part of its free strain. */
  readonly #inelastic?: LineLoad;

  /** `history` may be left out for a beam that has not yielded. */
  constructor(
    readonly beam: Beam,
    private readonly values: number[],
    isFinite: boolean,
    readonly load?: LineLoad,
    private readonly history?: Float64Array,
  ) {
    this.turned = isFinite ? new TurnedBeam(beam, values) : undefined;
    this.yielded = yieldedBeamOf(beam, history);
    this.#inelastic = this.yielded?.asLoad(load) ?? load;
  }

  state(): BeamState {
    const { beam: { length }, load, yielded, turned } = this;
    return {
      isLoaded: this.#inelastic !== undefined,
      jumps: load?.points?.map(({ s }) => s / length),
      freeStrain: load?.freeStrain && ((fraction): number[] => load.freeStrain!(fraction * length)),
      mayYield: this.beam.section.material.plastic !== undefined,
      yielded,
      ...turned ? this.#turnedSections(turned) : linearSections(this.beam, this.values, this.#inelastic),
    };
  }

  strainEnergy(): number {
    const { beam, turned, load } = this;
    const locked = this.yielded?.lockedEnergy() ?? 0;
    if (!turned) return beam.strainEnergy(this.values, this.#inelastic) + locked;
    const between = load ? turned.energyBetweenNodes(load) : 0;
    if (!this.#inelastic?.freeStrain) return turned.strainEnergy().value + between;
    const { strains, forces } = this.#elasticModes();
    return strains.reduce((sum, strain, mode) => sum + strain * forces[mode] / 2, between + locked);
  }

  #turnedSections(whole: TurnedBeam): Pick<BeamState, "forces" | "motion" | "turnedAxes"> {
    const { beam, load } = this;
    if (!this.#inelastic?.freeStrain) {
      return {
        forces: whole.sectionForces(load),
        motion: (fraction) => whole.motionAt(fraction),
        turnedAxes: (fraction) => whole.axesAt(fraction),
      };
    }
    const { shape, shape: { turned }, forces } = this.#elasticModes();
    const turnedAxes = (fraction: number): [Vec3, Vec3, Vec3] => turned.axesAt(fraction);
    // A free strain that varies along the beam moves its sections as it does between held nodes.
    const { freeStrain } = this.yielded?.asLoad(load, this.yielded.kinks()) ?? load!;
    const heldAt = beam.sections(STILL, Object.assign(() => zeros(6), { freeStrain }));
    const departure = (fraction: number): Vec3 => vec3At(heldAt(fraction * beam.length).motion, 0);
    return {
      forces: memoized(
        turned.sectionForces(load, whole.firstForces(load, shape.work(forces, this.history)), departure),
      ),
      motion(fraction): ReturnType<BeamState["motion"]> {
        const { displacement, rotation } = turned.motionAt(fraction);
        const { motion } = heldAt(fraction * beam.length);
        const axes = turnedAxes(0.5);
        const [moved, spin] = [0, 3]
          .map((at) => axes.reduce<Vec3>((sum, axis, i) => addScaled(sum, axis, motion[at + i]), [0, 0, 0]));
        return { displacement: add(displacement, moved), rotation: add(rotation, spin) };
      },
      turnedAxes,
    };
  }

  #elasticModes(): { shape: KinkedShape; strains: number[]; forces: number[] } {
    const { beam, yielded } = this;
    const span = new Float64Array(SPAN.size);
    fillSpan(span, beam, this.load, true);
    const shape = new KinkedShape(beam, this.values, span, yielded?.kinks());
    const plastic = yielded?.plasticModes() ?? zeros(MODE_COUNT);
    const strains = shape.modes.map(({ value }, mode) => value - plastic[mode]);
    return { shape, strains, forces: matrixTimes(new BeamModes(beam).stiffness, strains) };
  }
}
