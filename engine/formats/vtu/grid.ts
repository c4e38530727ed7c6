// VTK's XML format for unstructured grids, with its arrays inline in base64.
import { toBytes } from "../../base/files.ts";
import type { ElementType } from "../../elements/types.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { base64Chunks } from "../chunks.ts";
import { markup } from "../markup.ts";
import type { Points } from "../points.ts";
import { type SpringPlace, springPlaces } from "../spring_places.ts";

export interface NamedArray {
  readonly name: string;
  readonly values: Float64Array | Int32Array | Uint8Array;
  /** The names of the components, where there are several. */
  readonly components?: readonly string[];
}

export interface GridData {
  readonly points: Iterable<NamedArray>;
  /** The name of the array by which ParaView warps the mesh, or draws arrows. */
  readonly vectors?: string;
  readonly cells: Iterable<NamedArray>;
  /** Numbers of the whole grid, such as the time. */
  readonly numbers: Record<string, number | readonly number[]>;
}

export const XYZ = ["X", "Y", "Z"];

/** VTK's cell type for each shape. Since VTK 9.7, all its node orders are those of Abaqus. */
const CELL_TYPES: Record<string, number> = {
  line2: 3,
  tri3: 5,
  quad4: 9,
  tet4: 10,
  hex8: 12,
  wedge6: 13,
  tri6: 22,
  quad8: 23,
  tet10: 24,
  hex20: 25,
  wedge15: 26,
  quad9: 28,
};

const VERTEX = 1;

/** The order in which VTK 9.6 and older take a wedge's nodes; a wedge6 has the first six. */
const MIRRORED_WEDGE = [0, 2, 1, 3, 5, 4, 8, 7, 6, 11, 10, 9, 12, 14, 13];

export interface GridOptions {
  readonly mirrorWedges?: boolean;
}

export function isWedge({ shape }: ElementType): boolean {
  return shape.name.startsWith("wedge");
}

/** The springs that have a cell each, after those of the elements. A bed has none. */
export function springCells(model: Model): SpringPlace[] {
  return springPlaces(model).filter(({ isBed }) => !isBed);
}

export function* gridChunks(model: Model, points: Points, options: GridOptions, data?: GridData): Generator<string> {
  const { mesh } = model;
  const springs = springCells(model);
  yield `<?xml version="1.0"?>\n<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian">\n`;
  yield "<UnstructuredGrid>\n<FieldData>\n";
  for (const [name, value] of Object.entries(data?.numbers ?? {})) {
    const values = Float64Array.from([value].flat());
    yield* dataArray(`DataArray type="Float64" Name="${name}" NumberOfTuples="${values.length}"`, values);
  }
  yield* materialNames(model.materials.names());
  yield `</FieldData>\n<Piece NumberOfPoints="${points.nodes.length}" NumberOfCells="${
    mesh.elementCount + springs.length
  }">\n`;
  yield* group("Points", [{ name: "position", values: mesh.positionsOf(points.nodes), components: XYZ }]);
  yield* group("Cells", cellArrays(model, points, springs, options));
  const nodeIds = { name: "nodeId", values: Int32Array.from(points.nodes, (node) => mesh.nodeIds.idOf(node)) };
  yield* group(data?.vectors ? `PointData Vectors="${data.vectors}"` : "PointData", data?.points ?? [], [nodeIds]);
  yield* group("CellData", data?.cells ?? [], elementArrays(model, springs));
  yield "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n";
}

/** meshio cannot read an array of strings. So the names are bytes, and each also names an array that holds its index. */
function* materialNames(names: string[]): Generator<string> {
  if (names.length === 0) return;
  const bytes = toBytes(names.map((name) => `${name.replaceAll("\0", " ")}\0`).join(""));
  yield* dataArray(`DataArray type="UInt8" Name="materials" NumberOfTuples="${bytes.length}"`, bytes);
  for (const [index, name] of names.entries()) {
    const opening = markup`DataArray type="Int32" Name="material:${name}" NumberOfTuples="1"`;
    yield* dataArray(opening.source, Int32Array.of(index));
  }
}

function cellArrays(
  { mesh }: Model,
  points: Points,
  springs: readonly SpringPlace[],
  { mirrorWedges }: GridOptions,
): NamedArray[] {
  const connectivity = mirrorWedges ? withMirroredWedges(mesh, points.connectivity) : points.connectivity;
  const types = mesh.typeCodes.map((_, element) => CELL_TYPES[mesh.typeOf(element).shape.name]);
  const springTypes = springs.map(({ other }) => other === undefined ? VERTEX : CELL_TYPES.line2);
  let end = connectivity.length;
  return [
    { name: "connectivity", values: joined(connectivity, springs.flatMap(({ link }) => link.nodes)) },
    {
      name: "offsets",
      values: joined(mesh.connectivity.start.subarray(1), springs.map(({ link }) => end += link.nodes.length)),
    },
    { name: "types", values: Uint8Array.from(joined(types, springTypes)) },
  ];
}

function joined(first: ArrayLike<number>, second: readonly number[]): Int32Array {
  const both = new Int32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

function withMirroredWedges(mesh: Mesh, connectivity: Int32Array): Int32Array {
  const mirrored = connectivity.slice();
  const { start } = mesh.connectivity;
  for (let element = 0; element < mesh.elementCount; element++) {
    if (!isWedge(mesh.typeOf(element))) continue;
    const first = start[element];
    for (let k = 0; first + k < start[element + 1]; k++) mirrored[first + k] = connectivity[first + MIRRORED_WEDGE[k]];
  }
  return mirrored;
}

function elementArrays({ mesh, materials, sections }: Model, springs: readonly SpringPlace[]): NamedArray[] {
  const indices = new Map(materials.values().map((material, index) => [material, index]));
  const ofElements = (name: string, valueOf: (element: number) => number): NamedArray => (
    { name, values: joined(mesh.typeCodes.map((_, element) => valueOf(element)), springs.map(() => -1)) }
  );
  return [
    ofElements("elementId", (element) => mesh.elementIds.idOf(element)),
    ofElements("material", (element) => indices.get(sections[element]?.material) ?? -1),
    ...springs.length > 0
      ? [{ name: "spring", values: joined(mesh.typeCodes.map(() => -1), springs.map(({ index }) => index)) }]
      : [],
  ];
}

function* group(opening: string, ...lists: Iterable<NamedArray>[]): Generator<string> {
  yield `<${opening}>\n`;
  for (const list of lists) {
    for (const { name, values, components } of list) {
      const type = values instanceof Float64Array ? "Float64" : values instanceof Int32Array ? "Int32" : "UInt8";
      const names = components?.map((component, k) => ` ComponentName${k}="${component}"`).join("");
      const shape = components ? ` NumberOfComponents="${components.length}"${names}` : "";
      yield* dataArray(`DataArray type="${type}" Name="${name}"${shape}`, values);
    }
  }
  yield `</${opening.split(" ")[0]}>\n`;
}

/** The data follow their length in bytes, as a 32-bit number. */
function* dataArray(opening: string, { buffer, byteOffset, byteLength }: ArrayBufferView): Generator<string> {
  const block = new Uint8Array(4 + byteLength);
  new DataView(block.buffer).setUint32(0, byteLength, true);
  block.set(new Uint8Array(buffer, byteOffset, byteLength), 4);
  yield `<${opening} format="binary">`;
  yield* base64Chunks(block);
  yield `</${opening.split(" ")[0]}>\n`;
}
