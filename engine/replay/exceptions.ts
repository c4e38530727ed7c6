// The commands that cannot be replayed by the behaviours of their parameters alone: those that read or write files, and
// those that speak of the global axes.
import { constantField, type VectorField } from "../base/field.ts";
import { AXES, scale, type Vec3 } from "../base/vec3.ts";
import type { Context, Output } from "../commands/command.ts";
import { type Moment, viewOf } from "../commands/moment.ts";
import type { KernelBody } from "../geometry/body.ts";
import { transformBody } from "../geometry/parts/assembly.ts";
import { placementAlong } from "../geometry/placement.ts";
import type { Constraint, PrescribedValue } from "../model/conditions.ts";
import { sideOf } from "../model/parts.ts";
import { Registry } from "../model/registry.ts";
import { select, type Selector } from "../model/selectors.ts";
import type { Raw } from "../results/fields.ts";
import { findQuantity, QUANTITIES } from "../results/quantities.ts";
import { inGlobalAxes } from "./fields.ts";
import type { Transformation } from "./transformation.ts";

/** Says why a variation cannot be applied to a model. */
export class Obstacle extends Error {
  /** `isAlongAxes` is true where only a rotation to slanted axes is in the way. */
  constructor(reason: string, readonly isAlongAxes = false) {
    super(reason);
  }
}

const ORIGIN: Vec3 = [0, 0, 0];

type ReadParams = Record<string, unknown>;

/** One command of a replica, about to run. */
export interface Call {
  readonly context: Context;
  readonly transformation: Transformation;
  /** Its parameters, for the transformed model. */
  restated(): ReadParams;
  asWritten(): ReadParams;
  run(params: ReadParams, context?: Context): Promise<Output>;
}

export interface Exception {
  /** The parameters that it takes care of, by their paths. */
  readonly handles: readonly string[];
  /** Its nodes are made where the original's were, and then transformed. */
  readonly placesNodes?: boolean;
  /** It meshes a body, and so gives another mesh for a body that lies differently. */
  readonly meshesBody?: boolean;
  /** It does not run. The replica reads the original's files instead, and so transforms what they hold only once. */
  readonly writesFile?: boolean;
  run?(call: Call): Promise<Output>;
}

/** A body is made as written, and then transformed. */
async function placeBody({ context, transformation, asWritten, run }: Call): Promise<Output> {
  const params = asWritten();
  const made = new Registry<KernelBody>("body");
  const output = await run(params, { ...context, bodies: made });
  const [x, y, z] = transformation.axes.map((axis) => scale(axis, transformation.length));
  const body = transformBody({ origin: transformation.offset, x, y, z }, made.values()[0]);
  context.bodies.define(params.name as string, body);
  return output;
}

/** The default plane of a profile is that of the global axes. */
function sweep({ transformation, asWritten, restated, run }: Call): Promise<Output> {
  const { base = ORIGIN, axis = AXES[2], xAxis } = asWritten() as Record<string, Vec3 | undefined>;
  const { x, z } = placementAlong(base, axis, xAxis);
  const plane = { base: transformation.place(base), axis: transformation.turn(z), xAxis: transformation.turn(x) };
  return run({ ...restated(), ...plane });
}

/** Runs the command, and then changes the constraint that it added. */
function amending<K extends Constraint["kind"]>(
  amend: (constraint: Constraint & { kind: K }, transformation: Transformation) => Partial<Constraint>,
): Exception["run"] {
  return async ({ context, transformation, restated, run }) => {
    const output = await run(restated());
    const added = context.model.constraints.at(-1) as Constraint & { kind: K };
    Object.assign(added, amend(added, transformation));
    return output;
  };
}

/** A whole vector stays on the global axes, as a user would give it. Part of one is held along the turned axes. */
const prescribeTurned = amending<"prescribed">(({ values, axes: own }, { turns, axes }) => {
  if (!turns || own) return {};
  const prescribed = [0, 3].flatMap((first): PrescribedValue[] => {
    const own = values.filter(({ dof }) => dof >= first && dof < first + 3);
    const fields = axes.map((_, k) => own.find(({ dof }) => dof === first + k)?.value);
    // A static step lets other supports overrule a motion in time, axis by axis.
    if (fields.some((field) => !field || field.usesTime)) {
      return own.map((held) => ({ ...held, axis: axes[held.dof - first] }));
    }
    return inGlobalAxes(fields.map((field) => field ?? constantField(0)), axes)
      .map((value, i) => ({ dof: first + i, value }));
  });
  return { values: prescribed };
});

