// The loads of a step. Uniform pressure and gravity keep their keywords, and most others become nodal forces.
import { valueAt } from "../../base/field.ts";
import { quote } from "../../base/text.ts";
import { dot, norm, normalize, scale, type Vec3 } from "../../base/vec3.ts";
import { familyOf, materialsIn } from "../../elements/families.ts";
import type { Physics } from "../../elements/physics.ts";
import { actingIn, actsIn, describeCondition, type Load, type Step } from "../../model/conditions.ts";
import {
  followsSurface,
  isBetweenNodes,
  isForceField,
  type LoadOf,
  loadTraitsOf,
  placesOf,
  spinOf,
} from "../../model/load_kinds.ts";
import { densityOf, type Model } from "../../model/model.ts";
import { hasStressedModes, STATIC_TIME, traitsOf } from "../../model/step_kinds.ts";
import { BOTTOM_FACE, edgeOf, elementOfFace, FACE_STRIDE } from "../../model/topology.ts";
import { addLoad } from "../../system/loads/mod.ts";
import { dataLine, type Lines } from "./cards.ts";
import type { DeckConstraints } from "./constraints.ts";
import { type DeckDraft, inexpressible, rowFor } from "./deck.ts";
import { writeConvection, writeFlux, writeHeatSource, writeNodalHeat, writeRadiation } from "./heat.ts";
import { elementSet, faceLabel } from "./mesh.ts";
import { StepLoads } from "./step_loads.ts";

/** Adds the lines of one load to those of a step. */
type LoadWriter<Kind extends Load["kind"]> = (load: Load & LoadOf<Kind>, lines: StepLoads) => void;

const LOAD_WRITERS: { [Kind in Load["kind"]]?: LoadWriter<Kind> } = {
  nodal: writeAsNodalForces,
  point: writeAsNodalForces,
  pressure: writePressure,
  traction: writeAsNodalForces,
  line: writeAsNodalForces,
  body: writeBodyForce,
  acceleration: writeAcceleration,
  manufactured: writeAsNodalForces,
  flux: writeFlux,
  heatSource: writeHeatSource,
  nodalHeat: writeNodalHeat,
  convection: writeConvection,
  radiation: writeRadiation,
};

/** The keywords that every step of a physics renews, so that no load of an earlier step stays. */
const RENEWED: Partial<Record<Physics, string[]>> = {
  structure: ["*CLOAD", "*DLOAD"],
  heat: ["*CFLUX", "*DFLUX", "*FILM", "*RADIATE"],
};

export class DeckLoads {
  /** The element set of each gravity. CalculiX knows one by its set's name, so two in a step cannot share a name. */
  readonly #weighed = new Map<Load, string>();
  readonly #radiates: boolean;
  /** The loads of the last step that followed a path. */
  #onPath?: StepLoads;

  constructor(private readonly deck: DeckDraft, private readonly constraints: DeckConstraints) {
    this.#radiates = deck.radiation.length > 0;
  }

  /** What stands before the steps. */
  *setCards(): Lines {
    const { deck } = this;
    const onAll = new Set<Step>();
    for (const load of deck.model.loads) {
      const steps = deck.options.steps.filter((step) => actsIn(load, step));
      const hasKeyword = uniformValue(load) || spinOf(load) && steps.some((step) => feelsMotion(deck, step));
      if (!loadTraitsOf(load).isPerMass || !hasKeyword || steps.length === 0) continue;
      const elements = placesOf(load);
      if (!elements && !steps.some((step) => onAll.has(step))) {
        for (const step of steps) onAll.add(step);
        this.#weighed.set(load, deck.allElements);
        continue;
      }
      const name = deck.names.take("Weighed");
      this.#weighed.set(load, name);
      yield* elements ? elementSet(deck, name, elements) : [`*ELSET, ELSET=${name}`, deck.allElements];
    }
  }

