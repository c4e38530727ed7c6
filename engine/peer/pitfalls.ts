// The ways in which CalculiX 2.23 is known to answer our decks otherwise than the model means. Each goes as a note with
// a miss, so that none is held against CalculiX without its cause.
import { distance } from "../base/vec3.ts";
import { sectionAs } from "../elements/families.ts";
import { isTruss, vibrates } from "../formats/inp_writer/deck.ts";
import { actingIn, type Amplitude } from "../model/conditions.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Solution } from "../procedures/solution.ts";

/** A brick that is longer than this many times its thickness loses a percent or more of its bending to rounding. */
const MOST_SLENDERNESS = 100;

/** A step that ModelCraft has solved, and the deck that CalculiX is given for it. */
interface Exported {
  readonly own: Solution;
  /** Whether a line of the deck matches. */
  has(line: RegExp): boolean;
}

const VOLUME_LOAD = /^[^*,]+, (GRAV|B[XYZ]),/m;

function elementCard(types: string): RegExp {
  return new RegExp(`^\\*ELEMENT, TYPE=(${types}),`, "m");
}

function isModal({ own }: Exported): boolean {
  return vibrates(own.step);
}

function isTransient(exported: Exported): boolean {
  return exported.has(/^\*HEAT TRANSFER(, DIRECT)?$/m);
}

function isHeated({ own: { step, dofs: { model } } }: Exported): boolean {
  return traitsOf(step).takes.includes("temperature") && actingIn(model.temperatures, step).length > 0;
}

function movesUnderVolumeLoad(exported: Exported): boolean {
  return exported.has(/^\*DYNAMIC, EXPLICIT/m) && exported.has(VOLUME_LOAD);
}

/** For each beam element, its length over the square root of its area. */
function slendernesses({ own: { dofs: { model: { mesh, sections } } } }: Exported): number[] {
  return sections.flatMap((section, element) => {
    const area = sectionAs("beam", section)?.properties.A;
    if (area === undefined || isTruss(section)) return [];
    const [start, end] = mesh.nodesOf(element);
    return [distance(mesh.position(start), mesh.position(end)) / Math.sqrt(area)];
  });
}

/** ModelCraft's mean increment stands for CalculiX's, which has the same limits. */
function hasPulseWithinIncrement({ own: { step, summary: { increments }, dofs: { model } } }: Exported): boolean {
  if (!increments) return false;
  const increment = step.duration! / increments;
  const hasPulse = (table: Amplitude): boolean =>
    table.slice(2).some(([end], row) => end - table[row][0] < increment && end <= step.duration!);
  return actingIn(model.loads, step).some(({ amplitude }) => amplitude && hasPulse(amplitude));
}

