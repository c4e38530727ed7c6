import { InputError, type Origin } from "../../base/errors.ts";
import { memoized } from "../../base/memo.ts";
import { materialsIn, type Section, sectionAs } from "../../elements/families.ts";
import type { Physics } from "../../elements/physics.ts";
import { type Bolt, boltsOf } from "../../model/bolts/bolt.ts";
import { takesBolts } from "../../model/bolts/tightening.ts";
import { actingIn, actsIn, type Amplitude, type Load, type Step } from "../../model/conditions.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Ids } from "../../model/ids.ts";
import type { LoadOf } from "../../model/load_kinds.ts";
import type { Model } from "../../model/model.ts";
import { solves, traitsOf } from "../../model/step_kinds.ts";
import { elementsAt, isPlaneNode } from "../../model/topology.ts";
import { Dofs } from "../../system/dofs.ts";
import { dataLines, type Lines, NameStock } from "./cards.ts";

export interface DeckOptions {
  readonly steps: readonly Step[];
  /** The nodes whose displacements or temperatures go to CalculiX's .dat file. */
  readonly printed?: readonly number[];
  /** Whether the fields of each step, such as displacements and stresses, go to its .frd file. */
  readonly fields: boolean;
  /** Whether forces, energies, strains and velocities are asked for too, so that the results can be judged. */
  readonly everyResult?: boolean;
  readonly units?: string;
  warn(message: string): void;
}

/** For a displacement that has its value from the start. A deck must say so, since Abaqus would not apply it. */
export const AT_ONCE: Amplitude = [[0, 1]];

export const SEPARATE_DECKS = `Export the steps to separate decks, with "steps"`;

interface NamedAmplitude {
  readonly name: string;
  readonly table: Amplitude;
}

export function* amplitudeCards({ name, table }: NamedAmplitude): Lines {
  yield `*AMPLITUDE, NAME=${name}`;
  for (const row of table) yield* dataLines(row);
}

/** What the parts of one deck share while it is written. */
export class DeckDraft {
  /** The unknowns of the structure. */
  readonly dofs: Dofs;
  /** Sets, surfaces and amplitudes draw on one stock of names. */
  readonly names = new NameStock();
  readonly newNodeId: () => number;
  readonly newElementId: () => number;
  /** The names of the user's sets, which are served first. */
  readonly setNames: Map<string, string>;
  /** The set of every element, point masses included. */
  readonly allElements: string;
  readonly amplitudes = new Map<string, NamedAmplitude>();
  /** The name of each step's *TIME POINTS, once they are written. */
  readonly timePoints = new Map<Step, string>();
  /** Whether the deck has *PLASTIC. Linear steps are elastic here, and that card would make CalculiX's yield. */
  readonly yields: boolean;
  /** Whether the deck has *HYPERELASTIC, which gives every step of CalculiX finite kinematics. */
  readonly hasRubber: boolean;
  /** Whether the deck has RIKS, which starts from the loads of the step before. */
  readonly hasArc: boolean;
  /** The contact pairs that act in any of the steps. */
  readonly contacts: readonly ContactPair[];
  /** The bolts that any of the steps tightens or holds. */
  readonly bolts: readonly Bolt[];
  /** The ids of the nodes that stand for the ground behind gaps, once those are written. */
  readonly groundIds: number[] = [];
  /** The nodes that the deck adds to its beams, once the mesh is written. */
  readonly middleNodes: { id: number; ends: [number, number] }[] = [];
  readonly #dofsOf = memoized((physics: Physics) => new Dofs(this.model, physics, undefined, []));
  readonly #warned = new Set<string>();

  constructor(readonly model: Model, readonly options: DeckOptions) {
    this.dofs = this.#dofsOf("structure");
    this.newNodeId = unusedIds(model.mesh.nodeIds);
    this.newElementId = unusedIds(model.mesh.elementIds);
    this.setNames = new Map(model.sets.names().map((name) => [name, this.names.take(name)]));
    this.allElements = this.names.take("Eall");
    const materials = materialsIn(model.sections);
    const nonlinear = this.structuralSteps.filter((step) => !traitsOf(step).isLinear);
    this.contacts = model.contacts.values().filter((pair) => options.steps.some((step) => actsIn(pair, step)));
    this.bolts = options.steps.some(takesBolts) ? boltsOf(model) : [];
    this.hasArc = nonlinear.some((step) => "control" in step && step.control === "arcLength");
    this.yields = nonlinear.length > 0 && materials.some(({ plastic }) => plastic);
    this.hasRubber = nonlinear.some(({ kinematics }) => kinematics === "finite") &&
      materials.some(({ rubber }) => rubber);
    for (const step of options.steps.filter((step) => this.keepsAmplitudes(step))) {
      for (const amplitude of writtenAmplitudes(model, step)) this.addAmplitude(amplitude);
    }
  }

  /** Names an amplitude. It returns nothing for one that has a name already. */
  addAmplitude(table: Amplitude): NamedAmplitude | undefined {
    const key = JSON.stringify(table);
    if (this.amplitudes.has(key)) return undefined;
    return this.amplitudes.set(key, { name: this.names.take("Amplitude"), table }).get(key);
  }

