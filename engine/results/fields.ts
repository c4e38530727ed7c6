// The one table of result fields. Probes, extremes, records, studies, the summary, every export and the replay read it.
import type { Vec3 } from "../base/vec3.ts";
import { type Material, STATE } from "../materials/material.ts";
import type { Frame } from "../procedures/frame.ts";
import type { FieldMeasure } from "./measures.ts";
import { principalValues, vonMises } from "./tensors.ts";

/** The numbers of one source at one place. */
export type Raw = Float64Array | number[];

/** The value of a field of each form. A tensor is xx, yy, zz, xy, yz, zx, and principal values descend. */
export interface ValueOfForm {
  number: number;
  vector: Vec3;
  tensor: [number, number, number, number, number, number];
  principal: Vec3;
}

export type Form = keyof ValueOfForm;

/** The places at which a field can appear. */
export type Use =
  /** `solve.field` and `solve.extreme` take its name. */
  | "query"
  /** A step in time can record it. */
  | "record"
  /** The rows of `solve.probe` hold it, and so does a CSV file. */
  | "probe"
  /** A VTU file holds it. */
  | "grid"
  /** A refinement study follows it in probes and in the summary. */
  | "study"
  /** A replay compares it at every node. */
  | "replay";

export interface ResultField {
  /** The name of what it is read from in a `Frame`. */
  readonly source: string;
  readonly form: Form;
  readonly measure: FieldMeasure;
  readonly uses: readonly Use[];
  /** Works the value out from the source's numbers. By default the value is those numbers. */
  value?(raw: Raw): number | number[];
  /** With the prefix "u", the components are quantities named "ux", "uy" and "uz". */
  readonly prefix?: string;
  /** Names the field of which this one is an entry, and the place of that entry. */
  readonly entryOf?: readonly [string, number];
  /** Names a field whose value starts this one's raw numbers, so that a record of that field tells of this one. */
  readonly followsFrom?: string;
  /** True where its values at the nodes add up to a total, as forces do. */
  readonly isSummed?: boolean;
  /** True where only the faces of contacts have it. A point on such a face reads it from that face's nodes. */
  readonly isOfContact?: boolean;
  /** Where this is false, probes and files leave the field out although the frame has its source. */
  isGivenBy?(frame: Frame): boolean;
  /** The summary and the page leave the field out unless some element's material passes this test. */
  arisesIn?(material: Material): boolean;
  /** A study compares the sizes of the results in one family. By default each quantity is a family of its own. */
  readonly family?: string;
  /** True where it follows from gradients, so that its error depends on the elements at its place alone. */
  readonly isLocal?: boolean;
  /** True where a sharp corner or a concentrated load can make it infinite. */
  readonly canBeSingular?: boolean;
  /** The label of the summary's line for its largest value. Without one, the summary leaves it out. */
  readonly largest?: string;
  /** The label of a line for its least value, where that says as much as the largest. */
  readonly least?: string;
  readonly page?: PageEntry;
}

/** How the result page offers a field. */
export interface PageEntry {
  readonly group: string;
  readonly label: string;
  /** Fields are listed by ascending rank, and the first is shown when the page opens. */
  readonly rank: number;
  /** A beam shows the greatest value over its section for 1, and the least for −1. Without this it shows none. */
  readonly overSection?: 1 | -1;
}

function tensorAt(start: number): (state: Raw) => number[] {
  return (state) => [0, 1, 2, 3, 4, 5].map((c) => state[start + c]);
}

/** These are shared by the fields that are worked out from the stress. */
const OF_STRESS = { source: "state", measure: "stress", family: "stress", isLocal: true, canBeSingular: true } as const;

const OF_WALLS = {
  form: "tensor",
  uses: ["query", "record", "probe", "grid", "study", "replay"],
  isLocal: true,
  canBeSingular: true,
} as const;
/** Only the nodes of faces that may touch have these, and only those that lie opposite a face have a gap. */
const OF_CONTACT = {
  form: "number",
  isOfContact: true,
  uses: ["query", "record", "probe", "grid", "study", "replay"],
} as const;
const ENERGY = { source: "energy", form: "number", measure: "energy", uses: ["record"] } as const;

