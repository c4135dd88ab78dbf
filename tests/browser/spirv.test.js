// SPIR-V's constructs and violations on the page, its repair, and its lesson.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { data, scenario } from "./suite.js";

const TARGET = ["--target-env", "vulkan1.1", "-"];
const assemble = (input) => execFileSync("spirv-as", [...TARGET, "-o", "-"], { input });
const count = (app, selector) => app.pane("cfg").locator(selector).count();

const SWITCH_IN_LOOP = `%main = OpFunction %void None %type
%entry = OpLabel\nOpBranch %head
%head = OpLabel\nOpLoopMerge %done %next None\nOpBranchConditional %c %pick %done
%pick = OpLabel\nOpSelectionMerge %join None\nOpSwitch %x %a 1 %b
%a = OpLabel\nOpBranch %join
%b = OpLabel\nOpBranch %join
%join = OpLabel\nOpBranch %next
%next = OpLabel\nOpBranch %head
%done = OpLabel\nOpReturn
OpFunctionEnd`;

scenario(
  "declared constructs are regions, and their blocks say what they are",
  async (app, page) => {
    await app.bring({ "valid.spvasm": SWITCH_IN_LOOP });
    for (const [kind, regions] of Object.entries({ loop: 1, continue: 1, selection: 1, case: 2 })) {
      assert.equal(await count(app, `.${kind}-construct`), regions, kind);
    }
    const block = (name) => app.pane("cfg").locator(`[data-block=${name}]`).textContent();
    assert.match(await block("head"), /loop/);
    assert.match(await block("next"), /continue of head/);
    assert.match(await block("join"), /merge of pick/);
    assert.match(await app.text(".findings"), /Run spirv-val for the rest/);
    assert.equal(await page.getByRole("button", { name: "Repair the module" }).count(), 0);
  },
);

scenario("a violation lights its path, and text says what a repair needs", async (app, page) => {
  const wrong = SWITCH_IN_LOOP.replace("OpSelectionMerge %join", "OpSelectionMerge %next");
  await app.bring({ "wrong.spvasm": wrong });
  const finding = page.locator("[data-finding=invalid]").first();
  assert.match(await finding.textContent(), /its merge block next does not.*merge block join/s);
  assert.equal(await page.locator(".verdict .icon").count(), 0, "no tick beside an error");
  await finding.click();
  assert.equal(await count(app, ".edge.focus:not(.declared)"), 1, "the branch to the loop");
  assert.equal(await count(app, ".edge.focus.declared"), 1, "and then its continue edge");
  await app.click("Repair the module");
  await page.locator("dialog", { hasText: "spirv-as" }).waitFor();
});

scenario("a repair shows what changed, and is saved and opened", async (app, page) => {
  await app.bring({ "opaque.spv": assemble(data("../modules/opaque.spvasm")) });
  await app.click("Repair the module");
  await page.locator("dialog ins", { hasText: "OpLoopMerge" }).waitFor();
  assert.match(await app.text("dialog"), /main: .*structurized/);
  const saving = page.waitForEvent("download");
  await app.click("Save opaque-repaired.spv");
  execFileSync("spirv-val", TARGET, { input: readFileSync(await (await saving).path()) });
  await app.click("Open it here");
  await page.getByText("Nothing wrong was found").waitFor();
  assert.ok((await count(app, ".loop-construct")) > 0);
});

scenario("the lesson ends with the reader mending a module", async (app, page) => {
  await app.click("Learn");
  await page.getByText("SPIR-V's merges").click();
  await page.getByTitle("Your turn").click();
  await page.locator(".rules h3", { hasText: "3 violations" }).waitFor();
  await app.click("Make the edit for me");
  await page.locator(".rules h3", { hasText: "1 violation" }).waitFor();
  await app.click("Make the edit for me");
  await page.locator(".rules h3", { hasText: "The structure is valid" }).waitFor();
});