  *stepCards(step: Step): Lines {
    const lines = new StepLoads(this.deck, step, this.constraints, this.#weighed, this.#onPath);
    if (this.deck.followsPath(step)) this.#onPath = lines;
    for (const load of actingIn(this.deck.model.loads, step)) {
      const write = LOAD_WRITERS[load.kind] as LoadWriter<Load["kind"]> | undefined;
      rowFor(write, load.command, load.origin)(load, lines);
    }
    yield* this.#cards(lines);
  }

  /** Takes away the loads of earlier steps of this one's physics. */
  *clearingCards(step: Step): Lines {
    yield* this.#cards(new StepLoads(this.deck, step, this.constraints, this.#weighed));
  }

  *#cards(lines: StepLoads): Lines {
    for (const keyword of traitsOf(lines.step).physics.flatMap((physics) => RENEWED[physics] ?? [])) {
      if (keyword !== "*RADIATE" || this.#radiates) yield* lines.cards(keyword);
    }
  }
}

function writePressure(load: Load & LoadOf<"pressure">, lines: StepLoads): void {
  const { constant } = load.value;
  if (constant === undefined) return writeAsNodalForces(load, lines);
  const { mesh } = lines.deck.model;
  const value = lines.factorOf(load) * constant;
  for (const face of load.faces) {
    const element = elementOfFace(face);
    // On a wall, a deck's pressure acts along the normal, as ours does on the bottom.
    if (mesh.typeOf(element).family.isWall) {
      lines.add(
        "*DLOAD",
        `${mesh.elementIds.idOf(element)}, P`,
        face % FACE_STRIDE === BOTTOM_FACE ? value : -value,
        load,
      );
    } else lines.add("*DLOAD", faceLabel(lines.deck, face, "P"), value, load);
  }
}

function writeAcceleration(load: Load & LoadOf<"acceleration">, lines: StepLoads): void {
  const uniform = uniformValue(load);
  const spins = load.spin && feelsMotion(lines.deck, lines.step);
  if (!uniform && !spins) return writeAsNodalForces(load, lines);
  const { model } = lines.deck;
  const sections = load.elements?.map((element) => model.sections[element]) ?? model.sections;
  for (const material of materialsIn(sections)) densityOf(material, load.command);
  if (!uniform) return writeSpin(load, lines);
  const size = lines.factorOf(load) * norm(uniform);
  if (size !== 0) lines.add("*DLOAD", `${lines.weighed.get(load)}, GRAV`, size, load, normalize(uniform));
}

/** Whether a step's stress goes into modes, which then feel how its loads change with the motion. */
function stressesModes({ options: { steps } }: DeckDraft, step: Step): boolean {
  return traitsOf(step).hasLoadFactors === true ||
    steps.some((other) => hasStressedModes(other) && other.needs?.includes(step.name));
}

/** Whether it matters to a static step, or to its modes, how a load changes with the motion. */
function feelsMotion(deck: DeckDraft, step: Step): boolean {
  return stressesModes(deck, step) || deck.followsPath(step) && step.kinematics === "finite";
}

/** Nodal forces would lose the softening by spin. */
function writeSpin(load: Load & LoadOf<"acceleration">, lines: StepLoads): void {
  const squared = dot(load.spin!, load.spin!);
  if (squared === 0) return;
  // The acceleration at the origin points away from the nearest point of the axis.
  const onAxis = scale(valueAt(load.value, [0, 0, 0], 0), -1 / squared);
  lines.add("*DLOAD", `${lines.weighed.get(load)}, CENTRIF`, lines.factorOf(load) * squared, load, [
    ...onAxis,
    ...normalize(load.spin!),
  ]);
}

/** An explicit step lumps a body force as it does the mass, which consistent nodal forces would not. */
function writeBodyForce(load: Load & LoadOf<"body">, lines: StepLoads): void {
  const uniform = uniformValue(load);
  if (!uniform || !lines.deck.followsMotion) return writeAsNodalForces(load, lines);
  for (const element of load.elements) {
    const id = lines.deck.model.mesh.elementIds.idOf(element);
    for (const [axis, value] of uniform.entries()) {
      if (value !== 0) lines.add("*DLOAD", `${id}, B${"XYZ"[axis]}`, value, load);
    }
  }
}

function writeAsNodalForces(load: Load, lines: StepLoads): void {
  const { deck, step, constraints } = lines;
  warnOfNodalForces(deck, step, load);
  const forces = new Float64Array(deck.dofs.size);
  addLoad(forces, deck.dofs, load, STATIC_TIME, lines.factorOf(load));
  constraints.transforms.turn(forces);
  forces.forEach((force, unknown) => {
    if (force !== 0 && deck.hasUnknown(unknown)) {
      lines.add("*CLOAD", dataLine(...constraints.address(unknown)), force, load);
    }
  });
}

function uniformValue(load: Load): Vec3 | undefined {
  if (!isForceField(load)) return undefined;
  const components = load.value.map(({ constant }) => constant);
  return components.includes(undefined) ? undefined : components as Vec3;
}

/** Says what a load loses by becoming nodal forces. */
function warnOfNodalForces(deck: DeckDraft, step: Step, load: Load): void {
  if (followsSurface(load) && (step.kinematics === "finite" || stressesModes(deck, step))) {
    deck.warnOnce(
      `The pressure of ${
        describeCondition(load)
      } varies over its faces, so the deck has it as nodal forces, which do ` +
        `not turn with the faces.`,
    );
  }
  if (!actsAlongBeams(deck.model, load)) return;
  if (step.kinematics === "finite" || deck.yields) {
    const cause = step.kinematics === "finite"
      ? "its nodal moments turn with them"
      : "they may yield between the nodes";
    const what = `a load along beams in the step ${quote(step.name)}, since ${cause}`;
    throw inexpressible(what, "Put it on the nodes with load.nodal, or solve it here", load.origin);
  }
  deck.warnOnce(
    `The deck has ${describeCondition(load)} as nodal forces and moments. The nodes move as they do here, but the ` +
      `section forces and stress of the loaded beams differ. Divide those finely to make that small.`,
  );
}

function actsAlongBeams({ mesh, sections }: Model, load: Load): boolean {
  const isBeam = (element: number): boolean => mesh.typeOf(element).family.hasAxis;
  if (isBetweenNodes(load)) return true;
  if (!isForceField(load)) return false;
  const { actsOn } = loadTraitsOf(load);
  if (actsOn === "edges") return placesOf(load)!.some((edge) => isBeam(edgeOf(mesh, edge)!.element));
  return actsOn === "elements" &&
    (placesOf(load)?.some(isBeam) ?? sections.some((section) => familyOf(section).hasAxis));
}