const PITFALLS: readonly [applies: (exported: Exported) => boolean, note: string][] = [
  [
    hasPulseWithinIncrement,
    "A load rises and falls within one increment. ModelCraft integrates its amplitude, and CalculiX reads it only at " +
    "the increments. Our deck does not ask for the shorter increments that CalculiX would need.",
  ],
  [
    movesUnderVolumeLoad,
    "In an explicit step CalculiX spreads gravity or a body force over the nodes otherwise than the mass, so a " +
    "distorted or quadratic element that falls freely vibrates.",
  ],
  [
    (exported) => movesUnderVolumeLoad(exported) && exported.has(elementCard("C3D8I")),
    "In an explicit step, CalculiX's C3D8I falls 6.4 times too far under gravity, even as a single cube.",
  ],
  [
    (exported) => isModal(exported) && exported.has(elementCard("C3D4|C3D6|C3D8R")),
    "CalculiX integrates the mass of C3D4, C3D6 and C3D8R at fewer points than ModelCraft, which raises frequencies.",
  ],
  [
    (exported) => isModal(exported) && exported.has(elementCard("B31")) && slendernesses(exported).some((s) => s < 1),
    "Our deck has B31 beams that are shorter than they are thick. In CalculiX those have many spurious modes, which " +
    "take the places of the beam's own, so unlike modes may be compared. B32R, which its manual recommends, has none.",
  ],
  [
    (exported) => slendernesses(exported).some((slenderness) => slenderness > MOST_SLENDERNESS),
    `Our deck has beam elements over ${MOST_SLENDERNESS} times as long as they are thick. The bending of the bricks ` +
    "that CalculiX makes of them is lost in rounding.",
  ],
  [
    (exported) =>
      exported.has(/^\*STATIC/m) && exported.has(/^\*STEP,.*NLGEOM/m) && exported.has(/^\*ELASTIC/m) &&
      exported.has(elementCard("C(3D|P[ES]|AX)\\w+")),
    "With NLGEOM, CalculiX puts Green's strain into Hooke's law, and ModelCraft the logarithmic strain. They are " +
    "different materials where strains are large, and a reference for one does not hold for the other.",
  ],
  [
    (exported) =>
      exported.has(/^\*(PLASTIC|HYPERELASTIC)/m) && exported.has(elementCard("C3D(8|10|15|20)|C(PE|AX)[46]")),
    "CalculiX integrates these elements fully, and they lock in a material that keeps its volume, as rubber and a " +
    "yielding metal do.",
  ],
  [
    (exported) => exported.has(/^\*PLASTIC/m) && exported.has(/^\*STEP,.*NLGEOM/m),
    "With NLGEOM, CalculiX's law of plasticity has another elastic energy than ModelCraft's, and other increments.",
  ],
  [
    (exported) => isModal(exported) && exported.has(elementCard("C3D8I")),
    "CalculiX's C3D8I has another mass matrix, which lowers the frequencies of a coarse mesh.",
  ],
  [
    (exported) => exported.has(/^\*FILM/m) && exported.has(elementCard("D?C3D6")),
    "CalculiX integrates a film on a face of C3D6 at fewer points than ModelCraft.",
  ],
  [
    (exported) => exported.has(/^\*\* MODELCRAFT,.* HARD=/m),
    "CalculiX has no hard contact from surface to surface. In our deck the faces sink in by a fiftieth of what a layer of elements is compressed, and those that stick give way ten times as easily.",
  ],
  [
    (exported) => exported.has(/^\*CONTACT PAIR/m),
    "CalculiX closes a contact at points within the faces, and ModelCraft in the mean round each node. They differ at the rim of a contact, and less on a finer mesh.",
  ],
  [
    (exported) => exported.has(/^\*PRE-TENSION SECTION/m),
    "CalculiX lets the two faces of a bolt's cut warp and tilt against each other, which shows where the stress across it is not uniform.",
  ],
  [
    isTransient,
    "CalculiX's increments of heat are of first order, and ModelCraft's of second. Our deck has the step's own " +
    "increment, or else 200 equal ones. CalculiX also takes a table of specific heat at the end of each.",
  ],
  [
    (exported) => isTransient(exported) && exported.has(elementCard("D?C3D(4|6|8[IR]?)")),
    "ModelCraft lumps the heat capacity of a linear element at its nodes, and CalculiX does not.",
  ],
  [
    (exported) => isHeated(exported) && exported.has(elementCard("C3D8I|C3D6")),
    "Where the temperature varies within an element, CalculiX's C3D8I takes its mean and so does not bend, and the " +
    "stress of its C3D6 ripples.",
  ],
  [
    (exported) => isHeated(exported) && exported.has(elementCard("C3D20")),
    "CalculiX does not interpolate the temperature of a C3D20 with its shape functions, which shows unless it is linear.",
  ],
];

/** The notes for a deck, which is given in pieces of whole lines. */
export function pitfallsOf(own: Solution, deck: readonly string[]): string[] {
  const exported: Exported = { own, has: (line) => deck.some((piece) => line.test(piece)) };
  return PITFALLS.filter(([applies]) => applies(exported)).map(([, note]) => note);
}

/** The note for an effective mass, if its deck needs one. */
export function pitfallsOfMasses(deck: readonly string[]): string[] {
  const note = "CalculiX prints nine times the effective mass for C3D8I, even for a single cube, and so for the B31 " +
    "beams of our deck. It prints the right mass for B32R.";
  return deck.some((piece) => elementCard("C3D8I|B31").test(piece)) ? [note] : [];
}
