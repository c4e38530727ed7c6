// The parts that the page can hide.
import { Groups } from "../../base/groups.ts";
import type { Model } from "../../model/model.ts";
import { holds } from "../../model/selection.ts";

export interface ShownPart {
  readonly name: string;
  readonly elements: readonly number[];
}

/** Of more loose bodies than this, those that share a name are hidden together. */
const MOST_BODIES = 40;

/** The name of the smallest set that holds all of some elements, if any holds less than the whole mesh. */
function namerOf({ sets, mesh }: Model): (elements: readonly number[]) => string | undefined {
  const sized = sets.names().map((name) => ({ name, held: sets.get(name)("elements") }))
    .filter(({ held }) => held.length < mesh.elementCount)
    .sort((a, b) => a.held.length - b.held.length);
  return (elements) =>
    sized.find(({ held }) => held.length >= elements.length && elements.every((element) => holds(held, element)))?.name;
}

/** The meshed parts, and then the connected bodies among the other elements. */
export function shownParts(model: Model): ShownPart[] {
  const { mesh, parts } = model;
  const named = parts.map(({ name, body, fused, selection }) => ({
    name: fused ? body : name,
    elements: selection("elements"),
  }));
  const taken = new Set(named.flatMap(({ elements }) => elements));
  const others = [...mesh.typeCodes.keys()].filter((element) => !taken.has(element));
  const groups = new Groups(mesh.nodeCount);
  for (const element of others) groups.uniteAll(mesh.nodesOf(element));
  const bodies = [...Map.groupBy(others, (element) => groups.of(mesh.nodesOf(element)[0])).values()];
  const nameOf = named.length + bodies.length > 1 ? namerOf(model) : (): undefined => undefined;
  const all = [
    ...named,
    ...bodies.map((elements) => ({ name: nameOf(elements) ?? blockPartOf(model, elements[0]) ?? "body", elements })),
  ];
  return [...Map.groupBy(all.filter(({ elements }) => elements.length > 0), ({ name }) => name)].flatMap(
    ([name, alike]) => {
      if (alike.length === 1 || bodies.length > MOST_BODIES) {
        return {
          name,
          elements: alike.flatMap(({ elements }) => elements),
        };
      }
      return alike.map(({ elements }, k) => ({ name: `${name} ${k + 1}`, elements }));
    },
  );
}

function blockPartOf({ partMembers }: Model, element: number): string | undefined {
  return partMembers.find(({ selection }) => holds(selection("elements"), element))?.part;
}
