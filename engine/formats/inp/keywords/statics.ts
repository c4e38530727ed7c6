// *STATIC, which is linear, or else follows a path: under NLGEOM, with RIKS, or where a material yields.
import { InputError } from "../../../base/errors.ts";
import { formatNumber } from "../../../base/text.ts";
import { type Amplitude, amplitudeAt } from "../../../model/conditions.ts";
import { nodeSelector } from "../../groups.ts";
import { at, type Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import { Freedoms } from "../freedoms.ts";
import type { KeywordRow, Query } from "../keyword.ts";
import type { Applied, AppliedAmplitude } from "../ledger.ts";
import type { DataLine } from "../row.ts";
import { type DeckStep, findsModes, followsArc } from "../step.ts";
import { finalFactor } from "./amplitudes.ts";
import { Materials } from "./materials.ts";
import { warnOfHardening } from "./plasticity.ts";
import { finalValue, motionQueries, steadyDuration } from "./procedures.ts";
import { framesOf } from "./time_points.ts";

export const STATIC_KEYWORDS: KeywordRow[] = [
  {
    name: "STATIC",
    level: "step",
    parameters: "SOLVER, DIRECT, RIKS, STABILIZE, FACTOR, ALLSDTOL, CONTINUE",
    read: {
      procedure: {
        kind: "static",
        onPath: {
          kind: "nonlinear",
          durationOf: (card) => card.has("RIKS") ? 1 : steadyDuration(card),
          define: defineNonlinear,
          valueOf: valueOnPath,
          queries: pathQueries,
        },
        durationOf: steadyDuration,
        define: (_, deck, { card, name }) => deck.emit(card, "step.static", { name }),
        valueOf: finalValue,
        queries: motionQueries,
      },
    },
    notes: ["FRAMES"],
    firstFraction: 0,
    passedOver: { applies: (card) => card.has("RIKS"), what: "RIKS", remedy: "prescribe a displacement in its place" },
  },
];

/** An elastic model has one equilibrium on its path, so after a linear step it may as well start from rest. */
function defineNonlinear(procedure: Card, deck: Deck, step: DeckStep): void {
  const { card, name, continued, isFinite } = step;
  const materials = deck.state(Materials);
  deck.emit(card, "step.nonlinear", {
    name,
    kinematics: isFinite ? undefined : "small",
    after: continued?.name,
    ...followsArc(step) ? arcLength(procedure, deck) : framesOf(deck, step, boundingIncrement(procedure, deck, step)),
  });
  if (procedure.has("STABILIZE")) {
    deck.report.warn(
      procedure.place,
      "STABILIZE adds no damping here. The answer is the equilibrium without it, and the step stops where there is none: RIKS follows a snap.",
    );
  }
  for (const material of materials.used) {
    warnOfHardening(deck, material, isFinite);
    if (!material.plastic?.johnsonCook?.C) continue;
    const message = "A static step has no rates here, so *RATE DEPENDENT is not supported in it. Give a C of 0.";
    deck.report.refuse(material.card.option("RATE DEPENDENT")!.place, message);
  }
  if (isFinite && !deck.isAbaqus && !continued && !card.has("NLGEOM") && mayLoseNlgeom(step)) {
    deck.report.refuse(
      card.place,
      "This step takes NLGEOM from an earlier step of another kind, or from *HYPERELASTIC after one, which CalculiX " +
        "may not. Give it NLGEOM or NLGEOM=NO.",
    );
  }
}

function mayLoseNlgeom({ previous }: DeckStep): boolean {
  for (let step = previous; step; step = step.previous) if (findsModes(step) || step.card.has("NLGEOM")) return true;
  return false;
}

/** As a share of the step: the fixed increment; or the largest, which can change the answer only where a material yields. */
function boundingIncrement(procedure: Card, deck: Deck, { duration }: DeckStep): number | undefined {
  const [row] = procedure.fewRows(0, 1);
  const isDirect = procedure.has("DIRECT") && procedure.word("DIRECT") !== "NO";
  if (!row || !(isDirect || deck.state(Materials).yields)) return undefined;
  const share = at(row, () => row.real(isDirect ? 0 : 3, 0)) / duration;
  if (!(share > 0)) return undefined;
  if (isDirect) return share;
  // The largest increment only halves or further divides the tenths, on which the increments land anyway.
  return procedure.note?.has("FRAMES") ? undefined : 0.1 / Math.ceil(0.1 / share - 1e-9);
}

/** The data line of RIKS has four fields for the increments, the largest load factor, a node, its direction and its motion. */
function arcLength(procedure: Card, deck: Deck): object {
  const [row] = procedure.fewRows(0, 1);
  const largest = largestFactor(procedure);
  const until = row && at(row, () => endOfArc(row.atMost(8), deck));
  if (largest === undefined) {
    deck.report.warn(
      procedure.place,
      "RIKS has no largest load factor, so the step ends at the factor 1 at the latest, where Abaqus goes on. Give " +
        "one in the fifth field.",
    );
  } else if (largest !== 1) {
    deck.report.warn(
      procedure.place,
      `The step's loads are those at its largest load factor, ${formatNumber(largest)}. Multiply the load factors ` +
        `that are reported by that, for those of the deck.`,
    );
  }
  return { control: "arcLength", until, frames: procedure.note?.real("FRAMES", 0) || undefined };
}

/** The factor at which a step with RIKS ends, if it gives one. */
export function largestFactor(procedure: Card): number | undefined {
  const [row] = procedure.has("RIKS") ? procedure.fewRows(0, 1) : [];
  return row && at(row, () => {
    const factor = row.real(4, 0);
    if (factor < 0) throw new InputError("The largest load factor cannot be negative. Turn the loads round instead.");
    return factor || undefined;
  });
}

function endOfArc(row: DataLine, deck: Deck): object | undefined {
  if (row.length <= 5) return undefined;
  const node = deck.oneNode(row.text(5), deck.root);
  const dof = row.integer(6, "the node's degree of freedom") - 1;
  const value = row.real(7, "the displacement at which the step ends");
  const freedoms = deck.state(Freedoms);
  const terms = [0, 1, 2].includes(dof) ? freedoms.termsOf(node, dof) : [];
  if (terms.length === 0 || terms[0].dof >= 3) {
    throw new InputError(
      "RIKS can end at a displacement, and not at a rotation. Give the degree of freedom 1, 2 or 3.",
    );
  }
  freedoms.require(node, dof, "a displacement");
  const displacement = [0, 0, 0];
  for (const { dof, factor } of terms) displacement[dof] = value * factor;
  return { on: nodeSelector(deck.mesh, [node]), displacement };
}

/** The time of a nonlinear step runs from 0 to 1, so an amplitude is scaled to that. A value without one ramps. */
function valueOnPath(line: Applied, step: DeckStep): [number, Amplitude?] {
  const { action, timing } = line;
  if (action.kind === "TRVEC" && step.isFinite) {
    throw new InputError(
      "TRVEC is not supported under NLGEOM, where it would follow the deformation. Give the force as a *CLOAD.",
    );
  }
  const given = line.step ?? step.opening ?? step;
  if (followsArc(step)) {
    if (timing && given === step) {
      throw new InputError("A step with RIKS has no time for an AMPLITUDE to run in. Work its factor into the value.");
    }
    return [line.value * finalFactor(timing, given, { start: step.start, duration: 0 })];
  }
  const amplitude = tableOnPath(timing, given, step);
  return amplitude ? [line.value, amplitude] : finalValue(line, step);
}

/** The amplitude, over a step's time from 0 to 1, of a value that the step `given` gave. Without one it ramps or stays. */
export function tableOnPath(
  timing: AppliedAmplitude | undefined,
  given: DeckStep,
  step: DeckStep,
): Amplitude | undefined {
  if (!timing) return given === step && step.card.word("AMPLITUDE") === "STEP" ? [[0, 1]] : undefined;
  if (given !== step && !timing.isTotal) return undefined;
  const start = timing.isTotal ? step.start : 0;
  const table: Amplitude = timing.table.map(([time, factor]) => [(time - start) / step.duration, factor]);
  // A deck's amplitude may well outlast its step, of which step.nonlinear would warn.
  return table.at(-1)![0] > 1 ? [...table.filter(([time]) => time < 1), [1, amplitudeAt(table, 1)]] : table;
}

function pathQueries(deck: Deck): Query[] {
  const queries = motionQueries(deck);
  const isShown = deck.state(Materials).yields && queries.some(([key]) => key === "vonMises");
  return isShown ? [...queries, ["plasticStrain", "solve.extreme", { field: "plasticStrain" }]] : queries;
}
