import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { FRAMES_URL, browse, framewatch, inProject, report, scratch, start, startDaemon, text } from "./support.js";

const SCRIPT = "<script>alert(1)</script>";
const MOST_BYTES = 5e6;
const trace = (name) => inProject(`tests/data/traces/${name}.csv`);
const csv = (header, count, row) => `${header}\n${Array.from({ length: count }, (_, i) => row(i)).join("\n")}\n`;

async function zoomAndPickAHitch(page) {
  const whole = await text(page, ".range");
  const chart = page.locator(".chart").first();
  await chart.hover({ position: { x: 300, y: 100 } });
  await page.mouse.down();
  await chart.hover({ position: { x: 500, y: 100 } });
  await page.mouse.up();
  assert.notEqual(await text(page, ".range"), whole);
  await page.locator(".stack").press("0");
  assert.equal(await text(page, ".range"), whole);

  const frame = Number(await text(page, ".worst button"));
  await page.mouse.move(0, 0);
  await page.locator(".worst button").first().press("Enter");
  assert.match(await text(page, ".details"), new RegExp(`^Frame ${frame} at`));
  assert.notEqual(await text(page, ".range"), whole);
  await page.keyboard.press("ArrowRight");
  assert.match(await text(page, ".details"), new RegExp(`^Frame ${frame + 1} at`));
}

browse("a report leads with the diagnosis, zooms, jumps to a hitch and fits a phone", async (visit) => {
  const words = [trace("mono-sgen_mixed"), "--target-fps", "120"];
  const { page, problems } = await visit(report(words));
  const { findings } = JSON.parse(framewatch(["diagnose", ...words, "--json"]));
  assert.ok((await text(page, ".card")).includes(findings[0].summary));
  assert.deepEqual(await page.locator(".stack h3").allInnerTexts(), ["Frame time", "Phases, stacked", "Heap", "Allocations"]);
  await zoomAndPickAHitch(page);
  await page.setViewportSize({ width: 360, height: 700 });
  await page.waitForFunction(() => document.documentElement.scrollWidth <= 360);
  assert.deepEqual(problems, []);
});

browse("a leak is told even where frames are healthy", async (visit) => {
  const { page } = await visit(report([trace("node-v8_leak")]));
  assert.match(await text(page, ".card"), /Healthy.*leaking.*floor rose/s);
});

browse("a sign that changes how the figures read comes before them, and any other after", async (visit) => {
  const card = async (name) => text((await visit(report([inProject(`tests/data/field/${name}.csv`)]))).page, ".card");
  assert.match(await card("capped-30"), /^Sign: other rate.*--target-fps 30.*Sustained/s);
  assert.match(await card("slow-decay"), /^Healthy.*Sign: decay.*listeners/s);
});

browse("a comparison shows the verdict and each source, even one from a pipe", async (visit) => {
  const { page, problems } = await visit(report([trace("node-v8_healthy"), "-"], readFileSync(trace("node-v8_churn"))));
  assert.match(await text(page, "h2"), /^Regression/);
  assert.match(await text(page, "tr:has(td:text-is('P99'))"), /worse/);
  await page.getByRole("link", { name: "node-v8_healthy.csv" }).click();
  await page.getByRole("heading", { name: "Healthy:" }).waitFor();
  assert.deepEqual(problems, []);
});

browse("a million frames make a small report in which one spike shows", async (visit) => {
  const frames = csv("frame_ms", 1e6, (i) => (i === 654321 ? 300 : 16 + (i * 37 % 1000) / 1000));
  const { page, problems } = await visit(report(["-"], frames));
  assert.ok(statSync(scratch("report.html")).size < MOST_BYTES);
  const peak = await page.locator(".chart canvas").first().evaluate((canvas) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const first = data.findIndex((red, i) => i % 4 === 0 && data[i + 3] > 100 && data[i + 2] - red > 100) / 4;
    return { x: (first % width) / width, y: first / width / height };
  });
  assert.ok(peak.y < 0.25 && Math.abs(peak.x - 0.67) < 0.03, JSON.stringify(peak));
  await page.locator(".worst button").press("Enter");
  assert.match(await text(page, ".details"), /^Frame 654321 at .*: 300 ms/);
  assert.deepEqual(problems, []);
});

