// What mesh.check reports, recomputed from the mesh alone.
import { dot, subtract, type Vec3 } from "../../base/vec3.ts";
import { sampleFacet, sampleSolid } from "../../model/integration.ts";
import { invertedElements } from "../../model/inversion.ts";
import { massOf } from "../../model/mass.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { boundaryFaces, faceOf, solidElements, surfaceElements } from "../../model/topology.ts";
import { type Angles, checkAngles } from "./angles.ts";
import { checkConnectivity, type Connectivity } from "./connectivity.ts";
import { checkCornerAngles } from "./corner_angles.ts";
import { countNonDelaunayFaces } from "./delaunay_faces.ts";
import { measureSurfaces } from "./surfaces.ts";

export interface MeshCheck extends Connectivity, Angles {
  nodes: number;
  elements: number;
  volume: number;
  /** That of the surface elements, if there are any. */
  area?: number;
  boundaryArea: number;
  enclosedVolume: number;
  /** These two are left out until every element has a section and a density. */
  mass?: number;
  centreOfMass?: Vec3;
  inverted: number;
  nonDelaunayFaces: number;
}

export function checkMesh(model: Model): MeshCheck {
  const { mesh, cadFaces } = model;
  const solids = [...mesh.derived(solidElements)];
  const surfaces = mesh.derived(surfaceElements);
  const ofSolids = measure(mesh, solids);
  const { area, volume } = measureSurfaces(model, surfaces);
  return {
    nodes: mesh.nodeCount,
    elements: mesh.elementCount,
    ...ofSolids,
    ...surfaces.length > 0 && { area, volume: ofSolids.volume + volume },
    ...massOf(model),
    inverted: mesh.derived(invertedElements).length,
    ...checkConnectivity(mesh, solids, surfaces),
    nonDelaunayFaces: countNonDelaunayFaces(mesh, solids),
    ...checkAngles(mesh, solids, cadFaces),
    ...solids.length === 0 && surfaces.length > 0 && checkCornerAngles(mesh, surfaces),
  };
}

/**
 * Measures the boundary's area, and the volume in two ways: from the elements, and from the boundary by the divergence
 * theorem.
 */
function measure(mesh: Mesh, solids: number[]): Record<"volume" | "boundaryArea" | "enclosedVolume", number> {
  let volume = 0;
  let boundaryArea = 0;
  let enclosedVolume = 0;
  for (const element of solids) sampleSolid(mesh, element, ({ weight }) => volume += weight);
  const origin = mesh.position(0);
  for (const face of mesh.derived(boundaryFaces)) {
    sampleFacet(mesh, faceOf(mesh, face), ({ position, weight }, normal) => {
      boundaryArea += weight;
      if (weight > 0) enclosedVolume += weight * dot(subtract(position, origin), normal) / 3;
    });
  }
  return { volume, boundaryArea, enclosedVolume };
}
