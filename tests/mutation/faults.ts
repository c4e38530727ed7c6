// Mistakes that are easy to make in a finite-element code. `deno task mutate` checks that a case catches each.
import { ASSEMBLIES, type Row } from "./assembly_faults.ts";

export interface Fault {
  name: string;
  file: string;
  /** Text that the file holds exactly once, and what takes its place. */
  sound: string;
  faulty: string;
  /** The quick case that is tried first. */
  caughtBy: string;
}

// deno-fmt-ignore
const SOLIDS: Row[] = [
  ["the four-point tet rule has the wrong weight", "elements/quadrature.ts",
    "/ 20, 1 / 24)", "/ 20, 1 / 25)", "patch-tet10"],
  ["the four-point tet rule has its points misplaced", "elements/quadrature.ts",
    "(5 - Math.sqrt(5)) / 20", "(5 - Math.sqrt(6)) / 20", "pure-bending"],
  ["the three-point triangle rule has its points misplaced", "elements/quadrature.ts",
    "triangleOrbit(1 / 6, 1 / 6)", "triangleOrbit(1 / 5, 1 / 6)", "patch-wedge15"],
  ["two Gauss weights of the seven-point triangle rule share a sign", "elements/quadrature.ts",
    "(155 + Math.sqrt(15)) / 2400", "(155 - Math.sqrt(15)) / 2400", "patch-tet10"],
  ["λ is that of plane stress", "materials/elasticity.ts",
    "(1 - 2 * nu))", "(1 - nu))", "patch-hex8"],
  ["the stiffness has λ and μ swapped in one term", "elements/elasticity.ts",
    "lambda * xy + mu * yx", "mu * xy + lambda * yx", "result-fields"],
  ["one shear strain is the engineering one", "elements/elasticity.ts",
    "= yz / 2", "= yz", "patch-hex8"],
  ["a face of the wedge runs the wrong way round", "elements/shapes.ts",
    "[3, 4, 5], [0, 1, 4, 3]", "[3, 5, 4], [0, 1, 4, 3]", "mesh-measures"],
  ["a face of the brick runs the wrong way round", "elements/shapes.ts",
    "[2, 3, 7, 6]", "[2, 6, 7, 3]", "block-geometry"],
  ["hex8i lacks the Jacobian ratio of its incompatible modes", "elements/solids/incompatible_modes.ts",
    "* ratio * inverse[k]", "* inverse[k]", "patch-hex8i"],
  ["hex8i leaves its incompatible modes out of the stress", "elements/solids/incompatible_modes.ts",
    "this.#u[NODAL + m] = amplitude", "this.#u[NODAL + m] = 0", "pure-bending"],
  ["hex8b does not average the dilatation", "elements/solids/mean_gradient.ts",
    "samples: this.mean, lambda: lambda + 2", "samples: this.cell, lambda: lambda + 2", "macneal-harder-thick-cylinder"],
  ["hex8r's hourglass vectors are not orthogonal to linear fields", "elements/solids/mean_gradient.ts",
    "h[a] - hx * b[3 * a] -", "h[a] -", "patch-hex8r"],
  ["hex20r is fully integrated", "elements/types.ts",
    '"stabilisedReduced", hex20.rule(2)', '"stabilisedReduced", hex20.rule(4)', "macneal-harder-thick-cylinder"],
  ["stress is not extrapolated to the nodes", "elements/extrapolation.ts",
    "linear.values(node)", "linear.values(linear.centre)", "load-force"],
  ["the von Mises stress weighs shear wrongly", "materials/yield_surface.ts",
    "normal / 2 + 3 *", "normal / 2 + 2 *", "patch-hex8"],
  ["the principal stresses ascend", "results/tensors.ts",
    "(a, b) => b - a", "(a, b) => a - b", "load-traction"],
];

