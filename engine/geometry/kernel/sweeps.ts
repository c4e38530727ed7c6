// Bodies swept from a plane profile with holes.
import type { TopoDS_Edge, TopoDS_Face } from "replicad-opencascadejs";
import { InputError } from "../../base/errors.ts";
import { square } from "../../base/math.ts";
import { formatPoint, quote } from "../../base/text.ts";
import { cross, norm, scale, type Vec3 } from "../../base/vec3.ts";
import type { KernelBody } from "../body.ts";
import { type Placement, pointInSpace, vectorInSpace } from "../placement.ts";
import {
  type Arc,
  findCrossing,
  outline,
  pointOnSegment,
  type ProfileLoop,
  type ProfileSegment,
  signedArea,
} from "../profile.ts";
import { type CadKernel, SMALLEST_DIMENSION, withKernel } from "./kernel.ts";
import { checkDimension } from "./primitives.ts";
import { checkValid, explore, fromList, type KernelShape, nameFaces, partsOf, store } from "./shapes.ts";

const FULL_TURN = 2 * Math.PI;

interface Sweep {
  Shape(): KernelShape;
  FirstShape(): KernelShape;
  LastShape(): KernelShape;
  Generated(edge: KernelShape): Parameters<typeof fromList>[1];
}

/**
 * Extrudes a profile. `loops` holds the outline and then the holes, in the x-y plane of the placement. A negative
 * height goes against its z.
 */
export function extrude(name: string, placement: Placement, loops: ProfileLoop[], height: number): Promise<KernelBody> {
  checkDimension('The size of "height"', Math.abs(height));
  return sweep(name, placement, loops, ["bottom", "top"], (kernel, face) => {
    const vector = kernel.own(new kernel.oc.gp_Vec(...scale(placement.z, height)));
    return kernel.own(new kernel.oc.BRepPrimAPI_MakePrism(face, vector, false, true));
  });
}

/**
 * Revolves a profile about the placement's z. A point of a loop is a radius, along the placement's x, and a height
 * along its z.
 */
export function revolve(
  name: string,
  placement: Placement,
  loops: ProfileLoop[],
  angle = FULL_TURN,
): Promise<KernelBody> {
  if (!(angle > 0 && angle < FULL_TURN + 1e-9)) {
    throw new InputError(`"angle" must be above 0 and at most a full turn. Bare angles are radians: write "90 deg".`);
  }
  const points = outline(loops[0]);
  const reach = points.reduce((largest, [radius]) => Math.max(largest, radius), 0);
  const across = points.find(([radius]) => radius < -1e-9 * reach);
  if (across) {
    throw new InputError(`The profile crosses the axis, at ${formatPoint(across)}. Keep every radius at 0 or above.`);
  }
  const meridian: Placement = {
    origin: placement.origin,
    x: placement.x,
    y: placement.z,
    z: cross(placement.x, placement.z),
  };
  return sweep(name, meridian, loops, ["start", "end"], (kernel, face) => {
    const axis = kernel.own(kernel.axes(placement).Axis());
    return kernel.own(new kernel.oc.BRepPrimAPI_MakeRevol(face, axis, Math.min(angle, FULL_TURN), false));
  });
}

/** The flat face of a profile. Its edges have the names of the faces that they would sweep. */
export function makeFace(name: string, placement: Placement, loops: ProfileLoop[]): Promise<KernelBody> {
  if (loops.flat().some((segment) => segment.name === "face")) {
    throw new InputError(`The face itself is named ${quote(`${name}.face`)}. Give the segment another "name".`);
  }
  return withKernel("make the face", (kernel) => {
    const { face, edges } = profileFace(kernel, placement, loops);
    const body = store(kernel, { shape: face, faceNames: [[`${name}.face`]] });
    const { indexOf } = partsOf(kernel, face, "EDGE");
    loops.forEach((loop, index) =>
      loop.forEach((segment, i) => {
        const names = segmentNames(segment, index, i).map((suffix) => `${name}.${suffix}`);
        body.boundary.edges[indexOf(edges[index][i])].names = [...new Set(names)];
      })
    );
    return body;
  });
}

/** The names of segment `i` of the outline, which is loop 0, or of a hole. */
function segmentNames({ name }: ProfileSegment, loop: number, i: number): string[] {
  return [...name ? [name] : [], ...loop === 0 ? [`side${i}`, "side"] : [`hole${loop - 1}`]];
}

