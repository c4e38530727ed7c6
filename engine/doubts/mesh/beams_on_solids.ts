// Beams that end on, in or beside a solid or a surface, or pass through a solid, without being joined to it.
import { memoized } from "../../base/memo.ts";
import { formatNumber, formatPoint } from "../../base/text.ts";
import { addScaled, distance, subtract, type Vec3 } from "../../base/vec3.ts";
import { sectionAs } from "../../elements/families.ts";
import { locateAmong } from "../../model/locate.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { nodesWithin } from "../../model/node_search.ts";
import { elementsAt, surfaceElements, TOLERANCE } from "../../model/topology.ts";
import { beamElements } from "../../system/beams/beam_of.ts";
import { Hull } from "../hull.ts";
import { AXIS_SHARE, END_SHARE, endsOf, isFreeEnd, lengthOf, radiiOf } from "./beam_reach.ts";
import { isBodyNode, type NodeLinks } from "./joints.ts";
import { type NearBody, solidNear, solidsAround, surfaceNear } from "./near_bodies.ts";
import { andMore, elementAndOrigin, type MeshDoubt } from "./wording.ts";

/** A place at which a beam looks joined to a solid or a surface. */
export interface BeamContact {
  readonly beam: number;
  /** The beam's node there; both of them where the place lies between. */
  readonly nodes: number[];
  readonly point: Vec3;
  /** It is −1 where the node is the body's own. */
  readonly element: number;
  readonly gap: number;
}

function bodyNear(mesh: Mesh, point: Vec3, reach: number): NearBody | undefined {
  return solidNear(mesh, point, reach) ?? surfaceNear(mesh, point, reach);
}

function reachOfEnd(model: Model, beam: number): number {
  return Math.max(END_SHARE * lengthOf(model.mesh, beam), radiiOf(model, beam).outer);
}

function piercing(mesh: Mesh, hull: Hull, beam: number): BeamContact | undefined {
  const [from, to] = endsOf(mesh, beam);
  for (const solid of solidsAround(mesh, mesh.boxOf(mesh.nodesOf(beam)))) {
    hull.moveTo(solid);
    const { enter, leave } = hull.crossing(from, to);
    if (Math.min(leave, 1) <= Math.max(enter, 0)) continue;
    const point = addScaled(from, subtract(to, from), (Math.max(enter, 0) + Math.min(leave, 1)) / 2);
    if (locateAmong(mesh, point, [solid]).length > 0) {
      return { beam, nodes: [...mesh.nodesOf(beam)], point, element: solid, gap: 0 };
    }
  }
}

/** The places at which beams look joined to solids or surfaces. Those at free ends come first. */
export function beamContacts(model: Model): BeamContact[] {
  const { mesh } = model;
  const beams = mesh.derived(beamElements);
  if (beams.length === mesh.elementCount) return [];
  const hull = new Hull(mesh);
  const byNode = new Map<number, BeamContact | undefined>();
  const between: BeamContact[] = [];
  for (const beam of beams) {
    for (const node of mesh.nodesOf(beam).filter((node) => !byNode.has(node))) {
      const point = mesh.position(node);
      const reach = isFreeEnd(mesh, node) ? reachOfEnd(model, beam) : AXIS_SHARE * lengthOf(mesh, beam);
      const near = isBodyNode(mesh, node) ? { element: -1, gap: 0 } : bodyNear(mesh, point, reach);
      byNode.set(node, near && { beam, nodes: [node], point, ...near });
    }
    const through = mesh.nodesOf(beam).some((node) => byNode.get(node)) ? undefined : piercing(mesh, hull, beam);
    if (through) between.push(through);
  }
  const rank = ({ nodes }: BeamContact): number => isFreeEnd(mesh, nodes[0]) ? 0 : 1;
  return [...[...byNode.values()].flatMap((found) => found ?? []).sort((a, b) => rank(a) - rank(b)), ...between];
}

/** One contact for each stretch of beams that runs in or beside bodies and is joined to none. */
function openContacts(model: Model, joints: NodeLinks, contacts: BeamContact[]): BeamContact[] {
  const { mesh } = model;
  const runsBeside = memoized((beam: number) =>
    bodyNear(mesh, mesh.centreOf(mesh.nodesOf(beam)), reachOfEnd(model, beam)) !== undefined
  );
  const seen = new Set<number>();
  return contacts.filter(({ nodes }) => {
    if (nodes.some((node) => seen.has(node) || joints.isOnBody(node))) return false;
    const stretch = new Set(nodes);
    for (const node of stretch) {
      seen.add(node);
      for (const element of elementsAt(mesh, node)) {
        if (!mesh.typeOf(element).family.hasAxis || !runsBeside(element)) continue;
        for (const next of mesh.nodesOf(element)) stretch.add(next);
      }
    }
    const isOnOwnSupport = stretch.size === 1 && joints.isClamped(nodes[0]);
    return !isOnOwnSupport && ![...stretch].some((node) => joints.isOnBody(node));
  });
}

