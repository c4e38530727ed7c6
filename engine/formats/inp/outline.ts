// Checks each card's keyword and parameters, and sorts the cards into parts, instances, the model and its steps.
import { InputError } from "../../base/errors.ts";
import { lazy } from "../../base/memo.ts";
import { quote, slipFor } from "../../base/text.ts";
import { canonical, type Card, type CardGroup } from "./card.ts";
import type { Keyword } from "./keyword.ts";
import { KEYWORDS } from "./keywords/mod.ts";
import { checkNote } from "./notes.ts";
import { warnOfCommas } from "./numbers.ts";
import { checkParameters } from "./parameters.ts";
import type { Report } from "./report.ts";
import { type DataLine, numberIn } from "./row.ts";
import { NO_REMEDY, shapesMesh, UNSUPPORTED_KEYWORDS } from "./unsupported.ts";

export interface Outline {
  readonly parts: CardGroup[];
  readonly instances: CardGroup[];
  readonly steps: CardGroup[];
  /** The cards in none of those. */
  readonly model: Card[];
  /** The cards that are not read, the first of each keyword. */
  readonly ignored: Map<string, Card>;
}

export function outlineOf(cards: readonly Card[], report: Report, meshOnly: boolean): Outline {
  const outline: Outline = { parts: [], instances: [], steps: [], model: [], ignored: new Map() };
  const groups = new Map([["PART", outline.parts], ["INSTANCE", outline.instances], ["STEP", outline.steps]]);
  let open: CardGroup | undefined;
  let owner: Card | undefined;
  /** Boundaries that follow an *END STEP. CalculiX reads them with the next step. */
  const afterStep: Card[] = [];

  const openOrClose = (card: Card): void => {
    const before = open;
    open = groups.has(card.keyword) ? { card, cards: [] } : undefined;
    if (open) groups.get(card.keyword)!.push(open);
    if (card.is("STEP")) {
      for (const boundary of afterStep.splice(0)) open!.cards.push(boundary);
    }
    if (before && card.keyword !== `END${before.card.keyword}`) reportUnclosed(before, report);
    if (!before && card.is("END PART", "END INSTANCE", "END STEP")) {
      throw new InputError(`${card.label} ends nothing. Remove it, or add the line that opens it.`);
    }
    if (!card.is("INSTANCE")) card.fewRows(0, card.is("STEP") ? 1 : 0);
  };

  const file = (card: Card, { level, isIdle, isMesh, isGlobal, read }: Keyword): void => {
    const inStep = open?.card.is("STEP");
    if (level === level.toUpperCase()) {
      const owners = level.split("|");
      if (!owner?.is(...owners)) throw new InputError(`${card.label} must follow a *${owners[0]}. Move it there.`);
      if (owner.option(card.keyword)) {
        throw new InputError(`This *${owners.find((name) => owner!.is(name))} has ${card.label} twice. Keep one.`);
      }
      return void owner.options.push(card);
    }
    owner = card;
    if (isIdle) {
      if (inStep ? read || card.has("TIME POINTS") || card.has("FREQUENCY") : read && level === "part") {
        (open && !isGlobal ? open.cards : outline.model).push(card);
      }
      return;
    }
    if (level === "group") return openOrClose(card);
    if (isGlobal || (inStep && isMesh && !card.is("NODE", "ELEMENT"))) {
      return void outline.model.push(card);
    }
    if (!(inStep ? level === "step" || level === "any" : open ? level === "part" : level !== "step")) {
      const where = level === "step" ? "between *STEP and *END STEP" : `outside ${open!.card.label}`;
      throw new InputError(`${card.label} belongs ${where}. Move it there.`);
    }
    const isAfterStep = !open && outline.steps.length > 0 && card.is("BOUNDARY");
    if (isAfterStep) {
      const message = "This *BOUNDARY follows an *END STEP, so it acts only in the steps after it, as in CalculiX. " +
        "Move it into a step, or before the first.";
      report.warn(card.place, message);
    }
    (isAfterStep ? afterStep : open?.cards ?? outline.model).push(card);
  };

  for (const card of cards) {
    const keyword = KEYWORDS.get(card.keyword);
    const isSkipped = meshOnly && !keyword?.isMesh && !shapesMesh(card);
    if ((isSkipped || keyword?.isIdle) && !outline.ignored.has(card.keyword)) outline.ignored.set(card.keyword, card);
    // Even a mesh needs to know which lines and faces have sections, and so are not mere markers.
    if (isSkipped && card.isSection) (open?.cards ?? outline.model).push(card);
    if (isSkipped) continue;
    if (!keyword) report.refuse(card.place, unknownKeyword(card));
    else {
      checkRequest(card, report);
      if (!keyword.isIdle) checkParameters(card, keyword, report);
      checkNote(card, keyword, report);
      warnOfCommas(card, keyword, report);
      if (keyword.isIdle || card.is("HEADING")) warnOfLostAsterisk(card, report);
      report.attempt(card, () => file(card, keyword));
    }
  }
  if (open) reportUnclosed(open, report);
  return outline;
}

