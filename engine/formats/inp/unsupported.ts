// Keywords, parameters and types of CalculiX and Abaqus that we lack. None of them is taken for a slip.
import { canonical, type Card } from "./card.ts";

export const HEAT_THEN_STRESS = "Heat and stress are solved in turn: put a *STATIC step after a *HEAT TRANSFER step, " +
  "on elements such as C3D8.";
export const CAVITY = "Cavity radiation is not supported: a face radiates only to its surroundings, with R1 to R6.";
const HEAT = "Heat is conduction, with fixed temperatures, sources, and fluxes, films and radiation on faces.";
export const FLUIDS = "There are no fluids.";
export const SPRINGS = "Use SPRING1, SPRING2 or SPRINGA with *SPRING, or their dashpots with *DASHPOT.";

export const SURFACE_COUPLING = "Use *COUPLING with *DISTRIBUTING, on a surface.";
const MATERIALS = "Materials are linear elastic, *PLASTIC or *HYPERELASTIC.";
const RUBBER = "The laws of rubber are NEO HOOKE, MOONEY-RIVLIN, YEOH and OGDEN, given by their constants, with D1.";
const VIBRATION = "There is no response by modes or by frequency. *DYNAMIC, EXPLICIT follows motion in time.";
const SUBROUTINES = "There are no user subroutines: give the values in the deck.";
const SUBMODELS = "There are no submodels or substructures.";

export const NO_REMEDY = "It could change the answer: remove it only if the model holds without it.";

/** A remedy, and the keywords that it is for. */
const KEYWORDS: [string, string][] = [
  [SPRINGS, "CONNECTOR SECTION, CONNECTOR BEHAVIOR, CONNECTOR ELASTICITY, CONNECTOR DAMPING"],
  ["Join the parts with *TIE, or their nodes with *EQUATION.", "EMBEDDED ELEMENT, FASTENER, COHESIVE BEHAVIOR"],
  ["Use *SURFACE with its TYPE, and a *RIGID BODY with ANALYTICAL SURFACE.", "RIGID SURFACE"],
  ["Join the edge of the shell to the face with *TIE.", "SHELL TO SOLID COUPLING"],
  ["List the surfaces that may touch, under *CONTACT INCLUSIONS.", "CONTACT EXCLUSIONS"],
  [
    "Use a *CONTACT PAIR, with ADJUST or *CLEARANCE.",
    "CONTACT INITIALIZATION DATA, CONTACT INITIALIZATION ASSIGNMENT, CONTACT CLEARANCE, CONTACT CLEARANCE ASSIGNMENT",
  ],
  [HEAT_THEN_STRESS, "COUPLED TEMPERATURE-DISPLACEMENT, UNCOUPLED TEMPERATURE-DISPLACEMENT"],
  [CAVITY, "VIEWFACTOR, RADIATION VIEWFACTOR, CAVITY DEFINITION, EMISSIVITY"],
  ["Give each direction an element set, an *ORIENTATION and a section.", "DISTRIBUTION, DISTRIBUTION TABLE"],
  [HEAT, "CFILM, CRADIATE, FILM PROPERTY, GAP RADIATION, LATENT HEAT, INELASTIC HEAT FRACTION"],
  ["Use *SHELL SECTION or *MEMBRANE SECTION, with a material.", "SHELL GENERAL SECTION, MEMBRANE, SURFACE SECTION"],
  [FLUIDS, "CFD, FLUID SECTION, FLUID CONSTANTS, FLUID CAVITY, SPECIFIC GAS CONSTANT, VALUES AT INFINITY, MASS FLOW"],
  [
    FLUIDS,
    "BOUNDARYF, EQUATIONF, TRANSFORMF, NETWORK MPC, FACE PRINT, VISCOSITY, EOS, FLOW, CFLOW, DFLOW, ACOUSTIC MEDIUM",
  ],
  [
    MATERIALS,
    "HYPERFOAM, HYPOELASTIC, VISCOELASTIC, CREEP, VISCO, DEFORMATION PLASTICITY, MULLINS EFFECT",
  ],
  [RUBBER, "UNIAXIAL TEST DATA, BIAXIAL TEST DATA, PLANAR TEST DATA, VOLUMETRIC TEST DATA"],
  [MATERIALS, "MOHR COULOMB, MOHR COULOMB HARDENING, DRUCKER PRAGER, CONCRETE, POTENTIAL"],
  ["There is no damage or fracture.", "DAMAGE INITIATION, DAMAGE EVOLUTION, SHEAR FAILURE, CRACK PROPAGATION, HCF"],
  [SUBROUTINES, "USER MATERIAL, USER ELEMENT, USER SECTION, DEPVAR"],

  [VIBRATION, "MODAL DYNAMIC, MODAL DAMPING, STEADY STATE DYNAMICS, RANDOM RESPONSE, RESPONSE SPECTRUM, BASE MOTION"],
  [VIBRATION, "COMPLEX FREQUENCY, GREEN"],
  ["Model the whole part, or in a static step pair the nodes with *EQUATION.", "CYCLIC SYMMETRY MODEL"],
  ["Model the whole part.", "SELECT CYCLIC SYMMETRY MODES"],

  [
    "There is no mass scaling: remove it for the answer with the true mass.",
    "FIXED MASS SCALING, VARIABLE MASS SCALING",
  ],
  ["Add the mass to the *DENSITY, or as *MASS elements.", "NONSTRUCTURAL MASS"],
  ["The model is the same in every step: use a deck for each.", "CHANGE CONTACT TYPE, CHANGE MATERIAL, CHANGE PLASTIC"],
  ["The model is the same in every step: use a deck for each.", "CHANGE SOLID SECTION"],
  ["Give each load case a *STEP of its own, with OP=NEW.", "LOAD CASE, END LOAD CASE"],
  [
    "Give a beam's direction on the second data line of its section. A shell's normals follow from its nodes.",
    "NORMAL",
  ],
  ["List the nodes and elements.", "NGEN, NFILL, NCOPY, NMAP, ELGEN, ELCOPY"],
  ["Write the values in place.", "PARAMETER"],
  [SUBMODELS, "SUBMODEL, SUBSTRUCTURE GENERATE, SUBSTRUCTURE MATRIX OUTPUT, RETAINED NODAL DOFS, MATRIX, IMPORT"],
  ["There is no electromagnetism.", "ELECTROMAGNETICS, ELECTRICAL CONDUCTIVITY, MAGNETIC PERMEABILITY, PIEZOELECTRIC"],
  ["There is no optimisation.", "SENSITIVITY, OBJECTIVE, CONSTRAINT, DESIGN VARIABLES, DESIGN RESPONSE, FILTER"],
  ["There is no optimisation.", "FEASIBLE DIRECTION, ROBUST DESIGN, GEOMETRIC CONSTRAINT, GEOMETRIC TOLERANCE"],
  [
    NO_REMEDY,
    "NO ANALYSIS, REFINE MESH, INITIAL STRAIN INCREASE, INERTIA RELIEF, HOURGLASS STIFFNESS",
  ],
  [NO_REMEDY, "FIELD, FOUNDATION, GEOSTATIC, SOILS, CENTROID, SHEAR CENTER, SECTION POINTS, REBAR, JOINT, MOTION"],
];

