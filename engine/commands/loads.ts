import { InputError } from "../base/errors.ts";
import { constantField, type Field, linearField, type VectorField } from "../base/field.ts";
import { formatPoint, plural } from "../base/text.ts";
import { addScaled, AXES, norm, scale, type Vec3 } from "../base/vec3.ts";
import { isAxisymmetric, sectionAs } from "../elements/families.ts";
import type { LoadData } from "../model/conditions.ts";
import type { Station } from "../model/explicit_step.ts";
import { checkLoadCase } from "../model/load_cases.ts";
import { locateOnSurface, type SurfaceLocation } from "../model/locate_on_surface.ts";
import { requireRotations } from "../model/rotations.ts";
import { facesWithin, holds, selectEdges, selectFaces, type Selection } from "../model/selection.ts";
import { select, type Selector } from "../model/selectors.ts";
import { elementOfFace, faceTwins } from "../model/topology.ts";
import { stationsAt } from "../results/beams.ts";
import { described, direction, field, optional, point, real, vector, vectorField } from "../script/params.ts";
import { bearingLoad } from "../system/loads/bearing.ts";
import { checkOnBoundary } from "../system/loads/boundary.ts";
import { NodalLoad, onEachNode, spreadResultant } from "../system/loads/resultants.ts";
import { checkOffAxis, fieldsFromAxes, fromAxes, localAxes } from "./axes.ts";
import { command, type Context } from "./command.ts";
import { amplitude, condition, step, type Timing } from "./condition.ts";
import { pickRegion, warnOfRegion, warnOfUnusedParts } from "./picked_region.ts";
import { pick, pickElements, pickFrom, selector } from "./selector.ts";
import { facesOnSide, pressedSide } from "./sides.ts";

/** A total keeps its size when its region is ragged, and only shifts, so it takes a larger miss to be worth a word. */
const TOTAL_TOLERANCE = 0.1;
const TIMING = { step, amplitude };
const RESULTANT = { on: selector, force: optional(vector("force")), moment: optional(vector("moment")), ...TIMING };
const MASSES = optional(
  selector,
  'Elements, without point masses. By default, and for "all" alone or in a list, everything that has mass.',
);

function addLoad(context: Context, timing: Timing, data: LoadData, fields: Field[] = []): void {
  const load = { ...condition(context, timing, "load", fields), ...data };
  checkLoadCase(context.model, load);
  context.model.loads.push(load);
}

function forceAndMoment({ force, moment }: { force?: Vec3; moment?: Vec3 }): [Vec3, Vec3] {
  if (!force && !moment) throw new InputError(`There is nothing to apply. Give a "force", a "moment" or both.`);
  return [force ?? [0, 0, 0], moment ?? [0, 0, 0]];
}

function holdsAll(on: Selector): boolean {
  if (typeof on === "string") return on === "all";
  return Array.isArray(on) ? on.some(holdsAll) : on.intersect?.every(holdsAll) ?? false;
}

function accelerate(
  context: Context,
  on: Selector | undefined,
  value: VectorField,
  timing: Timing,
  spin?: Vec3,
): { elements: number } {
  const picked = on === undefined || on === "all" ? undefined : pickRegion(context, on, "elements");
  const elements = on !== undefined && holdsAll(on) ? undefined : picked;
  addLoad(context, timing, { kind: "acceleration", elements, value, spin });
  return { elements: elements?.length ?? context.model.mesh.elementCount };
}

/** A cut through a body picks no boundary face, and a load on its edges is not even over its area. */
function warnOfInnerFaces({ model: { mesh }, warn }: Context, selection: Selection): void {
  if (facesWithin(mesh, selection("nodes")).every((face) => mesh.derived(faceTwins)[face] < 0)) return;
  warn(
    `The selection cuts through a solid, and the load goes to the element edges in that cut. To load its area, pick "faces".`,
  );
}

type Spread = { spreadOver: "faces" | "edges" | "nodes"; faces?: number; edges?: number; nodes: number };

const force = command({
  name: "load.force",
  summary: "Spreads a total force and moment over the faces picked; or else the edges; or else the nodes.",
  details:
    "The force is uniform, so it acts at their centroid. On solids and surfaces the moment is a linear traction about that point.",
  output: "`{spreadOver, nodes, …}`: `faces`, `edges` or `nodes`, and the counts picked.",
  params: RESULTANT,
  run(context: Context, params): Spread {
    const { model } = context;
    const selection = select(model, params.on);
    const nodes = pickFrom(context, selection, "nodes");
    if (selection("elements").some((element) => model.mesh.typeOf(element).family.isPlane)) {
      context.warn(
        "The selection holds plane elements, and the load goes to their outer edges. To spread it over their area, use load.body.",
      );
    }
    const kind = (["faces", "edges"] as const).find((kind) => selection(kind).length > 0) ?? "nodes";
    const picked = selection(kind);
    if (kind === "edges") warnOfInnerFaces(context, selection);
    for (const data of spreadResultant(model, kind, picked, ...forceAndMoment(params))) addLoad(context, params, data);
    const loaded = kind === "nodes"
      ? nodes
      : (kind === "faces" ? selectFaces : selectEdges)(model.mesh, picked)("nodes");
    if (loaded.length < nodes.length) {
      const idle = plural(nodes.length - loaded.length, "other node");
      context.warn(`The load is spread over the ${kind} picked, and not over ${idle} that the selector holds.`);
    } else if (kind !== "nodes") warnOfRegion(context, params.on, kind, picked, TOTAL_TOLERANCE);
    return { spreadOver: kind, [kind]: picked.length, nodes: loaded.length };
  },
});

