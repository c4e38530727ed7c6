// Which of a run's numbers a study follows from mesh to mesh.
import { formatPoint } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { Output } from "../commands/command.ts";
import { materialsIn } from "../elements/families.ts";
import type { Engine } from "../engine.ts";
import { meanModulusOf } from "../materials/material.ts";
import type { Mesh } from "../model/mesh.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { hasOffset } from "../results/measures.ts";
import { ENTRY_NAMES, fieldsFor, QUANTITIES, type Quantity } from "../results/quantities.ts";
import type { StepSummary } from "../results/summary.ts";

/** Commands whose outputs are results that mean the same on every mesh. */
const FOLLOWED = /^solve\.(probe|extreme|extent|section|contact|reactions|spring|bolt|modes|buckling|energy)$/;

/** The keys that hold results in outputs other than a probe's, each with the family in which sizes can be compared. */
const FAMILIES: Record<string, string> = {
  size: "size",
  force: "load",
  moment: "load",
  impulse: "load",
  meanForce: "load",
  peakForce: "load",
  normalForce: "load",
  frictionForce: "load",
  area: "area",
  peakPressure: "stress",
  heat: "heat",
  duration: "time",
  frequencies: "frequency",
  factors: "factor",
  reversed: "reversed factor",
  tension: "load",
  shear: "load",
  shortening: "shortening",
};

/** A probe's stresses are listed first, since they converge last. */
const PROBED = fieldsFor("study").sort((a, b) => +!a.field.canBeSingular - +!b.field.canBeSingular);

/** A probe of more points than this is a field, not a result to tabulate. */
const MAX_PROBED_POINTS = 50;

/** A stress under this share of that which would prevent the thermal strain is the error of the solver. */
const UNSTRESSED = 1e-7;

/** So is a rotation that moves the far end of the model by under this share of the largest displacement read. */
const UNTURNED = 1e-7;

export interface StudyReading {
  value: number;
  family: string;
  /** The name of the analysis step that it is a result of. */
  step: string;
  /** The mode that it is a result of. */
  mode?: number;
  /** Where a peak or a probe lies. */
  position?: Vec3;
  /** The result field that it is a value of, if it is one. */
  quantity?: Quantity;
  /** A field whose zero is a convention gives its range in the step. The error is a share of that. */
  range?: number;
}

/** A reading has the same name on every mesh, by which the study pairs it. */
export type StudyReadings = Map<string, StudyReading>;

type StepAndMode = Pick<StudyReading, "step" | "mode">;

type StepReadings = Map<string, Omit<StudyReading, "step">>;

/** Adds the results in the output of the step `id`. */
export function readOutput(readings: StudyReadings, id: string, ran: Ran): void {
  if (FOLLOWED.test(ran.command)) addStep(readings, ran.output as unknown as StepAndMode, readingsOfOutput(id, ran));
}

/** Adds what says most about a solved step, whether or not the recipe asks for it. */
export async function readStep(readings: StudyReadings, engine: Engine, summary: StepSummary): Promise<void> {
  addStep(readings, { step: summary.name }, await readingsOfStep(engine, summary));
  for (const reading of readings.values()) {
    const { step, quantity } = reading;
    if (step !== summary.name || !quantity || !hasOffset(quantity.field.measure)) continue;
    reading.range = summary.largest![quantity.name].value - summary.least![quantity.name].value;
  }
  dropNoiseOfRotation(readings, engine.model.mesh, summary.name);
  if (!await expandsFreely(engine, summary)) return;
  const ofStress = [aboutQuantity(QUANTITIES.vonMises).family, "energy", "load"];
  for (const [name, { step, family }] of readings) {
    if (step === summary.name && ofStress.includes(family)) readings.delete(name);
  }
}

/** Where only rotations of zero are read, as at a strut's middle, the displacements show that they are rounding. */
function dropNoiseOfRotation(readings: StudyReadings, { coordinates }: Mesh, step: string): void {
  const ofField = (field: string): [string, StudyReading][] =>
    [...readings].filter(([, reading]) => reading.step === step && reading.quantity?.field === QUANTITIES[field].field);
  const motion = ofField("displacement").reduce((most, [, { value }]) => Math.max(most, Math.abs(value)), 0);
  const size = coordinates.reduce((most, x, at) => Math.max(most, Math.abs(x - coordinates[at % 3])), 0);
  for (const [name, { value }] of ofField("rotation")) {
    if (Math.abs(value) * size <= UNTURNED * motion) readings.delete(name);
  }
}

