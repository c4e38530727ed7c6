import { addScaled, type Vec3, vec3At } from "../../base/vec3.ts";
import { solveDense } from "../../linalg/dense.ts";
import { interpolate, SurfaceValues } from "../cell_values.ts";
import type { Shape } from "../shapes.ts";
import { StrainMatrix } from "../strain_matrix.ts";
import { depthOf, type PlaneSection } from "./section.ts";

/**
 * Fills the matrix B of a plane element, for the strains xx, yy, zz and the engineering shear xy. A quad4 has four
 * incompatible modes, so that it bends. Where z is restrained, a quad8 and a quad9 keep only the linear part of their change
 * of volume (Hughes's B-bar). So no quadrilateral locks when the material is nearly incompressible.
 */
export class PlaneStrains {
  readonly cell: SurfaceValues;
  readonly matrix: StrainMatrix;
  /** Per point, its place and the volume that it stands for. */
  readonly positions: Vec3[] = [];
  readonly volumes: Float64Array;
  readonly #centre: SurfaceValues;

  constructor(readonly shape: Shape) {
    // A tri3 has three points, since one would leave a ring free to roll.
    const rule = shape.rule(2 * shape.order);
    this.cell = new SurfaceValues(shape, rule);
    this.#centre = new SurfaceValues(shape, shape.rule(1));
    this.volumes = new Float64Array(rule.length);
    this.matrix = new StrainMatrix({
      pointCount: rule.length,
      strainCount: 4,
      stride: 3,
      nodeCount: shape.nodeCount,
      innerCount: shape.name === "quad4" ? 4 : 0,
    });
  }

  moveTo(x: Float64Array, section: PlaneSection): void {
    const { cell, matrix, matrix: { B }, shape } = this;
    const isRing = section.theory === "axisymmetric";
    cell.moveTo(x);
    B.fill(0);
    matrix.ignoresTranslation = !isRing;
    cell.values.forEach((N, q) => {
      const position = this.positions[q] = interpolate(N, x);
      const dN = cell.gradients[q];
      this.volumes[q] = cell.weights[q] * depthOf(section, N, position);
      N.forEach((value, a) => this.#fillMode(q, 3 * a, dN[3 * a], dN[3 * a + 1], isRing ? value / position[0] : 0));
    });
    if (shape.name === "quad4") this.#fillIncompatibleModes(x);
    else if (shape.figure === "quad" && section.theory !== "stress") this.#projectDilatation();
  }

  /** The strains of a function's motions along x and y, which are the columns from `column` on. */
  #fillMode(q: number, column: number, byX: number, byY: number, hoop: number): void {
    const { matrix, matrix: { B } } = this;
    B[matrix.rowAt(0, q) + column] = B[matrix.rowAt(3, q) + column + 1] = byX;
    B[matrix.rowAt(1, q) + column + 1] = B[matrix.rowAt(3, q) + column] = byY;
    B[matrix.rowAt(2, q) + column] = hoop;
  }

  /** The modes 1 − r² and 1 − s², with the gradients at the centre, weighed so that their mean over the volume is zero. */
  #fillIncompatibleModes(x: Float64Array): void {
    const { shape, volumes, cell: { rule }, matrix: { size } } = this;
    this.#centre.moveTo(x);
    const [dN] = this.#centre.gradients;
    for (let mode = 0; mode < 2; mode++) {
      const [byX, byY] = shape.nodes.reduce<Vec3>((sum, node, a) => addScaled(sum, vec3At(dN, a), node[mode]), [
        0,
        0,
        0,
      ]);
      rule.forEach(({ point }, q) => {
        const factor = point[mode] * volumes[0] / volumes[q];
        this.#fillMode(q, size + 2 * mode, factor * byX, factor * byY, 0);
      });
    }
  }

  #projectDilatation(): void {
    const { matrix, matrix: { B, width }, volumes, positions } = this;
    const basis = positions.map(([x, y]) => [1, x - positions[4][0], y - positions[4][1]]);
    const dilatation = (q: number, i: number): number =>
      B[matrix.rowAt(0, q) + i] + B[matrix.rowAt(1, q) + i] + B[matrix.rowAt(2, q) + i];
    const gram = new Float64Array(9);
    const fit = new Float64Array(3 * width);
    basis.forEach((own, q) => {
      for (let k = 0; k < 3; k++) {
        for (let l = 0; l < 3; l++) gram[3 * k + l] += volumes[q] * own[k] * own[l];
        for (let i = 0; i < width; i++) fit[k * width + i] += volumes[q] * own[k] * dilatation(q, i);
      }
    });
    solveDense(fit, gram, 3, width);
    basis.forEach(([, x, y], q) => {
      for (let i = 0; i < width; i++) {
        const change = (fit[i] + x * fit[width + i] + y * fit[2 * width + i] - dilatation(q, i)) / 3;
        for (let c = 0; c < 3; c++) B[matrix.rowAt(c, q) + i] += change;
      }
    });
  }
}
