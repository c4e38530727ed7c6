// What a tie leaves out. It is no fault that `on` is larger than `to`. It may be one where the two lie opposite each other a little
// too far apart, or where a whole piece of `on` finds nothing.
import { Groups } from "../../../base/groups.ts";
import { formatNumber, plural } from "../../../base/text.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { holds } from "../../../model/selection.ts";
import type { TieSides } from "../../../model/tie.ts";
import { edgeOf, endsOfEdge, faceOf } from "../../../model/topology.ts";
import type { TieReach } from "./patch.ts";
import { nodesOfSide, nodesOfTie, searchTie } from "./seams.ts";

/** Sides count as opposite each other within this many default gaps. Whole parts have many faces that are not meant, and get fewer. */
const NEAR = { faces: 10, parts: 3 };

function withoutFound(sides: TieSides, found: TieSides): TieSides {
  const left = (all: readonly number[], taken: readonly number[]): number[] => {
    const known = new Set(taken);
    return all.filter((item) => !known.has(item));
  };
  return {
    ...sides,
    on: left(sides.on, found.on),
    onEdges: left(sides.onEdges, found.onEdges),
    onNodes: left(sides.onNodes, found.onNodes),
  };
}

function nodesOn(mesh: Mesh, { on, onEdges, onNodes }: TieSides): readonly number[] {
  return nodesOfSide(mesh, on, onEdges, onNodes);
}

export function untiedWarnings(mesh: Mesh, sides: TieSides, found: TieSides, areParts: boolean): string[] {
  const tied = nodesOn(mesh, found);
  const untied = nodesOn(mesh, sides).filter((node) => !holds(tied, node));
  if (untied.length === 0) return [];
  const left = withoutFound(sides, found);
  const joined = nodesOfTie(mesh, found);
  const isLeft = (key: number): boolean => endsOfEdge(key).every((node) => !holds(joined, node));
  const hasWalls = sides.onEdges.length > 0 && sides.on.length > 0;
  // Between whole parts, a given gap is how a clearance is kept open.
  const factor = areParts && sides.gap !== undefined ? 0 : areParts || hasWalls ? NEAR.parts : NEAR.faces;
  const otherwise = areParts ? " If that is a clearance, give a much smaller one." : "";
  const wider = searchTie(
    mesh,
    {
      ...left,
      onEdges: left.onEdges.filter(isLeft),
      toEdges: sides.toEdges.filter(isLeft),
    },
    (suitable) => Math.max(factor * suitable, NEAR.parts * (sides.gap ?? 0)),
  );
  const missed = nodesOn(mesh, wider.found).filter((node) => !holds(tied, node));

  const pieces = new Groups(mesh.nodeCount);
  for (const face of sides.on) pieces.uniteAll(faceOf(mesh, face).nodes);
  for (const key of sides.onEdges) pieces.uniteAll(edgeOf(mesh, key)!.nodes);
  const held = new Set(tied.map((node) => pieces.of(node)));
  const loose = untied.filter((node) => !held.has(pieces.of(node)) && !holds(missed, node));
  const start = (nodes: readonly number[]): string =>
    `The tie leaves ${plural(nodes.length, "node")} of "on" untied, such as ${mesh.describeNode(nodes[0])}`;
  return [
    ...missed.length > 0
      ? [`${start(missed)}, where "to" lies opposite but too far away. To tie them, give a larger "gap".${otherwise}`]
      : [],
    ...loose.length > 0 ? [`${start(loose)}, in pieces that meet nothing of "to". Check both selectors.`] : [],
  ];
}

/** The message for a tie that finds nothing. It names a gap that would do, if a few faces' width does. */
export function nothingTied(mesh: Mesh, sides: TieSides): string {
  const joins = (reach: TieReach): boolean => searchTie(mesh, sides, reach).seams.length > 0;
  let gap = 0;
  const isNear = joins((suitable) => {
    gap = Math.max(gap, 2 * NEAR.faces * suitable);
    return 2 * NEAR.faces * suitable;
  });
  if (!isNear) {
    return `The tie joins nothing, since nothing of "on" lies near "to" and faces it. Check both selectors, or give a "gap".`;
  }
  while (gap > (sides.gap ?? 0) && joins(() => gap / 2)) gap /= 2;
  return `The tie joins nothing, since "on" and "to" are too far apart. A "gap" of ${
    formatNumber(1.05 * gap, 2)
  } would reach across.`;
}
