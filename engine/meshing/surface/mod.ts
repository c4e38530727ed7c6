// Meshes a body's faces to a plan. A mesh may show features that the survey missed. Those refine the size field, and
// the faces there are meshed again, until nothing more is asked.
import { cross, norm, subtract } from "../../base/vec3.ts";
import { type Demand, isUnmet, sourceOf } from "../features/demand.ts";
import { narrowDemands, shortDemands } from "../features/on_edges.ts";
import { demandsOfSides } from "../features/sides.ts";
import { findUnresolved, type Unresolved } from "../features/unresolved.ts";
import { FINEST, type MeshPlan } from "../plan.ts";
import { pointSource, SizeField, type SizeSource } from "../size_field.ts";
import type { TriangleCrossing } from "../tet/surface_faults.ts";
import { crossedOutline, SurfaceBuilder, type WorkSharing } from "./builder.ts";
import type { Trace } from "./edges.ts";
import { isSmallPatch, placeOf } from "./face.ts";
import { FaceMesh } from "./face_mesh.ts";
import { outlineFace } from "./outline.ts";
import type { Shell } from "./shell.ts";
import type { SizeAt } from "./site.ts";
import { makeWireframe, type Wireframe } from "./wireframe.ts";

const EDGE_ROUNDS = 6;
const FACE_ROUNDS = 8;
/** The smallest size that is used to separate crossing chords, as a share of the default floor. */
const FINEST_PARTING = 1 / 200;

export interface SurfaceMesh {
  wireframe: Wireframe;
  faces: FaceMesh[];
  field: SizeField;
  unresolved: Unresolved;
}

export class SurfaceMesher {
  readonly #builder: SurfaceBuilder;

  constructor(private shell: Shell, private traces: Trace[], private plan: MeshPlan, crew: WorkSharing) {
    const { rules: { faceSizes, minSize, defaultFloor }, sources, field } = plan;
    const curvatures = plan.curvedFaces.map((curved) => curved?.curvature ?? 0);
    const finest = FINEST * Math.min(minSize ?? Infinity, defaultFloor);
    this.#builder = new SurfaceBuilder(shell, traces, { field, sources, faceSizes, curvatures, finest }, crew);
  }

  /**
   * Prepares the next mesh after chords have crossed. They may cross where the true faces only come close, so the mesh
   * is made finer there. A small patch is first made coarser instead. It returns false if a place is so fine already
   * that the faces themselves must cross.
   */
  part(crossings: TriangleCrossing[]): boolean {
    const { brep, charts } = this.shell;
    const builder = this.#builder;
    const { defaultFloor } = this.plan.rules;
    const bared = [...new Set(crossings.flatMap(({ tags }) => tags))]
      .filter((face) =>
        isSmallPatch(brep.faces[face], charts[face], builder.field.at(placeOf(brep, face))) && builder.bare(face)
      );
    const sources = crossings.filter(({ tags }) => !tags.some((face) => bared.includes(face)))
      .map(({ point, length }) => pointSource(point, Math.min(length, builder.field.at(point)) / 3));
    if (sources.some(({ sizes }) => sizes[0] < FINEST_PARTING * defaultFloor)) return false;
    builder.refine(sources);
    return true;
  }

  /** Makes the next mesh finer at some places. */
  refine(sources: SizeSource[]): void {
    this.#builder.refine(sources);
  }

  async mesh(): Promise<SurfaceMesh> {
    const { shell, plan: { floor, curvedFaces, rules } } = this;
    const builder = this.#builder;
    const sizeAt: SizeAt = (point) => builder.field.at(point);
    for (let round = 1;; round++) {
      let narrow = narrowDemands(shell, builder.draft(), floor, sizeAt);
      for (let edgeRound = 1; edgeRound < EDGE_ROUNDS && this.#meet(narrow); edgeRound++) {
        narrow = narrowDemands(shell, builder.draft(), floor, sizeAt);
      }
      await builder.settle();
      const faces = builder.faces.slice() as FaceMesh[];
      const onFaces = demandsOfSides(shell, faces, curvedFaces, floor);
      if (round < FACE_ROUNDS && this.#meet(onFaces)) continue;
      const demands = onFaces.concat(narrow, shortDemands(shell, this.traces, sizeAt, rules.size));
      const unresolved = findUnresolved(shell, floor, demands, (face) => areaOf(faces[face]));
      return { wireframe: builder.wireframe!, faces, field: builder.field, unresolved };
    }
  }

  /** Refines the size field for the demands that are unmet, and returns whether there were any. */
  #meet(demands: Demand[]): boolean {
    const { floor } = this.plan;
    const sources = demands.filter((demand) => isUnmet(floor, demand)).map((demand) => sourceOf(floor, demand)!);
    if (sources.length > 0) this.#builder.refine(sources);
    return sources.length > 0;
  }
}

function areaOf(mesh: FaceMesh): number {
  let area = 0;
  for (let at = 0; at < mesh.triangles.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => mesh.point(mesh.triangles[at + k]));
    area += norm(cross(subtract(b, a), subtract(c, a))) / 2;
  }
  return area;
}

/** Triangulates flat faces on the body's own vertices. Every edge must be straight. */
export function meshFacets(shell: Shell): SurfaceMesh {
  const { brep, charts } = shell;
  const wireframe = makeWireframe(brep, brep.edges.map(({ range }) => range));
  const faces = brep.faces.map((face, index) => {
    const { mesh, faults } = outlineFace(brep, face, charts[index], wireframe, () => 1);
    if (!mesh) throw crossedOutline(shell, index, faults);
    return FaceMesh.of(mesh);
  });
  return { wireframe, faces, field: SizeField.of(Infinity, []), unresolved: { findings: [], cramped: [] } };
}
