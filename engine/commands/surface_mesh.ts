import { formatPoint, plural } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import { elementType, SURFACE_TYPES } from "../elements/types.ts";
import { fusionOf } from "../geometry/body.ts";
import type { SheetMesh } from "../meshing/sheet/mod.ts";
import { locate } from "../model/locate.ts";
import { locateOnSurface } from "../model/locate_on_surface.ts";
import type { Mesh } from "../model/mesh.ts";
import { integer, list, name, object, oneOf, optional, positive } from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { selector } from "./selector.ts";

const size = positive("length");

const TO_JOIN = "Where their nodes match, mesh.merge joins surfaces. Otherwise use constraint.tie or a coupling.";

type Covered = { nodes: number; elements: number; size: number; sets: string[] };

export const generateSurface = command({
  name: "mesh.surface.generate",
  summary: "Covers the faces of a body with triangles or quadrilaterals.",
  details:
    "They become shells, membranes or plane elements by their section. On a solid their top faces outward. The " +
    "body's name selects the elements, and a face's name selects those on it. `<body>.rim` selects all free edges. " +
    "Some edges have names of their own, and those that border a face left out by `on` take that face's names. See " +
    "[meshing](meshing.md#surface-elements).",
  output: "`{nodes, elements, size, sets}`: the counts added, the size used, and the names defined.",
  outdatesResults: true,
  params: {
    body: name,
    on: optional(selector, 'The faces to mesh, by names or by `{"face": point}`. Default: all.'),
    type: optional(oneOf(SURFACE_TYPES.map((type) => type.name)), "Default: tri6."),
    size: optional(size, "The largest edge length wanted. Default: a twentieth of the square root of the area."),
    sizes: optional(
      list(object({ on: selector, size }), 0, 1000),
      "Smaller sizes on faces, named edges, points, boxes or planes.",
    ),
    minSize: optional(size, "No curve, edge or face makes the size smaller. Default: as in `mesh.tet.generate`."),
    elementsPerCircle: optional(integer(8, 1000), "How closely curves are followed. Default: 24; 32 for linear types."),
  },
  async run(context: Context, { body: name, type: typeName = "tri6", ...options }): Promise<Covered> {
    const { model, bodies, pool, progress, warn } = context;
    const body = bodies.get(name);
    const fusion = fusionOf(body);
    if (fusion) warn(fusion);
    const type = elementType(typeName);
    const [{ meshSheet }, { addSheetMesh }] = await Promise.all([
      import("../meshing/sheet/mod.ts"),
      import("../meshing/body_in_model.ts"),
    ]);
    model.sets.checkFree(name);
    const meshed = await meshSheet(body, { name, shape: type.shape, ...options, pool, onProgress: progress, warn });
    const touched = touchedPointOf(model.mesh, meshed);
    const sets = addSheetMesh(model, name, type, meshed);
    if (touched) model.touchingBodies.push({ name, point: touched, remedy: TO_JOIN });
    if (meshed.flaws.length > 0) {
      warn(
        `At ${plural(meshed.flaws.length, "place")}, as at ${formatPoint(meshed.flaws[0].simplex[0])}, a node had to ` +
          'stay off the true surface or an element is badly shaped. Give that place a smaller size in "sizes" if its ' +
          "stress matters.",
      );
    }
    return { nodes: meshed.points.length, elements: meshed.cells.length, size: meshed.size, sets };
  },
});

/** A point of the new mesh's CAD edges that lies on a surface element, or in a solid, of the mesh so far. */
function touchedPointOf(mesh: Mesh, { points, spans }: SheetMesh): Vec3 | undefined {
  if (mesh.elementCount === 0) return undefined;
  return spans.map(({ ends }) => points[ends[0]])
    .find((point) => locateOnSurface(mesh, point).length > 0 || locate(mesh, point).length > 0);
}
