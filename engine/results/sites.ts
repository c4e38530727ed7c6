// Finds the place in the mesh that a probe or a record reads.
import { InputError } from "../base/errors.ts";
import { formatNumber, formatPoint, quote } from "../base/text.ts";
import { distance, type Vec3 } from "../base/vec3.ts";
import { materialsOf } from "../elements/families.ts";
import type { Material } from "../materials/material.ts";
import { couplingsOf } from "../model/constraint_kinds.ts";
import { distanceToFace } from "../model/distance.ts";
import { locate } from "../model/locate.ts";
import { locateOnSurface, nearestOn } from "../model/locate_on_surface.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { nearestNode, nodesAt } from "../model/node_search.ts";
import { elementsTouching, holds } from "../model/selection.ts";
import { nodesOfSprings } from "../model/springs.ts";
import { boundaryFaces, FACE_STRIDE, surfaceElements, wallElements } from "../model/topology.ts";
import { beamElements } from "../system/beams/beam_of.ts";
import { nearestStation, type Station, stationsAt, stationsAtNode } from "./beams.ts";

/** A place in the mesh: the nodes that its values are interpolated from, and their weights. */
export interface Site {
  readonly position: Vec3;
  readonly nodes: readonly number[];
  readonly weights: ArrayLike<number>;
  /** The solid material whose stress is read, if there is one. */
  readonly material?: Material;
  /** The solids and surfaces of that material which hold the place. The first is the one that is read. */
  readonly solids?: readonly number[];
  /** True where another material meets it and none was asked for. */
  readonly isAmbiguous: boolean;
  /** The beams there, whose stress is read where no solid's is. */
  readonly stations?: Station[];
  /** In a model with contacts: the place in each element that holds it. Those of `solids` come first. */
  readonly holders?: readonly Pick<Site, "nodes" | "weights">[];
}

type Side = Pick<Site, "material" | "isAmbiguous"> & { solids: number[] };

/** Picks the solids of the wanted material, or else of the one defined first. */
function chooseSide(
  model: Model,
  holders: number[],
  position: Vec3,
  wanted?: Material,
  within?: readonly number[],
): Side {
  const preferred = within ? holders.filter((element) => holds(within, element)) : [];
  const solids = inOrderOfReading(model, preferred.length > 0 ? preferred : holders);
  const materialOf = (element: number): Material =>
    wanted && materialsOf(model.sections[element]).includes(wanted) ? wanted : model.sections[element].material;
  const present = new Set(solids.map(materialOf));
  const material = wanted ?? model.materials.values().find((candidate) => present.has(candidate));
  if (wanted && !present.has(wanted)) {
    const there = [...present].map(({ name }) => quote(name)).join(" and ") || "no solid";
    throw new InputError(
      `There is no ${quote(wanted.name)} at ${formatPoint(position)}, but ${there}. Check the material.`,
    );
  }
  return {
    material,
    solids: solids.filter((element) => materialOf(element) === material),
    isAmbiguous: !wanted && present.size > 1,
  };
}

/**
 * Solids come first. Walls follow in the order in which they were made, which no renumbering changes. In a model with
 * contacts solids have that order too, but the elements with a face in a contact's `on` come before their like.
 */
function inOrderOfReading({ mesh, contacts }: Model, elements: number[]): number[] {
  const isWall = (element: number): number => +mesh.typeOf(element).family.isWall;
  if (contacts.size === 0 && !elements.some(isWall)) return elements;
  const order = mesh.derived(creationOrderOf);
  const isPressed = (element: number): number =>
    +contacts.values().some(({ on }) =>
      Array.from({ length: FACE_STRIDE }).some((_, face) => holds(on, FACE_STRIDE * element + face))
    );
  return elements.toSorted((a, b) =>
    isWall(a) - isWall(b) || isPressed(b) - isPressed(a) || (contacts.size > 0 || isWall(a) ? order[a] - order[b] : 0)
  );
}

function creationOrderOf(mesh: Mesh): Int32Array {
  return mesh.creationOrder();
}

