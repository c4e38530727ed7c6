// Sheets of flat polygons, and STEP files that hold them as surface models.
import type { Vec3 } from "../../../engine/base/vec3.ts";
import type { Boundary, BoundaryEdge } from "../../../engine/geometry/boundary.ts";
import { lineThrough } from "../../../engine/geometry/forms/curve.ts";
import { polygonPlacement } from "../../../engine/geometry/polyhedron.ts";
import { StepWriter } from "./step_writer.ts";

/** A flange of 10 × 8 in two faces, and a web of 8 × 3 between them. */
export const TEE = {
  corners: [[0, 0, 0], [4, 0, 0], [10, 0, 0], [0, 8, 0], [4, 8, 0], [10, 8, 0], [4, 0, 3], [4, 8, 3]] as Vec3[],
  polygons: [[0, 1, 4, 3], [1, 2, 5, 4], [1, 4, 7, 6]],
};

export function sheetOf(vertices: Vec3[], polygons: number[][]): Boundary {
  const edges: BoundaryEdge[] = [];
  const trimOf = (from: number, to: number) => {
    let edge = edges.findIndex(({ vertices: ends }) => ends.includes(from) && ends.includes(to));
    if (edge < 0) {
      edge =
        edges.push({ curve: lineThrough(vertices[from], vertices[to], [0, 1]), vertices: [from, to], range: [0, 1] }) -
        1;
    }
    return { edge, side: edges[edge].vertices[0] === from ? "left" as const : "right" as const, loop: 0 };
  };
  const faces = polygons.map((polygon) => ({
    names: [],
    surface: { kind: "plane" as const, placement: polygonPlacement(vertices, polygon) },
    reversed: false,
    trims: polygon.map((from, k) => trimOf(from, polygon[(k + 1) % polygon.length])),
  }));
  return { vertices, edges, faces, solids: [] };
}

/** Each sheet is a surface model. With `isSplit`, each of its faces is a shell of its own. */
export function surfaceModel(sheets: Boundary[], isSplit = false): string {
  const writer = new StepWriter();
  const items = sheets.map((sheet) => {
    const faces = writer.faces(sheet);
    const shells = (isSplit ? faces : [faces]).map((own) => writer.add(`OPEN_SHELL('',(${own}))`));
    return writer.add(`SHELL_BASED_SURFACE_MODEL('',(${shells}))`);
  });
  writer.product("part", items);
  return writer.text();
}
