// The sequence of steps. A nonlinear static step continues the last of its kind. Every other step starts from the
// undeformed model, which serves a deck's only where nothing remembers the past.
import { InputError } from "../../base/errors.ts";
import { solves, traitsOf } from "../../model/step_kinds.ts";
import type { Card, CardGroup } from "./card.ts";
import { ContactHistory } from "./contacts.ts";
import type { Deck, Subject } from "./deck.ts";
import type { Query } from "./keyword.ts";
import { Bolts } from "./keywords/bolts.ts";
import { Materials } from "./keywords/materials.ts";
import { procedureOf, readersOf } from "./keywords/mod.ts";
import { Missing } from "./report.ts";
import { buckles, type DeckStep, findsModes, followsArc, followsMotion, vibrates } from "./step.ts";

const MAX_STEPS = 10_000;

/** A deck with no step that we know is taken for a structure. */
export function subjectsOf(groups: readonly CardGroup[]): Subject[] {
  const cards = groups.flatMap(({ cards }) => cards);
  const subjects = cards.flatMap((card): Subject[] => {
    const reader = procedureOf(card);
    if (!reader) return [];
    if (reader.isTransient?.(card)) return ["heat", "transient heat"];
    return followsMotion({ procedure: reader })
      ? [...traitsOf(reader).physics, "motion"]
      : [...traitsOf(reader).physics];
  });
  if (subjects.length === 0) return ["structure"];
  const isHeated = subjects.includes("heat") || cards.some((card) => card.is("TEMPERATURE"));
  return isHeated && subjects.includes("structure") ? [...subjects, "heated structure"] : subjects;
}

/** Emits the command of each step. */
export function readProcedures(deck: Deck, groups: readonly CardGroup[]): DeckStep[] {
  const steps: DeckStep[] = [];
  const { report } = deck;
  if (groups.length > MAX_STEPS) {
    report.refuse(groups[MAX_STEPS].card.place, `A deck may have ${MAX_STEPS} steps. Split it.`);
  }
  let start = 0;
  const materials = deck.state(Materials);
  // In CalculiX, *HYPERELASTIC turns NLGEOM on.
  let nlgeom = materials.lists("HYPERELASTIC") && !deck.isAbaqus ? true : undefined;
  // RIKS starts from the loads of the step before, which it can do only if that follows a path too.
  const isNonlinear = (card: Card): boolean =>
    card.has("RIKS") || card.is("CONTACT", "CONTACT PAIR", "CHANGE SURFACE BEHAVIOR");
  const keepsState = materials.yields || deck.state(ContactHistory).isNonlinear ||
    groups.some(({ cards }) => cards.some(isNonlinear));
  let continued: DeckStep | undefined;
  let base: DeckStep | undefined;
  for (const { card, cards } of groups.slice(0, MAX_STEPS)) {
    const [first, second] = cards.filter((card) => readersOf(card).procedure);
    const plain = first && procedureOf(first);
    const isPerturbation = deck.isAbaqus && (card.has("PERTURBATION") || findsModes({ procedure: plain }));
    if (card.has("NLGEOM")) nlgeom = card.word("NLGEOM") !== "NO";
    const isOnPath = plain?.onPath !== undefined &&
      (first.has("RIKS") || !isPerturbation && (nlgeom || keepsState));
    const isFinite = followsMotion({ procedure: plain }) ? nlgeom ?? deck.isAbaqus : isOnPath && nlgeom === true;
    const reader = first && procedureOf(first, isOnPath);
    const duration = reader ? report.attempt(first, () => reader.durationOf(first)) ?? 1 : 0;
    const procedure = reader && { card: first, kind: reader.kind, ...reader.isTransient?.(first) && { duration } };
    // Abaqus's frequencies take a preload only after NLGEOM.
    const isPreloaded = deck.isAbaqus ? buckles({ procedure }) : findsModes({ procedure }) && card.has("PERTURBATION");
    const step: DeckStep = {
      card,
      cards,
      name: card.get("NAME") || `Step-${steps.length + 1}`,
      procedure,
      base,
      preload: isPreloaded ? base : undefined,
      continued,
      previous: steps.at(-1),
      opening: base?.opening ?? base,
      isPerturbation,
      hasHistory: base !== undefined && !isPerturbation,
      nlgeom,
      isFinite,
      isOnPath,
      start,
      duration,
    };
    if (second) report.refuse(second.place, "This step already has a procedure. Give each step one.");
    report.attempt(card, () => {
      if (!procedure) {
        throw new Missing(
          "This step has no procedure. Add *STATIC, *FREQUENCY, *BUCKLE, *HEAT TRANSFER or *DYNAMIC, EXPLICIT.",
        );
      }
      checkNonlinear(deck, step);
      if (continued) checkContinues(deck, step, continued);
      if (base) checkIndependent(deck, step, base);
    });
    if (reader) report.attempt(first, () => reader.define(first, deck, step));
    if (followsMotion(step) && nlgeom === undefined) {
      deck.warnOfDialect(card, "Without NLGEOM, deformations count as small", "takes them as finite");
    }
    if (!findsModes(step) && !isPerturbation) {
      start += step.duration;
      base = step;
    }
    if (isOnPath) continued = step;
    steps.push(step);
  }
  return steps;
}

