// Decks of shells, membranes and plane elements. The cantilever has EI = 2000 × 0.04³ / 12, and a length of 2.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { seededRandom } from "../../../../engine/base/math.ts";
import { readDeck } from "../../../../engine/formats/inp/mod.ts";
import { meshEntries } from "../../../../engine/formats/recipe_writer.ts";
import { memoryFiles } from "../../../../engine/mod.ts";
import { assertAllClose, assertClose } from "../../assert_close.ts";
import { Bench, CUBE, importDeck, importMesh, refusal, solveDeck, step } from "../importing.ts";
import { AGREED, CANTILEVER, CLAMP, COLD, CURVED, onSurface, planeModel, plate, push, SHELL } from "./surface_decks.ts";

const ABAQUS = "*PREPRINT\n";

async function tipOf(deck: string): Promise<number[]> {
  return (await (await solveDeck(deck)).run("solve.probe", { on: "Tip" })).nodes[0].displacement;
}

async function reactionOf(deck: string): Promise<number[]> {
  return (await (await solveDeck(deck)).run("solve.reactions", { on: "all" })).force;
}

Deno.test("P on a shell acts along its normal, and on a surface into the face that it names", async () => {
  const cases: [string, number][] = [
    [step("*DLOAD\nPlate, P, 1.e-4\n"), 1],
    [onSurface("Plate, SPOS"), -1],
    [onSurface("Plate, SNEG"), 1],
    [onSurface("Plate, S1"), 1],
    [onSurface("Plate, S2"), -1],
    [onSurface("Plate, SPOS", "*DSLOAD\nSide, P, 3.e-4\n*DLOAD\nPlate, P, 1.e-4\n"), -2],
    [step("*DLOAD\nPlate, TRVEC, 1.e-4, 0., 0., -1.\n"), -1],
    [step("*DLOAD\nPlate, BZ, 2.5e-3\n"), 1],
  ];
  for (const [cards, sign] of cases) {
    assertAllClose(await reactionOf(CANTILEVER + cards), [0, 0, -2e-4 * sign], 1e-12, cards);
  }
});

Deno.test("a load on a curved edge lies in the wall, and P there is per area", async () => {
  // Round a quarter of a ring, an inward load sums to that on its chord.
  const ring = plate("S8R", 4, (u, v) => [(1 + u) * Math.cos(v * Math.PI / 2), (1 + u) * Math.sin(v * Math.PI / 2)]);
  const model = ring + SHELL + CLAMP;
  for (
    const cards of [
      step(push(0.004)),
      onSurface("Last, E2", "*DSLOAD\nSide, EDNOR, 0.004\n"),
      onSurface("Last, S4", "*DSLOAD\nSide, P, 0.1\n"),
    ]
  ) {
    assertAllClose(await reactionOf(model + cards), [0.008, 0.008, 0], 1e-12, cards);
  }
});

Deno.test("a layer's axes are the same by degrees, by a turned orientation, and about any axis in Abaqus", async () => {
  const random = seededRandom(15);
  for (let trial = 0; trial < 3; trial++) {
    const [a, b] = [0, 1].map(() => Math.round(360 * random() - 180));
    const pulled = (axes: string, first: string, second: string, parameters = ""): Promise<number[]> =>
      tipOf(
        `${ABAQUS}${plate("S4", 2)}${axes}*SHELL SECTION, ELSET=Plate, COMPOSITE${parameters}\n` +
          `0.02, 3, Ply, ${first}\n0.03, 3, Ply, ${second}, Ply-2\n${CLAMP}${step(push(-0.01))}`,
      );
    const turned = (name: string, points: string, axis: number, degrees: number): string =>
      `*ORIENTATION, NAME=${name}\n${points}\n${axis}, ${degrees}\n`;
    const expected = await pulled("", `${a}.`, `${b}.`);
    const others = [
      pulled(turned("A", "1, 0, 0, 0, 1, 0", 3, a) + turned("B", "0, 0, 1, 1, 0, 0", 1, b), "A", "B"),
      pulled(turned("A", "0, 1, 0, 0, 0, 1", 2, a), "", `${b - a}`, ", ORIENTATION=A"),
    ];
    // A section's shear stiffness is worked out along its own axes, which differ here. A degree would show as 1%.
    for (const tip of others) assertAllClose(await tip, expected, 1e-4 * Math.hypot(...expected), `${a}, ${b}`);
  }
});

