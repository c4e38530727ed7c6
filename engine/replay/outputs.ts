// How each value in an output behaves, by its key. A key means the same in every command, but for those in `OWN_MEANINGS`,
// so a new command that uses known keys needs nothing here.
import { cross, scale, subtract, type Vec3 } from "../base/vec3.ts";
import type { Output } from "../commands/command.ts";
import type { Form } from "../results/fields.ts";
import { findQuantity, QUANTITIES } from "../results/quantities.ts";
import { type MeasureName, MEASURES, type ReplayScale } from "./measures.ts";
import type { Shuffle } from "./shuffle.ts";
import type { Transformation } from "./transformation.ts";

/** What takes a replica's values back to the original model. */
export interface WayBack {
  readonly back: Transformation;
  readonly shuffle: Shuffle;
  factor(measure: MeasureName): number;
}

export interface OutputRule {
  /** The replica's value as the original would have it. `siblings` is the object that holds it. */
  restore(value: unknown, way: WayBack, siblings: Output): unknown;
  /** What its numbers measure, or those of each column. Without it they must be equal. */
  readonly measure?: MeasureName | readonly MeasureName[];
  /** It has a row for each mode. */
  readonly byMode?: boolean;
  /** What it is, where that is measured along the global axes and so says nothing about slanted ones. */
  readonly alongAxes?: string;
  /** It tells where the value of this sibling is reached, which may be in several places. */
  readonly placeOf?: string;
  /** It tells that only where this sibling exists too. */
  readonly needsSibling?: string;
  /** It tells how the arithmetic went, and not what the model does. */
  readonly isIncidental?: boolean;
}

/** Applies `change` to each number, however deep in lists. */
function eachNumber(value: unknown, change: (number: number) => number): unknown {
  if (Array.isArray(value)) return value.map((entry) => eachNumber(entry, change));
  return typeof value === "number" ? change(value) : value;
}

/** Applies `change` to a list of numbers, or to each such list in a list. */
function eachRow(value: unknown, change: (row: Vec3) => number[]): unknown {
  const list = value as unknown[];
  return typeof list[0] === "number" ? change(list as Vec3) : list.map((row) => eachRow(row, change));
}

const SAME: OutputRule = { restore: (value) => value };
const INCIDENTAL: OutputRule = { ...SAME, isIncidental: true };
const POINT: OutputRule = { measure: "length", restore: (value, { back }) => eachRow(value, (row) => back.place(row)) };
const NODE_ID: OutputRule = { restore: (value, { shuffle }) => eachNumber(value, (id) => shuffle.nodes.oldId(id)) };
const ELEMENT_ID: OutputRule = {
  restore: (value, { shuffle }) => eachNumber(value, (id) => shuffle.elements.oldId(id)),
};

function number(measure: MeasureName): OutputRule {
  return {
    measure,
    restore(value, way): unknown {
      const factor = way.factor(measure);
      if (!(MEASURES[measure] as ReplayScale).hasOffset) return eachNumber(value, (number) => factor * number);
      return eachNumber(value, (number) => factor * number + way.back.temperatureOffset);
    },
  };
}

function turning(measure: MeasureName, turn: (back: Transformation, row: Vec3) => number[]): OutputRule {
  return {
    measure,
    restore: (value, way, siblings) =>
      number(measure).restore(eachRow(value, (row) => turn(way.back, row)), way, siblings),
  };
}

function vector(measure: MeasureName): OutputRule {
  return turning(measure, (back, row) => back.turn(row));
}

function tensor(measure: MeasureName): OutputRule {
  return turning(measure, (back, row) => back.turnTensor(row));
}

/** Rows of three numbers along the axes, and three about them. */
function alongAndAbout(along: MeasureName, about: MeasureName): OutputRule {
  return {
    measure: [along, along, along, about, about, about],
    restore: (value, { back, factor }) =>
      eachRow(value, (row) => [
        ...scale(back.turn(row.slice(0, 3)), factor(along)),
        ...scale(back.turn(row.slice(3)), factor(about)),
      ]),
  };
}

const PARTICIPATION: OutputRule = { ...alongAndAbout("rootOfMass", "rootOfInertia"), byMode: true };

