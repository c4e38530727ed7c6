// Loads and boundaries that CalculiX and Abaqus, or one of them and we, carry out differently.
import { solves } from "../../model/step_kinds.ts";
import type { Card } from "./card.ts";
import type { Deck } from "./deck.ts";
import { warnOfReferenceUse, warnOfReplacedShares } from "./distributing.ts";
import { Freedoms } from "./freedoms.ts";
import { EDGE_SLOT } from "./keywords/loads.ts";
import type { Applied, Family, Ledger } from "./ledger.ts";
import { buckles, type DeckStep, followsMotion, vibrates } from "./step.ts";

export class LoadDifferences {
  private readonly freedoms: Freedoms;
  /** The place of the last *CLOAD, OP=NEW. */
  #forcesRenewedAt = -1;

  constructor(private readonly deck: Deck) {
    this.freedoms = deck.state(Freedoms);
  }

  /** Ask before the line is put into the ledger. `known` gives the lines that its slot holds on those targets. */
  warnOfLine(line: Applied, targets: readonly number[], known: () => Applied[]): void {
    const { action, step, value } = line;
    if ("dof" in action) this.#warnOfNodes(line, action.dof, targets);
    if (action.kind === "CENTRIF") this.#warnOfOtherSpin(line, known());
    if (action.kind === "GRAV" || action.kind === "CENTRIF") this.#warnOfOtherAmplitude(line, known());
    if (action.kind === "move") {
      this.deck.warnOfPassedOver(line, "TYPE=VELOCITY", "give a displacement with an AMPLITUDE");
    }
    if (value === 0) return;
    if (action.kind === "hold" && !step && this.deck.isAbaqus) {
      this.deck.report.warn(
        line.place,
        "This value is prescribed here, as in CalculiX, but Abaqus takes only zero before the first step, and so " +
          "differs. For both, move the line into the step.",
      );
    }
    const stiffens = action.kind === "P" || action.kind === "CENTRIF";
    if (stiffens && vibrates(step) && step!.card.has("PERTURBATION")) {
      this.deck.warnOfCalculix(
        line,
        "A load does not change the frequencies here. With PERTURBATION, CalculiX adds this one's stiffness. " +
          "For both, remove PERTURBATION.",
      );
    }
  }

  /** Ask before a buckling step of CalculiX drops the earlier loads. */
  warnOfDroppedLoads(ledger: Ledger, step: DeckStep): void {
    if (!step.base || step.preload) return;
    if (!["CLOAD", "DLOAD"].some((family) => ledger.latest(family).some(({ value }) => value !== 0))) return;
    this.deck.warnOfDialect(
      step.card,
      "Without PERTURBATION, this buckling step drops the loads of the earlier steps",
      "keeps them as a preload",
    );
  }

  /** Ask before OP=NEW drops the family's loads. */
  warnOfRenewal(ledger: Ledger, family: Family, card: Card, step: DeckStep): void {
    if (family === "CLOAD") this.#forcesRenewedAt = card.place;
    if (family !== "DLOAD") return;
    if (ledger.latest("DLOAD", "B").some((line) => line.step !== step && line.value !== 0)) {
      this.deck.warnOfPassedOver(card, "OP=NEW for BX, BY and BZ", "also give those loads the value 0");
    }
    const other = card.is("DLOAD") ? "DSLOAD" : "DLOAD";
    if (step.cards.some((card) => card.is(other) && card.word("OP") === "NEW")) return;
    let last = step.previous;
    while (last && !last.cards.some((card) => card.is(other))) last = last.previous;
    if (last?.cards.some((card) => card.is(other) && card.spans.length > 0)) {
      this.deck.warnOfDialect(card, `OP=NEW here also drops the earlier *${other}`, "keeps that");
    }
  }

  /** Ask once all of a step's cards are in the ledger. */
  warnOfStep(ledger: Ledger, step: DeckStep): void {
    const { deck } = this;
    const spin = step.isFinite && followsMotion(step) &&
      [...ledger.latest("DLOAD", "CENTRIF")].find(({ value }) => value !== 0);
    if (spin) {
      deck.report.warn(
        spin.place,
        "CENTRIF acts on the undeformed shape here. With finite deformations CalculiX and Abaqus let it grow with " +
          "the radius. Check that the radial motion is small.",
      );
    }
    this.#warnOfEdgeLoads(ledger, step);
    if (deck.isAbaqus) return;
    this.#warnOfDroppedHeat(ledger, step);
    this.#warnOfAddedGravity(ledger.latest("DLOAD", "GRAV"), step);
    warnOfReplacedShares(deck, this.freedoms, ledger, step);
    const moved = buckles(step) && step.preload && ledger.latest("BOUNDARY").find(({ value }) => value !== 0);
    if (moved) {
      deck.warnOfCalculix(
        moved,
        "A preloaded buckling step multiplies only the displacements that it prescribes itself, as in Abaqus. " +
          "CalculiX gives other factors where any is prescribed. For both, apply forces.",
      );
    }
    if (vibrates(step) || !step.previous) return;
    const place = ledger.latest("BOUNDARY").find(({ zeroedAt }) => zeroedAt !== undefined)?.zeroedAt;
    if (place !== undefined) {
      deck.warnOfDialect(
        { place },
        "*FREQUENCY sets prescribed displacements to zero, also for the later steps unless they give them again",
        "keeps their values",
      );
    }
    const early = (["BOUNDARY", "CLOAD", "DLOAD"] as const).flatMap((family) => ledger.latest(family))
      .find(({ step, timing, value }) => vibrates(step) && timing?.isTotal === false && value !== 0);
    if (early) {
      deck.warnOfCalculix(
        early,
        "This line acts in the later steps here, but CalculiX drops one that a frequency step gives with an " +
          "AMPLITUDE. Move it to the step that it is for.",
      );
    }
    const velocity = followsMotion(step) && ledger.latest("INITIAL CONDITIONS").find(({ value }) => value !== 0);
    if (velocity) deck.warnOfPassedOver(velocity, "an initial velocity after *FREQUENCY", "use a deck for each step");
  }

