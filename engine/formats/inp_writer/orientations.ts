import { add } from "../../base/vec3.ts";
import { isCylindrical, type Orientation } from "../../materials/orientation.ts";
import { dataLine } from "./cards.ts";
import type { DeckDraft } from "./deck.ts";

/** Writes some axes, and returns their name. */
export function* orientationCards(deck: DeckDraft, orientation: Orientation): Generator<string, string> {
  const name = deck.names.take("Axes");
  yield `*ORIENTATION, NAME=${name}, SYSTEM=${isCylindrical(orientation) ? "CYLINDRICAL" : "RECTANGULAR"}`;
  yield axesLine(orientation);
  return name;
}

/** Writes the axes if there are any, and returns the parameter that names them. */
export function* orientationOption(deck: DeckDraft, orientation?: Orientation): Generator<string, string> {
  return orientation ? `, ORIENTATION=${yield* orientationCards(deck, orientation)}` : "";
}

/** Two points on the axis of a cylinder, or else the first two axes. */
export function axesLine(orientation: Orientation): string {
  const [a, b] = isCylindrical(orientation)
    ? [orientation.point, add(orientation.point, orientation.axis)]
    : orientation.axes;
  return dataLine(...a, ...b);
}
