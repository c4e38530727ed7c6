// The features of Gmsh's meshes and of decks: those that the readers define, and those that one file has.
import type { Files } from "../base/files.ts";
import { CONDUCTING_ELEMENTS, DECK_ELEMENTS } from "../formats/deck_elements.ts";
import { formatOf } from "../formats/format_of.ts";
import { canonical, type Card } from "../formats/inp/card.ts";
import { KEYWORDS } from "../formats/inp/keywords/mod.ts";
import { Lexer } from "../formats/inp/lexer.ts";
import { NAMES_BY_SECTION } from "../formats/inp_writer/surfaces.ts";
import { BEAM } from "../formats/mesh_file.ts";
import { GMSH_TYPES } from "../formats/msh/cell_types.ts";
import { readMsh } from "../formats/msh/mod.ts";
import type { Feature } from "./feature.ts";

/** Finding a file's features means reading it a second time, so a file larger than this is skipped. */
const MOST_BYTES = 2_000_000;

const GMSH_FORMS = ["2.2 text", "2.2 binary", "4.1 text", "4.1 binary"];
const GMSH_BEAMS: Feature = "gmsh: lines as beams";

const OTHER_TYPES = ["B32R", "MASS", "SPRING1", "SPRING2", "SPRINGA", "DASHPOTA", "GAPUNI"];
const TIMED = ["OP", "OP=NEW", "AMPLITUDE"];

