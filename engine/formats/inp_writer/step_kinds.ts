// How each kind of step is written.
import { quote } from "../../base/text.ts";
import { familyOf, materialsIn } from "../../elements/families.ts";
import { elementType } from "../../elements/types.ts";
import { type MaterialGroup, requireHeatCapacity } from "../../materials/material.ts";
import { isTabulated } from "../../materials/property.ts";
import { actsIn, type Step, type StepKind, usesTime } from "../../model/conditions.ts";
import type { Model } from "../../model/model.ts";
import { solves } from "../../model/step_kinds.ts";
import { planeElements } from "../../model/topology.ts";
import { checkSupported } from "../../procedures/nonlinear/refusals.ts";
import { COUNTLESS, dataLine, type Lines, note } from "./cards.ts";
import type { DeckConstraints } from "./constraints.ts";
import { type DeckDraft, followsTime, inexpressible, rowFor } from "./deck.ts";
import { checkBuckling, checkModes, withPreload } from "./modes.ts";
import { checkImperfection, checkPath, pathCards } from "./nonlinear.ts";

const AT_THE_END = `, FREQUENCY=${COUNTLESS}`;

/** The first increment, the duration, and the least and the largest increment of a step that needs only one. */
const ONE_INCREMENT = "1, 1, 1e-5, 1";

export const STEADY_HEAT = ["*HEAT TRANSFER, STEADY STATE", ONE_INCREMENT];

/** CalculiX has no estimate of the error in time, so a transient heat step is given at least this many increments. */
const HEAT_INCREMENTS = 200;

/** CalculiX's own default is 1%. */
const BUCKLING_ACCURACY = 1e-6;

type StepOf<Kind extends StepKind> = Extract<Step, { kind: Kind }>;

interface StepWriter<S extends Step> {
  /** The data that every material must have. */
  readonly materialGroups: readonly MaterialGroup[];
  /** Refuses what a deck cannot hold in such a step. */
  check?(step: S, deck: DeckDraft): void;
  /** `opening` is the step's *STEP line, to which parameters may be added. */
  procedureCards(step: S, deck: DeckDraft, opening: string, constraints: DeckConstraints): string[];
  /** `printedSet` names the nodes whose results go to CalculiX's .dat file, and `timePoints` the times of results. */
  outputCards(deck: DeckDraft, printedSet?: string, timePoints?: string): Iterable<string>;
}

const STEP_WRITERS: { [Kind in StepKind]?: StepWriter<StepOf<Kind>> } = {
  static: {
    materialGroups: ["elastic"],
    procedureCards: linearCards,
    outputCards: (deck, printedSet) => staticOutput(deck, printedSet),
  },
  modal: {
    materialGroups: ["elastic", "density"],
    check: checkModes,
    procedureCards: frequencyCards,
    // A modal step prints its frequencies and effective masses unasked.
    outputCards: (deck, printedSet) => deck.options.everyResult ? [] : staticOutput(deck, printedSet),
  },
  buckling: {
    materialGroups: ["elastic"],
    check: checkBuckling,
    procedureCards: (
      step,
      _deck,
      opening,
    ) => [withPreload(step, opening), "*BUCKLE", dataLine(step.modes, BUCKLING_ACCURACY)],
    outputCards: (deck, printedSet) => deck.options.everyResult ? [] : staticOutput(deck, printedSet),
  },
  explicit: {
    materialGroups: ["elastic", "density"],
    check: checkExplicit,
    procedureCards: dynamicCards,
    outputCards: dynamicOutput,
  },
  nonlinear: {
    materialGroups: ["elastic"],
    check: checkNonlinear,
    // An elastic step with small kinematics is linear, and ends where a static one does.
    procedureCards: (step, deck, opening, constraints) =>
      deck.followsPath(step) ? pathCards(step, constraints, opening) : linearCards(step, deck, opening),
    outputCards: nonlinearOutput,
  },
  heat: {
    materialGroups: ["conductivity"],
    check: checkHeat,
    procedureCards: heatCards,
    outputCards: heatOutput,
  },
};

export function writerOf({ kind, name }: Step): StepWriter<Step> {
  return rowFor(STEP_WRITERS[kind], `the ${kind} step ${quote(name)}`) as StepWriter<Step>;
}

