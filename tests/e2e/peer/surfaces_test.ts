// What `oracle --solver calculix` reads of surfaces, springs and buckling, with the real CalculiX.
import { notEqual, ok, rejects } from "node:assert/strict";
import { assertClose } from "../../unit/assert_close.ts";
import { SURFACE_DECKS } from "../../unit/formats/surface_decks.ts";
import { SOLVE } from "../../unit/models.ts";
import { peerOf, test } from "./asking.ts";

function peerOfDeck(name: string) {
  return peerOf([...SURFACE_DECKS[name][0], SOLVE]);
}

test("a shell's displacement is CalculiX's, and its stress is not compared", async () => {
  const ask = await peerOfDeck("a stretched shell of quad8");
  const at = [[150, 20, 0]];
  assertClose((await ask("solve.probe", { at }, "/nodes/0/displacement/0")).value, 900 / 80 * 120 / 210000, 1e-8);
  for (const field of ["vonMises", "shellForce/0"]) {
    await rejects(ask("solve.probe", { at }, `/nodes/0/${field}`), /makes solids of shells/);
  }
});

test("the hoop stress of a ring is CalculiX's, and its totals are not compared", async () => {
  const ask = await peerOfDeck("a plane model of axisymmetric in tri6");
  const { value, own } = await ask("solve.probe", { at: [[50, 30, 0]] }, "/nodes/0/stress/2");
  notEqual(value, own);
  assertClose(value / own, 1, 0.03);
  await rejects(ask("solve.reactions", { on: "p.j0" }, "/force/1"), /a sector/);
});

test("load factors are CalculiX's, unless it would skip the lowest", async () => {
  const [commands] = SURFACE_DECKS["a shell that buckles"];
  const { value, own } = await (await peerOf([...commands, SOLVE]))("solve.buckling", {}, "/factors/1");
  notEqual(value, own);
  assertClose(value / own, 1, 0.03);
  const overloaded = await peerOf([...commands, ["load.force", { on: "p.i1", force: [-9000, 0, 0] }], SOLVE]);
  await rejects(overloaded("solve.buckling", {}, "/factors/0"), /nearest to 1/);
});

test("the force of a spring to the ground does not pass for CalculiX's reaction", async () => {
  const ask = await peerOfDeck("springs and masses alone");
  assertClose((await ask("solve.probe", { on: { nodes: [2] } }, "/nodes/0/displacement/0")).value, 5, 1e-6);
  ok(Number.isNaN((await ask("solve.reactions", { on: { nodes: [1] } }, "/force/0")).value));
});
