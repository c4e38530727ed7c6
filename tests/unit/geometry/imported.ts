// Imports STEP text through the commands, as a recipe does.
import { ok } from "node:assert/strict";
import type { Chunk } from "../../../engine/base/files.ts";
import type { BodyProperties } from "../../../engine/geometry/properties.ts";
import { Engine, memoryFiles, UserError } from "../../../engine/mod.ts";

export interface ImportOptions {
  system?: string;
  /** Other files, by their paths. The imported one is cad/part.step. */
  beside?: Record<string, Chunk>;
}

/** The body is "p". */
export async function imported(text: Chunk, { system = "mm-t-s", beside }: ImportOptions = {}) {
  const activities = new Set<string>();
  const files = memoryFiles({ "cad/part.step": text, ...beside });
  const engine = new Engine({ files, onProgress: (activity) => activities.add(activity) });
  await engine.execute("model.units", { system });
  await engine.execute("design.import", { name: "p", path: "cad/part.step" });
  const properties = await engine.execute("design.inspect", { body: "p" }) as unknown as BodyProperties;
  return { ...properties, warnings: [...engine.warnings], activities: [...activities], engine };
}

/** What a mesh of "p" without "join" says of its solids. */
export async function fusionWarning(engine: Engine) {
  await engine.execute("mesh.tet.generate", { body: "p", type: "tet4", size: 1000, elementsPerCircle: 8 });
  return engine.warnings.find((warning) => warning.includes("taken as one body")) ?? "";
}

/** The whole message with which the file is refused. */
export async function refusalOf(text: Chunk, options?: ImportOptions) {
  const error = await imported(text, options).then(({ volume }) => `a volume of ${volume}`, (thrown) => thrown);
  ok(error instanceof UserError, `expected a refusal, but got ${error?.stack ?? error}`);
  return error.describe();
}

/** Fails if there is nothing to replace. */
export function edited(text: string, pattern: string | RegExp, replacement: string) {
  const result = text.replace(pattern, replacement);
  ok(result !== text, `the file has no ${pattern}`);
  return result;
}

export function lineOf(text: string, fragment: string) {
  return text.split("\n").findIndex((line) => line.includes(fragment)) + 1;
}