/** After a heat step CalculiX takes every step in increments, and warns if their size is missing. */
function linearCards(_step: Step, { options }: DeckDraft, opening: string): string[] {
  return [opening, "*STATIC", ...options.steps.some((step) => solves(step, "heat")) ? [ONE_INCREMENT] : []];
}

/** Unless it is told otherwise, CalculiX gives its fields at the nodes of the solids that it makes of plane elements. */
function atOwnNodes({ model, options }: DeckDraft): string {
  return options.everyResult && model.mesh.derived(planeElements).length > 0 ? ", OUTPUT=2D" : "";
}

function* staticOutput(deck: DeckDraft, printedSet?: string, frequency = ""): Lines {
  const { model, options, allElements } = deck;
  const { fields, everyResult } = options;
  if (printedSet) yield* [`*NODE PRINT, NSET=${printedSet}${frequency}`, everyResult ? "U, RF" : "U"];
  if (fields) {
    yield* [`*NODE FILE${frequency}${atOwnNodes(deck)}`, "U"];
    yield* [`*EL FILE${frequency}`, `S${deck.yields ? ", PEEQ" : ""}${everyResult ? ", E" : ""}`];
  }
  if (everyResult && model.mesh.elementCount > 0) {
    yield* [`*EL PRINT, ELSET=${allElements}, TOTALS=ONLY${frequency}`, "ELSE"];
  }
}

/** Only an output request can name time points, so one stands even if it asks for nothing. */
function* nonlinearOutput(deck: DeckDraft, printedSet?: string, timePoints?: string): Lines {
  const frequency = timePoints ? `, TIME POINTS=${timePoints}` : AT_THE_END;
  yield* staticOutput(deck, printedSet, frequency);
  if (deck.options.fields && deck.contacts.some(({ links }) => !links)) {
    yield* [`*CONTACT FILE${frequency}`, "CDIS, CSTR"];
  }
  if (deck.timePoints.size > 0 && !printedSet && !deck.options.fields) yield `*NODE FILE${frequency}`;
}

function frequencyCards(step: StepOf<"modal">, _deck: DeckDraft, opening: string): string[] {
  const { modes, range } = step;
  return [
    withPreload(step, opening),
    "*FREQUENCY",
    dataLine(modes, ...(range ? [range.min, range.max] : []).filter(Number.isFinite)),
  ];
}

function checkExplicit(step: Step, { model, options }: DeckDraft): void {
  if (options.steps.length > 1) {
    const what = `the explicit step ${quote(step.name)} beside others, since its steps carry their state over`;
    throw inexpressible(what, `Export it alone, with "steps" in model.export`);
  }
  const { referenceNodes, pointMasses, sections } = model;
  if (referenceNodes.size + pointMasses.length > 0 || sections.some((section) => familyOf(section).hasRotations)) {
    throw inexpressible(
      `beams, shells, couplings or point masses in the explicit step ${quote(step.name)}`,
      "Use solids alone, or solve it here",
    );
  }
  const wall = model.walls.values().find((wall) => actsIn(wall, step));
  if (wall) throw inexpressible("a rigid wall", "Put a constraint in its place, or solve it here", wall.origin);
  checkNoTimeFormula(step, model);
}

function checkNoTimeFormula(step: Step, model: Model): void {
  const timed = model.conditions().find((given) => actsIn(given, step) && usesTime(given));
  if (timed) throw inexpressible("a formula of the time t", `Give its course in time as an "amplitude"`, timed.origin);
}

function dynamicCards(step: StepOf<"explicit">, { options }: DeckDraft, opening: string): string[] {
  if (step.bulkViscosity) {
    options.warn(`CalculiX has no bulk viscosity, so it solves ${quote(step.name)} without it.`);
  }
  // A least increment would turn CalculiX's mass scaling on.
  return [
    `${opening}, INC=${COUNTLESS}${step.kinematics === "finite" ? ", NLGEOM" : ", NLGEOM=NO"}`,
    note({
      "FRAMES": step.frames,
      "INCREMENT SCALE": step.incrementScale,
      "LINEAR VISCOSITY": step.bulkViscosity?.linear,
      "QUADRATIC VISCOSITY": step.bulkViscosity?.quadratic,
    }),
    "*DYNAMIC, EXPLICIT",
    step.maxIncrement === undefined
      ? dataLine(step.duration / 100, step.duration)
      : dataLine(Math.min(step.duration / 100, step.maxIncrement), step.duration, "", step.maxIncrement),
  ];
}

