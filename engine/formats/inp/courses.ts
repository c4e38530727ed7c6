// A deck's amplitude scales a temperature, and ours scales its rise from the reference.
import type { Amplitude } from "../../model/conditions.ts";

/** Rises that differ from their proportion by a smaller share of the largest are in proportion. */
const ROUNDING = 1e-12;

export interface DeckCourse {
  /** The values where the amplitude is 1. */
  readonly values: number[];
  readonly amplitude: Amplitude;
}

/**
 * The course of values that all rise from their references in one proportion, over a time from 0 to 1; undefined if they
 * do not. They are straight between the rows of the tables.
 */
export function commonCourse(
  tables: readonly (Amplitude | undefined)[],
  references: readonly number[],
  valuesAt: (time: number) => number[],
): DeckCourse | undefined {
  const corners = tables.flatMap((table = []) => table.map(([time]) => time)).filter((time) => time > 0 && time < 1);
  const times = [...new Set([0, ...corners, 1])].sort((a, b) => a - b);
  let values = [...references];
  let peak = 0;
  let place = 0;
  for (const time of times) {
    const present = valuesAt(time);
    present.forEach((value, k) => {
      const rise = value - references[k];
      if (Math.abs(rise) > Math.abs(peak)) [peak, place, values] = [rise, k, present];
    });
  }
  const amplitude: Amplitude = [];
  for (const time of times) {
    const present = valuesAt(time);
    const factor = peak === 0 ? 0 : (present[place] - references[place]) / peak;
    const isOff = (value: number, k: number): boolean =>
      Math.abs(value - references[k] - factor * (values[k] - references[k])) > ROUNDING * Math.abs(peak);
    if (present.some(isOff)) return undefined;
    amplitude.push([time, factor]);
  }
  return { values, amplitude };
}
