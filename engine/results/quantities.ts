// Everything that can be asked for by name: each result field, its components and its principal values.
import { type Form, type Raw, RESULT_FIELDS, type ResultField, type Use } from "./fields.ts";
import { principalValues } from "./tensors.ts";

export interface Quantity {
  readonly name: string;
  /** The row of the field that it is, or that it is a part of. */
  readonly field: ResultField;
  readonly form: Form;
  /** A component along the global axes names its vector or tensor here, and its place in that. */
  readonly componentOf?: readonly [string, number];
  value(raw: Raw): number | number[];
  /** Gives the number whose extremes are sought: a vector's length, or the value itself. Other forms have none. */
  size?(raw: Raw): number;
}

/** The names of the entries of a value of each form. */
export const ENTRY_NAMES: Readonly<Record<Form, readonly string[]>> = {
  number: [""],
  vector: ["x", "y", "z"],
  tensor: ["xx", "yy", "zz", "xy", "yz", "zx"],
  principal: ["1", "2", "3"],
};

const ROWS: Readonly<Record<string, ResultField>> = RESULT_FIELDS;

function valueOf({ form, value, entryOf }: ResultField): Quantity["value"] {
  if (value) return value;
  if (!entryOf) return form === "number" ? (raw): number => raw[0] : (raw): number[] => [...raw];
  const [name, place] = entryOf;
  const whole = valueOf(ROWS[name]);
  return (raw) => (whole(raw) as number[])[place];
}

function wholeOf(name: string, field: ResultField): Quantity {
  const { form } = field;
  const value = valueOf(field);
  if (form === "number") return { name, field, form, value, size: value as Quantity["size"] };
  if (form !== "vector") return { name, field, form, value };
  const size = (raw: Raw): number => lengthOf(field.value ? value(raw) as number[] : raw);
  return { name, field, form, value, size };
}

function lengthOf(vector: Raw): number {
  return Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

function partsOf({ name, field, form, value }: Quantity): Quantity[] {
  if (field.prefix === undefined) return [];
  const entries = (field.value ? value : (raw: Raw): Raw => raw) as (raw: Raw) => Raw;
  const part = (ending: string, size: (raw: Raw) => number): Quantity => (
    { name: field.prefix + ending, field, form: "number", value: size, size }
  );
  const components = ENTRY_NAMES[form].map((axes, place): Quantity => (
    { ...part(axes, (raw) => entries(raw)[place]), componentOf: [name, place] }
  ));
  if (form !== "tensor") return components;
  const principal = ENTRY_NAMES.principal.map((rank, place) =>
    part(rank, (raw) => principalValues(entries(raw))[place])
  );
  return [...components, ...principal];
}

/** The fields themselves, in the order of their table. */
export const WHOLE_FIELDS: readonly Quantity[] = Object.entries(ROWS).map(([name, field]) => wholeOf(name, field));

export const QUANTITIES: Readonly<Record<string, Quantity>> = Object.fromEntries(
  WHOLE_FIELDS.flatMap((whole) => [whole, ...partsOf(whole)]).map((quantity) => [quantity.name, quantity]),
);

/** Looks up a name that need not be a quantity's, such as a key of an output. */
export function findQuantity(name: unknown): Quantity | undefined {
  return Object.hasOwn(QUANTITIES, name as string) ? QUANTITIES[name as string] : undefined;
}

/** The fields that have a use. */
export function fieldsFor(use: Use): Quantity[] {
  return WHOLE_FIELDS.filter(({ field }) => field.uses.includes(use));
}

/** The fields that have a use, each followed by its parts. */
export function quantitiesFor(use: Use): Quantity[] {
  return Object.values(QUANTITIES).filter(({ field }) => field.uses.includes(use));
}

/** The words for a source in a message: those of the first field that is read from it, as in "heat flux". */
export function nounOf(source: string): string {
  const { name } = WHOLE_FIELDS.find(({ field }) => field.source === source)!;
  return name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/** Whether only the faces of contacts have a source. */
export function isOfContact(source: string): boolean {
  return findQuantity(source)?.field.isOfContact === true;
}
