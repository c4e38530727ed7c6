import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import { type Body, fusionOf, ONLY_BY_PARTS, requireUnited } from "../geometry/body.ts";
import { type EdgeProperties, inspectBody } from "../geometry/inspect.ts";
import type { BooleanKind, Operand } from "../geometry/kernel/booleans.ts";
import { loadKernel } from "../geometry/load_kernel.ts";
import type { PartProperties } from "../geometry/parts/report.ts";
import { placementAlong } from "../geometry/placement.ts";
import { makePolyhedron } from "../geometry/polyhedron.ts";
import type { BodyProperties } from "../geometry/properties.ts";
import { edgeNamesOf, isSheet, requireSolid } from "../geometry/sheet.ts";
import {
  direction,
  integer,
  list,
  name,
  object,
  optional,
  path,
  point,
  positive,
  real,
  unchanged,
} from "../script/params.ts";
import { type AsOutput, type Command, command, type Context } from "./command.ts";
import { readProfile, SWEEP_DETAILS, sweepParams } from "./design_profile.ts";

const MAX_OPERANDS = 1000;
const MAX_POLYHEDRON_PARTS = 200_000;
const OUTPUT = "`{faces}`: the names of the body's faces.";

type Inspected = AsOutput<BodyProperties> & { edges?: EdgeProperties[]; parts?: PartProperties[] };
type BodyFaces = { faces: string[]; edges?: string[] };

/** Names the body that `make` builds. */
async function define({ bodies }: Context, name: string, make: () => Promise<Body>): Promise<BodyFaces> {
  bodies.checkFree(name);
  const body = await make();
  bodies.define(name, body);
  return { faces: [...new Set(body.faceNames.flat())], ...isSheet(body) && { edges: edgeNamesOf(body) } };
}

function operand({ bodies }: Context, name: string): Operand {
  const body = bodies.get(name);
  requireSolid(
    name,
    body,
    "This command",
    "Give a flat face its holes in design.face, or work on a solid and mesh its faces.",
  );
  requireUnited(body);
  return { name, body };
}

const box = command({
  name: "design.box",
  summary: "Makes a box between two corners.",
  details: "Its faces are `<name>.x0`, `.x1`, `.y0`, `.y1`, `.z0` and `.z1`.",
  output: OUTPUT,
  params: { name, min: point, max: point },
  run: (context, { name, min, max }) => define(context, name, async () => (await loadKernel()).makeBox(name, min, max)),
});

const cylinder = command({
  name: "design.cylinder",
  summary: "Makes a cylinder that rises from the centre of its base along an axis.",
  details: "Its faces are `<name>.side`, `.bottom` and `.top`.",
  output: OUTPUT,
  params: { name, base: point, axis: direction, radius: positive("length"), height: positive("length") },
  run: (context, { name, base, axis, radius, height }) =>
    define(
      context,
      name,
      async () => (await loadKernel()).makeCylinder(name, placementAlong(base, axis), radius, height),
    ),
});

const sphere = command({
  name: "design.sphere",
  summary: "Makes a sphere.",
  details: "Its face is `<name>.surface`.",
  output: OUTPUT,
  params: { name, center: point, radius: positive("length") },
  run: (context, { name, center, radius }) =>
    define(context, name, async () => (await loadKernel()).makeSphere(name, center, radius)),
});

const extrude = command({
  name: "design.extrude",
  summary: "Sweeps a plane profile, with any holes, along an axis.",
  details:
    "The profile's points are `[x, y]` in the plane through `base`, square to `axis`. A negative `height` goes " +
    `against the axis. The end faces are \`<name>.bottom\`, at the profile, and \`.top\`. ${SWEEP_DETAILS}`,
  output: OUTPUT,
  params: { name, height: real("length"), ...sweepParams },
  run: (context, { name, height, ...sweep }) =>
    define(context, name, async () => {
      const { placement, loops } = readProfile(sweep);
      return (await loadKernel()).extrude(name, placement, loops, height);
    }),
});

const face = command({
  name: "design.face",
  summary: "Makes a flat face from a profile, with any holes, for plane elements or shells.",
  details:
    "It takes its profile and its plane as `design.extrude` does, and so lies in z = 0 by default. Its top faces " +
    "along `axis`. The face is `<name>.face`. Its edges have the names of the faces that they would sweep: `.side0`, " +
    "`.side1`, …, together `.side`; `.hole0`, `.hole1`, …; and any `name` that a segment has.",
  output: "`{faces, edges}`: the names of the face and of its edges.",
  params: { name, ...sweepParams },
  run: (context, { name, ...plane }) =>
    define(context, name, async () => {
      const { placement, loops } = readProfile(plane);
      return (await loadKernel()).makeFace(name, placement, loops);
    }),
});

const revolve = command({
  name: "design.revolve",
  summary: "Turns a plane profile, with any holes, about an axis.",
  details: "The profile's points are `[radius, height]`: along `xAxis` and `axis` from `base`. Less than a full turn " +
    `has the end faces \`<name>.start\`, at the profile, and \`.end\`. ${SWEEP_DETAILS}`,
  output: OUTPUT,
  params: {
    name,
    angle: optional(real("angle"), "Right-handed about the axis. Default: a full turn."),
    ...sweepParams,
  },
  run: (context, { name, angle, ...sweep }) =>
    define(context, name, async () => {
      const { placement, loops } = readProfile(sweep);
      return (await loadKernel()).revolve(name, placement, loops, angle);
    }),
});

