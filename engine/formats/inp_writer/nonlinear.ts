// Static steps that follow a path: under NLGEOM, with RIKS, with contact, or with a material that yields.
import { quote } from "../../base/text.ts";
import { familyOf, materialsOf } from "../../elements/families.ts";
import { actingIn, type Step } from "../../model/conditions.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import { solves, traitsOf } from "../../model/step_kinds.ts";
import { COUNTLESS, dataLine, type Lines, note } from "./cards.ts";
import type { DeckConstraints } from "./constraints.ts";
import { type DeckDraft, inexpressible, SEPARATE_DECKS } from "./deck.ts";

/** As shares of the step. */
const FIRST_INCREMENT = 0.1;
const LEAST_INCREMENT = 1e-5;

/** Yielding and friction depend on the way taken, so there CalculiX's increments are no longer than the frames are apart. */
export function pathCards(step: NonlinearStep, constraints: DeckConstraints, opening: string): string[] {
  const { kinematics, control, frames, times } = step;
  const { yields, contacts } = constraints.deck;
  const largest = yields || contacts.some(({ friction }) => friction > 0)
    ? Math.min(1 / frames, times ? FIRST_INCREMENT : 1)
    : 1;
  const increments = [Math.min(FIRST_INCREMENT, largest), 1, LEAST_INCREMENT, largest];
  return [
    `${opening}, INC=${COUNTLESS}${kinematics === "finite" ? ", NLGEOM" : ""}`,
    note({ "FRAMES": times ? 1 : frames }),
    ...control === "arcLength"
      ? ["*STATIC, RIKS", dataLine(...increments, 1, ...endOfArc(step, constraints))]
      : ["*STATIC", dataLine(...increments)],
  ];
}

/** The node, its degree of freedom and its displacement. */
function endOfArc({ name, until }: NonlinearStep, { deck, transforms }: DeckConstraints): number[] {
  deck.options.warn(
    `Only Abaqus follows the arc length of ${quote(name)}. CalculiX ignores RIKS, and applies the whole load or stops.`,
  );
  if (!until) return [];
  const nodes = until.nodes();
  const axes = [0, 1, 2].filter((axis) => until.displacement[axis] !== 0);
  if (nodes.length === 1 && axes.length === 1 && !transforms.has(nodes[0])) {
    return [deck.nodeId(nodes[0]), axes[0] + 1, until.displacement[axes[0]]];
  }
  const what = `an "until" on several nodes, or off the axes of a node's supports, as that of ${quote(name)} is`;
  throw inexpressible(what, "Give it one node, and a displacement along x, y or z");
}

/** The times within a step on which CalculiX's increments are to land: its `times`, and the corners of its amplitudes. */
function landingTimes(step: Step, deck: DeckDraft): number[] {
  if (!deck.followsPath(step)) return [];
  const corners = deck.yields ? deck.model.amplitudesIn(step).flatMap((table) => table.map(([time]) => time)) : [];
  const times = new Set([...(step as NonlinearStep).times ?? [], ...corners]);
  return [...times].filter((time) => time > 0 && time < 1).sort((a, b) => a - b);
}

/** What stands before the steps. */
export function* timePointCards(deck: DeckDraft): Lines {
  for (const step of deck.options.steps) {
    const times = landingTimes(step, deck);
    if (times.length === 0) continue;
    deck.timePoints.set(step, deck.names.take("Times"));
    yield `*TIME POINTS, NAME=${deck.timePoints.get(step)}`;
    for (const time of times) yield dataLine(time);
  }
}

/** In a deck such a step continues the structure's last, and the next continues it. Heat steps may come between. */
export function checkPath(step: NonlinearStep, deck: DeckDraft): void {
  const steps = deck.structuralSteps;
  const place = steps.indexOf(step);
  const { name, after } = step;
  if (after !== undefined && steps[place - 1]?.name !== after) {
    const what = `the step ${quote(name)} anywhere but right after ${quote(after)}, which it continues`;
    throw inexpressible(what, `List them in that order, with "steps" in model.export`);
  }
  const next = steps[place + 1];
  if (next && !next.needs?.includes(name)) {
    throw inexpressible(`a step after the nonlinear step ${quote(name)} that does not continue it`, SEPARATE_DECKS);
  }
  if (step.control === "arcLength" && deck.options.steps.at(-1) !== step) {
    throw inexpressible(`a step after ${quote(name)}, since one with RIKS is the last`, `Leave it out, with "steps"`);
  }
  if (deck.keepsState || deck.hasRubber) checkOtherSteps(step, deck);
  if (deck.yields) checkYielding(step, deck);
}

function checkOtherSteps({ name }: NonlinearStep, deck: DeckDraft): void {
  const linear = deck.options.steps.filter((other) => solves(other, "structure") && !deck.followsPath(other));
  const loaded = linear.find((other) => traitsOf(other).axis !== "mode");
  if (loaded) {
    const what = `the linear step ${quote(loaded.name)} beside ${quote(name)}, since that would make it nonlinear`;
    throw inexpressible(what, SEPARATE_DECKS);
  }
  if (linear.length === 0 || !deck.yields) return;
  deck.warnOnce(`CalculiX 2.23 may crash on modes or buckling in a deck with *PLASTIC. ${SEPARATE_DECKS}.`);
}

function checkYielding(step: NonlinearStep, deck: DeckDraft): void {
  const { temperatures, sections } = deck.model;
  for (const { amplitude, origin } of actingIn(temperatures, step)) {
    if (!amplitude) continue;
    const what = "an amplitude on the temperature of a model that yields, since a deck's does not scale the rise";
    throw inexpressible(what, "Give each stretch of the amplitude a step", origin);
  }
  const yieldsInBending = sections.some((section) =>
    familyOf(section).hasRotations && materialsOf(section).some(({ plastic }) => plastic)
  );
  if (!yieldsInBending) return;
  deck.warnOnce(
    "CalculiX expands shells and beams into one layer of bricks, with two or three points across it. Where they " +
      "yield in bending, its answer may be far off.",
  );
}

export function checkImperfection({ name, imperfection }: NonlinearStep): void {
  if (imperfection) throw inexpressible(`the imperfection of ${quote(name)}`, "Put it into the mesh, or solve it here");
}
