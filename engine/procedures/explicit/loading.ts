import { UserError } from "../../base/errors.ts";
import { constantField, type Field } from "../../base/field.ts";
import { addAt, type Vec3 } from "../../base/vec3.ts";
import { familyOf } from "../../elements/families.ts";
import { actsIn, type Amplitude, amplitudeAt, type Load } from "../../model/conditions.ts";
import type { ExplicitStep } from "../../model/explicit_step.ts";
import { followsSurface, isForceField, loadTraitsOf, placesOf } from "../../model/load_kinds.ts";
import { meanDensityOf, volumeOf } from "../../model/mass.ts";
import { planeElements } from "../../model/topology.ts";
import { FollowerPressure } from "../../system/loads/follower_pressure.ts";
import { addLoad } from "../../system/loads/mod.ts";
import type { Inertia } from "./inertia.ts";
import { fillNodalVolumes } from "./lumping.ts";
import { surfaceVolumes } from "./surface_forces.ts";

/** A load that changes: it adds `factor` times its forces at a time and a displacement. */
interface Varying {
  readonly load: Load;
  readonly unknowns: Iterable<number>;
  add(f: Float64Array, u: Float64Array, time: number, factor: number): void;
  /** The first row of its amplitude that may still lie ahead. */
  row: number;
}

/** The applied forces of a step, and their work. */
export class Loading {
  readonly #constant: Float64Array;
  readonly #varying: Varying[] = [];
  /**
   * The unknowns at which the forces change. The next two arrays hold their displacements and forces at the last
   * update.
   */
  readonly #unknowns: Int32Array;
  readonly #lastU: Float64Array;
  readonly #lastForces: Float64Array;
  #varyingWork = 0;

