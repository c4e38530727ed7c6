import { InputError } from "../../base/errors.ts";
import { memoized } from "../../base/memo.ts";
import { quote, slipFor } from "../../base/text.ts";
import { CONDUCTING_ELEMENTS, DECK_ELEMENTS } from "../deck_elements.ts";
import { BEAM, elementKind, type FileCellKind, markerKind } from "../mesh_file.ts";
import { COMPLETE_ORDER_REMEDY, PYRAMID_REMEDY } from "../msh/cell_types.ts";
import { FLUIDS, HEAT_THEN_STRESS, SPRINGS, SURFACE_COUPLING } from "./unsupported.ts";

export const POINT_MASS: FileCellKind = markerKind(0, 1);
export const ROTARY_INERTIA: FileCellKind = markerKind(0, 1);
/** The reference node of a *DISTRIBUTING COUPLING. */
export const COUPLING_POINT: FileCellKind = markerKind(0, 1);
/** Two nodes that cannot pass each other. */
export const GAP: FileCellKind = markerKind(0, 2);
/** A deck lists its middle node second. */
export const QUADRATIC_LINE: FileCellKind = markerKind(1, 2, 3);

/** It becomes two beams, which meet at its second node. */
export const QUADRATIC_BEAM: FileCellKind = markerKind(1, 2, 3);

/** It is the same element as a beam, but takes another section and gives its nodes no rotations. */
export const TRUSS: FileCellKind = elementKind("beam2");
/** A truss whose nodes stay at their z. */
export const PLANE_TRUSS: FileCellKind = elementKind("beam2");

export function isTruss(kind: FileCellKind): boolean {
  return kind === TRUSS || kind === PLANE_TRUSS;
}

/** A facet of a rigid tool. Its cell only marks its nodes, and tools/ puts an element behind it. */
const RIGID_KINDS: ReadonlyMap<string, FileCellKind> = new Map(
  ["R3D3", "R3D4", "R2D2", "RAX2"].map((label) => [label, markerKind(0, Number(label.at(-1)))]),
);
const RIGID = new Set(RIGID_KINDS.values());

export function isRigid(kind?: FileCellKind): boolean {
  return kind !== undefined && RIGID.has(kind);
}

/** A spring or a dashpot. Its cell only marks its nodes. */
export interface LinkKind extends FileCellKind {
  readonly keyword: "SPRING" | "DASHPOT";
  /** How many degrees of freedom its card lists. With none, it acts along the line between its nodes. */
  readonly dofCount: number;
}

export function isLink(kind: FileCellKind): kind is LinkKind {
  return "dofCount" in kind;
}

const LINKS = (["SPRING", "DASHPOT"] as const).flatMap((keyword) =>
  ([["1", 1, 1], ["2", 2, 2], ["A", 2, 0]] as const).map((
    [suffix, nodeCount, dofCount],
  ): [string, LinkKind] => [keyword + suffix, { ...markerKind(0, nodeCount), keyword, dofCount }])
);

/** A plane element, with the `kind` of section.plane that its name stands for. */
export interface PlaneKind extends FileCellKind {
  readonly theory: "stress" | "strain" | "axisymmetric";
}

export function isPlane(kind: FileCellKind): kind is PlaneKind {
  return "theory" in kind;
}

/** Gmsh writes boundary edges and faces as trusses, membranes and plane elements that have no section. */
function markerUntilSection(becomes: FileCellKind): FileCellKind {
  return { ...markerKind(becomes.dimension, becomes.cornerCount, becomes.nodeCount), becomes };
}

/** Each family has one formulation for a count of nodes, which serves for all the variants of a name. */
function surfaces(labels: string, kindOf: (shape: string) => FileCellKind): [string, FileCellKind][] {
  const shared = memoized(kindOf);
  return labels.split(" ").map((label) => {
    const count = Number(/\d/.exec(label.replace(/[23]D/, ""))![0]);
    return [label, shared(`${count === 3 || count === 6 ? "tri" : "quad"}${count}`)];
  });
}

function planes(labels: string, theory: PlaneKind["theory"]): [string, FileCellKind][] {
  return surfaces(labels, (shape) => {
    const kind: PlaneKind = { ...elementKind(shape, "plane"), theory };
    return markerUntilSection(kind);
  });
}

const SURFACE_KINDS = [
  ...surfaces("S3 S3R STRI3 S4 S4R S4R5 S6 STRI65 S8 S8R S8R5 S9R5 DS3 DS4 DS6 DS8", elementKind),
  ...surfaces(
    "M3D3 M3D4 M3D4R M3D6 M3D8 M3D8R M3D9 M3D9R",
    (shape) => markerUntilSection(elementKind(shape, "membrane")),
  ),
  ...planes("CPS3 CPS4 CPS4R CPS4I CPS6 CPS8 CPS8R DC2D3 DC2D4 DC2D6 DC2D8", "stress"),
  ...planes("CPE3 CPE4 CPE4R CPE4I CPE6 CPE8 CPE8R CPE3H CPE4H CPE4RH CPE4IH CPE6H CPE8H CPE8RH", "strain"),
  ...planes(
    "CAX3 CAX4 CAX4R CAX4I CAX6 CAX8 CAX8R CAX3H CAX4H CAX4RH CAX4IH CAX6H CAX8H CAX8RH DCAX3 DCAX4 DCAX6 DCAX8",
    "axisymmetric",
  ),
];

