// One step as CalculiX solved it, in the form that the result commands read. What CalculiX does not give is NaN.
import { UserError } from "../base/errors.ts";
import { sectionAs } from "../elements/families.ts";
import { deckChunks } from "../formats/inp_writer/mod.ts";
import type { Step } from "../model/conditions.ts";
import type { Model } from "../model/model.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { needsOf } from "../model/step_order.ts";
import type { EndState } from "../procedures/nonlinear/end_state.ts";
import type { ModalMasses } from "../procedures/reported.ts";
import type { Solution } from "../procedures/solution.ts";
import { peerFrame, printedNodes } from "./peer_frames.ts";
import { pitfallsOf, pitfallsOfMasses } from "./pitfalls.ts";
import { datTable, numbersOf, withoutLastTimes } from "./result_files.ts";

/** Runs CalculiX on a deck. It throws `PeerStopped` where CalculiX does not finish. */
export type DeckRunner = (deck: Iterable<string>) => Promise<{ dat: string; frd: string }>;

/** Says why CalculiX is not asked for a result, or cannot give it. That does not count against CalculiX. */
export class NotGiven extends Error {}

export interface PeerStep {
  readonly solution: Solution;
  /** How the deck differs from the model, and what CalculiX is known to make of it. */
  readonly caveats: readonly string[];
  /** The further caveats of its effective masses. */
  readonly massCaveats: readonly string[];
}

/** What the export says of a deck that is right for Abaqus alone. */
const UNFIT = /will refuse this deck|takes them for a sector|[Oo]nly Abaqus (follows|can read)/;

/** Each step gets a deck of its own, whose last results are those of `time`. */
export async function solveInPeer(own: Solution, time: number | undefined, runDeck: DeckRunner): Promise<PeerStep> {
  const caveats: string[] = [];
  const deck = deckOf(own, time, caveats);
  const unfit = caveats.find((caveat) => UNFIT.test(caveat));
  if (unfit) throw new NotGiven(unfit.split(/[.,:] /)[0].replace(/^(The|Only) /, (word) => word.toLowerCase()));
  const files = await runDeck(deck);
  const isWithin = traitsOf(own.step).hasPseudoTime && time !== undefined && time < own.step.duration!;
  const { dat, frd } = isWithin ? withoutLastTimes(files, countAfter(deck, time)) : files;
  const solution = traitsOf(own.step).hasLoadFactors
    ? bucklingSolution(own, dat)
    : traitsOf(own.step).axis === "mode"
    ? modalSolution(own, dat)
    : {
      ...own,
      frames: [peerFrame(own, time, { dat, frd })],
      peaks: undefined,
      troughs: undefined,
      heatAccount: undefined,
    };
  return { solution, caveats: [...new Set(caveats), ...pitfallsOf(own, deck)], massCaveats: pitfallsOfMasses(deck) };
}

function deckOf(own: Solution & { end?: EndState }, time: number | undefined, caveats: string[]): string[] {
  const { step, dofs } = own;
  const { model } = own.end?.dofs ?? dofs;
  for (const section of new Set(model.sections)) {
    const shape = sectionAs("beam", section)?.profile.shape;
    if (shape !== "I" && shape !== "general") continue;
    throw new NotGiven("the beams that a deck gives CalculiX have no I or general profile");
  }
  const last = perfect(step);
  const steps = [...new Set(stepsBefore(model, last)), endedAt(last, time)];
  const printed = printedNodes(dofs);
  try {
    const warn = (message: string): void => void caveats.push(message);
    return [...deckChunks(model, { steps, printed, fields: true, everyResult: true, warn })];
  } catch (error) {
    // The first sentence is the cause; the remedy is for one who exports.
    throw error instanceof UserError ? new NotGiven(error.message.split(/\.(?: |$)/)[0].replace(/^A /, "a ")) : error;
  }
}

/** The model at the end of a step has the imperfection in its nodes, so the deck needs no mode. */
function perfect(step: Step): Step {
  if (!("imperfection" in step) || !step.imperfection) return step;
  return { ...step, imperfection: undefined, needs: [] };
}

/** The steps that a step continues or reads, in the order in which they are solved. One that is read ends at that time. */
function stepsBefore(model: Model, step: Step): Step[] {
  const needs = new Map(needsOf(model, step).map((need) => [need.step, need.time]));
  return [...needs].flatMap(([name, time]) => {
    if (time === 0) throw new NotGiven("nothing is solved at the time 0");
    const earlier = perfect(model.steps.get(name));
    return [...stepsBefore(model, earlier), endedAt(earlier, time)];
  });
}

/** The step keeps its name, by which conditions know it. A ramp would be squeezed if cut short, so it gets a time point. */
function endedAt(step: Step, time: number | undefined): Step {
  if (time === undefined || time === step.duration) return step;
  return { ...step, ...traitsOf(step).hasPseudoTime ? { times: [time, 1] } : { duration: time } } as Step;
}

/** How many times after `time` the deck's last step has results at: its later time points, and its end. */
function countAfter(deck: readonly string[], time: number): number {
  const text = deck.join("");
  const [list] = [...text.matchAll(/^\*TIME POINTS.*\n([^*]*)/gm)].at(-1)?.slice(1) ?? [];
  if (list === undefined) {
    throw new NotGiven("a linear step is one increment in CalculiX, of which only the end is read");
  }
  return 1 + list.trim().split("\n").filter((point) => Number(point) > time * (1 + 1e-12)).length;
}

function modalSolution(own: Solution, dat: string): Solution {
  const modes = numbersOf(datTable(dat, "E I G E N V A L U E   O U T P U T"), "frequencies");
  const masses = datTable(dat, "E F F E C T I V E   M O D A L   M A S S") ?? new Map();
  return {
    ...own,
    summary: { dofs: NaN, frequencies: [...modes.values()].map(([, , cycles]) => cycles) },
    masses: { effectiveMasses: [...masses.values()] } as ModalMasses,
  };
}

function bucklingSolution(own: Solution, dat: string): Solution {
  const rows = numbersOf(datTable(dat, "B U C K L I N G   F A C T O R   O U T P U T"), "load factors");
  const factors = [...rows.values()].map(([factor]) => factor).filter((factor) => factor > 0).sort((a, b) => a - b);
  return { ...own, summary: { ...own.summary, factors } };
}
