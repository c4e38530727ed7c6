import type { Material } from "../materials/material.ts";
import type { BeamSection } from "./beams/beam.ts";
import { BEAMS } from "./beams/mod.ts";
import type { ElementFamily } from "./family.ts";
import { PLANES } from "./planes/mod.ts";
import type { PlaneSection } from "./planes/section.ts";
import type { WallSection } from "./shells/layup.ts";
import { MEMBRANES, type MembraneSection, SHELLS, type ShellSection } from "./shells/mod.ts";
import { SOLIDS, type SolidSection } from "./solids/mod.ts";

export type Section = SolidSection | BeamSection | ShellSection | MembraneSection | PlaneSection;

/** A family's name. It is the word for its elements in messages, and ends the name of its `section` command. */
export type ElementKind = Section["kind"];

export type SectionOf<Kind extends ElementKind> = Extract<Section, { kind: Kind }>;

export const FAMILIES: { readonly [Kind in ElementKind]: ElementFamily<SectionOf<Kind>> } = {
  solid: SOLIDS,
  beam: BEAMS,
  shell: SHELLS,
  membrane: MEMBRANES,
  plane: PLANES,
};

/** The family of a section or of an element type. */
export function familyOf({ kind }: { readonly kind: ElementKind }): ElementFamily<Section> {
  return FAMILIES[kind];
}

/** Whether an element type belongs to the family that a command names, as `section.solid` does. */
export function belongsTo(type: { readonly kind: ElementKind }, kind: ElementKind): boolean {
  return type.kind === kind;
}

/** A section as that of a given family, for code that handles one family; undefined if it belongs to another. */
export function sectionAs<Kind extends ElementKind>(kind: Kind, section?: Section): SectionOf<Kind> | undefined {
  return section?.kind === kind ? section as SectionOf<Kind> : undefined;
}

/** A section as that of a shell or a membrane; undefined for any other. */
export function asWall(section?: Section): WallSection | undefined {
  return section && "layup" in section ? section : undefined;
}

/** Whether a section's elements stand for whole rings round the y axis. */
export function isAxisymmetric(section?: Section): boolean {
  return section?.kind === "plane" && section.theory === "axisymmetric";
}

/** Every material in a section. Only a wall of layers has more than one. */
export function materialsOf(section: Section): Material[] {
  return asWall(section)?.layup.layers.map(({ material }) => material) ?? [section.material];
}

/** The materials of some sections, each once. */
export function materialsIn(sections: readonly Section[]): Material[] {
  return [...new Set([...new Set(sections)].flatMap((section) => section ? materialsOf(section) : []))];
}
