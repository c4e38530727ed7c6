// A deck's beam has the tangent t, the first axis n1 and the second n2 = t × n1. They are our local x, y and z.
import { InputError } from "../../../base/errors.ts";
import { formatPoint, quote } from "../../../base/text.ts";
import { cross, norm, normalize, subtract, type Vec3 } from "../../../base/vec3.ts";
import type { Profile } from "../../../elements/beams/profiles.ts";
import { elementSelector } from "../../groups.ts";
import { at, canonical, type Card } from "../card.ts";
import type { Deck, IdScope } from "../deck.ts";
import type { KeywordRow } from "../keyword.ts";
import { noted } from "../notes.ts";
import { turned } from "../placement.ts";
import { type DataLine, parseNumber } from "../row.ts";
import { constantModuli } from "./elasticity.ts";
import { type DeckMaterial, Materials } from "./materials.ts";
import { checkBarMaterial, needs, Sections } from "./sections.ts";
import { nameOr } from "./sets.ts";

/** The values of SECTION, beside GENERAL. */
const SECTION_SHAPES = ["RECT", "RECTANGULAR", "CIRC", "CIRCULAR", "PIPE", "THICKPIPE", "BOX", "I"] as const;

const DEFAULT_FIRST_AXIS: Vec3 = [0, 0, -1];
/** The sine of the least angle between a beam and its first axis. */
const LEAST_TILT = 1e-3;

const RELEASE_CODES: Record<string, string> = { T: "rx", M1: "ry", M2: "rz" };
const PARAMETERS = "ELSET, MATERIAL, SECTION, OFFSET1, OFFSET2, POISSON, TEMPERATURE";

export const BEAM_KEYWORDS: KeywordRow[] = [
  {
    name: "BEAM SECTION",
    level: "part",
    parameters: PARAMETERS,
    read: { section: readBeamSection },
    notes: ["FIRST AXIS"],
    words: SECTION_SHAPES.map((shape) => `SECTION=${shape}`),
    firstFraction: 0,
  },
  {
    name: "BEAM GENERAL SECTION",
    level: "part",
    parameters: `${PARAMETERS}, DENSITY`,
    read: { section: readBeamSection },
    notes: ["FIRST AXIS", "CY", "CZ", "WT", "AY", "AZ"],
    words: ["SECTION=GENERAL"],
    firstFraction: 0,
  },
  { name: "TRANSVERSE SHEAR STIFFNESS", level: "BEAM GENERAL SECTION", firstFraction: 0 },
  {
    name: "RELEASE",
    level: "part",
    read: { joint: readReleases },
    words: ["S1", "S2", "ALLM", ...Object.keys(RELEASE_CODES)],
    wordsIn: (row) => [row.text(1), ...row.text(2).split("-")],
    passedOver: { applies: () => true, what: "*RELEASE", remedy: "mesh the hinge with solids" },
  },
];

function readBeamSection(card: Card, deck: Deck, scope: IdScope): void {
  const { set, cells } = deck.state(Sections).claim(card, scope, (kind) => needs(kind) === "*BEAM SECTION");
  const materials = deck.state(Materials);

  if (card.real("OFFSET1", 0) !== 0 || card.real("OFFSET2", 0) !== 0) {
    throw new InputError("A beam's offset is not supported. Put its nodes on the centroid, and couple them.");
  }
  const holdsMaterial = card.is("BEAM GENERAL SECTION") && !card.has("MATERIAL");
  const [sizes, axis, moduli] = card.fewRows(holdsMaterial ? 3 : 1, holdsMaterial ? 3 : 2, "Remove the rest.");
  if (!holdsMaterial && card.has("DENSITY")) {
    throw new InputError("Give the density in the material, or leave MATERIAL out.");
  }
  const material = holdsMaterial
    ? materials.define(ownMaterial(deck, card, moduli, materials.freeName()))
    : materials.use(card.need("MATERIAL"));
  checkBarMaterial(deck, material, "beam");
  const written = withShearStiffness(at(sizes, () => readProfile(deck, card, sizes)), card, material);
  const firstIsUp = card.note?.word("FIRST AXIS") === "Z" && written.shape !== "I";
  const profile = withFibres(firstIsUp ? quarterTurned(written) : written, card);
  const given = axis?.length ? at(axis, () => axis.atMost(3).vector(0)) : DEFAULT_FIRST_AXIS;
  const byAxis = new Map<string, { up: Vec3; cells: number[] }>();
  for (const cell of cells) {
    const first = turned(scope.placement, given);
    const second = secondAxis(deck, cell, first);
    const up = firstIsUp ? first : second;
    const key = up.map((x) => Math.round(1e12 * x)).join();
    (byAxis.get(key) ?? byAxis.set(key, { up, cells: [] }).get(key)!).cells.push(cell);
  }
  for (const { up, cells } of byAxis.values()) {
    const on = nameOr(set, cells, elementSelector(deck.mesh, cells));
    deck.emit(card, "section.beam", { on, material: material.name, profile, up });
  }
}

