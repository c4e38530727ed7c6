// The fibres into which a cross-section that may yield is divided. They give A, Iy and Iz exactly, and some lie on its
// outline and on its axes.
import { cos, sin, square } from "../../base/math.ts";
import type { BeamSection } from "./beam.ts";
import type { Walled } from "./profiles.ts";

export interface FibrePlace {
  readonly y: number;
  readonly z: number;
  readonly area: number;
  /** The lever with which its shear stress adds to the torque. */
  readonly arm: number;
  /** The unit vector in y and z along which a positive torque shears it. */
  readonly flow: readonly [number, number];
}

/** Places that include both ends of a range, each with its weight. */
export type EndRule = readonly (readonly [number, number])[];

/** A rule from its points on one side of the middle of [−1, 1], outermost first. */
function mirrored(half: [number, number][]): EndRule {
  const before = half.map(([x, weight]): [number, number] => [(1 - x) / 2, weight / 2]);
  const after = half.filter(([x]) => x > 0).map(([x, weight]): [number, number] => [(1 + x) / 2, weight / 2]);
  return [...before, ...after.reverse()];
}

const LOBATTO_3 = mirrored([[1, 1 / 3], [0, 4 / 3]]);
export const LOBATTO_5: EndRule = mirrored([[1, 1 / 10], [Math.sqrt(3 / 7), 49 / 90], [0, 32 / 45]]);
/** Gregory's rule is exact for cubics. Its even spacing errs least at the edge of an elastic core: by 0.3% of the moment. */
const GREGORY_9: EndRule = [9, 28, 23, 24, 24, 24, 23, 28, 9].map((weight, k) => [k / 8, weight / 192]);

/** With this many fibres round a ring, its plastic moment is from 0.3% low to 0.2% high, by the axis of bending. */
const SECTORS = 32;

export function fibreLayoutOf({ profile, properties: { A }, isTruss }: BeamSection): FibrePlace[] {
  if (isTruss) return [{ y: 0, z: 0, area: A, arm: 0, flow: [1, 0] }];
  switch (profile.shape) {
    case "circle":
      return ring(0, profile.radius);
    case "tube":
      return ring(profile.radius - profile.thickness, profile.radius);
    case "rectangle":
      return rectangle(profile.width, profile.height);
    case "box":
      return box(profile, A);
    case "I":
      return iSection(profile, A);
    case "general":
      return [];
  }
}

function across(rule: EndRule, from: number, to: number): EndRule {
  return rule.map(([x, weight]) => [from + x * (to - from), weight * Math.abs(to - from)]);
}

/** Each half has a rule of its own, so that the plastic moment is exact too. */
function centred(size: number): EndRule {
  const [[, middleWeight], ...half] = across(GREGORY_9, 0, size / 2);
  return [...half.toReversed(), [0, 2 * middleWeight], ...half.map(([x, weight]) => [-x, weight] as const)];
}

/** Across the two walls that lie at the ends of a `size`. */
function walls(size: number, thickness: number): EndRule {
  return [1, -1].flatMap((side) => across(LOBATTO_3, side * size / 2, side * (size / 2 - thickness)));
}

function grid(
  alongY: EndRule,
  alongZ: EndRule,
  arm: number,
  runsAlongY: (y: number, z: number) => boolean,
): FibrePlace[] {
  return alongZ.flatMap(([z, height]) =>
    alongY.map(([y, width]): FibrePlace => {
      const flow: [number, number] = runsAlongY(y, z) ? [z > 0 ? -1 : 1, 0] : [0, y < 0 ? -1 : 1];
      return { y, z, area: width * height, arm, flow };
    })
  );
}

function ring(inner: number, outer: number): FibrePlace[] {
  const radii = across(inner > 0.7 * outer ? LOBATTO_3 : LOBATTO_5, outer, inner).filter(([radius]) => radius > 0);
  return radii.flatMap(([radius, depth]) =>
    Array.from({ length: SECTORS }, (_, k): FibrePlace => {
      const [c, s] = [cos, sin].map((of) => of(2 * Math.PI * k / SECTORS));
      return { y: radius * c, z: radius * s, area: 2 * Math.PI * radius * depth / SECTORS, arm: radius, flow: [-s, c] };
    })
  );
}

/**
 * A rectangle's fully plastic torque per unit of shear stress: twice the volume of a heap of sand on it. In any profile
 * but a round one all fibres have one arm, which gives that torque. They then obey (M / Mp)² + (T / Tp)² = 1.
 */
function plasticTorqueOf(a: number, b: number): number {
  return square(Math.min(a, b)) * (3 * Math.max(a, b) - Math.min(a, b)) / 6;
}

function rectangle(width: number, height: number): FibrePlace[] {
  const arm = plasticTorqueOf(width, height) / (width * height);
  return grid(centred(width), centred(height), arm, (y, z) => height / 2 - Math.abs(z) < width / 2 - Math.abs(y));
}

function box({ width, height, web, flange }: Walled, area: number): FibrePlace[] {
  const arm = 2 * (width - web) * (height - flange) * Math.min(web, flange) / area;
  return [
    ...grid(centred(width), walls(height, flange), arm, () => true),
    ...grid(walls(width, web), centred(height - 2 * flange), arm, () => false),
  ];
}

function iSection({ width, height, web, flange }: Walled, area: number): FibrePlace[] {
  const clear = height - 2 * flange;
  const arm = (2 * plasticTorqueOf(width, flange) + plasticTorqueOf(web, clear)) / area;
  // Each half of the web has a rule of its own, and the two share their middle point.
  const acrossWeb = [1, -1].flatMap((side) => across(LOBATTO_3, side * web / 2, 0).slice(0, 2));
  return [
    ...grid(centred(width), walls(height, flange), arm, () => true),
    ...grid([...acrossWeb, [0, web / 6]], centred(clear), arm, () => false),
  ];
}
