import type {
  BRepAlgoAPI_BooleanOperation,
  BRepAlgoAPI_BuilderAlgo,
  BRepAlgoAPI_Splitter,
} from "replicad-opencascadejs";
import { InputError } from "../../base/errors.ts";
import { formatPoint } from "../../base/text.ts";
import type { Vec3 } from "../../base/vec3.ts";
import type { Body, KernelBody } from "../body.ts";
import { sizeOf } from "../inspect.ts";
import { hasImportedParts, withCutParts } from "../parts/assembly.ts";
import { type CadKernel, coordinates, withKernel } from "./kernel.ts";
import { sewPolyhedron } from "./polyhedron.ts";
import {
  checkValid,
  explore,
  fromList,
  type KernelShape,
  type NamedShape,
  nameFaces,
  partsOf,
  restore,
  store,
  toList,
} from "./shapes.ts";

const ALGORITHMS = { union: "BRepAlgoAPI_Fuse", subtract: "BRepAlgoAPI_Cut", intersect: "BRepAlgoAPI_Common" } as const;
const REMEDY = "Let the bodies overlap clearly, where their faces now barely touch.";

export type BooleanKind = keyof typeof ALGORITHMS;

export interface Operand {
  name: string;
  body: Body;
}

/** A boolean leaves nothing, or a plane misses the body. That may well be so for one part of an assembly. */
class NothingCut extends InputError {}

function unlessNothingCut(result: Promise<Body>, otherwise?: Body): Promise<Body | undefined> {
  return result.catch((error) => error instanceof NothingCut ? otherwise : Promise.reject(error));
}

/** As `combine`. A cut keeps the parts of a STEP assembly, whereas a union makes new solids. */
export async function combineParts(kind: BooleanKind, operands: Operand[]): Promise<KernelBody> {
  const result = await combine(kind, operands);
  const index = { union: -1, subtract: 0, intersect: operands.findIndex(({ body }) => hasImportedParts(body)) }[kind];
  if (index < 0) return result;
  const { name, body } = operands[index];
  return withCutParts(
    result,
    body,
    (part) => unlessNothingCut(combine(kind, operands.with(index, { name, body: part }))),
  );
}

/** As `split`, but the parts of a STEP assembly are kept. */
export async function splitParts({ name, body }: Operand, point: Vec3, normal: Vec3): Promise<KernelBody> {
  const result = await split({ name, body }, point, normal);
  return withCutParts(result, body, (part) => unlessNothingCut(split({ name, body: part }, point, normal), part));
}

/** The union or the intersection of all the operands, or the first less all the others. */
export function combine(kind: BooleanKind, operands: Operand[]): Promise<KernelBody> {
  return withKernel(`${kind === "union" ? "unite" : kind} the bodies`, (kernel) => {
    const shapes = operands.map(({ body }) => toShape(kernel, body));
    const [first, ...others] = shapes;
    const hasVolume = ({ shape }: NamedShape): boolean => explore(kernel, shape, "SOLID").length > 0;
    // If the kernel got several tools at once, it would intersect the body with their union. So it gets them one by
    // one.
    const result = (kind === "intersect" ? others.map((other) => [other]) : [others])
      .reduce((sofar, tools) => hasVolume(sofar) ? applyBoolean(kernel, kind, sofar, tools) : sofar, first);
    if (!hasVolume(result)) {
      const places = operands.map(({ name }, i) => `"${name}" spans ${describeExtent(kernel, shapes[i].shape)}`);
      const cause = kind === "subtract" ? `nothing of "${operands[0].name}" is left` : "the bodies share no volume";
      throw new NothingCut(`The result is empty: ${cause}. ${places.join("; ")}. Check their order and positions.`);
    }
    checkValid(kernel, result, "The result", REMEDY);
    const body = store(kernel, result);
    checkVolume(kind, operands, body);
    return body;
  });
}