  #warnOfNodes(line: Applied, dof: number, nodes: readonly number[]): void {
    const { deck, freedoms: { rigidReferences, kinematicReferences, distributing, axes } } = this;
    const isSupport = line.action.kind === "hold" || line.action.kind === "move";
    if (deck.isAbaqus) return;
    if (isSupport && nodes.some((node) => distributing.has(node))) warnOfReferenceUse(deck, line, "a support");
    if (dof < 3) return;
    if (nodes.some((node) => rigidReferences.has(node))) {
      deck.warnOfCalculix(
        line,
        "Degrees of freedom 4 to 6 of a rigid body's REF NODE are its rotations here, as in Abaqus. " +
          "CalculiX passes them over: for it, use 1 to 3 of a ROT NODE.",
      );
    }
    if (nodes.some((node) => kinematicReferences.has(node) && axes.has(node))) {
      const what = "*TRANSFORM for degrees of freedom 4 to 6 of a coupling's reference node";
      deck.warnOfPassedOver(line, what, "take the node out of it");
    }
    if (line.action.kind === "force" && nodes.some((node) => distributing.get(node)?.listsRotations === false)) {
      deck.warnOfPassedOver(line, "a moment on a *DISTRIBUTING with no data line", 'add the line "1, 6"');
    }
  }

  #warnOfEdgeLoads(ledger: Ledger, step: DeckStep): void {
    const { isAbaqus, report } = this.deck;
    const follows = isAbaqus
      ? (buckles(step) || step.isOnPath && step.isFinite) && !step.cards.some((card) => card.word("FOLLOWER") === "NO")
      : vibrates(step) && step.preload || step.isOnPath && step.isFinite;
    const line = follows && ["DLOAD", "DSLOAD"].flatMap((family) => ledger.latest(family, EDGE_SLOT))
      .find(({ value }) => value !== 0);
    if (!line) return;
    report.warn(
      line.place,
      `This load on an edge keeps its direction here. ${step.isOnPath ? "Under NLGEOM in" : "In the modes of"} ` +
        `${isAbaqus ? "Abaqus" : "CalculiX"} it turns ` +
        `with the edge, which gives another answer unless the edge is held. For both, give it as a *CLOAD.`,
    );
  }

  #warnOfDroppedHeat(ledger: Ledger, { procedure }: DeckStep): void {
    if (!procedure || !solves(procedure, "heat")) return;
    const dropped = ledger.latest("CFLUX").find(({ place, value }) => place < this.#forcesRenewedAt && value !== 0);
    if (!dropped) return;
    this.deck.warnOfCalculix(
      dropped,
      "This heat outlasts a later *CLOAD, OP=NEW here, but CalculiX drops it there. For both, give it again after that.",
    );
  }

  #warnOfOtherAmplitude(line: Applied, known: readonly Applied[]): void {
    const differs = ({ step, set, timing }: Applied): boolean =>
      step === line.step && set?.name === line.set?.name && JSON.stringify(timing) !== JSON.stringify(line.timing);
    if (!known.some(differs)) return;
    this.deck.warnOfCalculix(
      line,
      "This load and an earlier one on its set each keep their AMPLITUDE here, but CalculiX gives both the last. " +
        "For both, put them on sets with different names.",
    );
  }

  #warnOfOtherSpin(line: Applied, known: readonly Applied[]): void {
    const keyOf = ({ action, set }: Applied): string => JSON.stringify([action, set?.name]);
    if (this.deck.isAbaqus || known.every((other) => keyOf(other) === keyOf(line))) return;
    this.deck.report.warn(
      line.place,
      "These elements already have a CENTRIF under another set or about another axis. This one adds to its own " +
        "step's and replaces an earlier step's; CalculiX keeps only one of the two, and not always the later.",
    );
  }

  #warnOfAddedGravity(lines: readonly Applied[], step: DeckStep): void {
    const given = lines.filter((line) => line.step === step);
    if (given.length === 0) return;
    const weighed = new Set(lines.filter((line) => line.step !== step).flatMap(({ set }) => set!.items));
    const again = given.find(({ set }) => set!.items.some((cell) => weighed.has(cell)));
    if (again) {
      this.deck.warnOfDialect(
        again,
        "This GRAV adds to an earlier step's on another set or in another direction",
        "replaces that",
      );
    }
  }
}
