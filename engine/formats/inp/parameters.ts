// Checks a card's parameters against those that its keyword takes.
import { quote, slipFor } from "../../base/text.ts";
import { canonical, type Card } from "./card.ts";
import type { Deck } from "./deck.ts";
import type { Keyword } from "./keyword.ts";
import type { Report } from "./report.ts";
import { UNSUPPORTED_PARAMETERS } from "./unsupported.ts";

/** For a reader that has a use for a card of an idle keyword. Only now do the card's parameters matter. */
export function putToUse(deck: Deck, card: Card, keyword: Keyword): void {
  deck.usedKeywords.add(card.keyword);
  if (keyword.isIdle) checkParameters(card, keyword, deck.report);
}

export function checkParameters(card: Card, { parameters }: Keyword, report: Report): void {
  const refuse = (message: string): void => report.refuse(card.place, message);
  if (!parameters) return;
  const seen = new Set<string>();
  for (const [typed, value] of card.parameters) {
    const known = parameters.get(canonical(typed));
    if (!known) {
      const remedy = UNSUPPORTED_PARAMETERS.get(card.keyword + canonical(typed))?.remedy ??
        remedyForParameter(typed, [...parameters.values()].map(({ name }) => name));
      refuse(`The parameter ${quote(typed)} of ${card.label} is not supported. ${remedy}`);
    } else if (seen.has(known.name)) refuse(`${card.label} has ${known.name} twice. Keep one.`);
    else if (known.values.length > 0 && !known.values.map(canonical).includes(canonical(value))) {
      const choices = known.values.filter(Boolean).join(" or ");
      const remedy = UNSUPPORTED_PARAMETERS.get(canonical(`${known.name}=${value}`))?.remedy;
      const fault = `${card.label} with ${known.name}=${quote(value)} is not supported.`;
      refuse(`${fault} ${remedy ?? `${known.name} may be ${choices}.`}`);
    }
    if (known) seen.add(known.name);
  }
}

function remedyForParameter(typed: string, known: string[]): string {
  const meant = slipFor(typed, known);
  if (/^\d/.test(typed)) return "Write decimals with a point, and put data on the next line.";
  return UNSUPPORTED_PARAMETERS.get(canonical(typed))?.remedy ??
    (meant ? `Did you mean ${meant}?` : "Remove it only if the model holds without it.");
}
