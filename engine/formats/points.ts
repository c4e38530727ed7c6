import { familyOf } from "../elements/families.ts";
import type { WallSide } from "../elements/shells/layup.ts";
import type { Model } from "../model/model.ts";
import type { Raw } from "../results/fields.ts";
import type { View } from "../results/view.ts";
import { searchedSides } from "../results/wall_averages.ts";
import { zonesOf } from "../results/zones.ts";

/** The points at which results are shown: every node, then a copy of it for each further zone that meets there. */
export class Points {
  readonly nodes: number[];
  /** A solid or a surface of the zone whose values each point shows. */
  readonly owners: (number | undefined)[];
  /** The point of each entry of the mesh's connectivity. */
  readonly connectivity: Int32Array;

  constructor(model: Model) {
    const { mesh, sections } = model;
    const { ofElement } = zonesOf(model);
    const { start, items } = mesh.connectivity;
    const nextCopy = new Map<number, number>();
    this.nodes = Array.from({ length: mesh.nodeCount }, (_, node) => node);
    this.owners = this.nodes.map(() => undefined);
    this.connectivity = items.slice();
    for (let element = 0; element < mesh.elementCount; element++) {
      if (!sections[element] || familyOf(sections[element]).hasAxis) continue;
      for (let entry = start[element]; entry < start[element + 1]; entry++) {
        let point = items[entry];
        while (ofElement[this.owners[point] ??= element] !== ofElement[element]) {
          if (!nextCopy.has(point)) nextCopy.set(point, this.nodes.push(items[entry]) - 1);
          point = nextCopy.get(point)!;
        }
        this.connectivity[entry] = point;
      }
    }
  }
}

/** Gives the numbers of one source at a point, if it has any. */
export type PointReader = (point: number) => Raw | undefined;

/** Reads a source at the points. The stress of walls is that of `side`, and by default that of the view's. */
export async function pointReader(
  view: View,
  source: string,
  { nodes, owners }: Points,
  side?: WallSide,
): Promise<PointReader> {
  const averages = await view.averages(source, undefined, side);
  if (!averages) return (point) => view.frame.nodal[source]!(nodes[point]);
  return (point) => {
    const row = owners[point] === undefined ? -1 : averages.rowOf(nodes[point], owners[point]);
    return row < 0 ? undefined : averages.rawAt(row);
  };
}

/** A value at each point, and the side of the wall on which it lies. NaN stands for no value. */
export interface Envelope {
  readonly values: Float64Array;
  readonly sides: (WallSide | undefined)[];
}

/** The greatest of each size over every side that `solve.extreme` searches, or with a `sign` of −1 the least. */
export async function overSides(
  view: View,
  points: Points,
  wanted: readonly { size(state: Raw): number; sign: number }[],
): Promise<Envelope[]> {
  const { length } = points.nodes;
  const found = wanted.map((): Envelope => ({ values: new Float64Array(length).fill(NaN), sides: [] }));
  const isOfWall = points.owners.map((owner) => owner !== undefined && view.model.mesh.typeOf(owner).family.isWall);
  for (const [turn, side] of searchedSides(view.zones.sections).entries()) {
    const stateAt = await pointReader(view, "state", points, side);
    for (let point = 0; point < length; point++) {
      const state = isOfWall[point] || turn === 0 ? stateAt(point) : undefined;
      if (!state) continue;
      wanted.forEach(({ size, sign }, k) => {
        const value = size(state);
        if (sign * value <= sign * found[k].values[point]) return;
        found[k].values[point] = value;
        if (isOfWall[point]) found[k].sides[point] = side;
      });
    }
  }
  return found;
}
