// The procedure of linear buckling.
import { InputError } from "../../../base/errors.ts";
import { at, type Card } from "../card.ts";
import type { Deck } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import type { Applied } from "../ledger.ts";
import type { DeckStep } from "../step.ts";
import { finalValue } from "./procedures.ts";

export const BUCKLING_KEYWORDS: KeywordRow[] = [
  {
    name: "BUCKLE",
    level: "step",
    parameters: "SOLVER, EIGENSOLVER",
    read: {
      procedure: {
        kind: "buckling",
        durationOf: () => 0,
        define: defineBuckling,
        valueOf: multipliedValue,
        queries: () => [["buckling", "solve.buckling", {}]],
      },
    },
    firstFraction: 1,
  },
];

/** CalculiX's further fields only steer its eigensolver. So do Abaqus's, but for its bounds on the factors. */
function defineBuckling(procedure: Card, deck: Deck, { name, preload, cards }: DeckStep): void {
  const [row] = procedure.fewRows(1, 1);
  at(row, () => {
    const modes = row.atMost(5).integer(0, "the number of modes");
    const [second, third] = [1, 2, 3, 4].map((field) => row.real(field, 0));
    const isLanczos = procedure.word("EIGENSOLVER") === "LANCZOS";
    if ((deck.isAbaqus || isLanczos) && (second !== 0 || (isLanczos && third !== 0))) {
      deck.report.warn(row.place, "The bounds on the factors are not used: the step finds the lowest positive ones.");
    }
    deck.emit(row, "step.buckling", { name, modes, preload: preload?.name });
  });
  const early = cards.find((card) => card.place < procedure.place && card.is("CLOAD", "DLOAD", "DSLOAD"));
  if (early) deck.warnOfPassedOver(early, "a load that stands before *BUCKLE", "move it below");
}

/** What an earlier step prescribed is part of the preload, if there is one. */
function multipliedValue(line: Applied, step: DeckStep): [number] {
  if (line.step !== step) return step.preload ? [0] : finalValue(line, step.base ?? { ...step, duration: 1 });
  if (!line.timing) return [line.value];
  throw new InputError("A buckling step has no time for an AMPLITUDE to run in. Work its factor into the value.");
}