function* dynamicOutput(deck: DeckDraft, printedSet?: string): Lines {
  const { options, allElements } = deck;
  const { fields, everyResult } = options;
  if (printedSet) yield* [`*NODE PRINT, NSET=${printedSet}${AT_THE_END}`, "U"];
  if (fields) {
    yield* [`*NODE FILE${AT_THE_END}${atOwnNodes(deck)}`, everyResult ? "U, V" : "U"];
    yield* [`*EL FILE${AT_THE_END}`, everyResult ? "S, PEEQ, E" : "S, PEEQ"];
  }
  if (everyResult) yield* [`*EL PRINT, ELSET=${allElements}, TOTALS=ONLY${AT_THE_END}`, "ELSE, ELKE"];
}

function checkNonlinear(step: StepOf<"nonlinear">, deck: DeckDraft): void {
  checkSupported(deck.model, step);
  checkImperfection(step);
  if (!deck.followsPath(step)) return;
  checkNoTimeFormula(step, deck.model);
  checkPath(step, deck);
}

/** By its own limits, CalculiX stops iterating on a table of conductivity while the temperatures are still 0.1% off. */
function heatCards(step: StepOf<"heat">, { model }: DeckDraft, opening: string): string[] {
  const iterates = materialsIn(model.sections).some(({ conductivity }) => isTabulated(conductivity));
  return [...conductionCards(step, opening), ...iterates ? ["*CONTROLS, PARAMETERS=FIELD", "1e-5, 1e-5"] : []];
}

function conductionCards(step: StepOf<"heat">, opening: string): string[] {
  const { duration, frames, isIncrementFixed } = step;
  if (duration === undefined) return [opening, ...STEADY_HEAT];
  const longest = Math.min(step.maxIncrement ?? duration, duration);
  const increment = isIncrementFixed ? longest : Math.min(longest, duration / HEAT_INCREMENTS);
  return [
    `${opening}, INC=${COUNTLESS}`,
    note({ "FRAMES": frames, "MAX INCREMENT": isIncrementFixed ? undefined : longest }),
    ...isIncrementFixed
      ? ["*HEAT TRANSFER, DIRECT", dataLine(increment, duration)]
      : ["*HEAT TRANSFER", dataLine(increment, duration, "", increment)],
  ];
}

function checkHeat(step: Step, { model, options }: DeckDraft): void {
  if (model.sections.some((section) => familyOf(section).hasAxis)) {
    const what = `beams in the heat step ${quote(step.name)}, since they conduct there and do not here`;
    throw inexpressible(what, `Export only the other steps, with "steps", or solve it here`);
  }
  if (step.duration !== undefined) {
    checkNoTimeFormula(step, model);
    for (const material of materialsIn(model.sections)) requireHeatCapacity(material, step.name);
  }
  const reduced = ["hex8r", "hex20r"].find((name) => model.mesh.typeCodes.includes(elementType(name).code));
  if (reduced && options.steps.some((other) => solves(other, "structure"))) {
    options.warn(
      `CalculiX conducts through ${reduced} with reduced integration. For full integration, export the heat steps alone.`,
    );
  }
}

/** In a deck with a heat step, CalculiX gives a structure's energy only if the first step asks for it. */
export function energyRequest({ options, structuralSteps, allElements }: DeckDraft): string[] {
  const isAsked = options.everyResult && structuralSteps.length > 0;
  return isAsked ? [`*EL PRINT, ELSET=${allElements}, TOTALS=ONLY${AT_THE_END}`, "ELSE"] : [];
}

function* heatOutput(deck: DeckDraft, printedSet?: string): Lines {
  const { fields, everyResult, steps } = deck.options;
  yield* energyRequest(deck);
  const frequency = steps.some(followsTime) ? AT_THE_END : "";
  if (printedSet) yield* [`*NODE PRINT, NSET=${printedSet}${frequency}`, everyResult ? "NT, RFL" : "NT"];
  if (fields) yield* [`*NODE FILE${frequency}${atOwnNodes(deck)}`, "NT", `*EL FILE${frequency}`, "HFL"];
}
