import { scale, subtract, type Vec3 } from "../../base/vec3.ts";
import { hasRelease, isReleased } from "../../elements/beams/releases.ts";
import { isAxisymmetric } from "../../elements/families.ts";
import type { Model } from "../../model/model.ts";
import { holds } from "../../model/selection.ts";
import { elementOfFace, faceTwins, planeElements, wallElements } from "../../model/topology.ts";
import { wallJoints } from "../../model/wall_joints.ts";
import { beamOf } from "../beams/beam_of.ts";
import type { Dofs } from "../dofs.ts";
import { springRestraints } from "../springs.ts";
import type { Combination } from "./echelon.ts";

/** A piece of the model that can move without strain only as a whole. */
export interface Part {
  /** One of its elements; −1 for a node that no element holds rigidly. */
  readonly element: number;
  readonly node: number;
  elementCount: number;
  readonly min: Vec3;
  readonly max: Vec3;
}

/**
 * The rigid motions of a model's parts. Part p has the unknowns 6p to 6p + 5: its centre's translation, then its rotation
 * times its radius, so that all six move its nodes by a like amount.
 */
export class RigidParts {
  readonly parts: Part[] = [];
  /** Where parts meet: combinations that must vanish for them to stay together. */
  readonly joints: Combination[] = [];
  /** Whether some parts meet at shared nodes. */
  readonly hasHinges: boolean;
  /** Per block of unknowns, the first part that has it, or −1. */
  readonly #owner: Int32Array;

