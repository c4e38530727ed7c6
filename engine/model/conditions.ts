// Steps, and the constraints and loads that act in them, as plain data.
import type { Origin } from "../base/errors.ts";
import type { Field, VectorField } from "../base/field.ts";
import { quote } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { Orientation } from "../materials/orientation.ts";
import type { Amplitude } from "./amplitude.ts";
import type { ExplicitStep, RecordRequest } from "./explicit_step.ts";
import type { FixedTemperature, HeatLoadData } from "./heat_conditions.ts";
import type { NonlinearStep } from "./nonlinear_step.ts";
import { formOf } from "./step_form.ts";
import type { Tie } from "./tie.ts";

export { type Amplitude, amplitudeAt } from "./amplitude.ts";
export { DOF_NAMES } from "../elements/physics.ts";

/** What any step may have. Code outside a procedure reads these members without asking for the step's kind. */
interface StepBase {
  readonly name: string;
  /** The names of the steps whose solutions this one starts from or reads. */
  readonly needs?: readonly string[];
  /** The time at which the step ends, if its axis is time. */
  readonly duration?: number;
  /** The number of equal intervals of that time. A frame is stored at the start, and at the end of each interval. */
  readonly frames?: number;
  /** Under `finite` kinematics, forces balance on the deformed shape. Left out, the kinematics are `small`. */
  readonly kinematics?: "finite" | "small";
  /** What is recorded at every increment. */
  readonly records?: readonly RecordRequest[];
}

export interface StaticStep extends StepBase {
  readonly kind: "static";
  readonly solver?: "auto" | "direct" | "iterative";
}

/** The step that it needs, if any, is the static one whose stress the modes feel. */
export interface ModalStep extends StepBase {
  readonly kind: "modal";
  /** How many of the lowest modes to find. */
  readonly modes: number;
  /** Of those modes, only the ones whose frequencies lie in this range are kept. */
  readonly range?: { min: number; max: number };
}

/** The step that it needs, if any, is the static one whose stress acts too, but is not multiplied. */
export interface BucklingStep extends StepBase {
  readonly kind: "buckling";
  /** How many of the lowest load factors to find. */
  readonly modes: number;
}

/** Conduction. It is steady unless it has a duration. The step that it needs is the one from whose end it starts. */
export interface HeatStep extends StepBase {
  readonly kind: "heat";
  readonly solver?: StaticStep["solver"];
  /** The longest increment. With `isIncrementFixed` no estimate of the error shortens it. */
  readonly maxIncrement?: number;
  readonly isIncrementFixed?: boolean;
}

export type Step = HeatStep | StaticStep | ModalStep | (StepBase & ExplicitStep) | NonlinearStep | BucklingStep;
export type StepKind = Step["kind"];

/** A row of the table in step_kinds.ts. */
export type StepForm = ReturnType<typeof formOf<StepKind>>;

/** What every constraint, load, initial value and contact has. */
export interface Condition {
  /** The command that made it, and where that stands. */
  readonly command: string;
  readonly origin: Origin;
  readonly name?: string;
  /** The forms of step that can take it. */
  readonly takenBy: readonly StepForm[];
  /** The steps that the user named; undefined where none was. */
  readonly steps?: readonly string[] | "all";
  readonly amplitude?: Amplitude;
  /** All the fields among its values. */
  readonly fields: readonly Field[];
}

export function actsIn(condition: Condition, step: Step): boolean {
  const { steps = "all", takenBy } = condition;
  return takenBy.includes(formOf(step)) && (steps === "all" || steps.includes(step.name));
}

/** Per list of conditions, the places of those that name each step, and under "all" of those that name none. */
const placesByStep = new WeakMap<
  readonly Condition[],
  { count: number; last: Condition; places: Map<string, number[]> }
>();

/** The conditions of a list that act in a step, in their order. The list is indexed once, however many steps ask. */
export function actingIn<C extends Condition>(conditions: readonly C[], step: Step): C[] {
  let index = placesByStep.get(conditions);
  if (index?.count !== conditions.length || index.last !== conditions.at(-1)) {
    const places = new Map<string, number[]>();
    conditions.forEach(({ steps = "all" }, place) => {
      for (const name of new Set([steps].flat())) places.get(name)?.push(place) ?? places.set(name, [place]);
    });
    index = { count: conditions.length, last: conditions.at(-1)!, places };
    placesByStep.set(conditions, index);
  }
  return [...index.places.get("all") ?? [], ...index.places.get(step.name) ?? []].sort((a, b) => a - b)
    .map((place) => conditions[place]).filter(({ takenBy }) => takenBy.includes(formOf(step)));
}

export function usesTime({ fields }: Pick<Condition, "fields">): boolean {
  return fields.some((field) => field.usesTime);
}

/** As in "constraint.fix (recipe.json:12)", for messages about two conditions at once. */
export function describeCondition({ command, name, origin: { file, line } }: Condition): string {
  const named = name === undefined ? command : `${command} ${quote(name)}`;
  return file !== undefined && line !== undefined ? `${named} (${file}:${line})` : named;
}

export interface PrescribedValue {
  readonly dof: number;
  readonly value: Field;
  /** The unit vector that stands for the axis of `dof` in a model that a replay has turned. */
  readonly axis?: Vec3;
}

/** Degrees of freedom are indices into `DOF_NAMES`. */
export type ConstraintData =
  /** A rotation is prescribed at those of the nodes that have one. With `axes`, the values are along and about those. */
  | { kind: "prescribed"; nodes: readonly number[]; values: PrescribedValue[]; axes?: Orientation }
  | { kind: "symmetry"; nodes: readonly number[]; normal: Vec3 }
  | { kind: "equations"; equations: { node: number; dof: number; factor: number }[][]; value: number }
  | Coupling
  | Tie
  | FixedTemperature;

export interface Coupling {
  readonly kind: "coupling";
  readonly coupling: "kinematic" | "distributing";
  readonly name: string;
  readonly reference: number;
  readonly nodes: readonly number[];
  /** The faces over which a distributing coupling averages; with none, its nodes count equally. */
  readonly faces: readonly number[];
}

/** A bearing load on part of a bore: what its pressure pushes sideways, which a plane of symmetry must take. */
export interface HalfBore {
  readonly force: Vec3;
  readonly sideways: Vec3;
}

/** What a load.force on solids keeps of its moment. */
export interface Couple {
  /** The moment that the load's forces have about their centroid, on the undeformed mesh. */
  readonly couple?: Vec3;
}

export type LoadData =
  /** A force and a moment on each node, six numbers per node. */
  | ({ kind: "nodal"; nodes: readonly number[]; values: Float64Array; half?: HalfBore } & Couple)
  /** A force and a moment at a `fraction` of the way along one beam. */
  | { kind: "point"; elements: readonly number[]; fraction: number; force: Vec3; moment: Vec3 }
  | { kind: "pressure"; faces: readonly number[]; value: Field }
  | ({ kind: "traction"; faces: readonly number[]; value: VectorField } & Couple)
  | ({ kind: "line"; edges: readonly number[]; value: VectorField } & Couple)
  | { kind: "body"; elements: readonly number[]; value: VectorField }
  /**
   * A force per unit mass: on the given elements, or else on everything that has mass. `spin` is the angular velocity
   * of a centrifugal one.
   */
  | { kind: "acceleration"; elements?: readonly number[]; value: VectorField; spin?: Vec3 }
  | { kind: "manufactured"; elements: readonly number[]; displacement: VectorField }
  | HeatLoadData;

export type Constraint = Condition & ConstraintData;
export type Load = Condition & LoadData;
