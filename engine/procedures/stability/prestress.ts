// The stiffness that a model gains or loses by the loads of a static step: by its stress, by spinning, and by pressures
// that turn with their faces.
import { square } from "../../base/math.ts";
import type { Vec3 } from "../../base/vec3.ts";
import {
  geometricStiffness,
  rotationSoftening,
  spinStiffness,
  translationSoftening,
} from "../../elements/beams/geometric.ts";
import { MAX_ELEMENT_NODES } from "../../elements/types.ts";
import type { BlockMatrix } from "../../linalg/block_matrix.ts";
import { amplitudeAt } from "../../model/amplitude.ts";
import { actingIn, type Load } from "../../model/conditions.ts";
import { placesOf, spinOf } from "../../model/load_kinds.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import type { Assembler } from "../../system/assembly.ts";
import { beamElements, beamOf, nodalMotion } from "../../system/beams/beam_of.ts";
import { CouplingTerms } from "../../system/constraints/couplings/arms.ts";
import type { Dofs } from "../../system/dofs.ts";
import { elementArrays, ElementCursor, fillGeometric } from "../../system/element_cursor.ts";
import { addProduct } from "../../system/element_forces.ts";
import type { FollowerTerm } from "../../system/loads/kind.ts";
import { loadKindOf } from "../../system/loads/kinds.ts";
import { softeningOf } from "../../system/loads/spin_term.ts";
import { springGeometricMatrices } from "../../system/springs.ts";
import type { LocalMatrix } from "../../system/term.ts";
import type { Solution } from "../solution.ts";

export class Prestress {
  /** The pressures of the step. Whether they count is the caller's choice. */
  readonly pressures: FollowerTerm[];
  readonly #dofs: Dofs;
  readonly #displacement: Float64Array;
  readonly #arms: LocalMatrix[];
  readonly #loads: Load[];

  constructor(private readonly solution: Solution) {
    const { dofs, step, frames: [frame], balance } = solution;
    this.#dofs = dofs;
    this.#displacement = frame.unknowns!;
    this.#arms = new CouplingTerms(balance!.reduction, balance!.imbalance).matrices();
    this.#loads = actingIn(dofs.model.loads, step);
    this.pressures = this.#loads.flatMap((load) => {
      const term = loadKindOf(load).followerTerm?.(dofs, load);
      term?.setLevels([{ time: STATIC_TIME, factor: amplitudeAt(load.amplitude, STATIC_TIME) }]);
      return term ?? [];
    });
  }

  /** The groups of slots that it joins and no element or spring does. */
  couples(): ArrayLike<number>[] {
    return [...this.#arms, ...this.#spunMasses()].map(({ slots }) => slots);
  }

  assemble(assembler: Assembler, withPressures: boolean): Promise<BlockMatrix> {
    return assembler.assembleGeometric(this.#dofs, this.#displacement, this.#further(withPressures));
  }

  /** Adds its matrix times each vector to a force, on all the unknowns. */
  addProducts(forces: Float64Array[], vectors: readonly Float64Array[], withPressures: boolean): void {
    for (const matrices of [this.#ofElements(), this.#further(withPressures)]) {
      for (const local of matrices) vectors.forEach((vector, k) => addProduct(forces[k], this.#dofs, local, vector));
    }
  }

  *#ofElements(): Iterable<LocalMatrix> {
    const cursor = new ElementCursor(elementArrays(this.#dofs));
    const matrix = new Float64Array(square(3 * MAX_ELEMENT_NODES));
    for (let element = 0; element < this.#dofs.model.mesh.elementCount; element++) {
      fillGeometric(matrix, cursor.moveTo(element), cursor.valuesOf(this.#displacement));
      yield { slots: this.#dofs.slotsOf(element), matrix };
    }
  }

  *#further(withPressures: boolean): Iterable<LocalMatrix> {
    const dofs = this.#dofs;
    const { model } = dofs;
    for (const element of model.mesh.derived(beamElements)) {
      const beam = beamOf(model, element);
      const load = this.solution.balance!.beamLoads(element, beam);
      yield {
        slots: dofs.slotsOf(element),
        matrix: geometricStiffness(beam, nodalMotion(dofs, element, this.#displacement), load),
      };
    }
    yield* this.#arms;
    yield* springGeometricMatrices(dofs, this.#displacement);
    yield* this.#spunMasses();
    for (const { load, spin, factor } of this.#spins()) {
      for (const element of placesOf(load) ?? model.mesh.typeCodes.keys()) {
        yield spunElement(dofs, element, spin, factor);
      }
    }
    for (const term of withPressures ? this.pressures : []) yield* term.responses!(new Float64Array(dofs.size));
  }

  #spins(): { load: Load; spin: Vec3; factor: number }[] {
    return this.#loads.filter(spinOf).map((load) => ({
      load,
      spin: spinOf(load)!,
      factor: amplitudeAt(load.amplitude, STATIC_TIME),
    }));
  }

  #spunMasses(): LocalMatrix[] {
    const dofs = this.#dofs;
    return this.#spins().filter(({ load }) => !placesOf(load)).flatMap(({ spin, factor }) =>
      dofs.model.pointMasses.flatMap(({ node, mass, inertia }) => [
        { slots: [node], matrix: translationSoftening(spin).map((entry) => factor * mass * entry) },
        ...inertia
          ? [{
            slots: [dofs.blockOf(node, "rotation")],
            matrix: rotationSoftening(spin, inertia).map((entry) => factor * entry),
          }]
          : [],
      ])
    );
  }
}

function spunElement(dofs: Dofs, element: number, spin: Vec3, factor: number): LocalMatrix {
  const { model, model: { mesh } } = dofs;
  if (mesh.typeOf(element).family.hasAxis) {
    return {
      slots: dofs.slotsOf(element),
      matrix: spinStiffness(beamOf(model, element), spin).map((entry) => factor * entry),
    };
  }
  return softeningOf(mesh, element, spin, factor);
}