  newGroundId(): number {
    this.groundIds.push(this.newNodeId());
    return this.groundIds.at(-1)!;
  }

  dofsOf(step: Step): Dofs {
    return this.#dofsOf(traitsOf(step).physics[0]);
  }

  get structuralSteps(): Step[] {
    return this.options.steps.filter((step) => solves(step, "structure"));
  }

  get followsMotion(): boolean {
    return this.options.steps.some(followsMotion);
  }

  /** Whether a static step is nonlinear in the deck, so that it has increments and hands on its state. */
  followsPath(step: Step): boolean {
    return traitsOf(step).hasPseudoTime === true && (step.kinematics === "finite" || this.keepsState);
  }

  /** Whether the deck has what makes every static step of it nonlinear. */
  get keepsState(): boolean {
    return this.yields || this.hasArc || this.contacts.length > 0 ||
      this.bolts.length > 0 && this.structuralSteps.some((step) => "after" in step && step.after !== undefined);
  }

  keepsAmplitudes(step: Step): boolean {
    return followsTime(step) || this.followsPath(step);
  }

  /** The loads of radiation that act in any of the steps. */
  get radiation(): (Load & LoadOf<"radiation">)[] {
    return this.options.steps.flatMap((step) => actingIn(this.model.loads, step))
      .filter((load) => "stefanBoltzmann" in load);
  }

  /** What a keyword line needs in order to follow an amplitude. A linear static step has the factor in its values instead. */
  amplitudeOption(step: Step, amplitude: Amplitude | undefined, parameter = "AMPLITUDE"): string {
    if (!amplitude || !this.keepsAmplitudes(step)) return "";
    return `, ${parameter}=${this.amplitudes.get(JSON.stringify(amplitude))!.name}`;
  }

  warnOnce(message: string): void {
    if (!this.#warned.has(message)) this.options.warn(message);
    this.#warned.add(message);
  }

  /** Whether an unknown exists in a deck, where a truss gives its nodes no rotations, and a plane element no motion along z. */
  hasUnknown(unknown: number): boolean {
    const { model } = this;
    const [node, dof] = this.dofs.locate(unknown);
    if (dof < 3) return dof < 2 || !isPlaneNode(model.mesh, node);
    return model.referenceNodes.has(node) || turnsInDeck(model, node);
  }

  nodeId(node: number): number {
    return this.model.mesh.nodeIds.idOf(node);
  }
}

/** Whether a step follows a motion in time, so that the whole course of each load matters. */
export function followsMotion(step: Step): boolean {
  const { axis, hasInertia } = traitsOf(step);
  return axis === "time" && hasInertia;
}

/** Whether a step runs in real time. */
export function followsTime(step: Step): boolean {
  const { axis, hasPseudoTime } = traitsOf(step);
  return axis === "time" && !hasPseudoTime;
}

/** Whether a step finds modes of vibration, in which no load acts. */
export function vibrates(step: Step): boolean {
  const { axis, hasLoadFactors } = traitsOf(step);
  return axis === "mode" && !hasLoadFactors;
}

function writtenAmplitudes(model: Model, step: Step): Amplitude[] {
  return [...model.amplitudesIn(step), ...followsMotion(step) ? [AT_ONCE] : []];
}

function unusedIds(ids: Ids): () => number {
  let id = 0;
  return () => {
    do id++; while (ids.find(id) >= 0);
    return id;
  };
}

export function inexpressible(what: string, remedy: string, origin?: Origin): InputError {
  return new InputError(`A CalculiX deck cannot express ${what}. ${remedy}.`, origin);
}

/** A row of one of the writer's tables. Whatever has none is refused, so that nothing is left out of a deck unnoticed. */
export function rowFor<Row>(row: Row | undefined, what: string, origin?: Origin): Row {
  if (row === undefined) throw unwritable(what, origin);
  return row;
}

export function unwritable(what: string, origin?: Origin): InputError {
  return new InputError(`A deck cannot be written with ${what}. Leave it out, or solve the model here.`, origin);
}

/** Items by key, in the order in which the keys first come. */
export function grouped<K, T>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Cards that replace all earlier ones of their keyword. Each data line comes with its amplitude option. */
export function* renewingCards(keyword: string, lines: [option: string, line: string][]): Lines {
  let renewal = ", OP=NEW";
  if (lines.length === 0) yield keyword + renewal;
  for (const [option, group] of grouped(lines, ([option]) => option)) {
    yield keyword + renewal + option;
    for (const [, line] of group) yield line;
    renewal = "";
  }
}

export function isTruss(section?: Section): boolean {
  return sectionAs("beam", section)?.isTruss === true;
}

/** Whether a beam or a shell gives a node rotations in a deck. A truss gives it none there. */
export function turnsInDeck({ mesh, sections }: Model, node: number): boolean {
  return elementsAt(mesh, node).some((element) =>
    mesh.typeOf(element).family.hasRotations && !isTruss(sections[element])
  );
}
