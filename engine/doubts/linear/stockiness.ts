// Rules buckling out at little cost. A wall of thickness t in a model of size L needs a strain of about (t/L)²/12 to
// buckle, even where it is a short neck under a long and rigid part. A free-standing column needs 2.5 times that.
import { square } from "../../base/math.ts";
import { addScaled, distance, type Vec3, vec3At } from "../../base/vec3.ts";
import type { Mesh } from "../../model/mesh.ts";
import { elementOfFace, FACE_STRIDE, faceTwins } from "../../model/topology.ts";
import { bodyFaces } from "../bodies.ts";
import { Hull } from "../hull.ts";
import type { SurveyedBeam } from "./beam_states.ts";
import type { Survey } from "./survey.ts";
import { compressionBound } from "./tensors.ts";
import type { WallStates } from "./wall_states.ts";

const NECK_FACTOR = 12;
/** This small tilt keeps a ray off the edges of a regular mesh. */
const TILT: Vec3 = [0.0013, 0.0007, 0.0003];
const MAX_CROSSINGS = 1000;

function sizeOf(mesh: Mesh): number {
  const box = mesh.boxOf(new Int32Array(mesh.nodeCount).map((_, node) => node));
  return distance(vec3At(box, 0), vec3At(box, 1));
}

/** Per boundary face, a depth of material that is known to lie behind it. */
function provenDepths(mesh: Mesh): Float64Array {
  return new Float64Array(mesh.derived(bodyFaces).length);
}

/**
 * Follows the inward normal from a face's centre through the elements, until it leaves their material or has gone far
 * enough. It fills `mean` with the mean stress on the way.
 */
function depthBehind(mean: Float64Array, hull: Hull, { stress, dofs }: Survey, face: number, enough: number): number {
  const { mesh, sections } = dofs.model;
  const twins = mesh.derived(faceTwins);
  let element = elementOfFace(face);
  const nodes = mesh.nodesOf(element);
  hull.moveTo(element);
  const from = mesh.centreOf(mesh.typeOf(element).shape.linear.faces[face % FACE_STRIDE].nodes.map((k) => nodes[k]));
  const inward = addScaled(TILT, vec3At(hull.planes.subarray(4 * (face % FACE_STRIDE)), 0), -1);
  const to = addScaled(from, inward, enough);
  mean.fill(0);
  for (let crossings = 0, reached = 0; crossings < MAX_CROSSINGS; crossings++) {
    const { leave, exit } = hull.crossing(from, to);
    if (exit < 0) break;
    for (let c = 0; c < 6; c++) mean[c] += (leave - reached) * stress[6 * element + c];
    reached = leave;
    const twin = twins[FACE_STRIDE * element + exit];
    if (leave >= 1 || twin < 0 || sections[elementOfFace(twin)].material !== sections[element].material) {
      for (let c = 0; c < 6; c++) mean[c] /= reached;
      return leave * enough;
    }
    element = elementOfFace(twin);
    hull.moveTo(element);
  }
  return 0;
}

/** Bending across a wall does not buckle it, so a wall that is thin for its surface's stress is judged by its mean one. */
function areSolidsStocky(mesh: Mesh, survey: Survey): boolean {
  const size = mesh.derived(sizeOf);
  const proven = mesh.derived(provenDepths);
  const hull = new Hull(mesh);
  const mean = new Float64Array(6);
  const neededFor = (compression: number): number => size * Math.sqrt(NECK_FACTOR * compression);
  return mesh.derived(bodyFaces).every((face, place) => {
    const needed = neededFor(compressionBound(survey.stress, 6 * elementOfFace(face)));
    // A depth that is lost in the rounding of the coordinates needs no proof.
    if (proven[place] >= needed || needed < 1e-9 * size) return true;
    proven[place] = depthBehind(mean, hull, survey, face, needed);
    return proven[place] >= needed || proven[place] > neededFor(compressionBound(mean, 0));
  });
}

/** The greatest forces are set against the least rigidity, since a stiff member may lean on a weak one. */
function areBeamsStocky(mesh: Mesh, beams: readonly SurveyedBeam[]): boolean {
  const size = mesh.derived(sizeOf);
  let rigidity = Infinity;
  let moment = 0;
  for (const { beam: { section: { material, properties: { Iy, Iz, J } } }, forces } of beams) {
    rigidity = Math.min(rigidity, material.elastic.E * Math.min(Iy, Iz), material.lame.mu * J);
    for (const [N, , , T, My, Mz] of forces) {
      moment = Math.max(moment, -N * size, Math.sqrt(square(T) + square(My) + square(Mz)));
    }
  }
  return 2 * moment * size < rigidity;
}

function areWallsStocky(mesh: Mesh, { compression, rigidity }: WallStates): boolean {
  return compression === 0 || compression * square(mesh.derived(sizeOf)) < rigidity;
}

/** True if the model is too stocky to buckle under these stresses; false if it might. */
export function isTooStockyToBuckle(mesh: Mesh, survey: Survey, beams: readonly SurveyedBeam[]): boolean {
  // However stocky a part is, it can topple on soft springs.
  if (survey.dofs.model.springs.size > 0) return false;
  return areWallsStocky(mesh, survey.walls) && areBeamsStocky(mesh, beams) && areSolidsStocky(mesh, survey);
}