test("many phases and many hitches leave a report small", () => {
  const phases = Array.from({ length: 30 }, (_, i) => `part${i}_ms`);
  const url = report(["-"], csv(`frame_ms,${phases}`, 40000, (i) => `${i % 2 ? 60 : 16},${phases.map((_, k) => (101 + (i * k) % 397) / 1000)}`));
  assert.match(readFileSync(new URL(url), "utf8"), /"part29":\[/);
  assert.ok(statSync(new URL(url)).size < MOST_BYTES);
});

test("a report replaces none of its sources", () => {
  const path = scratch("kept.csv");
  writeFileSync(path, "frame_ms\n16\n17\n");
  assert.throws(() => framewatch(["report", trace("node-v8_healthy"), path, "-o", path]), { status: 2 });
  assert.equal(readFileSync(path, "utf8"), "frame_ms\n16\n17\n");
});

browse("the live page follows sessions, alerts and the daemon itself", async (visit, context) => {
  let daemon = await startDaemon(["--alert", "p50_ms > 0.001 for 1s"]);
  context.after(() => daemon.stop());
  const { page, problems } = await visit(daemon.url);
  await page.getByText("No sessions yet").waitFor();

  framewatch(["import", trace("mono-sgen_mixed"), "--app", SCRIPT, "--target-fps", "120"]);
  await page.getByRole("link", { name: SCRIPT }).click();
  await page.getByRole("heading", { name: SCRIPT }).waitFor();
  await zoomAndPickAHitch(page);
  const written = await visit(report(["1"]));
  assert.ok((await text(written.page, "h1")).startsWith(SCRIPT));
  assert.deepEqual(written.problems, []);
  await written.page.close();

  const stopGame = start("framewatch-demo", ["coins", "--seconds", "120", "--quiet", "--url", FRAMES_URL]);
  context.after(stopGame);
  await page.getByRole("link", { name: "Sessions" }).click();
  await page.locator("tr", { hasText: /live[1-9]/ }).getByRole("link", { name: "demo" }).click();
  const seen = await text(page, ".range");
  await page.waitForFunction((old) => document.querySelector(".range").textContent !== old, seen);
  await page.getByRole("link", { name: /Alerts \(\d+ firing/ }).click();
  await page.locator("tr", { hasText: "p50_ms" }).first().waitFor();
  assert.deepEqual(problems, []);

  await stopGame();
  await daemon.stop();
  await page.getByText("unreachable").waitFor();
  daemon = await startDaemon([], daemon.address);
  await page.getByText("unreachable").waitFor({ state: "detached" });
});

browse("without dygraphs a report says how to add it, and keeps its text and tables", async (visit) => {
  const url = report([trace("mono-sgen_mixed"), "--target-fps", "120"]);
  const whole = readFileSync(scratch("report.html"), "utf8");
  writeFileSync(scratch("report.html"), whole.replace(/<script>.*?<\/script>/s, ""));
  const { page, problems } = await visit(url);
  assert.match(await text(page, ".no-charts"), /libjs-dygraphs/);
  await page.locator(".worst button").first().click();
  assert.match(await text(page, ".details"), /^Frame \d+ at/);
  assert.deepEqual(problems, []);
});

browse("the live page asks for the token, and its data stays behind it", async (visit, context) => {
  const token = "a-token-that-is-long-enough";
  writeFileSync(scratch("token"), token, { mode: 0o600 });
  const daemon = await startDaemon(["--console-token-file", scratch("token")]);
  context.after(daemon.stop);
  assert.equal((await fetch(`${daemon.url}api/v1/sessions`)).status, 401);
  assert.match((await fetch(daemon.url)).headers.get("Content-Security-Policy"), /default-src 'none'/);
  const { page } = await visit(daemon.url);
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Sessions", exact: true }).waitFor();
});
