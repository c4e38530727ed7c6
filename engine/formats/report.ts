// A summary in words and units, for the terminal and for the page.
import { formatNumber, formatPoint, plural, quote } from "../base/text.ts";
import { norm, type Vec3 } from "../base/vec3.ts";
import type { WallSide } from "../elements/shells/layup.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Largest } from "../results/largest.ts";
import { QUANTITIES } from "../results/quantities.ts";
import type { StepSummary, Summary } from "../results/summary.ts";
import { labelsOfStep, type UnitLabels, unitOf, withUnit } from "./unit_labels.ts";

export interface ReportRow {
  readonly label: string;
  readonly text: string;
  readonly detail?: string;
}

export interface ReportSection {
  readonly title: string;
  readonly subtitle: string;
  readonly rows: ReportRow[];
}

const DIGITS = 5;
const NAMED_STEPS = 5;
/** A sum this small beside its terms is rounding, and shows as 0. */
const NOISE = 1e-8;

export function quantity(value: number, unit: string): string {
  return withUnit(formatNumber(value, DIGITS), unit);
}

export function frequencyText(frequency: number, units: UnitLabels): string {
  return frequency === 0 ? "rigid" : quantity(frequency, units.frequency);
}

/** A negative factor belongs to a mode that the loads reach only when they are reversed. */
export function factorText(factor: number): string {
  return `load factor ${quantity(factor, "")}${factor < 0 ? ", reversed" : ""}`;
}

/** As in "bottom", or "top of layer 2". */
export function sideText({ at, layer }: WallSide): string {
  return layer === undefined ? at : `${at} of layer ${layer}`;
}

export function count(number: number): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** The model's section, then one for each step. */
export function reportOf(summary: Summary, units: UnitLabels): ReportSection[] {
  const { nodes, elementTypes, size, volume, mass, beamsWithoutStress, unsolvedSteps, steps } = summary;
  const elements = Object.entries(elementTypes).map(([type, number]) => `${count(number)} ${type}`);
  const rows = [
    { label: "Mesh", text: [...elements, `${count(nodes)} nodes`].join(", ") },
    { label: "Size", text: withUnit(size.map((x) => formatNumber(x, DIGITS)).join(" × "), units.length) },
    { label: "Volume", text: quantity(volume, units.volume) },
    ...mass === undefined ? [] : [massRow(mass, units)],
    ...beamsWithoutStress
      ? [{
        label: "No stress known in",
        text: `${plural(beamsWithoutStress, "beam")} of a general profile`,
        detail: "the largest stress leaves them out",
      }]
      : [],
    ...unsolvedSteps ? [unsolvedRow(unsolvedSteps)] : [],
  ];
  const subtitle = units.length ? `${units.length}, ${units.force}, ${units.mass}, s` : "no units stated";
  return [
    { title: "Model", subtitle, rows },
    ...steps.map((step) => stepSection(step, norm(size) || 1, labelsOfStep(step, units))),
  ];
}

function unsolvedRow(names: readonly string[]): ReportRow {
  const more = names.length > NAMED_STEPS ? ` and ${count(names.length - NAMED_STEPS)} more` : "";
  return {
    label: "No results for",
    text: names.slice(0, NAMED_STEPS).map((name) => `step ${quote(name)}`).join(", ") + more,
    detail: "not solved since the model's last change",
  };
}

function massRow(mass: number, units: UnitLabels): ReportRow {
  return {
    label: "Mass",
    text: quantity(mass, units.mass) + (units.mass === "t" ? ` (${quantity(1000 * mass, "kg")})` : ""),
  };
}

function stepSection(step: StepSummary, size: number, units: UnitLabels): ReportSection {
  const { name, kind, dofs, frequencies = [], energy, energyError } = step;
  const rows = [
    ...pathRows(step),
    ...largestRows(step, size, units),
    ...balanceRows(step, size, units),
    ...contactRows(step, units),
    ...boltRows(step, units),
    ...heatRows(step, units),
    ...frequencies.map((frequency, k) => ({ label: `Mode ${k + 1}`, text: frequencyText(frequency, units) })),
    ...factorRows(step),
    ...energy ? energyRows(energy, units) : [],
    ...energyError === undefined
      ? []
      : [{ label: "Energy imbalance", text: `${formatNumber(100 * energyError, 2)}% at most` }],
  ];
  const title = step.incomplete ? `${name}: INCOMPLETE` : name;
  return { title, subtitle: `${kind} step, ${count(dofs)} unknown${dofs === 1 ? "" : "s"}`, rows };
}

/** Where a nonlinear step ended, and what it met on its way. */
function pathRows({ incomplete, time, loadFactor, limitLoads, unstableTimes, frames }: StepSummary): ReportRow[] {
  const rows: ReportRow[] = [];
  if (incomplete) {
    const text = `at t = ${quantity(time!, "")} of 1`;
    rows.push({ label: "Stopped", text, detail: "all below is up to this last equilibrium, not the whole load" });
  }
  if (loadFactor !== undefined) {
    rows.push({ label: "Load factor", text: quantity(loadFactor, ""), detail: "at the end" });
  }
  if (limitLoads) {
    const text = limitLoads.map((factor) => quantity(factor, "")).join(", ");
    rows.push({
      label: "Limit loads",
      text: text || "none",
      ...text && { detail: "the load factors at which it turned" },
    });
  }
  if (unstableTimes) {
    const [first, last] = [unstableTimes[0], unstableTimes.at(-1)!].map((at) => quantity(at, ""));
    const detail = first === last ? `at t = ${first}` : `between t = ${first} and ${last}`;
    rows.push({ label: "Unstable", text: `${unstableTimes.length} of ${plural(frames!, "stored frame")}`, detail });
  }
  return rows;
}