/** Whether some card gives a name, be it a card that is refused. An instance's name may stand before it. */
export function nameTester(cards: readonly Card[]): (name: string) => boolean {
  const names = lazy(() =>
    new Set(cards.flatMap((card) => {
      const makesSets = !KEYWORDS.has(card.keyword) || card.is("NODE", "ELEMENT", "NSET", "ELSET");
      return (makesSets ? ["NAME", "NSET", "ELSET"] : ["NAME"]).map((name) => card.get(name)?.toLowerCase());
    }))
  );
  return (name) => [name, name.slice(name.indexOf(".") + 1)].some((form) => names().has(form.toLowerCase()));
}

function reportUnclosed({ card }: CardGroup, report: Report): void {
  report.refuse(card.place, `This ${card.label} has no *END ${card.keyword}. Add it, or check that the file is whole.`);
}

function unknownKeyword({ keyword, label }: Card): string {
  if (/[=;]/.test(keyword)) return `${label} is no keyword. Put a comma before each of its parameters.`;
  const lacking = UNSUPPORTED_KEYWORDS.get(keyword);
  if (lacking) return `${label} is not supported. ${lacking.remedy}`;
  const meant = slipFor(
    label.slice(1),
    [...KEYWORDS.values(), ...UNSUPPORTED_KEYWORDS.values(), { name: "INCLUDE" }].map(({ name }) => name),
  );
  if (!meant) return `${label} is not supported. ${NO_REMEDY}`;
  const remedy = UNSUPPORTED_KEYWORDS.get(canonical(meant))?.remedy;
  return `${label} is not supported. ${remedy ? `Nor is *${meant}. ${remedy}` : `Did you mean *${meant}?`}`;
}

function checkRequest(card: Card, report: Report): void {
  if (card.is("RESTART") && card.has("READ")) {
    report.refuse(card.place, "*RESTART, READ continues another run, which we cannot. Remove it.");
  }
  if (/(PRINT|FILE|OUTPUT)$/.test(card.keyword)) checkOutputRows(card, report);
}

/** The lines of a card that is not read could hide a whole card, whose keyword is followed by its numbers. */
function warnOfLostAsterisk(card: Card, report: Report): void {
  let keyword: DataLine | undefined;
  for (const row of card.rows()) {
    if (keyword && row.length > 1 && Number.isFinite(numberIn(row.text(1)))) {
      const message = `${quote(keyword.text(0))} has no *, so it and the lines after it count as data of ` +
        `${card.label}, which is not read. If it is a keyword, add the *.`;
      return report.warn(keyword.place, message);
    }
    keyword = KEYWORDS.has(canonical(row.text(0))) ? row : undefined;
  }
}

/** A load whose keyword has lost its asterisk must not pass for the data of an output request. */
function checkOutputRows(card: Card, report: Report): void {
  report.eachRow(card, (row) => {
    for (let index = 0; index < row.length; index++) {
      if (!/^[-+.\d]/.test(row.text(index))) continue;
      throw new InputError(`${card.label} takes names of results, not numbers. Is a keyword line missing above?`);
    }
  }, 1);
}