function sweep(
  name: string,
  placement: Placement,
  loops: ProfileLoop[],
  [firstCap, lastCap]: [string, string],
  make: (kernel: CadKernel, face: TopoDS_Face) => Sweep,
): Promise<KernelBody> {
  return withKernel("sweep the profile", (kernel) => {
    const { face, edges } = profileFace(kernel, placement, loops);
    const swept = make(kernel, face);
    const solid = kernel.own(swept.Shape());
    const wallOf = (segment: ProfileSegment, edge: KernelShape): KernelShape[] => {
      const faces = fromList(kernel, swept.Generated(edge));
      // The kernel keeps no record of the flat rings that a full turn makes.
      const isRing = faces.length === 0 && segment.from[0] !== segment.to[0];
      return isRing ? facesThrough(kernel, solid, pointInSpace(placement, pointOnSegment(segment, 0.5))) : faces;
    };
    const walls = loops.flatMap((loop, index) =>
      loop.map((segment, i) => ({
        faces: wallOf(segment, edges[index][i]),
        names: segmentNames(segment, index, i),
      }))
    );
    const caps = [
      { faces: [kernel.own(swept.FirstShape())], names: [firstCap] },
      { faces: [kernel.own(swept.LastShape())], names: [lastCap] },
    ];
    const entries = [...walls, ...caps].map(({ faces, names }) => ({ faces, names: names.map((n) => `${name}.${n}`) }));
    const body = nameFaces(kernel, solid, entries);
    checkValid(kernel, body, "The swept profile", "Check the profile.");
    return store(kernel, body);
  });
}

function facesThrough(kernel: CadKernel, solid: KernelShape, point: Vec3): KernelShape[] {
  const vertex = kernel.own(kernel.own(new kernel.oc.BRepBuilderAPI_MakeVertex(kernel.point(point))).Shape());
  return explore(kernel, solid, "FACE")
    .filter((face) =>
      kernel.own(new kernel.oc.BRepExtrema_DistShapeShape(vertex, face)).Value() < SMALLEST_DIMENSION / 10
    );
}

function profileFace(
  kernel: CadKernel,
  placement: Placement,
  loops: ProfileLoop[],
): { face: TopoDS_Face; edges: TopoDS_Edge[][] } {
  const { oc } = kernel;
  const edges: TopoDS_Edge[][] = [];
  const [outer, ...holes] = loops.map((loop, index) => {
    const maker = kernel.own(new oc.BRepBuilderAPI_MakeWire());
    edges.push(loop.map((segment) => {
      maker.Add(segmentEdge(kernel, placement, segment));
      return kernel.own(maker.Edge());
    }));
    const wire = kernel.own(maker.Wire());
    // The outline must run anticlockwise, and the holes clockwise.
    const isAnticlockwise = signedArea(loop) > 0;
    if (isAnticlockwise !== (index === 0)) wire.Reverse();
    return wire;
  });
  const plane = kernel.own(new oc.gp_Pln(kernel.point(placement.origin), kernel.direction(placement.z)));
  const maker = kernel.own(new oc.BRepBuilderAPI_MakeFace(plane, outer, false));
  for (const hole of holes) maker.Add(hole);
  const face = kernel.own(maker.Face());
  const haveArea = loops.every((loop) => Math.abs(signedArea(loop)) > square(SMALLEST_DIMENSION));
  if (haveArea && kernel.own(new oc.BRepCheck_Analyzer(face, true, false, false)).IsValid()) return { face, edges };
  const crossing = findCrossing(loops);
  throw new InputError(
    crossing
      ? `The profile crosses itself or a hole near ${formatPoint(crossing)}. List its points in order around it.`
      : "The profile encloses no single area. Give it three corners or an arc, and keep each hole inside it and apart.",
  );
}

function segmentEdge(kernel: CadKernel, placement: Placement, { from, to, arc }: ProfileSegment): TopoDS_Edge {
  if (arc) return arcEdge(kernel, placement, arc);
  const [start, end] = [from, to].map((point) => kernel.point(pointInSpace(placement, point)));
  return kernel.own(kernel.own(new kernel.oc.BRepBuilderAPI_MakeEdge(start, end)).Edge());
}

function arcEdge(kernel: CadKernel, placement: Placement, arc: Arc): TopoDS_Edge {
  const { oc } = kernel;
  const a = vectorInSpace(placement, arc.a);
  const b = vectorInSpace(placement, arc.b);
  const major = Math.max(norm(a), norm(b));
  const minor = Math.min(norm(a), norm(b));
  const isCircle = major - minor <= 1e-12 * major;
  // The kernel measures an ellipse's angles from its major axis.
  const [x, shift] = isCircle || norm(a) > norm(b) ? [a, 0] : [b, Math.PI / 2];
  const axes = kernel.axes({ origin: pointInSpace(placement, arc.center), x, z: cross(a, b) });
  const maker = isCircle
    ? new oc.BRepBuilderAPI_MakeEdge(kernel.own(new oc.gp_Circ(axes, major)), arc.start, arc.end)
    : new oc.BRepBuilderAPI_MakeEdge(
      kernel.own(new oc.gp_Elips(axes, major, minor)),
      arc.start - shift,
      arc.end - shift,
    );
  return kernel.own(kernel.own(maker).Edge());
}