  constructor(readonly dofs: Dofs) {
    const { mesh, releases } = dofs.model;
    this.#owner = new Int32Array(dofs.blockCount).fill(-1);
    const roots = rigidGroups(dofs);
    const partOfRoot = new Map<number, number>();
    const shared = new Map<string, [number, number]>();
    for (let element = 0; element < mesh.elementCount; element++) {
      if (!partOfRoot.has(roots[element])) {
        partOfRoot.set(roots[element], this.#addPart(element, mesh.nodesOf(element)[0]));
      }
      const part = partOfRoot.get(roots[element])!;
      const blocks = heldBlocks(dofs, element);
      this.parts[part].elementCount++;
      if (releases.has(element)) {
        for (const node of mesh.nodesOf(element)) this.#enclose(part, node);
      }
      for (let k = 0; k < blocks.length; k++) {
        const owner = this.#owner[blocks[k]];
        if (owner === part) continue;
        this.#enclose(part, dofs.nodeOfBlock(blocks[k]));
        if (owner < 0) this.#owner[blocks[k]] = part;
        else shared.set(`${blocks[k]} ${part}`, [blocks[k], part]);
      }
    }
    this.hasHinges = [...shared.values()].some(([block]) =>
      !dofs.cuts.some(({ nodes }) => holds(nodes, dofs.nodeOfBlock(block)))
    );
    this.#addCuts();
    dofs.attached.forEach((attached, node) => {
      const rotations = dofs.blockOf(node, "rotation");
      if (!attached || this.#owner[rotations < 0 ? node : rotations] >= 0) return;
      const part = this.#addPart(-1, node);
      if (rotations >= 0) this.#owner[rotations] = part;
      else for (const dof of [3, 4, 5]) this.joints.push({ unknowns: [6 * part + dof], factors: [1] });
      if (this.#owner[node] < 0) this.#owner[node] = part;
      else shared.set(`${node} ${part}`, [node, part]);
    });
    for (const element of releases.keys()) this.#joinReleasedEnds(element, partOfRoot.get(roots[element])!);
    for (const [block, part] of shared.values()) {
      for (let unknown = 3 * block; unknown < 3 * block + 3; unknown++) {
        this.joints.push(joined([this.#motion(unknown, this.#owner[block], 1), this.#motion(unknown, part, -1)]));
      }
    }
    for (const restraint of [...springRestraints(dofs), ...ringRestraints(dofs)]) {
      this.joints.push(this.motionOf(restraint));
    }
  }

  /** A bolt's shortening is a part that can only slide. So is a node of a cut whose elements all lie beyond it, in any direction. */
  #addCuts(): void {
    const addBlock = (block: number, freedoms: number): void => {
      const part = this.#owner[block] = this.#addPart(-1, this.dofs.nodeOfBlock(block));
      for (let dof = freedoms; dof < 6; dof++) this.joints.push({ unknowns: [6 * part + dof], factors: [1] });
    };
    for (const { nodes, firstTwin, shortening } of this.dofs.cuts) {
      addBlock(shortening / 3, 1);
      for (const block of nodes.flatMap((node, k) => [node, firstTwin + k])) {
        if (this.#owner[block] < 0) addBlock(block, 3);
      }
    }
  }

  /** A released end follows its node in the directions that are not released. */
  #joinReleasedEnds(element: number, part: number): void {
    const { model } = this.dofs;
    const { axes, released } = beamOf(model, element);
    model.mesh.nodesOf(element).forEach((_, end) => {
      for (let dof = 0; dof < 6 && hasRelease(released, end); dof++) {
        const first = 3 * this.dofs.blocksOf(element)[2 * end + (dof < 3 ? 0 : 1)];
        const owner = this.#owner[(first / 3) | 0];
        if (isReleased(released, end, dof) || owner === part) continue;
        this.joints.push(joined(axes[dof % 3].flatMap((factor, i) => [
          this.#motion(first + i, owner, factor),
          this.#motion(first + i, part, -factor),
        ])));
      }
    });
  }

  /** The first part that has a block of unknowns, or −1. */
  ownerOf(block: number): number {
    return this.#owner[block];
  }

  centreOf(part: number): Vec3 {
    const { min, max } = this.parts[part];
    return [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2];
  }

  radiusOf(part: number): number {
    const { min, max } = this.parts[part];
    const [first] = this.parts;
    return Math.max(...subtract(max, min)) / 2 || Math.max(...subtract(first.max, first.min)) / 2 || 1;
  }

  /** A combination of degrees of freedom, in terms of the parts' motions. */
  motionOf({ unknowns, factors }: Combination): Combination {
    return joined(unknowns.flatMap((unknown, k) => {
      const part = this.#owner[(unknown / 3) | 0];
      return part < 0 ? [] : this.#motion(unknown, part, factors[k]);
    }));
  }

  /** u = v + ω × (x − centre) */
  #motion(unknown: number, part: number, factor: number): Combination {
    const [node, dof] = this.dofs.locate(unknown);
    const radius = this.radiusOf(part);
    const first = 6 * part;
    if (dof >= 3) return { unknowns: [first + dof], factors: [factor / radius] };
    const arm = scale(subtract(this.dofs.model.mesh.position(node), this.centreOf(part)), factor / radius);
    const j = (dof + 1) % 3;
    const k = (dof + 2) % 3;
    return { unknowns: [first + dof, first + 3 + j, first + 3 + k], factors: [factor, arm[k], -arm[j]] };
  }

  #addPart(element: number, node: number): number {
    const { mesh } = this.dofs.model;
    return this.parts.push({ element, node, elementCount: 0, min: mesh.position(node), max: mesh.position(node) }) - 1;
  }

  #enclose(part: number, node: number): void {
    const { min, max } = this.parts[part];
    const x = this.dofs.model.mesh.coordinates;
    for (let i = 0; i < 3; i++) {
      min[i] = Math.min(min[i], x[3 * node + i]);
      max[i] = Math.max(max[i], x[3 * node + i]);
    }
  }
}

function joined(terms: Combination[]): Combination {
  return { unknowns: terms.flatMap((term) => term.unknowns), factors: terms.flatMap((term) => term.factors) };
}

/** Any radial motion strains a ring. */
function ringRestraints({ model: { mesh, sections } }: Dofs): Combination[] {
  return mesh.derived(planeElements).filter((element) => isAxisymmetric(sections[element]))
    .flatMap((element) =>
      [...mesh.nodesOf(element).subarray(0, 3)].map((node) => ({ unknowns: [3 * node], factors: [1] }))
    );
}

/** The nodes at which a beam has no release. */
function heldEnds({ mesh, releases }: Model, beam: number): number[] {
  return [...mesh.nodesOf(beam)].filter((_, end) => !hasRelease(releases.get(beam) ?? 0, end));
}

/** The blocks that move wholly with an element. */
function heldBlocks(dofs: Dofs, element: number): ArrayLike<number> {
  if (!dofs.model.releases.has(element)) return dofs.blocksOf(element);
  const held = heldEnds(dofs.model, element);
  return dofs.blocksOf(element).filter((block) => held.includes(dofs.nodeOfBlock(block)));
}

/** Per element, one that stands for all those rigidly joined to it: solids by a face, beams and shells by a node. */
function rigidGroups(dofs: Dofs): Int32Array {
  const { mesh } = dofs.model;
  const parent = new Int32Array(mesh.elementCount).map((_, element) => element);
  const find = (element: number): number => {
    for (; parent[element] !== element; element = parent[element]) parent[element] = parent[parent[element]];
    return element;
  };
  const unite = (a: number, b: number): void => void (parent[Math.max(find(a), find(b))] = Math.min(find(a), find(b)));
  const isCut = new Set(dofs.cuts.flatMap(({ bolt }) => bolt.faces));
  mesh.derived(faceTwins).forEach((twin, face) =>
    twin > face && !isCut.has(face) && !isCut.has(twin) && unite(elementOfFace(face), elementOfFace(twin))
  );
  // Membranes count as stiff, and the solver's pivots are left to find the ways in which they can fold.
  const walls = mesh.derived(wallElements).some((wall) => !mesh.typeOf(wall).family.hasRotations)
    ? mesh.derived(wallJoints)
    : [];
  for (const { elements } of walls) unite(...elements);
  const beamAt = new Map<number, number>();
  for (let element = 0; element < mesh.elementCount; element++) {
    if (!mesh.typeOf(element).family.hasRotations) continue;
    for (const node of heldEnds(dofs.model, element).filter((node) => dofs.blocksOf(element).includes(node))) {
      unite(element, beamAt.get(node) ?? element);
      beamAt.set(node, element);
    }
  }
  return parent.map((_, element) => find(element));
}
