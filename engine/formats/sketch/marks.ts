// What a sketch marks on a model: supports, loads and the like, each at a few well-spread places.
import { UserError } from "../../base/errors.ts";
import { type Field, valueAt, type VectorField } from "../../base/field.ts";
import {
  add,
  addScaled,
  cross,
  distance,
  dot,
  norm,
  perpendiculars,
  scale,
  subtract,
  type Vec3,
  vec3At,
} from "../../base/vec3.ts";
import { axesAt } from "../../materials/orientation.ts";
import { boltsOf } from "../../model/bolts/bolt.ts";
import { sectionOfCut } from "../../model/bolts/cut.ts";
import type { Constraint, Load } from "../../model/conditions.ts";
import type { ConstraintOf } from "../../model/constraint_kinds.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Wall } from "../../model/dynamics.ts";
import type { LoadOf } from "../../model/load_kinds.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { edgeOf, faceOf, isPlaneNode, isTurningNode } from "../../model/topology.ts";
import { awayFrom, type SpringPlace, springPlaces } from "../spring_places.ts";
import { boxAlong, type Camera, type Spot } from "./camera.ts";
import { middleOf, normalOf } from "./outline.ts";

export type MarkKind =
  | "fixed"
  | "partly fixed"
  | "held along"
  | "symmetry"
  | "motion"
  | "coupling"
  | "spring"
  | "wall"
  | "contact"
  | "mass"
  | "bolt"
  | "force"
  | "moment"
  | "body force"
  | "velocity"
  | "temperature"
  | "heat"
  | "convection"
  | "measured";

/** A symbol at one place, an arrow from the first of two to the second, or a line through several. */
export interface Mark {
  kind: MarkKind;
  spots: Spot[];
  /** The place on the model, which may be hidden. */
  anchor: Spot;
}

/** The most marks for one condition on a surface, and for one that acts throughout a body. */
const ON_SURFACE = 9;
const IN_BODY = 5;

/** The least distance between the marks of one condition, and the length of its longest arrow. */
const SPACING = 52;
const ARROW = 72;
const SPRING = 54;

/** An arrow shorter than this share of the longest is drawn at this share, and a negligible one not at all. */
const SHORTEST_ARROW = 0.4;
const NEGLIGIBLE = 1e-6;

/** A force that passes the middle of its nodes by less than this share of their reach has no moment of its own. */
const UNEVEN_NODES = 0.71;

/** Fields are drawn as they are at this share of the first step in time: at its start or middle, many are zero. */
const SHARE_OF_DURATION = 0.37;

/** Where a vector acts. `outward` leads away from the body there. */
interface ArrowSite {
  point: Vec3;
  outward?: Vec3;
}

export function marksOf(model: Model, camera: Camera, measured: readonly Vec3[]): Mark[] {
  const marker = new MarkMaker(model, camera);
  const recorded = model.steps.values().flatMap((step) => step.records ?? [])
    .filter(({ source }) => source !== "energy")
    .map((record) => orElse(() => record.locate(), { nodes: [] }))
    .flatMap(({ position, nodes }) =>
      position ? [position] : nodes.length === 1 ? [model.mesh.position(nodes[0])] : []
    );
  return [
    ...model.walls.values().map((wall) => marker.wall(wall)),
    ...model.contacts.values().flatMap((pair) => marker.contact(pair)),
    ...model.constraints.flatMap((constraint) => marker.constraint(constraint)),
    ...[...Map.groupBy(springPlaces(model), ({ index }) => index).values()].flatMap((places) => marker.spring(places)),
    ...marker.symbols("mass", marker.atNodes(model.pointMasses.map(({ node }) => node))),
    ...model.loads.flatMap((load) => marker.load(load)),
    ...boltsOf(model).flatMap((bolt) => marker.symbols("bolt", [{ point: sectionOfCut(model.mesh, bolt).centre }])),
    ...model.temperatures.flatMap(({ elements = [...model.mesh.typeCodes.keys()] }) =>
      marker.symbols("temperature", marker.inElements(elements), IN_BODY)
    ),
    ...model.initialVelocities.flatMap(({ nodes, velocity }) =>
      marker.field("velocity", marker.atNodes(nodes), velocity, IN_BODY)
    ),
    ...[...measured, ...recorded].flatMap((point) => marker.symbols("measured", [{ point }])),
  ];
}