const nodal = command({
  name: "load.nodal",
  summary: "Puts a force and a moment on each node picked.",
  output: "`{nodes}`: the count picked.",
  params: { ...RESULTANT, axes: localAxes },
  run(context: Context, params): { nodes: number } {
    const nodes = pick(context, params.on, "nodes");
    const [force, moment] = forceAndMoment(params);
    const remedy = "Use load.force on a face, or the reference node of a constraint.coupling.";
    if (norm(moment) > 0) requireRotations(context.model, nodes, "a moment", remedy);
    const { mesh } = context.model;
    if ([force, moment].some(([x, y]) => x !== 0 || y !== 0)) checkOffAxis(mesh, params.axes, nodes);
    const load = new NodalLoad();
    for (const node of nodes) {
      load.add(
        node,
        fromAxes(params.axes, force, mesh.position(node)),
        fromAxes(params.axes, moment, mesh.position(node)),
      );
    }
    addLoad(context, params, load.data());
    return { nodes: nodes.length };
  },
});

const atPoint = command({
  name: "load.point",
  summary: "Puts a force and a moment at any point of a beam's axis or of a surface, whether or not a node lies there.",
  details:
    "On a beam the section forces are exact on both sides of it. On a surface it is shared among the nodes of one element.",
  output: "`{element}`: the id of the element that takes it.",
  params: {
    at: point,
    force: RESULTANT.force,
    moment: RESULTANT.moment,
    on: optional(selector, "Where several elements pass the point, those that may take it."),
    ...TIMING,
  },
  run(context: Context, { at, on, ...params }): { element: number } {
    const { model, model: { mesh } } = context;
    const [force, moment] = forceAndMoment(params);
    const picked = on === undefined ? undefined : pick(context, on, "elements");
    const isPicked = ({ element }: { element: number }): boolean => !picked || holds(picked, element);
    const stations = stationsAt(model, at).filter(isPicked);
    const places: readonly (Station | SurfaceLocation)[] = stations.length > 0 ? stations : locateOnSurface(mesh, at);
    const place = places.find(isPicked);
    if (!place) {
      throw new InputError(
        `No beam or surface${on ? " picked" : ""} passes through ${
          formatPoint(at)
        }. Give a point of one; to load a solid, use load.force.`,
      );
    }
    const { element } = place;
    const nodes = [...mesh.nodesOf(element)];
    const loadedNodes = new Set(
      stations.map((station) => mesh.nodesOf(station.element)[station.fraction] ?? -1 - station.element),
    );
    if (loadedNodes.size > 1) {
      throw new InputError(`Beams that are not joined pass through ${formatPoint(at)}. Pick one with "on".`);
    }
    if (norm(moment) > 0) {
      requireRotations(model, nodes, "a moment", "Apply it as two forces.");
      if (sectionAs("beam", model.sections[element])?.isTruss) {
        throw new InputError("A truss cannot take a moment. Apply it as two forces.");
      }
    }
    if ("fraction" in place && !Number.isInteger(place.fraction)) {
      addLoad(context, params, { kind: "point", elements: [element], fraction: place.fraction, force, moment });
    } else {
      const N = "natural" in place
        ? mesh.typeOf(element).shape.values(place.natural)
        : Float64Array.of(1 - place.fraction, place.fraction);
      const load = new NodalLoad();
      N.forEach((share, a) => Math.abs(share) > 1e-12 && load.add(nodes[a], force, moment, share));
      addLoad(context, params, load.data());
    }
    return { element: mesh.elementIds.idOf(element) };
  },
});

const pressure = command({
  name: "load.pressure",
  summary: "Puts a pressure on boundary faces; a positive one pushes into the body.",
  details:
    "On a shell it acts on the top unless `side` says otherwise, and so pushes against the normal. The faces of plane elements are their edges.",
  output: "`{faces}`: the count picked.",
  params: { on: selector, value: field("stress"), side: pressedSide, ...TIMING },
  run(context: Context, { on, value, side, ...timing }): { faces: number } {
    const faces = facesOnSide(context.model.mesh, pickRegion(context, on, "faces"), side);
    checkOnBoundary(context.model.mesh, faces, context);
    addLoad(context, timing, { kind: "pressure", faces, value }, [value]);
    return { faces: faces.length };
  },
});

const traction = command({
  name: "load.traction",
  summary: "Puts a force per area on faces.",
  output: "`{faces}`: the count picked.",
  params: { on: selector, value: vectorField("stress"), axes: localAxes, ...TIMING },
  run(context: Context, { on, value: components, axes, ...timing }): { faces: number } {
    const value = fieldsFromAxes(axes, components);
    const faces = pickRegion(context, on, "faces");
    addLoad(context, timing, { kind: "traction", faces, value }, value);
    return { faces: faces.length };
  },
});