/** Effective masses do not turn as vectors, but their square roots, the participation factors, do. */
const EFFECTIVE_MASSES: OutputRule = {
  ...alongAndAbout("mass", "inertia"),
  byMode: true,
  restore(value, way, siblings): unknown {
    if (!way.back.slants) return alongAndAbout("mass", "inertia").restore(value, way, siblings);
    return eachNumber(PARTICIPATION.restore(siblings.participationFactors, way, siblings), (factor) => factor * factor);
  },
};

/** The origin does not move with the model. */
const MOMENT_ABOUT_ORIGIN: OutputRule = {
  measure: "moment",
  restore(value, way, siblings): unknown {
    const moment = vector("moment").restore(value, way, siblings) as Vec3;
    const force = vector("force").restore(siblings.force, way, siblings) as Vec3;
    return subtract(moment, cross(force, way.back.offset));
  },
};

const BOX = "a box along the global axes";

function all(rule: OutputRule, keys: string): Record<string, OutputRule> {
  return Object.fromEntries(keys.split(/\s+/).map((key) => [key, rule]));
}

function ruleOfField(name: unknown, givenAs?: Form): OutputRule | undefined {
  const quantity = findQuantity(name);
  return quantity && { number, vector, tensor, principal: number }[givenAs ?? quantity.form](quantity.field.measure);
}

const ENERGIES = all(
  number("energy"),
  "strain kinetic plastic hourglass stabilisation viscous friction contact total initial external imbalance",
);

const MEANINGS: Readonly<Record<string, OutputRule>> = {
  ...Object.fromEntries(Object.keys(QUANTITIES).map((name) => [name, ruleOfField(name)!])),
  ...all(
    SAME,
    `name names kind type types elementTypes step steps mode field material materials units system temperatureScale sets ignored offsets
     unsolvedSteps files spreadOver side layer nodes edges faces elements equations dofs merged frames framesSearched increments rigidModes
     beamsWithoutStress inverted parts innerFaces boundaryFaces misjoinedFaces boundaryClosed eulerCharacteristic
     nonDelaunayFaces slivers sliversAtSharpAngles steinerPoints unstable toFaces gaps tied untied`,
  ),
  ...all(INCIDENTAL, "solver iterations residual errorEstimate sturm bound imbalance"),
  ...all(POINT, "position center centreOfMass about"),
  ...all(NODE_ID, "id ids node referenceNode"),
  ...all(number("number"), "frequencies factors reversed ky kz"),
  ...all(number("number"), "minDihedralDegrees maxDihedralDegrees meanMinDihedralDegrees"),
  ...all(number("number"), "minDihedralAwayFromSharpDegrees minIncrement maxIncrement"),
  ...all(number("share"), "volumeError energyError loadFactor limitLoads"),
  ...all(number("time"), "time duration start end unstableTimes"),
  ...all(number("length"), "size largestGap"),
  ...all(number("area"), "area slippingArea boundaryArea A"),
  ...all(number("volume"), "volume enclosedVolume"),
  ...all(number("secondMoment"), "Iy Iz J"),
  ...all(number("mass"), "mass totalMass"),
  ...all(number("force"), "meanForce peakForce normalForce frictionForce tension"),
  element: ELEMENT_ID,
  force: vector("force"),
  moment: vector("moment"),
  heat: number("power"),
  impulse: number("momentum"),
  peakPressure: number("stress"),
  penetration: number("displacement"),
  l2: number("displacementNorm"),
  participationFactors: PARTICIPATION,
  effectiveMasses: EFFECTIVE_MASSES,
  effectiveMassFractions: { ...alongAndAbout("share", "share"), alongAxes: "a sum of squares along the global axes" },
  momentsOfInertia: { ...vector("inertia"), alongAxes: "the diagonal of a tensor in the global axes" },
};

const EXTREME: Record<string, OutputRule> = {
  position: { ...POINT, placeOf: "value" },
  node: { ...NODE_ID, placeOf: "value" },
  element: { ...ELEMENT_ID, placeOf: "value" },
  time: { ...number("time"), placeOf: "value" },
  side: { ...SAME, placeOf: "value" },
  layer: { ...SAME, placeOf: "value" },
};