/** The equation is multiplied by the factor on lengths, which leaves the factors of translations as they are. */
const equateTurned = amending<"equations">(({ equations, value }, { axes, length }) => ({
  value: length * value,
  equations: equations.map((terms) =>
    terms.flatMap(({ node, dof, factor }) =>
      axes[dof % 3].map((share, i) => ({
        node,
        dof: dof - dof % 3 + i,
        factor: share * factor * (dof < 3 ? 1 : length),
      }))
    ).filter(({ factor }) => factor !== 0)
  ),
}));

async function startMoving({ context: { model }, transformation, restated, run }: Call): Promise<Output> {
  const output = await run(restated());
  const [added, ...earlier] = model.initialVelocities.toReversed();
  const nodes = new Set(added.nodes);
  const sharesStep = ({ steps = "all" }: typeof added): boolean =>
    steps === "all" || !Array.isArray(added.steps) || added.steps.some((step) => steps.includes(step));
  if (transformation.slants && earlier.some((other) => sharesStep(other) && other.nodes.some((n) => nodes.has(n)))) {
    throw new Obstacle("two initial velocities share nodes, which they may do only axis by axis", true);
  }
  return output;
}

/** Turns a vector or a tensor. */
function turned(transformation: Transformation, value: number[]): number[] {
  return value.length === 3 ? transformation.turn(value) : transformation.turnTensor(value);
}

/** Reads a component, such as "sxx", along the turned axes. */
function alongTurnedAxes(component: string, transformation: Transformation): (raw: Raw) => number {
  const back = transformation.inverse();
  const [whole, index] = QUANTITIES[component].componentOf!;
  return (raw) => turned(back, QUANTITIES[whole].value(raw) as number[])[index];
}

function isTurnedComponent(field: unknown, { turns }: Transformation): boolean {
  return turns && findQuantity(field)?.componentOf !== undefined;
}

async function recordTurned({ context, transformation, restated, run }: Call): Promise<Output> {
  const output = await run(restated());
  for (const record of context.model.steps.values().at(-1)!.records ?? []) {
    if (isTurnedComponent(record.field, transformation)) record.value = alongTurnedAxes(record.field, transformation);
  }
  return output;
}

async function fieldTurned({ transformation, restated, run }: Call): Promise<Output> {
  const params = restated();
  if (params.axes) {
    const output = await run(params);
    return {
      ...output,
      values: (output.values as unknown[]).map((value) => asIfGlobal(params.field, value, transformation)),
    };
  }
  if (!isTurnedComponent(params.field, transformation)) return await run(params);
  const [whole, index] = QUANTITIES[params.field as string].componentOf!;
  const output = await run({ ...params, field: whole });
  const back = transformation.inverse();
  return { ...output, values: (output.values as number[][]).map((row) => turned(back, row)[index]) };
}

async function extremeTurned({ context, transformation, restated, run }: Call): Promise<Output> {
  const params = restated();
  if (params.axes || !isTurnedComponent(params.field, transformation)) return await run(params);
  const quantity = QUANTITIES[params.field as string];
  const size = alongTurnedAxes(quantity.name, transformation);
  const [view, label] = viewOf(context, params as Moment);
  const selection = params.on === undefined ? undefined : select(context.model, params.on as Selector);
  return {
    ...label,
    ...await view.extremes(
      { ...quantity, size },
      selection?.("nodes"),
      selection && (sideOf(context.model, selection) ?? selection("elements")),
    ),
  };
}

/** A value along the user's own axes does not turn. This turns it, so that the way back leaves it as it was. */
function asIfGlobal(field: unknown, value: unknown, transformation: Transformation): unknown {
  const form = findQuantity(field)?.form;
  return form === "vector" || form === "tensor" ? turned(transformation, value as number[]) : value;
}

