// Springs and dampers, as elements of one or two nodes.
import { quote } from "../../base/text.ts";
import { cross, norm, perpendiculars } from "../../base/vec3.ts";
import { isAxisymmetric } from "../../elements/families.ts";
import type { Spring } from "../../model/springs.ts";
import { elementsAt } from "../../model/topology.ts";
import { NUMBER_LENGTH } from "../calculix_limits.ts";
import { comment, dataLine, deckNumber, type Lines } from "./cards.ts";
import { type DeckDraft, grouped, inexpressible } from "./deck.ts";
import { orientationOption } from "./orientations.ts";

export function* springCards(deck: DeckDraft): Lines {
  for (
    const spring of deck.structuralSteps.length > 0 || deck.options.steps.length === 0
      ? deck.model.springs.values()
      : []
  ) {
    checkSpring(deck, spring);
    yield comment(`Spring ${quote(spring.name)}`);
    yield* linkCards(deck, spring, "*SPRING", spring.stiffness);
    if (spring.damping.every((constant) => constant === 0)) continue;
    if (spring.isAxial) yield* linkCards(deck, spring, "*DASHPOT", spring.damping);
    else {
      deck.options.warn(
        `CalculiX has dampers only along the line between two nodes, so the deck leaves out the damping of ${
          quote(spring.name)
        }. It acts in none of the deck's steps.`,
      );
    }
  }
}

function checkSpring(deck: DeckDraft, { name, origin, links, stiffness, damping, isGrounded, isAxial }: Spring): void {
  const refuse = (what: string, remedy: string): never => {
    throw inexpressible(what, `${remedy}, or solve it here`, origin);
  };
  const { mesh, sections } = deck.model;
  if (isGrounded && links.some(({ nodes }) => nodes.length > 1)) {
    refuse(`the elastic bed ${quote(name)}`, "Put springs on single nodes");
  }
  if (stiffness.slice(3).some((constant) => constant > 0)) {
    refuse(`the spring ${quote(name)} against rotation`, "Use two springs with a lever between them");
  }
  if (deck.followsMotion && !isAxial && damping.some((constant) => constant > 0)) {
    refuse(
      `the damper ${quote(name)}, which does not act along the line between two nodes`,
      `Give it one number and a "to"`,
    );
  }
  const isOnRing = (node: number): boolean =>
    elementsAt(mesh, node).some((element) => isAxisymmetric(sections[element]));
  if (!links.some(({ nodes }) => nodes.some(isOnRing))) return;
  deck.warnOnce(
    `The deck has the springs on an axisymmetric model for the whole ring, as Abaqus takes them. CalculiX takes them for a sector of 2°: for it, divide their constants by 180.`,
  );
}

/** An element for each link and each of its directions that has a constant. */
function* linkCards(
  deck: DeckDraft,
  { links, isAxial }: Spring,
  keyword: "*SPRING" | "*DASHPOT",
  constants: readonly number[],
): Lines {
  const type = keyword.slice(1) + (isAxial ? "A" : links[0].nodes.length);
  for (const [k, constant] of constants.slice(0, 3).entries()) {
    if (constant === 0) continue;
    for (const alike of grouped(links, ({ axes }) => isAxial ? "" : axes[k].join()).values()) {
      const [{ nodes, axes: { [k]: axis } }] = alike;
      const set = deck.names.take("Spring");
      yield `*ELEMENT, TYPE=${type}, ELSET=${set}`;
      for (const link of alike) yield dataLine(deck.newElementId(), ...link.nodes.map((node) => deck.nodeId(node)));
      const global = axis.findIndex((component) => Math.abs(component) === norm(axis));
      const [across] = perpendiculars(axis);
      const own = isAxial || global >= 0 ? undefined : { axes: [axis, across, cross(axis, across)] };
      yield `${keyword}, ELSET=${set}${yield* orientationOption(deck, own)}`;
      yield isAxial ? "" : dataLine(...nodes.map(() => Math.max(global, 0) + 1));
      yield realNumber(constant);
    }
  }
}

/** CalculiX tells the constant from a degree of freedom by its decimal point. */
function realNumber(value: number): string {
  const text = deckNumber(value);
  return text.includes(".")
    ? text
    : text.length < NUMBER_LENGTH
    ? text.replace(/(?=e)|$/, ".")
    : value.toExponential(13);
}
