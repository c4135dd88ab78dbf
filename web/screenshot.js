// Takes the picture in the README from the built site.
import path from "node:path";
import { App, launch, root, serve } from "../tests/browser/harness.js";

const browser = await launch();
const app = new App(await browser.newPage({ viewport: { width: 1440, height: 760 } }));
await app.visit(await serve());
await app.press("l", "l");
await app.page.waitForTimeout(1000);
await app.page.screenshot({ path: path.join(root, "docs/screenshot.png") });
await browser.close();
