// Reads a STEP file as one body. The CAD kernel loads only to bond solids that touch, or for unusual geometry.
import { InputError, type Origin, UserError } from "../../base/errors.ts";
import type { Files } from "../../base/files.ts";
import { plural } from "../../base/text.ts";
import { type KernelBody, kernelBody } from "../body.ts";
import { scaling } from "../forms/transform.ts";
import { transformBody } from "../parts/assembly.ts";
import type { Shaped } from "../parts/types.ts";
import { scaleSize } from "../properties.ts";
import { readAssembly } from "./assembly.ts";
import { assemblyOfSolids, bondSolids } from "./bonding.ts";
import { countFaces } from "./shells.ts";
import { type ImportListener, SolidReader } from "./solids.ts";
import { EXPORT_AGAIN } from "./syntax.ts";

/** Only this many warnings are shown, since an assembly may have the same fault in each of thousands of parts. */
const MOST_WARNINGS = 20;

export interface ImportHost {
  readonly files: Files;
  warn(message: string): void;
  warnAt(origin: Origin, message: string): void;
  progress(activity: string, fraction?: number): void;
}

/** Reads the body `name`, for a model whose unit of length is `millimetresPerUnit` millimetres. */
export async function importStep(
  name: string,
  path: string,
  millimetresPerUnit: number,
  host: ImportHost,
): Promise<KernelBody> {
  const said = new Set<string>();
  const listener: ImportListener = {
    progress: (activity, fraction) => host.progress(activity, fraction),
    warn(about, message): void {
      const key = `${about.file.path} ${message}`;
      if (said.has(key)) return;
      said.add(key);
      if (said.size <= MOST_WARNINGS) host.warnAt(about.file.originOf(about), message);
    },
  };
  try {
    const { boundary, size, assembly, unionFailure } = await readBody(name, path, host, listener);
    if (said.size > MOST_WARNINGS) host.warn(`The file has ${plural(said.size - MOST_WARNINGS, "more warning")}.`);
    const factor = 1 / millimetresPerUnit;
    const body = { ...kernelBody(boundary), assembly, unionFailure };
    return { ...factor === 1 ? body : transformBody(scaling(factor), body), size: scaleSize(size, factor) };
  } catch (error) {
    throw error instanceof UserError ? error.locate({ file: path }) : error;
  }
}

async function readBody(
  name: string,
  path: string,
  host: ImportHost,
  listener: ImportListener,
): Promise<Shaped & Pick<KernelBody, "assembly" | "unionFailure">> {
  listener.progress("reading the STEP file");
  const occurrences = await readAssembly(host.files, path, listener.warn);
  if (occurrences.length === 0) throw new InputError(`The file holds no solid. ${EXPORT_AGAIN}`);
  const reader = new SolidReader(name, listener);
  const sheets = occurrences.filter(({ isSolid }) => !isSolid);
  if (sheets.length === occurrences.length) {
    const read = await reader.readSheets(sheets);
    if (read.boundary.solids.length === 0) return read;
    host.warn("The file holds faces but no solid. They close up, and are read as the solid that they enclose.");
    return read;
  }
  const solids = await reader.readSolids(occurrences.filter(({ isSolid }) => isSolid));
  const loose = sheets.reduce((sum, { item }) => sum + countFaces(item), 0);
  if (loose > 0) host.warn(`Left out ${plural(loose, "face")} that no solid of the file owns.`);
  if (solids.length === 1) return { ...solids[0], assembly: assemblyOfSolids(solids, () => true) };
  return await bondSolids(solids, listener.progress);
}