class MarkMaker {
  readonly #mesh: Mesh;
  readonly #time: number;

  constructor(model: Model, private readonly camera: Camera) {
    this.#mesh = model.mesh;
    const [duration = 0] = model.steps.values().flatMap((step) => step.duration ?? []);
    this.#time = SHARE_OF_DURATION * duration;
  }

  readonly #ofConstraint: { [Kind in Constraint["kind"]]: (constraint: ConstraintOf<Kind>) => Mark[] } = {
    prescribed: (constraint) => this.#prescribed(constraint),
    symmetry: ({ nodes }) => this.symbols("symmetry", this.atNodes(nodes)),
    equations: ({ equations }) =>
      equations.slice(0, ON_SURFACE).flatMap(([first, ...others]) =>
        this.#links(first.node, others.map(({ node }) => node))
      ),
    coupling: ({ reference, nodes }) => this.#links(reference, nodes),
    tie: ({ nodes }) => this.symbols("coupling", this.atNodes(nodes)),
    temperature: ({ nodes }) => this.symbols("temperature", this.atNodes(nodes)),
  };

  readonly #ofLoad: { [Kind in Load["kind"]]: (load: LoadOf<Kind>) => Mark[] } = {
    nodal: ({ nodes, values }) => this.#nodal(nodes, values),
    point: (load) => this.#point(load),
    pressure: ({ faces, value }) =>
      this.#arrows("force", this.#atFaces(faces), ({ point, outward }) => scale(outward!, -this.#at(value, point))),
    traction: ({ faces, value }) => this.field("force", this.#atFaces(faces), value),
    line: ({ edges, value }) =>
      this.field("force", this.atNodes(edges.flatMap((key) => edgeOf(this.#mesh, key)!.nodes)), value),
    body: ({ elements, value }) => this.field("body force", this.inElements(elements), value, IN_BODY),
    acceleration: ({ elements = [...this.#mesh.typeCodes.keys()], value }) =>
      this.field("body force", this.inElements(elements), value, IN_BODY),
    // Its force takes second derivatives, so the arrows show the displacement that it brings about.
    manufactured: ({ elements, displacement }) =>
      this.field("motion", this.inElements(elements), displacement, IN_BODY),
    flux: ({ faces }) => this.symbols("heat", this.#atFaces(faces)),
    heatSource: ({ elements }) => this.symbols("heat", this.inElements(elements), IN_BODY),
    nodalHeat: ({ nodes }) => this.symbols("heat", this.atNodes(nodes)),
    convection: ({ faces }) => this.symbols("convection", this.#atFaces(faces)),
    radiation: ({ faces }) => this.symbols("convection", this.#atFaces(faces)),
  };

  constraint(constraint: Constraint): Mark[] {
    return (this.#ofConstraint[constraint.kind] as (constraint: Constraint) => Mark[])(constraint);
  }

  load(load: Load): Mark[] {
    return (this.#ofLoad[load.kind] as (load: Load) => Mark[])(load);
  }

  #point({ elements, fraction, force, moment }: LoadOf<"point">): Mark[] {
    const [start, end] = this.atNodes([...this.#mesh.nodesOf(elements[0])]).map(({ point }) => point);
    const sites = [{ point: addScaled(start, subtract(end, start), fraction) }];
    return [...this.#arrows("force", sites, () => force), ...this.#arrows("moment", sites, () => moment)];
  }

  /** A coil between two nodes, or one from a node along each direction in which the ground holds it. */
  spring(places: readonly SpringPlace[]): Mark[] {
    const sites = places.map((place) => ({ ...place, point: this.#mesh.position(place.node) }));
    return this.#spread(sites, ON_SURFACE).flatMap(({ spot, point, other, axes }): Mark[] => {
      const far = other === undefined ? spot : this.camera.spotOf(this.#mesh.position(other));
      const ends = distance(far, spot) > 1
        ? [far]
        : axes.map((axis) => add(spot, this.camera.shiftOf(awayFrom(this.camera.centre, point, axis), SPRING)));
      return ends.map((end) => ({ kind: "spring", spots: [spot, end], anchor: spot }));
    });
  }

  #prescribed({ nodes, values, axes }: ConstraintOf<"prescribed">): Mark[] {
    const sites = this.atNodes(nodes);
    const parts = [0, 1, 2].map((axis) => values.find(({ dof }) => dof === axis)?.value);
    const motion = this.#arrows(
      "motion",
      sites,
      ({ point }) =>
        axesAt(axes, point).reduce((sum, axis, i) => addScaled(sum, axis, this.#at(parts[i], point)), [0, 0, 0]),
    );
    if (motion.length > 0) return motion;
    const turns = values.length < 6 && nodes.some((node) => isTurningNode(this.#mesh, node));
    // The plane itself holds its nodes along z.
    const needed = nodes.every((node) => isPlaneNode(this.#mesh, node)) ? parts.slice(0, 2) : parts;
    if (!turns && !needed.includes(undefined)) return this.symbols("fixed", sites);
    const links = axes ? this.#spread(sites, ON_SURFACE) : [];
    // In local axes, a strut shows each direction that is held.
    return [
      ...this.symbols("partly fixed", sites),
      ...links.flatMap(({ point, spot }) =>
        axesAt(axes, point).filter((_, i) => parts[i]).map((axis): Mark => (
          {
            kind: "held along",
            spots: [spot, add(spot, this.camera.shiftOf(awayFrom(this.camera.centre, point, axis), SPRING / 2))],
            anchor: spot,
          }
        ))
      ),
    ];
  }

  contact({ on }: ContactPair): Mark[] {
    return this.symbols("contact", this.#atFaces(on));
  }

  /** A rectangle of the wall, a little larger than the model's shadow on it. */
  wall({ point, normal }: Wall): Mark {
    const [u, v] = perpendiculars(normal);
    const { middle: [s, t], size: [width, height] } = boxAlong(this.#mesh, [u, v, normal]);
    const rim = norm(this.camera.size) / 14;
    const corners = [[1, 1], [1, -1], [-1, -1], [-1, 1]].map(([right, up]) => {
      const inPlane = add(scale(u, s + right * (width / 2 + rim)), scale(v, t + up * (height / 2 + rim)));
      return this.camera.spotOf(addScaled(inPlane, normal, dot(point, normal)));
    });
    return { kind: "wall", spots: corners, anchor: [0, 0, Infinity] };
  }

  atNodes(nodes: readonly number[]): ArrowSite[] {
    return nodes.map((node) => ({ point: this.#mesh.position(node) }));
  }

  symbols(kind: MarkKind, sites: readonly ArrowSite[], most = ON_SURFACE): Mark[] {
    return this.#spread(sites, most).map(({ spot }) => ({ kind, spots: [spot], anchor: spot }));
  }

  field(kind: MarkKind, sites: readonly ArrowSite[], field: VectorField, most = ON_SURFACE): Mark[] {
    return this.#arrows(kind, sites, ({ point }) => orElse(() => valueAt(field, point, this.#time), [0, 0, 0]), most);
  }

  #at(field: Field | undefined, point: Vec3): number {
    return field ? orElse(() => field(...point, this.#time), 0) : 0;
  }

  #atFaces(faces: readonly number[]): ArrowSite[] {
    return faces.map((number) => faceOf(this.#mesh, number))
      .map((face) => ({ point: middleOf(this.#mesh, face), outward: normalOf(this.#mesh, face) }));
  }

  inElements(elements: readonly number[]): ArrowSite[] {
    return elements.map((element) => ({ point: this.#mesh.centreOf(this.#mesh.nodesOf(element)) }));
  }

  #links(from: number, nodes: readonly number[]): Mark[] {
    const hub = this.camera.spotOf(this.#mesh.position(from));
    return this.#spread(this.atNodes(nodes), ON_SURFACE)
      .map(({ spot }) => ({ kind: "coupling", spots: [hub, spot], anchor: hub }));
  }

  /**
   * Nodal loads are drawn as their resultants, since the corners of a quadratic face take shares that point against the
   * load. The force is shown across the nodes, and the moment at their middle.
   */
  #nodal(nodes: readonly number[], values: Float64Array): Mark[] {
    const sites = this.atNodes(nodes);
    const forces = nodes.map((_, i) => vec3At(values, 2 * i));
    const force = forces.reduce(add, [0, 0, 0]);
    const total = forces.reduce((sum, part) => sum + norm(part), 0);
    const middle = this.#mesh.centreOf(nodes);
    const arms = sites.map(({ point }) => subtract(point, middle));
    const couples = arms.map((arm, i) => add(cross(arm, forces[i]), vec3At(values, 2 * i + 1)));
    const moment = couples.reduce(add, [0, 0, 0]);
    const reach = arms.reduce((furthest, arm) => Math.max(furthest, norm(arm)), 0);
    const hasForce = norm(force) > NEGLIGIBLE * total;
    const hasMoment = norm(moment) > UNEVEN_NODES * reach * norm(force) + NEGLIGIBLE * reach * total;
    return [
      ...hasForce ? this.#arrows("force", sites.filter((_, i) => norm(forces[i]) > 0), () => force) : [],
      ...hasMoment ? this.#arrows("moment", [{ point: middle }], () => moment) : [],
    ];
  }

  #arrows(kind: MarkKind, sites: readonly ArrowSite[], vectorAt: (site: ArrowSite) => Vec3, most = ON_SURFACE): Mark[] {
    const chosen = this.#spread(sites, most).map((site) => ({ ...site, vector: vectorAt(site) }));
    const longest = Math.max(...chosen.map(({ vector }) => norm(vector)));
    return chosen.filter(({ vector }) => norm(vector) > NEGLIGIBLE * longest).map(
      ({ spot, point, outward, vector }) => {
        const shift = this.camera.shiftOf(vector, ARROW * Math.max(SHORTEST_ARROW, norm(vector) / longest));
        const away = outward ?? subtract(point, this.camera.centre);
        const pushes = dot(vector, away) < -NEGLIGIBLE * norm(vector) * (outward ? 1 : norm(this.camera.size));
        return { kind, spots: pushes ? [subtract(spot, shift), spot] : [spot, add(spot, shift)], anchor: spot };
      },
    );
  }

  /** Sites that lie far apart in the picture: each next one is the furthest from those before it. */
  #spread<Site extends ArrowSite>(sites: readonly Site[], most: number): (Site & { spot: Spot })[] {
    const spots = sites.map(({ point }) => this.camera.spotOf(point));
    const squaredGaps = new Float64Array(spots.length).fill(Infinity);
    const chosen: (Site & { spot: Spot })[] = [];
    for (let next = 0; chosen.length < most && squaredGaps[next] >= SPACING * SPACING;) {
      const spot = spots[next];
      chosen.push({ ...sites[next], spot });
      for (const [i, [x, y]] of spots.entries()) {
        squaredGaps[i] = Math.min(squaredGaps[i], (x - spot[0]) * (x - spot[0]) + (y - spot[1]) * (y - spot[1]));
      }
      next = squaredGaps.reduce((furthest, gap, i) => gap > squaredGaps[furthest] ? i : furthest, 0);
    }
    return chosen;
  }
}

/** A field need be finite only where the solver asks for it, and a step that is never solved need not be sound. */
function orElse<T>(evaluate: () => T, fallback: T): T {
  try {
    return evaluate();
  } catch (error) {
    if (error instanceof UserError) return fallback;
    throw error;
  }
}