/** A remedy, and the parameters that it is for, with or without a value. One may have its keyword before it. */
const PARAMETERS: [string, string][] = [
  [SUBROUTINES, "USER, HARDENING=USER, DEFINITION=USER"],
  [SUBMODELS, "SUBMODEL, DATA SET"],
  ["Only a pressure turns with the model.", "FOLLOWER"],
  [
    "Rigid elements have no mass and no thickness: give the REF NODE a *MASS.",
    "RIGID BODY DENSITY, RIGID BODY NODAL THICKNESS",
  ],
  ["Put the REF NODE where it is to be.", "RIGID BODY POSITION"],
  ["Faces may always part. Join those that must not with a *TIE.", "NO SEPARATION"],
  ["Friction is Coulomb's, with one coefficient.", "TAUMAX, EXPONENTIAL DECAY, FRICTION ANISOTROPIC"],
  ["The mesh is the same in every step: use a deck for each.", "TYPE=ELEMENT"],
  [RUBBER, "ARRUDA-BOYCE, VAN DER WAALS, MARLOW, TEST DATA INPUT, POISSON"],
  [VIBRATION, "LOAD CASE, OMEGA0"],
  ["Model the whole part.", "SECTOR, CYCLIC SYMMETRY, MULTISTAGE"],
  [FLUIDS, "MASS FLOW, TYPE=FLUID VELOCITY, TYPE=PRESSURE, TYPE=TOTAL PRESSURE, TYPE=MASS FLOW"],
  [HEAT, "ADIABATIC, THERMAL NETWORK"],
  [CAVITY, "CAVITY, ENVNODE"],
  ["Springs and dashpots are linear: give one constant, without NONLINEAR.", "NONLINEAR"],
  ["Properties depend on the temperature alone.", "DEPENDENCIES"],
  ["List the temperatures, or put the *HEAT TRANSFER step before this one in the same deck.", "FILE, BSTEP"],
  ["A transient step runs for its whole duration. For the state that it tends to, use STEADY STATE.", "END=SS"],
  [
    "Kinematic hardening is linear, with one back stress.",
    "NUMBER BACKSTRESSES, DATA TYPE=HALF CYCLE, DATA TYPE=STABILIZED",
  ],
  ["Every step starts undeformed and free of stress.", "TYPE=STRESS, TYPE=PLASTIC STRAIN, TYPE=DISPLACEMENT"],
  ["Give the displacement, with an AMPLITUDE.", "TYPE=ACCELERATION"],
  [
    "The modes of another run cannot be read. List how far the nodes move, or convert the deck and give its step.nonlinear an imperfection.",
    "IMPERFECTION FILE, IMPERFECTION STEP, IMPERFECTION INC, IMPERFECTION NSET",
  ],
  ["Tabulate the curve.", "DEFINITION=PERIODIC, DEFINITION=DECAY, DEFINITION=MODULATED, DEFINITION=EQUALLY SPACED"],
  ["Give the nodes in rectangular coordinates.", "SYSTEM=C, SYSTEM=S"],
  ["Equations are the same in every step: use a deck for each.", "REMOVE, REMOVE ALL"],
  ["Remove it only if the model holds without it.", "OFFSET, RATE, STEP, TIME RESET, BETA, CONTROLS, SMOOTH"],
];

function byName(rows: [string, string][]): ReadonlyMap<string, { name: string; remedy: string }> {
  return new Map(
    rows.flatMap(([remedy, names]) => names.split(", ").map((name) => [canonical(name), { name, remedy }] as const)),
  );
}

export const UNSUPPORTED_KEYWORDS: ReadonlyMap<string, { name: string; remedy: string }> = byName(KEYWORDS);
export const UNSUPPORTED_PARAMETERS: ReadonlyMap<string, { name: string; remedy: string }> = byName(PARAMETERS);

/** Whether a card that we lack makes or moves nodes or elements, so that even the mesh cannot be read without it. */
export function shapesMesh(card: Card): boolean {
  return card.is("NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY", "IMPORT", "PARAMETER");
}
