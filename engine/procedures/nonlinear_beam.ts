// One beam in a state in which it may have turned far, or have yielded.
import type { Jet } from "../base/jet.ts";
import { memoized } from "../base/memo.ts";
import { add, addScaled, type Vec3 } from "../base/vec3.ts";
import type { Beam, LineLoad } from "../elements/beams/beam.ts";
import { internalWork } from "../elements/beams/inelastic_response.ts";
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
    const { strains, forces } = this.#elasticModes(turned);
    return strains.reduce((sum, strain, mode) => sum + strain * forces[mode] / 2, between + locked);
  }

  #turnedSections(turned: TurnedBeam): Pick<BeamState, "forces" | "motion" | "turnedAxes"> {
    const { beam, load } = this;
    const freeStrain = this.#inelastic?.freeStrain;
    const turnedAxes = (fraction: number): [Vec3, Vec3, Vec3] => turned.axesAt(fraction);
    if (!freeStrain) {
      return { forces: turned.sectionForces(load), motion: (fraction) => turned.motionAt(fraction), turnedAxes };
    }
    // A free strain that varies along the beam moves its sections as it does between held nodes.
    const heldAt = beam.sections(STILL, Object.assign(() => zeros(6), { freeStrain }));
    return {
      forces: memoized(turned.sectionForces(load, this.#work(turned))),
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

  #work(turned: TurnedBeam): Jet {
    return internalWork(turned, this.#elasticModes(turned).forces, this.#span(), this.history);
  }

  #span(): Float64Array {
    const span = new Float64Array(SPAN.size);
    fillSpan(span, this.beam, this.load, true);
    return span;
  }

  #elasticModes(turned: TurnedBeam): { strains: number[]; forces: number[] } {
    const span = this.#span();
    const plastic = this.yielded?.plasticModes() ?? zeros(MODE_COUNT);
    const strains = turned.modes().map(({ value }, mode) => value - span[SPAN.freeModes + mode] - plastic[mode]);
    return { strains, forces: matrixTimes(new BeamModes(this.beam).stiffness, strains) };
  }
}
