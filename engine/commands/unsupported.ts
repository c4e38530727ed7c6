// What users ask for and the engine lacks, or has under another name. The nearest name would point to other physics.

type Remedies = [asked: RegExp, sentence: string][];

const SURFACES =
  "The commands for surfaces are mesh.patch, mesh.surface.generate, section.shell, section.membrane and section.plane.";
const SPRINGS = "Springs and dampers are made by spring.define.";
const CONTACT = "The commands for contact are contact.pair, contact.all, contact.gap and contact.wall.";
const FLOW = "Fluid flow is not supported.";
const NONLINEAR = "Large deflections are followed by step.nonlinear, and so are yielding and rubber.";
const ARC_LENGTH = 'To follow a snap past its limit load, give step.nonlinear "control": "arcLength".';
const RUBBER = 'Rubber is the "rubber" of material.define, with one of neoHooke, mooneyRivlin, yeoh and ogden.';
const BUCKLING = 'Buckling is found by step.buckling. That and step.modal take a static step as their "preload".';
const TRUSS = "A truss is made of beam2 elements, with section.truss.";

const DYNAMIC = /^(velocity|acceleration|[va][xyz]|momentum|(kinetic|total)Energy)$/;

/** Patterns match in any letter case. */
const COMMANDS: Remedies = [
  [/\b(tied|bond|bonded|glue|weld)\b/, "Meshes that share no nodes are bonded by constraint.tie."],
  [/spring|damper|dashpot|bushing/, SPRINGS],
  [/^contact(?!.[wpag])|^(constraint|load|step)\.contact|friction/, CONTACT],
  [/expansion|thermal.(strain|stress)/, 'Thermal strain comes from load.temperature, and a material\'s "expansion".'],
  [
    /thermal|conduction|film|radiate/,
    "The commands for heat are step.heat, constraint.temperature, initial.temperature, load.flux, load.heat, " +
    "load.convection, load.radiation and load.temperature.",
  ],
  [/shell|membrane|plate|axisym|^mesh\.(quad|tri)/, SURFACES],
  [/truss|cable/, TRUSS],
  [/buckl|preload|prestress/, BUCKLING],
  [/riks|arc.?length/, ARC_LENGTH],
  [/rubber|hyperelastic/, RUBBER],
  [/static.*nonlinear|nonlinear.*static|nlgeom|large.?de/, NONLINEAR],
  [/bolt|pretension/, "A bolt is tightened with load.bolt, and read with solve.bolt."],
  [/flow|fluid|\b(gas|fsi|cfd)\b|^initial\.state$/, FLOW],
  [/harmonic|random|spectrum|^load\.base$/, "Harmonic, random and spectrum responses are not supported."],
  [
    /^step\.(transient|dynamics?|implicit)$/,
    "Implicit dynamics is not supported. step.explicit follows motion in time.",
  ],
  [/fatigue|creep|crack|fracture|damage/, "Fatigue, creep and fracture are not supported."],
  [/cyclic|periodic/, "Cyclic symmetry is not supported. In a static step, constraint.equation can pair the nodes."],
  [/^step\.combination$/, 'Combinations are not supported. Name several steps in the "step" of each load.'],
  [/^solve\.(envelope|cut|linearize|members|margin)$/, "That result is not supported. solve.field gives the values."],
  [/^load\.(moment|torque)$/, 'A moment is the "moment" of load.force.'],
  [/^load\.displacement$/, "A motion is prescribed by constraint.displacement."],
  [/^(constraint|load)\.velocity$/, 'Use initial.velocity, or constraint.displacement with an "amplitude".'],
  [/^constraint\.(rigid|rbe\d|remote)/, "Use constraint.coupling."],
  [/^step\.(frequency|eigen\w*|vibration)$/, "Natural frequencies are found by step.modal."],
];

