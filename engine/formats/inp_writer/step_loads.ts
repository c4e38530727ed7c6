import { amplitudeAt, describeCondition, type Load, type Step } from "../../model/conditions.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import { dataLine, type Lines } from "./cards.ts";
import type { DeckConstraints } from "./constraints.ts";
import { type DeckDraft, followsTime, inexpressible, renewingCards } from "./deck.ts";

/** The data lines of one step's loads. Lines for one place add up, and CalculiX keeps one amplitude for each place. */
export class StepLoads {
  /** By keyword, and then by the text before the value. */
  readonly #lines = new Map<string, Map<string, { value: number; rest: number[]; option: string; load: Load }>>();

  constructor(
    readonly deck: DeckDraft,
    readonly step: Step,
    readonly constraints: DeckConstraints,
    readonly weighed: ReadonlyMap<Load, string>,
  ) {}

  /** A step that does not follow the amplitudes has their final factors in its values. */
  factorOf(load: Load): number {
    return followsTime(this.step) ? 1 : amplitudeAt(load.amplitude, STATIC_TIME);
  }

  /** `place` is the text before the value, and `rest` holds the fields after it. `option` names the amplitudes. */
  add(
    keyword: string,
    place: string,
    value: number,
    load: Load,
    rest: number[] = [],
    option = this.deck.amplitudeOption(this.step, load.amplitude),
  ): void {
    const lines = this.#lines.get(keyword) ?? this.#lines.set(keyword, new Map()).get(keyword)!;
    const line = lines.get(place) ?? { value: 0, rest, option, load };
    if (line.option !== option) {
      const what = `two loads on one place with different amplitudes, as this and ${describeCondition(line.load)} are`;
      throw inexpressible(what, "Give them one amplitude", load.origin);
    }
    line.value += value;
    lines.set(place, line);
  }

  /** The card replaces all earlier ones of its keyword, even if it has no lines. */
  *cards(keyword: string): Lines {
    const lines = [...this.#lines.get(keyword) ?? []].map(([place, { value, rest, option }]) => ({
      rank: LABEL_ORDER.findIndex((label) => label.test(place)),
      line: [option, dataLine(place, value, ...rest)] as [string, string],
    }));
    yield* renewingCards(keyword, lines.sort((a, b) => a.rank - b.rank).map(({ line }) => line));
  }
}

/** Within a card, gravity comes first, then pressures, then body forces. */
const LABEL_ORDER = [/, (GRAV|CENTRIF)$/, /, P\d?$/, /, B[XYZ]$/];
