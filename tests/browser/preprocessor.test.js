import assert from "node:assert/strict";
import { inflateRawSync } from "node:zlib";
import { audit } from "./audit.js";
import { scenario, site } from "./suite.js";

const HIDDEN = `#ifdef PIXEL
void main() {
#if N > 2
  while (more()) step();
#endif
}
#endif
`;
const MAIN = '#include "lib/check.h"\nvoid main() { while (more()) { CHECK(ok()); step(); } }\n';
const CHECK = '#include "leave.h"\n#define CHECK(x) if (!(x)) LEAVE\n';
const LEAVE = "#define LEAVE return\n";

const unfold = (page) => page.locator(".preprocessor summary").click();
const pressed = (page) => page.locator('.macros [aria-pressed="true"]').allTextContents();
const branchesOnOk = async (app) => /if \(.*ok\(\)/.test(await app.pane("structure").innerText());

async function setMacro(app, definition) {
  await app.page.getByLabel("Set a macro").fill(definition);
  await app.press("Enter");
  await app.settled();
}

scenario("macros that hide code are offered, and go into links", async (app, page) => {
  assert.equal(await page.locator(".preprocessor").count(), 0);
  await app.open({ "hidden.hlsl": HIDDEN });
  assert.match(await app.narration(), /PIXEL.* not set.*Use Macros/s);
  await app.click("PIXEL");
  await app.settled();
  assert.match(await app.text(".size"), /0 loops/);
  await setMacro(app, "3 = N");
  assert.match(await app.text(".preprocessor .fault"), /does not set a macro/);
  await audit(page);
  await setMacro(app, "N=3");
  assert.match(await app.text(".size"), /1 loop/);
  const link = await app.shared();
  await app.open({ "other.hlsl": `${HIDDEN}void other() { }` });
  assert.deepEqual(await pressed(page), []);
  await page.goto("about:blank");
  await app.visit(link);
  assert.deepEqual(await pressed(page), ["N=3", "PIXEL"]);
  assert.match(await app.text(".size"), /1 loop/);
  await unfold(page);
  await app.click("N=3");
  await app.settled();
  assert.match(await app.text(".size"), /0 loops/);
});

scenario("a kept text keeps its macros", async (app, page) => {
  await app.type(HIDDEN);
  await app.click("PIXEL");
  await page.goto("about:blank");
  await app.visit(site);
  assert.deepEqual(await pressed(page), ["PIXEL"]);
  await app.example("While loop");
  await app.example("with PIXEL");
  assert.deepEqual(await pressed(page), ["PIXEL"]);
  await app.click("Examples");
  assert.equal(await page.locator(".kept").count(), 1);
});

scenario(
  "headers opened with a file are read, and a link says it lacks them",
  async (app, page) => {
    await app.open({ "check.h": `${CHECK}void helper() { }`, "leave.h": LEAVE, "main.c": MAIN });
    await app.press("Escape");
    assert(await branchesOnOk(app));
    await app.click("Share");
    assert.match(await app.text("dialog"), /without 2 headers.*check\.h\s*,\s*leave\.h/s);
    await app.press("Escape");
    const link = await app.shared();
    const text = new URLSearchParams(link.split("#")[1]).get("text");
    assert.equal(`${inflateRawSync(Buffer.from(text, "base64url"))}`, MAIN);
    await page.goto("about:blank");
    await app.visit(link);
    assert.match(await app.pane("source").innerText(), /lib\/check\.h.? was not found/);
  },
);

scenario("missing headers are named, and can be added", async (app, page) => {
  await app.open({ "main.c": MAIN });
  assert(!(await branchesOnOk(app)));
  await unfold(page);
  assert.match(await app.text(".preprocessor"), /Not found: lib\/check\.h/);
  await app.open({ "check.h": CHECK });
  assert.match(await app.text(".preprocessor"), /Not found: leave\.h/);
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    app.click("Add headers…"),
  ]);
  await chooser.setFiles({ name: "leave.h", mimeType: "text/plain", buffer: Buffer.from(LEAVE) });
  await app.settled();
  assert.doesNotMatch(await app.text(".preprocessor"), /Not found/);
  assert.equal(await app.editor.inputValue(), MAIN);
  assert(await branchesOnOk(app));
});
