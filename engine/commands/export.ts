import { extname } from "node:path";
import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Summary } from "../results/summary.ts";
import { flag, names, optional, path } from "../script/params.ts";
import { type AsOutput, command, type Context } from "./command.ts";
import { exportResults, RESULT_PARAMS, warnOfTouchingBodies } from "./export_results.ts";
import { unsolvedSteps } from "./moment.ts";
import { pick, selector } from "./selector.ts";

const summary = command({
  name: "solve.summary",
  summary:
    "Gives what an engineer checks first: size, mass, the largest values, the balance of forces, frequencies and load factors.",
  details: "It covers every step that has results. `modelcraft run` prints it. See [results.md](results.md).",
  output:
    "`{units, temperatureScale, nodes, elements, elementTypes, size, volume, mass, beamsWithoutStress, unsolvedSteps, " +
    "steps: [{name, kind, dofs, largest, least, applied, reactions, heat, imbalance, frequencies, factors, reversed, energy}]}`, each where it exists.",
  params: {},
  async run(context: Context): Promise<AsOutput<{ units?: string; temperatureScale?: string } & Summary>> {
    const { model, solutions, pool, scope, progress } = context;
    const { summarise } = await import("../results/summary.ts");
    progress("Summarising");
    const summary = await summarise(model, solutions.values(), unsolvedSteps(context), pool);
    const temperatureScale = scope.units?.temperature.name ?? "K";
    return {
      ...scope.units && { units: scope.units.name },
      ...temperatureScale !== "K" && { temperatureScale },
      ...summary,
    };
  },
});

const exportResult = command({
  name: "result.export",
  summary: "Writes results: .vtu or .pvd for ParaView, .csv for a spreadsheet, or .html for a browser.",
  details: "A page shows every solved step unless `step` is given. All modes or times go to numbered .vtu files and " +
    "a .pvd, unless `mode` or `time` picks one. A model with no step gives its mesh. See [results.md](results.md).",
  output: "`{files, step}`.",
  params: RESULT_PARAMS,
  run: exportResults,
});

const exportModel = command({
  name: "model.export",
  summary: "Writes the model as an .inp deck that CalculiX runs.",
  details: "What a deck cannot express is refused, and what CalculiX treats differently is warned of. " +
    "See [results.md](results.md).",
  output: "`{files, steps}`.",
  params: {
    path,
    steps: optional(names, "By default, all of them. An explicit step needs a deck of its own."),
    print: optional(selector, "Nodes whose displacements CalculiX is to print to its .dat file."),
    fields: optional(flag, "Whether it is to write displacement and stress to its .frd file; by default true."),
  },
  async run(
    context: Context,
    { path, steps: named = ["all"], print, fields = true },
  ): Promise<{ files: string[]; steps: string[] }> {
    if (extname(path).toLowerCase() !== ".inp") {
      throw new InputError(`${quote(path)} must end in .inp. Results are written by result.export.`);
    }
    const { model, scope, warn } = context;
    const file = context.resolvePath(path);
    const steps = [
      ...new Set(named.flatMap((name) => name === "all" ? model.steps.values() : [model.steps.get(name)])),
    ];
    const printed = print === undefined ? undefined : pick(context, print, "nodes");
    const { deckChunks } = await import("../formats/inp_writer/mod.ts");
    await warnOfTouchingBodies(context);
    context.progress("Writing");
    await context.files.write(file, deckChunks(model, { steps, printed, fields, units: scope.units?.name, warn }));

    return { files: [path], steps: steps.map(({ name }) => name) };
  },
});

export const EXPORT_COMMANDS = [summary, exportResult, exportModel];
