// The list of parts, and what is left to draw when some are hidden.
import { DATA_IDS } from "../page_data.ts";
import { bufferOf, ids, page } from "./data.ts";
import { byId, make } from "./dom.ts";

type PartList = "triangles" | "edges" | "outline";

const LISTS: Record<PartList, Uint32Array> = {
  triangles: new Uint32Array(bufferOf(DATA_IDS.triangles)),
  edges: new Uint32Array(bufferOf(DATA_IDS.edges)),
  outline: new Uint32Array(bufferOf(DATA_IDS.outline)),
};

/** The entries of a list of vertices, less those of the hidden parts. */
export function entriesShown(list: PartList, hidden: readonly number[]): Uint32Array {
  const entries = LISTS[list].slice();
  let length = entries.length;
  for (const part of hidden.toReversed()) {
    const start = page.parts[part - 1]?.[list] ?? 0;
    const end = page.parts[part][list];
    entries.copyWithin(start, end, length);
    length -= end - start;
  }
  return entries.subarray(0, length);
}

/** For each vertex, 1 unless only hidden parts have it. */
export function verticesShown(hidden: readonly number[]): Uint8Array {
  const shown = new Uint8Array(ids.length).fill(1);
  const lists = Object.keys(LISTS) as PartList[];
  for (const list of lists) for (const vertex of LISTS[list]) shown[vertex] = 0;
  for (const list of lists) for (const vertex of entriesShown(list, hidden)) shown[vertex] = 1;
  return shown;
}

/** Fills the list. It returns a function that gives the places of the hidden parts, in ascending order. */
export function listParts(onChange: () => void): () => number[] {
  const boxes = page.parts.map(() => make("input", { type: "checkbox", checked: true, oninput: onChange }));
  const showOnly = (part?: number) => (): void => {
    boxes.forEach((box, k) => box.checked = k === (part ?? k));
    onChange();
  };
  const rows = page.parts.flatMap(({ name }, part) => [
    make("label", {}, boxes[part], name),
    make("button", { ariaLabel: `Show only ${name}`, onclick: showOnly(part) }, "Only"),
  ]);
  byId("parts").querySelector("[role=group]")!.append(...rows);
  byId("parts").hidden = page.parts.length < 2;
  byId("all-parts").onclick = showOnly();
  return () => [...boxes.keys()].filter((part) => !boxes[part].checked);
}