// deno-fmt-ignore
const LOADS_AND_CONSTRAINTS: Row[] = [
  ["pressure pulls", "system/loads/surface.ts",
    "-load.value(", "load.value(", "load-pressure"],
  ["a distributed load is shared equally among an element's nodes", "system/loads/spread.ts",
    "nodes[a], intensity, factor * weight * N[a]", "nodes[a], intensity, factor * weight / N.length", "load-force"],
  ["the centrifugal force is linear in the speed", "commands/loads.ts",
    "speed * speed", "speed", "load-centrifugal"],
  ["the manufactured force lacks a term", "system/loads/volume.ts",
    "-(lambda + mu) *", "-lambda *", "manufactured-hex8"],
  ["a reaction's moment is about another point", "results/totals.ts",
    "mesh.position(node), about)", "mesh.position(node), subtract(about, [1, 1, 1]))", "load-force"],
  ["an equation's factors are ignored", "system/constraints/kinds.ts",
    "({ factor }) => factor", "({ factor }) => Math.sign(factor)", "constraint-equation"],
  ["an oblique plane of symmetry loses the signs of its normal", "system/constraints/row.ts",
    "(i) => direction[i])", "(i) => Math.abs(direction[i]))", "constraint-symmetry"],
  ["the unit of mass of mm-t-s is the kilogram", "script/units.ts",
    "kilograms: 1000", "kilograms: 1", "load-gravity"],
  ["the unit of mass of in-lbf-s is the slug", "script/units.ts",
    "POUND_FORCE / INCH", "POUND_FORCE / (12 * INCH)", "units-inch-pound"],
];

// deno-fmt-ignore
const BEAMS_AND_COUPLINGS: Row[] = [
  ["the shear factor is left out", "elements/beams/timoshenko.ts",
    "kGA: kz * mu * A", "kGA: mu * A", "beam-cantilever-deep"],
  ["a rectangle's shear factor is 5/6 whatever ν is", "elements/beams/profiles.ts",
    "10 * (1 + nu) / (12 + 11 * nu)", "5 / 6", "beam-profiles"],
  ["the torsion constant is the polar moment", "elements/beams/timoshenko.ts",
    "mu * J", "mu * (Iy + Iz)", "beam-profiles"],
  ["bending about y has the sign of bending about z", "elements/beams/timoshenko.ts",
    "rotation: 4, sign: -1", "rotation: 4, sign: 1", "beam-cantilever-deep"],
  ["a rectangle's width and height are swapped", "elements/beams/profiles.ts",
    "Iy = secondMoment(width, height);\n  const Iz =", "Iz = secondMoment(width, height);\n  const Iy =", "beam-profiles"],
  ["a box's torsion has web and flange swapped", "elements/beams/profiles.ts",
    "b / flange + h / web", "b / web + h / flange", "beam-profiles"],
  ["a beam's local axes are left-handed", "elements/beams/beam.ts",
    "cross(z, x)", "cross(x, z)", "beam-section-signs"],
  ["a release acts at the other end", "elements/beams/releases.ts",
    "1 << 6 * end + dof", "1 << 6 * (1 - end) + dof", "beam-releases"],
  ["a beam's weight leaves out its area", "system/beams/loads.ts",
    "properties.A * densityOf(", "densityOf(", "beam-line-loads"],
  ["a rectangle's shear stress is its mean", "elements/beams/stress_points.ts",
    "zByVz: 1.5 * (1 - square(z / cz)) / A", "zByVz: 1 / A", "beam-shear-stress"],
  ["a torque's shear stress turns the wrong way", "elements/beams/section_stress.ts",
    "+ p * zByT * T", "- p * zByT * T", "beam-shear-stress"],
  ["a kinematic coupling turns the wrong way", "system/constraints/couplings/equations.ts",
    "cross(AXES[dof], arm)", "cross(arm, AXES[dof])", "coupling-kinematic"],
  ["a distributing coupling ignores its offset", "system/constraints/couplings/rigid_fit.ts",
    "cross(rotation, arm)", "[0, 0, 0]", "coupling-offset"],
  ["a distributing coupling weighs the nodes of a face equally", "system/constraints/couplings/rigid_fit.ts",
    "faces.length > 0", "false", "coupling-distributing"],
];

