// Everything that needs OpenCascade. Import this module dynamically, so that other work never pays for loading it.
export { combine, combineParts, split, splitParts } from "./booleans.ts";
export { cutIntoCells, measureGaps } from "./fragments.ts";
export { fuseSolids, sewFaces, sewSheet } from "./joining.ts";
export { makeBox, makeCylinder, makeSphere } from "./primitives.ts";
export { readWithKernel } from "./step.ts";
export { extrude, makeFace, revolve } from "./sweeps.ts";
