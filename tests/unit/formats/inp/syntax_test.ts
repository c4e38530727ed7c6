import { deepEqual, equal, match, ok } from "node:assert/strict";
import { assertClose } from "../../assert_close.ts";
import { CUBE, CUBE_MESH, importDeck, importMesh, PULL, PULLED_CUBE, refusal, solveDeck, step } from "../importing.ts";

const ELEMENT = "1, 1, 2, 3, 4, 5, 6, 7, 8";

Deno.test("a deck as people and programs write it gives the clean deck's answer, with no warning", async () => {
  const edits: Record<string, (deck: string) => string> = {
    "byte-order mark": (deck) => `\ufeff${deck}`,
    "bare carriage returns": (deck) => deck.replaceAll("\n", "\r"),
    "no last line end": (deck) => deck.trimEnd(),
    "tabs": (deck) => deck.replaceAll(", ", ",\t"),
    "no blanks": (deck) => deck.replaceAll(" ", ""),
    "lower case": (deck) => deck.toLowerCase(),
    "names in another case": (deck) => deck.replace("Top, 3", "TOP, 3").replace("MATERIAL=Soft", "MATERIAL=sOFT"),
    "indents and empty lines": (deck) => deck.replaceAll("\n", " \n\n  "),
    "blanks round =": (deck) => deck.replaceAll("=", " = "),
    "quoted names": (deck) => deck.replaceAll("Top", '"top, flat"'),
    "comments everywhere": (deck) => deck.replaceAll("\n", "\n** é, 1\n******\n"),
    "trailing commas": (deck) => deck.replaceAll("\n", ",\n"),
    "rows of commas": (deck) => deck.replaceAll("\n*", "\n,,,\n*"),
    "a keyword line that goes on": (deck) => deck.replace("ELSET=Body, MATERIAL", "ELSET=Body,\n MATERIAL"),
    "an element that goes on": (deck) => deck.replace(ELEMENT, "1, 1, 2, 3,\n4, 5\n6, 7, 8,"),
    "Fortran's numbers": (deck) =>
      deck.replace("1000,", "1.D+003,").replace("0.25", "2.5-1").replace("2, 1, 0", "2, +1., -0"),
    "missing coordinates": (deck) => deck.replace("1, 0, 0, 0", "1").replace("4, 0, 1, 0", "4,,1"),
    "empty fields": (deck) => deck.replace("Base, 1, 3", "Base,1,,0\nBase,2\nBase,3,3,"),
    "GENERATE": (deck) => deck.replace("Top\n5, 6, 7, 8", "Top, GENERATE\n5, 7, 2\n6, 6\n8, 8, 1"),
    "a set in two cards": (deck) => deck.replace("Top\n5, 6,", "Top\n5, 6\n*NSET, NSET=top\n"),
    "elements before nodes": (deck) => deck.replace(/(\*NODE[^*]*)(\*ELEMENT[^*]*)/, "$2$1"),
    "a section before its material": (deck) => deck.replace(/(\*MATERIAL[^]*)(\*SOLID.*\n)/, "$2$1,\n"),
    "ENCASTRE": (deck) => deck.replace("Base, 1, 3", "Base, Encastre"),
    "six freedoms on a solid": (deck) => deck.replace("Base, 1, 3", "Base, 1, 6, 0"),
    "one temperature": (deck) => deck.replace("1000, 0.", "1000, 0., 293").replace("*DENSITY\n1.", "*DENSITY\n1, 293"),
    "a heading": (deck) => `*Heading\nA cube, 1 by 1,\nE=1000\n${deck}`,
    "PrePoMax's habits": (deck) =>
      deck.replace("*DENSITY", "*Conductivity\n14\n*Expansion, Zero=20\n1.1E-005\n*Specific heat\n4.4E+008\n*DENSITY")
        .replace("*STATIC", "*Static, Solver=Pardiso\n*Output, Frequency=1\n*Boundary, op=New\n*Boundary\nBase, 1, 6")
        .replace("*CLOAD", "*Cload, op=New\n*Dload, op=New\n*Node file\nRF, U\n*El file\nS, E\n*Cload"),
  };
  for (const [name, edit] of Object.entries(edits)) {
    ok(edit(PULLED_CUBE) !== PULLED_CUBE, name);
    const bench = await solveDeck(edit(PULLED_CUBE));
    assertClose(await bench.rise(), 0.001, 1e-15, name);
    equal(bench.warnings, "", name);
  }
});

