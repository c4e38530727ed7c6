// Whatever is done to a file, reading it ends in a model or in a message.
import { deepEqual, match, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { toBytes } from "../../../engine/base/files.ts";
import { readDeck } from "../../../engine/formats/inp/mod.ts";
import { meshEntries, recipeLines } from "../../../engine/formats/recipe_writer.ts";
import { InputError, memoryFiles } from "../../../engine/mod.ts";
import { cubeSample, LAYOUTS, quadraticCube, writeMsh } from "./gmsh_samples.ts";
import { Bench, CUBE, importDeck, PULL, refusal, step } from "./importing.ts";
import { AMPLITUDES } from "./inp/histories.ts";

/** A deck that uses most keywords. */
const RICH = `${CUBE}${AMPLITUDES}*NODE\n9, 0.5, 0.5, 2\n10, 0.5, 0.5, 3\n11, 0.5, 0.5, 4
*ELEMENT, TYPE=B32, ELSET=Mast\n2, 9, 10, 11\n*ELEMENT, TYPE=MASS, ELSET=Lump\n3, 11\n*ELEMENT, TYPE=CPS4, ELSET=Skin\n4, 1, 2, 6, 5
*BEAM SECTION, ELSET=Mast, MATERIAL=Soft, SECTION=RECT\n0.2, 0.3\n1, 0, 0\n*MASS, ELSET=Lump\n0.1
*COUPLING, CONSTRAINT NAME=Foot, REF NODE=9, SURFACE=Lid\n*DISTRIBUTING\n1, 6
*EQUATION\n2\n5, 1, 1., 6, 1, -1.\n*NSET, NSET=Tip, GENERATE\n11, 11, 1\n*TRANSFORM, NSET=Tip\n1, 1, 0, 0, 0, 1
${step(`${PULL}*DLOAD, AMPLITUDE=Slope\nSkin, P, 2\nLump, GRAV, 9.81, 0, 0, -1\n*NODE PRINT, NSET=Tip\nU\n`)}\
${step("*CLOAD, OP=NEW\nTip, 1, 0.01\n*BOUNDARY\nTip, 2, 2, 0.1\n*DLOAD\nBody, CENTRIF, 4, 0, 0, 0, 0, 0, 1\n")}`;

const IN_PARTS = `*Part, name=P\n${CUBE.replace("*BOUNDARY\nBase, 1, 3", "*End Part")}*Assembly, name=A
*Instance, name=I, part=P\n1, 2, 3\n0, 0, 0, 1, 1, 1, 30\n*End Instance\n*Nset, nset=Held, instance=I\n1, 2, 3\n*End Assembly
*Boundary\nHeld, PINNED\n${step("*Cload\nI.7, 3, 1\n*Dsload\nI.Lid, P, 1\n", "*Static", ", name=Push")}`;

const OF_SURFACES = `*NODE, NSET=Nall\n1, 1, 0\n2, 3, 0\n3, 3, 1\n4, 1, 1\n5, 5, 0\n6, 5, 1\n7, 6, 2
*ELEMENT, TYPE=S4, ELSET=Wall\n1, 1, 2, 3, 4\n*ELEMENT, TYPE=M3D3, ELSET=Cloth\n2, 2, 5, 3
*ELEMENT, TYPE=CPS3, ELSET=Sheet\n3, 5, 6, 3\n*ELEMENT, TYPE=T3D2, ELSET=Bar\n4, 6, 7
*ELEMENT, TYPE=SPRINGA, ELSET=Stay\n5, 5, 7\n*ELEMENT, TYPE=DASHPOT1, ELSET=Drag\n6, 7\n*SURFACE, NAME=Rim\nWall, E3\nWall, SPOS
*MATERIAL, NAME=Ply\n*ELASTIC, TYPE=LAMINA\n9., 2., 0.3, 3., 3., 3.\n*MATERIAL, NAME=Plain\n*ELASTIC\n7., 0.3\n*EXPANSION\n0.001
*ORIENTATION, NAME=Round, SYSTEM=C\n0, 0, 0, 0, 0, 1\n3, 30\n*ORIENTATION, NAME=Slant\n1, 1, 0, 0, 1, 0\n*NODAL THICKNESS\nNall, 0.2
*SHELL SECTION, ELSET=Wall, COMPOSITE, OFFSET=0.5\n0.1, 3, Ply, Round\n0.1, 3, Ply, 45.
*MEMBRANE SECTION, ELSET=Cloth, MATERIAL=Ply, ORIENTATION=Round, NODAL THICKNESS
*SOLID SECTION, ELSET=Sheet, MATERIAL=Plain, NODAL THICKNESS\n*SOLID SECTION, ELSET=Bar, MATERIAL=Plain\n0.3
*SPRING, ELSET=Stay\n\n4.\n*DASHPOT, ELSET=Drag, ORIENTATION=Slant\n2\n3.\n*INITIAL CONDITIONS, TYPE=TEMPERATURE\nNall, 0.
${step("*DSLOAD\nRim, P, 2.\n*TEMPERATURE\n1, 5., 2.\n")}${
  step("*DLOAD\nWall, EDNOR2, 1.\nSheet, P1, 1.\n", "*BUCKLE\n2", ", PERTURBATION")
}`;

const WORDS = [
  "",
  "0",
  "-1",
  "1e308",
  "1e-320",
  "4294967297",
  "99999999999999999999",
  "NaN",
  "*",
  "$",
  '"',
  ",",
  "constructor",
];

function damaged(whole: Uint8Array, seed: number): Uint8Array {
  const random = seededRandom(seed);
  const below = (count: number) => Math.floor(random() * count);
  // One character a byte, so that binary data survives.
  const text = String.fromCharCode(...whole);
  const at = below(text.length);
  const lines = text.split("\n");
  const words = [...text.matchAll(/[\w.]+/g)];
  const { 0: word, index } = words[below(words.length)];
  const results = [
    () => text.slice(0, at),
    () => text.slice(0, at) + String.fromCharCode(below(256)) + text.slice(at + 1),
    () => text.slice(0, at) + text.slice(at + 1 + below(20)),
    () => text.slice(0, index) + WORDS[below(WORDS.length)] + text.slice(index + word.length),
    () => text.slice(0, index) + words[below(words.length)][0] + text.slice(index + word.length),
    () => lines.toSpliced(below(lines.length), below(2), ...below(2) ? [lines[below(lines.length)]] : []).join("\n"),
  ];
  return Uint8Array.from(results[seed % results.length](), (character) => character.charCodeAt(0));
}

async function assertEndsWell(command: string, whole: Uint8Array, seeds: number): Promise<void> {
  await new Bench({ file: whole }).run(command, { path: "file" });
  let refused = 0;
  for (let seed = 0; seed < seeds; seed++) {
    const bench = new Bench({ file: damaged(whole, seed) });
    await bench.run(command, { path: "file" }).catch((error) => {
      ok(error instanceof InputError, `seed ${seed}: ${error.stack}`);
      match(error.describe(), /^(?![^]*(undefined|\[object))[^]*file/, `seed ${seed}: ${error.describe()}`);
      refused++;
    });
    ok(bench.engine.model.mesh.coordinates.every(Number.isFinite), `seed ${seed}`);
  }
  ok(refused > seeds / 3, `only ${refused} of ${seeds} were refused`);
}

Deno.test("a damaged mesh is read or refused", async () => {
  for (const layout of LAYOUTS) {
    for (const sample of [cubeSample(), quadraticCube("tet10")]) {
      await assertEndsWell("mesh.import", writeMsh(sample, layout), 120);
    }
  }
});

Deno.test("a damaged deck is read or refused", async () => {
  for (const deck of [RICH, IN_PARTS, OF_SURFACES]) await assertEndsWell("model.import", toBytes(deck), 420);
});

Deno.test("a file that is cut short anywhere never passes for a whole one", async () => {
  const cuts: [string, Uint8Array, number][] = [
    ...LAYOUTS.map((layout): [string, Uint8Array, number] => ["mesh.import", writeMsh(cubeSample(), layout), 0]),
    ["model.import", toBytes(CUBE + step(PULL)), CUBE.length + 1],
  ];
  for (const [command, whole, first] of cuts) {
    for (let length = first; length < whole.length - 1; length += 3) {
      await refusal(new Bench({ file: whole.subarray(0, length) }).run(command, { path: "file" }));
    }
  }
});

Deno.test("an empty file is said to be empty", async () => {
  match(await refusal(importDeck("")), /deck.inp is empty/);
  match(await refusal(new Bench({ "a.msh": "" }).run("mesh.import", { path: "a.msh" })), /a.msh is empty/);
});

Deno.test("sets that list too many members in all are refused", async () => {
  const nodes = Array.from({ length: 20_000 }, (_, k) => `${k + 1}\n`).join("");
  const deck = `*PREPRINT\n*NODE, NSET=Many\n${nodes}*NSET, NSET=More\n${"Many\n".repeat(2501)}`;
  match(await refusal(importDeck(deck)), /over 50000000 members/);
});

Deno.test("a deck written as a recipe gives the deck's outputs, to the last bit", async () => {
  for (const text of [RICH, IN_PARTS]) {
    const deck = await readDeck(memoryFiles(), "deck.inp", toBytes(text));
    const recipe = [...recipeLines([...meshEntries(deck), ...deck.definitions.entries, ...deck.queries.entries])].join(
      "\n",
    );
    const run = (content: string) => new Bench({ file: content }).engine.runPath("file");
    deepEqual(JSON.stringify(await run(recipe)), JSON.stringify(await run(text)));
  }
});
