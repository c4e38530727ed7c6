/** The CAD kernel, which is loaded on first use. */
export function loadKernel(): Promise<typeof import("./kernel/mod.ts")> {
  return import("./kernel/mod.ts");
}