export const RESULT_FIELDS = {
  displacement: {
    source: "displacement",
    form: "vector",
    measure: "displacement",
    uses: ["query", "record", "probe", "grid", "study", "replay"],
    prefix: "u",
    family: "displacement",
    largest: "Largest displacement",
    page: { group: "Displacement", label: "Displacement", rank: 4 },
  },
  rotation: {
    source: "rotation",
    form: "vector",
    measure: "rotation",
    uses: ["query", "record", "probe", "grid", "study", "replay"],
    prefix: "r",
  },
  velocity: {
    source: "velocity",
    form: "vector",
    measure: "velocity",
    uses: ["query", "record", "probe", "grid", "study", "replay"],
    prefix: "v",
    page: { group: "Velocity", label: "Velocity", rank: 5 },
  },
  reaction: {
    source: "reaction",
    form: "vector",
    measure: "force",
    uses: ["query", "record", "grid", "replay"],
    prefix: "f",
    isSummed: true,
  },
  stress: {
    ...OF_STRESS,
    form: "tensor",
    uses: ["query", "record", "probe", "grid", "study", "replay"],
    value: tensorAt(STATE.stress),
    prefix: "s",
    page: { group: "Stress", label: "Stress", rank: 2 },
  },
  strain: {
    source: "state",
    form: "tensor",
    measure: "strain",
    uses: ["query", "record", "probe", "grid"],
    value: tensorAt(STATE.strain),
    prefix: "e",
    isLocal: true,
  },
  vonMises: {
    ...OF_STRESS,
    form: "number",
    uses: ["query", "record", "probe", "grid", "study", "replay"],
    value: vonMises,
    followsFrom: "stress",
    largest: "Largest von Mises",
    page: { group: "Stress", label: "von Mises stress", rank: 1, overSection: 1 },
  },
  principalStress: {
    ...OF_STRESS,
    form: "principal",
    uses: ["query", "record", "probe", "grid", "replay"],
    value: principalValues,
  },
  maxPrincipal: {
    ...OF_STRESS,
    form: "number",
    uses: ["query", "record"],
    entryOf: ["principalStress", 0],
    page: { group: "Stress", label: "Max principal stress", rank: 1, overSection: 1 },
  },
  minPrincipal: {
    ...OF_STRESS,
    form: "number",
    uses: ["query", "record"],
    entryOf: ["principalStress", 2],
    page: { group: "Stress", label: "Min principal stress", rank: 1, overSection: -1 },
  },
  pressure: {
    ...OF_STRESS,
    form: "number",
    uses: ["query", "record"],
    value: (state): number => -(state[0] + state[1] + state[2]) / 3,
  },
  plasticStrain: {
    source: "state",
    form: "number",
    measure: "strain",
    uses: ["query", "record", "probe", "grid", "replay"],
    value: (state): number => Math.max(0, state[STATE.plasticStrain]),
    isGivenBy: ({ inElements }): boolean => inElements.state?.mayYield === true,
    arisesIn: ({ plastic }): boolean => plastic !== undefined,
    isLocal: true,
    largest: "Largest plastic strain",
    page: { group: "Plasticity", label: "Plastic strain", rank: 3, overSection: 1 },
  },
  shellForce: {
    ...OF_WALLS,
    source: "shellForce",
    measure: "forcePerLength",
    prefix: "n",
    family: "shellForce",
  },
  shellMoment: {
    ...OF_WALLS,
    source: "shellMoment",
    measure: "momentPerLength",
    prefix: "m",
    family: "shellMoment",
  },
  contactPressure: {
    ...OF_CONTACT,
    source: "contactPressure",
    measure: "stress",
    family: "stress",
    canBeSingular: true,
    largest: "Largest contact pressure",
    page: { group: "Contact", label: "Contact pressure", rank: 3 },
  },
  gap: {
    ...OF_CONTACT,
    source: "gap",
    measure: "displacement",
    family: "displacement",
    page: { group: "Contact", label: "Gap", rank: 3 },
  },
  slip: {
    ...OF_CONTACT,
    source: "slip",
    measure: "displacement",
    family: "displacement",
    page: { group: "Contact", label: "Slip", rank: 3 },
  },
  temperature: {
    source: "temperature",
    form: "number",
    measure: "temperature",
    uses: ["query", "record", "probe", "grid", "study", "replay"],
    largest: "Highest temperature",
    least: "Lowest temperature",
    page: { group: "Heat", label: "Temperature", rank: 6 },
  },
  heatFlux: {
    source: "heatFlux",
    form: "vector",
    measure: "heatFlux",
    uses: ["query", "record", "probe", "grid", "study", "replay"],
    prefix: "q",
    family: "heatFlux",
    isLocal: true,
    canBeSingular: true,
    largest: "Largest heat flux",
    page: { group: "Heat", label: "Heat flux", rank: 6 },
  },
  heat: { source: "heatReaction", form: "number", measure: "power", uses: ["record"], isSummed: true },
  acceleration: { source: "acceleration", form: "vector", measure: "acceleration", uses: ["record"], prefix: "a" },
  momentum: { source: "momentum", form: "vector", measure: "momentum", uses: ["record"] },
  kineticEnergy: ENERGY,
  strainEnergy: ENERGY,
  plasticEnergy: ENERGY,
  hourglassEnergy: ENERGY,
  externalEnergy: ENERGY,
  totalEnergy: ENERGY,
  // Like a strain it has no unit, and grows with the loads.
  loadFactor: { ...ENERGY, measure: "strain" },
  boltForce: { ...ENERGY, measure: "force" },
  // The history of a wall holds its force along its normal.
  force: { source: "wall", form: "number", measure: "force", uses: [] },
  // That of a contact between bodies holds the force on the faces of its `on`.
  contactForce: { source: "wall", form: "vector", measure: "force", uses: [] },
} as const satisfies Record<string, ResultField>;

type Table = typeof RESULT_FIELDS;

/** The fields that have a use, each with the type of its value. */
export type FieldValues<U extends Use> = {
  -readonly [Name in keyof Table as U extends Table[Name]["uses"][number] ? Name : never]?:
    ValueOfForm[Table[Name]["form"]];
};
