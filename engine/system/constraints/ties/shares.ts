// Dual mortar, one patch at a time. The other side's motion is fitted by the patch's own functions, and each node is to follow
// its part of that fit, weighted by the integral of its function. Summed over a patch, those conditions are the integral of
// the jump itself. So a uniform traction or flux is a multiplier, however the conditions are later added up.
import { add, addScaled, cross, dot, scale, subtract, type Vec3 } from "../../../base/vec3.ts";
import { solveDense, transposed } from "../../../linalg/dense.ts";
import type { Mesh } from "../../../model/mesh.ts";
import type { Model } from "../../../model/model.ts";
import { hasRotations } from "../../../model/rotations.ts";
import { type Moments, momentsOf } from "./moments.ts";
import { Carrier } from "./offsets.ts";
import type { TiePatch } from "./patch.ts";
import { nodeOfKey, Relation, shiftKey, spinKey } from "./relation.ts";
import { wallsOnEdge } from "./seams.ts";
import { edgesOfTile, type TileEdge } from "./wall_edges.ts";

/**
 * The corners of a quadratic face take this share of the functions of the mid-side nodes beside them, since their own have no
 * positive integral.
 */
const SHARED = 1 / 5;

/** Where a patch is only partly covered, this much of a pull toward the mean keeps the fit from running wild. */
const STEADYING = 1e-6;

/**
 * In a shell whose elements are this many thicknesses long, the slope follows from the deflection. To tie both would ask too much
 * of it, and lock it in shear.
 */
const SLENDER = 12.3;

/** What one patch asks of one of its nodes. */
export interface NodeShare {
  readonly node: number;
  readonly patch: TiePatch;
  /** The integral of the node's function over the covered part of the patch, and over all of it. */
  readonly weight: number;
  readonly whole: number;
  /** The centroid of that function over the covered part. A linear traction has the node's multiplier there. */
  readonly centroid: Vec3;
  /** The corners beside it, if it is a mid-side node. */
  readonly corners: readonly number[];
  /** They must vanish. Each has about `weight` as the factor of the node's own displacement, or of its rotation. */
  readonly shift: Relation;
  readonly spin?: Relation;
  /** Whether it joins two shells that are so thin that their slopes along it are best left free. */
  readonly isSlender: boolean;
  /** Of a slender face: its edges at the node that another wall has too. */
  readonly innerEdges: readonly TileEdge[];
}

/** Changes the rows of a matrix from the shape functions to the transformed ones. */
function transformRows(matrix: Float64Array, width: number, { middles, nodes }: TiePatch): Float64Array {
  for (let first = 0; first * width < matrix.length; first += nodes.length) {
    for (const [middle, a, b] of middles) {
      for (let j = 0; j < width; j++) {
        const part = SHARED * matrix[width * (first + middle) + j];
        matrix[width * (first + a) + j] += part;
        matrix[width * (first + b) + j] += part;
        matrix[width * (first + middle) + j] -= 2 * part;
      }
    }
  }
  return matrix;
}

function centroidsOf(mesh: Mesh, patch: TiePatch, { own }: Moments): Vec3[] {
  const { nodes } = patch;
  const count = patch.arms?.length ?? nodes.length;
  const products = transformRows(own.slice(), count, patch);
  return nodes.map((node, a) => {
    let moment: Vec3 = [0, 0, 0];
    let weight = 0;
    products.forEach((product, k) => {
      if ((k / count | 0) % nodes.length !== a) return;
      moment = addScaled(moment, subtract(mesh.position(nodes[k % nodes.length]), mesh.position(node)), product);
      weight += product;
    });
    return addScaled(mesh.position(node), moment, weight && 1 / weight);
  });
}

/** The weights of the functions, and row by row the factors of the partners' nodes in their fit. */
function fitOf(patch: TiePatch, { own, mixed, nodes, area }: Moments): { weights: number[]; fit: Float64Array } {
  const count = mixed.length / nodes.length;
  const mass = transformRows(transposed(transformRows(own.slice(), count, patch), count), count, patch);
  const weights = Array.from(
    { length: count },
    (_, a) => mass.subarray(count * a, count * (a + 1)).reduce((x, y) => x + y),
  );
  const missing = 1 - patch.cover;
  const steadying = missing > 1e-9 ? STEADYING * missing * area / count : 0;
  mass.forEach((entry, k) => mass[k] = entry + steadying * ((k % (count + 1) === 0 ? 1 : 0) - 1 / count));
  const fit = transformRows(mixed, nodes.length, patch);
  solveDense(fit, mass, count, nodes.length);
  // Rounding is dropped, and what is left is made to carry a translation exactly.
  for (let a = 0; a < count; a++) {
    const row = fit.subarray(nodes.length * a, nodes.length * (a + 1));
    row.forEach((factor, j) => row[j] = Math.abs(factor) < 1e-12 ? 0 : factor);
    const sum = row.reduce((x, y) => x + y);
    row.forEach((factor, j) => row[j] = factor / sum);
  }
  return { weights, fit };
}

/**
 * The part of a jump in deflection that is only the bow of bent shells between their nodes, which their rotations tell. Left in, it
 * would shear a thin shell, and so lock it. Taking it out makes the jump exact for deflections of one degree more.
 */