  /** It keeps `applied` up to date. `u` is the displacement at the start. */
  constructor(readonly inertia: Inertia, step: ExplicitStep, readonly applied: Float64Array, u: Float64Array) {
    const { dofs } = inertia;
    this.#constant = new Float64Array(dofs.size);
    for (const load of dofs.model.loads.filter((load) => actsIn(load, step))) {
      if (followsSurface(load) && step.kinematics === "finite") this.#varying.push(this.#follower(load));
      else if (load.fields.some((field) => field.usesTime)) this.#varying.push(...this.#formula(load));
      else if (load.amplitude) this.#varying.push(this.#scaled(load));
      else this.#add(this.#constant, load, 0, 1);
    }
    applied.set(this.#constant);
    const changes = new Uint8Array(dofs.size);
    for (const { unknowns } of this.#varying) for (const unknown of unknowns) changes[unknown] = 1;
    this.#unknowns = whereNotZero(changes);
    this.#lastU = Float64Array.from(this.#unknowns, (unknown) => u[unknown]);
    this.#lastForces = new Float64Array(this.#unknowns.length);
  }

  #follower(load: Load & { faces: readonly number[]; value: Field }): Varying {
    const pressure = located(load, () => new FollowerPressure(this.inertia.dofs.model.mesh, load.faces, load.value));
    const unknowns = pressure.nodes.flatMap((node) => [3 * node, 3 * node + 1, 3 * node + 2]);
    return { load, row: 0, unknowns, add: (f, u, time, factor) => pressure.addForces(f, u, time, factor) };
  }

  /**
   * Where no component varies in space, each is a fixed pattern times a function of time. Otherwise the load is
   * integrated anew at each increment.
   */
  #formula(load: Load): Varying[] {
    const { fields } = load;
    if (!fields.every((field) => field.usesTimeOnly || field.constant !== undefined)) {
      const unknowns = this.#constant.keys();
      return [{ load, row: 0, unknowns, add: (f, _, time, factor) => this.#add(f, load, time, factor) }];
    }
    return fields.map((field, component) => {
      const units = fields.map((_, k) => constantField(+(k === component)));
      const pattern = this.#scaled({ ...load, value: isForceField(load) ? units : units[0] } as Load);
      return { ...pattern, add: (f, u, time, factor) => pattern.add(f, u, time, factor * field(0, 0, 0, time)) };
    });
  }

  #scaled(load: Load): Varying {
    const all = new Float64Array(this.#constant.length);
    this.#add(all, load, 0, 1);
    const unknowns = whereNotZero(all);
    const forces = Float64Array.from(unknowns, (unknown) => all[unknown]);
    const add: Varying["add"] = (f, _u, _time, factor) => {
      for (let k = 0; factor !== 0 && k < unknowns.length; k++) f[unknowns[k]] += factor * forces[k];
    };
    return { load, row: 0, unknowns, add };
  }

  /** A uniform force on the volume is lumped as the mass is, so that a body in free fall stays free of stress. */
  #add(f: Float64Array, load: Load, time: number, factor: number): void {
    const { dofs, dofs: { model: { mesh, sections } }, masses } = this.inertia;
    const { actsOn, isPerMass } = loadTraitsOf(load);
    if (actsOn !== "elements" || !isForceField(load) || load.value.some((field) => field.constant === undefined)) {
      return addLoad(f, dofs, load, time, factor);
    }
    const value = load.value.map((field) => factor * field.constant!) as Vec3;
    // This refuses what plane elements cannot carry.
    if (mesh.derived(planeElements).length > 0) addLoad(new Float64Array(dofs.size), dofs, load, time, factor);
    const elements = placesOf(load);
    const volumes = new Float64Array(20);
    for (let node = 0; !elements && node < mesh.nodeCount; node++) addAt(f, node, value, masses[node]);
    for (const element of elements ?? []) {
      const nodes = mesh.nodesOf(element);
      const section = sections[element];
      if (mesh.typeOf(element).family.fillsVolume) {
        fillNodalVolumes(volumes, mesh.typeOf(element), mesh.positionsOf(nodes));
      } else if (familyOf(section).hasAxis) {
        volumes.fill(volumeOf(dofs.model, element) / 2);
      } else volumes.set(surfaceVolumes(dofs.model, element));
      const weight = isPerMass ? meanDensityOf(section) : 1;
      nodes.forEach((node, a) => addAt(f, node, value, weight * volumes[a]));
    }
  }

  /**
   * Sets the forces at `time`, which act from `from` to `to`. An amplitude is averaged over that span, so that a pulse
   * shorter than an increment still gives its whole impulse.
   */
  update(u: Float64Array, time: number, from: number, to: number): void {
    const { applied } = this;
    const unknowns = this.#unknowns;
    const constant = this.#constant;
    const lastU = this.#lastU;
    const lastForces = this.#lastForces;
    for (let k = 0; k < unknowns.length; k++) applied[unknowns[k]] = 0;
    for (const varying of this.#varying) {
      located(varying.load, () => varying.add(applied, u, time, meanAmplitude(varying, from, to)));
    }
    let work = 0;
    for (let k = 0; k < unknowns.length; k++) {
      const unknown = unknowns[k];
      work += (lastForces[k] + applied[unknown]) * (u[unknown] - lastU[k]);
      lastForces[k] = applied[unknown];
      lastU[k] = u[unknown];
      applied[unknown] += constant[unknown];
    }
    this.#varyingWork += work / 2;
  }

  /** The work of the loads up to the last update, whose displacement is `u`. */
  work(u: Float64Array): number {
    const constant = this.#constant;
    let sum = this.#varyingWork;
    for (let i = 0; i < constant.length; i++) sum += constant[i] * u[i];
    return sum;
  }

  /** The forces at an instant. */
  at(u: Float64Array, time: number): Float64Array {
    if (this.#varying.length === 0) return this.#constant;
    const f = this.#constant.slice();
    for (const { load, add } of this.#varying) add(f, u, time, amplitudeAt(load.amplitude, time));
    return f;
  }
}

function whereNotZero(values: ArrayLike<number>): Int32Array {
  const indices: number[] = [];
  for (let k = 0; k < values.length; k++) if (values[k] !== 0) indices.push(k);
  return new Int32Array(indices);
}

function located<T>({ origin }: Load, run: () => T): T {
  try {
    return run();
  } catch (error) {
    throw error instanceof UserError ? error.locate(origin) : error;
  }
}

/** The mean of an amplitude over a span of time. The spans must be asked for in ascending order. */
function meanAmplitude(varying: Varying, from: number, to: number): number {
  const amplitude: Amplitude | undefined = varying.load.amplitude;
  if (!amplitude) return 1;
  let integral = 0;
  let start = from;
  for (; varying.row < amplitude.length && amplitude[varying.row][0] < to; varying.row++) {
    const turn = Math.max(start, amplitude[varying.row][0]);
    integral += (turn - start) * amplitudeAt(amplitude, (start + turn) / 2);
    start = turn;
  }
  return (integral + (to - start) * amplitudeAt(amplitude, (start + to) / 2)) / (to - from);
}
