// The line of an analytical rigid surface: straight pieces and arcs in a plane, with fillets between them.
import { InputError } from "../../../base/errors.ts";
import { atan2, cos, sin } from "../../../base/math.ts";
import { formatNumber, quote } from "../../../base/text.ts";
import { addScaled, cross, distance, dot, norm, normalize, subtract, type Vec3 } from "../../../base/vec3.ts";
import { at, canonical } from "../card.ts";
import type { DataLine } from "../row.ts";

/** Its points have no z. The side that touches is on its left. */
export interface ProfileCurve {
  /** From 0 at its start to 1 at its end. */
  pointAt(share: number): Vec3;
  /** The angle through which it turns to the left. */
  readonly turn: number;
}

/** The two ends of an arc may differ in radius by this share. */
const OUT_OF_ROUND = 0.01;
/** Pieces that turn by less at their joint, in radians, need no fillet. */
const SMOOTH = 0.01;
/** A fillet may miss or overrun its pieces by this share of them. */
const ROUNDING = 1e-7;
const ITERATIONS = 30;

export function readProfile([first, ...rest]: readonly DataLine[], filletRadius: number): ProfileCurve[] {
  if (!first || rest.length === 0) {
    throw new InputError("This surface lacks its line. Give a START, and then at least one LINE or CIRCL.");
  }
  let from = at(first, () => pointIn(first.atMost(3), 1));
  const curves = rest.map((row) =>
    at(row, () => {
      const curve = curveOf(row, from);
      from = pointIn(row, 1);
      return curve;
    })
  );
  return filletRadius > 0 ? withFillets(curves, filletRadius) : curves;
}

export function isClosed(curves: readonly ProfileCurve[]): boolean {
  const start = curves[0].pointAt(0);
  return distance(start, curves.at(-1)!.pointAt(1)) <= ROUNDING * distance(start, curves[0].pointAt(1));
}

function pointIn(row: DataLine, field: number): Vec3 {
  return [row.real(field, 0), row.real(field + 1, 0), 0];
}

function curveOf(row: DataLine, from: Vec3): ProfileCurve {
  const word = canonical(row.text(0));
  if (word !== "LINE" && word !== "CIRCL") {
    throw new InputError(`${quote(row.text(0))} is not supported here. Go on from the START with LINE and CIRCL.`);
  }
  const to = pointIn(row.atMost(word === "LINE" ? 3 : 5), 1);
  if (distance(from, to) === 0) throw new InputError("This piece ends where it starts. Remove it.");
  if (word === "LINE") return { pointAt: (share) => addScaled(from, subtract(to, from), share), turn: 0 };
  const centre = pointIn(row, 3);
  const radii = [distance(from, centre), distance(to, centre)];
  if (Math.abs(radii[0] - radii[1]) > OUT_OF_ROUND * radii[0]) {
    const [first, second] = radii.map((radius) => formatNumber(radius, 4));
    throw new InputError(
      `The ends of this arc are ${first} and ${second} from its centre. Give its end, and then its centre.`,
    );
  }
  const curve = arc(from, to, centre);
  if (Math.abs(curve.turn) < Math.PI - ROUNDING) return curve;
  throw new InputError("Half a circle could go either way round. Split this arc in two.");
}

function angleBetween(a: Vec3, b: Vec3): number {
  return atan2(cross(a, b)[2], dot(a, b));
}

function leftOf([x, y]: Vec3): Vec3 {
  return [-y, x, 0];
}

/** The shorter way round. */
function arc(from: Vec3, to: Vec3, centre: Vec3): ProfileCurve {
  const arm = subtract(from, centre);
  const turn = angleBetween(arm, subtract(to, centre));
  const growth = distance(to, centre) / norm(arm) - 1;
  const pointAt = (share: number): Vec3 => {
    const size = 1 + growth * share;
    return addScaled(addScaled(centre, arm, size * cos(turn * share)), leftOf(arm), size * sin(turn * share));
  };
  return { pointAt, turn };
}

/** A chord of a line or of an arc is parallel to it at its middle. */
function tangentOf({ pointAt }: ProfileCurve, share: number): Vec3 {
  return normalize(subtract(pointAt(share + 0.1), pointAt(share - 0.1)));
}

function withFillets(curves: readonly ProfileCurve[], radius: number): ProfileCurve[] {
  const ranges = curves.map(() => [0, 1]);
  const fillets = (isClosed(curves) ? curves : curves.slice(0, -1)).map((before, k) => {
    const next = (k + 1) % curves.length;
    const fillet = filletOf(before, curves[next], radius);
    if (fillet) [ranges[k][1], ranges[next][0]] = fillet.shares;
    return fillet?.curve;
  });
  return curves.flatMap(({ pointAt, turn }, k) => {
    const [from, to] = ranges[k];
    if (!(from >= -ROUNDING && to <= 1 + ROUNDING && to - from >= -ROUNDING)) {
      throw new InputError(`The fillets do not fit on piece ${k + 1} of this surface. Lessen FILLET RADIUS.`);
    }
    const kept = { pointAt: (share: number) => pointAt(from + share * (to - from)), turn: turn * (to - from) };
    return [to - from > ROUNDING ? kept : [], fillets[k] ?? []].flat();
  });
}

/** Its centre is one radius from both pieces. `shares` are where it meets them, and are NaN if it cannot. */
function filletOf(
  before: ProfileCurve,
  after: ProfileCurve,
  radius: number,
): { curve: ProfileCurve; shares: number[] } | undefined {
  const kink = angleBetween(tangentOf(before, 1), tangentOf(after, 0));
  if (Math.abs(kink) < SMOOTH) return undefined;
  const centreOf = (curve: ProfileCurve, share: number): Vec3 =>
    addScaled(curve.pointAt(share), leftOf(tangentOf(curve, share)), Math.sign(kink) * radius);
  const rateOf = (curve: ProfileCurve, share: number): Vec3 =>
    subtract(centreOf(curve, share + 0.01), centreOf(curve, share - 0.01)).map((x) => x / 0.02) as Vec3;
  let s = 1;
  let t = 0;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const miss = subtract(centreOf(after, t), centreOf(before, s));
    const a = rateOf(before, s);
    const b = rateOf(after, t);
    s += cross(miss, b)[2] / cross(a, b)[2];
    t += cross(miss, a)[2] / cross(a, b)[2];
  }
  const centre = centreOf(before, s);
  const meets = distance(centre, centreOf(after, t)) <= ROUNDING * radius;
  return { curve: arc(before.pointAt(s), after.pointAt(t), centre), shares: meets ? [s, t] : [NaN, NaN] };
}
