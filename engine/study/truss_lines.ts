import { sectionAs } from "../elements/families.ts";
import type { Model } from "../model/model.ts";

/** Stops a run in which a truss has been divided. */
class DividedTruss extends Error {}

/** A divided truss is a mechanism, so a study leaves its lines whole. A run shows which they are only after it has meshed them. */
export class TrussLines {
  /** The lines that are trusses, by their order in the recipe. */
  readonly #known = new Set<number>();
  /** The first element of each line of this run. */
  #firsts: number[] = [];

  /** It must be asked before each command of a run. */
  keepsWhole(command: string, { mesh, sections }: Model): boolean {
    if (command === "mesh.line") return this.#known.has(this.#firsts.push(mesh.elementCount) - 1);
    if (command !== "solve.run") return false;
    const before = this.#known.size;
    this.#firsts.forEach((element, line) => sectionAs("beam", sections[element])?.isTruss && this.#known.add(line));
    if (this.#known.size > before) throw new DividedTruss();
    return false;
  }

  /** Runs again whenever a run has shown more trusses. */
  async retrying<T>(run: () => Promise<T>): Promise<T> {
    this.#firsts = [];
    try {
      return await run();
    } catch (error) {
      if (error instanceof DividedTruss) return this.retrying(run);
      throw error;
    }
  }
}