/** Where several elements hold the node, those `within` a selection are preferred. */
export function siteOfNode(model: Model, node: number, wanted?: Material, within?: readonly number[]): Site {
  const { mesh } = model;
  const position = mesh.position(node);
  const elements = elementsTouching(mesh, [node]);
  if (elements.length === 0 && !isHeldAlone(model, node)) {
    throw new InputError(`No element holds ${mesh.describeNode(node)}, so it has no results. Pick nodes of the mesh.`);
  }
  const solids = elements.filter((element) => !mesh.typeOf(element).family.hasAxis);
  const stations = stationsAtNode(mesh, node).filter(({ element }) => isOf(model, element, wanted));
  if (solids.length === 0 && stations.length > 0) {
    return { position, nodes: [node], weights: [1], isAmbiguous: false, stations };
  }
  return { position, nodes: [node], weights: [1], ...chooseSide(model, solids, position, wanted, within) };
}

function isOf({ sections }: Model, element: number, wanted?: Material): boolean {
  return !wanted || sections[element].material === wanted;
}

/** Whether a mass, a spring or a coupling holds a node that no element does. */
function isHeldAlone({ referenceNodes, pointMasses, constraints, springs }: Model, node: number): boolean {
  return nodesOfSprings(springs.values()).includes(node) || referenceNodes.has(node) ||
    pointMasses.some((mass) => mass.node === node) ||
    couplingsOf(constraints).some(({ nodes }) => nodes.includes(node));
}

function siteInBeam(model: Model, position: Vec3, wanted?: Material): Site {
  const station = stationsAt(model, position).find(({ element }) => isOf(model, element, wanted));
  if (!station) throw outside(model, position);
  const { element, fraction } = station;
  const nodes = [...model.mesh.nodesOf(element)];
  return { position, nodes, weights: [1 - fraction, fraction], isAmbiguous: false, stations: [station] };
}

export function siteOfPoint(model: Model, position: Vec3, wanted?: Material, within?: readonly number[]): Site {
  const { mesh } = model;
  const locations = [...locate(mesh, position), ...locateOnSurface(mesh, position)];
  if (locations.length === 0) {
    const [node] = nodesAt(mesh, position);
    return node === undefined ? siteInBeam(model, position, wanted) : siteOfNode(model, node, wanted, within);
  }
  const side = chooseSide(model, locations.map((location) => location.element), position, wanted, within);
  const placeIn = (element: number): Pick<Site, "nodes" | "weights"> => {
    const { natural } = locations.find((location) => location.element === element)!;
    return { nodes: [...mesh.nodesOf(element)], weights: mesh.typeOf(element).shape.values(natural) };
  };
  const site = { position, ...placeIn(side.solids[0]), ...side };
  if (model.contacts.size === 0) return site;
  const all = new Set([...side.solids, ...inOrderOfReading(model, locations.map(({ element }) => element))]);
  return { ...site, holders: [...all].map(placeIn) };
}

function outside({ mesh }: Model, point: Vec3): InputError {
  const toNodeOrBeam = mesh.derived(beamElements).reduce(
    (least, beam) => Math.min(least, nearestStation(mesh, beam, point).gap),
    distance(point, mesh.position(nearestNode(mesh, point))),
  );
  const surfaces = mesh.derived(surfaceElements);
  const toSurface = surfaces.reduce(
    (least, element) => Math.min(least, nearestOn(mesh, element, point).gap),
    toNodeOrBeam,
  );
  const gap = [...mesh.derived(boundaryFaces)].reduce(
    (least, face) => Math.min(least, distanceToFace(mesh, face, point)),
    toSurface,
  );
  return new InputError(
    `The point ${formatPoint(point)} is outside the mesh, at a distance of ${formatNumber(gap, 4)}. ` +
      `Give a point of the undeformed model, in its units.` +
      (mesh.derived(wallElements).length > 0
        ? ` In a shell, give one on the surface of its nodes, and pick a "side".`
        : ""),
  );
}
