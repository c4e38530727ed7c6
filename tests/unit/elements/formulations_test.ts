// Every formulation of every element type gets these tests by being in the tables. A new family adds a sample section,
// and a new physics a row of `EXPECTED`; neither compiles without.
import { equal, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { quaternionOf, rotate, spun } from "../../../engine/base/rotation.ts";
import { add, addAt, cross, dot, normalize, scale, subtract, type Vec3, vec3At } from "../../../engine/base/vec3.ts";
import { propertiesOf } from "../../../engine/elements/beams/profiles.ts";
import type { ElementKind, SectionOf } from "../../../engine/elements/families.ts";
import { PHYSICS, type Physics } from "../../../engine/elements/physics.ts";
import { ELEMENT_TYPES, type ElementType, formulationOf } from "../../../engine/elements/types.ts";
import { multiply } from "../../../engine/linalg/block_matrix.ts";
import { symmetricEigen } from "../../../engine/linalg/eigen/symmetric_eigen.ts";
import { lameOf } from "../../../engine/materials/elasticity.ts";
import { STATE } from "../../../engine/materials/material.ts";
import { addPatch } from "../../../engine/meshing/patch.ts";
import { WALL_STATE } from "../../../engine/elements/shells/wall_state.ts";
import { addBlock } from "../../../engine/meshing/block/mod.ts";
import { Model } from "../../../engine/model/model.ts";
import { boundaryFaces, faceOf } from "../../../engine/model/topology.ts";
import { Pool } from "../../../engine/parallel/pool.ts";
import { Assembler } from "../../../engine/system/assembly.ts";
import { Reduction } from "../../../engine/system/constraints/reduction.ts";
import { Dofs } from "../../../engine/system/dofs.ts";
import { elementArrays, ElementCursor } from "../../../engine/system/element_cursor.ts";
import { assertAllClose, assertClose } from "../assert_close.ts";
import { box } from "../models.ts";

const ELASTIC = { E: 7, nu: 0.3 };
const MATERIAL = { name: "m", elastic: ELASTIC, lame: lameOf(ELASTIC), conductivity: 3.7 };
const PROFILE = { shape: "rectangle", width: 0.3, height: 0.5 } as const;

const LAYUP = { layers: [{ material: MATERIAL, thickness: 0.2, angle: 0 }], thickness: 0.2, offset: 0 };
const SECTIONS: { [Kind in ElementKind]: SectionOf<Kind> } = {
  solid: { kind: "solid", material: MATERIAL },
  beam: { kind: "beam", material: MATERIAL, profile: PROFILE, properties: propertiesOf(PROFILE, 0.3), up: [0, 0, 1] },
  shell: { kind: "shell", material: MATERIAL, layup: LAYUP },
  membrane: { kind: "membrane", material: MATERIAL, layup: LAYUP },
  plane: { kind: "plane", material: MATERIAL, theory: "strain", thickness: 0.4 },
};

/** The gradient of the patch's field, a row for each component. A temperature takes the first row. */
const G: Vec3[] = [[0.3, -0.2, 0.5], [0.7, 0.1, -0.4], [-0.6, 0.8, 0.2]];
const LINE = normalize([2, 1, -0.5]);
const timesG = (x: Vec3) => G.map((row) => dot(row, x)) as Vec3;

function stressOfG() {
  const { lambda, mu } = MATERIAL.lame;
  const pressure = lambda * (G[0][0] + G[1][1] + G[2][2]);
  const pairs = [[0, 0], [1, 1], [2, 2], [0, 1], [1, 2], [2, 0]];
  return pairs.map(([i, j]) => mu * (G[i][j] + G[j][i]) + (i === j ? pressure : 0));
}

interface Expected {
  readonly zeroModes: number;
  /** A field of uniform gradient, as the degrees of freedom of a node. */
  patchField(x: Vec3): number[];
  /** The first outputs of every point in that field, and how many outputs a point has. */
  readonly outputs: number[];
  readonly stride: number;
}

/** In z = 0, the gradient that is left of G, with the normal turning as the surface does. */
function onSurface(physics: Physics, { kind, shape }: ElementType): Partial<Expected> {
  if (physics === "heat") return { outputs: scale([G[0][0], G[0][1], 0], -MATERIAL.conductivity) };
  const patchField = (x: Vec3) => [...add(timesG(x), [1, 2, 3]), G[2][1], -G[2][0], (G[1][0] - G[0][1]) / 2];
  const stretch = [G[0][0], G[1][1], 0, (G[0][1] + G[1][0]) / 2, 0, 0];
  const { lambda, mu } = MATERIAL.lame;
  const zeroModes = kind === "shell" ? 6 : 3 + shape.nodeCount;
  if (kind !== "plane") {
    return { zeroModes, patchField, outputs: [...stretch, 0, 0, 0, 0, 0, 0], stride: WALL_STATE.size };
  }
  return {
    zeroModes,
    patchField,
    outputs: stretch.map((part, c) => 2 * mu * part + (c < 3 ? lambda * (G[0][0] + G[1][1]) : 0)),
  };
}

const EXPECTED: Record<Physics, Expected> = {
  structure: {
    zeroModes: 6,
    // The sections of a line turn with it, so that it stretches and does not bend.
    patchField: (x) => [...add(timesG(x), [1, 2, 3]), ...cross(LINE, timesG(LINE))],
    outputs: stressOfG(),
    stride: STATE.size,
  },
  heat: {
    zeroModes: 1,
    patchField: (x) => [20 + dot(G[0], x)],
    outputs: scale(G[0], -MATERIAL.conductivity),
    stride: 3,
  },
};

/** Distorted elements with straight edges, and the nodes that lie inside the patch. */
function patchOf(type: ElementType) {
  const model = new Model();
  const { mesh } = model;
  let inner = [1, 2];
  if (type.shape.dimension === 1) {
    mesh.addNodes([0.4, 1.1, 2.6, 3.1].flatMap((s) => add(scale(LINE, s), [1, -2, 0.5])));
    mesh.addElements(type, [0, 1, 1, 2, 2, 3]);
  } else {
    const isFlat = type.shape.dimension === 2;
    const corners = box([1, -2, 0], [3, -0.3, 1.5]);
    if (isFlat) addPatch(mesh, type, { corners: corners.slice(0, 4), divisions: [2, 2], grading: [1, 1], edges: [] });
    else addBlock(mesh, type, { corners, divisions: [2, 2, 2], grading: [1, 1, 1], edges: [] });
    const rim = [...Array(mesh.nodeCount).keys()].filter((node) =>
      [0, 1].some((i) => corners.some((corner) => Math.abs(corner[i] - mesh.position(node)[i]) < 1e-9))
    );
    const random = seededRandom(type.code);
    mesh.moveNodes(0, (position) => position.map((x, i) => isFlat && i === 2 ? 0 : x + 0.2 * (random() - 0.5)) as Vec3);
    for (let element = 0; element < mesh.elementCount && type.shape.order === 2; element++) {
      for (const edge of type.shape.edges) {
        const [a, b, middle] = edge.nodes.map((local) => mesh.nodesOf(element)[local]);
        mesh.coordinates.set(mesh.centreOf([a, b]), 3 * middle);
      }
    }
    for (let element = 0; element < mesh.elementCount && type.name === "quad9"; element++) {
      const nodes = [...mesh.nodesOf(element)];
      mesh.coordinates.set(mesh.centreOf(nodes.slice(0, 4)), 3 * nodes[8]);
    }
    const outer = new Set(isFlat ? rim : [...boundaryFaces(mesh)].flatMap((face) => faceOf(mesh, face).nodes));
    inner = [...Array(mesh.nodeCount).keys()].filter((node) => !outer.has(node));
  }
  model.assignSection([...mesh.typeCodes.keys()], SECTIONS[type.kind]);
  return { model, inner };
}

const responseOf = (dofs: Dofs, isFinite: boolean) =>
  new Assembler(new Reduction(dofs, []), new Pool(1)).response({ isFinite });

const largest = (values: Float64Array) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

const turnOf = ({ family }: ElementType): Vec3 => family.isPlane ? [0, 0, 2.3] : [1.1, -1.9, 0.7];

const rotationBlocks = ({ blockCount, model }: Dofs) => [...Array(blockCount).keys()].slice(model.mesh.nodeCount);

/** A state of a structure, followed by a rigid rotation about the origin. */
function turned(dofs: Dofs, state: Float64Array, rotation: Vec3) {
  const { mesh } = dofs.model;
  const result = new Float64Array(state.length);
  for (let node = 0; node < mesh.nodeCount; node++) {
    const moved = rotate(quaternionOf(rotation), add(mesh.position(node), vec3At(state, node)));
    result.set(subtract(moved, mesh.position(node)), 3 * node);
  }
  for (const block of rotationBlocks(dofs)) result.set(spun(vec3At(state, block), rotation), 3 * block);
  return result;
}

for (const physics of Object.keys(PHYSICS) as Physics[]) {
  for (const type of ELEMENT_TYPES.filter((type) => formulationOf(type, physics))) {
    const expected = { ...EXPECTED[physics], ...type.shape.dimension === 2 && onSurface(physics, type) };
    const subject = `${type.name} ${type.kind} in ${physics}`;

    Deno.test(`${subject} has just the zero-energy modes of its physics`, () => {
      const cursor = new ElementCursor(elementArrays(new Dofs(patchOf(type).model, physics)));
      const formulation = cursor.moveTo(0);
      const { size } = formulation;
      const stiffness = new Float64Array(size * size);
      formulation.fillMatrix(stiffness, "stiffness");
      const scale = largest(stiffness);
      const { values } = symmetricEigen(stiffness, size);
      equal(values.filter((value) => Math.abs(value) < 1e-12 * scale).length, expected.zeroModes);
      // A lone tri3 shell twists against 1e-8 of its stiffness in shear, by design. Any neighbour stops that.
      const soft = type.name === "tri3" && type.family.hasRotations && physics === "structure" ? 1 : 0;
      equal(values.filter((value) => value > 1e-8 * scale).length, size - expected.zeroModes - soft);
    });

    Deno.test(`${subject} passes the patch test`, async () => {
      const { model, inner } = patchOf(type);
      const dofs = new Dofs(model, physics);
      const { values, force, update } = await responseOf(dofs, false);
      for (let unknown = 0; unknown < dofs.size; unknown++) {
        if (!dofs.takesPart(unknown)) continue;
        const [node, dof] = dofs.locate(unknown);
        values[unknown] = expected.patchField(model.mesh.position(node))[dof];
      }
      ok(update({ withTangent: false }));
      ok(inner.length > 0 && largest(force) > 0.01, "the patch has inner nodes, and is strained");
      force.forEach((value, unknown) => {
        if (inner.includes(dofs.nodeOf(unknown))) assertClose(value, 0, 1e-12, dofs.describe(unknown));
      });
      const cursor = new ElementCursor(elementArrays(dofs));
      for (let element = 0; element < model.mesh.elementCount; element++) {
        const { outputs } = cursor.moveTo(element);
        if (!outputs) continue;
        const atPoints = new Float64Array(
          (outputs.isAtNodes ? type.shape.nodeCount : outputs.rule.length) * expected.stride,
        );
        outputs.fill(atPoints, cursor.valuesOf(values));
        for (let at = 0; at < atPoints.length; at += expected.stride) {
          assertAllClose(atPoints.subarray(at, at + expected.outputs.length), expected.outputs, 1e-11);
        }
      }
    });

    for (
      const isFinite of physics === "structure" && formulationOf(type, physics)!.fillResponse ? [false, true] : [false]
    ) {
      Deno.test(`${subject} has the tangent of its ${isFinite ? "finite" : "small"} response`, async () => {
        const dofs = new Dofs(patchOf(type).model, physics);
        const { values, force, tangent, update } = await responseOf(dofs, isFinite);
        const random = seededRandom(1 + type.code);
        const randomVector = (size: number) => values.map((_, i) => dofs.takesPart(i) ? size * (random() - 0.5) : 0);
        const state = isFinite
          ? turned(dofs, randomVector(type.family.hasAxis ? 0.6 : 0.08), turnOf(type))
          : randomVector(0.04);
        const turning = isFinite ? rotationBlocks(dofs) : [];
        const direction = randomVector(1);
        const forceAt = (step: number, withTangent: boolean) => {
          values.set(state.map((value, i) => value + step * direction[i]));
          for (const block of turning) {
            values.set(spun(vec3At(state, block), scale(vec3At(direction, block), step)), 3 * block);
          }
          ok(update({ withTangent }));
          return force.slice();
        };
        // A central difference errs by about h², and rounding by about ε / h: both are near 1e-10.
        const h = 1e-6;
        const ahead = forceAt(h, true);
        const slope = forceAt(-h, false).map((behind, i) => (ahead[i] - behind) / (2 * h));
        forceAt(0, true);
        const product = new Float64Array(dofs.size);
        multiply(product, tangent, direction);
        // The tangent leaves out the skew part that comes of spins not commuting.
        for (const block of turning) {
          addAt(product, block, cross(vec3At(force, block), vec3At(direction, block)), -1 / 2);
        }
        assertAllClose(product, slope, 1e-7 * largest(slope));
      });
    }

    if (physics !== "structure" || !formulationOf(type, physics)!.fillResponse) continue;

    Deno.test(`${subject} has the linear stiffness as its finite tangent at rest`, async () => {
      const dofs = new Dofs(patchOf(type).model, physics);
      const small = await responseOf(dofs, false);
      const finite = await responseOf(dofs, true);
      ok(small.update({ withTangent: true }) && finite.update({ withTangent: true }));
      assertAllClose(finite.tangent.values, small.tangent.values, 1e-13 * largest(small.tangent.values));
    });

    Deno.test(`${subject} turns its forces with a rigid rotation of any size`, async () => {
      const dofs = new Dofs(patchOf(type).model, physics);
      const { values, force, update } = await responseOf(dofs, true);
      const random = seededRandom(2 + type.code);
      values.set(values.map(() => 0.08 * (random() - 0.5)));
      ok(update({ withTangent: false }));
      const before = force.slice();
      values.set(turned(dofs, values, turnOf(type)));
      ok(update({ withTangent: false }));
      for (let block = 0; block < dofs.blockCount; block++) {
        assertAllClose(
          vec3At(force, block),
          rotate(quaternionOf(turnOf(type)), vec3At(before, block)),
          1e-11 * largest(before),
        );
      }
    });
  }
}