Deno.test("what is taken but not used is told of", async () => {
  const cases: [string, RegExp][] = [
    [`Cube test\n${PULLED_CUBE}`, /^deck.inp:1: The text before the first keyword/],
    [PULLED_CUBE.replace(ELEMENT, `${ELEMENT}, 1, 2`), /^deck.inp:11: Element 1 lists more than its type's 8 nodes/],
    [PULLED_CUBE.replace("Top\n5, 6, 7, 8", "Top, GENERATE\n5, 2000000000"), /^deck.inp:15: Only 4 of the 1999999996/],
    [`*ELSET, ELSET=Old\n1, 99\n${PULLED_CUBE}`, /^deck.inp:2: The set "Old" lists element 99/],
    [`*INITIAL CONDITIONS, TYPE=TEMPERATURE\nNall, 293\n${PULLED_CUBE}`, /^deck.inp:1: The temperature never changes/],
    [`*INITIAL CONDITIONS, TYPE=VELOCITY\nTop, 1, 2.\n${PULLED_CUBE}`, /^deck.inp:2: No step is explicit/],
  ];
  for (const [deck, expected] of cases) {
    const bench = await solveDeck(deck);
    assertClose(await bench.rise(), 0.001, 1e-15);
    match(bench.warnings, expected);
  }
});

Deno.test("includes nest, may hold bare data, and are found beside the deck or beside their includer", async () => {
  const [nodes] = CUBE_MESH.match(/^1, 0[^*]*/m)!;
  const bench = await solveDeck(
    PULLED_CUBE.replace(CUBE_MESH, "*INCLUDE, INPUT=mesh\\all.msh\n").replace(
      "Top, 3, 0.25",
      '*include,input="top load"',
    ),
    {
      "mesh/all.msh": CUBE_MESH.replace(nodes, "*INCLUDE, INPUT=nodes.txt\n")
        .replace(`Body\n${ELEMENT}`, "Body, INPUT=mesh/elements.txt"),
      "mesh/nodes.txt": nodes.trimEnd(),
      "mesh/elements.txt": ELEMENT,
      "top load": "Top, 3, 0.25\r\n",
    },
  );
  assertClose(await bench.rise(), 0.001, 1e-15);
});

Deno.test("an error names the included file and its line, and lines after an include are still right", async () => {
  const files = { "a.inp": "** one\n*INCLUDE, INPUT=b.inp\n*TIE\n", "b.inp": "\n\n*SPRING\n" };
  const message = await refusal(importDeck(`${CUBE}*INCLUDE, INPUT=a.inp\n*GAP\n`, files));
  deepEqual(message.match(/\w+\.inp:\d+: \*\w+/g), ["b.inp:3: *SPRING", "a.inp:3: *TIE", "deck.inp:27: *GAP"]);
  const material = { "m.inp": "*MATERIAL, NAME=Soft\n*ELASTIC\n1000, 0.5\n" };
  const deck = PULLED_CUBE.replace(/\*MATERIAL[^]*(?=\*SOLID)/, "*INCLUDE, INPUT=m.inp\n");
  match(await refusal(importDeck(deck, material)), /^m.inp:2: .*Poisson's ratio/);
});

Deno.test("includes that are missing, circular or ever doubling are refused", async () => {
  match(await refusal(importDeck(`${CUBE}*INCLUDE, INPUT=gone.inp\n`)), /^deck.inp:26: .*Cannot read gone.inp/);
  match(
    await refusal(importDeck("*INCLUDE, INPUT=a\n", { a: "\n*INCLUDE, INPUT=./deck.inp" })),
    /^a:2: .*includes itself/,
  );
  const doubling = Array.from({ length: 30 }, (_, k) => [`f${k}`, `*INCLUDE, INPUT=f${k + 1}\n`.repeat(2)]);
  match(await refusal(importDeck("*INCLUDE, INPUT=f0", { ...Object.fromEntries(doubling), f30: "" })), /number 10000/);
});

Deno.test("a slip is refused at its line", async () => {
  const cases: [string, string, RegExp][] = [
    ["*CLOAD", "*CLAOD", /:28: .*\*CLAOD is not supported. Did you mean \*CLOAD\?/],
    ["*CLOAD", "*CLOAD, AMPLITUD=A", /:28: .*Did you mean AMPLITUDE\?/],
    ["*CLOAD", "*NODE FILE\nU\nCLOAD", /:31: .*Is a keyword line missing/],
    ["*CLOAD", "CLOAD", /:29: .*\*STATIC takes one data line/],
    ["1000, 0.", "1000,0,3", /:20: .*"0,3" may be one number with a decimal comma/],
    ["*DENSITY\n1.", "*DENSITY\n7,85e-9", /:22: .*decimal comma/],
    ["3, 0.25", "3, 0,25", /:29: .*4 fields/],
    ["3, 0.25", "3, O.25", /:29: .*Expected a number, but found "O.25"/],
    ["3, 0.25", "3, 1e999", /:29: .*Expected a number/],
    ["3, 0.25", "3", /:29: .*Give the magnitude/],
    ["7, 1, 1, 1", "7 1 1 1", /:8: .*Separate values with commas/],
    ["7, 1, 1, 1", "6, 1, 1, 1", /:8: .*node id 6 is used twice/],
    [ELEMENT, "1, 1, 2, 3, 4, 5, 6, 7", /:11: .*fewer than its type's 8/],
    [ELEMENT, `2, 1, 2, 3, 4, 5, 6, 7\n${ELEMENT}`, /:11: .*Element 2 lists more or fewer/],
    [ELEMENT, "1, 1, 2, 3, 4, 5, 6, 7, 9", /:11: .*There is no node 9/],
    ["Top, 3", "Tpo, 3", /:29: .*no node set "Tpo"/],
    ["Top\n5, 6, 7, 8", "Top\n5, 6, 7, 88", /:29: .*lists node 88, which is not defined/],
    ["Top\n5, 6, 7, 8", "Top, GENERATE\n8, 5", /:15: .*GENERATE takes/],
    ["MATERIAL=Soft", "MATERIAL=Sofa", /:23: .*Did you mean "Soft"/],
    ["*SOLID SECTION, ELSET=Body, MATERIAL=Soft", "", /:11: .*Element 1 has no \*SOLID SECTION/],
    ["*BOUNDARY", "*SOLID SECTION, ELSET=Body, MATERIAL=Soft\n*BOUNDARY", /:24: .*already has/],
    ["*END STEP", "", /:26: .*no \*END STEP/],
    ["*STATIC\n", "", /:26: .*no procedure/],
    ["*BOUNDARY", `${PULL}*BOUNDARY`, /:24: .*belongs between \*STEP and \*END STEP/],
    ["Top, 3", "Top, 4", /:29: .*Node 5 has no rotations, so it cannot take a moment/],
  ];
  for (const [from, to, expected] of cases) match(await refusal(importDeck(PULLED_CUBE.replace(from, to))), expected);
  const stray = `*NODE\n9, 5, 5, 5\n${CUBE}${step("*CLOAD\n9, 3, 1.\n")}`;
  match(await refusal(importDeck(stray)), /:31: .*No element holds node 9, so it cannot take a force/);
  match(await refusal(importDeck([...PULLED_CUBE].join("\0"))), /not UTF-8/);
});

Deno.test("all that we lack is listed at once, in order, with nothing that only follows from it", async () => {
  const deck = CUBE.replace("*ELASTIC", "*ELASTIC, TYPE=TRACTION") +
    "*ELEMENT, TYPE=SC8R, ELSET=Skin\n2, 5, 6, 7, 8\n*SHELL GENERAL SECTION, ELSET=Skin, MATERIAL=Soft\n1.\n" +
    step(
      "*DLOAD\nSkin, P, 1\nBody, P1NU, 1\nBody, P1NU, 2\n*BOUNDARY\nTop, 11, 11, 300\n",
      "*STATIC, ADIABATIC",
      ", NLGEOM",
    ) +
    step("*TEMPERATURE\nTop, 400\n", "*DYNAMIC, EXPLICIT\n, 1");
  const [first, ...lines] = (await refusal(importDeck(deck))).split("\n");
  match(first, /^deck.inp: .*The deck has 8 problems:$/);
  const expected = [
    "19.*TRACTION",
    "26.*SC8R",
    "28.*SHELL",
    "31.*ADIABATIC",
    "34.*P1NU",
    "37.*no heat step",
    "39.*deformed",
    "42.*TEMP",
  ];
  lines.forEach((line, k) => match(line, new RegExp(`^  deck.inp:${expected[k]}`)));
});

Deno.test("many of one problem do not hide another", async () => {
  const message = await refusal(importDeck(`${"*TIE\n".repeat(300)}*GAP\n${CUBE}`));
  match(message, /301 problems:\n.*:1: \*TIE.*\n.*:301: \*GAP.*\n +and 299 more.$/);
});

Deno.test("mesh.import takes a deck's mesh and sets under any file name, and says what it leaves", async () => {
  const [bench, output] = await importMesh(`${CUBE}*TIE\n${step(PULL)}`);
  deepEqual(output, { nodes: 8, elements: 1, types: { hex8: 1 }, sets: ["Body", "Lid", "Nall", "Base", "Top"] });
  match(bench.warnings, /^mesh.msh:18: Only the mesh .*\*MATERIAL, .*\*TIE, .*\*CLOAD/);
  match(await refusal(importMesh(`${CUBE_MESH}*NGEN\n1, 2\n`)), /:18: .*\*NGEN is not supported/);
});

Deno.test("Gmsh's boundary elements name faces and edges, and are refused in the section of the solids", async () => {
  const skin = "*ELEMENT, type=CPS4, ELSET=Skin\n2, 8, 7, 6, 5\n*ELEMENT, type=T3D2, ELSET=Rim\n3, 5, 6\n";
  const bench = await solveDeck(CUBE + skin + step("*DLOAD\nSkin, P, -1\n"));
  assertClose(await bench.rise(), 0.001, 1e-15);
  deepEqual(await bench.run("load.line", { on: "rim", value: [0, 0, 1] }), { edges: 1 });
  for (const [set, what] of [["Skin", /plane element/], ["Rim", /truss/]] as const) {
    match(await refusal(importDeck(`${CUBE}${skin}*ELSET, ELSET=Body\n${set}\n`)), what);
  }
  const wedge = "*ELEMENT, type=C3D6\n9, 1, 2, 3, 5, 6, 7, 1, 1, 1, 1, 1, 1, 1, 1, 1,\n1, 1, 1\n";
  match(await refusal(importMesh(CUBE_MESH + wedge)), /:19: .*18-node wedge.*SecondOrderIncomplete/);
});

Deno.test("undefined names and missing includes are listed with the other problems", async () => {
  const linesOf = async (deck: string) => (await refusal(importDeck(deck))).split("\n").slice(1).join("\n");
  const slips = CUBE.replace("MATERIAL=Soft", "MATERIAL=Sofa") + step("*CLOAD\nTpo, 3, 1\n*DLOAD, AMPLITUDE=A\n*GAP\n");
  match(await linesOf(slips), /^.*:23: .*"Sofa".*\n.*:29: .*"Tpo".*\n.*:30: .*amplitude "A".*\n.*:31: \*GAP.*$/);
  // A file that is not there could have defined any name.
  match(
    await linesOf(`*INCLUDE, INPUT=a.msh\n*INCLUDE, INPUT=b.nam\n${slips}`),
    /^.*:1: Cannot read a.msh.*\n.*:2: Cannot read b.nam.*\n.*:33: \*GAP.*$/,
  );
});
