// Loads that are given by their resultant, turned into the distributions that carry it.
import { InputError } from "../../base/errors.ts";
import { linearField, valueAt, type VectorField } from "../../base/field.ts";
import { square } from "../../base/math.ts";
import { formatPoint } from "../../base/text.ts";
import {
  add,
  addAt,
  addScaled,
  AXES,
  cross,
  distance,
  dot,
  norm,
  scale,
  subtract,
  type Vec3,
} from "../../base/vec3.ts";
import { asWall } from "../../elements/families.ts";
import { thicknessAt } from "../../elements/shells/layup.ts";
import { symmetricEigen } from "../../linalg/eigen/symmetric_eigen.ts";
import type { LoadData } from "../../model/conditions.ts";
import { cellOf, faceNormal, type Sample, sampleFacet } from "../../model/integration.ts";
import { nearestOn } from "../../model/locate_on_surface.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { hasRotations } from "../../model/rotations.ts";
import { edgeOf, faceOf, type MeshFacet } from "../../model/topology.ts";

const ZERO: Vec3 = [0, 0, 0];

/** Sums forces and moments node by node. */
export class NodalLoad {
  readonly #sums = new Map<number, Float64Array>();

  add(node: number, force: Vec3, moment: Vec3, factor = 1): void {
    if (!this.#sums.has(node)) this.#sums.set(node, new Float64Array(6));
    addAt(this.#sums.get(node)!, 0, force, factor);
    addAt(this.#sums.get(node)!, 1, moment, factor);
  }

  spread({ nodes, N, weight }: Sample, force: Vec3, moment: Vec3): void {
    N.forEach((share, a) => this.add(nodes[a], force, moment, share * weight));
  }

  data(): LoadData & { kind: "nodal" } {
    const values = new Float64Array(6 * this.#sums.size);
    [...this.#sums.values()].forEach((sum, k) => values.set(sum, 6 * k));
    return { kind: "nodal", nodes: [...this.#sums.keys()], values };
  }
}

export function onEachNode(nodes: readonly number[], force: Vec3, moment: Vec3): LoadData {
  const load = new NodalLoad();
  for (const node of nodes) load.add(node, force, moment);
  return load.data();
}

export function samplesOf({ mesh }: Pick<Model, "mesh">, facets: MeshFacet[]): (Sample & { direction: Vec3 })[] {
  const samples: (Sample & { direction: Vec3 })[] = [];
  for (const facet of facets) {
    sampleFacet(mesh, facet, (sample, direction) => samples.push({ ...sample, direction: [...direction] }));
  }
  return samples;
}

/** The points over which a resultant is spread. Nodes have equal weights. */
export function samplesOver(model: Model, kind: "faces" | "edges" | "nodes", picked: readonly number[]): Sample[] {
  const { mesh } = model;
  return kind === "nodes"
    ? picked.map((node) => ({ position: mesh.position(node), weight: 1, nodes: [node], N: Float64Array.of(1) }))
    : samplesOf(model, picked.map((key) => kind === "faces" ? faceOf(mesh, key) : edgeOf(mesh, key)!));
}

/**
 * A total force and moment over faces, edges or nodes. The force is uniform. The moment goes to the rotations of
 * beams and of single nodes, and is otherwise a linear distribution of force about the centroid.
 */
export function spreadResultant(
  model: Model,
  kind: "faces" | "edges" | "nodes",
  picked: readonly number[],
  force: Vec3,
  moment: Vec3,
): LoadData[] {
  const samples = samplesOver(model, kind, picked);
  const hasMoment = norm(moment) > 0 &&
    samples.every(({ nodes }) => Array.from(nodes).every((node) => hasRotations(model, node)));
  const rotary = hasMoment ? rotaryInertias(model, kind, picked) : undefined;
  const turns = hasMoment && !rotary;
  const { value, theta } = linearDistribution(samples, force, turns ? ZERO : moment, rotary);
  const total = samples.reduce((sum, { weight }) => sum + weight, 0);
  const couple = norm(moment) > 0 && !hasMoment ? { couple: moment } : {};
  const nodal = new NodalLoad();
  if (hasMoment) {
    samples.forEach((sample, k) => nodal.spread(sample, ZERO, rotary?.[k](theta) ?? scale(moment, 1 / total)));
  }
  if (kind === "nodes") {
    for (const sample of samples) nodal.spread(sample, valueAt(value, sample.position, 0), ZERO);
    return [{ ...nodal.data(), ...couple }];
  }
  const spread: LoadData = kind === "faces"
    ? { kind: "traction", faces: picked, value, ...couple }
    : { kind: "line", edges: picked, value, ...couple };
  return hasMoment ? [spread, nodal.data()] : [spread];
}

/** Gives the moment, per unit of a sample's weight, that goes with a distribution θ × r of force. */
type RotaryInertia = (theta: Vec3) => Vec3;

/**
 * On the faces or edges of shells, a moment is spread as on the solid wall: by forces, and by the moments that those have
 * across its thickness. It is undefined for any other place.
 */
function rotaryInertias(
  model: Model,
  kind: "faces" | "edges" | "nodes",
  picked: readonly number[],
): RotaryInertia[] | undefined {
  const { mesh, sections } = model;
  const facets = kind === "nodes" ? [] : picked.map((key) => cellOf(mesh, kind, key));
  if (facets.length === 0 || !facets.every(({ element }) => mesh.typeOf(element).family.isWall)) return undefined;
  return facets.flatMap((facet) => {
    if (!asWall(sections[facet.element])) {
      throw new InputError("A moment is spread over a shell by its thickness. Put section.shell before this.");
    }
    return samplesOf(model, [facet]).map(({ position }) => rotaryInertiaAt(mesh, facet.element, position));
  });
}

/** That of the thickness at a place on a wall, which must have its section. */
export function rotaryInertiaAt(mesh: Mesh, element: number, position: Vec3): RotaryInertia {
  const { natural } = nearestOn(mesh, element, position);
  const normal = faceNormal(mesh, cellOf(mesh, "elements", element), natural);
  const thickness = thicknessAt(asWall(mesh.sections[element])!, mesh.typeOf(element).shape.values(natural));
  const gyration = square(thickness) / 12;
  return (theta) => scale(addScaled(theta, normal, -dot(theta, normal)), gyration);
}

/** F / A + θ × (x − centroid), where θ solves I θ = M with the samples' inertia tensor I. */
function linearDistribution(
  samples: Sample[],
  force: Vec3,
  moment: Vec3,
  rotary?: RotaryInertia[],
): { value: VectorField; theta: Vec3 } {
  const origin = samples[0].position;
  const total = samples.reduce((sum, { weight }) => sum + weight, 0);
  const centroid = add(
    origin,
    samples.reduce((sum, at) => addScaled(sum, subtract(at.position, origin), at.weight / total), ZERO),
  );
  const momentOf = (theta: Vec3): Vec3 =>
    samples.reduce((sum, { position, weight }, k) => {
      const arm = subtract(position, centroid);
      const ofForce = cross(arm, cross(theta, arm));
      return addScaled(sum, rotary ? add(ofForce, rotary[k](theta)) : ofForce, weight);
    }, ZERO);
  let theta = ZERO;
  if (norm(moment) > 0) {
    const { values, vectors } = symmetricEigen(AXES.flatMap(momentOf), 3);
    vectors.forEach(([x, y, z], k) => {
      if (values[k] > 1e-12 * values[2]) theta = addScaled(theta, [x, y, z], dot([x, y, z], moment) / values[k]);
    });
    if (!(distance(momentOf(theta), moment) <= 1e-6 * norm(moment))) {
      throw new InputError(
        `The nodes picked have no rotations and lie at one point or on one line, so they cannot take the moment ` +
          `${formatPoint(moment)}. Put it on a face, or on the reference node of a constraint.coupling.`,
      );
    }
  }
  return {
    value: AXES.map((axis, i) => linearField(force[i] / total, cross(axis, theta), centroid)) as VectorField,
    theta,
  };
}
