import { actsIn, amplitudeAt, describeCondition, type Load, type Step } from "../../model/conditions.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import { dataLine, type Lines } from "./cards.ts";
import type { DeckConstraints } from "./constraints.ts";
import { FADING, RISING, STAYING, sumOfCourses, type WrittenCourse } from "./courses.ts";
import { amplitudeCards, type DeckDraft, inexpressible, renewingCards } from "./deck.ts";

/** What the loads put on one place. */
interface Line {
  readonly shares: { readonly load: Load; readonly value: number }[];
  readonly rest: number[];
  readonly option: string;
}

/** The data lines of one step's loads. Lines for one place add up, and CalculiX keeps one amplitude for each place. */
export class StepLoads {
  /** By keyword, and then by the text before the value. */
  readonly #lines = new Map<string, Map<string, Line>>();

  /** `earlier` holds the loads of the step that this one continues. */
  constructor(
    readonly deck: DeckDraft,
    readonly step: Step,
    readonly constraints: DeckConstraints,
    readonly weighed: ReadonlyMap<Load, string>,
    private readonly earlier?: StepLoads,
  ) {}

  /** A step that does not follow the amplitudes has their final factors in its values. */
  factorOf(load: Load): number {
    return this.deck.keepsAmplitudes(this.step) ? 1 : amplitudeAt(load.amplitude, STATIC_TIME);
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
    const line: Line = lines.get(place) ?? { shares: [], rest, option };
    if (line.option !== option && !this.deck.followsPath(this.step)) {
      const other = describeCondition(line.shares[0].load);
      const what = `two loads on one place with different amplitudes, as this and ${other} are`;
      throw inexpressible(what, "Give them one amplitude", load.origin);
    }
    line.shares.push({ load, value });
    lines.set(place, line);
  }

  /** The card replaces all earlier ones of its keyword, even if it has no lines. */
  *cards(keyword: string): Lines {
    const { deck, step } = this;
    const lines: { rank: number; line: [string, string] }[] = [];
    for (const [place, line] of this.#lines.get(keyword) ?? []) {
      const sum = this.#mixedCourse(keyword, place, line);
      const added = sum && deck.addAmplitude(sum.amplitude);
      if (added) yield* amplitudeCards(added);
      const option = sum ? deck.amplitudeOption(step, sum.amplitude) : line.option;
      const value = sum?.value ?? line.shares.reduce((total, { value }) => total + value, 0);
      const rank = LABEL_ORDER.findIndex((label) => label.test(place));
      lines.push({ rank, line: [option, dataLine(place, value, ...line.rest)] });
    }
    yield* renewingCards(keyword, lines.sort((a, b) => a.rank - b.rank).map(({ line }) => line));
  }

  /** The course of a place on which an amplitude meets another, a ramp, or an earlier load that fades. */
  #mixedCourse(keyword: string, place: string, { shares, rest }: Line): WrittenCourse | undefined {
    const { deck, step, earlier } = this;
    if (!deck.followsPath(step) || !shares.some(({ load }) => load.amplitude)) return undefined;
    const before = earlier && earlier.#lines.get(keyword)?.get(place);
    const fading = String(before?.rest) === String(rest)
      ? before!.shares.filter(({ load }) => !actsIn(load, step))
      : [];
    if (fading.length === 0 && shares.every(({ load }) => load.amplitude === shares[0].load.amplitude)) {
      return undefined;
    }
    const plainCourse = (load: Load): WrittenCourse["amplitude"] =>
      earlier && actsIn(load, earlier.step) ? STAYING : RISING;
    return sumOfCourses([
      ...shares.map(({ load, value }) => ({ value, amplitude: load.amplitude ?? plainCourse(load) })),
      ...fading.map(({ load, value }) => ({ value: value * amplitudeAt(load.amplitude, 1), amplitude: FADING })),
    ]);
  }
}

/** Within a card, gravity comes first, then pressures, then body forces. */
const LABEL_ORDER = [/, (GRAV|CENTRIF)$/, /, P\d?$/, /, B[XYZ]$/];
