// Where a shank is cut: between its elements, as near to a plane as they allow.
import { InputError } from "../../base/errors.ts";
import { add, addScaled, cross, distance, dot, norm, normalize, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import { isAxisymmetric, sectionAs } from "../../elements/families.ts";
import { cellOf, faceNormal, sampleFacet } from "../integration.ts";
import type { Mesh } from "../mesh.ts";
import { holds } from "../selection.ts";
import { elementOfFace, faceOf, faceTwins, type MeshFacet, TOLERANCE, Tolerances } from "../topology.ts";
import type { Bolt } from "./bolt.ts";
import { areaVectorOf, cleaned, type CuttingPlane, facesOfElements } from "./shank.ts";

export type Cut = Pick<Bolt, "faces" | "beam" | "axis">;

/** The section of a cut, as the axis sees it. A jagged cut so has the area of a flat one. */
export interface CutSection {
  /** It is left out where the elements have no section yet. */
  readonly area?: number;
  readonly centre: Vec3;
}

/** Directions that differ by a smaller angle are one. */
const PARALLEL = 1e-3;

const MISSES = `The "plane" misses the elements picked. Give it a point inside the shank.`;

/**
 * The faces behind the elements that reach beyond a plane. No node of the cut then lies beyond it, so none belongs to what holds
 * that end of the shank. A single layer is so cut at its first end.
 */
export function cutAcross(mesh: Mesh, elements: readonly number[], { point, normal }: CuttingPlane): Cut {
  const twins = mesh.derived(faceTwins);
  const tolerances = mesh.indexed(Tolerances);
  const reachesBeyond = ({ nodes, shape }: MeshFacet): boolean =>
    nodes.slice(0, shape.cornerCount).some((node) =>
      dot(subtract(mesh.position(node), point), normal) > tolerances.at(node)
    );
  const beyond = elements.filter((element) => reachesBeyond(cellOf(mesh, "elements", element)));
  const faces = facesOfElements(mesh, beyond).filter((face) => {
    if (reachesBeyond(faceOf(mesh, face))) return false;
    if (twins[face] >= 0) return !holds(beyond, elementOfFace(twins[face]));
    return dot(faceNormal(mesh, faceOf(mesh, face)), normal) < -Math.SQRT1_2;
  });
  if (faces.length === 0) throw new InputError(MISSES);
  return { faces, axis: cleaned(normal) };
}

/** A cut that is given as faces. By default the axis is their mean normal. */
export function cutAlong(mesh: Mesh, faces: readonly number[], given?: Vec3): Cut {
  const twins = mesh.derived(faceTwins);
  const vectors = faces.map((face) => areaVectorOf(mesh, face));
  const outward = vectors.reduce(add);
  const area = vectors.reduce((sum, vector) => sum + norm(vector), 0);
  if (faces.some((face) => holds(faces, twins[face])) || !(norm(outward) > 0.1 * area)) {
    throw new InputError(
      `The faces of "cut" look in opposite directions. Pick those of the elements on one side of it.`,
    );
  }
  const axis = given ?? normalize(outward);
  if (Math.abs(dot(axis, outward)) < 0.1 * norm(outward)) {
    throw new InputError(`The "axis" lies in the "cut". Give the direction of the shank, or leave it out.`);
  }
  return { faces, axis: cleaned(scale(axis, -Math.sign(dot(axis, outward)))) };
}

/** Cuts beams at the node nearest to a plane, or to the middle of their straight line. */
export function cutBeams(mesh: Mesh, beams: readonly number[], given?: CuttingPlane): Cut {
  const order = mesh.creationOrder();
  const made = beams.toSorted((a, b) => order[a] - order[b]);
  const { point, normal } = given ?? middleOfLine(mesh, made);
  const met = made.map((beam) => {
    const ends = Array.from(mesh.nodesOf(beam), (node) => mesh.position(node));
    const tolerance = TOLERANCE * distance(ends[0], ends[1]);
    const heights = ends.map((end) => dot(subtract(end, point), normal));
    const near = Math.abs(heights[1]) < Math.abs(heights[0]) - tolerance ? 1 : 0;
    const isMet = Math.min(...heights) <= tolerance && Math.max(...heights) >= -tolerance;
    return { beam, isMet, place: ends[near], axis: cleaned(subtract(ends[1 - near], ends[near])), tolerance };
  }).filter(({ isMet }) => isMet);
  if (met.length === 0) throw new InputError(given ? MISSES : NO_LINE);
  if (met.length > 2 || met.some(({ place, tolerance }) => distance(place, met[0].place) > tolerance)) {
    throw new InputError(
      `The "plane" crosses ${met.length} beams. Pick those of one bolt, and give each its own load.bolt.`,
    );
  }
  const { beam, axis } = met.at(-1)!;
  return { faces: [], beam, axis };
}

const NO_LINE =
  `The beams picked do not make one straight line. Give each bolt its own load.bolt, or a bent one the "plane" at which to cut it.`;

function middleOfLine(mesh: Mesh, beams: readonly number[]): CuttingPlane {
  const [start, next] = Array.from(mesh.nodesOf(beams[0]), (node) => mesh.position(node));
  const normal = normalize(subtract(next, start));
  const arms = beams.flatMap((beam) => Array.from(mesh.nodesOf(beam), (node) => subtract(mesh.position(node), start)));
  const heights = arms.map((arm) => dot(arm, normal)).sort((a, b) => a - b);
  const length = heights.at(-1)! - heights[0];
  if (arms.some((arm) => norm(cross(arm, normal)) > PARALLEL * length)) throw new InputError(NO_LINE);
  return { point: addScaled(start, normal, heights[0] + length / 2), normal };
}

/** The end at which a beam is cut: 0 or 1. */
export function cutEndOf(mesh: Mesh, { beam, axis }: Cut): number {
  const [first, second] = mesh.nodesOf(beam!);
  return dot(subtract(mesh.position(second), mesh.position(first)), axis) > 0 ? 0 : 1;
}

export function sectionOfCut(mesh: Mesh, cut: Cut): CutSection {
  const { faces, beam, axis } = cut;
  if (beam !== undefined) {
    const section = mesh.sections[beam] && sectionAs("beam", mesh.sections[beam]);
    return {
      centre: mesh.position(mesh.nodesOf(beam)[cutEndOf(mesh, cut)]),
      ...section && { area: section.properties.A },
    };
  }
  let area = 0;
  let moment: Vec3 = [0, 0, 0];
  for (const face of faces) {
    sampleFacet(mesh, faceOf(mesh, face), ({ position, weight }, normal) => {
      area -= weight * dot(normal, axis);
      moment = addScaled(moment, position, -weight * dot(normal, axis));
    });
  }
  const [x, y, z] = scale(moment, 1 / area);
  return { area, centre: [isRingCut(mesh, cut) ? 0 : x, y, z] };
}

export function isRingCut({ sections }: Mesh, { faces }: Cut): boolean {
  return faces.length > 0 && isAxisymmetric(sections[elementOfFace(faces[0])]);
}
