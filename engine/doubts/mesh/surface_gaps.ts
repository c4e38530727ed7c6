// Free edges of surfaces that lie on another surface or on a solid, and are not joined to it.
import { boxAround, touching, widened } from "../../base/box_tree.ts";
import { Groups } from "../../base/groups.ts";
import { lazy } from "../../base/memo.ts";
import { formatNumber, formatPoint } from "../../base/text.ts";
import { cross, distance, dot, norm, normalize, subtract, type Vec3 } from "../../base/vec3.ts";
import { distanceToSegment } from "../../model/distance.ts";
import { cellOf, faceNormal, pointOn } from "../../model/integration.ts";
import { elementsAround } from "../../model/locate.ts";
import { nearestOn } from "../../model/locate_on_surface.ts";
import type { Mesh } from "../../model/mesh.ts";
import { elementsTouching } from "../../model/selection.ts";
import { edgeKey, isSolidNode, solidElements } from "../../model/topology.ts";
import { FOLD_SINE } from "../../model/wall_joints.ts";
import { elementOfEdge, freeEdges, nodesOfEdge } from "../surface_edges.ts";
import type { Coincidence } from "./coincident.ts";
import type { NodeLinks } from "./joints.ts";
import { greatestHalfThickness, halfThickness, solidNear } from "./near_bodies.ts";
import { BETWEEN_PARTS, nodesByPart, touchingShare } from "./nearness.ts";
import { unmergedDoubts } from "./solid_doubts.ts";
import { andMore, elementAndOrigin, type MeshDoubt } from "./wording.ts";

/** A wall reaches no further than this many lengths of an edge, however thick it is. */
const FURTHEST = 2;

/** An edge runs along a wall if the sine between them is under this. */
const ALONG = 0.1;

/** A place on a free edge, and the element that it touches. */
interface EdgeContact {
  readonly edge: number;
  /** The node there; both corners at the middle of an edge that has none. */
  readonly nodes: number[];
  readonly point: Vec3;
  readonly other: number;
  readonly gap: number;
  /** Whether the gap is too wide to be a flaw of the meshing, and lies within the other's thickness. */
  readonly stopsShort: boolean;
}

/** The least distance from a corner of a surface element to the next edge but one. */
function widthOf(mesh: Mesh, element: number): number {
  const corners = [...new Set(mesh.nodesOf(element).subarray(0, mesh.typeOf(element).shape.cornerCount))].map((node) =>
    mesh.position(node)
  );
  const at = (k: number): Vec3 => corners[k % corners.length];
  return Math.min(...corners.map((corner, k) => distanceToSegment(corner, at(k + 1), at(k + 2))));
}

function contactAt(mesh: Mesh, edge: number, nodes: number[]): EdgeContact | undefined {
  const own = elementOfEdge(edge);
  const ownNodes = mesh.nodesOf(own);
  const point = mesh.centreOf(nodes);
  const width = widthOf(mesh, own);
  const reach = Math.max(BETWEEN_PARTS * width, Math.min(mesh.derived(greatestHalfThickness), FURTHEST * width));
  const neighbours = lazy(() => elementsTouching(mesh, nodesAround(mesh, own)));
  let nearest: EdgeContact | undefined;
  for (const other of elementsAround(mesh, boxAround(point, reach))) {
    const others = mesh.nodesOf(other);
    if (mesh.typeOf(other).shape.dimension !== 2 || nodes.every((node) => others.includes(node))) continue;
    const box = widened(mesh.boxOf(others), reach + (mesh.typeOf(other).shape.order - 1) * width / 10);
    if (!touching(box)(boxAround(point), 0)) continue;
    const { gap, natural } = nearestOn(mesh, other, point);
    if (gap > reach || nearest && nearest.gap <= gap) continue;
    const touches = gap <= mesh.derived(touchingShare)(ownNodes[0], others[0]) * Math.min(width, widthOf(mesh, other));
    // An edge stops short of a wall that it faces and runs along, and that is no near neighbour round a fold.
    const faces = (): boolean => {
      const cell = cellOf(mesh, "elements", other);
      const normal = faceNormal(mesh, cell, natural);
      const isOver = Math.abs(dot(subtract(point, pointOn(mesh, cell, natural)), normal)) > 0.99 * gap;
      const [from, to] = nodesOfEdge(mesh, edge).map((node) => mesh.position(node));
      const runsAlong = Math.abs(dot(normalize(subtract(to, from)), normal)) < ALONG;
      return isOver && runsAlong && norm(cross(normal, faceNormal(mesh, cellOf(mesh, "elements", own)))) > FOLD_SINE &&
        !neighbours().includes(other);
    };
    if (touches || gap <= halfThickness(mesh, other) && faces()) {
      nearest = { edge, nodes, point, other, gap, stopsShort: !touches };
    }
  }
  if (nearest || mesh.derived(solidElements).length === 0 || nodes.every((node) => isSolidNode(mesh, node))) {
    return nearest;
  }
  const near = solidNear(mesh, point, BETWEEN_PARTS * width);
  return near && { edge, nodes, point, other: near.element, gap: near.gap, stopsShort: false };
}

