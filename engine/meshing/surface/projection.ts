// Puts points that lie near a surface mesh onto the true faces and edges.
import { listUnder } from "../../base/list_map.ts";
import { distance, type Vec3 } from "../../base/vec3.ts";
import type { Cone, Surface, Torus } from "../../geometry/forms/surface.ts";
import { SimplexTree } from "../simplex_tree.ts";
import type { SurfaceProjection } from "../tet/types.ts";
import { chartPoint, stepToward } from "./chart.ts";
import { parameterOver } from "./edges.ts";
import { SITE } from "./face_mesh.ts";
import type { SurfaceMesh } from "./mod.ts";
import type { Shell } from "./shell.ts";
import { pairKey } from "./triangulation.ts";
import { SegmentSearch } from "./wireframe.ts";

/** Every step lands on the true geometry, and further ones only centre the point, so a few are enough. */
const STEPS = 4;
const CLOSE_ENOUGH = 1e-3;

export function makeProjection(
  { boundary, brep, charts, facesOf }: Shell,
  { wireframe, faces }: SurfaceMesh,
): SurfaceProjection {
  const trees: SimplexTree[] = [];
  const segments = new SegmentSearch(brep, wireframe);
  const isCandidate = new Uint8Array(brep.edges.length);
  const edgesBetween = new Map<number, number[]>();
  facesOf.forEach((faces, edge) => {
    if (brep.edges[edge].kind === "pole") return;
    const keys = faces.flatMap((face, i) => faces.slice(i + 1).map((other) => pairKey(face, other)));
    for (const key of keys) listUnder(edgesBetween, key).push(edge);
  });

  function ontoFace(target: Vec3, face: number): Vec3 {
    if (charts[face].isFlat) return target;
    const exact = ontoRevolved(boundary.faces[face].surface, target);
    if (exact) return exact;
    const mesh = faces[face];
    trees[face] ??= new SimplexTree(mesh.fillCorners(new Float64Array(9 * mesh.triangleCount)));
    const { item, s, t } = trees[face].nearest(target[0], target[1], target[2])!;
    const first = mesh.triangles[3 * item];
    const tolerance = CLOSE_ENOUGH * mesh.value(first, SITE.size) / mesh.value(first, SITE.stretch);
    let place = chartPoint(charts[face], mesh.chartAt(item, s, t, 0), mesh.chartAt(item, s, t, 1));
    for (let step = 0; step < STEPS; step++) {
      const moved = stepToward(charts[face], place, target);
      if (!(distance(moved.point, target) < distance(place.point, target))) break;
      const travel = distance(moved.point, place.point);
      place = moved;
      if (travel < tolerance) break;
    }
    return place.point;
  }

  function ontoEdge(target: Vec3, face: number, other: number): Vec3 {
    const edges = edgesBetween.get(pairKey(face, other)) ?? [];
    if (edges.every((edge) => brep.edges[edge].kind === "line")) return target;
    for (const edge of edges) isCandidate[edge] = 1;
    const { item, s } = segments.tree.nearest(target[0], target[1], target[2], { inGroups: isCandidate })!;
    for (const edge of edges) isCandidate[edge] = 0;
    const { kind, at } = brep.edges[segments.edgeOf[item]];
    if (kind === "line") return target;
    const { parameters } = wireframe.divisions[segments.edgeOf[item]];
    const start = segments.startOf[item];
    return at(parameterOver(at, parameters[start], parameters[start + 1], s, CLOSE_ENOUGH));
  }

  return (point, tag, otherTag) => tag === otherTag ? ontoFace(point, tag) : ontoEdge(point, tag, otherTag);
}

/** The nearest point of a cylinder, cone, sphere or ring torus. Undefined for other surfaces, and on the axis. */
function ontoRevolved(surface: Surface, target: Vec3): Vec3 | undefined {
  if (!("placement" in surface) || surface.kind === "plane") return undefined;
  const { origin, z: axis } = surface.placement;
  const x = target[0] - origin[0];
  const y = target[1] - origin[1];
  const z = target[2] - origin[2];
  const height = x * axis[0] + y * axis[1] + z * axis[2];
  const outX = x - height * axis[0];
  const outY = y - height * axis[1];
  const outZ = z - height * axis[2];
  const radius = Math.sqrt(outX * outX + outY * outY + outZ * outZ);
  const foot = "flare" in surface ? ontoSlant(surface, radius, height) : ontoRing(surface, radius, height);
  if (!foot || !(radius > 1e-6 * Math.abs(height))) return undefined;
  const spread = foot[0] / radius;
  return [
    origin[0] + spread * outX + foot[1] * axis[0],
    origin[1] + spread * outY + foot[1] * axis[1],
    origin[2] + spread * outZ + foot[1] * axis[2],
  ];
}

/**
 * The radius and the height of the nearest point of a cone. It is undefined near the apex and past it, where the other
 * half of the cone is as near.
 */
function ontoSlant({ radius: base, flare, rise }: Cone, radius: number, height: number): [number, number] | undefined {
  const v = ((radius - base) * flare + height * rise) / (flare * flare + rise * rise);
  const reached = base + v * flare;
  return Math.abs(reached - radius) < radius / 4 && base + height / rise * flare > 0 ? [reached, v * rise] : undefined;
}

function ontoRing({ major, minor }: Torus, radius: number, height: number): [number, number] | undefined {
  if (major !== 0 && !(major > minor)) return undefined;
  const share = minor / Math.sqrt((radius - major) * (radius - major) + height * height);
  return share < Infinity ? [major + share * (radius - major), share * height] : undefined;
}
