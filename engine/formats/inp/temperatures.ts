// A deck has one temperature for each node, which carries on from step to step. It starts at the initial one, at which
// there is no thermal strain. A heat step replaces it everywhere, and a *TEMPERATURE on its own nodes.
import { InputError } from "../../base/errors.ts";
import { lazy } from "../../base/memo.ts";
import { plural, quote } from "../../base/text.ts";
import { amplitudeAt } from "../../model/conditions.ts";
import { solves, traitsOf } from "../../model/step_kinds.ts";
import { nodeSelector } from "../groups.ts";
import { type Card, PlacedError } from "./card.ts";
import { isTruss } from "./cell_types.ts";
import { commonCourse, type DeckCourse } from "./courses.ts";
import type { Deck } from "./deck.ts";
import { Amplitudes, finalFactor } from "./keywords/amplitudes.ts";
import { givesInitialTemperatures, isByTemperature } from "./keywords/elasticity.ts";
import { Materials } from "./keywords/materials.ts";
import { nodesOfCells } from "./keywords/sets.ts";
import { largestFactor, tableOnPath } from "./keywords/statics.ts";
import type { AppliedAmplitude } from "./ledger.ts";
import { Missing } from "./report.ts";
import type { DataLine } from "./row.ts";
import { buckles, type DeckStep, findsModes, followsArc, followsMotion, heatStepBefore, vibrates } from "./step.ts";
import { ToolFaces } from "./tools/faces.ts";

interface Temperature {
  readonly value: number;
  /** Its rise per unit of height in a shell. */
  readonly gradient: number;
}

/** What one line of *TEMPERATURE gives. */
interface Given extends Temperature {
  readonly place: number;
  readonly timing?: AppliedAmplitude;
  readonly step: DeckStep;
}

/** Emits the initial temperatures of transient steps, and the temperatures of structural ones. */
export function readTemperatures(deck: Deck, steps: readonly DeckStep[]): void {
  const history = new TemperatureHistory(deck);
  for (const step of steps.filter(({ procedure }) => procedure)) {
    deck.report.attempt(step.procedure!.card, () => history.follow(step));
  }
}

