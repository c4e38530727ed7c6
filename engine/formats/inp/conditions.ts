// Turns what the ledger holds in each step into constraint and load commands, as few as will say it.
import type { Vec3 } from "../../base/vec3.ts";
import { type Amplitude, DOF_NAMES } from "../../model/conditions.ts";
import type { Selector } from "../../model/selectors.ts";
import { type Role, solves, traitsOf } from "../../model/step_kinds.ts";
import { nodeSelector } from "../groups.ts";
import type { Deck } from "./deck.ts";
import { equationTerms, Freedoms } from "./freedoms.ts";
import { Bolts } from "./keywords/bolts.ts";
import { KEYWORDS, procedureOf } from "./keywords/mod.ts";
import {
  type Applied,
  type ComponentAction,
  isLevel,
  type Ledger,
  physicsOf,
  selectorOf,
  type Share,
} from "./ledger.ts";
import { sharesOnPath } from "./paths.ts";
import { type DeckStep, findsModes } from "./step.ts";

interface Pending {
  readonly line: Applied;
  readonly command: string;
  readonly params: object;
}

/** What a deck with no step can hold. */
const WITHOUT_STEP: readonly Role[] = ["constraint", "initial"];

export class Conditions {
  /** By their text: a command that several steps have is given once. */
  readonly #commands = new Map<string, Pending & { steps: string[] }>();

  /** The shares of the last step that moved the structure. */
  #earlier: Share[] = [];

  constructor(private readonly deck: Deck) {}

