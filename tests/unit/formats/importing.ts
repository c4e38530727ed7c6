// What the tests of the readers share. "The cube" has side 1, E = 1000, nu = 0 and density 1; a pull of 1 raises its top by 0.001.
import { fail, ok } from "node:assert/strict";
import { type Chunk, Engine, type Files, InputError, memoryFiles, type UserError } from "../../../engine/mod.ts";

// deno-lint-ignore no-explicit-any
export type Loose = any;

export const CUBE_MESH = `*NODE, NSET=Nall
1, 0, 0, 0
2, 1, 0, 0
3, 1, 1, 0
4, 0, 1, 0
5, 0, 0, 1
6, 1, 0, 1
7, 1, 1, 1
8, 0, 1, 1
*ELEMENT, TYPE=C3D8, ELSET=Body
1, 1, 2, 3, 4, 5, 6, 7, 8
*NSET, NSET=Base
1, 2, 3, 4
*NSET, NSET=Top
5, 6, 7, 8
*SURFACE, NAME=Lid
1, S2
`;

export const MATERIAL = `*MATERIAL, NAME=Soft
*ELASTIC
1000, 0.
*DENSITY
1.
`;

/** 23 lines, with no supports. */
export const FREE_CUBE = `${CUBE_MESH}${MATERIAL}*SOLID SECTION, ELSET=Body, MATERIAL=Soft\n`;
/** 25 lines. */
export const CUBE = `${FREE_CUBE}*BOUNDARY\nBase, 1, 3\n`;
export const PULL = "*CLOAD\nTop, 3, 0.25\n";

export function step(cards: string, procedure = "*STATIC", parameters = ""): string {
  return `*STEP${parameters}\n${procedure}\n${cards}*END STEP\n`;
}

export const PULLED_CUBE = CUBE + step(PULL);

/** An engine on files in memory, whose outputs a test may read freely. */
export class Bench {
  readonly files: Files;
  readonly engine: Engine;

  constructor(files: Record<string, Chunk>) {
    this.files = memoryFiles(files);
    this.engine = new Engine({ files: this.files });
  }

  get warnings(): string {
    return this.engine.warnings.join("\n");
  }

  run(command: string, params: object = {}): Promise<Loose> {
    return this.engine.execute(command, params);
  }

  async node(id: number, step?: string): Promise<Loose> {
    return (await this.run("solve.probe", { on: { nodes: [id] }, ...step && { step } })).nodes[0];
  }

  /** How far the cube's corner (1, 1, 1) rises. */
  async rise(step?: string): Promise<number> {
    return (await this.run("solve.probe", { at: [[1, 1, 1]], ...step && { step } })).nodes[0].displacement[2];
  }
}

export async function importDeck(deck: string, others: Record<string, Chunk> = {}): Promise<Bench> {
  const bench = new Bench({ "deck.inp": deck, ...others });
  await bench.run("model.import", { path: "deck.inp" });
  return bench;
}

export async function solveDeck(deck: string, others: Record<string, Chunk> = {}): Promise<Bench> {
  const bench = await importDeck(deck, others);
  await bench.run("solve.run");
  return bench;
}

export async function importMesh(content: Chunk, params: object = {}): Promise<[Bench, Loose]> {
  const bench = new Bench({ "mesh.msh": content });
  return [bench, await bench.run("mesh.import", { path: "mesh.msh", ...params })];
}

/** Gives an imported mesh of the cube its material, holds its base and solves it under one load. */
export async function loadCube(bench: Bench, base: unknown, command: string, load: object): Promise<void> {
  await bench.run("material.define", { name: "soft", elastic: { E: 1000, nu: 0 }, density: 1 });
  await bench.run("section.solid", { on: "all", material: "soft" });
  await bench.run("step.static", { name: "Load" });
  await bench.run("constraint.fix", { on: base });
  await bench.run(command, load);
  await bench.run("solve.run");
}

export async function pullMesh(content: Chunk, base = "base", top = "top"): Promise<Bench> {
  const [bench] = await importMesh(content);
  await loadCube(bench, base, "load.force", { on: top, force: [0, 0, 1] });
  return bench;
}

/** The whole message of the error that `work` must end in. */
export async function refusal(work: Promise<unknown>, kind: typeof UserError = InputError): Promise<string> {
  const error = await work.then(() => fail("it was accepted"), (error) => error);
  ok(error instanceof kind, `${error.stack}`);
  return error.describe();
}
