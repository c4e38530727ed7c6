import { peakBetween } from "../base/peak_search.ts";
import { axesAt, type Orientation } from "../materials/orientation.ts";
import { type FrameOfModel, SolvedBeam, type Station } from "./beams.ts";
import { rawInAxes } from "./in_axes.ts";
import type { Quantity } from "./quantities.ts";

const INTERVALS = 8;
const SAMPLES = Array.from({ length: INTERVALS + 1 }, (_, k) => k / INTERVALS);
/** A sampled peak within this fraction of the best so far may prove higher. */
const CONTENDER = 0.1;
/** The step, as a share of a beam's length, that tells whether a value rises from its end. */
const NUDGE = 1e-6;

/** The greatest or the least value along some beams, and its place. */
export interface BeamPeak extends Station {
  readonly value: number;
}

/** A number that varies along beams. */
export interface BeamValue {
  /** Gives the greatest value over a section for the `sign` 1, and the least for −1, if the beam has any. */
  along(beam: SolvedBeam, sign: number): ((fraction: number) => number) | undefined;
  /** Whether it peaks at a beam's ends unless something acts between them. */
  readonly isStress?: boolean;
}

export function beamValueOf(quantity: Quantity, axes?: Orientation): BeamValue {
  const { field: { source }, size, componentOf } = quantity;
  if (axes && componentOf) return inAxesAlong(quantity, axes);
  if (source === "state") return { along: (beam, sign) => beam.extremeOverSection(size!, sign), isStress: true };
  if (source !== "displacement" && source !== "rotation") return { along: () => undefined };
  return { along: (beam) => (fraction) => size!(beam.motion(fraction)[source]) };
}

/** A component along the user's axes, which may turn along a beam. */
function inAxesAlong(quantity: Quantity, axes: Orientation): BeamValue {
  return {
    along(solved, sign): ReturnType<BeamValue["along"]> {
      const valueAt = (fraction: number): ReturnType<BeamValue["along"]> => {
        const own = axesAt(axes, solved.beam.position(fraction * solved.beam.length));
        return beamValueOf({ ...quantity, size: (raw) => quantity.size!(rawInAxes(raw, own)) }).along(solved, sign);
      };
      return valueAt(0) && ((fraction): number => valueAt(fraction)!(fraction));
    },
  };
}

/** The places at which a beam is sampled: evenly, where it has yielded, and on both sides of each concentrated load. */
function samplesAlong({ jumps, stations }: SolvedBeam): number[] {
  return [...SAMPLES, ...stations, ...jumps.flatMap((jump) => [jump - 1e-12, jump + 1e-12])];
}

/** The greatest and the least value along some beams, or at those of their ends that `isPicked`; none if they have none. */
export function beamExtremes(
  view: FrameOfModel,
  { along, isStress }: BeamValue,
  beams: readonly number[],
  isPicked: (node: number) => boolean = () => true,
): BeamPeak[] {
  const sampled = beams.flatMap((element) => {
    const beam = new SolvedBeam(view, element);
    const ends = [0, 1].filter((end) => isPicked(view.model.mesh.nodesOf(element)[end]));
    const inside = ends.length === 2 && (beam.isLoaded || !isStress);
    const peaks = [1, -1].flatMap((sign) => {
      const valueAt = along(beam, sign);
      return valueAt ? [bestSample(valueAt, element, inside ? samplesAlong(beam) : ends, sign)] : [];
    });
    return peaks.length > 0 ? [{ inside, peaks }] : [];
  });
  if (sampled.length === 0) return [];
  return [1, -1].map((sign, k) => {
    const leader = best(sampled.map(({ peaks }) => peaks[k]), sign);
    const contenders = sampled.filter(({ inside, peaks }) =>
      inside && Math.abs(peaks[k].value - leader.value) <= CONTENDER * Math.abs(peaks[0].value - peaks[1].value)
    );
    const climbed = contenders.map(({ peaks }) =>
      climb(along(new SolvedBeam(view, peaks[k].element), sign)!, peaks[k], sign)
    );
    return best([leader, ...climbed], sign);
  });
}

/** The greatest value along one beam, if it has any. */
export function greatestAlong(beam: SolvedBeam, element: number, value: BeamValue): number | undefined {
  const valueAt = value.along(beam, 1);
  if (!valueAt) return undefined;
  const inside = beam.isLoaded || !value.isStress;
  const sample = bestSample(valueAt, element, inside ? samplesAlong(beam) : [0, 1], 1);
  return (inside ? climb(valueAt, sample, 1) : sample).value;
}

function bestSample(
  valueAt: (fraction: number) => number,
  element: number,
  fractions: number[],
  sign: number,
): BeamPeak {
  return best(fractions.map((fraction) => ({ element, fraction, value: valueAt(fraction) })), sign);
}

function best(peaks: BeamPeak[], sign: number): BeamPeak {
  return peaks.reduce((a, b) => sign * b.value > sign * a.value ? b : a);
}

/** The peak beside a sample; the sample itself unless that is clearly exceeded. */
function climb(valueAt: (fraction: number) => number, sample: BeamPeak, sign: number): BeamPeak {
  const height = (fraction: number): number => sign * valueAt(fraction);
  const isEnd = Number.isInteger(sample.fraction);
  if (isEnd && height(Math.abs(sample.fraction - NUDGE)) < sign * sample.value) return sample;
  const low = Math.max(0, sample.fraction - 1 / INTERVALS);
  const high = Math.min(1, sample.fraction + 1 / INTERVALS);
  const fraction = peakBetween(height, low, high);
  const value = valueAt(fraction);
  return sign * (value - sample.value) > 1e-12 * Math.abs(value) ? { ...sample, fraction, value } : sample;
}