export function beamContactDoubts(model: Model, joints: NodeLinks, contacts: BeamContact[]): MeshDoubt[] {
  const { mesh } = model;
  const open = openContacts(model, joints, contacts);
  return open.slice(0, 1).map(({ beam, nodes, point, element, gap }) => {
    const { kind, family } = mesh.typeOf(element);
    const where = gap > TOLERANCE * lengthOf(mesh, beam) ? `${formatNumber(gap, 3)} from` : "on or in";
    const place = nodes.length > 1
      ? `The beam ${elementAndOrigin(mesh, beam)} passes at ${formatPoint(point)} through`
      : `A beam ${isFreeEnd(mesh, nodes[0]) ? "ends at" : "has"} ${mesh.describeNode(nodes[0])}, ${where}`;
    return {
      finding: `${place} the ${kind} ${elementAndOrigin(mesh, element)}, but is not joined to it.` +
        andMore(open.length, "place"),
      remedy: family.fillsVolume
        ? `Join them with constraint.coupling, on the solid's faces and "at" a node of the beam.`
        : `Give both a node there, or join them with constraint.coupling, on the nodes nearby and "at" a node of the beam.`,
    };
  });
}

/** Beams that lie in a surface and share some of its nodes, but miss others, as a stiffener with other divisions does. */
export function strayStiffenerDoubts(model: Model, joints: NodeLinks): MeshDoubt[] {
  const { mesh } = model;
  if (mesh.derived(surfaceElements).length === 0) return [];
  const strays = mesh.derived(beamElements).flatMap((beam) => {
    const nodes = [...mesh.nodesOf(beam)];
    const [a, b] = nodes.map((node) =>
      [...elementsAt(mesh, node)].filter((element) => mesh.typeOf(element).shape.dimension === 2)
    );
    const isLoose = a.length + b.length > 0 && !a.some((element) => b.includes(element)) &&
      !nodes.some((node) => joints.isTied(node));
    if (!isLoose || sectionAs("beam", model.sections[beam])!.isTruss) return [];
    const reach = AXIS_SHARE * lengthOf(mesh, beam);
    const near = [mesh.centreOf(nodes), ...endsOf(mesh, beam)].map((point) => surfaceNear(mesh, point, reach));
    return near.every((found) => found && found.gap <= reach) ? [{ beam, element: near[0]!.element }] : [];
  });
  return strays.slice(0, 1).map(({ beam, element }) => ({
    finding: `The beam ${elementAndOrigin(mesh, beam)} lies in the surface ${
      elementAndOrigin(mesh, element)
    }, but does not share all the nodes on its way, so the two can part.${andMore(strays.length, "beam")}`,
    remedy: "Give it the divisions of the surface, along a line of its nodes.",
  }));
}

/** A coupling whose `at` misses a beam's end makes a reference node of its own beside it. */
export function missedEndDoubts(model: Model, joints: NodeLinks): MeshDoubt[] {
  const { mesh, referenceNodes } = model;
  const isBare = (node: number): boolean => referenceNodes.has(node) && elementsAt(mesh, node).length === 0;
  if (![...referenceNodes].some(isBare)) return [];
  const misses = mesh.derived(beamElements).flatMap((beam) =>
    [...mesh.nodesOf(beam)].filter((end) => isFreeEnd(mesh, end) && !referenceNodes.has(end)).flatMap((end) => {
      const near = nodesWithin(mesh, mesh.position(end), reachOfEnd(model, beam)).filter(isBare);
      const isLinked = near.some((reference) => joints.direct().of(reference) === joints.direct().of(end));
      return near.length === 0 || isLinked || joints.isOnBody(end) ? [] : [[end, near[0]]];
    })
  );
  return misses.slice(0, 1).map(([end, reference]) => ({
    finding: `A beam ends at ${mesh.describeNode(end)}, ${
      formatNumber(distance(mesh.position(end), mesh.position(reference)), 3)
    } from a coupling's reference ${mesh.describeNode(reference)}, but is not joined to it.${
      andMore(misses.length, "end")
    }`,
    remedy: `Give the coupling the position of the beam's end as its "at".`,
  }));
}