/** The nodes that lie within `FURTHEST` rings of elements round an element. */
function nodesAround(mesh: Mesh, element: number): number[] {
  let nodes = [...mesh.nodesOf(element)];
  for (let ring = 0; ring < FURTHEST; ring++) {
    nodes = elementsTouching(mesh, nodes).flatMap((next) => [...mesh.nodesOf(next)]);
  }
  return nodes;
}

/** The contacts, in seams: those that share the nodes of their edges or of what they touch. */
export function surfaceSeams(mesh: Mesh): EdgeContact[][] {
  const edges = mesh.derived(freeEdges);
  if (edges.length === 0) return [];

  const seen = new Set<number>();
  const contacts = edges.flatMap((edge) => {
    const nodes = nodesOfEdge(mesh, edge);
    const places = [
      ...nodes.filter((node) => !seen.has(node)).map((node) => [node]),
      ...nodes.length === 2 ? [nodes] : [],
    ];
    for (const node of nodes) seen.add(node);
    return places.flatMap((place) => contactAt(mesh, edge, place) ?? []);
  });
  const groups = new Groups(mesh.nodeCount);
  for (const { edge, other } of contacts) groups.uniteAll([...nodesOfEdge(mesh, edge), ...mesh.nodesOf(other)]);
  return [...Map.groupBy(contacts, ({ nodes }) => groups.of(nodes[0])).values()];
}

/** A seam is meant if the user has tied it anywhere or given it a contact, or has clamped all of it. Nodes that its sides share are no tie. */
function isMeant(mesh: Mesh, seam: EdgeContact[], joints: NodeLinks): boolean {
  const groups = joints.throughBeams();
  const isTied = ({ nodes, other }: EdgeContact): boolean => {
    const others = mesh.nodesOf(other);
    return nodes.some((a) => !others.includes(a) && others.some((b) => groups.of(a) === groups.of(b))) ||
      joints.mayPress(nodes, [...others]);
  };
  return seam.some(isTied) || seam.every(({ nodes }) => nodes.every((node) => joints.isClamped(node)));
}

/** A seam between more than two parts may be joined between only some of them. Parts that meet at one point are left out. */
function openPieces(mesh: Mesh, seam: EdgeContact[], joints: NodeLinks): EdgeContact[][] {
  if (!isMeant(mesh, seam, joints)) return [seam];
  const parts = mesh.derived(nodesByPart);
  const pieces = Map.groupBy(
    seam,
    ({ nodes, other }) => [nodes[0], mesh.nodesOf(other)[0]].map((node) => parts.of(node)).sort().join(),
  );
  if (pieces.size === 1) return [];
  // Where three walls meet along a line, an edge that is tied to one of the others may lie nearest to the third.
  const isHeld = ({ nodes }: EdgeContact): boolean =>
    nodes.every((node) => joints.isTied(node) || joints.isClamped(node));
  return [...pieces.values()].filter((piece) =>
    !piece.some(({ nodes, other }) => joints.joinsDirectly(nodes, [...mesh.nodesOf(other)])) &&
    piece.some((contact) =>
      !isHeld(contact) && distance(contact.point, piece[0].point) > BETWEEN_PARTS * widthOf(mesh, contact.other)
    )
  );
}

