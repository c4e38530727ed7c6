// A hint never points to other physics: only a plausible slip is answered with "Did you mean".
import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { slipFor, suggest } from "../../../engine/base/text.ts";
import { COMMAND_SCHEMAS } from "../../../engine/commands/mod.ts";
import { KEYWORDS } from "../../../engine/formats/inp/keywords/mod.ts";
import { UNSUPPORTED_KEYWORDS } from "../../../engine/formats/inp/unsupported.ts";
import { COMMANDS } from "../../../engine/mod.ts";
import { Bench, importDeck, PULLED_CUBE, refusal } from "../formats/importing.ts";
import { box } from "../models.ts";

const hintOf = (command: string, params = {}) => refusal(new Bench({}).run(command, params));

Deno.test("a slip is a letter or two within one word, and never another first letter", () => {
  const names = ["constraint.fix", "load.body", "plasticStrain", "sxx", "szx", "PRINT", "E"];
  const slips = { "constrant.fix": 0, "constraint.fxi": 0, "constraint_fix": 0, "plasticstrian": 2, "sxz": 4, "e": 6 };
  for (const [typed, meant] of Object.entries(slips)) equal(slipFor(typed, names), names[meant], typed);
  for (const typed of ["constraint.glue", "constraint.pin", "elasticStrain", "SPRING", "G", "step.fix"]) {
    equal(slipFor(typed, names), undefined, typed);
  }
});

Deno.test("a command that we lack is said to be unsupported", async () => {
  const cases: Record<string, RegExp> = {
    "constraint.glue": /bonded by constraint.tie/,

    "load.pretension": /tightened with load.bolt/,
    "load.expansion": /comes from load.temperature/,
    "step.thermal": /commands for heat are step.heat/,
    "section.plate": /section.shell/,
    "damper.define": /spring.define/,
    "load.preload": /step.buckling/,
    "step.transient": /Implicit dynamics is not supported/,
    "flow.pressure": /flow is not supported/,
    "load.torque": /"moment" of load.force/,
    "constraint.pin": /The constraint commands are constraint.fix, /,
    "frobnicate": /modelcraft commands/,
  };
  for (const [command, expected] of Object.entries(cases)) {
    match(await hintOf(command), expected);
    doesNotMatch(await hintOf(command), /Did you mean|nearest/);
  }
});

Deno.test("every command is found from its name with a letter doubled or two swapped", async () => {
  for (const { name } of COMMANDS) {
    for (const typed of [name + name.at(-1), name[0] + name[2] + name[1] + name.slice(3)]) {
      equal(/Did you mean "(.*)"/.exec(await hintOf(typed))?.[1], name, typed);
    }
  }
});

Deno.test("a parameter, field, type or profile that we lack is said to be unsupported", async () => {
  const material = { name: "m", elastic: { E: 2, nu: 0.3 } };
  const cases: [string, object, RegExp][] = [
    ["material.define", { ...material, latentHeat: 3 }, /Unknown key "latentHeat". There is no latent heat/],
    ["material.define", { ...material, elastic: { Ex: 2, nu: 0.3 } }, /elastic: Unknown key "Ex". An orthotropic/],
    ["material.define", { ...material, elastic: { E: 2, G: 1 } }, /Unknown key "G"/],
    ["step.static", { name: "s", nlgeom: true }, /Large deflections are followed by step.nonlinear/],
    ["step.static", { name: "s", riks: true }, /give step.nonlinear "control": "arcLength"/],
    ["material.define", { name: "m", hyperelastic: {} }, /Rubber is the "rubber" of material.define/],
    ["material.define", { name: "m", kinematicHardening: 3 }, /the "kinematic" of a material's "plastic"/],
    ["step.explicit", { name: "s", duration: 1, kinematic: "small" }, /Did you mean "kinematics"/],
    ["solve.field", { field: "thermalStrain" }, /field: "thermalStrain" is not known. That field is not supported/],
    ["solve.field", { field: "elasticStrain" }, /not supported/],
    ["solve.field", { field: "S11" }, /named by its axes/],
    ["solve.field", { field: "safety" }, /Use one of .*"vonMises"/],
    ["solve.field", { field: "mises" }, /Did you mean "vonMises"/],
    [
      "mesh.block",
      { name: "b", type: "hex27", corners: box([0, 0, 0], [1, 2, 3]), divisions: [1, 1, 1] },
      /not supported/,
    ],
    ["section.beam", { on: "b", material: "m", up: [0, 0, 1], profile: { shape: "L" } }, /"general" one/],
  ];
  for (const [command, params, expected] of cases) match(await hintOf(command, params), expected);
});

Deno.test("every fixed choice is short enough to be listed, so that none is offered for being the nearest", () => {
  JSON.stringify(COMMAND_SCHEMAS.definitions, (key, value) => {
    if (key === "enum") match(suggest("?", value.map(String)), /^Use one of/);
    return value;
  });
});

Deno.test("a keyword that we lack is never taken for a slip", async () => {
  deepEqual([...UNSUPPORTED_KEYWORDS.keys()].filter((keyword) => KEYWORDS.has(keyword)), []);
  const cards = [...UNSUPPORTED_KEYWORDS.values()].map(({ name }) => `*${name}\n`).join("");
  const message = await refusal(importDeck(cards + PULLED_CUBE));
  equal(message.match(/[A-Z] is not supported/g)!.length, UNSUPPORTED_KEYWORDS.size);
  doesNotMatch(message, /Did you mean/);
});

Deno.test("a deck's keywords, parameters and types get a remedy of their own physics", async () => {
  const cases: [string, string, RegExp][] = [
    ["*BOUNDARY", "*FASTENER\n*BOUNDARY", /\*FASTENER is not supported. .*\*TIE/],
    ["*BOUNDARY", "*FASTNER\n*BOUNDARY", /Nor is \*FASTENER/],
    ["*BOUNDARY", "*BOUNDARYF", /no fluids/],
    ["*BOUNDARY", "*BOUNDRY", /Did you mean \*BOUNDARY\?/],
    ["*BOUNDARY", "*INCLUD, INPUT=a\n*BOUNDARY", /Did you mean \*INCLUDE\?/],
    ["*NSET, NSET=Top", "*NSET; NSET=Top", /Put a comma before each/],
    ["*CLOAD", "*BLOAD", /\*BLOAD is not supported. It could change/],
    ["*CLOAD", "*CLOAD, USER", /no user subroutines/],
    ["*CLOAD", "*CLOAD, FOLLOWER", /Only a pressure turns/],
    ["*ELASTIC", "*ELASTIC, TYPE=ORTHO", /takes 9 values on 2 lines/],

    ["C3D8", "C3D8T", /Heat and stress are solved in turn/],
    ["C3D8", "GAPCYL", /Use GAPUNI/],
    ["C3D8", "C3D8IH", /C3D8I has the same nodes/],
    ["C3D8", "CD38", /Did you mean C3D8\?/],
    ["Base, 1, 3", "Base, 11", /no heat step/],
  ];
  for (const [from, to, expected] of cases) match(await refusal(importDeck(PULLED_CUBE.replace(from, to))), expected);
});
