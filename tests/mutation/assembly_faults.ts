// The chosen faults in parts, ties, contact and bolts.

/** Name, path under engine/, sound text, faulty text, case. */
export type Row = [string, string, string, string, string];

// deno-fmt-ignore
const BOLTS: Row[] = [
  ["a later static step forgets a bolt's length", "procedures/static/mod.ts",
    "earlier.get(source.name)!.frames[0].unknowns![unknown] : value", "0 : value", "bolt-and-sleeve"],
  ["a later nonlinear step lets a bolt's length fade", "procedures/nonlinear/schedule.ts",
    "if (this.#rows[i].isKept) return this.#startValues[i];", "", "bolt-rings"],
  ["a bolt's axis does not turn", "system/bolts/turning.ts",
    "vec3At(values, node), weight)", "vec3At(values, node), 0)", "bolt-turned"],
  ["a bolt's moment is about the origin", "results/bolts.ts",
    "cross(subtract(place, middle), own)", "cross(place, own)", "bolt-sideways"],
];

// deno-fmt-ignore
const CONTACT_DECKS: Row[] = [
  ["CalculiX's exponential law falls to a tenth at its clearance", "formats/inp/keywords/interactions.ts",
    "exponent / log(100)", "exponent / log(10)", "deck-contact"],
  ["a pair that *MODEL CHANGE removes goes on acting", "formats/inp/contacts.ts",
    "if (pair.isRemoved) continue;", "if (pair.isRemoved && false) continue;", "deck-abaqus-contact"],
  ["the nodes of a PLANE have twice their shares", "formats/inp/keywords/mpcs.ts",
    "scale(normal, -share)", "scale(normal, -2 * share)", "deck-links"],
  ["a written bolt's normal points into its elements", "formats/inp_writer/bolts.ts",
    "scale(axis, -1)", "scale(axis, 1)", "export-deck-contact"],
  ["a fillet has half its radius", "formats/inp/tools/profile.ts",
    "withFillets(curves, filletRadius)", "withFillets(curves, filletRadius / 2)", "deck-rigid-tools-plane"],
  ["rigid elements touch with the side that is not named", "formats/inp/tools/faces.ts",
    "corners.toReversed()", "corners", "deck-rigid-tools"],
  ["a tool's layer is soft", "formats/inp/tools/bodies.ts",
    "const STIFFER = 10;", "const STIFFER = 0.01;", "deck-rigid-tools"],
];

// deno-fmt-ignore
const PARTS: Row[] = [
  ["instances are numbered from the last", "geometry/parts/names.ts",
    ".${counts.get(name)}", ".${uses.get(name)! + 1 - counts.get(name)!}", "parts-in-series"],
  ["each part is given the volume of the whole", "geometry/parts/report.ts",
    "parts.length === 1 ? whole", "parts.length > 0 ? whole", "parts-kept-apart"],
  ["a part that only overlaps another floats", "geometry/parts/report.ts",
    " + overlaps[k].length === 0", " === 0", "parts-kept-apart"],
];

// deno-fmt-ignore
const TIES: Row[] = [
  ["the mid-side node of a tied face takes too little of its corners", "system/constraints/ties/shares.ts",
    "-SHARED / (1 - 2 * SHARED)", "-SHARED / (1 - SHARED)", "tie-stack"],
  ["a tie's gap is read as half of what is given", "system/constraints/ties/seams.ts",
    "sides.gap ?? suitable", "(sides.gap ?? 2 * suitable) / 2", "tie-stack"],
  ["a tied temperature is measured from the wrong datum", "procedures/heat/tied.ts",
    "isJoint ? 0 : 1", "isJoint ? 1 : 1", "tie-stack"],
  ["a tie weighs the other side's functions by its own", "system/constraints/ties/moments.ts",
    "weight * functions.N[j]", "weight * N[j % count]", "tie-stack"],
];

// deno-fmt-ignore
const EXPLICIT_CONTACT: Row[] = [
  ["the increment ignores the contacts", "procedures/explicit/contact/mod.ts",
    "square(rate / 2) + squared +", "square(rate / 2) +", "explicit-bars-collide"],
  ["friction is halved", "procedures/explicit/contact/pair_forces.ts",
    "friction * pressure / sticking", "friction * pressure / sticking / 2", "explicit-sliding-block"],
  ["the pressure of a contact counts one side's nodes", "procedures/explicit/contact/pressures.ts",
    "3 * index + side] +=", "3 * index + side] =", "explicit-bars-collide"],
];

// deno-fmt-ignore
const STATIC_CONTACT: Row[] = [
  ["a wall touches with its middle", "system/contact/placed_surface.ts",
    "- lift - own", "- own", "contact-shells"],
  ["a quadratic triangle's middle functions are too large", "system/mortar/face_functions.ts",
    "= 2 * own * next;", "= 4 * own * next;", "contact-patch-test"],
  ["friction's limit does not follow the pressure", "system/contact/grip.ts",
    "friction * state.pressure * (direction", "friction * (direction", "contact-sliding-block"],
  ["an interference comes all at once", "system/contact/contacts.ts",
    "lasting + this.#misfitShare * misfit", "lasting", "contact-shrink-fit"],
  ["a clearance has the wrong sign", "system/contact/offsets.ts",
    "(clearance ?? 0) - site.gap : 0", "-(clearance ?? 0) - site.gap : 0", "contact-shrink-fit"],
  ["the slip of earlier increments is forgotten", "system/contact/contacts.ts",
    "?.slipped ?? 0) + slip", "?.slipped ?? 0) * 0 + slip", "contact-sliding-block"],
  ["a ring's contact has a unit depth", "system/mortar/placed_tile.ts",
    "atRest.jacobian * this.tile.widthAt(atRest.functions.N, atRest.position)", "atRest.jacobian", "hertz-spheres-light"],
];

export const ASSEMBLIES: Row[] = [
  ...PARTS,
  ...TIES,
  ...STATIC_CONTACT,
  ...EXPLICIT_CONTACT,
  ...BOLTS,
  ...CONTACT_DECKS,
];
