import { lazy } from "../../base/memo.ts";
import { dot, type Vec3, vec3At } from "../../base/vec3.ts";
import { type ElementHistory, HISTORY } from "../../materials/history.ts";
import { extrapolation } from "../extrapolation.ts";
import type { TypeDefinition } from "../family.ts";
import type { ElementState, Formulation, Heating, MatrixKind, PointOutputs } from "../formulation.ts";
import { addGeometric } from "../geometric.ts";
import type { NodalField } from "../physics.ts";
import { positionFor, temperatureAt } from "../point_places.ts";
import type { StrainMatrix } from "../strain_matrix.ts";
import { STRAIN, WallKinematics } from "./kinematics.ts";
import { fillStrainTurning, type Laminate, laminateOf, UNHEATED, type WallHeating } from "./laminate.ts";
import { LayerOutputs } from "./layer_outputs.ts";
import { firstAxisOf, thicknessAt, type WallSection } from "./layup.ts";
import { materialLevelsOf } from "./levels.ts";
import { fillWallMass } from "./mass.ts";
import { NonlinearWall } from "./nonlinear_wall.ts";
import { FRAME, slopeAlong } from "./tangent_frames.ts";
import type { WallPlace } from "./wall_law.ts";
import { fillInPlaneTensor, WALL_STATE } from "./wall_state.ts";

export interface WallSurvey {
  /** Half the work of its moments on its curvatures. */
  readonly bendingEnergy: number;
  /** The principal values of its mean force per undeformed length. */
  readonly greatestForce: number;
  readonly leastForce: number;
}

/** A shell or a membrane in a structural step. Its outputs are a `WALL_STATE` or a `LAYER_STATE` at each node. */
export class WallFormulation implements Formulation<WallSection> {
  readonly fields: readonly NodalField[];
  readonly size: number;
  readonly outputs: PointOutputs;
  readonly #kinematics: WallKinematics;
  readonly #matrix: StrainMatrix;
  /** A row for each node, which weighs the points. */
  readonly #toNodes: Float64Array;
  readonly #places: WallPlace[];
  readonly #nonlinear = lazy(() => new NonlinearWall(this.#kinematics, this.#places));
  readonly #layerOutputs = lazy(() => new LayerOutputs(this.#nonlinear(), this.#toNodes));
  readonly #turning = new Float64Array(9);
  #freeEnergy = 0;
  #coordinates!: Float64Array;
  #section!: WallSection;
  #heating?: Heating;
  /** The mass needs no strain, so B and the laws follow a move only when they are used. */
  #isPrepared = false;

  constructor({ shape }: TypeDefinition, readonly bends: boolean) {
    const { rule, matrix } = this.#kinematics = new WallKinematics(shape, bends);
    this.fields = bends ? ["displacement", "rotation"] : ["displacement"];
    this.size = matrix.size;
    this.#matrix = matrix;
    this.#places = rule.map(() => ({ area: 0, scale: 1, heating: UNHEATED, cosine: 1, sine: 0 }));

    // Only the mean of a tri3's strain says anything.
    this.#toNodes = shape.name === "tri3"
      ? Float64Array.from(shape.nodes.flatMap(() => rule.map(({ weight }) => 2 * weight)))
      : extrapolation(shape, rule);
    this.outputs = {
      rule,
      isAtNodes: true,
      fill: (states, values) => this.#fillStates(states, values),
      fillLayer: (states, layer, { values, isFinite, history }) => {
        this.#preparedNonlinear(isFinite);
        this.#layerOutputs().fill(states, values, this.#section.layup, layer, history);
      },
    };
  }

  moveTo(coordinates: Float64Array, section: WallSection, _released: number, heating?: Heating): void {
    this.#coordinates = coordinates;
    this.#section = section;
    this.#heating = heating;
    this.#isPrepared = false;
    this.#kinematics.moveTo(coordinates);
  }