/** Abaqus's solids for rubber, which have a pressure of their own, and those of ours that stand for them. */
const HYBRID_SOLIDS: ReadonlyMap<string, string> = new Map([
  ["C3D8H", "hex8b"],
  ["C3D8RH", "hex8r"],
  ["C3D10H", "tet10"],
  ["C3D20H", "hex20"],
  ["C3D20RH", "hex20r"],
]);

export const CELL_KINDS: ReadonlyMap<string, FileCellKind> = new Map<string, FileCellKind>([
  ...[...DECK_ELEMENTS, ...CONDUCTING_ELEMENTS].map((
    [label, type],
  ): [string, FileCellKind] => [label, elementKind(type)]),
  ...[...HYBRID_SOLIDS].map(([label, type]): [string, FileCellKind] => [label, elementKind(type)]),
  ["B31", BEAM],
  ["B31R", BEAM],
  ["B32", QUADRATIC_BEAM],
  ["B32R", QUADRATIC_BEAM],
  ["MASS", POINT_MASS],
  ["ROTARYI", ROTARY_INERTIA],
  ["DCOUP3D", COUPLING_POINT],
  ["GAPUNI", GAP],
  ["C3D10M", elementKind("tet10")],
  ["T3D2", markerUntilSection(TRUSS)],
  ["T2D2", markerUntilSection(PLANE_TRUSS)],
  ["T3D3", QUADRATIC_LINE],
  ...SURFACE_KINDS,
  ...LINKS,
  ...RIGID_KINDS,
]);

const REMEDIES: [RegExp, string][] = [
  [/^C3D(27|18)/, COMPLETE_ORDER_REMEDY],
  [/^C3D(5|13|14)H?$/, PYRAMID_REMEDY],
  [/^(B[23]\d|PIPE|FRAME|ELBOW)/, "Use B31 or B32, which are Timoshenko beams in space."],
  [/^T[23]D\d/, "Use T3D2 or T2D2, with one element for each bar."],
  [/^(S\d|CP[ES]\d|CAX\d)[A-Z]*T$/, HEAT_THEN_STRESS],
  [/^(S\d|STRI|SC\d|DS\d)/, "The shells are S3, S4, S6, S8 and S9R5, and their variants such as S8R."],
  [/^M3D/, "The membranes are M3D3, M3D4, M3D6, M3D8 and M3D9."],
  [/^(D?SAX|MAX|CP[ES]|CG?AX)/, "The plane and axisymmetric elements are CPS, CPE and CAX, with 3, 4, 6 or 8 nodes."],
  [/^(SPRING|DASHPOT|CONN|JOINT)/, SPRINGS],
  [/^GAP/, "Use GAPUNI, which closes along one direction, or a *CONTACT PAIR."],
  [/^DCOUP/, SURFACE_COUPLING],
  [/^(R[23]D|RB[23]D|RAX)/, "The rigid elements are R3D3, R3D4, R2D2 and RAX2."],
  [/^(DC|DS)/, `Solids conduct, as ${[...CONDUCTING_ELEMENTS.keys()].join(", ")}; and so do DS, DC2D and DCAX.`],
  [/^C3D\d+[A-Z]*T$/, HEAT_THEN_STRESS],
  [/^(D$|F3D|FC3D|AC\d|EC3D)/, FLUIDS],
  [/^(COH|GK)/, "There are no cohesive or gasket elements."],
  [/^U\d/, "There are no user elements."],
];

function remedyFor(label: string): string {
  const remedy = REMEDIES.find(([pattern]) => pattern.test(label))?.[1];
  if (remedy) return remedy;
  const [, plain] = /^(C3D\d+[RI]??)(?:H|M|MH|HS|I|S)$/.exec(label) ?? [];
  if (CELL_KINDS.has(plain)) return `${plain} has the same nodes, but may lock in a material that keeps its volume.`;
  const types = [...DECK_ELEMENTS.keys()];
  const meant = slipFor(label, types);
  return meant ? `Did you mean ${meant}?` : `The solids and beams are ${types.join(", ")} and B32.`;
}

export function cellKind(label: string): FileCellKind {
  const kind = CELL_KINDS.get(label);
  if (kind) return kind;
  throw new InputError(`The element type ${quote(label)} is not supported. ${remedyFor(label)}`);
}