/** The reversed modes follow the others, under the numbers by which result commands know them. */
function factorRows({ factors, reversed = [] }: StepSummary): ReportRow[] {
  if (!factors) return [];
  const rows = [...factors, ...reversed].map((factor, k) => ({
    label: `Mode ${k + 1}`,
    text: factorText(factor),
    ...factor > 0 && factor < 1 && { detail: "it buckles before the loads are reached" },
  }));
  return factors.length > 0 ? rows : [{ label: "Buckling", text: "none under the loads as they act" }, ...rows];
}

function vector(components: Vec3, scale: number, unit: string): string {
  const shown = components.map((x) => Math.abs(x) <= NOISE * scale ? 0 : Number(x.toPrecision(DIGITS)));
  return withUnit(formatPoint(shown), unit);
}

function largestRows(step: StepSummary, size: number, units: UnitLabels): ReportRow[] {
  const { largest = {}, least, increments, frames, framesSearched } = step;
  const rowOf = (field: string, line: "largest" | "least", found: Largest): ReportRow => {
    const { value, position, node, element, side, layer, time } = found;
    return {
      label: QUANTITIES[field].field[line]!,
      text: quantity(value, unitOf(field, units)),
      detail: [
        `at ${vector(position, size, units.length)}`,
        ...node !== null ? [`node ${node}`] : element !== undefined ? [`element ${element}`] : [],
        ...side ? [sideText({ at: side, layer })] : [],
        ...time === undefined ? [] : [`t = ${quantity(time, units.time)}`],
      ].join(", "),
    };
  };
  const rows = Object.entries(largest).flatMap(([field, found]) => [
    rowOf(field, "largest", found),
    ...least?.[field] ? [rowOf(field, "least", least[field])] : [],
  ]);
  if (frames === undefined) return rows;
  // A dynamic step always follows its displacement through every increment.
  const stored = `${traitsOf(step).hasInertia ? "for stress, " : ""}${framesSearched} of ${
    plural(frames, "stored frame")
  }`;
  const text = increments === undefined ? stored : `every increment (${count(increments)})`;
  return [...rows, { label: "Times searched", text }];
}

function boltRows({ bolts = [] }: StepSummary, units: UnitLabels): ReportRow[] {
  return bolts.map(({ name, force }) => ({ label: `Bolt ${name}`, text: quantity(force, units.force) }));
}

function balanceRows({ applied, reactions, imbalance }: StepSummary, size: number, units: UnitLabels): ReportRow[] {
  if (!applied || !reactions) return [];
  const sizeOf = ({ force, moment }: typeof applied): number => Math.max(norm(force), norm(moment) / size);
  // Under a temperature alone, the sum of the reactions is only their rounding.
  const isRounding = sizeOf(applied) === 0 && imbalance! <= NOISE;
  const force = isRounding ? Infinity : Math.max(sizeOf(applied), sizeOf(reactions));
  const row = (label: string, sum: typeof applied): ReportRow => ({
    label,
    text: vector(sum.force, force, units.force),
    detail: `moment ${vector(sum.moment, force * size, units.moment)}`,
  });
  const left = {
    label: "Out of balance",
    text: `${formatNumber(imbalance!, 1)} of all forces`,
    detail: "moments are about the origin",
  };
  return [row("Applied loads", applied), row("Reactions", reactions), left];
}

function contactRows({ contacts = [] }: StepSummary, units: UnitLabels): ReportRow[] {
  return contacts.map(({ name, force, normalForce, area, peakPressure, penetration }) => {
    const label = `Contact ${quote(name)}`;
    if (area === 0) return { label, text: "open", detail: "at the end" };
    const detail = [
      `area ${quantity(area, units.length && `${units.length}²`)}`,
      `peak pressure ${quantity(peakPressure, units.stress)}`,
      `penetration ${withUnit(formatNumber(penetration, 2), units.length)}`,
    ].join(", ");
    return { label, text: vector(force, normalForce, units.force), detail };
  });
}

/** A steady step shows its powers, and a step in time the energies of all its time. */
function heatRows({ heat, totalHeat, imbalance }: StepSummary, units: UnitLabels): ReportRow[] {
  if (!heat) return [];
  const { applied, reactions, stored } = { stored: 0, ...totalHeat ?? heat };
  // Where as much heat leaves as enters, each net sum is no larger than the rounding that they leave over.
  const rounding = imbalance! <= NOISE ? 2 * Math.abs(applied + reactions - stored) : 0;
  const row = (label: string, value: number): ReportRow => ({
    label,
    text: quantity(Math.abs(value) <= rounding ? 0 : value, totalHeat ? units.energy : units.power),
    detail: totalHeat ? "net, over the whole step" : "net, into the body",
  });
  return [
    row("Heat from loads", applied),
    row("Heat from fixed nodes", reactions),
    ...totalHeat ? [row("Heat stored", stored)] : [],
    { label: "Out of balance", text: `${formatNumber(imbalance!, 1)} of all heat` },
  ];
}

function energyRows(energy: Record<string, number>, units: UnitLabels): ReportRow[] {
  return Object.entries(energy).filter(([name, value]) => value !== 0 && name !== "imbalance").map(([name, value]) => ({
    label: name === "external" ? "External work" : `${name[0].toUpperCase()}${name.slice(1)} energy`,
    text: quantity(value, units.energy),
  }));
}
