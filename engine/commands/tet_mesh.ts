import { formatNumber, formatPoint, plural } from "../base/text.ts";
import { fusionOf } from "../geometry/body.ts";
import { requireSolid } from "../geometry/sheet.ts";
import type { MeshFigures } from "../meshing/body_mesh.ts";
import { findContact } from "../meshing/contact.ts";
import { flag, integer, list, name, object, oneOf, optional, positive } from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { selector } from "./selector.ts";

const VOLUME_TOLERANCE = { tet10: 0.001, tet4: 0.02 };

const TO_JOIN = "To bond them, use constraint.tie, or unite the bodies with design.union and mesh the result. " +
  "If they only press on each other, give them a contact.pair.";

const size = positive("length");

type Generated = { nodes: number; elements: number; steinerPoints: number; size?: number; volumeError: number };

export const generateTets = command({
  name: "mesh.tet.generate",
  summary: "Fills a body with tetrahedra.",
  details: "The size shrinks at curves, short edges, narrow faces and thin walls, and grows back by 30% a layer. A " +
    "feature too small for that keeps its shape in a few flat elements, and a warning names it. The body's name " +
    "selects the elements, and its faces keep their names. Bodies meshed one by one share no nodes: unite or tie those that " +
    "are bonded. With `join`, each solid of a body is a [part](assemblies.md), which `<body>.<part name>` selects.",
  output:
    "`{nodes, elements, steinerPoints, size, volumeError}`: the counts added, the points that the boundary's recovery " +
    "needed, the size used, and the mesh's volume over the body's, less 1.",
  outdatesResults: true,
  params: {
    body: name,
    size: optional(size, "The largest edge length wanted. Default: a tenth of the cube root of the volume."),
    type: optional(oneOf(["tet10", "tet4"]), "Default: tet10."),
    join: optional(
      oneOf(["bonded", "separate"]),
      "`bonded`: parts that touch share their nodes, and no element spans two. `separate`: they share none. " +
        "Default: solids that touch are fused into one.",
    ),
    refine: optional(flag, "False gives the plain constrained Delaunay mesh, of flat faces on their own corners."),
    sizes: optional(
      list(object({ on: selector, size }), 0, 1000),
      "Smaller sizes on parts, faces, points, boxes or planes.",
    ),
    minSize: optional(
      size,
      "No curve, edge, face or wall makes the size smaller. Default: a twentieth of the size, and more where features " +
        "would cost too much.",
    ),
    elementsPerCircle: optional(
      integer(8, 1000),
      "How closely curves are followed. Default: 16; 24 with no size; 32 for tet4.",
    ),
  },
  async run(context: Context, { body: name, type = "tet10", refine = true, join, ...sizing }): Promise<Generated> {
    const { model: { mesh }, bodies, pool, progress, warn } = context;
    const body = bodies.get(name);
    requireSolid(name, body, "A mesh of tets", "Close it, or mesh it with mesh.surface.generate.");
    const { addBodyTets } = await import("../meshing/parts/in_model.ts");
    const { nodeCount, elementCount } = mesh;
    const options = { name, type, refine, ...sizing, pool, onProgress: progress, warn };
    const figures = await addBodyTets(context.model, body, options, join);
    warnOfShape(context, figures, type);
    const point = elementCount > 0 && findContact(mesh, elementCount);
    if (point) context.model.touchingBodies.push({ name, point, remedy: TO_JOIN });
    const fusion = !join && fusionOf(body);
    if (fusion) warn(`${fusion} To keep them as parts, give "join".`);

    const { steinerPoints, size, volumeError } = figures;
    const counts = { nodes: mesh.nodeCount - nodeCount, elements: mesh.elementCount - elementCount };
    return { ...counts, steinerPoints, ...size && { size }, volumeError };
  },
});

function warnOfShape(
  { warn }: Context,
  { offSurface, slivers, volumeError, hasUnresolved }: MeshFigures,
  type: "tet4" | "tet10",
): void {
  if (offSurface.length > 0) {
    warn(
      `${plural(offSurface.length, "node")}, as at ${formatPoint(offSurface[0])}, had to stay ` +
        'off the true surface, or an element would fold. Give that place a smaller size in "sizes" if its stress matters.',
    );
  }
  if (slivers.length > 0) {
    warn(
      `${plural(slivers.length, "tet")}, as at ${
        formatPoint(slivers[0])
      }, kept a dihedral angle under 10°, since the ` +
        'body is too thin there for the size. Give a smaller "minSize" if the stress there matters.',
    );
  }
  if (!(Math.abs(volumeError) <= VOLUME_TOLERANCE[type])) {
    warn(
      `The mesh's volume differs from the body's by ${formatNumber(100 * volumeError, 2)}%. ` +
        `Give a smaller ${hasUnresolved ? '"minSize" or ' : ""}"size", or more "elementsPerCircle".`,
    );
  }
}
