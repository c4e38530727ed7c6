// The rotations of a beam's own ends where releases or plastic hinges part them from its nodes, under large motions.
//
// A released end is turned about its hinge until it points along the chord, and twisted to match the other end. That takes
// up a swing of any size. What is left is as small as the beam's deformation, and is released as in a linear beam.
import { type Jet, JetVector } from "../../base/jet.ts";
import { isReleased } from "./releases.ts";

/** They reach the last bit for a kink of a whole turn. */
const SERIES_TERMS = 16;

export interface JetQuaternion {
  readonly scalar: Jet;
  readonly vector: JetVector;
}

/** `nodes` holds the rotations of the two nodes, and `chord` runs from the first to the second. */
export function releasedEnds(nodes: JetQuaternion[], chord: JetVector, released: number): JetQuaternion[] {
  const zero = chord.x.scaled(0);
  const swung = nodes.map((node, end) => {
    const [aboutY, aboutZ] = [4, 5].map((dof) => isReleased(released, end, dof));
    if (!aboutY && !aboutZ) return node;
    const { x, y, z } = chord.plus(turnedBack(node, chord), 2);
    const seen = new JetVector(x, aboutZ ? y : zero, aboutY ? z : zero);
    const scalar = seen.dot(seen).squareRoot().plus(x);
    return followed(node, unit({ scalar, vector: new JetVector(zero, seen.z.scaled(-1), seen.y) }));
  });
  return swung.map((own, end) => {
    if (!isReleased(released, end, 3)) return own;
    const { scalar, vector } = followed({ ...own, scalar: own.scalar.scaled(-1) }, swung[1 - end]);
    return followed(own, unit({ scalar, vector: new JetVector(vector.x, zero, zero) }));
  });
}

/** The rotations of the sections just inside the kinks, if there are any. */
export function withinKinks(ends: JetQuaternion[], kinks: Jet[]): JetQuaternion[] {
  if (kinks.length === 0) return ends;
  return ends.map((own, end) => {
    const [y, z] = kinks.slice(2 * end).map((angle) => angle.scaled(end === 0 ? 1 / 2 : -1 / 2));
    const squared = y.times(y).plus(z.times(z));
    const vector = new JetVector(y.scaled(0), y, z).times(sineSeries(squared, 1));
    return followed(own, { scalar: sineSeries(squared, 0), vector });
  });
}

/** Σ (−x)ᵏ / (2k + offset)!, which is cos √x for the offset 0, and sin √x / √x for 1. */
function sineSeries(x: Jet, offset: number): Jet {
  let value = 1;
  let slope = 0;
  let curvature = 0;
  for (let k = SERIES_TERMS; k > 0; k--) {
    const factor = -1 / ((2 * k + offset) * (2 * k + offset - 1));
    curvature = factor * (curvature * x.value + 2 * slope);
    slope = factor * (slope * x.value + value);
    value = 1 + factor * value * x.value;
  }
  return x.through(value, slope, curvature);
}

/** Half of Rᵀ v − v. */
function turnedBack({ scalar, vector }: JetQuaternion, v: JetVector): JetVector {
  const once = vector.cross(v);
  return vector.cross(once).plus(once.times(scalar), -1);
}

/** The rotation `a`, and then `b` about the axes that `a` has turned. */
function followed(a: JetQuaternion, b: JetQuaternion): JetQuaternion {
  return {
    scalar: a.scalar.times(b.scalar).plus(a.vector.dot(b.vector), -1),
    vector: b.vector.times(a.scalar).plus(a.vector.times(b.scalar)).plus(a.vector.cross(b.vector)),
  };
}

function unit({ scalar, vector }: JetQuaternion): JetQuaternion {
  const factor = scalar.times(scalar).plus(vector.dot(vector)).squareRoot().inverse();
  return { scalar: scalar.times(factor), vector: vector.times(factor) };
}