/** The same section, with its local y and z exchanged. */
function quarterTurned(profile: Profile): Profile {
  switch (profile.shape) {
    case "rectangle":
      return { ...profile, width: profile.height, height: profile.width };
    case "box":
      return { ...profile, width: profile.height, height: profile.width, web: profile.flange, flange: profile.web };
    case "general":
      return { ...profile, Iy: profile.Iz, Iz: profile.Iy, ky: profile.kz, kz: profile.ky };
    default:
      return profile;
  }
}

function withFibres(profile: Profile, card: Card): Profile {
  if (profile.shape !== "general" || !["CY", "CZ", "WT"].some((name) => card.note?.has(name))) return profile;
  const [cy, cz, Wt] = ["CY", "CZ", "WT"].map((name) => at(card.note!, () => parseNumber(card.note!.need(name))));
  const [Ay, Az] = ["AY", "AZ"].map((name) => at(card.note!, () => noted(card, name)));
  return { ...profile, fibres: { cy, cz, Wt, ...Ay !== undefined && { Ay }, ...Az !== undefined && { Az } } };
}

function secondAxis({ mesh, orientingNodes }: Deck, cell: number, ofSection: Vec3): Vec3 {
  const [start, end] = Array.from(mesh.nodesOf(cell), (node) => mesh.position(node));
  const tangent = subtract(end, start);
  const toward = orientingNodes.get(cell);
  const first = toward === undefined ? ofSection : subtract(mesh.position(toward), start);
  const second = cross(tangent, first);
  if (norm(second) > LEAST_TILT * norm(tangent) * norm(first)) return normalize(second).map((x) => x + 0) as Vec3;
  throw new InputError(
    `The section's first axis ${formatPoint(first)} does not stand across element ${mesh.cellIds.idOf(cell)}. ` +
      `Give a direction across the beam on the second data line, and check that the beam has a length.`,
  );
}

function ownMaterial(deck: Deck, card: Card, row: DataLine, name: string): DeckMaterial {
  const [E, G] = at(row, () => [row.atMost(4).real(0, "Young's modulus"), row.real(1, "the shear modulus")]);
  const density = card.has("DENSITY") ? card.real("DENSITY", 0) : undefined;
  const expansion = deck.subjects.has("heated structure") ? at(row, () => row.real(2, 0)) : undefined;
  return { card, name, elastic: { E, nu: E / (2 * G) - 1 }, density, expansion };
}