// deno-fmt-ignore
const MODES: Row[] = [
  ["frequencies are in radians", "procedures/modal/mod.ts",
    "Math.sqrt(eigenvalue) / (2 * Math.PI)", "Math.sqrt(eigenvalue)", "nafems-fv32"],
  ["a beam has no rotary inertia in bending", "elements/beams/timoshenko.ts",
    "Iy + Iz, Iy, Iz]", "Iy + Iz, 0, 0]", "beam-frequencies-deep"],
  ["a beam's torsional inertia is the torsion constant", "elements/beams/timoshenko.ts",
    "[A, A, A, Iy + Iz,", "[A, A, A, this.constants.J,", "nafems-fv5"],
  ["the mass of a solid is integrated with its stiffness's rule", "elements/types.ts",
    "massRule: shape.rule(2 * shape.order)", "massRule: rule", "modes-every-element"],
  ["a point mass acts in two directions only", "system/point_masses.ts",
    "0, 0, 0, mass) }", "0, 0, 0, 0) }", "nafems-fv4"],
  ["an effective mass is not the square of its factor", "procedures/modal/mod.ts",
    "factor * factor", "Math.abs(factor)", "beam-frequencies-cantilever"],
];

// deno-fmt-ignore
const EXPLICIT_DYNAMICS: Row[] = [
  ["lumped masses do not add up to the element's", "procedures/explicit/lumping.ts",
    "shares[a] *= volume / sum", "shares[a] *= 1", "explicit-free-fall"],
  ["a beam's whole mass is lumped at each end", "procedures/explicit/beam_forces.ts",
    "* beam.length / 2", "* beam.length", "explicit-beams"],
  ["a wall's force is its impulse", "procedures/explicit/walls.ts",
    "this.#impulses[pair] / kick", "this.#impulses[pair]", "explicit-bar-impact"],
  ["a wall pushes nodes back, but does not slow them", "procedures/explicit/walls.ts",
    "addAt(next.v, node, normal, speed);", "", "explicit-slanted-walls"],
  ["the velocity is reported half a step late", "procedures/explicit/run.ts",
    "this.#now.v[unknown] + acceleration * last / 2", "this.#now.v[unknown]", "explicit-free-fall"],
  ["the plastic return uses 2μ for 3μ", "procedures/explicit/kernels/_material.as.ts",
    "pair(3 * mu)", "pair(2 * mu)", "plasticity-large-increments"],
  ["the yield stress does not harden", "procedures/explicit/kernels/_hardening.as.ts",
    "stress + slope * rest, 16", "stress, 16", "plasticity-linear"],
  ["the peaks of a step are sought at its frames alone", "procedures/explicit/run.ts",
    "this.lumped.updatePeaks(time);", "if (this.#clock.isAtFrame) this.lumped.updatePeaks(time);", "explicit-peaks"],
  ["nodal stress may lie outside the yield surface", "materials/yield_surface.ts",
    "factor * yieldStress(", "2 * factor * yieldStress(", "explicit-peaks"],
];

// deno-fmt-ignore
const LARGE_DEFLECTION: Row[] = [
  ["a bent beam is as long as its chord", "elements/beams/deformation.ts",
    "turnedExcess.plus(unbending, -1)", "turnedExcess.plus(unbending, 0)", "beam-rolled-into-circle"],
  ["section forces are in the axes of the beam at rest", "elements/beams/turned_beam.ts",
    "dot(rotate(turn, axis), vector)", "dot(axis, vector)", "elastica-tip-load"],
  ["a rotation forgets its whole turns", "base/rotation.ts",
    "axis, turns * FULL_TURN)", "axis, 0)", "beam-rolled-into-circle"],
  ["the finite strain is Green's in place of the logarithmic one", "materials/hencky.ts",
    "b[4 * i] * logRatio(b[4 * i]) / 2", "b[4 * i] / 2", "pressure-on-deformed-faces"],
  ["Kirchhoff's stress is given as the true one", "elements/solids/formulation.ts",
    "/= volumeRatio", "/= 1", "pressure-on-deformed-faces"],
  ["a pressure does not follow its faces", "procedures/nonlinear/loading.ts",
    "of isFinite ? schedule.loads : []", "of schedule.loads.slice(0, 0)", "nonlinear-gentle-steps"],
  ["a support that is taken away lets go at once", "procedures/nonlinear/schedule.ts",
    "force * kept", "time > 0 ? 0 : force", "nonlinear-gentle-steps"],
  ["a load of both steps ramps again from zero", "procedures/nonlinear/schedule.ts",
    "factor: kept * level.factor", "factor: this.#own.has(load) ? 0 : kept * level.factor", "nonlinear-gentle-steps"],
];