function booleanCommand<Kind extends BooleanKind>(
  kind: Kind,
  summary: string,
): Command<unknown, `design.${Kind}`, BodyFaces> {
  return command({
    name: `design.${kind}` as const,
    summary,
    details: "What remains of each operand's faces keeps their names. The operands stay defined.",
    output: OUTPUT,
    params: { name, of: list(name, 2, MAX_OPERANDS) },
    run: (context, { name, of }) =>
      define(context, name, async () => {
        const operands = of.map((body) => operand(context, body));
        const repeated = of.find((body, index) => of.indexOf(body) !== index);
        if (repeated) throw new InputError(`"of" lists ${quote(repeated)} twice. List each body once.`);
        const result = await (await loadKernel()).combineParts(kind, operands);
        if (kind === "subtract") warnOfIdleTools(context, operands, result);
        // A result that keeps an operand's parts leaves that warning to the mesh.
        for (const fusion of new Set(operands.map(({ body }) => fusionOf(body)))) {
          if (fusion && fusion !== fusionOf(result)) context.warn(fusion);
        }
        return result;
      }),
  });
}

/** A tool that cuts leaves a face that the first body did not have. One that only touches it leaves none. */
function warnOfIdleTools({ warn }: Context, [first, ...tools]: Operand[], result: Body): void {
  const before = new Set(first.body.faceNames.flat());
  const cut = new Set(result.faceNames.filter((names) => !names.some((name) => before.has(name))).flat());
  const idle = tools.filter(({ body }) => !body.faceNames.flat().some((name) => cut.has(name)));
  if (idle.length === 0) return;
  warn(
    `No new face was cut in ${quote(first.name)} by ${idle.map(({ name }) => quote(name)).join(", ")}. ` +
      "Check the position, direction and units of what is subtracted.",
  );
}

const split = command({
  name: "design.split",
  summary: "Cuts a body's faces with a plane, so that the mesh has nodes along that line.",
  details: "The body stays one solid, and both parts of a face keep its names.",
  output: OUTPUT,
  params: { name, body: name, plane: object({ point, normal: direction }) },
  run: (context, { name, body, plane }) =>
    define(context, name, async () => {
      const whole = operand(context, body);
      return (await loadKernel()).splitParts(whole, plane.point, plane.normal);
    }),
});

const polyhedron = command({
  name: "design.polyhedron",
  summary: "Makes a body from flat polygons.",
  details: "Each face lists its vertices, counted from 0, in order around it, either way round. A shell inside " +
    "another is a cavity. The faces are `<name>.f0`, `.f1`, … in the order given.",
  output: OUTPUT,
  params: {
    name,
    vertices: list<Vec3>(point, 4, MAX_POLYHEDRON_PARTS),
    faces: unchanged(list(list(integer(0), 3, MAX_POLYHEDRON_PARTS), 1, MAX_POLYHEDRON_PARTS)),
  },
  run: (context, { name, vertices, faces }) =>
    define(context, name, async () => {
      const body = makePolyhedron(name, vertices, faces);
      (await import("../meshing/body_mesh.ts")).checkPolyhedron(body);
      return body;
    }),
});

const importStep = command({
  name: "design.import",
  summary: "Reads the solids of a STEP file as one body or, if it has none, its surfaces.",
  details: "Lengths are converted to the model's units, or to millimetres if it has none. The faces are `<name>.f0`, " +
    '`.f1`, … in the file\'s order; `{"face": point}` picks one in a way that survives a new export. The free edges ' +
    "of a surface model are `<name>.e0`, `.e1`, …. Each solid is also kept as a [part](assemblies.md), " +
    "`<name>.<part name>`.",
  output: `${OUTPUT} A surface model adds \`edges\`.`,
  params: { name, path },
  run: (context, { name, path }) =>
    define(context, name, async () => {
      const { importStep } = await import("../geometry/step/mod.ts");
      const millimetres = 1000 * (context.scope.units?.metres ?? 0.001);
      const body = await importStep(name, context.resolvePath(path), millimetres, context);
      return { ...body, assumesMillimetres: !context.scope.units };
    }),
});

const inspect = command({
  name: "design.inspect",
  summary: "Measures a body and lists its faces and parts, from the exact geometry.",
  output: "`{volume, area, center, faces: [{name, names, type, area, center}]}`. A face that a boolean or a split " +
    "has cut is listed once for each piece. `center` is the centroid, which need not lie on the face. A surface has " +
    "no volume, and adds `edges: [{name, names, position, normal}]`: each free edge, with its middle and the direction " +
    "of the top there. A solid adds `parts: [{name, volume, center, touches, overlaps, floats}]`, with the names of " +
    "each part's neighbours; see [assemblies](assemblies.md).",
  params: { body: name },
  async run({ bodies, warn }, { body: name }): Promise<Inspected> {
    const body = bodies.get(name);
    const whole = await inspectBody(body);
    if (isSheet(body)) return whole;
    if (body.kind === "kernel" && body.unionFailure) warn(`${body.unionFailure} ${ONLY_BY_PARTS}`);
    const { inspectParts } = await import("../geometry/parts/report.ts");
    return { ...whole, parts: await inspectParts(name, body, whole, warn) };
  },
});

export const DESIGN_COMMANDS = [
  box,
  cylinder,
  sphere,
  extrude,
  revolve,
  face,
  booleanCommand("union", "Unites bodies."),
  booleanCommand("subtract", "Takes the other bodies away from the first."),
  booleanCommand("intersect", "Keeps what all the bodies share."),
  split,
  polyhedron,
  importStep,
  inspect,
];
