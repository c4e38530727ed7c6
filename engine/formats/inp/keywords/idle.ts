// Output requests and solver controls.
import type { KeywordRow } from "../keyword.ts";

const IDLE: [KeywordRow["level"], string][] = [
  ["any", "OUTPUT, NODE OUTPUT, ELEMENT OUTPUT, ENERGY OUTPUT, CONTACT OUTPUT, INTEGRATED OUTPUT, FILE OUTPUT"],
  ["any", "NODE FILE, EL FILE, ENERGY FILE, CONTACT FILE, SECTION FILE, FILE FORMAT, MONITOR, RESTART"],
  ["any", "ENERGY PRINT, SECTION PRINT, PRINT, PREPRINT, CONTROLS, SOLVER CONTROLS"],
];

export const IDLE_KEYWORDS: KeywordRow[] = IDLE.flatMap(([level, names]) =>
  names.split(", ").map((name) => ({ name, level, isIdle: true }))
);
