// Ties under large rotations. A bond of weights alone holds for any motion. One with arms is met in axes that turn with its nodes:
// with Rᵀ y − r in place of each displacement, for a node's place y, its place r at rest and the nodes' mean rotation R.
import { memoized } from "../../../base/memo.ts";
import { quaternionOf, rotate, rotationOf } from "../../../base/rotation.ts";
import { add, addScaled, cross, dot, norm, scale, subtract, type Vec3, vec3At } from "../../../base/vec3.ts";
import { isPlaneNode } from "../../../model/topology.ts";
import type { Dofs } from "../../dofs.ts";
import type { ConstraintRow } from "../row.ts";
import type { Bond } from "./bonds.ts";
import { applied, type Columns, columnsOf, isSpinKey, nodeOfKey, spinKey } from "./relation.ts";
import { directionsOf, termsOf, type TieRow } from "./rows.ts";

/** Gives a row of a tie at a state, and how far that state is from meeting it. Other rows give undefined. */
export function turnedTieRows(
  dofs: Dofs,
  values: Float64Array,
): (row: ConstraintRow) => { row: ConstraintRow; gap: number } | undefined {
  const stateOf = memoized((bond: Bond) => {
    const turn = meanTurn(dofs, bond, values);
    return {
      turn,
      directions: directionsOf(bond, bond.loose.map((axis) => applied(turn, axis))),
      left: leftOf(dofs, bond, turn, values),
    };
  });
  return (row) => {
    if (!turnsInTie(row)) return undefined;
    const { turn, directions, left } = stateOf(row.bond);
    const along = directions[row.place];
    if (!along) return { row, gap: 0 };
    const atRest = turnedBack(turn, along.direction);
    return {
      row: { ...row, ...termsOf(dofs, row.bond, along.axis, atRest, (v) => applied(turn, v)) },
      gap: dot(atRest, left),
    };
  };
}

export function turnsInTie(row: ConstraintRow): row is TieRow {
  return (row as Partial<TieRow>).bond?.relation.hasArms === true;
}

function turnedBack([x, y, z]: Columns, v: Vec3): Vec3 {
  return [dot(x, v), dot(y, v), dot(z, v)];
}

/** The value of a bond's relation, in the turned axes. */
function leftOf(dofs: Dofs, { key, relation }: Bond, turn: Columns, values: Float64Array): Vec3 {
  const { mesh } = dofs.model;
  const origin = nodeOfKey(key);
  const localOf = (own: number): Vec3 => {
    const node = nodeOfKey(own);
    if (isSpinKey(own)) return smallRotation(matrixAt(dofs, node, values).map((column) => turnedBack(turn, column)));
    const arm = subtract(mesh.position(node), mesh.position(origin));
    return subtract(turnedBack(turn, add(arm, subtract(vec3At(values, node), vec3At(values, origin)))), arm);
  };
  let left: Vec3 = [0, 0, 0];
  for (const [own, weight] of relation.weights) left = addScaled(left, localOf(own), weight);
  for (const [own, matrix] of relation.matrices) left = add(left, applied(matrix, localOf(own)));
  return left;
}

function matrixAt(dofs: Dofs, node: number, values: Float64Array): Columns {
  const turn = quaternionOf(vec3At(values, dofs.blockOf(node, "rotation")));
  return columnsOf((axis) => rotate(turn, axis));
}

/** The rotation vector of a matrix that turns by well under half a turn. */
function smallRotation([x, y, z]: Columns): Vec3 {
  const scalar = Math.sqrt(1 + x[0] + y[1] + z[2]) / 2;
  return rotationOf({ scalar, vector: scale([y[2] - z[1], z[0] - x[2], x[1] - y[0]], 1 / (4 * scalar)) });
}

/** The rotation of the bond's own node if it has one; else the mean of its other rotations; else the one that fits its nodes. */
function meanTurn(dofs: Dofs, { key, relation }: Bond, values: Float64Array): Columns {
  const { mesh } = dofs.model;
  const keys = relation.keys();
  const origin = nodeOfKey(key);
  if (keys.includes(spinKey(origin))) return matrixAt(dofs, origin, values);
  const spins = keys.filter(isSpinKey);
  let sum: Columns = columnsOf(() => [0, 0, 0]);
  for (const own of spins) {
    const size = relation.matrices.get(own)?.reduce((total, column) => total + dot(column, column), 0) ?? 0;
    sum = matrixAt(dofs, nodeOfKey(own), values).map((column, i) => addScaled(sum[i], column, size));
  }
  if (spins.length > 0) return rotationIn(sum);
  for (const [own, weight] of relation.weights) {
    const arm = subtract(mesh.position(nodeOfKey(own)), mesh.position(origin));
    const moved = add(arm, subtract(vec3At(values, nodeOfKey(own)), vec3At(values, origin)));
    sum = sum.map((column, i) => addScaled(column, moved, Math.abs(weight) * arm[i]));
  }
  if (isPlaneNode(mesh, origin)) sum = [sum[0], sum[1], [0, 0, norm(sum[0]) + norm(sum[1])]];
  return rotationIn(sum);
}

/** The rotation of a matrix's polar decomposition. A matrix of rank 2 will do, since its cofactors supply the third direction. */
function rotationIn(matrix: Columns): Columns {
  const sizeOf = (columns: Columns): number =>
    Math.sqrt(columns.reduce((sum, column) => sum + dot(column, column), 0) / 3);
  for (let iteration = 0, change = 1; iteration < 50 && change > 1e-15; iteration++) {
    const [x, y, z] = matrix;
    const cofactors = [cross(y, z), cross(z, x), cross(x, y)];
    const own = matrix.map((column) => scale(column, 1 / sizeOf([x, y, z])));
    matrix = own.map((column, i) => scale(addScaled(column, cofactors[i], 1 / sizeOf(cofactors)), 1 / 2));
    change = sizeOf(matrix.map((column, i) => subtract(column, own[i])));
  }
  return matrix;
}
