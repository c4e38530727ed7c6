// In a step that follows a path, the way from the earlier values matters. A deck's line replaces the earlier one on its
// target, while of our commands the earlier one fades beside the new. These shares make up the difference.
import { InputError } from "../../base/errors.ts";
import { type Amplitude, amplitudeAt } from "../../model/conditions.ts";
import { at } from "./card.ts";
import { largestFactor } from "./keywords/statics.ts";
import { type Applied, isLevel, type Share } from "./ledger.ts";
import type { DeckStep } from "./step.ts";

/** Cancels a load that fades over a step. The sign is here, since the square of a speed cannot have one. */
const CANCELLING: Amplitude = [[0, -1], [1, 0]];

/** By action, a line of it and the sum of its values on each target. */
type Totals = Map<string, { line: Applied; values: Map<number, number> }>;

/** `earlier` holds the shares of the last structural step. */
export function sharesOnPath(shares: Share[], earlier: readonly Share[], step: DeckStep): Share[] {
  const factor = largestFactor(step.procedure!.card) ?? 1;
  if (factor !== 1) return sharesAtFactor(shares, totalsOf(earlier), factor, step);
  return step.continued ? [...shares, ...cancellingShares(shares, totalsOf(earlier), step)] : shares;
}

function totalsOf(shares: readonly Share[]): Totals {
  const totals: Totals = new Map();
  for (const { line, value, amplitude, targets } of shares) {
    const key = JSON.stringify(line.action);
    const { values } = totals.get(key) ?? totals.set(key, { line, values: new Map() }).get(key)!;
    const final = value * amplitudeAt(amplitude, 1);
    for (const target of targets) values.set(target, (values.get(target) ?? 0) + final);
  }
  return totals;
}

/** A load with an amplitude takes the place of the earlier one at once. */
function cancellingShares(shares: Share[], earlier: Totals, step: DeckStep): Share[] {
  const kept = totalsOf(shares.filter(({ line, amplitude }) => !amplitude && line.step !== step));
  const timed = totalsOf(shares.filter(({ line, amplitude }) => amplitude && !isLevel(line.action)));
  return [...timed].flatMap(([key, { line, values }]) => {
    const fading = (target: number): number => valueIn(earlier, key, target) - valueIn(kept, key, target);
    return byValue(line, values.keys(), fading, CANCELLING);
  });
}

/** Under RIKS each value goes that many times the way from the earlier one to the step's own. */
function sharesAtFactor(shares: Share[], earlier: Totals, factor: number, step: DeckStep): Share[] {
  const own = totalsOf(shares);
  return [...new Map([...earlier, ...own])].flatMap(([key, { line }]) => {
    const isSupport = isLevel(line.action);
    const targetsIn = (totals: Totals): number[] => [...totals.get(key)?.values.keys() ?? []];
    if (isSupport && step.continued && targetsIn(own).some((target) => !earlier.get(key)?.values.has(target))) {
      at(step.procedure!.card, () => {
        throw new InputError(
          "With a largest load factor other than 1, a step with RIKS cannot add supports to those of the step before. " +
            "Give them there, or work the factor into the values.",
        );
      });
    }
    const targets = new Set([...targetsIn(own), ...isSupport ? [] : targetsIn(earlier)]);
    return byValue({ ...line, step }, targets, (target) => {
      const start = valueIn(earlier, key, target);
      return start + factor * (valueIn(own, key, target) - start);
    });
  });
}

function valueIn(totals: Totals, key: string, target: number): number {
  return totals.get(key)?.values.get(target) ?? 0;
}

/** One share for each value that the targets have. */
function byValue(
  line: Applied,
  targets: Iterable<number>,
  valueOf: (target: number) => number,
  amplitude?: Amplitude,
): Share[] {
  return [...Map.groupBy(targets, valueOf)].filter(([value]) => value !== 0 || isLevel(line.action))
    .map(([value, targets]) => ({ line, value, amplitude, targets }));
}
