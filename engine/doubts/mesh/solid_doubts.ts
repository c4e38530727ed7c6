// Findings that share nodes are one seam. A seam that the user has joined anywhere is taken as meant, but only between those
// two parts. Any other is told by its gravest finding.
import { Groups } from "../../base/groups.ts";
import { formatNumber, formatPoint, plural } from "../../base/text.ts";
import type { Mesh } from "../../model/mesh.ts";
import { elementOfFace, faceOf, solidElements, Tolerances } from "../../model/topology.ts";
import { type Coincidence, coincidentNodes } from "./coincident.ts";
import { type Overlap, solidContacts, type Touch } from "./contacts.ts";
import type { NodeLinks } from "./joints.ts";
import { nodesByPart } from "./nearness.ts";
import { andMore, elementAndOrigin, mergeCommand, type MeshDoubt } from "./wording.ts";

const CONTACT_REMEDY = "If they only press on each other, give them a contact.pair in a nonlinear step.";

interface Seam {
  /** Per finding, the nodes on its one side and on its other. */
  readonly sides: [number[], number[]][];
  readonly overlaps: Overlap[];
  /** Touching faces with a node that has no counterpart. */
  readonly mismatches: Touch[];
  readonly coincidences: Coincidence[];
  /** Where more than two parts meet in it: what lies between each two whose faces touch. */
  readonly pieces?: Seam[];
}

interface Finding {
  readonly sides: [number[], number[]];
  addTo(seam: Seam): void;
}

export function seamsOf(mesh: Mesh): Seam[] {
  if (mesh.derived(solidElements).length === 0) return [];
  const { overlaps, touches } = mesh.derived(solidContacts);
  const coincidences = mesh.derived(coincidentNodes);
  if (overlaps.length + touches.length + coincidences.length === 0) return [];
  const paired = new Set(coincidences.flatMap(({ a, b }) => [a, b]));
  const findings: Finding[] = [];
  const parts = mesh.derived(nodesByPart);
  for (const overlap of overlaps) {
    const [a, b] = overlap.elements.map((element) => [...mesh.nodesOf(element)]);
    findings.push({ sides: [a, b], addTo: (seam) => seam.overlaps.push(overlap) });
  }
  for (const touch of touches) {
    const [a, b] = touch.faces.map((face) => faceOf(mesh, face).nodes);
    const matches = [...a, ...b].every((node) => paired.has(node) || a.includes(node) && b.includes(node));
    findings.push({ sides: [a, b], addTo: (seam) => matches || seam.mismatches.push(touch) });
  }
  for (const pair of coincidences) {
    findings.push({ sides: [[pair.a], [pair.b]], addTo: (seam) => seam.coincidences.push(pair) });
  }
  const groups = new Groups(mesh.nodeCount);
  for (const { sides } of findings) groups.uniteAll(sides.flat());
  return [...Map.groupBy(findings, ({ sides }) => groups.of(sides[0][0])).values()].map((own) => {
    const byParts = Map.groupBy(own, ({ sides }) => sides.map(([node]) => parts.of(node)).sort().join());
    // Parts whose nodes alone coincide meet along a line, where a third one lies between them.
    const pieces = [...byParts.values()].filter((piece) => piece.some(({ sides }) => sides[0].length > 1));
    return { ...seamOf(own), pieces: byParts.size > 1 ? pieces.map(seamOf) : [] };
  });
}

function seamOf(findings: readonly Finding[]): Seam {
  const seam: Seam = { sides: findings.map(({ sides }) => sides), overlaps: [], mismatches: [], coincidences: [] };
  for (const { addTo } of findings) addTo(seam);
  return seam;
}

function isJoined({ sides }: Seam, joints: NodeLinks): boolean {
  const groups = joints.throughBeams();
  return sides.some(([one, other]) =>
    one.some((a) => other.some((b) => a !== b && groups.of(a) === groups.of(b))) || joints.mayPress(one, other)
  );
}

export function solidDoubts(mesh: Mesh, joints: NodeLinks): MeshDoubt[] {
  const open = mesh.derived(seamsOf).flatMap((seam) =>
    isJoined(seam, joints)
      ? seam.pieces!.filter(({ sides }) => !sides.some((pair) => joints.joinsDirectly(...pair)))
      : [seam]
  );
  const overlapping = open.filter(({ overlaps }) => overlaps.length > 0);
  const touching = open.filter(({ overlaps }) => overlaps.length === 0);
  const mismatched = touching.filter(({ mismatches }) => mismatches.length > 0);
  const unmerged = touching.filter(({ mismatches }) => mismatches.length === 0);
  return [
    ...overlapDoubts(mesh, overlapping),
    ...mismatchDoubts(mesh, mismatched),
    ...unmergedDoubts(mesh, unmerged.flatMap(({ coincidences }) => coincidences)),
  ];
}

function overlapDoubts(mesh: Mesh, seams: Seam[]): MeshDoubt[] {
  return seams.slice(0, 1).map(({ overlaps: [{ elements, point }] }) => {
    const [a, b] = elements.map((element) => elementAndOrigin(mesh, element));
    return {
      finding: `Solids overlap at ${formatPoint(point)}, which lies in both ${a} and ${b}. The material there counts ` +
        `twice, and the overlap does not join them.${andMore(seams.length, "place")}`,
      remedy: "Unite the bodies before meshing them (design.union, or BooleanFragments in Gmsh), or move them apart. " +
        "A slight overlap may be bonded with constraint.tie, and an interference fit takes a contact.pair.",
    };
  });
}

function mismatchDoubts(mesh: Mesh, seams: Seam[]): MeshDoubt[] {
  return seams.slice(0, 1).map(({ mismatches: [{ faces, point }] }) => {
    const [a, b] = faces.map((face) => elementAndOrigin(mesh, elementOfFace(face)));
    return {
      finding: `Solids touch at ${formatPoint(point)} with meshes that do not match, so they are not joined there: ` +
        `${a} and ${b}.${andMore(seams.length, "place")}`,
      remedy: "To bond them, mesh them as one body (design.union, or BooleanFragments in Gmsh), or tie their faces " +
        `with constraint.tie. ${CONTACT_REMEDY}`,
    };
  });
}

/** One warning for all the pairs. */
export function unmergedDoubts(mesh: Mesh, pairs: Coincidence[]): MeshDoubt[] {
  const tolerances = mesh.indexed(Tolerances);
  const largest = pairs.reduce((most, { gap }) => Math.max(most, gap), 0);
  const isWithinDefault = pairs.every(({ a, b, gap }) => gap <= Math.min(tolerances.at(a), tolerances.at(b)));
  const place = isWithinDefault ? "coincide" : `nearly coincide, up to ${formatNumber(largest, 3)} apart,`;
  return pairs.slice(0, 1).map(({ a, b }) => ({
    finding: `The nodes of ${plural(pairs.length, "pair")} ${place} but are separate, such as node ` +
      `${mesh.nodeIds.idOf(a)} and ${mesh.describeNode(b)}. The mesh is not joined there, and no load passes.`,
    remedy: `Merge them with ${
      mergeCommand(largest, isWithinDefault)
    }, or tie them with constraint.tie. ${CONTACT_REMEDY}`,
  }));
}
