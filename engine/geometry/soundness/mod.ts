// The checks that geometry from a file must pass: faces on their edges, closed shells and positive volumes.
export { checkGaps, describeGap, GapLimits, offItsEdge, REPAIR } from "./gaps.ts";
export { findLoneEdges, findMisdirected, freeEdges, hasSimpleShells, maySew, openAt } from "./shells.ts";
export { orientShells } from "./volume.ts";
