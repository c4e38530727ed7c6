import { formatNumber, quote } from "../../base/text.ts";
import type { ExplicitStep } from "../../model/explicit_step.ts";
import { artificialEnergyWarnings } from "../../system/energy.ts";

/**
 * A stable run keeps ½ v₋ᵀ M v₊ + strain energy, over the half increments on each side. The energy at the whole
 * increment can exceed that by 1 / (1 − ω²Δt²/4), which is about 5 for the fastest mode at the usual increment.
 */
const UNSTABLE = 50;
/** The share of the energy that may go unaccounted for without a warning. */
const IMBALANCE_LIMIT = 0.05;
/**
 * Hourglass modes that slip take little work to grow large. So they have a lower limit where most energy is plastic.
 */
const SLIP_LIMIT = 0.01;

/** Internal energy under this share of the total is the rounding of a rigid motion. */
const ROUNDING = 1e-12;

/** total = kinetic + strain + plastic + hourglass + stabilisation + viscous + friction = initial + external + imbalance */
export type Energies = Record<string, number>;

/** Watches the energies of a run. */
export class Balance {
  #supplied = 0;
  /**
   * The peak of all energies but the kinetic one. A stabilisation is judged against this, so that a rigid motion cannot
   * hide it.
   */
  #internal = 0;
  readonly #peaks: Energies = { total: 0, imbalance: 0, plastic: 0, hourglass: 0, stabilisation: 0 };

  /**
   * Returns false if the model holds far more than it was ever given. The velocity at a time has felt half of the
   * forces at that time, so a load that has just arrived is credited with `comingWork`, that of the next increment.
   */
  observe(energies: Energies, comingWork: () => number): boolean {
    const peaks = this.#peaks;
    const { initial, external, contact = 0, friction = 0, total, kinetic } = energies;
    for (const key of Object.keys(peaks)) peaks[key] = Math.max(peaks[key], Math.abs(energies[key] ?? 0));
    this.#internal = Math.max(this.#internal, total - kinetic - friction, ROUNDING * total);
    this.#supplied = Math.max(this.#supplied, initial + Math.abs(external - contact));
    return total <= UNSTABLE * this.#supplied ||
      Number.isFinite(total) && total <= UNSTABLE * (this.#supplied + Math.abs(comingWork()));
  }

  /** The most that the model has been given. A wall gives nothing, whatever an unstable run books to it. */
  get supplied(): number {
    return this.#supplied;
  }

  /** The largest total so far. */
  get largest(): number {
    return this.#peaks.total;
  }

  /** The largest imbalance, over the largest total. */
  get error(): number {
    return this.#peaks.total > 0 ? this.#peaks.imbalance / this.#peaks.total : 0;
  }

  /** The energies are those of the nodes, so they stay zero when a beam `hasMoved` only between its held ends. */
  warnings({ name }: ExplicitStep, hasMoved: boolean): string[] {
    const where = `step ${quote(name)}`;
    const { total, plastic, hourglass } = this.#peaks;
    if (total === 0) return hasMoved ? [] : [`Nothing loads or moves the model in ${where}, so its results are zero.`];
    const warnings = artificialEnergyWarnings(this.#peaks, this.#internal, where);
    if (warnings.length === 0 && plastic > this.#internal / 2 && hourglass > SLIP_LIMIT * this.#internal) {
      warnings.push(
        `The hourglass control of hex8r takes ${formatNumber(100 * hourglass / this.#internal, 2)}% of the energy in ` +
          `${where}, over the limit of ${100 * SLIP_LIMIT}% for plastic flow. Refine the mesh, or use hex8b.`,
      );
    }
    if (this.error > IMBALANCE_LIMIT) {
      warnings.push(
        `The energy balance of ${where} is out by ${formatNumber(100 * this.error, 2)}%, over the limit of ` +
          `${100 * IMBALANCE_LIMIT}%: much of the motion is as fast as the increment. Refine the mesh, apply loads ` +
          `more gradually, or lower "incrementScale".`,
      );
    }
    return warnings;
  }
}
