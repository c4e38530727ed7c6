import { InputError } from "../base/errors.ts";
import { formatPoint } from "../base/text.ts";
import { add, addScaled, cross, distance, norm, normalize, scale, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import { axesAt, type Orientation } from "../materials/orientation.ts";
import { cellOf } from "../model/integration.ts";
import { requireRotations } from "../model/rotations.ts";
import { select, type Selector } from "../model/selectors.ts";
import { nodesOfSprings, type Spring, type SpringLink } from "../model/springs.ts";
import { elementsAt, Tolerances } from "../model/topology.ts";
import {
  described,
  direction,
  either,
  mapped,
  name,
  nonNegative,
  optional,
  type Param,
  tuple,
} from "../script/params.ts";
import type { Dimension } from "../script/units.ts";
import { samplesOf } from "../system/loads/resultants.ts";
import { strainsOf } from "../system/springs.ts";
import { checkOffAxis, localAxes } from "./axes.ts";
import { command, type Context } from "./command.ts";
import { picksNodesOneByOne } from "./masses.ts";
import { MOMENT, type MomentLabel, requireOfStep, viewOf } from "./moment.ts";
import { nearestPairs } from "./nearest_pairs.ts";
import { warnOfRegion } from "./picked_region.ts";
import { pick, selector } from "./selector.ts";

/** One number, three along the axes, or those and three about them. */
function constants(along: Dimension, about: Dimension): Param<number[]> {
  const [force, moment] = [along, about].map(nonNegative);
  const three = tuple<number[]>("", force, force, force);
  const six = tuple<number[]>("", force, force, force, moment, moment, moment);
  const formOf = (raw: unknown): Param<number[]> => (raw as unknown[]).length === 3 ? three : six;
  const several: Param<number[]> = {
    ...six,
    schema: { type: "array", items: six.schema.items, minItems: 1 },
    needsParser: (raw, scope) => (raw as unknown[]).some((entry) => force.needsParser(entry, scope)),
    read(raw, scope): number[] {
      const { length } = raw as unknown[];
      if (length === 3 || length === 6) return formOf(raw).read(raw, scope);
      throw new InputError(`Expected 3 or 6 components, but found ${length}.`);
    },
  };
  return either(
    mapped(force, (value) => [value]),
    several,
    `a number (${along}), three of those, or three more (${about})`,
  );
}

interface Placing {
  readonly on: Selector;
  readonly to?: Selector;
  readonly count: number;
  readonly direction?: Vec3;
  readonly axes?: Orientation;
}

type Placed = { links: SpringLink[]; spreadOver: "faces" | "edges" | "nodes" };

function groundedLinks(context: Context, { on, count, direction, axes }: Placing): Placed {
  const { model } = context;
  const nodes = pick(context, on, "nodes");
  const selection = select(model, on);
  const kind = picksNodesOneByOne(model, on)
    ? undefined
    : (["faces", "edges"] as const).find((kind) => selection(kind).length > 0);
  if (count === 1 && !direction && kind !== "faces") {
    throw new InputError(
      `One number needs a line to act along. Give a "direction", a second node in "to", or three numbers.`,
    );
  }
  const axesOf = (position: Vec3, normal?: Vec3): readonly Vec3[] =>
    count === 1 ? [direction ?? normal!] : axesAt(axes, position);
  if (!kind) {
    checkOffAxis(model.mesh, axes, nodes);
    return {
      spreadOver: "nodes",
      links: nodes.map((node) => ({ nodes: [node], factors: [1], share: 1, axes: axesOf(model.mesh.position(node)) })),
    };
  }
  warnOfRegion(context, on, kind, selection(kind));
  const samples = samplesOf(model, selection(kind).map((key) => cellOf(model.mesh, kind, key)));
  const total = samples.reduce((sum, { weight }) => sum + weight, 0);
  const links = samples.map(({ nodes, N, weight, position, direction: normal }) => (
    { nodes: nodes as number[], factors: N, share: weight / total, axes: axesOf(position, normal) }
  ));
  return { spreadOver: kind, links };
}

/** Each node of `on` is joined to the nearest of `to`. */
function joiningLinks(context: Context, { on, to, count, direction, axes }: Placing): Placed {
  const { model, model: { mesh } } = context;
  const [nodes, others] = [on, to!].map((selector) => pick(context, selector, "nodes"));
  if (
    [on, to!].some((selector) => !picksNodesOneByOne(model, selector) && select(model, selector)("edges").length > 0)
  ) {
    throw new InputError(
      `A spring with "to" joins single nodes. Tie each face to a reference node with constraint.coupling, and join those.`,
    );
  }
  checkOffAxis(mesh, axes, nodes);
  const links = nearestPairs(mesh, nodes, others, "spring").map(([node, other]): SpringLink => {
    const position = mesh.position(node);
    if (count > 1 || direction) {
      return {
        nodes: [node, other],
        factors: [1, -1],
        share: 1,
        axes: direction ? [direction] : axesAt(axes, position),
      };
    }
    if (distance(position, mesh.position(other)) > mesh.indexed(Tolerances).at(node)) {
      return {
        nodes: [node, other],
        factors: [1, -1],
        share: 1,
        axes: [normalize(subtract(position, mesh.position(other)))],
      };
    }
    throw new InputError(
      `Both ends of the spring lie at ${
        formatPoint(position)
      }, so no line joins them. Give a "direction", or three numbers.`,
    );
  });
  return { spreadOver: "nodes", links };
}

/** A force between two nodes that is not along their line has a moment, which nothing balances. */
function warnOfLever({ model: { mesh }, warn }: Context, { links, stiffness, damping }: Spring): void {
  const lever = links.find(({ nodes: [a, b], axes }) => {
    const arm = subtract(mesh.position(a), mesh.position(b));
    const least = Math.max(1e-3 * norm(arm), mesh.indexed(Tolerances).at(a));
    return axes.some((axis, k) => stiffness[k] + damping[k] > 0 && norm(cross(arm, axis)) > least);
  });
  if (!lever) return;
  warn(
    `The spring acts across the line from ${mesh.describeNode(lever.nodes[0])} to ${
      mesh.describeNode(lever.nodes[1])
    }, so its forces ` +
      `have a moment that nothing balances. Put both ends at one place, with a constraint.coupling to bridge the gap, or give one number.`,
  );
}

const define = command({
  name: "spring.define",
  summary: "Adds springs and dampers: to the ground, between nodes, or as an elastic bed.",
  details:
    "Each node picked gets the whole spring. On faces or edges the numbers are totals, spread by area or length. " +
    "See [springs](springs.md).",
  output: "`{spreadOver, nodes}`: `faces`, `edges` or `nodes`, and the count of nodes that it acts on.",
  outdatesResults: true,
  params: {
    name,
    on: selector,
    to: optional(selector, "The node at the other end; by default the ground."),
    stiffness: described(
      constants("force per length", "moment"),
      "One number acts along the line between two nodes, or along the normal of faces.",
    ),
    damping: optional(
      constants("damping", "rotary damping"),
      "The force per velocity, in the same form. It acts in explicit steps.",
    ),
    direction: optional(direction, "For one number: the direction in which it acts."),
    axes: localAxes,
  },
  run(
    context: Context,
    { name, stiffness: given, damping: drag, ...placing },
  ): { spreadOver: Placed["spreadOver"]; nodes: number } {
    const { model, origin } = context;
    const count = Math.max(given.length, drag?.length ?? 0);
    const [stiffness, damping] = [given, drag ?? [0]].map((values) => {
      if (values.length === 1 && count > 1 && values[0] > 0) {
        throw new InputError(`"stiffness" and "damping" must both be one number, or both be lists.`);
      }
      return Array.from({ length: count }, (_, k) => values[k] ?? 0);
    });
    if ([...stiffness, ...damping].every((value) => value === 0)) {
      throw new InputError(`Every number is 0. Give the spring a stiffness or a damping.`);
    }
    if (count > 1 ? placing.direction : placing.axes) {
      throw new InputError(`"direction" goes with one number, and "axes" with three or six.`);
    }
    const isGrounded = placing.to === undefined;
    const { links, spreadOver } = (isGrounded ? groundedLinks : joiningLinks)(context, { ...placing, count });
    const spring = {
      name,
      origin,
      stiffness,
      damping,
      isGrounded,
      isAxial: !isGrounded && count === 1 && !placing.direction,
      links,
    };
    const nodes = nodesOfSprings([spring]);
    if ([stiffness, damping].some((values) => values.slice(3).some((value) => value > 0))) {
      for (const node of nodes) if (elementsAt(model.mesh, node).length === 0) model.referenceNodes.add(node);
      requireRotations(
        model,
        nodes,
        "a spring against rotation",
        "Put it on a beam or a shell, or on the reference node of a constraint.coupling.",
      );
    }
    if (!isGrounded) warnOfLever(context, spring);
    model.springs.define(name, spring);
    return { spreadOver, nodes: nodes.length };
  },
});

type SpringResult = { force: Vec3; moment: Vec3; about: Vec3; tension?: number };

const result = command({
  name: "solve.spring",
  summary: "Gives the force and the moment that a spring puts on the nodes of its `on`.",
  output:
    "`{step, force, moment, about, tension}`. The moment is about their centre. Only a spring between two nodes along " +
    "their line has a `tension`; of several, it is the greatest in size.",
  params: { name, ...MOMENT },
  run(context: Context, { name, ...moment }): MomentLabel & SpringResult {
    const { mesh, springs } = context.model;
    const spring = springs.get(name);
    const [view, label] = viewOf(context, moment);
    requireOfStep(context, view, "forces in springs", ({ tensionOf }) => tensionOf);
    const { dofs, frame } = view;
    const placeOf = (node: number): Vec3 =>
      addScaled(mesh.position(node), vec3At(frame.unknowns!, node), frame.isMoved ? 1 : 0);
    const own = [...new Set(spring.links.flatMap(({ nodes }) => spring.isGrounded ? nodes : nodes[0]))];
    const sum: SpringResult = {
      force: [0, 0, 0],
      moment: [0, 0, 0],
      about: scale(own.map(placeOf).reduce(add), 1 / own.length),
    };
    for (const strain of strainsOf(dofs, spring)) {
      const { tension, axis } = frame.tensionOf!(strain);
      if (spring.isAxial && !(Math.abs(tension) <= Math.abs(sum.tension!))) sum.tension = tension;
      strain.blocks.slice(0, spring.isGrounded ? undefined : 1).forEach((block, a) => {
        const pull = scale(axis, -tension * strain.factors[a]);
        if (!strain.isRotation) sum.force = add(sum.force, pull);
        sum.moment = add(sum.moment, strain.isRotation ? pull : cross(subtract(placeOf(block), sum.about), pull));
      });
    }
    return { ...label, ...sum };
  },
});

export const SPRING_COMMANDS = [define, result];
