// Names the solids of an assembly.

/** What a file calls one of its solids. Either name may be "". */
export interface SolidLabel {
  product: string;
  solid: string;
  /** True if the product has other solids too. */
  isOneOfSeveral: boolean;
}

export const UNNAMED: SolidLabel = { product: "", solid: "", isOneOfSeveral: false };

const LONGEST_NAME = 100;

/** The names of an imported body's faces. */
const FACE_NAME = /^f\d+$/;

function tidy(text: string): string {
  const name = [...text.replace(/[\s\p{Cc}]+/gu, " ").trim()].slice(0, LONGEST_NAME).join("").trim();
  // Some programs write this for a name that was never given.
  if (name === "NONE") return "";
  return FACE_NAME.test(name) ? `${name}_` : name;
}

/** For each solid, a name of its own, and then those that it shares with others. */
export function nameSolids(labels: readonly SolidLabel[]): string[][] {
  const shared = labels.map((label) => {
    const [product, solid] = [label.product, label.solid].map(tidy);
    const names = (label.isOneOfSeveral ? [solid, product] : [product || solid]).filter((name) => name !== "");
    return names.length > 0 ? [...new Set(names)] : ["solid"];
  });
  const uses = new Map<string, number>();
  for (const name of shared.flat()) uses.set(name, (uses.get(name) ?? 0) + 1);
  const taken = new Set(uses.keys());
  const counts = new Map<string, number>();
  return shared.map((names) => {
    const [name] = names;
    if (uses.get(name) === 1) return names;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    let own = `${name}.${counts.get(name)}`;
    while (taken.has(own)) own += "_";
    taken.add(own);
    return [own, ...names];
  });
}