/** Whether a heated structure has no stress but rounding, which would grow with the mesh as a singularity does. */
async function expandsFreely(engine: Engine, { name: step, largest }: StepSummary): Promise<boolean> {
  if (!largest?.temperature || !largest.vonMises) return false;
  const { max, min } = await engine.execute("solve.extreme", { step, field: "e1" });
  const materials = new Set(materialsIn(engine.model.sections));
  const modulus = Math.min(...[...materials].map(meanModulusOf));
  return largest.vonMises.value <= UNSTRESSED * modulus * Math.max(max.value, -min.value);
}

function addStep(readings: StudyReadings, { step, mode }: StepAndMode, found: StepReadings): void {
  for (const [name, reading] of found) readings.set(name, { mode, ...reading, step });
}

function readingsOfOutput(id: string, { command, params, output }: Ran): StepReadings {
  const readings: StepReadings = new Map();
  if (command === "solve.extreme") {
    const about = aboutQuantity(QUANTITIES[params.field as string]);
    for (const end of ["max", "min"]) readings.set(`${id}: ${end}`, { ...output[end] as StudyReading, ...about });
  } else if (command === "solve.energy") {
    for (const key of ["strain", "kinetic"]) addNumbers(readings, `${id}: ${key}`, output[key], { family: "energy" });
  } else if (command === "solve.probe") {
    const rows = output.nodes as Output[];
    if (rows.length > MAX_PROBED_POINTS) return readings;
    for (const row of rows) {
      const position = row.position as Vec3;
      const name = rows.length > 1 || params.on ? `${id} ${formatPoint(position)}` : id;
      for (const field of PROBED) {
        addNumbers(readings, `${name}: ${field.name}`, row[field.name], { ...aboutQuantity(field), position });
      }
    }
  } else addResults(readings, id, output, command === "solve.section" ? params.at as Vec3 : undefined);
  return readings;
}

export interface Ran {
  command: string;
  params: Record<string, unknown>;
  output: Output;
}

/** The peaks of a step in time are those of all its increments. */
async function readingsOfStep(
  engine: Engine,
  { name: step, kind, largest, least, energy, loadFactor, limitLoads = [] }: StepSummary,
): Promise<StepReadings> {
  const readings: StepReadings = new Map();
  if (traitsOf({ kind }).axis === "mode") {
    addResults(
      readings,
      step,
      await engine.execute(traitsOf({ kind }).hasLoadFactors ? "solve.buckling" : "solve.modes", { step }),
    );
    return readings;
  }
  limitLoads.forEach((limit, k) =>
    addNumbers(readings, `${step}: limit load ${k + 1}`, limit, { family: "loadFactor" })
  );
  // A step that ends under its whole load has the factor 1 on every mesh.
  if (loadFactor !== 1) addNumbers(readings, `${step}: load factor`, loadFactor, { family: "loadFactor" });
  addNumbers(readings, `${step}: strain energy`, energy?.strain, { family: "energy" });
  if (traitsOf({ kind }).hasPseudoTime) {
    addNumbers(readings, `${step}: plastic work`, energy?.plastic, { family: "energy" });
  }
  // The peak displacement of a bolted model is mostly that beside a cut, whose place changes with the mesh.
  const isBolted = engine.model.bolts.size > 0;
  for (const field of fieldsFor("study").filter(({ name }) => !isBolted || name !== "displacement")) {
    for (const [word, found] of [["peak", largest?.[field.name]], ["least", least?.[field.name]]] as const) {
      const about = { ...aboutQuantity(field), position: found?.position };
      addNumbers(readings, `${step}: ${word} ${field.name}`, found?.value, about);
    }
  }
  return readings;
}

function aboutQuantity(quantity: Quantity): Pick<StudyReading, "family" | "quantity"> {
  return { family: quantity.field.family ?? quantity.name, quantity };
}

function addResults(readings: StepReadings, name: string, output: Output, position?: Vec3): void {
  for (const [key, family] of Object.entries(FAMILIES)) {
    addNumbers(readings, `${name}: ${key}`, output[key], { family, position });
  }
}

function addNumbers(
  readings: StepReadings,
  name: string,
  value: unknown,
  about: Omit<StudyReading, "step" | "value">,
): void {
  if (typeof value === "number") readings.set(name, { value, ...about });
  else if (Array.isArray(value)) {
    value.forEach((item, i) => {
      if (about.family === "reversed factor") return addNumbers(readings, `${name} ${i + 1}`, item, about);
      if (about.family === "frequency" || about.family === "factor") {
        return addNumbers(readings, `${name} ${i + 1}`, item, { ...about, mode: i + 1 });
      }
      addNumbers(readings, `${name} ${ENTRY_NAMES[about.quantity?.form ?? "vector"][i]}`, item, about);
    });
  }
}
