// The fields of contact at the nodes. A node of several contacts, or on a crease, has the greatest pressure and slip, and the least gap.
import { listUnder } from "../../../base/list_map.ts";
import { lazy } from "../../../base/memo.ts";
import type { ContactSource } from "../../../model/explicit_step.ts";
import type { NodalValues } from "../../frame.ts";
import { MovingSurface } from "./moving_surface.ts";
import type { PairForces } from "./pair_forces.ts";
import { surveyOf } from "./search.ts";
import type { SensedSurface, Sensor, SensorPlace } from "./surface.ts";

export type ContactFields = Readonly<Record<ContactSource, NodalValues>>;

/** What the gaps of a contact follow from. It holds nothing of a run. */
type GapData = Pick<PairForces, "pairing" | "shifts"> & { readonly surface: SensedSurface };

export class ContactNodes {
  /** For each node, its place in each contact that has it. */
  readonly #places = new Map<number, { pair: number; place: SensorPlace }[]>();
  readonly #rows: Map<number, number>;

  constructor(readonly pairs: readonly PairForces[]) {
    pairs.forEach(({ moving }, pair) => {
      for (const place of moving.surface.places) {
        if (place.node !== undefined) listUnder(this.#places, place.node).push({ pair, place });
      }
    });
    this.#rows = new Map([...this.#places.keys()].map((node, row) => [node, row]));
  }

  get count(): number {
    return this.#rows.size;
  }

  has(node: number): boolean {
    return this.#rows.has(node);
  }

  /** The fields of the present increment. They are valid until the next. */
  present(): ContactFields {
    const { pairs } = this;
    const greatest = (valueOf: (pair: PairForces, sensor: Sensor) => number): NodalValues => (node) => {
      const values = this.#places.get(node)?.flatMap(({ pair, place }) =>
        place.sensors.map((sensor) => valueOf(pairs[pair], sensor))
      );
      return values && Float64Array.of(Math.max(...values));
    };
    return {
      contactPressure: greatest(({ pressures }, { corners, N }) => pressures.at(corners[N.indexOf(1)])),
      slip: greatest(({ slips }, { index }) => slips[index]),
      gap: gapReader(this.#places, this.#gapData(), () => pairs.map(({ moving }) => moving)),
    };
  }

  /** The fields of a frame, whose gaps are found from its displacements when they are read. */
  stored(displacement: Float64Array): ContactFields {
    const { contactPressure, slip } = this.present();
    const copy = (valuesAt: NodalValues): NodalValues =>
      rowReader(this.#rows, Float64Array.from(this.#rows.keys(), (node) => valuesAt(node)![0]));
    return {
      contactPressure: copy(contactPressure),
      slip: copy(slip),
      gap: storedGaps(this.#places, this.#rows, this.#gapData(), displacement),
    };
  }

  #gapData(): GapData[] {
    return this.pairs.map(({ pairing, shifts, moving: { surface } }) => ({ pairing, shifts, surface }));
  }
}

type PlacesOfNodes = ReadonlyMap<number, readonly { pair: number; place: SensorPlace }[]>;

/** NaN stands for no value. */
function rowReader(rows: ReadonlyMap<number, number>, values: Float64Array): NodalValues {
  return (node) => {
    const row = rows.get(node);
    return row === undefined || Number.isNaN(values[row]) ? undefined : values.subarray(row, row + 1);
  };
}

function gapReader(places: PlacesOfNodes, pairs: GapData[], placed: () => MovingSurface[]): NodalValues {
  const surveys = lazy(() => placed().map((moving, k) => surveyOf(moving, pairs[k].pairing)));
  return (node) => {
    const gaps = (places.get(node) ?? []).flatMap(({ pair, place }) =>
      surveys()[pair].gapsAt(place).flatMap(({ gap }, k) =>
        gap === undefined ? [] : gap + pairs[pair].shifts[place.sensors[k].index]
      )
    );
    return gaps.length > 0 ? Float64Array.of(Math.min(...gaps)) : undefined;
  };
}

function storedGaps(
  places: PlacesOfNodes,
  rows: ReadonlyMap<number, number>,
  pairs: GapData[],
  u: Float64Array,
): NodalValues {
  const all = lazy(() => {
    const gapAt = gapReader(places, pairs, () => pairs.map(({ surface }) => new MovingSurface(surface).moveTo(u)));
    return rowReader(rows, Float64Array.from(rows.keys(), (node) => gapAt(node)?.[0] ?? NaN));
  });
  return (node) => all()(node);
}
