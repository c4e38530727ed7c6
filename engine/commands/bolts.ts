import { InputError } from "../base/errors.ts";
import { formatPoint, quote } from "../base/text.ts";
import { distance, dot, type Vec3 } from "../base/vec3.ts";
import { type Bolt, boltNamed, boltsOf } from "../model/bolts/bolt.ts";
import { type Cut, cutAcross, cutAlong, cutBeams, isRingCut, sectionOfCut } from "../model/bolts/cut.ts";
import { axisOfShank, type CuttingPlane, middleOfShank } from "../model/bolts/shank.ts";
import { nodesOfConstraint, tiesAmong } from "../model/constraint_kinds.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Selector } from "../model/selectors.ts";
import { elementOfFace } from "../model/topology.ts";
import { type BoltAction, boltActionOf } from "../results/bolts.ts";
import { direction, name, names, object, optional, point, real } from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { amplitude, condition } from "./condition.ts";
import { MOMENT, type MomentLabel, solutionOf, viewOf } from "./moment.ts";
import { pick, selector } from "./selector.ts";

type Place = { on?: Selector; cut?: Selector; plane?: CuttingPlane; axis?: Vec3 };
type BoltPlace = { name: string; position: Vec3; axis: Vec3; area?: number };

/** The cosine of 5°. */
const ALONG = 0.996;

/** The elements of a shank, which are all of one family. */
function checkShank(mesh: Mesh, elements: readonly number[]): void {
  const wall = elements.find((element) => mesh.typeOf(element).family.isWall);
  if (wall !== undefined) {
    throw new InputError(
      `A bolt is made of solids, plane elements or beams, but this picks ${mesh.describeElement(wall)}. ` +
        `If that is a plane element, put section.plane before this; if not, leave it out.`,
    );
  }
  const { family } = mesh.typeOf(elements[0]);
  const other = elements.find((element) => mesh.typeOf(element).family !== family);
  if (other === undefined) return;
  throw new InputError(
    `The shank holds both ${mesh.describeElement(elements[0])} and ${
      mesh.describeElement(other)
    }. Pick one kind of element.`,
  );
}

function cutOf(context: Context, shank: readonly number[], { cut, plane, axis }: Place): Cut {
  const { mesh, constraints } = context.model;
  if (cut) return cutAlong(mesh, pick(context, cut, "faces"), axis);
  if (mesh.typeOf(shank[0]).family.hasAxis) {
    if (axis) throw new InputError(`A beam is tightened along itself. Leave "axis" out.`);
    return cutBeams(mesh, shank, plane);
  }
  const joined = new Set(tiesAmong(constraints).flatMap(nodesOfConstraint));
  return cutAcross(mesh, shank, plane ?? middleOfShank(mesh, shank, joined, axis));
}

/** The normal of a `plane` is the direction of tightening, so one that is askew bends the shank. */
function warnIfAskew({ model: { mesh }, warn }: Context, { shank, axis, beam }: Bolt): void {
  const own = beam === undefined ? axisOfShank(mesh, shank) : undefined;
  if (!own || Math.abs(dot(own, axis)) > ALONG) return;
  warn(
    `The bolt is tightened along the normal of its "plane", ${formatPoint(axis)}, but its shank seems to run along ${
      formatPoint(own)
    }. ` +
      `Correct the normal. If it is meant, give it as "axis" in place of the plane.`,
  );
}

