// The step, its modes of vibration and its explicit motion; and what all procedures of a structure share.
import { InputError } from "../../../base/errors.ts";
import { amplitudeAt } from "../../../model/amplitude.ts";
import type { Amplitude } from "../../../model/conditions.ts";
import { at, type Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import type { KeywordRow, Query } from "../keyword.ts";
import type { Applied } from "../ledger.ts";
import { refuseMassScaling } from "../mass_scaling.ts";
import { noted, warnOfNote } from "../notes.ts";
import type { DataLine } from "../row.ts";
import type { DeckStep } from "../step.ts";
import { finalFactor } from "./amplitudes.ts";
import { constantModuli } from "./elasticity.ts";
import { Materials } from "./materials.ts";
import { warnOfHardening } from "./plasticity.ts";

export const PROCEDURE_KEYWORDS: KeywordRow[] = [
  {
    name: "STEP",
    level: "group",
    parameters:
      "NAME, NLGEOM=|YES|NO, PERTURBATION, AMPLITUDE=RAMP|STEP, INC, INCF, SOLVER, UNSYMM, EXTRAPOLATION, CONVERT SDI",
    passedOver: {
      applies: (card) => card.isContinued && ["NLGEOM", "AMPLITUDE"].some((name) => card.has(name)),
      what: "the second line of a *STEP",
      remedy: "put its parameters on one line",
    },
  },
  { name: "END STEP", level: "group" },
  {
    name: "FREQUENCY",
    level: "step",
    parameters: "SOLVER, EIGENSOLVER, STORAGE, GLOBAL, CYCMPC, NORMALIZATION, SIM, ACOUSTIC COUPLING",
    read: {
      procedure: {
        kind: "modal",
        durationOf: () => 0,
        define: defineModal,
        valueOf: () => [0],
        queries: () => [["modes", "solve.modes", {}]],
      },
    },
    firstFraction: 1,
  },
  {
    name: "DYNAMIC",
    level: "step",
    parameters: "EXPLICIT, DIRECT, DIRECT USER CONTROL, SOLVER, ALPHA, SCALE FACTOR, ELEMENT BY ELEMENT, " +
      "IMPROVED DT METHOD",
    read: {
      procedure: {
        kind: "explicit",
        durationOf: givenDuration,
        define: defineExplicit,
        valueOf: valueInTime,
        queries: motionQueries,
      },
    },
    notes: ["FRAMES", "INCREMENT SCALE", "LINEAR VISCOSITY", "QUADRATIC VISCOSITY"],
    firstFraction: 0,
  },
  {
    name: "BULK VISCOSITY",
    level: "step",
    firstFraction: 0,
  },
];

const SPEED_STEP = 1 / 256;
const MOST_ROWS = 10_000;

const NO_DURATION = "The step needs a duration above 0. Give it as the second field of the data line.";

/** The duration of a step in which time only paces the loads. It is 1 where the card gives none, or gives 0. */
export function steadyDuration(card: Card): number {
  const [row] = card.fewRows(0, 1);
  const duration = row ? at(row, () => row.atMost(5).real(1, 1)) : 1;
  if (duration >= 0) return duration || 1;
  throw new InputError(NO_DURATION);
}

function givenDuration(card: Card): number {
  const [row] = card.fewRows(0, 1);
  const duration = row ? at(row, () => row.atMost(5).real(1, "the step's duration")) : 0;
  if (duration > 0) return duration;
  throw new InputError(NO_DURATION);
}

/** A line's value at the end of a step. */
export function finalValue({ value, timing, step: given }: Applied, step: DeckStep): [number] {
  return [value * finalFactor(timing, given ?? step.opening ?? step, step)];
}

function valueInTime({ action, value, timing }: Applied, step: DeckStep): [number, Amplitude?] {
  const ramp: Amplitude = [[0, 0], [step.duration, 1]];
  if (action.kind === "move") return [value * step.duration, timing ? travelOf(timing.table, step.duration) : ramp];
  if (timing) return [value, timing.table];
  if (step.card.word("AMPLITUDE") === "RAMP") return [value, ramp];
  if (action.kind !== "hold") return [value];
  throw new InputError("In an explicit step a displacement cannot jump to its value. Give it an AMPLITUDE.");
}

/** The integral of a table of velocities, in units of the duration. Its slope changes by at most `SPEED_STEP` of the top speed. */
function travelOf(speeds: Amplitude, duration: number): Amplitude {
  const times = [0, ...speeds.map(([time]) => time).filter((time) => time > 0 && time < duration), duration];
  const values = times.map((time) => amplitudeAt(speeds, time));
  const top = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const variation = values.reduce((sum, value, k) => sum + Math.abs(value - values[Math.max(0, k - 1)]), 0);
  const least = Math.max(SPEED_STEP * top, variation / MOST_ROWS);
  const travel: Amplitude = [[0, 0]];
  for (let k = 1; k < times.length; k++) {
    const [start, before] = travel.at(-1)!;
    const span = times[k] - start;
    const rise = values[k] - values[k - 1];
    const count = Math.ceil(Math.abs(rise) / least) || 1;
    for (let row = 1; row <= count; row++) {
      const share = row / count;
      travel.push([start + share * span, before + share * span / duration * (values[k - 1] + share * rise / 2)]);
    }
  }
  return travel;
}

export function motionQueries({ mesh }: Deck): Query[] {
  const hasStress = mesh.kinds.some(({ type, dimension }) => type && dimension > 1);
  const stress: Query = ["vonMises", "solve.extreme", { field: "vonMises" }];
  return [
    ["displacement", "solve.extreme", { field: "displacement" }],
    ...hasStress ? [stress] : [],
    ["reactions", "solve.reactions", { on: "all", about: [0, 0, 0] }],
    ["energy", "solve.energy", {}],
  ];
}

/** A line's amplitude in the time of a step. One of an earlier step stands still, unless it is in total time. */
export function valueInStep(line: Applied, step: DeckStep): [number, Amplitude?] {
  const { value, timing } = line;
  const isOwn = (line.step ?? step.opening ?? step) === step;
  if (!timing || !(isOwn || timing.isTotal)) return finalValue(line, step);
  const start = timing.isTotal ? step.start : 0;
  return [value, timing.table.map(([time, factor]) => [time - start, factor])];
}

function refuseVaryingModuli(deck: Deck): void {
  for (const { card } of deck.state(Materials).used.filter(({ elastic }) => elastic && !constantModuli(elastic))) {
    deck.report.refuse(
      card.option("ELASTIC")!.place,
      `Elastic constants that depend on the direction or the temperature are not supported in an explicit step. Give one ` +
        `Young's modulus and one Poisson's ratio, or use a *STATIC step.`,
    );
  }
}

function defineModal(procedure: Card, deck: Deck, { name, preload }: DeckStep): void {
  const materials = deck.state(Materials);
  const [row] = procedure.fewRows(1, 1);
  at(row, () => {
    const modes = row.integer(0, "the number of modes");
    const isSubspace = procedure.word("EIGENSOLVER") === "SUBSPACE";
    const [low, high] = isSubspace ? [0, row.real(1, 0)] : [row.real(1, 0), row.real(2, 0)];
    if (low > 0 && deck.isAbaqus) {
      throw new InputError(
        "Modes above a lower bound are not supported. Remove it, and ask for enough modes to pass it.",
      );
    }
    warnOfFrequencyFields(deck, row, isSubspace);
    if (!deck.isAbaqus && !isSubspace && row.real(3, 0) > 0) refuseMassScaling(deck, materials.used, row.real(3, 0));
    const range = low > 0 || high > 0 ? { ...low > 0 && { min: low }, ...high > 0 && { max: high } } : undefined;
    deck.emit(row, "step.modal", { name, modes, range, preload: preload?.name });
  });
}

/** The fields after the count of modes mean different things to the two programs, and to Abaqus's eigensolvers. */
function warnOfFrequencyFields(deck: Deck, row: DataLine, isSubspace: boolean): void {
  if (deck.isAbaqus || isSubspace) {
    if (row.real(isSubspace ? 2 : 3, 0) > 0) {
      deck.report.warn(row.place, "Abaqus finds the modes nearest to this shift, but we find the lowest. Remove it.");
    }
    if (!row.isBlank(1)) deck.warnOfPassedOver(row, "EIGENSOLVER=SUBSPACE", "remove it, and put the upper bound third");
    return;
  }
  if (row.real(2, 1) === 0) {
    deck.warnOfCalculix(
      row,
      "An upper bound of 0 is no bound here, but makes CalculiX leave out every mode. Remove it.",
    );
  }
}

function defineExplicit(procedure: Card, deck: Deck, step: DeckStep): void {
  const materials = deck.state(Materials);
  const { name, cards, duration, isFinite } = step;
  if (!procedure.has("EXPLICIT") || ["0", "1"].includes(procedure.word("EXPLICIT"))) {
    throw new InputError("Implicit dynamics is not supported. Add EXPLICIT if the event is short enough for it.");
  }
  checkDamping(deck, materials);
  refuseVaryingModuli(deck);
  for (const material of materials.used) warnOfHardening(deck, material, isFinite);
  const [row] = procedure.fewRows(0, 1);
  const isDirect = (procedure.has("DIRECT") && procedure.word("DIRECT") !== "NO") ||
    procedure.has("DIRECT USER CONTROL");
  if (row && row.real(2, 0) > 0) {
    const message = "No mass is scaled to reach this least increment. CalculiX scales it, where its own is shorter.";
    deck.warnOfCalculix(row, message);
  }
  const viscosity = cards.findLast((card) => card.is("BULK VISCOSITY"));
  if (viscosity) deck.warnOfPassedOver(viscosity, "*BULK VISCOSITY", "remove it");
  const linear = noted(procedure, "LINEAR VISCOSITY");
  const quadratic = noted(procedure, "QUADRATIC VISCOSITY");
  const notedViscosity = (linear ?? quadratic) === undefined
    ? undefined
    : { linear: linear ?? 0, quadratic: quadratic ?? 0 };
  if (notedViscosity) warnOfNote(deck, procedure, "gives this step a bulk viscosity");
  const scaleFactor = procedure.real("SCALE FACTOR", 1);
  deck.emit(procedure, "step.explicit", {
    name,
    duration,
    kinematics: isFinite ? "finite" : "small",
    frames: noted(procedure, "FRAMES"),
    incrementScale: noted(procedure, "INCREMENT SCALE") ??
      (scaleFactor > 0 && scaleFactor < 1 ? scaleFactor : undefined),
    maxIncrement: row?.real(isDirect ? 0 : 3, 0) || undefined,
    bulkViscosity: viscosity || deck.isAbaqus ? bulkViscosity(viscosity) : notedViscosity,
  });
}

function checkDamping(deck: Deck, materials: Materials): void {
  const damps = (card: Card): boolean => at(card, () => card.real("ALPHA", 0) !== 0 || card.real("BETA", 0) !== 0);
  for (const { place } of materials.used.flatMap(({ card }) => card.option("DAMPING") ?? []).filter(damps)) {
    deck.report.refuse(place, "*DAMPING is not supported. Remove it for the undamped answer.");
  }
  for (const card of materials.unusedDampings()) {
    deck.warnOfCalculix(
      card,
      "No element has this material, so nothing is damped here. CalculiX damps the whole model by it. Remove it.",
    );
  }
}

/** With Abaqus's defaults. */
function bulkViscosity(card?: Card): object {
  const [row] = card ? at(card, () => card.fewRows(0, 1)) : [];
  return row ? at(row, () => ({ linear: row.atMost(2).real(0, 0.06), quadratic: row.real(1, 1.2) })) : {};
}