class TemperatureHistory {
  /** The nodes that elements hold. The lists of temperatures below are in their order. */
  readonly #nodes = lazy(() => {
    const { mesh } = this.deck;
    const all = Array.from({ length: mesh.nodeIds.count }, (_, node) => node);
    return all.filter((node) => mesh.cellsAt(node).some((cell) => mesh.kinds[cell].type));
  });
  readonly #initial = lazy(() => this.#readInitial());
  readonly #initialGradients = new Map<number, number>();
  readonly #expands: boolean;
  readonly #softens: boolean;
  /** The last heat step, unless OP=NEW has dropped its result, and what has been given since. */
  #solved?: DeckStep;
  readonly #given = new Map<number, Given>();

  /** The temperatures that a *TEMPERATURE has given before a step that continues another. */
  #atStart?: number[];

  constructor(private readonly deck: Deck) {
    const { used } = deck.state(Materials);
    this.#expands = used.some(({ expansion = 0 }) => [expansion].flat().some((part) => part !== 0));
    this.#softens = used.some(({ elastic }) => isByTemperature(elastic));
  }

  follow(step: DeckStep): void {
    const cards = step.cards.filter((card) => card.is("TEMPERATURE"));
    this.#atStart = step.continued && !this.#solved && this.#given.size > 0 ? this.#atEndOf(step.base!) : undefined;
    if (buckles(step)) return this.#followBuckling(step, cards);
    for (const card of cards) this.deck.report.attempt(card, () => this.#read(card, step, card === cards[0]));
    if (!solves(step.procedure!, "heat")) {
      this.#giveToStructure(step);
      // PERTURBATION returns CalculiX to the initial temperatures.
      if (step.preload) this.#replaceAll(undefined);
      return;
    }
    if (step.procedure!.duration !== undefined && !heatStepBefore(step)) this.#start(step);
    this.#replaceAll(step);
  }

  /** The step multiplies the change that its own cards make. Afterwards CalculiX is at the initial temperatures. */
  #followBuckling(step: DeckStep, cards: readonly Card[]): void {
    const { deck } = this;
    if (!deck.isAbaqus && !step.preload) this.#replaceAll(undefined);
    const isPlain = (): boolean =>
      !this.#solved && this.#given.size === 0 && (!deck.isAbaqus || this.#initial().every((value) => value === 0));
    if (cards.length > 0 && (!isPlain() || cards.some((card) => card.has("AMPLITUDE")))) {
      throw new PlacedError(
        "In a buckling step, *TEMPERATURE takes no AMPLITUDE, and must start from the initial temperatures, which " +
          "for Abaqus must be 0. Give the whole rise in this step.",
        cards[0].place,
      );
    }
    for (const card of cards) deck.report.attempt(card, () => this.#read(card, step, card === cards[0]));
    if (cards.length > 0) this.#giveToStructure(step);
    else if (this.#softens) {
      if (this.#solved) {
        throw new InputError("A buckling step cannot take its moduli from a heat step. Give one set of moduli.");
      }
      const value = this.#byNode(this.#atEndOf(step));
      deck.emit(step.procedure!.card, "load.temperature", { value, reference: value, step: step.name });
    }
    if (cards.length > 0 || !deck.isAbaqus) this.#replaceAll(undefined);
  }

  #read(card: Card, step: DeckStep, isFirst: boolean): void {
    const { deck, deck: { report } } = this;
    checkTakesTemperature(step);
    if (card.word("OP") === "NEW") {
      if (isFirst) this.#replaceAll(undefined);
      else if (this.#solved || [...this.#given.values()].some((given) => given.step !== step)) {
        throw new InputError("CalculiX heeds OP=NEW only on a step's first *TEMPERATURE. Put it there too.");
      }
    }
    const timing = deck.state(Amplitudes).of(card);
    report.eachRow(card, (row) => {
      const { items } = deck.targets("node", row.text(0));
      const given = { place: row.place, ...temperatureIn(deck, row, items), timing, step };
      for (const node of items) this.#given.set(node, given);
      if (this.#expands || this.#softens || deck.subjects.has("transient heat")) return;
      report.warn(card.place, "No material has an *EXPANSION, so this temperature strains nothing. Add one.");
    });
  }

  #replaceAll(solved: DeckStep | undefined): void {
    const scaled = [...this.#given.values()].find(({ timing }) => timing);
    if (scaled) {
      this.deck.warnOfCalculix(
        scaled,
        "A later heat step or OP=NEW ends this AMPLITUDE here, but CalculiX goes on scaling the temperatures of these " +
          "nodes by it. For both, work it into the value.",
      );
    }
    this.#solved = solved;
    this.#given.clear();
  }

  /** Nodes of one temperature share a command. */
  #start(step: DeckStep): void {
    const { deck } = this;
    const nodes = this.#nodes();
    const groups = new Map<number, number[]>();
    this.#atEndOf(step.base ?? step.previous ?? step).forEach((value, k) => {
      if (!groups.get(value)?.push(nodes[k])) groups.set(value, [nodes[k]]);
    });
    for (const [value, members] of groups) {
      const on = groups.size === 1 ? "all" : nodeSelector(deck.mesh, members);
      deck.emit(step.procedure!.card, "initial.temperature", { on, value, step: step.name });
    }
  }

  #giveToStructure(step: DeckStep): void {
    const { deck } = this;
    const isStrained = buckles(step) || (!findsModes(step) && !step.isPerturbation);
    if (!this.#softens && !(this.#expands && isStrained)) return;
    const gradients = isStrained ? this.#gradientsAtEndOf(step) : undefined;
    const course = step.isOnPath && !this.#solved ? this.#courseIn(step, gradients !== undefined) : undefined;
    if (course) {
      const { amplitude, values } = course;
      const params = {
        value: this.#byNode(values),
        reference: this.#byNode(this.#initial()),
        amplitude,
        step: step.name,
      };
      return deck.emit([...this.#given.values()].at(-1)!, "load.temperature", params);
    }
    const isUnchanged = !this.#solved && !gradients &&
      (this.#given.size === 0 || this.#atEndOf(step).every((value, k) => value === this.#initial()[k]));
    // Without PERTURBATION, CalculiX finds the modes at the initial temperatures.
    const isInitial = isUnchanged || (vibrates(step) && !deck.isAbaqus && !step.preload);
    if (isInitial && !this.#softens) return;
    if (!isInitial) checkTakesStrain(step);
    if (isInitial && !isUnchanged) {
      deck.warnOfDialect(step.card, "These modes are those at the initial temperatures", "takes the latest ones");
    }
    const source = this.#solved && this.#given.size === 0 && !isInitial
      ? { from: this.#solved.name }
      : { value: this.#byNode(isInitial ? this.#initial() : this.#atEndOf(step)) };
    const latest = [...this.#given.values()].at(-1);
    const gradient = gradients && this.#byNode(gradients);
    const params = { ...source, reference: this.#byNode(this.#initial()), gradient, step: step.name };
    deck.emit(latest ?? step.procedure!.card, "load.temperature", params);
  }

  /** The temperatures of a nonlinear step with the amplitude of their rise, unless they simply ramp. */
  #courseIn(step: DeckStep, hasGradients: boolean): DeckCourse | undefined {
    const { deck } = this;
    const lines = [...new Set(this.#given.values())];
    const own = lines.find((given) => given.step === step);
    if (followsArc(step)) {
      if (!own || !own.timing && (largestFactor(step.procedure!.card) ?? 1) === 1) return undefined;
      const message =
        "With RIKS, *TEMPERATURE takes no AMPLITUDE, and the largest load factor must be 1. Work them into " +
        "the values.";
      throw new PlacedError(message, own.place);
    }
    const tables = new Map(lines.map((given) => [given, tableOnPath(given.timing, given.step, step)]));
    const timed = lines.find((given) => tables.get(given));
    if (!timed) return undefined;
    const initial = this.#initial();
    const ends = this.#atEndOf(step);
    const starts = this.#atStart ?? initial;
    const course = hasGradients ? undefined : commonCourse([...tables.values()], initial, (time) => {
      deck.spend(initial.length);
      return this.#nodes().map((node, k) => {
        const given = this.#given.get(node);
        const table = given && tables.get(given);
        return table ? given.value * amplitudeAt(table, time) : starts[k] + time * (ends[k] - starts[k]);
      });
    });
    if (course) return course;
    const fault = "The temperatures of this step do not all rise from the initial ones in one proportion";
    if (deck.state(Materials).yields) {
      throw new PlacedError(
        `${fault}, which is not supported. Give each stretch of the AMPLITUDE a step.`,
        timed.place,
      );
    }
    deck.report.warn(timed.place, `${fault}, so they ramp to their final values. Read only the end of the step.`);
    return undefined;
  }

  /** The temperatures, where no node keeps that of a heat step. */
  #atEndOf(now: DeckStep): number[] {
    const nodes = this.#nodes();
    this.deck.spend(nodes.length);
    return nodes.map((node, k) => {
      const given = this.#given.get(node);
      if (given) return given.value * finalFactor(given.timing, given.step, now);
      if (!this.#solved) return this.#initial()[k];
      throw new InputError(
        `Node ${this.deck.mesh.nodeIds.idOf(node)} keeps its temperature from the step ${quote(this.#solved.name)}, ` +
          `while a *TEMPERATURE changes that of others, which is not supported. Give it to every node, or add OP=NEW ` +
          `to return the rest to their initial temperatures.`,
      );
    });
  }

  /** How far the gradients have changed from the initial ones; undefined if none has. */
  #gradientsAtEndOf(now: DeckStep): number[] | undefined {
    if (this.#given.size === 0) return undefined;
    this.#initial();
    const changes = this.#nodes().map((node) => {
      const given = this.#given.get(node);
      const initial = this.#initialGradients.get(node) ?? 0;
      return given ? given.gradient * finalFactor(given.timing, given.step, now) - initial : 0;
    });
    return changes.some((change) => change !== 0) ? changes : undefined;
  }

  #byNode(values: number[]): number | object {
    if (values.every((value) => value === values[0])) return values[0] ?? 0;
    return { ...nodeSelector(this.deck.mesh, this.#nodes()), values };
  }

  #readInitial(): number[] {
    const { deck, deck: { report, root } } = this;
    const cards = root.cards.filter(givesInitialTemperatures);
    const values = new Map<number, number>();
    for (const card of cards) {
      report.eachRow(card, (row) => {
        const { items } = deck.targets("node", row.text(0));
        const { value, gradient } = temperatureIn(deck, row, items);
        for (const node of items) {
          values.set(node, value);
          this.#initialGradients.set(node, gradient);
        }
      });
    }
    const ofTools = new Set(nodesOfCells(deck, [...deck.state(ToolFaces).layers.keys()]));
    const lacking = this.#nodes().filter((node) => !values.has(node) && !ofTools.has(node));
    if (lacking.length > 0) {
      const fault = `There is no initial temperature at ${plural(lacking.length, "node")}, such as node ` +
        `${deck.mesh.nodeIds.idOf(lacking[0])}`;
      const remedy = "Give every node one, with *INITIAL CONDITIONS, TYPE=TEMPERATURE.";
      // CalculiX stops, or takes an arbitrary value. Only for heat does it fill the gaps of a list with 0.
      if (!deck.isAbaqus && (cards.length === 0 || this.#expands || this.#softens)) {
        throw new Missing(`${fault}, and this step needs it. ${remedy}`);
      }
      report.warn(cards[0]?.place ?? deck.mesh.places[0], `${fault}, so it is 0 there. ${remedy}`);
    }
    return this.#nodes().map((node) => values.get(node) ?? 0);
  }
}

/**
 * On a shell the gradient follows the value. Other fields are gradients across a beam, or in Abaqus the values at other
 * points of its section.
 */
function temperatureIn({ isAbaqus, report, mesh }: Deck, row: DataLine, nodes: readonly number[]): Temperature {
  const turns = (node: number, isWall: boolean): boolean =>
    mesh.cellsAt(node).some((cell) => {
      const family = mesh.kinds[cell].type?.family;
      return family?.hasRotations && family.isWall === isWall && !isTruss(mesh.kinds[cell]);
    });
  const isShell = row.length > 2 && nodes.some((node) => turns(node, true)) &&
    !nodes.some((node) => turns(node, false));
  refuseDecimalComma(row, isShell);
  for (let field = isShell ? 3 : 2; field < row.length; field++) {
    if (row.real(field, 0) === 0 && !isAbaqus) continue;
    throw new InputError(
      "A temperature that varies across a section is not supported, but for one gradient on the nodes of shells alone. " +
        "Give one value, or mesh the part with solids.",
    );
  }
  if (row.isBlank(1)) report.warn(row.place, "The temperature is missing, and is taken as 0. Give it second.");
  return { value: row.real(1, 0), gradient: isShell ? row.real(2, 0) : 0 };
}

function refuseDecimalComma(row: DataLine, takesGradient: boolean): void {
  if (!row.mayBeDecimalComma(1)) return;
  if (takesGradient) {
    if (!row.touchesNext(1) || row.touchesNext(0)) return;
    throw new InputError(
      `"${row.text(1)},${row.text(2)}" may be one number with a decimal comma, or a temperature and its gradient. ` +
        `Write decimals with a point, or put a blank before the gradient.`,
    );
  }
  throw new InputError(
    `"${row.text(1)},${row.text(2)}" is a number with a decimal comma, or a temperature with its gradient, which is ` +
      `not supported. Write decimals with a point.`,
  );
}

function checkTakesTemperature(step: DeckStep): void {
  if (solves(step.procedure!, "heat")) {
    throw new InputError("*TEMPERATURE is for a structure. In a heat step, fix temperatures with *BOUNDARY and 11.");
  }
  if (followsMotion(step)) throw new InputError("*TEMPERATURE is not supported in an explicit step. Use *STATIC.");
  if (!buckles(step) && (step.isPerturbation || step.card.has("PERTURBATION"))) {
    throw new InputError("*TEMPERATURE is not supported in a perturbation step. Give it in a general *STATIC step.");
  }
}

/** For a step whose temperatures matter, and are no longer the initial ones. */
function checkTakesStrain(step: DeckStep): void {
  if (findsModes(step)) return;
  if (step.isPerturbation || step.card.has("PERTURBATION")) {
    throw new InputError(
      "A static perturbation step is not supported once the temperature has changed. Remove PERTURBATION.",
    );
  }
  if (traitsOf(step.procedure!).takes.includes("temperature")) return;
  throw new InputError(
    "Thermal strain is supported only in a *STATIC step, and here the temperature has changed. Remove the *EXPANSION.",
  );
}