/** What the writer of decks can write, by keyword. A test holds this against the writer's source. */
export const WRITTEN: Readonly<Record<string, readonly string[]>> = {
  "HEADING": [],
  "NODE": [],
  "ELEMENT": [
    "TYPE",
    "ELSET",
    "note TYPE",
    ...[...DECK_ELEMENTS.keys(), ...CONDUCTING_ELEMENTS.keys(), ...NAMES_BY_SECTION, ...OTHER_TYPES].map((type) =>
      `TYPE=${type}`
    ),
  ],
  "NSET": ["NSET"],
  "ELSET": ["ELSET"],
  "SURFACE": ["NAME", "TYPE", "TYPE=ELEMENT", "TYPE=NODE"],
  "MATERIAL": ["NAME"],
  "ELASTIC": ["TYPE", "TYPE=ENGINEERING CONSTANTS", "TYPE=ANISO"],
  "DENSITY": [],
  "PLASTIC": ["HARDENING", "HARDENING=KINEMATIC", "HARDENING=COMBINED"],
  "CYCLIC HARDENING": [],
  "HYPERELASTIC": ["NEO HOOKE", "MOONEY-RIVLIN", "YEOH", "OGDEN", "N"],
  "CONDUCTIVITY": ["TYPE", "TYPE=ORTHO", "TYPE=ANISO"],
  "SPECIFIC HEAT": [],
  "EXPANSION": ["ZERO", "TYPE", "TYPE=ORTHO", "TYPE=ANISO"],
  "ORIENTATION": ["NAME", "SYSTEM", "SYSTEM=RECTANGULAR", "SYSTEM=CYLINDRICAL"],
  "SOLID SECTION": ["ELSET", "MATERIAL", "ORIENTATION"],
  "BEAM SECTION": ["ELSET", "MATERIAL", "SECTION", "note FIRST AXIS", ...shapes("RECT CIRC PIPE BOX I")],
  "BEAM GENERAL SECTION": ["ELSET", "DENSITY", "SECTION", ...shapes("GENERAL"), ...notesOf("BEAM GENERAL SECTION")],
  "TRANSVERSE SHEAR STIFFNESS": [],
  "SHELL SECTION": ["ELSET", "MATERIAL", "ORIENTATION", "COMPOSITE", "OFFSET", "NODAL THICKNESS"],
  "MEMBRANE SECTION": ["ELSET", "MATERIAL", "ORIENTATION"],
  "NODAL THICKNESS": [],
  "SPRING": ["ELSET", "ORIENTATION"],
  "DASHPOT": ["ELSET"],
  "TRANSFORM": ["NSET", "TYPE", "TYPE=R", "TYPE=C"],
  "MASS": ["ELSET"],
  "EQUATION": [],
  "COUPLING": ["CONSTRAINT NAME", "REF NODE", "SURFACE"],
  "KINEMATIC": [],
  "DISTRIBUTING": [],
  "TIE": ["NAME", "POSITION TOLERANCE", "ADJUST", "ADJUST=NO"],
  "SURFACE INTERACTION": ["NAME"],
  "SURFACE BEHAVIOR": [
    "PRESSURE-OVERCLOSURE",
    "PRESSURE-OVERCLOSURE=LINEAR",
    "PRESSURE-OVERCLOSURE=TABULAR",
    "note HARD",
  ],
  "FRICTION": ["note HARD"],
  "CONTACT PAIR": ["INTERACTION", "TYPE", "TYPE=SURFACE TO SURFACE", "ADJUST", "note NAME"],
  "CLEARANCE": ["MASTER", "SLAVE", "VALUE"],
  "MODEL CHANGE": ["TYPE", "TYPE=CONTACT PAIR", "ADD", "REMOVE"],
  "CONTACT": notesOf("CONTACT"),
  "CONTACT INCLUSIONS": [],
  "CONTACT PROPERTY ASSIGNMENT": [],
  "GAP": ["ELSET", ...notesOf("GAP")],
  "PRE-TENSION SECTION": ["SURFACE", "ELEMENT", "NODE", "note NAME"],
  "AMPLITUDE": ["NAME"],
  "INITIAL CONDITIONS": ["TYPE", "TYPE=VELOCITY", "TYPE=TEMPERATURE"],
  "STEP": ["NAME", "INC", "NLGEOM", "NLGEOM=NO", "PERTURBATION"],
  "BUCKLE": [],
  "STATIC": ["RIKS", ...notesOf("STATIC")],
  "TIME POINTS": ["NAME"],
  "FREQUENCY": [],
  "DYNAMIC": ["EXPLICIT", ...notesOf("DYNAMIC")],
  "HEAT TRANSFER": ["STEADY STATE", "DIRECT", ...notesOf("HEAT TRANSFER")],
  "CONTROLS": [],
  "PHYSICAL CONSTANTS": ["ABSOLUTE ZERO", "STEFAN BOLTZMANN"],
  "TEMPERATURE": ["OP", "OP=NEW"],
  "BOUNDARY": [...TIMED, "11", "FIXED"],
  "CLOAD": TIMED,
  "DLOAD": [...TIMED, ...loads("GRAV CENTRIF P P1 P2 P3 P4 P5 P6 BX BY BZ")],
  "CFLUX": TIMED,
  "DFLUX": [...TIMED, ...loads("S1 S2 S3 S4 S5 S6 SPOS SNEG BF")],
  "FILM": [...TIMED, "FILM AMPLITUDE", ...loads("F1 F2 F3 F4 F5 F6 FPOS FNEG")],
  "RADIATE": [...TIMED, "RADIATION AMPLITUDE", ...loads("R1 R2 R3 R4 R5 R6 RPOS RNEG")],
  "NODE PRINT": ["NSET", "FREQUENCY", "TIME POINTS", "GLOBAL"],
  "NODE FILE": [],
  "EL FILE": [],
  "CONTACT FILE": [],
  "END STEP": [],
};

function shapes(names: string): string[] {
  return names.split(" ").map((name) => `SECTION=${name}`);
}

function loads(types: string): string[] {
  return types.split(" ").map((type) => `load ${type}`);
}

function notesOf(keyword: string): string[] {
  return KEYWORDS.get(canonical(keyword))?.notes?.map((name) => `note ${name}`) ?? [];
}

