// deno task bench [SECTION | FOLDER]... [--runs N] [--model NAME]... [--program EXECUTABLE]
// A folder's STEP files are meshed beside Gmsh.
// Prints Markdown. Peers are taken from PATH, and one that is missing is skipped with a word.
import { statSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { countFlag, parseFlags } from "../../engine/usage.ts";
import { inScratchFolder } from "../e2e/programs.ts";
import { measureContactSearch } from "./contact_search.ts";
import { measureCouplings } from "./couplings.ts";
import { compareWithCholmod } from "./direct_solver.ts";
import { measureGrowth } from "./growth.ts";
import { compareWithPetsc } from "./iterative_solver.ts";
import { compareFolderWithGmsh, compareWithGmsh } from "./meshing.ts";
import { BLOCK, cube, PLATE, recipeOf } from "./models.ts";
import { measureReaders } from "./readers.ts";
import { type Bench, compareWithCalculix, measureScaling } from "./whole_process.ts";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));

const { values, positionals } = parseFlags(Deno.args, {
  runs: { type: "string" },
  model: { type: "string", multiple: true },
  program: { type: "string" },
});
const runs = countFlag("--runs", values.runs ?? "3", 99);

const SECTIONS: Record<string, (bench: Bench) => Promise<string>> = {
  calculix: (bench) => compareWithCalculix(bench, values.model),
  scaling: measureScaling,
  couplings: measureCouplings,
  contact: measureContactSearch,
  readers: measureReaders,
  growth: () => measureGrowth(),
  meshing: compareWithGmsh,
  direct: () => compareWithCholmod({ cube: recipeOf(cube(30)), block: recipeOf(BLOCK), plate: recipeOf(PLATE) }, runs),
  iterative: () => compareWithPetsc({ cube: recipeOf(cube(30)), "69³ cube": recipeOf(cube(69)) }, runs),
};

/** A task runs in the project's folder, wherever it was started. */
function asTyped(path: string): string {
  return resolve(Deno.env.get("INIT_CWD") ?? ".", path);
}

function isFolder(path: string): boolean {
  return statSync(asTyped(path), { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The executable that was named, or else one built afresh; or the source, where it cannot be built. */
async function program(): Promise<string[]> {
  if (values.program) return [asTyped(values.program)];
  const { success } = await new Deno.Command(Deno.execPath(), { args: ["task", "compile"], cwd: ROOT }).output();
  console.log(success ? "Timing the executable." : "Timing the source, since `deno task compile` failed.");
  return success ? [`${ROOT}modelcraft`] : [Deno.execPath(), "run", "-A", `${ROOT}main.ts`];
}

const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name) && !isFolder(name));
if (unknown) {
  console.error(`"${unknown}" is neither a folder of STEP files nor one of ${Object.keys(SECTIONS).join(", ")}.`);
  Deno.exit(2);
}
console.log(
  `${cpus()[0].model}, ${cpus().length} cores, ${(totalmem() / 2 ** 30).toFixed(0)} GiB. Medians of ${runs}.`,
);
await inScratchFolder(async (folder) => {
  const bench = { program: await program(), folder, runs };
  for (const name of positionals.length > 0 ? positionals : Object.keys(SECTIONS)) {
    const text = Object.hasOwn(SECTIONS, name) ? SECTIONS[name](bench) : compareFolderWithGmsh(bench, asTyped(name));
    console.log(`\n## ${name}\n\n${await text}`);
  }
});