function readProfile(deck: Deck, card: Card, row: DataLine): Profile {
  const shape = card.is("BEAM SECTION") ? canonical(card.need("SECTION")) : card.word("SECTION") || "GENERAL";
  const sizes = (count: number): number[] =>
    Array.from({ length: count }, (_, field) => row.atMost(count).real(field, "a size of the section"));
  switch (shape as typeof SECTION_SHAPES[number]) {
    case "RECT":
    case "RECTANGULAR": {
      // CalculiX takes one size for a square.
      const [width, height = width] = sizes(row.length === 1 && !deck.isAbaqus ? 1 : 2);
      return { shape: "rectangle", width, height };
    }
    case "CIRC":
    case "CIRCULAR": {
      const size = row.atMost(2).real(0, "the size of the section");
      if (row.real(1, size) !== size) {
        throw new InputError("An elliptical section is not supported. Give a general one.");
      }
      if (row.length === 1) deck.warnOfDialect(row, "The size of a CIRC section is its diameter", "takes a radius");
      return { shape: "circle", radius: row.length === 1 && deck.isAbaqus ? size : size / 2 };
    }
    case "PIPE":
    case "THICKPIPE": {
      const [radius, thickness] = sizes(2);
      return { shape: "tube", radius, thickness };
    }
    case "BOX": {
      const [width, height, web, flange, otherWeb, otherFlange] = sizes(6);
      if (web !== otherWeb || flange !== otherFlange) throw notSymmetric();
      return { shape: "box", width, height, web, flange };
    }
    case "I": {
      const [centre, height, width, otherWidth, flange, otherFlange, web] = sizes(7);
      if (2 * centre !== height || width !== otherWidth || flange !== otherFlange) throw notSymmetric();
      return { shape: "I", width, height, web, flange };
    }
  }
  if (shape === "GENERAL" && card.is("BEAM GENERAL SECTION")) {
    if (row.atMost(5).real(2, 0) !== 0) throw notSymmetric();
    const [A, Iy, Iz, J] = [0, 1, 3, 4].map((field) => row.real(field, ["A", "I11", "", "I22", "J"][field]));
    return { shape: "general", A, Iy, Iz, J, ky: 1, kz: 1 };
  }
  throw new InputError(
    `SECTION=${
      quote(shape)
    } is not supported. Use RECT, CIRC, PIPE, BOX or I, or *BEAM GENERAL SECTION with its constants.`,
  );
}

function notSymmetric(): InputError {
  return new InputError(
    "A section must be symmetric about both its axes, with the nodes at its centre. Model it with solids.",
  );
}

function withShearStiffness(profile: Profile, card: Card, { elastic }: DeckMaterial): Profile {
  const option = card.option("TRANSVERSE SHEAR STIFFNESS");
  if (!option) return profile;
  return at(option, () => {
    if (profile.shape !== "general") {
      throw new InputError("A shear stiffness needs SECTION=GENERAL. Use it, or remove this.");
    }
    // The line holds K23, then K13; where one is empty or zero, the other serves for both.
    const [row] = option.fewRows(1, 1);
    const alongSecond = row.atMost(3).real(0, 0);
    const alongFirst = row.real(1, 0);
    const { E, nu } = constantModuli(elastic)!;
    const GA = E / (2 * (1 + nu)) * profile.A;
    return { ...profile, ky: (alongFirst || alongSecond) / GA, kz: (alongSecond || alongFirst) / GA };
  });
}

function readReleases(card: Card, deck: Deck, scope: IdScope): void {
  const { mesh } = deck;
  deck.report.eachRow(card, (row) => {
    const end = ["S1", "S2"].indexOf(canonical(row.atMost(3).text(1)));
    const dofs = canonical(row.text(2)).replace("ALLM", "M1-M2-T").split("-").map((code) => RELEASE_CODES[code]);
    if (end < 0 || !dofs.every(Boolean)) {
      throw new InputError("Give the beams, S1 or S2, and ALLM or a code such as M1-M2.");
    }
    const { items } = deck.targets("element", row.text(0), scope);
    const seconds = new Set(deck.halvesOf(items));
    for (const cell of items.filter((cell) => end === 0 ? !seconds.has(cell) : !deck.secondHalves.has(cell))) {
      const point = mesh.position(mesh.nodesOf(cell)[Math.min(end, mesh.kinds[cell].nodeCount - 1)]);
      deck.emit(row, "beam.release", { on: elementSelector(mesh, [cell]), at: point, dofs });
    }
  });
}