/** The other element's node at a contact, if it has one. */
function counterpartOf(mesh: Mesh, { nodes, point, other, gap, stopsShort }: EdgeContact): Coincidence | undefined {
  const reach = Math.max(2 * gap, BETWEEN_PARTS * widthOf(mesh, other));
  const b = mesh.nodesOf(other).find((node) => distance(mesh.position(node), point) <= reach);
  if (b === undefined || nodes.length > 1 || stopsShort) return undefined;
  return { a: Math.min(nodes[0], b), b: Math.max(nodes[0], b), gap: distance(mesh.position(b), point) };
}

/** Whether merging nodes would close a seam. The middle of an edge then needs only an edge of the other side. */
function matches(mesh: Mesh, seam: EdgeContact[]): boolean {
  return seam.every((contact) => {
    if (contact.nodes.length === 1) return counterpartOf(mesh, contact) !== undefined;
    return contact.nodes.every((node) =>
      counterpartOf(mesh, { ...contact, nodes: [node], point: mesh.position(node) })
    );
  });
}

export function surfaceGapDoubts(mesh: Mesh, joints: NodeLinks): MeshDoubt[] {
  const isOnSolid = ({ other }: EdgeContact): boolean => mesh.typeOf(other).family.fillsVolume;
  const { onSolids = [], unmerged = [], mismatched = [] } = Object.groupBy(
    mesh.derived(surfaceSeams).flatMap((seam) => openPieces(mesh, seam, joints)),
    (seam) => seam.some(isOnSolid) ? "onSolids" : matches(mesh, seam) ? "unmerged" : "mismatched",
  );
  const pairs = unmerged.flat().flatMap((contact) => counterpartOf(mesh, contact) ?? []);
  const named = ({ edge, point }: EdgeContact): string =>
    `The edge of ${elementAndOrigin(mesh, elementOfEdge(edge))} lies at ${formatPoint(point)}`;
  return [
    ...unmergedDoubts(mesh, [...new Map(pairs.map((pair) => [edgeKey(pair.a, pair.b), pair])).values()]),
    ...mismatched.slice(0, 1).map((seam) => {
      const unpaired = seam.filter((contact) => !counterpartOf(mesh, contact));
      const found = unpaired.find(({ nodes }) => nodes.length === 1) ?? unpaired[0];
      const place = found.stopsShort ? `, ${formatNumber(found.gap, 3)} short of` : " on";
      return {
        finding:
          `${named(found)}${place} ${
            elementAndOrigin(mesh, found.other)
          }, which has no node there in common with it. ` +
          `The surfaces are not joined there, and no load passes.${andMore(mismatched.length, "seam")}`,
        remedy: `${
          found.stopsShort
            ? "Extend the one to the nodes of the other"
            : "Split both along the joint and give them the same divisions there"
        }, or tie them with constraint.tie.`,
      };
    }),
    ...onSolids.slice(0, 1).map((seam) => {
      const found = seam.find(isOnSolid)!;
      return {
        finding: `${named(found)} on or in the solid ${elementAndOrigin(mesh, found.other)}, but is not joined to it.${
          andMore(onSolids.length, "seam")
        }`,
        remedy:
          "Join an edge to the solid's faces with constraint.tie or constraint.coupling. Give a skin the nodes of those faces.",
      };
    }),
  ];
}