  /** Records what acts in a step; or, for a deck with no step, what would act in any. */
  record(ledger: Ledger, step?: DeckStep): void {
    const { deck } = this;
    const roles = step?.procedure ? traitsOf(step.procedure).takes : WITHOUT_STEP;
    const families = [...KEYWORDS.values()].filter(({ read }) =>
      read?.condition && roles.includes(read.condition.role)
    );
    const given = [...ledger.slots(families.map(({ name }) => name))].flatMap((slot) => this.#sharesOf(slot, step));
    const shares = step?.isOnPath ? sharesOnPath(given, this.#earlier, step) : given;
    if (step && solves(step.procedure!, "structure") && !findsModes(step) && !step.isPerturbation) {
      this.#earlier = given;
    }
    if (step) deck.state(Bolts).record(ledger, step, (line) => valueIn(line, step));
    const onNodes = this.#onNodes(shares.filter(({ line }) => "dof" in line.action));
    const others = shares.flatMap((share): Pending[] => {
      const { line, line: { action } } = share;
      return "dof" in action
        ? []
        : action.commands(share, deck, step).map(([command, params]) => ({ line, command, params }));
    });
    for (const pending of [...onNodes, ...others]) {
      let key = JSON.stringify([pending.command, pending.params]);
      // A load that acts in two steps does not fade in the second, as `sharesOnPath` takes one with an amplitude to.
      if (step?.isOnPath && "amplitude" in pending.params && pending.params.amplitude) key += step.name;
      while (step && this.#commands.get(key)?.steps.at(-1) === step.name) key += "+";
      if (!this.#commands.has(key)) this.#commands.set(key, { ...pending, steps: [] });
      if (step) this.#commands.get(key)!.steps.push(step.name);
    }
  }

  /** What the model itself prescribes for every step names none, and so also holds in steps that a recipe adds. */
  emit(stepCount: number): void {
    for (const { line, command, params, steps } of this.#commands.values()) {
      const step = !line.step && steps.length === stepCount ? undefined : steps.length === 1 ? steps[0] : steps;
      this.deck.emit(line, command, { ...params, step });
    }
  }

  /** Adds up the lines on each target, and joins the targets that come to the same value. */
  #sharesOf(slot: { lines: Applied[]; targets: number[] }[], step?: DeckStep): Share[] {
    const shares = new Map<string, Share>();
    for (const { lines, targets } of slot) {
      this.deck.spend(lines.length + targets.length);
      const sums = new Map<string, Share>();
      for (const line of lines.filter(({ action }) => !step || solves(step.procedure!, physicsOf(action)))) {
        const [value, amplitude] = this.deck.report.attempt(line, () => valueIn(line, step)) ?? [0];
        const key = JSON.stringify([line.action, amplitude]);
        const sum = sums.get(key);
        if (sum) sum.value += value;
        else sums.set(key, { line, value, amplitude, targets: [] });
      }
      for (const [kind, sum] of sums) {
        if (sum.value === 0 && !isLevel(sum.line.action)) continue;
        const key = `${kind} ${sum.value} ${!sum.line.step}`;
        const share = shares.get(key) ?? sum;
        shares.set(key, share);
        for (const target of targets) share.targets.push(target);
      }
    }
    return [...shares.values()];
  }

  /** Components on the same nodes make one command. A node with axes of its own has its own commands. */
  #onNodes(shares: Share[]): Pending[] {
    const { deck } = this;
    const freedoms = deck.state(Freedoms);
    const special: Pending[] = [];
    const joined = new Map<string, { share: Share; on: Selector; values: (number | undefined)[] }>();
    const isPlain = (node: number): boolean => !freedoms.axes.has(node) && !freedoms.rotationNodes.has(node);
    for (const share of shares) {
      const { line, value, amplitude, targets } = share;
      const { kind, dof } = line.action as ComponentAction;
      for (const node of targets.filter((node) => !isPlain(node))) {
        const terms = freedoms.termsOf(node, dof);
        const values: number[] = [];
        for (const { dof, factor } of terms) values[dof] = value * factor;
        if (kind === "force" || kind === "start") {
          special.push(nodal(share, nodeSelector(deck.mesh, [terms[0].node]), values));
        } else {
          const params = { terms: equationTerms(deck, terms), value, amplitude };
          special.push({ line, command: "constraint.equation", params });
        }
      }
      const nodes = targets.filter(isPlain);
      if (nodes.length === 0) continue;
      const on = selectorOf(share, nodes, nodeSelector(deck.mesh, nodes));
      let key = JSON.stringify([kind, on, amplitude, !line.step]);
      while (joined.get(key)?.values[dof] !== undefined) key += "+";
      (joined.get(key) ?? joined.set(key, { share, on, values: [] }).get(key)!).values[dof] = value;
    }
    return [...[...joined.values()].map(({ share, on, values }) => nodal(share, on, values)), ...special];
  }
}

/** A line's value in a step, with the amplitude that scales it there. */
function valueIn(line: Applied, step?: DeckStep): [number, Amplitude?] {
  const { action, value, timing } = line;
  if (value === 0 || action.kind === "start") return [value];
  if (!step) return [value, timing?.table];
  return step.isPerturbation && line.step !== step
    ? [0]
    : procedureOf(step.procedure!.card, step.isOnPath)!.valueOf(line, step);
}

/** `values` is by degree of freedom, with holes. */
function nodal({ line, amplitude }: Share, on: Selector, values: (number | undefined)[]): Pending {
  const triple = (first: number): Vec3 | undefined => {
    const components = [0, 1, 2].map((i) => values[first + i] ?? 0) as Vec3;
    return components.some((component) => component !== 0) ? components : undefined;
  };
  const given = DOF_NAMES.flatMap((name, dof) => values[dof] === undefined ? [] : [[name, values[dof]] as const]);
  const pending = (command: string, params: object): Pending => ({ line, command, params: { on, ...params } });
  if (line.action.kind === "force") return pending("load.nodal", { force: triple(0), moment: triple(3), amplitude });
  if (line.action.kind === "start") {
    return pending("initial.velocity", { velocity: triple(0) ?? [0, 0, 0], angularVelocity: triple(3) });
  }
  if (triple(0) || triple(3)) return pending("constraint.displacement", { ...Object.fromEntries(given), amplitude });
  return pending("constraint.fix", { dofs: given.map(([name]) => name) });
}
