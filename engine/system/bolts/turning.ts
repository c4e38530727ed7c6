// Under finite kinematics a bolt's axis follows the fibres of the shank beside the cut.
import { memoized } from "../../base/memo.ts";
import { addScaled, cross, dot, norm, normalize, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import { isRingCut } from "../../model/bolts/cut.ts";
import { facesOfElements } from "../../model/bolts/shank.ts";
import { sampleFacet } from "../../model/integration.ts";
import type { Mesh } from "../../model/mesh.ts";
import { faceOf } from "../../model/topology.ts";
import type { ConstraintRow } from "../constraints/row.ts";
import type { Dofs } from "../dofs.ts";
import type { CutUnknowns } from "./cut_unknowns.ts";

/** A factor is never quite zero, so that the pattern of the matrix stays as it is while the axis turns. */
const TRACE = 1e-30;

/** By node, its weight in the sum of positions that gives the axis. */
type Weights = ReadonlyMap<number, number>;

const weightsFor = new WeakMap<CutUnknowns, Weights>();

/** The present direction of a bolt, and the length of the sum that gives it. */
export function turnedAxis(mesh: Mesh, cut: CutUnknowns, values: Float64Array): { axis: Vec3; length: number } {
  if (isRingCut(mesh, cut.bolt)) return { axis: cut.bolt.axis, length: 1 };
  let sum = cut.bolt.axis;
  for (const [node, weight] of weightsOf(mesh, cut)) sum = addScaled(sum, vec3At(values, node), weight);
  return { axis: normalize(sum), length: norm(sum) };
}

/** The weights give the derivative of the displacement along the axis. */
function weightsOf(mesh: Mesh, cut: CutUnknowns): Weights {
  if (!weightsFor.has(cut)) weightsFor.set(cut, cut.bolt.beam === undefined ? ofBody(mesh, cut) : ofBeam(mesh, cut));
  return weightsFor.get(cut)!;
}

/** The beam before the cut serves where it is in line, since the shortening may be longer than an element. */
function ofBeam(mesh: Mesh, { bolt: { beam, axis }, before }: CutUnknowns): Weights {
  const chordOf = (element: number): Vec3 => {
    const [first, second] = mesh.nodesOf(element);
    return subtract(mesh.position(second), mesh.position(first));
  };
  const element = before.find((own) => norm(cross(normalize(chordOf(own)), axis)) < 1e-6) ?? beam!;
  const [first, second] = mesh.nodesOf(element);
  const length = dot(chordOf(element), axis);
  return new Map([[first, -1 / length], [second, 1 / length]]);
}

/** The mean over some elements, by the divergence theorem. */
function ofBody(mesh: Mesh, { bolt: { axis }, before, beyond }: CutUnknowns): Weights {
  const weights = new Map<number, number>();
  for (const face of facesOfElements(mesh, before.length > 0 ? before : [...new Set(beyond.flat())])) {
    sampleFacet(mesh, faceOf(mesh, face), ({ weight, nodes, N }, normal) => {
      N.forEach((share, a) => weights.set(nodes[a], (weights.get(nodes[a]) ?? 0) + weight * share * dot(normal, axis)));
    });
  }
  const origin = mesh.position(weights.keys().next().value!);
  let volume = 0;
  for (const [node, weight] of weights) volume += weight * dot(subtract(mesh.position(node), origin), axis);
  return new Map([...weights].map(([node, weight]) => [node, weight / volume]));
}

/**
 * Gives the row of a twin at a state, and how far that state is from meeting it. The rows of solids leave out how the axis turns
 * with the nodes, which would tie the whole cut together. Newton's iterations make up for that in the motion.
 */
export function turnedCutRows(
  { model: { mesh }, cuts }: Dofs,
  values: Float64Array,
): (row: ConstraintRow) => { row: ConstraintRow; gap: number } | undefined {
  const turnOf = memoized((cut: CutUnknowns) => turnedAxis(mesh, cut, values));
  return (row) => {
    const [twin, own] = row.unknowns;
    const cut = cuts.find(({ firstTwin, shortening }) => twin >= 3 * firstTwin && twin < shortening);
    if (!cut) return undefined;
    const { axis, length } = turnOf(cut);
    const i = twin % 3;
    const shortening = values[cut.shortening];
    const terms = new Map([[twin, 1], [own, -1], [cut.shortening, axis[i] || TRACE]]);
    for (const [node, weight] of cut.bolt.beam === undefined ? [] : weightsOf(mesh, cut)) {
      axis.forEach((part, j) => {
        const factor = shortening * weight * ((i === j ? 1 : 0) - axis[i] * part) / length;
        terms.set(3 * node + j, (terms.get(3 * node + j) ?? 0) + factor || TRACE);
      });
    }
    return {
      row: { ...row, unknowns: [...terms.keys()], factors: [...terms.values()] },
      gap: values[twin] - values[own] + shortening * axis[i],
    };
  };
}
