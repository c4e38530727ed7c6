// Which elements lie on each side of a cut. It is worked out for the solve, since nodes may be merged after load.bolt.
import { InputError } from "../../base/errors.ts";
import { Groups } from "../../base/groups.ts";
import { quote } from "../../base/text.ts";
import { dot, subtract } from "../../base/vec3.ts";
import type { Mesh } from "../mesh.ts";
import { holds } from "../selection.ts";
import { elementOfFace, elementsAt, faceOf, faceTwins, Tolerances } from "../topology.ts";
import type { Bolt } from "./bolt.ts";
import { cutEndOf } from "./cut.ts";
import { facesOfElements } from "./shank.ts";

export interface CutSides {
  /** The nodes of the cut, ascending. */
  readonly nodes: readonly number[];
  /** For each of those, its elements beyond the cut. */
  readonly beyond: readonly (readonly number[])[];
  /** The elements at those nodes that lie before the cut, and carry on the shank. */
  readonly before: readonly number[];
  /** How many pieces the cut has, which share no node. */
  readonly pieces: number;
}

const finderOf = new WeakMap<Bolt, (mesh: Mesh) => CutSides>();

export function sidesOf(mesh: Mesh, bolt: Bolt): CutSides {
  if (!finderOf.has(bolt)) {
    finderOf.set(bolt, (own) => bolt.beam === undefined ? ofFaces(own, bolt) : ofBeam(own, bolt));
  }
  return mesh.derived(finderOf.get(bolt)!);
}

function ofBeam(mesh: Mesh, bolt: Bolt): CutSides {
  const node = mesh.nodesOf(bolt.beam!)[cutEndOf(mesh, bolt)];
  const before = [...elementsAt(mesh, node)].filter((element) => element !== bolt.beam && holds(bolt.shank, element));
  return { nodes: [node], beyond: [[bolt.beam!]], before, pieces: 1 };
}

/** Round each node, the elements of one side are those that can be reached through faces without crossing the cut. */
function ofFaces(mesh: Mesh, bolt: Bolt): CutSides {
  const twins = mesh.derived(faceTwins);
  const isCut = new Set(bolt.faces.flatMap((face) => [face, twins[face]]));
  const facesAt = new Map<number, number[]>();
  for (const face of bolt.faces) {
    for (const node of faceOf(mesh, face).nodes) facesAt.get(node)?.push(face) ?? facesAt.set(node, [face]);
  }
  const refuse = (cause: string, remedy: string): never => {
    throw new InputError(`The cut of the bolt ${quote(bolt.name)} ${cause}. ${remedy}.`, bolt.origin);
  };
  const before = new Set<number>();
  const nodes = [...facesAt.keys()].sort((a, b) => a - b);
  const beyond = nodes.map((node) => {
    const round = [...elementsAt(mesh, node)];
    const reachedFrom = (faces: number[]): Set<number> => {
      const reached = new Set(faces.filter((face) => face >= 0).map(elementOfFace));
      for (const element of reached) {
        for (const face of facesOfElements(mesh, [element]).filter((face) => twins[face] >= 0 && !isCut.has(face))) {
          if (round.includes(elementOfFace(twins[face]))) reached.add(elementOfFace(twins[face]));
        }
      }
      return reached;
    };
    const own = reachedFrom(facesAt.get(node)!);
    const others = reachedFrom(facesAt.get(node)!.map((face) => twins[face]));
    const bridge = round.find((element) =>
      own.has(element)
        ? others.has(element)
        : others.size > 0 && !others.has(element) && crosses(mesh, element, node, bolt)
    );
    if (bridge !== undefined) {
      refuse(
        `does not part the mesh at ${mesh.describeNode(node)}, where other elements join its sides`,
        `Pick the whole width of the shank, and give a "plane" where it shares no nodes with its hole`,
      );
    }
    for (const element of others) before.add(element);
    return [...own];
  });
  const pieces = pieceCount(facesAt, bolt.faces);
  if (bolt.isFound && pieces > 1) {
    refuse(
      "falls into several pieces",
      `Give each bolt its own load.bolt, or join the parts of this one with mesh.merge`,
    );
  }
  return { nodes, beyond, before: [...before].sort((a, b) => a - b), pieces };
}

/** Whether a skin or a beam at a node of the cut is also joined to the shank elsewhere, and so would carry load past it. */
function crosses(mesh: Mesh, element: number, node: number, { shank, axis }: Bolt): boolean {
  return mesh.nodesOf(element).some((other) =>
    dot(subtract(mesh.position(other), mesh.position(node)), axis) > mesh.indexed(Tolerances).at(node) &&
    elementsAt(mesh, other).some((own) => holds(shank, own))
  );
}

function pieceCount(facesAt: ReadonlyMap<number, number[]>, faces: readonly number[]): number {
  const placeOf = new Map(faces.map((face, place) => [face, place]));
  const groups = new Groups(faces.length);
  for (const own of facesAt.values()) groups.uniteAll(own.map((face) => placeOf.get(face)!));
  return faces.filter((_, place) => groups.of(place) === place).length;
}