Deno.test("Abaqus's cylindrical axes on a tube start from the hoop direction, and CalculiX's from the axis", async () => {
  const pulled = (dialect: string, turn: string, section = "SHELL SECTION, ", type = "S4"): Promise<number[]> =>
    tipOf(
      `${dialect}${plate(type, 2, CURVED)}*ORIENTATION, NAME=Round, SYSTEM=C\n0, 0, 0, 1, 0, 0\n${turn}` +
        `*${section}ELSET=Plate, MATERIAL=Ply, ORIENTATION=Round\n0.04\n*NODAL THICKNESS\nNall, 0.04\n` +
        `*BOUNDARY\nRoot, 1\nNall, 2, 6\n${step(push(-0.01))}`,
    );
  // Across, the ply is held, so its stiffness is E / (1 − ν12 ν21).
  const [axial, hoop] = [9000, 1500].map((E) => 0.01 * 2 * (1 - 0.09 / 6) / (0.04 * E));
  for (const [section, type] of [[], ["SHELL SECTION, NODAL THICKNESS, "], ["MEMBRANE SECTION, ", "M3D4"]]) {
    assertClose((await pulled("", "", section, type))[0], axial, 1e-3 * axial, section);
    assertClose((await pulled(ABAQUS, "1, 0.\n", section, type))[0], hoop, 1e-3 * hoop, section);
    assertClose((await pulled(ABAQUS, "1, 90.\n", section, type))[0], axial, 1e-3 * axial, section);
  }
});

Deno.test("a gradient counts from the initial one, about the nodes, and carries on", async () => {
  const offset = plate("S8R", 2) + SHELL.replace("\n", ", OFFSET=SPOS\n") + CLAMP;
  const deck = `${offset}${COLD.replace("0.\n", "0., 4.\n")}*AMPLITUDE, NAME=Twice\n0., 2.\n` +
    step("*TEMPERATURE, AMPLITUDE=Twice\nNall, 0., 5.\n") + step("");
  const bench = await solveDeck(deck.replace(CLAMP, "*BOUNDARY\n1, 1, 6\n"));
  // It curls freely, and the surface of the nodes keeps its length.
  assertAllClose((await bench.node(25, "Step-2")).displacement, [0, 0, -6e-3 * (4 + 1) / 2], 1e-9);
});

Deno.test("a force on a ring is that on all of it, and a plane element has no third direction", async () => {
  const ring = planeModel("CAX8").replace("Root, 1\nLow, 2", "Low, 2, 3\nNall, 3");
  const bench = await solveDeck(ring + step("*CLOAD\nTip, 2, 0.7\n"));
  assertClose((await bench.run("solve.reactions", { on: "all" })).force[1], -0.7, 1e-12);
  ok(!/supports nothing/.test(bench.warnings));
  match(await refusal(importDeck(ring + step("*CLOAD\nTip, 3, 0.7\n"))), /Node 81 stays in its plane/);
});

Deno.test("Gmsh's lines mark the edges of plane elements, and its faces without solids or sections are surfaces", async () => {
  const lines = "*ELEMENT, type=T3D2, ELSET=Rim\n91, 9, 27\n92, 27, 45\n93, 45, 63\n94, 63, 81\n";
  assertClose((await tipOf(lines + planeModel("CPS4") + step("*DLOAD\nRim, P, 0.5\n")))[0], -5e-4, 1e-14);
  const [bench, { types }] = await importMesh(lines + plate("CPS4", 4, CURVED));
  deepEqual(types, { quad4: 16 });
  deepEqual(await bench.run("load.line", { on: "Rim", value: [0, 0, 1] }), { edges: 4 });
});

Deno.test("a membrane on a solid stiffens it, while the same cell without a section only marks the face", async () => {
  const skin = "*ELEMENT, TYPE=M3D4, ELSET=Skin\n2, 2, 3, 7, 6\n";
  const moved = step("*BOUNDARY\nTop, 1, 2\nTop, 3, 3, 0.001\n");
  const pull = async (cards: string): Promise<number> =>
    (await (await solveDeck(CUBE + cards + moved)).run("solve.reactions", { on: "Top" })).force[2];
  assertClose(await pull(skin), 1, 1e-12);
  assertClose(await pull(`${skin}*MEMBRANE SECTION, ELSET=Skin, MATERIAL=Soft\n0.25\n`), 1.25, 1e-12);
});

Deno.test("couplings take the edges of shells and of plane elements", async () => {
  const handle = (side: string, kind: string): string =>
    `*NODE\n100, 3., 0.5\n*SURFACE, NAME=Side\nLast, ${side}\n*COUPLING, REF NODE=100, SURFACE=Side, CONSTRAINT NAME=C\n${kind}` +
    step("*CLOAD\n100, 1, 0.08\n");
  assertClose((await tipOf(CANTILEVER + handle("E2", "*KINEMATIC\n1, 6\n")))[0], 0.002, 1e-10);
  for (const kind of ["*KINEMATIC\n1, 2\n", "*DISTRIBUTING\n1, 2\n6, 6\n"]) {
    assertClose((await tipOf(planeModel("CPS8", "0.04\n", "Plain") + handle("S2", kind)))[0], 0.002, 1e-10, kind);
  }
});