// deno-fmt-ignore
const YIELDING_AND_RUBBER: Row[] = [
  ["the return to the yield surface forgets the kinematic slope", "materials/radial_return.ts",
    "trial, 3 * mu + kinematic)", "trial, 3 * mu)", "plastic-load-cycle"],
  ["the yield surface does not move", "materials/material_point.ts",
    "centre + kinematic * increment * direction[c]", "centre", "plastic-load-cycle"],
  ["the plastic strain lacks its factor of 3/2", "materials/material_point.ts",
    "k < 6 ? 1.5 * increment", "k < 6 ? increment", "plastic-load-cycle"],
  ["finite plastic flow is forgotten between increments", "materials/material_point.ts",
    "if (isFinite) this.#unload(trial, at);", "", "plastic-load-cycle"],
  ["the plastic work leaves out that of the back stress", "materials/material_point.ts",
    "/ 6 + back + kinematic", "/ 6 + kinematic", "plastic-load-cycle"],
  ["Ogden's modulus is in his own convention", "materials/rubber.ts",
    "2 * mu / (alpha * alpha)", "mu / alpha", "rubber-laws"],
  ["Rivlin's term takes the first invariant", "materials/rubber.ts",
    "C01, -2)", "C01, 2)", "rubber-laws"],
  ["Yeoh's cubic term is differentiated wrongly", "materials/rubber.ts",
    "2 * C20 + 3 * excess * C30", "2 * C20 + excess * C30", "rubber-laws"],
];

// deno-fmt-ignore
const MESHING: Row[] = [
  ["a block's arcs are blended from the wrong side", "meshing/block/lattice.ts",
    "start[other] ? s[other] : 1 - s[other]", "start[other] ? 1 - s[other] : s[other]", "block-geometry"],
  ["grading is off by one cell", "meshing/block/lattice.ts",
    "cell / (n - 1)", "cell / n", "block-spacing"],
  ["an ellipse is divided by angle, not by length", "meshing/curves.ts",
    "parameterAt(fraction) * sweep", "fraction * sweep", "block-spacing"],
  ["a cell is cut into tets without regard to its neighbours", "meshing/block/cells.ts",
    "face.indexOf(lowest(face))", "0", "mesh-delaunay-faces"],
  ["mid-side nodes are not put on the curved surface", "meshing/quadratic.ts",
    "project(from, tags[2 * node], tags[2 * node + 1])", "from", "design-sweeps"],
  ["the in-sphere test measures distance in the plane", "meshing/tet/in_sphere.ts",
    "ax * ax + ay * ay + az * az", "ax * ax + ay * ay", "cdt-refined"],
];

// deno-fmt-ignore
const HEAT: Row[] = [
  ["heat flows from cold to hot in the results", "elements/conduction.ts",
    "T[0] - T[a]", "T[a] - T[0]", "heat-every-element"],
  ["conduction along z is halved", "elements/conduction.ts",
    " + z * dN[j + 2]", " + z * dN[j + 2] / 2", "heat-pin-fin"],
  ["the conductivities yz and zx are swapped in the flux", "elements/conduction.ts",
    "k[5] * x + k[4] * y", "k[4] * x + k[5] * y", "heat-directions"],
  ["the stored heat is c(T) T, and not its integral", "elements/conduction.ts",
    "heat = integralTo(specificHeat!, temperature)", "heat = temperature * propertyAt(specificHeat!, temperature)", "heat-tables"],
  ["a film couples each node to itself alone", "system/loads/exchange.ts",
    "(N[a] * N[b])", "(a === b ? N[a] * N[b] : 0)", "heat-every-element"],
  ["radiation takes the body's temperature as absolute", "system/loads/exchange.ts",
    "const a = from - absoluteZero", "const a = from", "heat-amplitudes"],
  ["a load of heat ignores its amplitude", "system/loads/heat.ts",
    "factor * weight * N[a]", "weight * N[a]", "heat-layered-wall"],
  ["each node takes the whole of a total heat", "commands/heat.ts",
    "total / nodes.length", "total", "heat-at-nodes"],
  ["the constant of radiation ignores the size of a degree", "commands/constants.ts",
    " * square(square(temperature.kelvins))", "", "units-thermal-fahrenheit"],
  ["a step without convection shares the matrix of one with it", "procedures/heat/linear.ts",
    " && other.exchanges.length === filmLoads.length", "", "heat-at-nodes"],
  ["the first stage of an increment reads the loads of its end", "procedures/heat/stepper.ts",
    "start.time + GAMMA * length", "time", "heat-time-order"],
  ["increments are never cut back", "procedures/heat/pace.ts",
    "const TOLERANCE = 2e-5", "const TOLERANCE = 2", "heat-amplitudes"],
];

