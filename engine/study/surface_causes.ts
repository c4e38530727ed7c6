// What can make a stress or a heat flux infinite in a shell, a membrane or a plane element. Such places are points: a load or
// a support along a line of a wall, and a fold, leave them finite.

import { atan2 } from "../base/math.ts";
import { AXES, cross, dot, norm, normalize, scale, subtract, type Vec3 } from "../base/vec3.ts";
import { EDGE_STRIDE, FREE, isShell, nodesOfEdge, surfaceEdges } from "../doubts/surface_edges.ts";
import { asWall, isAxisymmetric, materialsOf } from "../elements/families.ts";
import { actingIn, type Constraint, type Load, type Step } from "../model/conditions.ts";
import { heldValuesOf, isCoupling, isTie, nodesOfConstraint, pickedNodesOf } from "../model/constraint_kinds.ts";
import { followsSurface, loaded } from "../model/load_kinds.ts";
import { locateOnSurface } from "../model/locate_on_surface.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { nodesOfSprings } from "../model/springs.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { edgeKey, edgeOf, elementOfFace, elementsAt, faceOf, Tolerances } from "../model/topology.ts";
import { BY_PHYSICS, type Cause, corner, LEAST_KINK, type PhysicsOfCauses, possible } from "./causes.ts";
import { commonNormal, cornersOf } from "./fineness.ts";

/** An edge of a surface element, as seen from one of its corners. */
interface Spoke {
  readonly element: number;
  readonly nodes: number[];
  /** The unit tangent that leaves the corner. */
  readonly along: Vec3;
  readonly isFree: boolean;
}

/** A corner node of surfaces, with the angle that they fill round it. */
interface Hub {
  readonly node: number;
  readonly spokes: Spoke[];
  /** The two free edges there, if it lies on a rim. */
  readonly rim: Spoke[];
  readonly angle: number;
  /** It is undefined on a fold. */
  readonly normal?: Vec3;
}

function hubOf(mesh: Mesh, node: number): Hub {
  const { twins } = mesh.derived(surfaceEdges);
  const elements = [...elementsAt(mesh, node)].filter((element) => mesh.typeOf(element).shape.dimension === 2);
  const pairs = elements.map((element) =>
    mesh.typeOf(element).shape.edges.flatMap((_, k): Spoke[] => {
      const nodes = nodesOfEdge(mesh, EDGE_STRIDE * element + k);
      if (nodes[0] === nodes[1] || !nodes.slice(0, 2).includes(node)) return [];
      const [far, middle] = [nodes[0] + nodes[1] - node, ...nodes.slice(2)].map((other) =>
        subtract(mesh.position(other), mesh.position(node))
      );
      const tangent = middle && subtract(scale(middle, 4), far);
      // A mid-side node at the quarter point leaves no tangent.
      const along = normalize(tangent && dot(tangent, far) > 0.1 * dot(far, far) ? tangent : far);
      return [{ element, nodes, along, isFree: twins[EDGE_STRIDE * element + k] === FREE }];
    })
  );
  const angle = pairs.reduce((sum, [a, b]) => sum + atan2(norm(cross(a.along, b.along)), dot(a.along, b.along)), 0);
  const spokes = pairs.flat();
  return { node, spokes, rim: spokes.filter(({ isFree }) => isFree), angle, normal: commonNormal(mesh, elements) };
}

/** The surface elements at a point, and their corners. */
export class SurfacesAtPoint {
  readonly #step: Step;
  readonly #physics: PhysicsOfCauses;
  readonly #elements: number[];
  readonly #hubs: Hub[];

  constructor(readonly model: Model, step: string, point: Vec3) {
    const { mesh } = model;
    this.#step = model.steps.get(step);
    this.#physics = BY_PHYSICS[traitsOf(this.#step).physics[0]];
    this.#elements = locateOnSurface(mesh, point).map(({ element }) => element);
    this.#hubs = cornersOf(mesh, this.#elements).map((node) => hubOf(mesh, node));
  }

