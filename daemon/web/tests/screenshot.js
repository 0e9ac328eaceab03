// Makes the README's picture, from a recorded trace: node daemon/web/tests/screenshot.js
import { inProject, launch, open, report } from "./support.js";

const url = report([inProject("tests/data/traces/mono-sgen_mixed.csv"), "--target-fps", "120"]);
const browser = await launch();
const { page } = await open(browser, url, { viewport: { width: 1200, height: 1252 } });
// The path is that of one machine.
await page.locator(".facts").evaluate((line) => (line.textContent = line.textContent.replace(/^.*? · /, "")));
await page.locator(".chart").first().hover();
await page.screenshot({ path: inProject("docs/report.png") });
await browser.close();