function bowOf(
  mesh: Mesh,
  jump: Relation,
  { partners, middles, form }: TiePatch,
  node: number,
  normal: Vec3,
  spin: Relation,
): Relation {
  const isQuadratic = (form === "node" || middles.length > 0) && partners.every(({ tile }) => tile.shape.order === 2);
  const bow = new Relation();
  let total: Vec3 = [0, 0, 0];
  const addTilt = (turn: Relation, lever: Vec3): void => void bow.addMapped(turn, (v) => scale(normal, dot(v, lever)));
  for (const [key, weight] of jump.weights) {
    const arm = subtract(mesh.position(nodeOfKey(key)), mesh.position(node));
    const lever = scale(cross(arm, normal), weight / (isQuadratic ? 3 : 2));
    addTilt(new Relation().addWeight(spinKey(nodeOfKey(key)), 1), lever);
    total = subtract(total, lever);
  }
  addTilt(spin, total);
  bow.hasArms = true;
  return bow;
}

/** `stretchesAll` is as in `Carrier.close`. */
export function sharesOf(model: Model, patch: TiePatch, stretchesAll: boolean): NodeShare[] {
  const { mesh } = model;
  const { nodes, arms, form } = patch;
  const moments = momentsOf(patch);
  if (!(moments.area > 0)) return [];
  const centroids = centroidsOf(mesh, patch, moments);
  const { weights, fit } = fitOf(patch, moments);
  const wholes = transformRows(Float64Array.from(patch.wholeIntegrals()), 1, patch);
  const carrier = new Carrier(mesh, patch, moments);
  const turnsWith = (element: number): boolean => mesh.typeOf(element).family.hasRotations;
  const ownTurns = form === "node" ? hasRotations(model, nodes[0]) : turnsWith(patch.element);
  const otherTurns = patch.partners.every(({ tile }) => turnsWith(tile.element));
  const { tile } = patch.tile ?? {};
  const size = Math.max(tile?.size ?? 0, ...patch.partners.map(({ tile }) => tile.size));
  const isSlender = ownTurns && otherTurns && tile !== undefined && size > SLENDER * tile.depth;
  const inner = isSlender && form === "face"
    ? edgesOfTile(patch.tile!).filter(({ key }) => wallsOnEdge(mesh, key).length > 1)
    : [];
  const fitted = (row: number, keyOf: (node: number) => number): Relation =>
    moments.nodes.reduce(
      (sum, node, j) => sum.addWeight(keyOf(node), fit[moments.nodes.length * row + j]),
      new Relation(),
    );

  return nodes.map((node, a): NodeShare => {
    const corners = patch.middles.find(([middle]) => middle === a)?.slice(1) ?? [];
    const parts = [
      [a, corners.length > 0 ? 1 / (1 - 2 * SHARED) : 1],
      ...corners.map((b) => [b, -SHARED / (1 - 2 * SHARED)]),
    ];
    const own = (keyOf: (node: number) => number): Relation =>
      parts.reduce((sum, [b, factor]) => sum.addWeight(keyOf(nodes[b]), factor), new Relation());
    const innerEdges = inner.filter((edge) => edge.nodes.includes(node));
    const common = {
      node,
      patch,
      isSlender,
      innerEdges,
      centroid: centroids[a],
      corners: corners.map((b) => nodes[b]),
    };
    if (!arms) {
      const spin = ownTurns && !isSlender ? own(spinKey) : otherTurns ? fitted(a, spinKey) : undefined;
      const plain = own(shiftKey).add(fitted(a, shiftKey), -1);
      const bow = ownTurns && otherTurns ? bowOf(mesh, plain, patch, node, moments.normal, spin!) : undefined;
      const jump = carrier.close(plain, spin, stretchesAll);
      if (bow) jump.add(bow, -1);
      // A shell that lies on a solid is turned by its own shear stiffness.
      const followed = !ownTurns
        ? undefined
        : otherTurns
        ? fitted(a, spinKey)
        : form === "face"
        ? undefined
        : carrier.rotation();
      return {
        ...common,
        weight: weights[a],
        whole: wholes[a],
        shift: new Relation().add(jump, weights[a]),
        spin: followed &&
          Object.assign(new Relation().add(own(spinKey).add(followed, -1), weights[a]), { hasArms: true }),
      };
    }

    // The force and the moment of a cut's bottom and top. The solid stays free to change its thickness.
    const rows = [a, a + nodes.length];
    const weight = weights[rows[0]] + weights[rows[1]];
    const shift = new Relation();
    const spin = new Relation();
    const across = subtract(arms[rows[1]], arms[rows[0]]);
    rows.forEach((row, isTop) => {
      const lifted = new Relation();
      let lift: Vec3 = [0, 0, 0];
      for (const [b, factor] of parts) {
        const arm = scale(arms[b + row - a], factor);
        lifted.addSwing(new Relation().addWeight(spinKey(nodes[b]), 1), arm);
        lift = add(lift, arm);
      }
      const jump = carrier.close(own(shiftKey).add(fitted(row, shiftKey), -1), undefined, false, lift).add(lifted, 1);
      shift.add(jump, weights[row]);
      spin.addMapped(jump, (v) => scale(cross(across, v), (isTop ? weight : -weight) / dot(across, across)));
    });
    return { ...common, weight, whole: wholes[rows[0]] + wholes[rows[1]], shift, spin };
  });
}