/** For each keyword, its parameters, values and labels, keyed by their canonical spelling. */
const PARTS = new Map([...KEYWORDS].map(([key, { name, parameters = new Map(), words = [] }]) => {
  const listed = [...parameters.values()].flatMap(({ name, values }: { name: string; values: string[] }) => [
    name,
    ...values.filter(Boolean).map((value) => `${name}=${value}`),
  ]);
  const parts = [...listed, ...words, ...notesOf(name)];
  return [key, new Map(parts.map((part) => [canonical(part), part]))];
}));

function deckNames(keyword: string, parts: Iterable<string>): string[] {
  return [`*${keyword}`, ...[...parts].map((part) => `*${keyword}, ${part}`)];
}

export function definedFileFeatures(): Feature[] {
  const read = [...KEYWORDS].flatMap(([key, { name }]) => deckNames(name, PARTS.get(key)!.values()));
  const written = Object.entries(WRITTEN).flatMap(([keyword, parts]) => deckNames(keyword, parts));
  return [
    ...GMSH_FORMS.map((form): Feature => `gmsh: version ${form}`),
    ...[...GMSH_TYPES.keys()].map(gmshCell),
    GMSH_BEAMS,
    ...["*INCLUDE", ...read].map((name): Feature => `deck: ${name}`),
    ...written.map((name): Feature => `written deck: ${name}`),
  ];
}

function gmshCell(code: number): Feature {
  const { dimension, nodeCount, type } = GMSH_TYPES.get(code)!;
  return `gmsh: type ${code} (${type?.name ?? `${nodeCount}-node ${["point", "line", "face"][dimension]}`})`;
}

/** The features of a mesh or a deck that has been imported. */
export async function importedFeatures(files: Files, path: string, meshOnly: boolean): Promise<Feature[]> {
  const bytes = await files.read(path);
  if (bytes.length > MOST_BYTES) return [];
  if (formatOf(bytes) === "msh") return gmshFeatures(bytes, path);
  const cards = (await cardsOf(files, path, bytes)).filter((card) => !meshOnly || KEYWORDS.get(card.keyword)?.isMesh);
  const includes = /^\s*\*include\b/im.test(new TextDecoder().decode(bytes)) ? ["*INCLUDE"] : [];
  return [...includes, ...cards.flatMap(cardNames)].map((name): Feature => `deck: ${name}`);
}

export async function writtenFeatures(files: Files, path: string): Promise<Feature[]> {
  const cards = await cardsOf(files, path, await files.read(path));
  return cards.flatMap(cardNames).map((name): Feature => `written deck: ${name}`);
}

function gmshFeatures(bytes: Uint8Array, path: string): Feature[] {
  const [, major, isBinary] = /\$MeshFormat\s+(\d)\S*\s+(\d)/.exec(new TextDecoder().decode(bytes))!;
  const kinds = new Set(readMsh(bytes, path).mesh.kinds);
  return [
    `gmsh: version ${GMSH_FORMS[(major === "4" ? 2 : 0) + Number(isBinary)]}`,
    ...[...GMSH_TYPES].filter(([, kind]) => kinds.has(kind)).map(([code]) => gmshCell(code)),
    ...kinds.has(BEAM) ? [GMSH_BEAMS] : [],
  ];
}

async function cardsOf(files: Files, path: string, bytes: Uint8Array): Promise<Card[]> {
  const lexer = new Lexer(files);
  await lexer.read(path, bytes);
  return lexer.cards;
}

function cardNames(card: Card): string[] {
  const known = PARTS.get(card.keyword);
  if (!known) return [];
  const typed = [
    ...card.parameters.flatMap(([name, value]) => [name, `${name}=${value}`]),
    ...card.note?.parameters.map(([name]) => `note ${name}`) ?? [],
    ...labelsOf(card),
  ];
  return deckNames(
    KEYWORDS.get(card.keyword)!.name,
    new Set(typed.flatMap((part) => known.get(canonical(part)) ?? [])),
  );
}

function labelsOf(card: Card): string[] {
  const { wordsIn } = KEYWORDS.get(card.keyword)!;
  return wordsIn ? [...card.rows()].flatMap((row) => wordsIn(row)) : [];
}
