// Buckling steps, and modes that feel a preload.
import { quote } from "../../base/text.ts";
import { actingIn, type Step } from "../../model/conditions.ts";
import { followsSurface } from "../../model/load_kinds.ts";
import { hasStressedModes } from "../../model/step_kinds.ts";
import { constraintRows } from "../../system/constraints/rows.ts";
import { type DeckDraft, inexpressible, isTruss } from "./deck.ts";

export function withPreload({ needs = [] }: Step, opening: string): string {
  return needs.length > 0 ? `${opening}, PERTURBATION` : opening;
}

export function checkModes(step: Step, deck: DeckDraft): void {
  const preload = checkedPreload(step, deck);
  warnOfTrusses(deck);
  if (!preload || !actingIn(deck.model.loads, preload).some(followsSurface)) return;
  deck.warnOnce(
    "CalculiX treats the pressure of a preload differently, which may change the frequencies of a thin wall by much.",
  );
}

export function checkBuckling(step: Step, deck: DeckDraft): void {
  const { model } = deck;
  const preload = checkedPreload(step, deck);
  for (const { origin } of actingIn(model.temperatures, step)) {
    const remedy = `Put it in a "preload" alone, by naming that step in its "step", or solve it here`;
    throw inexpressible(`a temperature in the buckling step ${quote(step.name)}`, remedy, origin);
  }
  const isMoved = (own: Step): boolean => constraintRows(deck.dofs, own).some(({ valueAt }) => valueAt);
  if (preload && (isMoved(preload) || isMoved(step) || actingIn(model.temperatures, preload).length > 0)) {
    deck.warnOnce(
      "With a temperature or a prescribed displacement, CalculiX 2.23 gives a preloaded buckling step wrong factors. For it, apply forces instead.",
    );
  }
  if (model.springs.size > 0) {
    deck.warnOnce("CalculiX 2.23 makes springs too stiff in a buckling step, so its factors are too high.");
  }
  warnOfTrusses(deck);
  deck.warnOnce(
    "CalculiX seeks the load factors that are nearest to 1. It may skip any below that, and find spurious ones near it in a thin shell. For it, keep the loads under the critical ones.",
  );
}

/** With PERTURBATION a step feels the stress of the last static step, so that must be its preload. */
function checkedPreload(step: Step, { options: { steps } }: DeckDraft): Step | undefined {
  const [name] = step.needs ?? [];
  if (name === undefined) return undefined;
  const isModeOfIt = (other: Step): boolean => hasStressedModes(other) && other.needs?.[0] === name;
  const last = steps.slice(0, steps.indexOf(step)).findLast((other) => !isModeOfIt(other));
  if (last?.name === name) return last;
  const what = `the step ${quote(step.name)} anywhere but right after ${quote(name)}, whose stress it feels`;
  throw inexpressible(what, `List them in that order, with "steps" in model.export`);
}

function warnOfTrusses(deck: DeckDraft): void {
  if (!deck.model.sections.some(isTruss)) return;
  deck.warnOnce(
    "CalculiX expands each bar of a truss into a brick, which has modes of its own. Its frequencies and load factors may be far off.",
  );
}