/** The kernel's booleans can fail without saying so, mostly by losing a body, which shows in the volume. */
function checkVolume(kind: BooleanKind, operands: Operand[], result: Body): void {
  const { volume } = sizeOf(result);
  const parts = operands.map(({ body }) => sizeOf(body).volume);
  const total = parts.reduce((sum, part) => sum + part);
  const [least, most] = {
    union: [Math.max(...parts), total],
    subtract: [2 * parts[0] - total, parts[0]],
    intersect: [0, Math.min(...parts)],
  }[kind];
  const slack = 1e-4 * Math.max(...parts);
  if (volume > Math.max(0, least - slack) && volume < most + slack) return;
  throw new InputError(`The CAD kernel's result has a volume that these bodies cannot give. ${REMEDY}`);
}

/** Faces and edges within `tolerance` of each other are taken to coincide. */
export function applyBoolean(
  kernel: CadKernel,
  kind: BooleanKind,
  body: NamedShape,
  tools: NamedShape[],
  tolerance = 0,
): NamedShape {
  const algorithm = kernel.own(new kernel.oc[ALGORITHMS[kind]]());
  algorithm.SetFuzzyValue(tolerance);
  return build(kernel, algorithm, body, tools.map(({ shape }) => shape), [body, ...tools]);
}

/** Cuts the faces where the plane meets them. The body stays one solid. */
export function split({ name, body }: Operand, point: Vec3, normal: Vec3): Promise<KernelBody> {
  return withKernel("split the body", (kernel) => {
    const { oc } = kernel;
    const whole = toShape(kernel, body);
    const plane = kernel.own(new oc.gp_Pln(kernel.point(point), kernel.direction(normal)));
    const section = kernel.own(new oc.BRepAlgoAPI_Section(whole.shape, plane, false));
    section.Approximation(true);
    section.ComputePCurveOn1(true);
    section.Build(kernel.own(new oc.Message_ProgressRange()));
    const cuts = kernel.own(section.Shape());
    if (explore(kernel, cuts, "EDGE").length === 0) {
      throw new NothingCut(
        `The plane misses "${name}", which spans ${describeExtent(kernel, whole.shape)}. Check its point and normal.`,
      );
    }
    const result = build(kernel, kernel.own(new oc.BRepAlgoAPI_Splitter()), whole, [cuts], [whole]);
    checkValid(kernel, result, "The result", "Move the plane a little.");
    return store(kernel, result);
  });
}

function build(
  kernel: CadKernel,
  algorithm: BRepAlgoAPI_BooleanOperation | BRepAlgoAPI_Splitter,
  body: NamedShape,
  tools: KernelShape[],
  sources: NamedShape[],
): NamedShape {
  algorithm.SetArguments(toList(kernel, [body.shape]));
  algorithm.SetTools(toList(kernel, tools));
  algorithm.Build(kernel.own(new kernel.oc.Message_ProgressRange()));
  if (!algorithm.IsDone()) throw new InputError(`The CAD kernel could not combine the bodies. ${REMEDY}`);
  return withInheritedNames(kernel, algorithm, sources);
}

/** The algorithm's result, whose faces have the names of those of `sources` that they come from. */
export function withInheritedNames(
  kernel: CadKernel,
  algorithm: BRepAlgoAPI_BuilderAlgo,
  sources: NamedShape[],
): NamedShape {
  const entries = sources.flatMap(({ shape, faceNames }) =>
    partsOf(kernel, shape, "FACE").all.map((face, index) => ({
      faces: [face, ...fromList(kernel, algorithm.Modified(face))],
      names: faceNames[index],
    }))
  );
  return nameFaces(kernel, kernel.own(algorithm.Shape()), entries);
}

function describeExtent(kernel: CadKernel, shape: KernelShape): string {
  const box = kernel.own(new kernel.oc.Bnd_Box());
  kernel.oc.BRepBndLib.AddOptimal(shape, box, false, false);
  box.SetGap(0);
  return [box.CornerMin(), box.CornerMax()].map((corner) => formatPoint(coordinates(kernel.own(corner)))).join(" to ");
}

function toShape(kernel: CadKernel, body: Body): NamedShape {
  return body.kind === "kernel" ? restore(kernel, body) : sewPolyhedron(kernel, body);
}
