// Reads a point of a beam for a record, as a probe of a frame gives it.
import { InputError } from "../../base/errors.ts";
import { memoized } from "../../base/memo.ts";
import { vec3At } from "../../base/vec3.ts";
import { fibreState, worstFibre } from "../../elements/beams/fibres.ts";
import { type Fibre, fibreSearchOf, sizeOf, VON_MISES } from "../../elements/beams/section_stress.ts";
import { BEAM_SIZE, type SectionState } from "../../elements/beams/timoshenko.ts";
import { STATE } from "../../materials/material.ts";
import type { Station } from "../../model/explicit_step.ts";
import { beamOf } from "../../system/beams/beam_of.ts";
import type { BeamInputs } from "./beam_inputs.ts";
import { fillResponse } from "./beam_response.ts";

/** Gives the six motions or forces of a section at the instant that the inputs are at. */
function sectionReader(
  inputs: BeamInputs,
  { element, fraction }: Station,
  part: keyof SectionState,
): () => Float64Array {
  const place = inputs.placeOf(element);
  const response = inputs.responseOf(place);
  const rows = response.at(fraction, part);
  const values = new Float64Array(response.inputCount);
  const section = new Float64Array(6);
  const yielding = inputs.forces.yielding.get(place);
  return () => {
    inputs.fill(values, 0, place);
    fillResponse(section, rows, values.length, values, 0);
    const yielded = yielding?.yielded;
    const ofFlow = yielded?.beam.sections(new Float64Array(BEAM_SIZE), yielded.asLoad())(
      fraction * yielded.beam.length,
    );
    ofFlow?.[part].forEach((value, k) => section[k] += value);
    return section;
  };
}

export function beamMotionReader(
  inputs: BeamInputs,
  station: Station,
  source: "displacement" | "rotation",
): (vector: Float64Array) => void {
  const beam = beamOf(inputs.dofs.model, station.element);
  const read = sectionReader(inputs, station, "motion");
  return (vector) => vector.set(beam.toGlobal(vec3At(read(), source === "rotation" ? 1 : 0)));
}

/** The state is that of the most stressed fibre at any of the stations. */
export function beamStateReader(inputs: BeamInputs, stations: readonly Station[]): (state: Float64Array) => void {
  const sides = stations.flatMap(({ element, fraction }) => {
    const beam = beamOf(inputs.dofs.model, element);
    if (!fibreSearchOf(beam.section)) return [];
    const yielding = inputs.forces.yielding.get(inputs.placeOf(element));
    const readerAt = memoized((fraction: number) => sectionReader(inputs, { element, fraction }, "forces"));
    const forces = (fraction: number): number[] => Array.from(readerAt(fraction)());
    const read = (): Fibre =>
      worstFibre(beam.section, { mayYield: yielding !== undefined, yielded: yielding?.yielded, forces }, fraction)!;
    return [{ beam, read }];
  });
  if (sides.length === 0) {
    throw new InputError(`The beam there has a general profile, which has no stress. Give it "fibres".`);
  }
  return (state) => {
    const fibres = sides.map(({ beam, read }) => ({ beam, fibre: read() }));
    const { beam, fibre } = fibres.reduce((a, b) => sizeOf(VON_MISES, b.fibre) > sizeOf(VON_MISES, a.fibre) ? b : a);
    state.set(fibreState(beam, fibre));
    state[STATE.plasticStrain] = Math.max(...fibres.map(({ fibre }) => fibre.plastic?.equivalent ?? 0));
  };
}
