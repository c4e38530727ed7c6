import { valueAt } from "../../base/field.ts";
import { quote } from "../../base/text.ts";
import { addAt } from "../../base/vec3.ts";
import { actingIn, type Step } from "../../model/conditions.ts";
import { solves, traitsOf } from "../../model/step_kinds.ts";
import { TEMPERATURE_DOF } from "../deck_elements.ts";
import { comment, dataLine, type Lines, NameStock } from "./cards.ts";
import type { DeckConstraints } from "./constraints.ts";
import type { DeckContacts } from "./contacts.ts";
import { amplitudeCards, type DeckDraft } from "./deck.ts";
import { constantCards } from "./heat.ts";
import { DeckLoads } from "./loads.ts";
import { nodeSet } from "./mesh.ts";
import { timePointCards } from "./nonlinear.ts";
import { energyRequest, STEADY_HEAT, writerOf } from "./step_kinds.ts";
import type { DeckTemperatures } from "./temperatures.ts";

/** The steps, after the amplitudes, initial values and sets that they use. */
export function* stepCards(
  deck: DeckDraft,
  constraints: DeckConstraints,
  temperatures: DeckTemperatures,
  contacts: DeckContacts,
): Lines {
  const { steps, printed } = deck.options;
  const names = new NameStock();
  const printedSet = printed && deck.names.take("Printed");
  if (printed) yield* nodeSet(deck, printedSet!, printed);
  for (const amplitude of deck.amplitudes.values()) yield* amplitudeCards(amplitude);
  yield* timePointCards(deck);
  const loads = new DeckLoads(deck, constraints);
  yield* loads.setCards();
  if (deck.followsMotion) yield* initialVelocities(deck, constraints, steps[0]);
  yield* constantCards(deck);
  yield* temperatures.initialCards();
  for (const [k, step] of steps.entries()) {
    const start = temperatures.startOf(step);
    if (start) yield* startingStep(deck, names.take(`${step.name}_start`), start, loads.clearingCards(step));
    yield comment(`Step ${quote(step.name)}`);
    const writer = writerOf(step);
    yield* writer.procedureCards(step, deck, `*STEP, NAME=${names.take(step.name)}`, constraints);
    yield* contacts.stepCards(step);
    yield* constraints.boundaryCards(step, start ? undefined : steps[k - 1]);
    if (traitsOf(step).takes.includes("load")) yield* loads.stepCards(step);
    yield* constraints.bolts.forceCards(step);
    yield* temperatures.stepCards(step);
    // Under *TRANSFORM, CalculiX would print along the nodes' own axes.
    const isTurned = printedSet && !constraints.transforms.isEmpty && solves(step, "structure");
    yield* writer.outputCards(deck, isTurned ? `${printedSet}, GLOBAL=YES` : printedSet, deck.timePoints.get(step));
    yield "*END STEP";
  }
}

/** A steady step that fixes every node. It is how a deck gives a transient step initial temperatures of its own. */
function* startingStep(deck: DeckDraft, name: string, temperatures: Float64Array, clearingCards: Lines): Lines {
  yield comment("The initial temperatures of the next step");
  yield* [`*STEP, NAME=${name}`, ...STEADY_HEAT, "*BOUNDARY, OP=NEW"];
  for (const [node, value] of temperatures.entries()) {
    if (!Number.isNaN(value)) yield dataLine(deck.nodeId(node), TEMPERATURE_DOF, TEMPERATURE_DOF, value);
  }
  yield* clearingCards;
  yield* energyRequest(deck);
  yield "*END STEP";
}

function* initialVelocities({ model, dofs }: DeckDraft, constraints: DeckConstraints, step: Step): Lines {
  const v = new Float64Array(dofs.size);
  for (const { nodes, velocity, angularVelocity } of actingIn(model.initialVelocities, step)) {
    for (const node of nodes.filter((node) => dofs.attached[node])) {
      const position = model.mesh.position(node);
      const rotations = dofs.blockOf(node, "rotation");
      addAt(v, node, valueAt(velocity, position, 0), 1);
      if (angularVelocity && rotations >= 0) addAt(v, rotations, valueAt(angularVelocity, position, 0), 1);
    }
  }
  const moving = [...v.keys()].filter((unknown) => v[unknown] !== 0 && !constraints.isPrescribed(step, unknown));
  if (moving.length > 0) yield "*INITIAL CONDITIONS, TYPE=VELOCITY";
  for (const unknown of moving) yield dataLine(...constraints.address(unknown), v[unknown]);
}