/** Refuses a step whose parameters do not suit RIKS or rubber. */
function checkNonlinear(deck: Deck, step: DeckStep): void {
  const { card, isFinite, isOnPath, isPerturbation } = step;
  if (isOnPath && card.has("PERTURBATION") && (followsArc(step) || deck.state(Materials).yields)) {
    throw new InputError("A step with RIKS, or of a material that yields, is not linear. Remove PERTURBATION.");
  }
  const deforms = solves(step.procedure!, "structure") && !findsModes(step) && !isPerturbation;
  if (deforms && !isFinite && deck.state(Materials).used.some(({ rubber }) => rubber)) {
    throw new InputError("*HYPERELASTIC is a law of finite strain. Give this step NLGEOM, or the material *ELASTIC.");
  }
}

/** `continued` has left the model deformed or yielded. Heat flows as if it had not. */
function checkContinues({ isAbaqus }: Deck, step: DeckStep, continued: DeckStep): void {
  const follows = `This step follows the ${continued.isFinite ? "NLGEOM" : "nonlinear"} step "${continued.name}"`;
  if (followsArc(continued)) throw new InputError(`${follows}, which has RIKS, and so must be the last. Remove it.`);
  if (!solves(step.procedure!, "structure") || followsMotion(step)) return;
  if (findsModes(step) && (continued.isFinite || step.preload || buckles(step))) {
    throw new InputError(
      `${follows}, and only a linear step can be a preload. Remove ${
        continued.isFinite ? "NLGEOM there" : "*PLASTIC"
      }` +
        `${isAbaqus && vibrates(step) ? " for the frequencies without preload" : ", or move this step before it"}.`,
    );
  }
  if (continued.isFinite && !step.isFinite) {
    throw new InputError(
      `${follows}, which only another static NLGEOM step can continue. Move it before that step, or to a deck of its own.`,
    );
  }
  if (step.isFinite && !continued.isFinite) {
    throw new InputError(`${follows}, whose state is one of small strain. Give NLGEOM to both, or to neither.`);
  }
}

/** `base` is the last step that moved the model. After a linear static one, the total loads alone decide the next. */
function checkIndependent({ isAbaqus }: Deck, step: DeckStep, base: DeckStep): void {
  const refuse = (what: string, remedy: string): never => {
    throw new InputError(`This step ${what} the step "${base.name}", but every step here starts undeformed. ${remedy}`);
  };
  if (followsMotion(step) || followsMotion(base)) {
    refuse("continues from the deformed state of", "Put it in a deck of its own.");
  }
  if (step.preload && !solves(base.procedure ?? step.procedure!, "structure")) {
    throw new InputError(
      `The heat step "${base.name}" cannot be this step's preload. Put a *STATIC step between them.`,
    );
  }
  if (step.card.has("PERTURBATION") && !isAbaqus && !step.preload) {
    refuse("is preloaded by", "Remove PERTURBATION for the answer without preload.");
  }
}

/**
 * Emits the commands that solve a deck and report on it. Their ids are the keys of `run --json`.
 * Returns the ids of those that every deck gets, as against those that answer its output requests.
 */
export function emitQueries(deck: Deck, steps: readonly DeckStep[]): string[] {
  if (steps.length === 0) return [];
  const routineIds = ["solve"];
  deck.emit(steps[0].card, "solve.run", {}, "solve");
  const requests = new Map<string, CardGroup["cards"]>();
  for (const step of steps) {
    const emit = ([key, command, params]: Query): string => {
      deck.emit(step.card, command, { ...params, step: step.name }, `${step.name}.${key}`);
      return `${step.name}.${key}`;
    };
    if (step.procedure) routineIds.push(...procedureOf(step.procedure.card, step.isOnPath)!.queries(deck).map(emit));
    routineIds.push(...[...deck.state(ContactHistory).queriesOf(step), ...deck.state(Bolts).queriesOf(step)].map(emit));
    // A step with no request of a keyword keeps those of the step before.
    const own = step.cards.filter((card) => readersOf(card).output);
    for (const { keyword } of own) requests.set(keyword, []);
    for (const card of own) requests.get(card.keyword)!.push(card);
    const asked = [...requests.values()].flat().flatMap((card) => readersOf(card).output!(card, deck, step));
    for (const query of new Map(asked.map((query) => [query[0], query])).values()) emit(query);
  }
  return routineIds;
}
