// Every keyword and parameter that the reader takes. Whatever is not here is refused.
import { canonical, type Card } from "../card.ts";
import type { Deck, IdScope } from "../deck.ts";
import { type CardPass, type Keyword, keywordOf, type ProcedureReader, type Readers } from "../keyword.ts";
import { AMPLITUDE_KEYWORDS } from "./amplitudes.ts";
import { BEAM_KEYWORDS } from "./beams.ts";
import { BOLT_KEYWORDS } from "./bolts.ts";
import { BUCKLING_KEYWORDS } from "./buckling.ts";
import { CONTACT_KEYWORDS } from "./contact.ts";
import { EXCHANGE_KEYWORDS } from "./exchange.ts";
import { GAP_KEYWORDS } from "./gaps.ts";
import { HEAT_KEYWORDS } from "./heat.ts";
import { HEAT_STEP_KEYWORDS } from "./heat_step.ts";
import { IDLE_KEYWORDS } from "./idle.ts";
import { IMPERFECTION_KEYWORDS } from "./imperfection.ts";
import { INITIAL_KEYWORDS } from "./initial.ts";
import { INTERACTION_KEYWORDS } from "./interactions.ts";
import { JOINT_KEYWORDS } from "./joints.ts";
import { LOAD_KEYWORDS } from "./loads.ts";
import { MATERIAL_KEYWORDS } from "./materials.ts";
import { MESH_KEYWORDS } from "./mesh.ts";
import { MPC_KEYWORDS } from "./mpcs.ts";
import { ORIENTATION_KEYWORDS } from "./orientations.ts";
import { OUTPUT_KEYWORDS } from "./output.ts";
import { PLASTIC_KEYWORDS } from "./plasticity.ts";
import { PROCEDURE_KEYWORDS } from "./procedures.ts";
import { RUBBER_KEYWORDS } from "./rubber.ts";
import { SECTION_KEYWORDS } from "./sections.ts";
import { SET_KEYWORDS } from "./sets.ts";
import { SPRING_KEYWORDS } from "./springs.ts";
import { STATIC_KEYWORDS } from "./statics.ts";
import { SUPPORT_KEYWORDS } from "./supports.ts";
import { THERMAL_MATERIAL_KEYWORDS } from "./thermal_materials.ts";
import { THICKNESS_KEYWORDS } from "./thicknesses.ts";
import { TIE_KEYWORDS } from "./ties.ts";
import { TIME_POINT_KEYWORDS } from "./time_points.ts";
import { WALL_KEYWORDS } from "./walls.ts";

/** By canonical name. Within a pass, keywords are read in this order. */
export const KEYWORDS: ReadonlyMap<string, Keyword> = new Map(
  [
    ...MESH_KEYWORDS,
    ...SET_KEYWORDS,
    ...IMPERFECTION_KEYWORDS,
    ...MATERIAL_KEYWORDS,
    ...PLASTIC_KEYWORDS,
    ...RUBBER_KEYWORDS,
    ...THERMAL_MATERIAL_KEYWORDS,
    ...ORIENTATION_KEYWORDS,
    ...SECTION_KEYWORDS,
    ...THICKNESS_KEYWORDS,
    ...WALL_KEYWORDS,
    ...BEAM_KEYWORDS,
    ...SPRING_KEYWORDS,
    ...JOINT_KEYWORDS,
    ...MPC_KEYWORDS,
    ...GAP_KEYWORDS,
    ...BOLT_KEYWORDS,
    ...TIE_KEYWORDS,
    ...INTERACTION_KEYWORDS,
    ...CONTACT_KEYWORDS,
    ...AMPLITUDE_KEYWORDS,
    ...PROCEDURE_KEYWORDS,
    ...STATIC_KEYWORDS,
    ...TIME_POINT_KEYWORDS,
    ...BUCKLING_KEYWORDS,
    ...SUPPORT_KEYWORDS,
    ...LOAD_KEYWORDS,
    ...HEAT_STEP_KEYWORDS,
    ...HEAT_KEYWORDS,
    ...EXCHANGE_KEYWORDS,
    ...INITIAL_KEYWORDS,
    ...OUTPUT_KEYWORDS,
    ...IDLE_KEYWORDS,
  ].map((row) => [canonical(row.name), keywordOf(row)]),
);

export function readersOf(card: Card): Readers {
  return KEYWORDS.get(card.keyword)?.read ?? {};
}

/** The reader of a card that says what a step does; undefined for any other card. */
export function procedureOf(card: Card, isOnPath = false): ProcedureReader | undefined {
  const { procedure } = readersOf(card);
  return (isOnPath ? procedure?.onPath : undefined) ?? procedure;
}

export function readPass(deck: Deck, pass: CardPass, scopes: readonly IdScope[] = deck.scopes): void {
  const keywords = [...KEYWORDS.values()].filter(({ read }) => read?.[pass]);
  for (const read of new Set(keywords.map(({ read }) => read![pass]!))) {
    for (const scope of scopes) {
      for (const card of scope.cards) {
        if (readersOf(card)[pass] === read) deck.report.attempt(card, () => read(card, deck, scope));
      }
    }
  }
  for (const keyword of keywords) keyword.finish?.(deck);
}