/** These rules take precedence. They are found by the key of the enclosing object, or else by the command. */
const OWN_MEANINGS: Readonly<Record<string, Record<string, OutputRule>>> = {
  "energy": ENERGIES,
  "axes": all(vector("share"), "x y z"),
  "applied": { moment: MOMENT_ABOUT_ORIGIN },
  "reactions": { moment: MOMENT_ABOUT_ORIGIN },
  "max": EXTREME,
  "min": EXTREME,
  "largest": EXTREME,
  "least": EXTREME,
  "heat": all(number("power"), "applied reactions"),
  "totalHeat": all(number("energy"), "applied reactions stored"),
  "stress": {
    ...all(number("stress"), "max min shear transverseShear totalShear"),
    at: { ...number("length"), placeOf: "vonMises" },
  },
  // Many elements of a regular mesh are equally bad.
  "mesh.check": { worstElement: INCIDENTAL },
  "worstElement": { id: { ...ELEMENT_ID, isIncidental: true }, position: { ...POINT, isIncidental: true } },
  // Either sense of a fitted normal serves.
  "constraint.symmetry": { normal: { ...vector("share"), isIncidental: true } },
  "load.bolt": { axis: vector("share") },
  "solve.bolt": {
    ...all(number("force"), "force shear"),
    ...all(number("moment"), "moment torque"),
    shortening: number("displacement"),
    stress: number("stress"),
  },
  "bolts": { force: number("force") },
  "design.inspect": { normal: vector("share"), ...all(SAME, "touches overlaps floats") },
  "solve.energy": ENERGIES,
  "solve.error": { energy: number("energyNorm") },
  // On a beam, these are of the fibre with the greatest von Mises stress.
  "solve.probe": {
    stress: { ...tensor("stress"), placeOf: "vonMises", needsSibling: "rotation" },
    strain: { ...tensor("strain"), placeOf: "vonMises", needsSibling: "rotation" },
    principalStress: { ...number("stress"), placeOf: "vonMises", needsSibling: "rotation" },
  },
  // A point at a node lies in several elements.
  "load.point": { element: { ...ELEMENT_ID, isIncidental: true } },
  // These are in the beam's own axes.
  "solve.section": { force: number("force"), moment: number("moment") },
  "solve.summary": { size: { ...vector("length"), alongAxes: BOX } },
  "solve.extent": {
    min: { ...POINT, alongAxes: BOX },
    max: { ...POINT, alongAxes: BOX },
    size: { ...vector("length"), alongAxes: BOX },
    change: { ...vector("length"), alongAxes: BOX },
  },
};

/** What `solve.error` gives for a temperature. */
const TEMPERATURE_NORMS: Readonly<Record<string, OutputRule>> = {
  l2: number("temperatureNorm"),
  energy: number("conductionNorm"),
};

/** Objects whose keys are the user's, or which are taken whole. */
const WHOLE_OBJECTS = new Set(["types", "elementTypes", "offsets", "sturm", "bound"]);

/** Whether a value is an object, or a list of them, whose members each have a rule of their own. */
export function hasMembers(key: string, value: unknown): boolean {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  return typeof first === "object" && first !== null && !Array.isArray(first) && !WHOLE_OBJECTS.has(key);
}

/** `keys` lead to a value, without the indices of lists. `field` is the result field that the command was asked for. */
export function ruleOf(command: string, keys: readonly string[], field?: unknown): OutputRule | undefined {
  if (command === "param.set") return SAME;
  const [key, ...enclosing] = keys.toReversed();
  if (key === "values") return ruleOfField(field);
  // An extreme of a vector is its length. The summary files each extreme under its field.
  if (key === "value") return ruleOfField(field ?? enclosing[0], "number");
  if (field === "temperature" && Object.hasOwn(TEMPERATURE_NORMS, key)) return TEMPERATURE_NORMS[key];
  const tables = [...[...enclosing, command].map((name) => OWN_MEANINGS[name]), MEANINGS];
  return tables.find((table) => table && Object.hasOwn(table, key))?.[key];
}
