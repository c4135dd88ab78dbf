import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { root } from "./harness.js";
import { scenario } from "./suite.js";

const COUNT = "int count(int n) {\n  int i = 0;\n  while (i < n)\n    i++;\n  return i;\n}\n";

scenario("a shader opens as it is, in its author's words", async (app) => {
  await app.open({ shader: readFileSync(`${root}/tests/data/files/raymarch.ps.hlsl`) });
  await app.press("End");
  const structure = app.pane("structure");
  assert.match(await structure.innerText(), /float nearest = horizon/);
  assert.match(await structure.innerText(), /spheres\[i\]\.w <= 0/);
  await structure.locator('[data-block="for7.body"]').click();
  assert.match(await app.text(".line.selected >> nth=0"), /float nearest = horizon;/);
  await app.click("Show instructions");
  assert.doesNotMatch(await structure.innerText(), /float nearest/);
});

scenario("half-typed source is marked at the spot, over the last picture", async (app) => {
  await app.type(COUNT);
  await app.stage("Phis");
  assert.match(await app.text(".values"), /i\.2 = phi \[i\.1, entry\]/);
  await app.type(COUNT.replace("i++;", "i++"));
  assert.match(await app.text(".stepper .fault"), /Line 4, column 6.*;.* is missing/s);
  assert((await app.blocks("cfg")).includes("while3.test"));
});

scenario("an error in one function does not take the user to another", async (app) => {
  const text = `${COUNT}void other() { }\n`;
  await app.type(text);
  await app.type(text.replace("i++;", "i++"));
  assert.match(await app.text(".stepper .fault"), /Line 4/);
  assert((await app.blocks("cfg")).includes("while3.test"));
  await app.type(text.replace("while", "if"));
  assert((await app.blocks("cfg")).includes("if3.then"));
});

scenario("a copy opens into paths, and then registers", async (app) => {
  await app.example("Copying a struct");
  assert.match(await app.narration(), /one copy per field/);
  assert.doesNotMatch(await app.text(".split"), /colour/);
  await app.press("ArrowRight", "ArrowRight");
  assert.match(await app.text(".split"), /a\.lights\[1\]\.colour = .*\s+\[2, 1, 2\]/);
  await app.press("ArrowRight");
  assert.match(await app.text(".split"), /a\.lights\[1\]\.colour = .*\s+r6\.xyz/);
});

scenario("huge arrays and deep nesting do not stop the page", async (app) => {
  await app.type("void f(float4 a[1000000000], float4 b[1000000000]) { a = b; }");
  await app.stage("Copies");
  assert.match(await app.narration(), /a loop over its 1000000000 elements/);
  const depth = 3000;
  const condition = `${"(".repeat(depth)}a && b${")".repeat(depth)}`;
  const nested = `${"{".repeat(depth)} if (${condition}) x(); ${"}".repeat(depth)}`;
  const structs = `${"struct {".repeat(64)} int x; ${"} s;".repeat(64)}`;
  const macros = `#define F(x) x\nint y[${"F(".repeat(64)}1${")".repeat(64)}];`;
  await app.open({ "deep.c": `${macros}\n${structs}\nvoid f() ${nested}` });
  assert((await app.blocks("cfg")).includes("if4.and2"));
});
