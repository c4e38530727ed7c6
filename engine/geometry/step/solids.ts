// Turns the occurrences of a STEP file into checked solids, each at its place and in millimetres.
import { InputError, UserError } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { mergeBoundaries, transformBoundary } from "../assemble.ts";
import { type Boundary, evaluateBoundary } from "../boundary.ts";
import { boxOf, diagonal, edgeBox } from "../extent.ts";
import { factorOf, IDENTITY } from "../forms/transform.ts";
import { loadKernel } from "../load_kernel.ts";
import type { SolidLabel } from "../parts/names.ts";
import { type BodySize, measureBrep, ROUGH_ACCURACY, scaleSize } from "../properties.ts";
import { hasBranches, nameFreeEdges, orientSheet } from "../sheet.ts";
import {
  checkGaps,
  describeGap,
  findLoneEdges,
  freeEdges,
  hasSimpleShells,
  maySew,
  openAt,
  orientShells,
  REPAIR,
} from "../soundness/mod.ts";
import { Faulty, Unusual } from "../trimming/unusual.ts";
import type { Entity } from "./entity.ts";
import { writeExcerpt } from "./excerpt.ts";
import { readItem } from "./item.ts";
import type { Occurrence } from "./products.ts";
import { countFaces } from "./shells.ts";
import { EXPORT_AGAIN } from "./syntax.ts";
import type { Warn } from "./units.ts";

export const MAX_FACES = 1_000_000;
/** Sewing always closes gaps up to this share of the body's size. */
const SEWING_GAP = 1e-5;

export interface ImportedSolid {
  boundary: Boundary;
  size: BodySize;
  /** The tolerance that the file states, in millimetres. */
  tolerance: number;
  label: SolidLabel;
}

export interface ImportListener {
  warn: Warn;
  progress(activity: string, fraction?: number): void;
}

/** Faces that do not close up. */
class OpenShell extends InputError {}

/** Reads solids, and names their faces in the order of the occurrences. An item that occurs many times is read once. */
export class SolidReader {
  readonly #known = new Map<Entity, { length: number; boundary: Boundary; size?: BodySize }>();
  #faceCount = 0;

  constructor(readonly name: string, readonly listener: ImportListener) {}

  async readSolids(occurrences: Occurrence[]): Promise<ImportedSolid[]> {
    const solids: ImportedSolid[] = [];
    for (const [index, occurrence] of occurrences.entries()) {
      const { boundary, size } = await this.#place(occurrence, (part) => (index + part) / occurrences.length);
      const { units, product, item, isOneOfSeveral } = occurrence;
      const label = { product, solid: item.text("name"), isOneOfSeveral };
      solids.push({ boundary, size: size!, tolerance: units.tolerance, label });
    }
    return solids;
  }

  /** The solid that the faces of surface models enclose or, if they do not close up, the sheet that they make. */
  async readSheets(occurrences: Occurrence[]): Promise<Pick<ImportedSolid, "boundary" | "size">> {
    const sheets = await this.readSolids(occurrences);
    const tolerance = sheets.reduce((most, sheet) => Math.max(most, sheet.tolerance), 0);
    const loose = mergeBoundaries(sheets.map(({ boundary }) => boundary));
    const isOneShell = loose.solids.flat().length === 1 && hasSimpleShells(loose);
    try {
      if (!hasBranches(loose)) {
        const boundary = isOneShell ? await this.#close(loose, tolerance) : await this.#sew(loose, tolerance);
        return { boundary, size: orientShells(boundary).size };
      }
    } catch (error) {
      if (!(error instanceof OpenShell)) throw error;
    }
    return await this.#asSheet(loose, sewingGap(loose, tolerance), occurrences[0].item);
  }

