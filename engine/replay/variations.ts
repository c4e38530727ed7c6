// The ways in which a model is replayed. They depend on nothing but its size, so a replay can be repeated.
import { cos, sin } from "../base/math.ts";
import { addScaled, AXES, cross, dot, normalize, scale, type Vec3 } from "../base/vec3.ts";
import { Transformation } from "./transformation.ts";

export const VARIATION_NAMES = ["moved", "turned", "renumbered", "units", "remeshed"] as const;

export type VariationName = typeof VARIATION_NAMES[number];

export interface Variation {
  readonly transformation: Transformation;
  readonly renumbers?: boolean;
  /** Whether bodies are meshed where they then lie. Otherwise they keep the original's mesh, transformed. */
  readonly remeshes?: boolean;
  /** A weaker variation, which stands in where this one cannot be applied. */
  readonly fallback?: Variation & { readonly label: string };
}

/** The move, in multiples of the model's size. */
const OFFSET: Vec3 = [7.31, -11.93, 5.17];

const TURN_AXIS = normalize([1, 2, 3]);
const TURN_RADIANS = 2.5;

/** Where the turn takes x, y and z, by Rodrigues' formula. */
function turnedAbout(pivot: Vec3): Vec3[] {
  return AXES.map((axis) => {
    const inPlane = addScaled(scale(axis, cos(TURN_RADIANS)), cross(pivot, axis), sin(TURN_RADIANS));
    return addScaled(inPlane, pivot, dot(pivot, axis) * (1 - cos(TURN_RADIANS)));
  });
}

/** How a model may lie otherwise. A plane one must stay in z = 0, and an axisymmetric one round the y axis. */
const LEEWAYS = {
  space: { offset: OFFSET, axes: turnedAbout(TURN_AXIS), swapped: [AXES[1], AXES[2], AXES[0]] },
  plane: {
    offset: OFFSET.with(2, 0) as Vec3,
    axes: turnedAbout(AXES[2]).with(2, AXES[2]),
    swapped: [AXES[1], [-1, 0, 0] as Vec3, AXES[2]],
  },
  ring: { offset: [0, OFFSET[1], 0] as Vec3, axes: [...AXES], swapped: [...AXES] },
};

export type Leeway = keyof typeof LEEWAYS;

const MILLIMETRES_PER_FOOT = 304.8;
const TONNES_PER_SLUG = 0.0145939;
/** From degrees Celsius to degrees Fahrenheit. */
const OTHER_SCALE = { temperature: 1.8, temperatureOffset: 32 };
/** A model of this size or more is given a larger unit of length, and a smaller one a smaller unit. */
const LARGE_SIZE = 10;

/** The factors between millimetres with tonnes and feet with slugs. They change the unit of force too. */
function otherUnits(size: number): Pick<Transformation, "length" | "mass"> {
  return size < LARGE_SIZE
    ? { length: MILLIMETRES_PER_FOOT, mass: TONNES_PER_SLUG }
    : { length: 1 / MILLIMETRES_PER_FOOT, mass: 1 / TONNES_PER_SLUG };
}

function turned(parts: Partial<Transformation>, remeshes: boolean, leeway: Leeway): Variation {
  const swapped = new Transformation({ ...parts, axes: LEEWAYS[leeway].swapped });
  return {
    transformation: new Transformation({ ...parts, axes: LEEWAYS[leeway].axes }),
    remeshes,
    fallback: { transformation: swapped, remeshes, label: "with the axes swapped" },
  };
}

/** `size` is the diagonal of the box round the model. */
export function variationsFor(size: number, leeway: Leeway = "space"): Record<VariationName, Variation> {
  const { offset } = LEEWAYS[leeway];
  const units = { ...otherUnits(size), ...OTHER_SCALE };
  return {
    moved: { transformation: new Transformation({ offset: scale(offset, size) }) },
    turned: turned({}, false, leeway),
    renumbered: { transformation: new Transformation(), renumbers: true },
    units: { transformation: new Transformation(units) },
    remeshed: turned({ ...units, offset: scale(offset, size * units.length) }, true, leeway),
  };
}
