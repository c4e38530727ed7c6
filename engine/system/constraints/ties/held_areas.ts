// Where a whole area of the following side is governed in a direction, the conditions on the other side would form one large
// system. Seen from that side they are already solved, so there it follows instead, in just that direction.
import { AXES, dot, type Vec3 } from "../../../base/vec3.ts";
import type { Bond } from "./bonds.ts";
import { extend, type Governed } from "./governed.ts";
import { isSpinKey } from "./relation.ts";

/** Cuts the bonds of a reversed seam down to the directions in which they only pass on what is governed. Those then count as supported. */
export function bondsUnderHeldAreas(reversed: readonly Bond[], governed: Governed): Bond[] {
  const bonds = new Map(reversed.filter(({ key }) => !isSpinKey(key)).map((bond) => [bond.key, bond]));
  const isPassed = ({ key, relation, skipped }: Bond, direction: Vec3, depth = 0): boolean =>
    governed.isFree(key, direction) && skipped.every((unit) => Math.abs(dot(unit, direction)) < 1e-6) &&
    relation.keys().every((other) =>
      other === key || isSpinKey(other) || governed.isConstrained(other, direction) ||
      // A mid-side node's bond has its corners in it.
      depth === 0 && bonds.has(other) && isPassed(bonds.get(other)!, direction, 1)
    );
  const found = [...bonds.values()].flatMap((bond) => {
    const opposite = bond.relation.keys().find((key) =>
      !isSpinKey(key) && !bonds.has(key) && governed.at(key).length > 0
    );
    const passed = governed.at(opposite ?? -1).filter((direction) => isPassed(bond, direction));
    return passed.length > 0 ? [{ bond, passed }] : [];
  });
  return found.map(({ bond, passed }) => {
    const basis = [...passed];
    for (const direction of passed) governed.addSupport(bond.key, direction);
    for (const axis of AXES.slice(0, governed.directions.length)) extend(basis, axis, 0.5);
    return { ...bond, skipped: basis.slice(passed.length) };
  });
}