Deno.test("a deck's commands give the same answer when its mesh is given as commands too", async () => {
  for (const deck of [AGREED.plane.surface, AGREED.shell.edge, AGREED.membrane.M3D4, AGREED.tripod.truss]) {
    const imported = await readDeck(memoryFiles({}), "deck.inp", new TextEncoder().encode(deck));
    const bench = new Bench({});
    for (
      const { command, params } of [...meshEntries(imported), ...imported.definitions.entries] as {
        command: string;
        params: object;
      }[]
    ) {
      await bench.run(command, params);
    }
    await bench.run("solve.run");
    deepEqual((await bench.run("solve.probe", { on: "Tip" })).nodes[0].displacement, await tipOf(deck));
  }
});

Deno.test("a pressure on an edge between two plane elements is not lost", async () => {
  const deck = planeModel("CPS4") + onSurface("Last, S2\n1, S2", "*DSLOAD\nSide, P, 2.\n");
  match(await refusal(solveDeck(deck)), /interior|inside|boundary/);
});

Deno.test("what is doubtful about a surface is told of", async () => {
  const nodal = "*NODAL THICKNESS\nNall, 0.2\nEnd, 0.3\n";
  const cases: [string, RegExp][] = [
    [CANTILEVER + nodal, /these thicknesses are not used/],
    [planeModel("CPS4", "", "Plain, NODAL THICKNESS") + nodal, /element 4 and its like take the mean/],
    [CANTILEVER.replace("0.04\n", "1,5\n"), /"1,5" is read as a thickness of 1/],
    [CANTILEVER + step("*DLOAD\nPlate, P2, 1.\n"), /P2 acts on the whole face/],
    [CANTILEVER.replace("*ELASTIC\n2000., 0.\n", "*ELASTIC, TYPE=LAMINA\n9., 2., 0.3, 3.\n"), /G13 or G23 is missing/],
  ];
  for (const [deck, expected] of cases) match((await importDeck(deck)).warnings, expected);
  equal((await importDeck(CANTILEVER + step(push(1)))).warnings, "");
});

Deno.test("what a surface cannot take is refused at its line", async () => {
  const layers = (lines: string, more = ""): string =>
    `${plate("S4")}*SHELL SECTION, ELSET=Plate, COMPOSITE${more}\n${lines}`;
  const heat = (cards: string): string => CANTILEVER + step(cards, "*HEAT TRANSFER, STEADY STATE");
  const cases: [string, string, RegExp][] = [
    [plate("S4") + step(""), "1, 1, 3, 21, 19", /has no \*SHELL SECTION/],
    [plate("CPS4") + step(""), "1, 1, 3, 21, 19", /has no section/],
    [plate("CPS4") + SHELL, "*SHELL", /needs a \*SOLID SECTION.* make its type S3/],
    [CANTILEVER.replace("0.04\n", "0,04\n"), "0,04", /thickness is 0.*point/],
    [CANTILEVER.replace("0.04\n", ""), "*SHELL", /lacks its data line/],
    [CANTILEVER.replace("Plain\n0.04", "Plain, NODAL THICKNESS"), "*SHELL", /Node 1 of this section has no thickness/],
    [layers("0.1, , Ply\n", ", MATERIAL=Ply"), "*SHELL", /have their own materials/],
    [layers("0.1, Ply\n"), "0.1, Ply", /Expected a number/],
    [layers("0.1, , Ply, Nowhere\n"), "*SHELL", /no orientation "Nowhere"/],
    [layers(""), "*SHELL", /no layers/],
    [CANTILEVER + onSurface("Plate,"), "Plate,\n", /Give SPOS or SNEG/],
    [plate("S3") + SHELL + onSurface("Plate, E4"), "Plate, E4", /has 3 edges/],
    [planeModel("CPS4") + step("*DLOAD\nLast, EDNOR2, 1.\n"), "Last, EDNOR2", /no side E2/],
    [planeModel("CPS4") + step("*DLOAD\nLast, P, 1.\n"), "Last, P,", /Write P1 to P4/],
    [CANTILEVER + onSurface("Plate, SPOS", "*DSLOAD\nSide, EDNOR, 1.\n"), "Side, EDNOR", /only the edges/],
    [heat("*FILM\nLast, F4, 20., 3.\n"), "Last, F4", /edge of a shell/],
    [heat("*DFLUX\nLast, S, 20.\n"), "Last, S,", /Write SPOS or SNEG/],
    [CANTILEVER + COLD + step("*TEMPERATURE\nNall, 20,5\n"), "Nall, 20", /decimal comma/],
    [CANTILEVER + COLD + step("*TEMPERATURE\nNall, 20., 1., 2.\n"), "Nall, 20", /one gradient/],
  ];
  for (const [deck, text, expected] of cases) {
    const line = deck.slice(0, deck.indexOf(`\n${text}`)).split("\n").length + 1;
    match(await refusal(importDeck(deck)), new RegExp(`deck.inp:${line}: .*${expected.source}`));
  }
});
