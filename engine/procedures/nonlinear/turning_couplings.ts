// Couplings that turn with their reference nodes. A kinematic one keeps y = R r, for each node's place y from the reference
// node, its place r at rest and the node's rotation R. A distributing one meets its linear rows with Rᵀ y − r in place of the
// displacements, which makes R the rotation that fits the nodes best.
import { memoized } from "../../base/memo.ts";
import { compose, type Quaternion, quaternionOf, rotate, rotationOf } from "../../base/rotation.ts";
import { add, AXES, cross, dot, scale, subtract, type Vec3, vec3At } from "../../base/vec3.ts";
import type { Constraint, Coupling } from "../../model/conditions.ts";
import { isCoupling } from "../../model/constraint_kinds.ts";
import { turnedCutRows } from "../../system/bolts/turning.ts";
import { fitRigidMotion } from "../../system/constraints/couplings/rigid_fit.ts";
import { isOnAxis } from "../../system/constraints/plane_rows.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { ConstraintRow } from "../../system/constraints/row.ts";
import { turnedTieRows, turnsInTie } from "../../system/constraints/ties/turning.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { LocalMatrix } from "../../system/term.ts";

/** Past this many nodes, the stiffness that a distributing coupling gains by its forces stays out of the matrix. */
const WIDE_NODES = 100;

/** A row at some state, and how far that state is from meeting it. */
interface TurnedRow {
  readonly row: ConstraintRow;
  readonly gap: number;
}

function isWide({ coupling, nodes }: Coupling): boolean {
  return coupling === "distributing" && nodes.length > WIDE_NODES;
}

