// The library's public face.
export { Engine, type EngineOptions, type Outputs } from "./engine.ts";
export type { Command, Output } from "./commands/command.ts";
export { IncompleteRun, type Stop } from "./commands/incomplete.ts";
export type { IncrementReport } from "./procedures/solution.ts";
export { COMMANDS, recipeSchema } from "./commands/mod.ts";
export type { CommandName, CommandOutputs } from "./commands/output_types.ts";
export { InputError, type Origin, SolveError, UserError } from "./base/errors.ts";
export { type Chunk, type Files, memoryFiles, readText } from "./base/files.ts";
export { discardUnfinishedWrites, diskFiles } from "./base/disk_files.ts";
export { formatNumber, plural, quote, suggest } from "./base/text.ts";
export { type JsonDocument, type JsonPath, readJsonc } from "./script/jsonc.ts";
export { type Schema, SchemaSet, ValueError } from "./script/schemas.ts";
export { evaluateFormula } from "./script/scope.ts";
export { readScript, type Script, type ScriptEntry } from "./script/script.ts";
export { log10, pow } from "./base/math.ts";
export { analyseConvergence, type Convergence, refinementRatio } from "./study/convergence.ts";
export { countFlag, parseFlags } from "./usage.ts";
