// Puts a node in the middle of each side of a tiling, on the true edge or face, and keeps the cells from folding.
import { square } from "../../base/math.ts";
import { memoized } from "../../base/memo.ts";
import { add, addScaled, cross, dot, norm, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Shape } from "../../elements/shapes.ts";
import { elementType } from "../../elements/types.ts";
import { edgeKey } from "../../model/topology.ts";
import { parameterOver } from "../surface/edges.ts";
import type { Shell } from "../surface/shell.ts";
import { normalOfCorners, sidesOfTiling, type TileSide, type Tiling } from "./tiling.ts";

/** A cell whose least Jacobian is under this share of its mean has its inner sides bent. */
const POOR = 0.3;
/** One under this share counts as folded. */
const FOLDED = 0.01;
const BENDING_ROUNDS = 8;
/** A side is moved halfway to its chord at most this many times, and then all the way. */
const HALVINGS = 6;
const CENTRED = 1e-9;

/** The quadratic shapes, by their counts of corners. */
const SHAPES: Record<number, Shape> = { 3: elementType("tri6").shape, 4: elementType("quad8").shape };

/** The gradients at the centre, the nodes and the integration points. */
const gradientsOf = memoized((shape: Shape) =>
  [shape.centre, ...shape.nodes, ...shape.rule(4).map(({ point }) => point)].map((point) => shape.gradients(point))
);
const centreValuesOf = memoized((shape: Shape) => shape.values(shape.centre));

export interface TrueSurface {
  readonly shell: Shell;
  ontoFace(point: Vec3, face: number): Vec3;
}

export interface CurvedSide extends TileSide {
  middle: number;
  /** The parameter of the middle, if the side follows a CAD edge. */
  parameter?: number;
}

export class CurvedTiling {
  /** The tiling's points, and then the middles. */
  readonly points: Vec3[];
  /** The corners of each cell, and then the middles of its sides. */
  readonly cells: number[][];
  readonly sides: CurvedSide[] = [];
  /** The sides that had to leave the true surface. */
  readonly straightened = new Set<CurvedSide>();

  constructor(readonly tiling: Tiling, readonly surface: TrueSurface) {
    this.points = tiling.points.slice();
    const middles = new Map<number, number>();
    for (const [key, side] of sidesOfTiling(tiling)) middles.set(key, this.#addMiddle(side));
    this.cells = tiling.cells.map((corners) => [
      ...corners,
      ...corners.map((a, k) => middles.get(edgeKey(a, corners[(k + 1) % corners.length]))!),
    ]);
    this.#bendPoorCells();
    this.#straightenFoldedCells();
  }

  /** The point of the true face at a cell's centre. */
  centreOf(cell: number): Vec3 {
    const nodes = this.cells[cell];
    const N = centreValuesOf(SHAPES[nodes.length / 2]);
    const first = this.points[nodes[0]];
    const centre = nodes.reduce((sum, node, a) => addScaled(sum, subtract(this.points[node], first), N[a]), first);
    const isOff = this.#sidesOf(cell).some((side) => this.straightened.has(side));
    return isOff ? centre : this.surface.ontoFace(centre, this.tiling.faces[cell]);
  }

  #addMiddle(side: TileSide): number {
    const { span, cells } = side;
    const edge = span && this.surface.shell.brep.edges[span.edge];
    const parameter = edge && parameterOver(edge.at, ...span.parameters, 0.5, CENTRED);
    const chord = this.#chordMiddle(side);
    if (!edge) this.points.push(this.surface.ontoFace(chord, this.tiling.faces[cells[0]]));
    else this.points.push(edge.kind === "line" ? chord : edge.at(parameter!));
    this.sides.push({ ...side, middle: this.points.length - 1, parameter });
    return this.points.length - 1;
  }