const line = command({
  name: "load.line",
  summary: "Puts a force per true length on beams or on the edges of other elements.",
  output: "`{edges}`: the count picked.",
  params: { on: selector, value: vectorField("force per length"), axes: localAxes, ...TIMING },
  run(context: Context, { on, value: components, axes, ...timing }): { edges: number } {
    const value = fieldsFromAxes(axes, components);
    const selection = select(context.model, on);
    const edges = pickFrom(context, selection, "edges");
    const { mesh, sections } = context.model;
    const holders = selection("faces").map(elementOfFace);
    if (holders.some((element) => isAxisymmetric(sections[element]))) {
      throw new InputError(
        "An edge of an axisymmetric model stands for a whole surface. Use load.traction or load.pressure.",
      );
    }
    if (
      selection("elements").some((element) => mesh.typeOf(element).shape.dimension === 2) ||
      holders.some((element) => !mesh.typeOf(element).family.isPlane)
    ) {
      throw new InputError(
        "The selection holds faces, so the load would depend on how they are meshed. Pick only beams or " +
          "edges, or use load.traction.",
      );
    }
    warnOfInnerFaces(context, selection);
    warnOfRegion(context, on, "edges", edges);
    addLoad(context, timing, { kind: "line", edges, value }, value);
    return { edges: edges.length };
  },
});

const body = command({
  name: "load.body",
  summary: "Puts a force per volume on elements.",
  output: "`{elements}`: the count picked.",
  params: { on: selector, value: vectorField("force per volume"), axes: localAxes, ...TIMING },
  run(context: Context, { on, value: components, axes, ...timing }): { elements: number } {
    const value = fieldsFromAxes(axes, components);
    const elements = pickRegion(context, on, "elements");
    addLoad(context, timing, { kind: "body", elements, value }, value);
    return { elements: elements.length };
  },
});

const bearing = command({
  name: "load.bearing",
  summary: "Presses a pin against a bore: a cosine pressure on the loaded half, with the given resultant.",
  details: "Where a plane of symmetry along the force halves the bore, give the half's share of the force.",
  output: "`{faces}`: the count picked.",
  params: { on: described(selector, "The faces of one bore."), force: vector("force"), ...TIMING },
  run(context: Context, { on, force, ...timing }): { faces: number } {
    const faces = pickRegion(context, on, "faces");
    if (faces.some((face) => isAxisymmetric(context.model.sections[elementOfFace(face)]))) {
      throw new InputError("A pin pushes one way, which an axisymmetric model cannot show. Mesh the part with solids.");
    }
    checkOnBoundary(context.model.mesh, faces, context);
    addLoad(context, timing, norm(force) > 0 ? bearingLoad(context.model, faces, force) : onEachNode([], force, force));
    return { faces: faces.length };
  },
});

const gravity = command({
  name: "load.gravity",
  summary: "Loads the model with its own weight.",
  output: "`{elements}`: the count picked.",
  params: { acceleration: vector("acceleration"), on: MASSES, ...TIMING },
  run: (context: Context, { acceleration, on, ...timing }): { elements: number } =>
    accelerate(context, on, acceleration.map(constantField) as VectorField, timing),
});

const centrifugal = command({
  name: "load.centrifugal",
  summary: "Loads the model as if it spun steadily about an axis.",
  details:
    "The force is ρ ω² r on the undeformed shape, with the moment −ω × Jω on point inertias and beam sections. " +
    "An amplitude scales the force, not the speed.",
  output: "`{elements}`: the count picked.",
  params: {
    point: described(point, "A point on the axis."),
    axis: direction,
    speed: described(real("angular velocity"), 'Radians per unit time, or a quantity such as "3000 rpm".'),
    on: MASSES,
    ...TIMING,
  },
  run(context: Context, { point, axis, speed, on, ...timing }): { elements: number } {
    const outward = AXES.map((unit, i) => linearField(0, scale(addScaled(unit, axis, -axis[i]), speed * speed), point));
    return accelerate(context, on, outward as VectorField, timing, scale(axis, speed));
  },
});

const manufactured = command({
  name: "load.manufactured",
  summary: "Adds the body force that makes a displacement field the exact solution.",
  details: "Prescribe the same field on the boundary, and measure the difference with `solve.error`.",
  output: "`{elements}`: the count picked.",
  params: { on: selector, displacement: vectorField("length"), step },
  run(context: Context, { on, displacement, step }): { elements: number } {
    if (displacement.some((field) => field.usesTime)) {
      throw new InputError("A manufactured field cannot use the time t.");
    }
    const elements = pickElements(context, on, "solid");
    warnOfUnusedParts(context, on, "solid");
    addLoad(context, { step }, { kind: "manufactured", elements, displacement }, displacement);
    return { elements: elements.length };
  },
});

export const LOAD_COMMANDS = [
  force,
  nodal,
  atPoint,
  pressure,
  traction,
  line,
  body,
  bearing,
  gravity,
  centrifugal,
  manufactured,
];