  causes(): Cause[] {
    const { constraints, loads, sections } = this.model;
    if (this.#hubs.length === 0) return [];
    const builds = new Set(
      this.#elements.map((element) =>
        JSON.stringify([
          materialsOf(sections[element]).map(this.#physics.stiffnessOf),
          sections[element].orientation,
          asWall(sections[element])?.layup.thickness,
        ])
      ),
    );
    return [
      ...this.#hubs.flatMap((hub) => this.#ofShape(hub)),
      ...actingIn(loads, this.#step).flatMap((load) => this.#ofLoad(load)),
      ...actingIn(constraints, this.#step).flatMap((support) => this.#ofSupport(support)),
      ...builds.size > 1 ? [possible("a meeting of two materials or thicknesses")] : [],
      ...this.#physics.hasMasses ? this.#ofAttachments() : [],
    ];
  }

  #ofShape({ node, spokes, rim, angle, normal }: Hub): Cause[] {
    const { mesh, sections } = this.model;
    if (!normal) {
      // Along a plain fold or branch, each wall fills half a turn.
      const halfTurns = angle / Math.PI;
      const isPlain = rim.length === 0 && Math.abs(halfTurns - Math.round(halfTurns)) * Math.PI < LEAST_KINK;
      return isPlain ? [] : [possible("the end of a joint between walls")];
    }
    const liesOnAxis = ({ nodes }: Spoke): boolean =>
      nodes.every((own) => Math.abs(mesh.position(own)[0]) <= mesh.indexed(Tolerances).at(node));
    // The axis of a ring is a mirror.
    const isMirrored = isAxisymmetric(sections[spokes[0].element]) && rim.some(liesOnAxis) && !rim.every(liesOnAxis);
    return rim.length === 0 ? [] : corner("a sharp inside corner", isMirrored ? 2 * angle : angle);
  }

  #ofLoad(load: Load): Cause[] {
    const { mesh } = this.model;
    const faces = followsSurface(load)
      ? []
      : loaded("faces", load).filter((face) => mesh.typeOf(elementOfFace(face)).family.isPlane);
    const alongEdges = new Set([
      ...faces.flatMap((face) => faceOf(mesh, face).nodes),
      ...loaded("edges", load).flatMap((key) => edgeOf(mesh, key)!.nodes),
    ]);
    if (this.#hubs.some((hub) => this.#endsAt(hub, alongEdges))) return [possible("the end of a loaded edge")];
    // A bearing load is a smooth pressure that is kept as forces on nodes.
    const nodes = new Set(load.command === "load.bearing" ? [] : loaded("nodes", load));
    return this.#hubs.some((hub) => isAlone(hub, nodes)) ? [{ text: "a load on a point", isCertain: true }] : [];
  }

  #ofSupport(support: Constraint): Cause[] {
    const held = new Set(pickedNodesOf(support) ?? nodesOfConstraint(support));
    const what = isCoupling(support) ? "coupling" : isTie(support) ? "tie" : this.#physics.support;
    return this.#hubs.flatMap((hub): Cause[] => {
      const { rim, angle, normal } = hub;
      if (isAlone(hub, held)) return [possible(`a ${what} on a point`)];
      const isWhollyHeld = ({ element }: Spoke): boolean =>
        this.model.mesh.nodesOf(element).every((node) => held.has(node));
      if (!held.has(hub.node) || hub.spokes.every(isWhollyHeld)) return [];
      const along = rim.find((spoke) => liesIn(spoke, held));
      if (along && normal && slides(support, cross(along.along, normal))) {
        return rim.every((spoke) => liesIn(spoke, held))
          ? []
          : corner("a corner or a crack on a plane of symmetry", 2 * angle);
      }
      if (this.#endsAt(hub, held)) return [possible(`the end of a ${what}`)];
      // A plate that is hinged along both sides of an obtuse corner has infinite moments there.
      const isObtuse = along && isShell(this.model.mesh, along.element) && angle > Math.PI / 2 + LEAST_KINK &&
        angle < Math.PI - LEAST_KINK;
      return isObtuse ? [{ ...possible(`an obtuse corner of a ${what}`), kink: Math.PI - angle }] : [];
    });
  }

  /** Whether a line of edges whose nodes are all in a set ends at a corner. */
  #endsAt({ spokes }: Hub, nodes: Set<number>): boolean {
    return new Set(
      spokes.filter((spoke) => liesIn(spoke, nodes)).map((spoke) => edgeKey(spoke.nodes[0], spoke.nodes[1])),
    ).size === 1;
  }

  /** Whatever puts a force on a single node. */
  #ofAttachments(): Cause[] {
    const { mesh, pointMasses, springs } = this.model;
    const sprung = new Set(nodesOfSprings(springs.values()));
    return this.#hubs.flatMap((hub) => {
      const beams = elementsAt(mesh, hub.node).filter((element) => mesh.typeOf(element).family.hasAxis);
      const onBeams = new Set([...beams].flatMap((beam) => [...mesh.nodesOf(beam)]));
      const runsOn = hub.spokes.filter(({ nodes }) =>
        nodes.slice(nodes.length > 2 ? 2 : 0).every((node) => onBeams.has(node))
      );
      const isStiffener = new Set(runsOn.map(({ nodes }) =>
        edgeKey(nodes[0], nodes[1])
      )).size >= Math.max(2, beams.length);
      return [
        ...beams.length > 0 && !isStiffener ? [possible("the end of a beam")] : [],
        ...isAlone(hub, sprung) ? [possible("a spring on a point")] : [],
        ...pointMasses.some(({ node }) => node === hub.node) ? [possible("a point mass")] : [],
      ];
    });
  }
}

function liesIn({ nodes }: Spoke, set: Set<number>): boolean {
  return nodes.every((node) => set.has(node));
}

/** Whether a set has a corner, and none of its edges. */
function isAlone({ node, spokes }: Hub, set: Set<number>): boolean {
  return set.has(node) && !spokes.some((spoke) => liesIn(spoke, set));
}

/** Whether a support holds the translations of an edge only along a direction across it. */
function slides(support: Constraint, across: Vec3): boolean {
  if ("normal" in support) return true;
  const axes = heldValuesOf(support).filter(({ dof }) => dof < 3);
  return axes.length === 1 && Math.abs(dot(AXES[axes[0].dof], normalize(across))) > 0.999;
}
