// What the engine hands to the page's viewer. The viewer knows no mechanics: every number in it comes from here.
import type { Vec3 } from "../../base/vec3.ts";
import type { StepKind } from "../../model/conditions.ts";

/** A frame's values are stored as 16-bit codes: 0 for the least, `TOP_CODE` for the greatest. */
export const TOP_CODE = 0xfffe;
export const NO_VALUE = 0xffff;

/** The ids of the page's data elements. All but the first hold an array in base64. */
export const DATA_IDS = {
  page: "data",
  /** Float32 x, y, z per vertex, in view coordinates. */
  positions: "data-positions",
  /** Int32 per vertex: the id of its node, or the negated id of the beam that it lies along. */
  ids: "data-ids",
  /** Uint32 vertices, three per triangle and two per line. */
  triangles: "data-triangles",
  edges: "data-edges",
  outline: "data-outline",
  coils: "data-coils",
  /** Uint8 per vertex: 1 on a shell or a membrane, whose triangles run anticlockwise as seen from its top. */
  walls: "data-walls",
  /** Uint16 codes: x, y, z of the motion per vertex, then one field after another. */
  frame: (step: number, frame: number): string => `data-frame-${step}-${frame}`,
} as const;

export interface PageData {
  /** View coordinates are the model's, less `centre`, over `radius`. */
  readonly centre: Vec3;
  readonly radius: number;
  readonly lengthUnit: string;
  /** A plane model opens seen along z. */
  readonly isPlane: boolean;
  readonly parts: PagePart[];
  readonly steps: PageStep[];
}

/** What can be hidden. Its numbers tell where its entries end in each list of vertices. They start where the part before ends. */
export interface PagePart {
  readonly name: string;
  readonly triangles: number;
  readonly edges: number;
  readonly outline: number;
}

export interface PageStep {
  readonly name: string;
  readonly kind: StepKind;
  readonly fields: PageField[];
  readonly frames: PageFrame[];
}

/** The worst side is the one with the greatest value, or the least for the least principal stress, in any layer. */
export type PageSide = "worst" | "top" | "middle" | "bottom";

export interface PageField {
  /** The entries for the sides of one field share its name. */
  readonly name: string;
  readonly side?: PageSide;
  readonly label: string;
  readonly group: string;
  readonly unit: string;
  /** In a step in time, where the summary has it: the largest value at any increment, and when, as in "t = 2 s". */
  readonly peak?: { readonly value: number; readonly when: string };
}

export interface PageFrame {
  readonly label: string;
  readonly time?: number;
  /** The bounds of each component of the motion, and its greatest length, in view coordinates. */
  readonly motion: { readonly low: Vec3; readonly high: Vec3; readonly largest: number };
  /** Each field of the step has one range, which covers the whole model and not just its skin. */
  readonly ranges: PageRange[];
}

export interface PageRange {
  readonly min: PageExtreme;
  readonly max: PageExtreme;
}

export interface PageExtreme {
  readonly value: number;
  /** The words for its place, such as "node 7, inside". */
  readonly place: string;
  readonly onBeam: boolean;
  /** The position and the motion are in view coordinates. */
  readonly position: Vec3;
  readonly motion: Vec3;
}
