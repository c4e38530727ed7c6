import { cross, dot, normalize, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Shape } from "../../elements/shapes.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import {
  boundaryFaces,
  edgeKey,
  elementOfFace,
  FACE_STRIDE,
  faceTwins,
  surfaceElements,
} from "../../model/topology.ts";

/** Vertices, three per triangle and two per line. */
export interface Drawing {
  readonly triangles: number[];
  /** Between elements. */
  readonly edges: number[];
  /** Along creases and free edges, and where two materials meet. */
  readonly outline: number[];
}

/** Faces that meet at more than 40° form a crease. */
const CREASE_COSINE = 0.766;

/** The triangles of a face, by its number of nodes. */
const TRIANGLES: Record<number, number[]> = {
  3: [0, 1, 2],
  4: [0, 1, 2, 0, 2, 3],
  6: [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5],
  8: [0, 4, 7, 4, 1, 5, 5, 2, 6, 6, 3, 7, 4, 5, 6, 4, 6, 7],
  9: [0, 4, 7, 4, 1, 5, 5, 2, 6, 6, 3, 7, 4, 5, 8, 5, 6, 8, 6, 7, 8, 7, 4, 8],
};

/** A face of a solid, or a whole surface element. Its entries are places in the mesh's connectivity. */
interface SkinFace {
  readonly element: number;
  readonly shape: Shape;
  readonly entries: readonly number[];
}

/** Draws some faces. `vertexAt` is given a place in the mesh's connectivity. */
export function drawSkin(
  drawing: Drawing,
  { mesh, sections }: Model,
  faces: readonly SkinFace[],
  vertexAt: (entry: number) => number,
): void {
  const { items } = mesh.connectivity;
  const seen = new Map<number, { normal: Vec3; element: number }>();
  const free = new Map<number, number[]>();
  for (const { element, shape, entries } of faces) {
    const vertices = entries.map(vertexAt);
    const [a, b, c, d = a] = entries.slice(0, shape.cornerCount).map((entry) => mesh.position(items[entry]));
    const normal = normalize(cross(subtract(c, a), subtract(d, b)));
    for (const local of TRIANGLES[entries.length]) drawing.triangles.push(vertices[local]);
    for (const { nodes: [first, last, middle] } of shape.edges) {
      const line = (middle === undefined ? [first, last] : [first, middle, middle, last]).map((k) => vertices[k]);
      const key = edgeKey(items[entries[first]], items[entries[last]]);
      const other = seen.get(key);
      if (!other) {
        seen.set(key, { normal, element });
        if (!mesh.typeOf(element).family.fillsVolume) free.set(key, line);
        drawing.edges.push(...line);
        continue;
      }
      free.delete(key);
      const isCrease = dot(normal, other.normal) < CREASE_COSINE;
      if (isCrease || sections[element]?.material !== sections[other.element]?.material) drawing.outline.push(...line);
    }
  }
  for (const line of free.values()) drawing.outline.push(...line);
}

/**
 * The surfaces, and the boundary of the solids of each part. A wall that lies on a face of a solid of its own part is drawn
 * in its place. The triangles of a wall run anticlockwise as seen from its top.
 */
export function* skinFaces(mesh: Mesh, partOf: Int32Array): Generator<SkinFace> {
  const { start, items } = mesh.connectivity;
  const cornersOf = ({ element, shape, entries }: SkinFace): string =>
    `${partOf[element]}:${entries.slice(0, shape.cornerCount).map((entry) => items[entry]).sort()}`;
  const sheets = mesh.derived(surfaceElements).map((element): SkinFace => {
    const { shape } = mesh.typeOf(element);
    return { element, shape, entries: shape.nodes.map((_, local) => start[element] + local) };
  });
  const covered = new Set(sheets.map(cornersOf));
  for (const number of [...mesh.derived(boundaryFaces), ...facesBetweenParts(mesh, partOf)]) {
    const element = elementOfFace(number);
    const { shape, nodes } = mesh.typeOf(element).shape.faces[number % FACE_STRIDE];
    const face = { element, shape, entries: nodes.map((local) => start[element] + local) };
    if (covered.size === 0 || !covered.has(cornersOf(face))) yield face;
  }
  yield* sheets;
}

function facesBetweenParts(mesh: Mesh, partOf: Int32Array): number[] {
  const faces: number[] = [];
  mesh.derived(faceTwins).forEach((twin, face) => {
    const element = elementOfFace(face);
    if (twin >= 0 && partOf[element] !== partOf[elementOfFace(twin)] && mesh.typeOf(element).family.fillsVolume) {
      faces.push(face);
    }
  });
  return faces;
}
