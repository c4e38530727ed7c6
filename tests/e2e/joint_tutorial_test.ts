// Follows docs/bolted-joint.md.
import { equal } from "node:assert/strict";
import { join } from "node:path";
import pointer from "jsonpointer";
import { diskFiles, Engine, readScript } from "../../engine/mod.ts";
import { assertClose } from "../unit/assert_close.ts";

const DOCS = join(import.meta.dirname!, "../../docs");
const PAGE = Deno.readTextFileSync(join(DOCS, "bolted-joint.md"));
const RECIPE = join(DOCS, "tutorial/joint.json");
/** The page rounds its figures to three digits. */
const STATED = 0.01;

Deno.test("the bolted joint's pieces make up its recipe", () => {
  const pieces = [...PAGE.matchAll(/^```jsonc\n(.*?)\n```/gms)].map(([, text]) => text);
  const squeezed = (text: string) => text.replace(/\s/g, "");
  equal(squeezed(`[${pieces.join("")}]`), squeezed(Deno.readTextFileSync(RECIPE)));
});

Deno.test("the bolted joint gives what its tutorial says, with no warning", async () => {
  const engine = new Engine({ files: diskFiles });
  const outputs = await engine.runScript(readScript(Deno.readTextFileSync(RECIPE), RECIPE));
  const rows = [...PAGE.matchAll(/^\| `(\w+\/[\w/]+)` \| (−?[\d.]+) \|/gm)];
  equal(rows.length, 5);
  for (const [, path, text] of rows) {
    const value = Number(text.replace("−", "-"));
    assertClose(pointer.get(outputs, `/${path}`), value, STATED * Math.abs(value), path);
  }
  equal(engine.warnings.join("\n"), "");
});