// deno-fmt-ignore
const THERMAL_STRAIN_AND_DIRECTIONS: Row[] = [
  ["the expansion is always measured from the reference", "materials/point_elasticity.ts",
    "(expansionFrom ?? reference)", "reference", "thermal-tables"],
  ["a thermal shear is not made an engineering one", "materials/point_elasticity.ts",
    "freeStrain[c] *= 2", "freeStrain[c] *= 1", "orthotropic-off-axis-ply"],
  ["a linear element takes the temperature of each point", "elements/solids/general_elasticity.ts",
    "solid.hasLinearStrain ? this.#values[q] : this.#centreValues", "this.#values[q]", "thermal-gradients"],
  ["a beam curves toward its hot side", "system/beams/thermal_strain.ts",
    "-alongY * Math.sqrt", "alongY * Math.sqrt", "thermal-beams"],
  ["the shear moduli 13 and 23 are swapped", "materials/anisotropy.ts",
    "G12, G23, G13].forEach", "G12, G13, G23].forEach", "orthotropic-shear-modes"],
  ["nu12 is taken as nu21", "materials/anisotropy.ts",
    "-nu12 / E1", "-nu12 / E2", "orthotropic-off-axis-ply"],
  ["cylindrical axes ignore their point", "materials/orientation.ts",
    "subtract(position, point)", "position", "orthotropic-ring"],
];

// deno-fmt-ignore
const SURFACES_SPRINGS_AND_BUCKLING: Row[] = [
  ["a shell's normal tilts the wrong way", "elements/shells/kinematics.ts",
    "B[first + u + 3] = along1", "B[first + u + 3] = -along1", "shell-patch"],
  ["a shell's twist is the tensor's, and not the engineering one", "elements/shells/kinematics.ts",
    "along2 * work[6 + i] + along1 * work[9 + i]", "(along2 * work[6 + i] + along1 * work[9 + i]) / 2", "shell-patch"],
  ["the tied stretch does not keep its mean", "elements/shells/stretch.ts",
    "this.#addMean(this.tied, shares, -1)", "this.#addMean(this.tied, shares, -0.9)", "shell-patch"],
  ["a wall's offset has the wrong sign", "elements/shells/layup.ts",
    "-(0.5 + offset)", "-(0.5 - offset)", "surfaces-counts"],
  ["a layer's angle runs clockwise", "elements/shells/layup.ts",
    "[[c, s, 0], [-s, c, 0]", "[[c, -s, 0], [s, c, 0]", "shell-laminate"],
  ["a shell's shear stress is no parabola", "elements/shells/laminate.ts",
    "4 * share * (1 - share)", "3 * share * (1 - share)", "shell-fields"],
  ["a ring is one radian wide", "elements/planes/section.ts",
    "2 * Math.PI * radius", "radius", "plane-rings"],
  ["a ring has no hoop strain", "elements/planes/strains.ts",
    "isRing ? value / position[0] : 0", "0", "plane-rings"],
  ["the geometric stiffness loses a shear stress", "elements/geometric.ts",
    "stress[at + 1] * dN[a + 1]", "stress[at] * dN[a + 1]", "buckling-every-solid"],
  ["a load factor ignores its shift's sign", "linalg/eigen/load_factors.ts",
    "sign * shift / (1 - mu)", "sign * shift / (1 + mu)", "buckling-euler-column"],
  ["a spin stiffens where it should soften", "procedures/stability/prestress.ts",
    "factor * mass * entry", "-factor * mass * entry", "springs-dynamic"],
  ["a bed has its whole stiffness at each point", "commands/springs.ts",
    "share: weight / total", "share: weight", "springs-static"],
  ["a damper acts on the stretch, and not on its rate", "procedures/explicit/spring_forces.ts",
    "(stretch - link.stretch) / elapsed", "(stretch - link.stretch)", "springs-dynamic"],
];

