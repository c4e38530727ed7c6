// Bolts, as pre-tension sections. The first degree of freedom of a section's own node is its shortening.
import { quote } from "../../base/text.ts";
import { normalize, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import { amplitudeAt } from "../../model/amplitude.ts";
import type { Bolt } from "../../model/bolts/bolt.ts";
import { chainBackFrom, takesBolts, type Tightening, tighteningsIn } from "../../model/bolts/tightening.ts";
import type { Step } from "../../model/conditions.ts";
import type { Mesh } from "../../model/mesh.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import { comment, dataLine, type Lines, note } from "./cards.ts";
import { type DeckDraft, inexpressible } from "./deck.ts";
import { surface } from "./mesh.ts";

/** A keyword's parameters, and its data line. */
type OptionLine = [option: string, line: string];

export class DeckBolts {
  /** The id of each bolt's node. */
  readonly #nodes: Map<Bolt, number>;

  constructor(private readonly deck: DeckDraft) {
    this.#nodes = new Map(deck.bolts.map((bolt) => [bolt, deck.newNodeId()]));
  }

  *modelCards(): Lines {
    const { deck, deck: { model: { mesh } } } = this;
    for (const [bolt, id] of this.#nodes) {
      const [name, cut] = ["", "_cut"].map((suffix) => deck.names.take(bolt.name + suffix));
      yield* [comment(`Bolt ${quote(bolt.name)}`), "*NODE", dataLine(id, 0, 0, 0)];
      if (bolt.beam === undefined) yield* surface(deck, cut, bolt.faces);
      else {
        deck.options.warn(
          `Only Abaqus can read the bolt ${
            quote(bolt.name)
          } as it is meant. CalculiX puts a rigid link in place of its beam.`,
        );
      }
      const place = bolt.beam === undefined ? `SURFACE=${cut}` : `ELEMENT=${mesh.elementIds.idOf(bolt.beam)}`;
      yield* [note({ NAME: name }), `*PRE-TENSION SECTION, ${place}, NODE=${id}`, dataLine(...normalOf(mesh, bolt))];
    }
  }

  /** By the id of its node, the *BOUNDARY of each bolt that has no force in a step. */
  boundaryLines(step: Step): Map<number, OptionLine> {
    const { deck } = this;
    return new Map([...this.#nodes].flatMap(([bolt, id]): [number, OptionLine][] => {
      const own = this.#tightening(bolt, step);
      if (own?.force !== undefined) return [];
      if (own) return [[id, [deck.amplitudeOption(step, own.amplitude), dataLine(id, 1, 1, this.#valueOf(own, step))]]];
      return [[id, [this.#isHeld(bolt, step) ? ", FIXED" : "", dataLine(id, 1, 1)]]];
    }));
  }

  /** They follow the step's other loads, which have dropped those of the step before. */
  *forceCards(step: Step): Lines {
    for (const [bolt, id] of this.#nodes) {
      const own = this.#tightening(bolt, step);
      if (own?.force === undefined) continue;
      yield* [`*CLOAD${this.deck.amplitudeOption(step, own.amplitude)}`, dataLine(id, 1, this.#valueOf(own, step))];
    }
  }

  #tightening(bolt: Bolt, step: Step): Tightening | undefined {
    return tighteningsIn(this.deck.model, step).findLast((own) => own.bolt === bolt);
  }

  #valueOf({ force, shortening, amplitude }: Tightening, step: Step): number {
    return (force ?? shortening!) * (this.deck.keepsAmplitudes(step) ? 1 : amplitudeAt(amplitude, STATIC_TIME));
  }

  /** Whether an earlier step has changed the bolt's length. In a deck, that length comes from the step just before. */
  #isHeld(bolt: Bolt, step: Step): boolean {
    const { model, structuralSteps } = this.deck;
    const [, before, ...rest] = takesBolts(step) ? chainBackFrom(model, step) : [];
    if (!before || ![before, ...rest].some((own) => this.#tightening(bolt, own))) return false;
    if (structuralSteps[structuralSteps.indexOf(step) - 1] === before) return true;
    throw inexpressible(
      `the step ${quote(step.name)} anywhere but right after ${quote(before.name)}, whose bolts it holds`,
      `List them in that order, with "steps" in model.export`,
    );
  }
}

/** It points out of the elements of the cut, or from the first node of the beam to its second. */
function normalOf(mesh: Mesh, { beam, axis }: Bolt): Vec3 {
  if (beam === undefined) return scale(axis, -1);
  const [start, end] = mesh.nodesOf(beam);
  return normalize(subtract(mesh.position(end), mesh.position(start)));
}
