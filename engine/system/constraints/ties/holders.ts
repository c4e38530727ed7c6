// A node that is governed where the other side is free must hold that side, and so keeps its condition. But the other side can
// meet only one condition for each of its own nodes there. More would lock it, or contradict one another. So only
// the nodes nearest to those keep theirs, and take the shares of the rest.
import { listUnder } from "../../../base/list_map.ts";
import { dot, norm, type Vec3 } from "../../../base/vec3.ts";
import { extend, outside } from "./governed.ts";

/** A holder takes up the nodes opposite whose functions have this share of the greatest one. No regular mesh has just this value. */
const TAKEN = 0.61;

export interface Hold {
  readonly node: number;
  readonly direction: Vec3;
  /** The functions of the free nodes opposite, at this node. */
  readonly functions: ReadonlyMap<number, number>;
  /** Whether those have so little part there that it cannot hold them itself. */
  readonly isFaint: boolean;
}

/** For each hold, the nodes that take its shares, with factors that add up to 1. A holder takes its own, and a faint hold may find none. */
export function holdersOf(holds: readonly Hold[]): Map<Hold, Map<number, number>> {
  const ranked = holds.filter(({ isFaint }) => !isFaint).map((hold) => {
    const [nearest, most] = [...hold.functions].reduce((a, b) => b[1] > a[1] ? b : a);
    return { hold, nearest, most };
  }).sort((a, b) => b.most - a.most);
  const takers = new Map<number, Hold[]>();
  const holders = new Set<Hold>();
  for (const { hold, nearest, most } of ranked) {
    const taken: Vec3[] = [];
    for (const { direction } of takers.get(nearest) ?? []) extend(taken, direction, 0.5);
    if (norm(outside(hold.direction, taken)) < 0.5) continue;
    holders.add(hold);
    for (const [node, value] of hold.functions) if (value >= TAKEN * most) listUnder(takers, node).push(hold);
  }
  return new Map(holds.map((hold) => {
    if (holders.has(hold)) return [hold, new Map([[hold.node, 1]])];
    const factors = new Map<number, number>();
    let total = 0;
    for (const [opposite, value] of hold.functions) {
      for (const { node, direction } of value > 0 ? takers.get(opposite) ?? [] : []) {
        const alignment = Math.abs(dot(direction, hold.direction));
        if (alignment < 0.1) continue;
        factors.set(node, (factors.get(node) ?? 0) + value * alignment);
        total += value * alignment;
      }
    }
    return [hold, new Map([...factors].map(([node, factor]) => [node, factor / total]))];
  }));
}