  #sidesOf(cell: number): CurvedSide[] {
    const nodes = this.cells[cell];
    return nodes.slice(nodes.length / 2).map((middle) => this.sides[middle - this.tiling.points.length]);
  }

  #chord({ ends: [a, b] }: TileSide): Vec3 {
    return subtract(this.points[b], this.points[a]);
  }

  #chordMiddle({ ends: [a, b] }: TileSide): Vec3 {
    return scale(add(this.points[a], this.points[b]), 0.5);
  }

  #bulge(side: CurvedSide): Vec3 {
    return subtract(this.points[side.middle], this.#chordMiddle(side));
  }

  #curvedCells(): number[] {
    return [...new Set(this.sides.flatMap((side) => norm(this.#bulge(side)) > 0 ? side.cells : []))];
  }

  /** A cell's least Jacobian over its mean. It is negative if the cell folds or faces the wrong way. */
  #evenness(cell: number): number {
    const positions = this.cells[cell].map((node) => this.points[node]);
    const count = positions.length / 2;
    const normals = gradientsOf(SHAPES[count]).map((dN) => {
      const alongR: Vec3 = [0, 0, 0];
      const alongS: Vec3 = [0, 0, 0];
      for (let a = 1; a < positions.length; a++) {
        for (let i = 0; i < 3; i++) {
          alongR[i] += dN[3 * a] * (positions[a][i] - positions[0][i]);
          alongS[i] += dN[3 * a + 1] * (positions[a][i] - positions[0][i]);
        }
      }
      return cross(alongR, alongS);
    });
    const sense = Math.sign(dot(normals[0], normalOfCorners(positions.slice(0, count))));
    const areas = normals.map((normal) => sense * dot(normal, normals[0]));
    return Math.min(...areas) * areas.length / areas.reduce((sum, area) => sum + Math.abs(area), 0) || 0;
  }

  /** A long, narrow cell beside a curved edge stays sound if its other sides bend alike, and so on across the face. */
  #bendPoorCells(): void {
    let candidates = this.#curvedCells();
    for (let round = 0; round < BENDING_ROUNDS && candidates.length > 0; round++) {
      const touched = candidates.flatMap((cell) => this.#evenness(cell) < POOR ? this.#bend(cell) : []);
      candidates = [...new Set(touched)];
    }
  }

  /** Bends a cell's inner sides as whichever of its sides serves it best. It returns the cells that this changes. */
  #bend(cell: number): number[] {
    const sides = this.#sidesOf(cell);
    const inner = sides.filter(({ span }) => !span);
    const place = (middles: Vec3[]): void => inner.forEach(({ middle }, k) => this.points[middle] = middles[k]);
    const before = inner.map(({ middle }) => this.points[middle]);
    const trials = sides.map((leader) => {
      const along = this.#chord(leader);
      return inner.map((side, k) => {
        if (side === leader) return before[k];
        // A bend of even curvature moves the middle of a chord by the square of its length.
        const share = Math.min(1, square(dot(this.#chord(side), along) / dot(along, along)));
        const target = addScaled(this.#chordMiddle(side), this.#bulge(leader), share);
        return this.surface.ontoFace(target, this.tiling.faces[cell]);
      });
    });
    let best = { middles: before, evenness: this.#evenness(cell) + FOLDED };
    for (const middles of trials) {
      place(middles);
      const evenness = this.#evenness(cell);
      if (evenness > best.evenness) best = { middles, evenness };
    }
    place(best.middles);
    return best.middles === before ? [] : inner.flatMap(({ cells }) => cells);
  }

  #straightenFoldedCells(): void {
    const halvings = new Map<CurvedSide, number>();
    for (let candidates = this.#curvedCells(); candidates.length > 0;) {
      const folded = candidates.filter((cell) => this.#evenness(cell) < FOLDED);
      const sides = [...new Set(folded.flatMap((cell) => this.#sidesOf(cell)))]
        .filter((side) => (halvings.get(side) ?? 0) <= HALVINGS && norm(this.#bulge(side)) > 0);
      for (const side of sides) {
        const count = (halvings.get(side) ?? 0) + 1;
        halvings.set(side, count);
        this.points[side.middle] = addScaled(this.#chordMiddle(side), this.#bulge(side), count > HALVINGS ? 0 : 0.5);
        this.straightened.add(side);
      }
      candidates = [...new Set(sides.flatMap(({ cells }) => cells))];
    }
  }
}