// deno-fmt-ignore
const REPORTS_OF_PATHS: Row[] = [
  ["a limit load is placed by the wrong line", "results/load_path.ts",
    "rise * (factor - factorOf(low))", "rise * (factor - factorOf(high))", "nonlinear-path-reports"],
  ["a result calls every frame stable", "commands/moment.ts",
    "...isUnstable && { unstable", "...!isUnstable && { unstable", "nonlinear-path-reports"],
  ["the force of moving supports is that of the others", "results/load_measure.ts",
    "Math.abs(works[node]) > ROUNDING", "Math.abs(works[node]) < ROUNDING", "nonlinear-set-reports"],
];

// deno-fmt-ignore
const NONLINEAR_DECKS: Row[] = [
  ["a deck's D1 is taken for the inverse of the bulk modulus", "formats/inp/keywords/rubber.ts",
    "2 / first", "1 / first", "deck-rubber"],
  ["*CYCLIC HARDENING is passed over", "formats/inp/keywords/plasticity.ts",
    "table: cyclic ?", "table: cyclic && false ?", "deck-plasticity"],
  ["RIKS ends at the load factor 1 whatever its largest", "formats/inp/paths.ts",
    "start + factor * (", "start + 1 * (", "deck-riks"],
  ["a written kinematic hardening is a hundredth as steep", "formats/inp_writer/materials.ts",
    "FAR_STRAIN * plastic.kinematic", "plastic.kinematic", "export-deck-plasticity"],
];

// deno-fmt-ignore
const NONLINEAR_WALLS: Row[] = [
  ["a wall's stretch is linear in its motion", "elements/shells/finite_stretch.ts",
    "x[k] - u[k] / 2", "x[k] - u[k]", "shell-finite-types"],
  ["a wall's true stress leaves out its thinning", "elements/shells/layer_outputs.ts",
    "stretch.area * exp(thinning)", "stretch.area", "shell-finite-types"],
  ["Simpson's rule through a wall has its weights swapped", "elements/shells/levels.ts",
    "2 + k % 2 * 2", "4 - k % 2 * 2", "shell-springback"],
  ["a wall's results stay in its undeformed axes", "elements/shells/layer_outputs.ts",
    "if (!isFinite) return [", "if (isFinite) return [", "shell-springback"],
];

// deno-fmt-ignore
const NONLINEAR_BEAMS: Row[] = [
  ["a fibre forgets the centre of its yield surface", "elements/beams/fibre_section.ts",
    "const a = sigma - H * normal;", "const a = sigma;", "beam-springback"],
  ["a fibre yields in shear at the yield stress in tension", "elements/beams/fibre_section.ts",
    "area, arm / Math.sqrt(3)]", "area, arm]", "beam-springback"],
  ["the middle layer of fibres has half its area", "elements/beams/fibre_layout.ts",
    "[0, 2 * middleWeight]", "[0, middleWeight]", "beam-crank-and-heat"],
  ["a hinge swings its beam the wrong way", "elements/beams/released_ends.ts",
    "seen.z.scaled(-1)", "seen.z", "beam-crank-and-heat"],
];

export const FAULTS: Fault[] = [
  ...SOLIDS,
  ...LOADS_AND_CONSTRAINTS,
  ...BEAMS_AND_COUPLINGS,
  ...MODES,
  ...EXPLICIT_DYNAMICS,
  ...LARGE_DEFLECTION,
  ...YIELDING_AND_RUBBER,
  ...REPORTS_OF_PATHS,
  ...NONLINEAR_DECKS,
  ...MESHING,
  ...HEAT,
  ...THERMAL_STRAIN_AND_DIRECTIONS,
  ...SURFACES_SPRINGS_AND_BUCKLING,
  ...NONLINEAR_WALLS,
  ...NONLINEAR_BEAMS,
  ...ASSEMBLIES,
]
  .map(([name, path, sound, faulty, caughtBy]) => ({ name, file: `engine/${path}`, sound, faulty, caughtBy }));
