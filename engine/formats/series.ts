import type { History } from "../model/dynamics.ts";
import type { Solution } from "../procedures/solution.ts";
import { ENTRY_NAMES, findQuantity } from "../results/quantities.ts";

/** A history with one list of values for each of its components. */
export interface Series {
  readonly name: string;
  readonly field: string;
  readonly time: readonly number[];
  /** A number's only curve has no label. */
  readonly curves: { readonly label: string; readonly values: readonly number[] }[];
}

/** The names of the entries of a value that has several. A key that is no result field, such as a position, is a vector. */
export function componentNames(name: string): readonly string[] {
  return ENTRY_NAMES[findQuantity(name)?.form ?? "vector"];
}

/** A step's records, then the forces of its walls and contacts. */
export function seriesOf({ histories = new Map(), contacts = new Map() }: Solution): Series[] {
  const walls = [...contacts].map(([name, { force }]): [string, History] => [name, force]);
  return [...histories, ...walls].map(([name, { field, time, values }]: [string, History]) => {
    const [first = 0] = values;
    const curves = typeof first === "number"
      ? [{ label: "", values: values as number[] }]
      : componentNames(field).map((label, c) => ({
        label,
        values: (values as number[][]).map((row) => row[c]),
      }));
    return { name, field, time, curves };
  });
}
