// Joints of shells that share their nodes, and still pass less than the user may expect.
import { memoized } from "../../base/memo.ts";
import { formatPoint } from "../../base/text.ts";
import { cross, dot, norm, normalize, subtract, type Vec3 } from "../../base/vec3.ts";
import { hasRelease } from "../../elements/beams/releases.ts";
import { cellOf, faceNormal } from "../../model/integration.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { elementsAt, isSolidNode, solidElements, wallElements } from "../../model/topology.ts";
import { beamElements } from "../../system/beams/beam_of.ts";
import { elementOfEdge, freeEdges, isShell, nodesOfEdge, shellsAt } from "../surface_edges.ts";
import { AXIS_SHARE, endsOf, lengthOf } from "./beam_reach.ts";
import type { NodeLinks } from "./joints.ts";
import { surfaceNear } from "./near_bodies.ts";
import { andMore, elementAndOrigin, type MeshDoubt } from "./wording.ts";

/** Shells whose normals at a node are within this sine of one another have one normal there. */
const SMOOTH = 0.2;
/** A beam whose axis has under this part along a shell's normal bends about that normal. */
const LEANING = 0.7;

export const DRILLING_REMEDY =
  "Spread the joint over several nodes with constraint.coupling, or run a beam on along the shell's nodes.";

/** The normal of the shells at a node; undefined if it has none, or lies on a fold. */
export function smoothNormalAt(mesh: Mesh, node: number): Vec3 | undefined {
  const normals = shellsAt(mesh, node).map((element) => {
    const cell = cellOf(mesh, "elements", element);
    return faceNormal(mesh, cell, cell.shape.nodes[cell.nodes.indexOf(node)]);
  });
  return normals.every((normal) => norm(cross(normal, normals[0])) < SMOOTH) ? normals[0] : undefined;
}

/** For steps whose moments are not known beforehand: beams that leave a shell sideways from one node. */
export function drillingDoubts(model: Model, joints: NodeLinks): MeshDoubt[] {
  const { mesh, releases } = model;
  if (mesh.derived(wallElements).length === 0) return [];
  const beamsAt = (node: number): number[] =>
    [...elementsAt(mesh, node)].filter((element) => mesh.typeOf(element).family.hasAxis);
  const liesOnShell = (beam: number): boolean => {
    const [a, b] = mesh.nodesOf(beam);
    if (shellsAt(mesh, a).some((shell) => mesh.nodesOf(shell).includes(b))) return true;
    return surfaceNear(mesh, mesh.centreOf([a, b]), AXIS_SHARE * lengthOf(mesh, beam)) !== undefined;
  };
  const found = mesh.derived(beamElements).flatMap((beam) =>
    [...mesh.nodesOf(beam)].filter((node, end) => {
      const normal = smoothNormalAt(mesh, node);
      if (
        !normal || hasRelease(releases.get(beam) ?? 0, end) || joints.isTied(node) || joints.isHeldFromTurning(node)
      ) return false;
      const [from, to] = endsOf(mesh, beam);
      return Math.abs(dot(normalize(subtract(to, from)), normal)) < LEANING && beamsAt(node).length === 1 &&
        !liesOnShell(beam);
    })
  );
  return found.slice(0, 1).map((node) => ({
    finding:
      `A beam is joined to a shell only at ${mesh.describeNode(node)}, and can bend about the shell's normal. A ` +
      `shell has no true stiffness that way, so the joint is nearly a hinge.${andMore(found.length, "joint")}`,
    remedy: DRILLING_REMEDY,
  }));
}

/** Edges of shells on the nodes of solids, which have no rotations. A shell that runs on over a solid's face holds them. */
export function hingeDoubts(mesh: Mesh, joints: NodeLinks): MeshDoubt[] {
  if (mesh.derived(solidElements).length === 0) return [];
  const isSkin = memoized((shell: number) => {
    const corners = mesh.nodesOf(shell).subarray(0, mesh.typeOf(shell).shape.cornerCount);
    return elementsAt(mesh, corners[0]).some((solid) =>
      mesh.typeOf(solid).family.fillsVolume && corners.every((node) => mesh.nodesOf(solid).includes(node))
    );
  });
  const isHinged = (node: number): boolean =>
    isSolidNode(mesh, node) && !shellsAt(mesh, node).some(isSkin) && !joints.isTied(node) && !joints.isClamped(node);
  const hinges = mesh.derived(freeEdges).filter((edge) =>
    isShell(mesh, elementOfEdge(edge)) && nodesOfEdge(mesh, edge).slice(0, 2).every(isHinged)
  );
  return hinges.slice(0, 1).map((edge) => ({
    finding: `The shell ${elementAndOrigin(mesh, elementOfEdge(edge))} shares only an edge with a solid, at ` +
      `${
        formatPoint(mesh.centreOf(nodesOfEdge(mesh, edge)))
      }. A solid's nodes have no rotations, so the joint is a hinge.${andMore(hinges.length, "edge")}`,
    remedy: "To pass a moment, run the shell on over a face of the solid, or join the two with constraint.coupling.",
  }));
}