async function probeTurned({ transformation, restated, run }: Call): Promise<Output> {
  const params = restated();
  const output = await run(params);
  if (!params.axes) return output;
  const turnedRow = (row: Output): Output =>
    Object.fromEntries(Object.entries(row).map(([key, value]) => [key, asIfGlobal(key, value, transformation)]));
  return { ...output, nodes: (output.nodes as Output[]).map(turnedRow) };
}

/** The components of a load in its own axes do not turn, so their turning is taken back. */
function loadTurned({ transformation, restated, run }: Call): Promise<Output> {
  const params = restated();
  if (!params.axes) return run(params);
  const back = transformation.inverse();
  const { force, moment, value } = params as { force?: Vec3; moment?: Vec3; value?: VectorField };
  return run({
    ...params,
    ...force && { force: back.turn(force) },
    ...moment && { moment: back.turn(moment) },
    ...value && { value: inGlobalAxes(value, back.axes) },
  });
}

/** Three or six constants are along the global axes by default. */
function springTurned({ transformation: { axes, turns }, restated, run }: Call): Promise<Output> {
  const params = restated() as { stiffness: number[]; damping?: number[] };
  const isAlongAxes = params.stiffness.length > 1 || (params.damping?.length ?? 0) > 1;
  return run({ ...turns && isAlongAxes && { axes: { axes } }, ...params });
}

/** The default thickness is one of the model's units of length. */
function planeTurned(call: Call): Promise<Output> {
  const params = call.restated();
  const thickness = params.thickness ?? (params.kind === "axisymmetric" ? undefined : call.transformation.length);
  return orientTurned({ ...call, restated: () => ({ ...params, thickness }) });
}

/** The default axes of a material are the global ones. */
function orientTurned({ transformation: { axes, turns }, restated, run }: Call): Promise<Output> {
  return run({ ...turns && { orientation: { axes } }, ...restated() });
}

export const EXCEPTIONS: Readonly<Record<string, Exception>> = {
  "param.set": { handles: [""] },
  "mesh.import": { handles: ["path", "unit"], placesNodes: true },
  "model.import": { handles: ["path"], placesNodes: true },
  "mesh.tet.generate": { handles: [], placesNodes: true, meshesBody: true },
  "mesh.surface.generate": { handles: [], placesNodes: true, meshesBody: true },
  "design.face": { handles: ["profile", "holes"], run: sweep },
  "design.import": { handles: ["path"], run: placeBody },
  "design.box": { handles: ["min", "max"], run: placeBody },
  "design.extrude": { handles: ["profile", "holes"], run: sweep },
  "design.revolve": { handles: ["profile", "holes"], run: sweep },
  // The moduli are in the material's axes, which its section turns.
  "material.define": { handles: ["elastic/matrix"] },
  "section.solid": { handles: [], run: orientTurned },
  "section.shell": { handles: [], run: orientTurned },
  "section.membrane": { handles: [], run: orientTurned },
  "section.plane": { handles: [], run: planeTurned },
  "spring.define": { handles: [], run: springTurned },
  "load.nodal": { handles: [], run: loadTurned },
  "load.traction": { handles: [], run: loadTurned },
  "load.line": { handles: [], run: loadTurned },
  "load.body": { handles: [], run: loadTurned },
  "solve.probe": { handles: [], run: probeTurned },
  "constraint.fix": { handles: ["dofs"], run: prescribeTurned },
  "constraint.displacement": { handles: ["ux", "uy", "uz", "rx", "ry", "rz"], run: prescribeTurned },
  "constraint.equation": { handles: ["terms/*/dof", "terms/*/factor", "value"], run: equateTurned },
  "initial.velocity": { handles: [], run: startMoving },
  "step.explicit": { handles: ["record/*/field"], run: recordTurned },
  "step.nonlinear": { handles: ["record/*/field"], run: recordTurned },
  "step.heat": { handles: ["record/*/field"], run: recordTurned },
  "solve.field": { handles: ["field"], run: fieldTurned },
  "solve.extreme": { handles: ["field"], run: extremeTurned },
  "result.export": { handles: [""], writesFile: true },
  "model.export": { handles: [""], writesFile: true },
};
