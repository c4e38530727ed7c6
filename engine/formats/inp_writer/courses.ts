// In a nonlinear step, loads on one place may each take their own course, while a deck's line has one amplitude.
import { type Amplitude, amplitudeAt } from "../../model/conditions.ts";

/** Factors are rounded to this many digits, so that places with loads in one proportion share their amplitude. */
const DIGITS = 12;

export const RISING: Amplitude = [[0, 0], [1, 1]];
export const STAYING: Amplitude = [[0, 1]];
export const FADING: Amplitude = [[0, 1], [1, 0]];

export interface WrittenCourse {
  readonly value: number;
  readonly amplitude: Amplitude;
}

/** Their sum over a time from 0 to 1. Its value is the one of the largest size. */
export function sumOfCourses(courses: readonly WrittenCourse[]): WrittenCourse {
  const corners = courses.flatMap(({ amplitude }) => amplitude.map(([time]) => time));
  const times = [...new Set([0, ...corners.filter((time) => time > 0 && time < 1), 1])].sort((a, b) => a - b);
  const sums = times.map((time) =>
    courses.reduce((sum, { value, amplitude }) => sum + value * amplitudeAt(amplitude, time), 0)
  );
  const value = sums.reduce((largest, sum) => Math.abs(sum) > Math.abs(largest) ? sum : largest);
  const factorOf = (sum: number): number => value === 0 ? 0 : Number((sum / value).toPrecision(DIGITS));
  return { value, amplitude: times.map((time, k) => [time, factorOf(sums[k])]) };
}