  async #asSheet(loose: Boundary, gap: number, item: Entity): Promise<Pick<ImportedSolid, "boundary" | "size">> {
    const needsSewing = maySew(loose, gap);
    if (needsSewing) this.listener.progress("sewing the faces");
    const sewn = needsSewing ? await (await loadKernel()).sewSheet(loose, gap) : loose;
    const boundary = nameFreeEdges({ ...sewn, solids: [] }, this.name);
    const turned = orientSheet(boundary);
    if (turned.length > 0) {
      this.listener.warn(
        item,
        `Turned over ${plural(turned.length, "face")}, such as ${
          turned[0]
        }, so that neighbours agree on which side is ` +
          "the top. Check the sign of pressures and offsets against the normals that design.inspect gives.",
      );
    }
    return { boundary, size: { volume: 0, area: measureBrep(evaluateBoundary(boundary), ROUGH_ACCURACY).area } };
  }

  async #place(
    occurrence: Occurrence,
    share: (part: number) => number,
  ): Promise<{ boundary: Boundary; size?: BodySize }> {
    const { item, units, placement } = occurrence;
    const first = this.#faceCount;
    const nameOf = (face: number): string => `${this.name}.f${first + face}`;
    if (this.#known.get(item)?.length !== units.length) {
      try {
        this.#known.set(item, { length: units.length, ...await this.#read(occurrence, nameOf, share) });
      } catch (error) {
        throw error instanceof UserError ? error.locate(item.file.originOf(item)) : error;
      }
    }
    const { boundary, size } = this.#known.get(item)!;
    this.#faceCount += boundary.faces.length;
    if (this.#faceCount > MAX_FACES) {
      throw new InputError(
        `The file is over the limit of ${MAX_FACES.toLocaleString("en")} faces. Export one part alone.`,
      );
    }
    const named = { ...boundary, faces: boundary.faces.map((face, index) => ({ ...face, names: [nameOf(index)] })) };
    const factor = factorOf(placement);
    return {
      boundary: placement === IDENTITY ? named : transformBoundary(placement, named),
      size: size && scaleSize(size, factor),
    };
  }

  async #read(
    { item, units, isSolid }: Occurrence,
    nameOf: (face: number) => string,
    share: (part: number) => number,
  ): Promise<{ boundary: Boundary; size?: BodySize }> {
    const { warn, progress } = this.listener;
    let boundary: Boundary;
    let repaired: string | undefined;
    try {
      boundary = readItem(item, units, nameOf, (part) => progress("reading the faces", share(part)));
    } catch (error) {
      if (!(error instanceof Unusual)) throw error;
      progress("reading the faces with the CAD kernel", share(0));
      const damaged = (id: number): InputError =>
        (item.file.find(id) ?? item).damaged("its values do not suit its type");
      boundary = await (await loadKernel()).readWithKernel(writeExcerpt(item, units), nameOf, damaged);
      if (error instanceof Faulty) repaired = `${error.face ? `Face ${error.face}` : "The solid"} has ${error.message}`;
    }
    if (units.angle === undefined && boundary.faces.some(({ surface }) => surface.kind === "cone")) {
      warn(item, "The file assigns no unit of angle, so a cone's is taken in radians, or in degrees if over π/2.");
    }
    if (repaired && boundary.faces.length !== countFaces(item)) {
      throw new InputError(`${repaired}, so the part is damaged. ${REPAIR}`);
    }
    const gap = checkGaps(evaluateBoundary(boundary), units.tolerance);
    if (gap) {
      warn(item, `${describeGap(gap)}, which is more than the file's tolerance. The shape is no more exact there.`);
    }
    if (repaired) warn(item, `${repaired}. The CAD kernel has repaired that: check the body with design.inspect.`);
    if (!isSolid) return { boundary };
    boundary = await this.#close(boundary, units.tolerance);
    progress("measuring the solids", share(1));
    const { size, turned } = orientShells(boundary);
    for (const face of turned) {
      warn(
        item,
        `The solid with face ${face} is inside out, with a negative volume. It is read as what its faces enclose.`,
      );
    }
    return { boundary, size };
  }

  #close(boundary: Boundary, tolerance: number): Promise<Boundary> {
    return freeEdges(boundary).length === 0 ? Promise.resolve(boundary) : this.#sew(boundary, tolerance);
  }

  /**
   * Sews faces together, since some programs give each face edges of its own. A free edge with no other near it is
   * refused before the kernel is loaded.
   */
  async #sew(loose: Boundary, tolerance: number): Promise<Boundary> {
    const gap = sewingGap(loose, tolerance);
    const [lone] = findLoneEdges(loose, gap);
    if (lone) throw new OpenShell(`${openAt(loose, lone)} ${EXPORT_AGAIN}`);
    this.listener.progress("sewing the faces");
    return (await loadKernel()).sewFaces(loose, gap, (sewn) => {
      const [free] = freeEdges(sewn);
      if (free) throw new OpenShell(`${openAt(sewn, free)} ${EXPORT_AGAIN}`);
    });
  }
}

function sewingGap(loose: Boundary, tolerance: number): number {
  const size = diagonal(boxOf(evaluateBoundary(loose).edges.flatMap(edgeBox)));
  return Math.max(SEWING_GAP * size, Math.min(tolerance, 100 * SEWING_GAP * size));
}
