// Warnings about beams of a plastic material that carry more than their fibres know of.
import { formatNumber, formatPoint } from "../base/text.ts";
import type { Beam } from "../elements/beams/beam.ts";
import { fibreSectionOf } from "../elements/beams/fibre_section.ts";
import { FIBRE_FORCES } from "../elements/beams/modes.ts";
import { fibreSearchOf, SHEAR, sizeOf } from "../elements/beams/section_stress.ts";
import type { Model } from "../model/model.ts";
import type { BeamState, Frame } from "./frame.ts";
import { beamElements, beamOf } from "../system/beams/beam_of.ts";

/** The share by which a section may carry more than the stations beside it. A limit load is too high by about as much. */
const TOLERATED_EXCESS = 0.02;
/** The stress of a shear force may reach this share of the yield stress in shear where the section yields in other ways. */
const TOLERATED_SHEAR = 0.5;
const INTERVALS = 16;
const MOST_FRAMES = 24;

interface Finding {
  size: number;
  element?: number;
  place?: string;
}

/** Looks at the beams of a plastic material in some frames. */
export function yieldingWarnings(model: Model, frames: readonly Frame[], where: string): string[] {
  const { mesh, sections } = model;
  const stride = Math.ceil(frames.length / MOST_FRAMES);
  const searched = frames.filter((_, k) => (frames.length - 1 - k) % stride === 0);
  const excess: Finding = { size: TOLERATED_EXCESS };
  const shear: Finding = { size: TOLERATED_SHEAR };
  for (const element of mesh.derived(beamElements).filter((element) => sections[element].material.plastic)) {
    const beam = beamOf(model, element);
    const offer = (finding: Finding, size: number, fraction: number): void => {
      if (!(size > finding.size)) return;
      Object.assign(finding, { size, element, place: formatPoint(beam.position(fraction * beam.length)) });
    };
    for (const frame of searched) {
      const state = frame.beams!(element, beam);
      for (const fraction of placesOf(state)) {
        offer(excess, excessAt(beam, state, fraction), fraction);
        offer(shear, shearAt(beam, state, fraction), fraction);
      }
    }
  }
  const warnings: string[] = [];
  if (excess.element !== undefined) {
    warnings.push(
      `In ${where}, ${mesh.describeElement(excess.element)} carries ${formatNumber(100 * excess.size, 2)}% more at ` +
        `${excess.place} than the sections at which it can yield, so it yields too late and a limit load is too high. ` +
        `Put a node there, or divide the beam into more elements.`,
    );
  }
  if (shear.element !== undefined) {
    warnings.push(
      `In ${where}, the shear force of ${mesh.describeElement(shear.element)} at ${shear.place} gives ` +
        `${
          formatNumber(100 * shear.size, 3)
        }% of the yield stress in shear. Shear forces take no part in the yielding ` +
        `of beams, so the model is too strong there. Model so short a member with shells or solids.`,
    );
  }
  return warnings;
}

function placesOf({ isLoaded, jumps = [] }: BeamState): number[] {
  const count = isLoaded ? INTERVALS : 2;
  return [...Array.from({ length: count + 1 }, (_, k) => k / count), ...jumps.flatMap((x) => [x - 1e-12, x + 1e-12])];
}

/** The share by which the forces of a section pass both its first yield and what the fibres beside it carry. */
function excessAt({ section }: Beam, { forces, yielded }: BeamState, fraction: number): number {
  const fibres = fibreSectionOf(section);
  const levelOf = ([N, T, My, Mz]: number[]): number =>
    section.properties.fibres!.round
      ? fibres.elasticBound(N, T, Math.sqrt(My * My + Mz * Mz), 0)
      : fibres.elasticBound(N, T, My, Mz);
  const all = forces(fraction);
  const level = levelOf(FIBRE_FORCES.map((dof) => all[dof]));
  if (level <= fibres.firstYield) return 0;
  const beside = yielded?.neighboursOf(fraction).map(([k]) => levelOf(yielded.forcesAt(k))) ?? [];
  return level / Math.max(fibres.firstYield, ...beside) - 1;
}

/** The stress of the shear forces over the yield stress in shear. It is 0 where that is harmless, in an elastic section. */
function shearAt({ section }: Beam, { forces, yielded }: BeamState, fraction: number): number {
  const [, Vy, Vz] = forces(fraction);
  const stress = sizeOf(SHEAR, fibreSearchOf(section)!([0, Vy, Vz, 0, 0, 0], SHEAR));
  const share = Math.sqrt(3) * stress / fibreSectionOf(section).firstYield;
  return share > 1 || yielded?.neighboursOf(fraction).some(([k]) => yielded.hasYieldedAt(k)) ? share : 0;
}