const KEYS: Remedies = [
  [/^latent/, 'There is no latent heat. A narrow peak in the table of "specificHeat" can stand for it.'],
  [/^(viewFactor|cavity)/, "Faces radiate only to their surroundings, and not to one another."],
  [/damping|rayleigh/, 'There is only the "damping" of spring.define, and the "bulkViscosity" of step.explicit.'],
  [/friction/, "Friction belongs to contact.pair, contact.all and contact.gap. A contact.wall has none."],
  [/^(nlgeom|nonlinear|largeDe\w+)$/, NONLINEAR],
  [/^(preload|prestress)$/, BUCKLING],
  [
    /^after$/,
    "Only step.nonlinear and step.heat can continue another step. The others start from the undeformed model.",
  ],
  [/^(control|riks|arcLength|until)$/, ARC_LENGTH],
  [/^imperfection$/, "Only step.nonlinear takes an imperfection, from a mode of a buckling or a modal step."],
  [
    /^(E[123xyz]|(nu|G)([123]{2}|[xyz]{2})|orthotropic)$/,
    'An orthotropic "elastic" has E1, E2, E3, nu12, nu13, nu23, G12, G13 and G23.',
  ],
  [/^layers$/, 'Layers belong to section.shell. With solids, mesh each ply, and give each its "orientation".'],
  [
    /^(creep|viscoelastic|damage|arrudaBoyce|hyperfoam)$/,
    "That kind of material is not supported.",
  ],
  [/^(rubber|hyperelastic|neoHooke(an)?|mooneyRivlin|yeoh|ogden)$/, RUBBER],
  [/^kinematic(Hardening)?$/, 'The slope of kinematic hardening is the "kinematic" of a material\'s "plastic".'],
  [/^(viscosity|gas)$/, FLOW],
  [/^massScal/, "Mass scaling is not supported."],
];

const MATERIAL_KEYS: Remedies = [
  [/^(k|thermalConductivity)$/, 'Use "conductivity".'],
  [/^(alpha|cte|thermalExpansion)$/, 'Use "expansion".'],
  [/^(cp?|heatCapacity)$/, 'Use "specificHeat".'],
  [/^emissivity$/, "The emissivity belongs to load.radiation."],
  [/^orientation$/, "The orientation belongs to section.solid."],
];

/** By the key that the value is given for. */
const VALUES = new Map<string, Remedies>([
  ["field", [
    [/^(temp|NT\d*|T|HFL|flux|heat.*)$/, 'The fields of a heat step are "temperature" and "heatFlux".'],
    [/^(contact|c(press|open|slip|dis|str))/, 'The fields of contact are "contactPressure", "gap" and "slip".'],
    [
      /^(shell|s[fm]\d?$)/,
      'The forces in a wall are "shellForce" and "shellMoment", with components such as "nxx" and "mxy".',
    ],
    [/^(vorticity|mach)$/, FLOW],
    [
      /^(tresca|midPrincipal|maxShear)$/,
      'That field is not supported. "principalStress" gives all three principal stresses.',
    ],
    [
      /^(elastic|principal|creep|thermal|mechanical)Strain$/,
      'That field is not supported. There are "strain" and "plasticStrain".',
    ],
    [/^[se][123]{2}$/, 'A component is named by its axes, as "sxx" and "exy" are.'],
  ]],
  ["type", [
    [
      /^(shell|s[3468]r?$|c(ps|pe|ax)\d)/,
      "The types of surface are tri3, tri6, quad4, quad8 and quad9. Their section says what they stand for.",
    ],
    [/^(truss|bar|rod|link)\d?$/, TRUSS],
    [/^spring/, SPRINGS],
    [
      /^(hex27|wedge18|pyramid\d*|beam3)$/,
      "That element is not supported. There are tet4, tet10, wedge6, wedge15, hex8, hex20, beam2, tri3, tri6, quad4, quad8 and quad9.",
    ],
  ]],
  ["shape", [
    [/^(channel|angle|tee|ellipse|[CLTUZ])$/, 'That profile is not supported. Give its constants in a "general" one.'],
  ]],
]);

function remedyIn(remedies: Remedies, asked: string): string | undefined {
  return remedies.find(([pattern]) => new RegExp(pattern, "i").test(asked))?.[1];
}

export function remedyForCommand(name: string): string | undefined {
  return remedyIn(COMMANDS, name.replace(/[_\s-]/g, "."));
}

/** `command` is the one whose parameters lack the key. */
export function remedyForKey(command: string, key: string): string | undefined {
  const hasKinematics = command === "step.explicit" || command === "step.nonlinear";
  const isSlip = hasKinematics && /^kinematic$/i.test(key);
  if (hasKinematics && /^(nlgeom|nonlinear|largeDe\w+)$/i.test(key)) return 'Use "kinematics".';
  if (command === "material.define") {
    const remedy = remedyIn(MATERIAL_KEYS, key);
    if (remedy) return remedy;
  }
  if (command === "step.static" && key === "kinematics") return NONLINEAR;
  return isSlip ? undefined : remedyIn(KEYS, key);
}

export function remedyForValue(command: string, key: string, value: string): string | undefined {
  if (command === "step.nonlinear" && key === "field" && DYNAMIC.test(value)) {
    return "A nonlinear step is static, so it has no such field. step.explicit has.";
  }
  if (command !== "step.heat" && command.startsWith("step.") && /^(temperature|heat(Flux)?|q[xyz])$/.test(value)) {
    return "Only step.heat records that field.";
  }
  return remedyIn(VALUES.get(key) ?? [], value);
}