export class TurningCouplings {
  readonly #fitOf = memoized(({ nodes, faces, reference }: Coupling) => {
    const { mesh } = this.dofs.model;
    return fitRigidMotion(mesh, nodes, faces, mesh.position(reference));
  });

  /** The coupling of a row, if it turns. One on the axis of a ring cannot. */
  readonly #couplingOf: (row: ConstraintRow) => Coupling | undefined;

  private constructor(private readonly dofs: Dofs, private readonly atRest: readonly ConstraintRow[]) {
    const turns = memoized((constraint: Constraint) =>
      isCoupling(constraint) && !isOnAxis(dofs.model.mesh, constraint)
    );
    this.#couplingOf = ({ source, isJoint }) =>
      isJoint && turns(source as Constraint) ? source as Constraint & Coupling : undefined;
  }

  /** It is undefined where none of the rows is a coupling's, a bolt's or that of a tie with arms. */
  static among(dofs: Dofs, rows: readonly ConstraintRow[]): TurningCouplings | undefined {
    const couplings = new TurningCouplings(dofs, rows);
    return rows.some((row) => couplings.#couplingOf(row) || turnsInTie(row)) || dofs.cuts.length > 0
      ? couplings
      : undefined;
  }

  /** The groups of slots that `matrices` may join. */
  couples(): number[][] {
    return [...new Set(this.atRest.flatMap((row) => this.#couplingOf(row) ?? []))].filter((coupling) =>
      !isWide(coupling)
    )
      .flatMap((coupling) =>
        coupling.coupling === "kinematic"
          ? [[this.#spinOf(coupling)]]
          : coupling.nodes.map((node) => this.#slotsOf(coupling, node))
      );
  }

  /** All the rows at a state, and the change in the value of each that would bring the state back to them. */
  rowsAt(values: Float64Array): { rows: ConstraintRow[]; gaps: Float64Array } {
    const turnOf = memoized((coupling: Coupling) => quaternionOf(vec3At(values, this.#spinOf(coupling))));
    const ofCut = turnedCutRows(this.dofs, values);
    const ofTie = turnedTieRows(this.dofs, values);
    const turned = this.atRest.map((row): TurnedRow => {
      const coupling = this.#couplingOf(row);
      if (!coupling) return ofCut(row) ?? ofTie(row) ?? { row, gap: 0 };
      return (coupling.coupling === "kinematic" ? this.#rigidRow : this.#fittedRow).call(
        this,
        row,
        coupling,
        turnOf(coupling),
        values,
      );
    });
    return { rows: turned.map(({ row }) => row), gaps: Float64Array.from(turned, ({ gap }) => -gap) };
  }

  /**
   * The stiffness that the couplings gain by their forces, which follow from the imbalance of a state. Those of wide
   * couplings come apart, since they would fill the matrix.
   */
  matrices(
    reduction: Reduction,
    imbalance: Float64Array,
    values: Float64Array,
  ): Record<"narrow" | "wide", LocalMatrix[]> {
    const multipliers = reduction.rowForces(imbalance);
    const forcesOf = new Map<Coupling, Map<number, Float64Array>>();
    reduction.rows.forEach((row, i) => {
      const coupling = this.#couplingOf(row);
      if (!coupling) return;
      const forces = forcesOf.get(coupling) ?? forcesOf.set(coupling, new Map()).get(coupling)!;
      row.unknowns.forEach((unknown, k) => {
        const [node, dof] = this.dofs.locate(unknown);
        if (dof >= 3 || node === coupling.reference) return;
        (forces.get(node) ?? forces.set(node, new Float64Array(3)).get(node)!)[dof] += multipliers[i] * row.factors[k];
      });
    });
    const found = { narrow: [] as LocalMatrix[], wide: [] as LocalMatrix[] };
    for (const [coupling, forces] of forcesOf) {
      const list = found[isWide(coupling) ? "wide" : "narrow"];
      const isRigid = coupling.coupling === "kinematic";
      const turning = new Float64Array(9);
      for (const [node, own] of forces) {
        const force = vec3At(own, 0);
        const arm = add(this.#armAtRest(coupling, node), this.#motionOf(coupling, node, values));
        for (let k = 0; k < 9; k++) {
          const i = k / 3 | 0;
          const j = k % 3;
          turning[k] += (isRigid ? 1 : -1) *
            ((force[i] * arm[j] + arm[i] * force[j]) / 2 - (i === j ? dot(force, arm) : 0));
        }
        if (!isRigid) list.push({ slots: this.#slotsOf(coupling, node), matrix: swingOf(force) });
      }
      list.push({ slots: [this.#spinOf(coupling)], matrix: turning });
    }
    return found;
  }

  #spinOf({ reference }: Coupling): number {
    return this.dofs.blockOf(reference, "rotation");
  }

  #slotsOf(coupling: Coupling, node: number): number[] {
    return [this.#spinOf(coupling), coupling.reference, node];
  }

  #armAtRest({ reference }: Coupling, node: number): Vec3 {
    const { mesh } = this.dofs.model;
    return subtract(mesh.position(node), mesh.position(reference));
  }

  #motionOf({ reference }: Coupling, node: number, values: Float64Array): Vec3 {
    return subtract(vec3At(values, node), vec3At(values, reference));
  }

  /** The spins of a node and of its reference node stay equal, so only the rows of translations turn. */
  #rigidRow(row: ConstraintRow, coupling: Coupling, turn: Quaternion, values: Float64Array): TurnedRow {
    const [node, dof] = this.dofs.locate(row.unknowns[0]);
    if (dof >= 3) return { row, gap: 0 };
    const arm = this.#armAtRest(coupling, node);
    const swing = changeBy(turn, arm);
    const terms = new Terms();
    terms.add(node, AXES[dof]);
    terms.add(coupling.reference, scale(AXES[dof], -1));
    terms.add(this.#spinOf(coupling), cross(AXES[dof], add(arm, swing)));
    return {
      row: { ...row, ...terms.from(row.unknowns[0]) },
      gap: this.#motionOf(coupling, node, values)[dof] - swing[dof],
    };
  }

  /** The three rows of translation, and those of rotation, are combined so that each stays along its global axis. */
  #fittedRow(row: ConstraintRow, coupling: Coupling, turn: Quaternion, values: Float64Array): TurnedRow {
    const { dofs } = this;
    const [, dof] = dofs.locate(row.unknowns[0]);
    const back = { ...turn, vector: scale(turn.vector, -1) };
    const shares = rotate(back, AXES[dof % 3]);
    const fit = this.#fitOf(coupling).slice(dof - dof % 3);
    const factorsOn = (block: number): Vec3 =>
      rotate(turn, shares.reduce<Vec3>((sum, share, i) => add(sum, scale(vec3At(fit[i], block), -share)), [0, 0, 0]));
    const terms = new Terms();
    let onTurn: Vec3 = [0, 0, 0];
    let gap = 0;
    coupling.nodes.forEach((node, k) => {
      const factors = factorsOn(2 * k);
      const onSpin = factorsOn(2 * k + 1);
      const arm = this.#armAtRest(coupling, node);
      const motion = this.#motionOf(coupling, node, values);
      terms.add(node, factors);
      onTurn = add(onTurn, subtract(cross(factors, add(arm, motion)), onSpin));
      gap += dot(factors, subtract(motion, changeBy(turn, arm)));
      if (dot(onSpin, onSpin) === 0) return;
      const block = dofs.blockOf(node, "rotation");
      terms.add(block, onSpin);
      gap += dot(onSpin, rotationOf(compose(quaternionOf(vec3At(values, block)), back)));
    });
    if (dof < 3) terms.add(coupling.reference, AXES[dof]);
    terms.add(this.#spinOf(coupling), onTurn);
    return { row: { ...row, ...terms.from(row.unknowns[0]) }, gap };
  }
}

/** What the couplings put on the nodes, from the imbalance of a state. */
export function jointForces(reduction: Reduction, imbalance: Float64Array): Float64Array {
  const forces = new Float64Array(imbalance.length);
  reduction.rowForces(imbalance).forEach((force, i) => {
    const { unknowns, factors, isJoint } = reduction.rows[i];
    if (isJoint) unknowns.forEach((unknown, k) => forces[unknown] += factors[k] * force);
  });
  return forces;
}

/** The factors of a row, by unknown. */
class Terms extends Map<number, number> {
  add(block: number, factors: Vec3): void {
    factors.forEach((factor, i) => factor !== 0 && this.set(3 * block + i, factor));
  }

  from(first: number): Pick<ConstraintRow, "unknowns" | "factors"> {
    const unknowns = [first, ...this.keys().filter((unknown) => unknown !== first)];
    return { unknowns, factors: unknowns.map((unknown) => this.get(unknown) ?? 0) };
  }
}

/** R v − v, with the digits of a small turn. */
function changeBy({ scalar, vector }: Quaternion, v: Vec3): Vec3 {
  const twice = scale(cross(vector, v), 2);
  return add(scale(twice, scalar), cross(vector, twice));
}

/** The matrix of −2 (θ × f) · (u − u₀), over a spin θ, the reference node's motion u₀ and a node's motion u. */
function swingOf(force: Vec3): Float64Array {
  const matrix = new Float64Array(81);
  AXES.forEach((axis, i) =>
    cross(axis, force).forEach((part, j) => {
      matrix[9 * i + 3 + j] = matrix[9 * (3 + j) + i] = part;
      matrix[9 * i + 6 + j] = matrix[9 * (6 + j) + i] = -part;
    })
  );
  return matrix;
}