/** A bolt that has this shank and this cut already, or else a new one. */
function boltAt(context: Context, name: string, place: Place): Bolt {
  const { model, model: { mesh }, origin } = context;
  const { on, cut, plane, axis } = place;
  if ((on === undefined) === (cut === undefined)) throw new InputError(`Give either "on" or "cut".`);
  if (plane && (cut ?? axis)) throw new InputError(`A "plane" gives both the cut and the axis. Leave it out, or them.`);
  const shank = on ? pick(context, on, "elements") : [...new Set(pick(context, cut!, "faces").map(elementOfFace))];
  checkShank(mesh, shank);
  const onShank = boltsOf(model).filter((bolt) => `${bolt.shank}` === `${shank}`);
  if (onShank.length > 0 && !(plane ?? cut ?? axis)) return onShank[0];
  const found = cutOf(context, shank, place);
  if (mesh.typeOf(shank[0]).family.isPlane && found.axis[2] !== 0) {
    throw new InputError(`A bolt of plane elements lies in their plane. Give it an axis with no part along z.`);
  }
  if (isRingCut(mesh, found) && found.axis[0] !== 0) {
    throw new InputError(`A bolt of rings lies along y. Give it that axis.`);
  }
  const same = boltsOf(model).find(({ faces, beam, axis }) =>
    `${faces}` === `${found.faces}` && beam === found.beam && distance(axis, found.axis) < 1e-6
  );
  if (same) return same;
  if (on && onShank.length > 0) {
    throw new InputError(
      `The bolt ${
        quote(onShank[0].name)
      } has cut this shank elsewhere. To tighten it again, leave "plane" and "axis" out.`,
    );
  }
  return { name, origin, shank, ...found, isFound: !(plane ?? cut) };
}

const load = command({
  name: "load.bolt",
  summary: "Tightens a bolt, and holds its length from then on.",
  details:
    "It acts in static and nonlinear steps. Each later step of the chain keeps the length that the bolt has reached, " +
    "so its force then follows the loads. Another `load.bolt` on the same shank tightens it again. See [bolts](bolts.md).",
  output: "`{name, position, axis, area}`: the middle of the cut, the direction of the shank, and its section there.",
  outdatesResults: true,
  params: {
    name,
    on: optional(
      selector,
      "The shank, or the whole bolt: solids, plane elements or beams. A `name` in use needs none.",
    ),
    force: optional(real("force"), "The tension that it is brought to. Half a bolt takes half, and 0 lets it go."),
    shortening: optional(real("length"), "In place of `force`: how much shorter it becomes than it is in the mesh."),
    plane: optional(
      object({ point, normal: direction }),
      "Where to cut it, with the normal along the shank. By default, across the middle of its plain stretch.",
    ),
    cut: optional(selector, "In place of `on`: the faces of the cut, as those of the elements on one side of it."),
    axis: optional(direction, "The direction of the shank, where there is no `plane`. By default its shape tells."),
    step: optional(names, 'The steps that tighten it. By default, and for "all", the first of each chain.'),
    amplitude,
  },
  run(context: Context, { name, force, shortening, step, amplitude, ...place }): BoltPlace {
    const { model } = context;
    if ((force === undefined) === (shortening === undefined)) {
      throw new InputError(`Give either "force" or "shortening".`);
    }
    const known = model.bolts.find(name);
    const bolt = known && Object.values(place).every((given) => given === undefined)
      ? known
      : boltAt(context, name, place);
    if (bolt !== known) model.bolts.define(name, bolt);
    if (place.plane) warnIfAskew(context, bolt);
    const timing = condition(context, { step, amplitude }, "bolt");
    const steps = timing.steps === "all" ? undefined : timing.steps;
    model.tightenings.push({ ...timing, steps, name, bolt, force, shortening });
    const { centre, ...section } = sectionOfCut(model.mesh, bolt);
    return { name, position: centre, axis: bolt.axis, ...section };
  },
});

const result = command({
  name: "solve.bolt",
  summary: "Gives what a bolt carries across its cut.",
  details: "See [bolts](bolts.md).",
  output:
    "`{step, name, force, shortening, shear, moment, torque, area, stress}`. Tension is positive. `shear`, the bending " +
    "`moment` and `torque` are sizes, and `stress` is the force over the area.",
  params: { name: optional(name, "It may be left out where there is one bolt."), step: MOMENT.step, time: MOMENT.time },
  run(context: Context, { name, ...moment }): MomentLabel & { name: string } & BoltAction {
    const bolt = boltNamed(context.model, name, "name");
    const { step, frames: [first] } = solutionOf(context, moment.step);
    if (!first.cutForces) {
      throw new InputError(
        `The ${step.kind} step ${quote(step.name)} gives no bolt forces. Name a static or a nonlinear one with "step".`,
      );
    }
    const [view, label] = viewOf(context, moment);
    return { ...label, name: name ?? bolt.name, ...boltActionOf(view.dofs, view.frame, bolt) };
  },
});

export const BOLT_COMMANDS = [load, result];