  fillMatrix(out: Float64Array, kind: MatrixKind): void {
    if (kind === "mass") fillWallMass(out, this.#kinematics, this.#section);
    else this.#prepared().fillStiffness(out);
  }

  fillThermalForces(force: Float64Array): void {
    this.#prepared().fillFreeForces(force);
  }

  historySize(): number {
    const { historySize } = materialLevelsOf(this.#section.layup, this.bends);
    return historySize > 0 ? HISTORY.own + this.#places.length * historySize : 0;
  }

  fillResponse(force: Float64Array, tangent: Float64Array | undefined, at: ElementState): boolean {
    if (at.isFinite || at.history) return this.#preparedNonlinear(at.isFinite).fillResponse(force, tangent, at);
    this.#prepared().respond(at.values);
    this.#matrix.fillForces(force);
    if (tangent) this.#matrix.fillStiffness(tangent);
    return true;
  }

  strainEnergy(values: Float64Array, isFinite: boolean, history?: ElementHistory): number {
    if (isFinite || history) return this.#preparedNonlinear(isFinite).strainEnergy(values, history);
    this.#prepared().respond(values);
    return Math.max(0, this.#matrix.energy + this.#freeEnergy);
  }

  /** Sums up a state at finite rotation. */
  survey(values: Float64Array, history?: ElementHistory): WallSurvey {
    const wall = this.#preparedNonlinear(true);
    const { strains, stresses, layout: { pointCount } } = wall.matrix;
    const sumOver = (from: number, to: number, of: (row: number) => number): number =>
      stresses.subarray(from * pointCount, to * pointCount).reduce((sum, _, k) => sum + of(from * pointCount + k), 0);
    wall.strainEnergy(values, history);
    const [n11, n22, n12] = [0, 1, 2].map((c) => sumOver(c, c + 1, (row) => stresses[row]) / this.#kinematics.area);
    const radius = Math.sqrt((n11 - n22) * (n11 - n22) / 4 + n12 * n12);
    return {
      bendingEnergy: sumOver(STRAIN.curvature, STRAIN.shear, (row) => strains[row] * stresses[row] / 2),
      greatestForce: (n11 + n22) / 2 + radius,
      leastForce: (n11 + n22) / 2 - radius,
    };
  }

  /** Only the forces in the wall's plane count. */
  fillGeometric(out: Float64Array, values: Float64Array): void {
    const { points: { frames, gradients }, rule: { length: count } } = this.#kinematics;
    const { size, layout: { stride }, stresses } = this.#prepared();
    const slopes = new Float64Array(gradients[0].length);
    this.#matrix.respond(values);
    out.fill(0, 0, size * size);
    frames.forEach((frame, q) => {
      for (let a = 0; a < slopes.length; a += 3) {
        for (let k = 0; k < 2; k++) slopes[a + k] = slopeAlong(frame, k, gradients[q][a], gradients[q][a + 1]);
      }
      this.#turning.set([stresses[q], stresses[count + q], 0, stresses[2 * count + q], 0, 0]);
      addGeometric(out, { size, stride }, slopes, this.#turning, 0, 1);
    });
  }

  #preparedNonlinear(isFinite: boolean): NonlinearWall {
    this.#prepared();
    return this.#nonlinear().moveTo(this.#coordinates, this.#section.layup, isFinite);
  }

  #prepared(): StrainMatrix {
    if (this.#isPrepared) return this.#matrix;
    const laminate = laminateOf(this.#section.layup);
    const { points, areas } = this.#kinematics;
    this.#kinematics.fillStrains(this.#coordinates);
    this.#freeEnergy = 0;
    points.values.forEach((N, q) => {
      const place = this.#places[q];
      const scale = place.scale = thicknessAt(this.#section, N) / laminate.layup.thickness;
      const heating = place.heating = this.#heatingAt(N);
      place.area = areas[q];
      place.cosine = 1;
      place.sine = 0;
      laminate.setScaledHeating(heating, scale);
      this.#fillLaw(q, laminate, scale);
      if (laminate.isDirectional) this.#turnLaw(q);
      this.#freeEnergy += areas[q] * scale * laminate.freeEnergy;
    });
    this.#isPrepared = true;
    return this.#matrix;
  }

  /** Where a strain cannot vary in every direction, the temperature that goes with it is that of the centre. */
  #heatingAt(N: Float64Array): WallHeating {
    if (!this.#heating) return UNHEATED;
    const { temperatures, references, gradients } = this.#heating;
    const { shape, centre: { values: [atCentre] } } = this.#kinematics;
    const forStretch = shape.name === "tri3" ? atCentre : N;
    return {
      temperature: temperatureAt(forStretch, temperatures),
      reference: temperatureAt(forStretch, references),
      gradient: gradients && this.bends ? temperatureAt(shape.order === 1 ? atCentre : N, gradients) : 0,
    };
  }

  /** A wall that is `scale` times as thick as its layup has that many times the forces, and their levers too. */
  #fillLaw(q: number, laminate: Laminate, scale: number): void {
    const { moduli, freeStresses, layout: { strainCount: n, pointCount } } = this.#matrix;
    const { areas, area } = this.#kinematics;
    const D = moduli[q];
    for (let c = 0, count = this.bends ? 6 : 3; c < count; c++) {
      const weight = areas[q] * scale * (c < 3 ? 1 : scale);
      for (let d = 0; d < count; d++) D[c * n + d] = weight * (d < 3 ? 1 : scale) * laminate.moduli[6 * c + d];
      freeStresses[c * pointCount + q] = weight * laminate.freeForces[c];
    }
    if (!this.bends) return;
    for (let k = 0; k < 4; k++) {
      D[(STRAIN.shear + (k >> 1)) * n + STRAIN.shear + (k & 1)] = areas[q] * scale * laminate.shearModuli[k];
    }
    // Drilling is resisted with the bending stiffness over the area. Facets that meet at an angle φ then err by about φ² either
    // way: less would let their joint hinge, and more would stiffen it. In a small element it is held to the stiffness in shear.
    const drilling = Math.min(scale * scale * laminate.bendingStiffness / area, laminate.shearStiffness);
    D[STRAIN.drilling * (n + 1)] = areas[q] * scale * drilling;
  }

  /** Takes the law of a point from the wall's axes into those of the point's frame. */
  #turnLaw(q: number): void {
    const { moduli, freeStresses, layout: { strainCount: n, pointCount } } = this.#matrix;
    const { frames: { [q]: frame }, values: { [q]: N } } = this.#kinematics.points;
    const [first, second, normal] = axesOf(frame);
    const axis = firstAxisOf(this.#section.orientation, positionFor(this.#section, N, this.#coordinates), normal);
    const c = this.#places[q].cosine = dot(axis, first);
    const s = this.#places[q].sine = dot(axis, second);
    const R = this.#turning;
    fillStrainTurning(R, c, s);
    // Turns the forces that lie `step` apart from `at` on.
    const turn = (forces: Float64Array, at: number, step: number): void => {
      for (let k = at; k < at + Math.min(n, 6) * step; k += 3 * step) {
        const f11 = forces[k];
        const f22 = forces[k + step];
        const f12 = forces[k + 2 * step];
        for (let i = 0; i < 3; i++) forces[k + i * step] = R[i] * f11 + R[3 + i] * f22 + R[6 + i] * f12;
      }
      if (!this.bends) return;
      const shear = at + STRAIN.shear * step;
      const f13 = forces[shear];
      forces[shear] = c * f13 - s * forces[shear + step];
      forces[shear + step] = s * f13 + c * forces[shear + step];
    };
    for (let k = 0; k < n; k++) turn(moduli[q], k, n);
    for (let k = 0; k < n; k++) turn(moduli[q], k * n, 1);
    turn(freeStresses, q, pointCount);
  }

  #fillStates(states: Float64Array, values: Float64Array): void {
    const { strains, layout: { strainCount, pointCount } } = this.#prepared();
    const { nodes } = this.#kinematics;
    const own = this.#turning;
    this.#matrix.respond(values);
    nodes.frames.forEach((frame, a) => {
      const at = a * WALL_STATE.size;
      own.fill(0);
      states.fill(0, at + WALL_STATE.temperature, at + WALL_STATE.thickness);
      for (let q = 0; q < pointCount; q++) {
        const weight = this.#toNodes[a * pointCount + q];
        for (let c = 0; c < strainCount; c++) own[c] += weight * strains[c * pointCount + q];
        states[at + WALL_STATE.temperature] += weight * this.#places[q].heating.temperature;
        states[at + WALL_STATE.gradient] += weight * this.#places[q].heating.gradient;
        states[at + WALL_STATE.reference] += weight * this.#places[q].heating.reference;
      }
      const [first, second, normal] = axesOf(frame);
      fillInPlaneTensor(states, at + WALL_STATE.stretch, first, second, own[0], own[1], own[2] / 2);
      fillInPlaneTensor(states, at + WALL_STATE.curvature, first, second, own[3], own[4], own[5] / 2);
      fillInPlaneTensor(states, at + WALL_STATE.projector, first, second, 1, 1, 0);
      for (let i = 0; i < 3; i++) {
        states[at + WALL_STATE.shear + i] = own[6] * first[i] + own[7] * second[i];
        states[at + WALL_STATE.normal + i] = normal[i];
      }
      states[at + WALL_STATE.thickness] = thicknessAt(this.#section, nodes.values[a]);
    });
  }
}

function axesOf(frame: Float64Array): Vec3[] {
  return [vec3At(frame, FRAME.first / 3), vec3At(frame, FRAME.second / 3), vec3At(frame, FRAME.normal / 3)];
}
