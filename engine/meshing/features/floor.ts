// Decides which element size a feature of the body gets. The floor is the smallest size that it may ask for.

/**
 * A `concave` curve, such as a hole or a fillet, raises the stress. A `convex` one rounds an edge, while a `rod` is convex
 * all round and carries load, as a `wall` does. A `clearance` is a curved face whose chords could reach another face.
 * A `chosen` face is one that the user gave a size.
 */
export type FeatureKind = "wall" | "rod" | "concave" | "convex" | "narrow" | "short" | "clearance" | "chosen";

export interface BodyFeature {
  kind: FeatureKind;
  /** The face that has the feature. If it lies between two faces, this is one of them. */
  face: number;
  /**
   * Whether a few dozen elements are enough to go along all of it. A bolt hole is compact, and a long fillet is not.
   */
  isCompact: boolean;
  /** The smallest size with which to follow a curvature that may have no bound, as at a kink or a cone's apex. */
  least: number;
}

/** The size that resolves a short edge, a narrow face or a wall, as a multiple of its length, width or thickness. */
export const ASPECT = 2;
/** Long features that matter little to the stress have a default floor that is this many times that of the others. */
const MINOR_FACTOR = 4;

/**
 * If the floor is more than this many times a feature's measure, the mesh is not refined toward the feature, since its
 * tets would stay flat anyway.
 */
const REACH: Record<FeatureKind, number> = {
  wall: Infinity,
  rod: Infinity,
  clearance: Infinity,
  chosen: Infinity,
  concave: 2,
  convex: 1,
  narrow: 2 * ASPECT,
  short: 2 * ASPECT,
};

/**
 * This replaces `REACH` for a long feature under a default floor. Half resolving such a feature costs much and shows
 * little.
 */
const DEFAULT_REACH: Partial<Record<FeatureKind, number>> = { concave: 0.55, convex: 0.8, narrow: 1.25 * ASPECT };

/** A feature counts as unresolved if the size there is more than this many times what it asks for. */
const TOLERATED: Record<FeatureKind, number> = {
  wall: 2.5,
  rod: 2.5,
  clearance: Infinity,
  chosen: Infinity,
  concave: 1.3,
  convex: 2.5,
  narrow: 2.5,
  short: 2.5,
};

export interface FloorRules {
  /** The angle through which the surface may turn along one element. */
  angle: number;
  /** The user's `minSize`. */
  minSize?: number;
  /** The floor to use if the user gave no `minSize`. */
  defaultFloor: number;
  /** Whether the user gave `elementsPerCircle`. Only `minSize` overrules that. */
  followsCurves: boolean;
  /** The size that the user gave each face, or Infinity. */
  faceSizes: number[];
  /** True for a face whose size, if any, is only that of its part. Its features keep their floors. */
  isSizedByPart?: boolean[];
}

export function isCurve(kind: FeatureKind): boolean {
  return kind === "concave" || kind === "convex" || kind === "rod";
}

/**
 * Grants sizes to features. A feature's `measure` is its radius, thickness, width or length. For a clearance or a
 * chosen face it is the size itself.
 */
export class Floor {
  /** `raised` lifts the default floors to at least that size, which keeps the mesh within a budget. */
  constructor(readonly rules: FloorRules, readonly raised = 0) {}

  /** The size that would resolve a feature. */
  wanted({ kind }: BodyFeature, measure: number): number {
    if (isCurve(kind)) return measure * this.rules.angle;
    return kind === "clearance" || kind === "chosen" ? measure : measure * ASPECT;
  }

  /** The size that a feature gets. It is Infinity if the feature takes the size of its surroundings. */
  granted(feature: BodyFeature, measure: number): number {
    const floor = Math.max(feature.least, this.#under(feature));
    const wanted = this.wanted(feature, measure);
    if (wanted >= floor) return wanted;
    const { kind, isCompact } = feature;
    if (kind === "concave" && isCompact) return floor;
    const isLongUnderDefault = !isCompact && this.rules.minSize === undefined;
    const reach = isLongUnderDefault ? DEFAULT_REACH[kind] ?? REACH[kind] : REACH[kind];
    return floor <= reach * measure ? floor : Infinity;
  }

  /** Whether elements of a size are too large to show what a feature does. */
  misses(feature: BodyFeature, measure: number, size: number): boolean {
    return size > TOLERATED[feature.kind] * this.wanted(feature, measure);
  }

  #under({ kind, face, isCompact }: BodyFeature): number {
    const { minSize, defaultFloor, followsCurves, faceSizes } = this.rules;
    if (kind === "chosen") return 0;
    // If chords cross there is no mesh at all, so a clearance may go below any floor.
    if (kind === "clearance") return Math.min(minSize ?? Infinity, defaultFloor) / 4;
    if (minSize !== undefined) return minSize;
    const usual = Math.max(defaultFloor, this.raised);
    const isChosen = faceSizes[face] < Infinity && !this.rules.isSizedByPart?.[face];
    if (isCurve(kind) && (followsCurves || isChosen)) return 0;
    if (isChosen) return defaultFloor;
    if (kind === "concave" || kind === "rod") return isCompact ? this.raised : usual;
    return kind === "wall" || isCompact ? usual : MINOR_FACTOR * usual;
  }
}
