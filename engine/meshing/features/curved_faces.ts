// Tells, from a survey, what kind of feature each curved face is.
import { addScaled, distance } from "../../base/vec3.ts";
import { type FaceMesh, SITE } from "../surface/face_mesh.ts";
import type { Shell } from "../surface/shell.ts";
import type { TriangleSearch } from "../surface/triangle_search.ts";
import type { Wireframe } from "../surface/wireframe.ts";
import type { BodyFeature } from "./floor.ts";

/**
 * A face is compact if half its perimeter is at most this many radii. That is a hole some 18 radii deep, or a fillet 22
 * radii long.
 */
const COMPACT = 24;
/**
 * The types of face whose curvature has a bound. On others, as at a cone's apex, following the curvature might never
 * end.
 */
const EVENLY_CURVED = new Set(["cylinder", "sphere", "torus"]);

/** The features that one face has where it is concave and where it is convex. */
export interface CurvedFace {
  concave: BodyFeature;
  convex: BodyFeature;
  /** The median curvature of the face's sites. It is positive if the face is mostly convex. */
  curvature: number;
}

/**
 * Classifies each face, giving undefined for a flat one. Curvature that has no bound is followed down to the size
 * `least`.
 */
export function classifyFaces(
  shell: Shell,
  wireframe: Wireframe,
  search: TriangleSearch,
  least: number,
): (CurvedFace | undefined)[] {
  const { brep, facesOf } = shell;
  const curvatures = search.meshes.map((mesh) => mesh ? medianCurvature(mesh) : 0);
  // A long fillet may be a chain of short faces, and a bore is often two halves.
  const chains = brep.faces.map((_, face) => face);
  const chainOf = (face: number): number => {
    while (chains[face] !== face) face = chains[face] = chains[chains[face]];
    return face;
  };
  for (const [a, b = a] of facesOf.filter((faces) => faces.length > 0)) {
    const ratio = curvatures[a] / curvatures[b];
    if (ratio > 0.5 && ratio < 2) chains[chainOf(a)] = chainOf(b);
  }
  const reaches = new Float64Array(chains.length);
  search.meshes.forEach((mesh, face) => {
    if (mesh && curvatures[face] !== 0) reaches[chainOf(face)] += perimeterInRadii(shell, wireframe, mesh, face) / 2;
  });
  return brep.faces.map(({ type }, face): CurvedFace | undefined => {
    if (type === "plane") return undefined;
    const isCompact = reaches[chainOf(face)] <= COMPACT;
    const floor = EVENLY_CURVED.has(type) ? 0 : least;
    // A sheet's bend is the same feature from either side.
    const convexKind = shell.isSheet ? "concave" : isRod(search, face) ? "rod" : "convex";
    return {
      concave: { kind: "concave", face, isCompact, least: floor },
      convex: { kind: convexKind, face, isCompact, least: floor },
      curvature: curvatures[face],
    };
  });
}

/** The median is used because a patch may have a corner of unbounded curvature, which would swamp a mean. */
function medianCurvature(mesh: FaceMesh): number {
  const curvatures = new Float64Array(mesh.siteCount).map((_, site) => mesh.value(site, SITE.curvature));
  return curvatures.sort()[mesh.siteCount >> 1];
}

function perimeterInRadii({ brep }: Shell, { points, divisions }: Wireframe, mesh: FaceMesh, face: number): number {
  const curvatures = new Map<number, number>();
  for (let site = 0; site < mesh.siteCount; site++) {
    curvatures.set(mesh.node(site), Math.abs(mesh.value(site, SITE.curvature)));
  }
  let sum = 0;
  for (const { edge } of brep.faces[face].trims) {
    const { nodes } = divisions[edge];
    for (let i = 1; i < nodes.length; i++) {
      const curvature = Math.min(curvatures.get(nodes[i - 1]) ?? 0, curvatures.get(nodes[i]) ?? 0);
      sum += curvature * distance(points[nodes[i - 1]], points[nodes[i]]);
    }
  }
  return sum;
}

/**
 * Says whether a face is part of a rod. It is if, one diameter behind any of a few convex sites, the surface is met
 * again and faces the other way.
 */
function isRod(search: TriangleSearch, face: number): boolean {
  const mesh = search.meshes[face];
  if (!mesh) return false;
  return [0.3, 0.6, 0.99].some((share) => {
    const site = Math.floor(share * mesh.siteCount);
    const radius = 1 / mesh.value(site, SITE.curvature);
    if (!(radius > 0 && radius < Infinity)) return false;
    const normal = mesh.normal(site);
    const hit = search.tree.nearest(...addScaled(mesh.point(site), normal, -2 * radius), { below: radius / 2 });
    return hit !== undefined && search.facing(hit.item, normal) < -0.5;
  });
}
