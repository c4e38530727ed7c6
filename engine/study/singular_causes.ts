// What can make the stress or the heat flux at a place infinite. Where a solid's surface, material, supports and loads are all smooth,
// nothing can, however a stress there may grow from mesh to mesh.
import { atan2 } from "../base/math.ts";
import { add, AXES, cross, dot, normalize, scale, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import { FacetValues } from "../elements/cell_values.ts";
import { actsIn, type Constraint, type Load, type Step } from "../model/conditions.ts";
import { heldValuesOf, isCoupling, isTie, nodesOfConstraint, pickedNodesOf } from "../model/constraint_kinds.ts";
import { followsSurface, loaded, loadTraitsOf } from "../model/load_kinds.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { elementsTouching, holds } from "../model/selection.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { boundaryFacesOf, edgeKey, edgeOf, faceOf, type MeshFacet } from "../model/topology.ts";
import { BY_PHYSICS, type Cause, corner, DEGREE, LEAST_KINK, type PhysicsOfCauses, possible } from "./causes.ts";
import { cornersOf, elementsAtPoint } from "./fineness.ts";
import { SurfacesAtPoint } from "./surface_causes.ts";

/** A smaller kink may be one between the flat facets of a curved face, and then it shrinks on a finer mesh. */
const FACET_KINK = 60 * DEGREE;

/** The cause beside a point of the finest model, if there is one. `coarser` is the model before it. */
export function causeAt(finest: Model, coarser: Model, step: string, point: Vec3): Cause | undefined {
  const causesIn = (model: Model): Cause[] =>
    [...new SolidsAtPoint(model, step, point).causes(), ...new SurfacesAtPoint(model, step, point).causes()].sort((
      a,
      b,
    ) => +b.isCertain - +a.isCertain);
  const earlier = Math.max(0, ...causesIn(coarser).map(({ kink = 0 }) => kink));
  return causesIn(finest)
    .find(({ kink }) => kink === undefined || kink > FACET_KINK || kink > 0.85 * earlier);
}

interface KeyedFace extends MeshFacet {
  readonly key: number;
}

/** An edge of the surface, with the angle that the material fills there. */
interface Ridge {
  readonly faces: KeyedFace[];
  readonly angle: number;
}

/** The solids at a point, and the surface at their corners. */
class SolidsAtPoint {
  readonly #step: Step;
  readonly #physics: PhysicsOfCauses;
  readonly #solids: number[];
  readonly #corners: number[];
  readonly #faces: KeyedFace[];
  readonly #ridges: Ridge[];

  constructor(readonly model: Model, step: string, point: Vec3) {
    const { mesh } = model;
    const isSolid = (element: number): boolean => mesh.typeOf(element).family.fillsVolume;
    this.#step = model.steps.get(step);
    this.#physics = BY_PHYSICS[traitsOf(this.#step).physics[0]];
    this.#solids = elementsAtPoint(model, point).filter(isSolid);
    this.#corners = cornersOf(mesh, this.#solids);
    this.#faces = boundaryFacesOf(mesh, elementsTouching(mesh, this.#corners).filter(isSolid))
      .map((key) => ({ key, ...faceOf(mesh, key) }))
      .filter(({ nodes }) => nodes.some((node) => this.#corners.includes(node)));
    this.#ridges = ridgesOf(mesh, this.#faces, this.#corners);
  }

  causes(): Cause[] {
    const { constraints, loads, pointMasses, sections } = this.model;
    const step = this.#step;
    const { stiffnessOf, hasMasses } = this.#physics;
    const moduli = new Set(
      this.#solids.map((element) => sections[element])
        .map(({ material, orientation }) => JSON.stringify([stiffnessOf(material), orientation])),
    );
    const hasMass = hasMasses && pointMasses.some(({ node }) => this.#corners.includes(node));
    return [
      ...this.#ridges.flatMap(({ angle }) => corner("a sharp inside corner", angle)),
      ...this.#isAtEdgeOfContact() ? [possible("the edge of a contact")] : [],
      ...loads.filter((load) => actsIn(load, step)).flatMap((load) => this.#ofLoad(load)),
      ...constraints.filter((support) => actsIn(support, step)).flatMap((support) => this.#ofSupport(support)),
      ...moduli.size > 1 ? [possible("a meeting of two materials")] : [],
      ...hasMass ? [possible("a point mass")] : [],
      ...this.#meetsWallFirst() ? [possible("the first touch of a wall")] : [],
    ];
  }

  #ofLoad(load: Load): Cause[] {
    const { mesh } = this.model;
    // The edge of a pressure leaves the stress finite.
    if (loadTraitsOf(load).actsOn === "faces" && !followsSurface(load)) {
      const faces = new Set(loaded("faces", load));
      return this.#borders(({ key }) => faces.has(key)).length > 0 ? [possible("the edge of a loaded face")] : [];
    }
    // A bearing load is a smooth pressure that is kept as forces on nodes.
    if (load.command === "load.bearing") return [];
    const nodes = [...loaded("nodes", load), ...loaded("edges", load).flatMap((key) => edgeOf(mesh, key)!.nodes)];
    return this.#isConcentrated(new Set(nodes)) ? [{ text: "a load on a point or an edge", isCertain: true }] : [];
  }

  #ofSupport(support: Constraint): Cause[] {
    const held = new Set(pickedNodesOf(support) ?? nodesOfConstraint(support));
    const what = isCoupling(support) ? "coupling" : isTie(support) ? "tie" : this.#physics.support;
    if (this.#corners.every((node) => held.has(node))) return [];
    if (this.#isConcentrated(held)) return [possible(`a ${what} on a point or an edge`)];
    const isHeld = ({ nodes }: KeyedFace): boolean => nodes.every((node) => held.has(node));
    return this.#borders(isHeld).flatMap(({ faces, angle }) =>
      // A face that only slides is a mirror, and its image doubles the angle.
      slides(this.model.mesh, support, faces.find(isHeld)!)
        ? corner("a corner or a crack on a plane of symmetry", 2 * angle)
        : [possible(`the edge of a ${what}`)]
    );
  }

  /** Whether some nodes include a corner here that is on no face of theirs. */
  #isConcentrated(nodes: Set<number>): boolean {
    const covered = this.#faces.filter((face) => face.nodes.every((node) => nodes.has(node))).flatMap((face) =>
      face.nodes
    );
    return this.#corners.some((node) => nodes.has(node) && !covered.includes(node));
  }

  /** The edges between faces that are among some, and faces that are not. */
  #borders(isAmong: (face: KeyedFace) => boolean): Ridge[] {
    return this.#ridges.filter(({ faces }) => faces.some(isAmong) && !faces.every(isAmong));
  }

  /** A sharp edge that presses on a wider face is a punch. */
  #isAtEdgeOfContact(): boolean {
    const sharp = this.#ridges.filter(({ angle }) => angle < Math.PI - LEAST_KINK).flatMap(({ faces }) => faces);
    return this.model.contacts.values().some((pair) =>
      actsIn(pair, this.#step) && sharp.some(({ key }) => holds(pair.on, key) || holds(pair.to, key))
    );
  }

  #meetsWallFirst(): boolean {
    const { mesh, walls } = this.model;
    return walls.values().filter((wall) => actsIn(wall, this.#step)).some(({ normal, nodes }) => {
      const heightOf = (node: number): number => dot(vec3At(mesh.coordinates, node), normal);
      let lowest = Infinity;
      for (const node of nodes ?? mesh.connectivity.items) lowest = Math.min(lowest, heightOf(node));
      return this.#corners.some((node) => heightOf(node) <= lowest);
    });
  }
}

/** Whether a support holds a face along its normal alone. */
function slides(mesh: Mesh, support: Constraint, face: KeyedFace): boolean {
  if ("normal" in support) return true;
  const axes = heldValuesOf(support).filter(({ dof }) => dof < 3);
  return axes.length === 1 && Math.abs(dot(AXES[axes[0].dof], normalAt(mesh, face, face.shape.centre))) > 0.999;
}

function normalAt(mesh: Mesh, { shape, nodes }: MeshFacet, point: Vec3): Vec3 {
  const facet = new FacetValues(shape, [{ point, weight: 1 }]);
  facet.moveTo(mesh.positionsOf(nodes));
  return facet.directions[0];
}

/** The edges of some faces that end at one of the `corners`. */
function ridgesOf(mesh: Mesh, faces: readonly KeyedFace[], corners: readonly number[]): Ridge[] {
  const sides = new Map<number, { face: KeyedFace; along: Vec3; normal: Vec3 }[]>();
  for (const face of faces) {
    const { shape, nodes } = face;
    for (let k = 0; k < shape.cornerCount; k++) {
      const next = (k + 1) % shape.cornerCount;
      if (!corners.includes(nodes[k]) && !corners.includes(nodes[next])) continue;
      const key = edgeKey(nodes[k], nodes[next]);
      const along = normalize(subtract(mesh.position(nodes[next]), mesh.position(nodes[k])));
      const normal = normalAt(mesh, face, scale(add(shape.nodes[k], shape.nodes[next]), 0.5));
      sides.set(key, [...sides.get(key) ?? [], { face, along, normal }]);
    }
  }
  return [...sides.values()].filter((all) => all.length > 1).map((all) => {
    const [first, second] = all;
    const turn = atan2(dot(cross(first.normal, second.normal), first.along), dot(first.normal, second.normal));
    // Faces that lie back to back are those of a crack, and more than two meet where parts share only this edge.
    const isCrack = all.length > 2 || Math.abs(turn) > 179 * DEGREE;
    return { faces: all.map(({ face }) => face), angle: isCrack ? 2 * Math.PI : Math.PI - turn };
  });
}
