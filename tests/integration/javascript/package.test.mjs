// The package as a user gets it: packed, and installed into an empty project.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { inPackage, inProject, program, scratch } from "./places.mjs";
import { startDaemon, until } from "./real_daemon.mjs";

const project = scratch("project");
const run = (command, ...words) => execFileSync(command, words, { cwd: project, encoding: "utf8", stdio: "pipe" });
const write = (name, text) => writeFileSync(join(project, name), text);

// Its dependencies come from their installed copies, so that nothing reaches a registry.
mkdirSync(project);
write("package.json", '{ "type": "module" }');
const dependencies = Object.keys(JSON.parse(readFileSync(inPackage("package.json"))).dependencies);
const offline = ["--offline", "--ignore-scripts", "--no-update-notifier", "--cache", scratch("cache")];
// With tar, since older npm runs a folder's build script to pack it, whatever it is told.
const archives = dependencies.map((name, i) => {
  const folder = inPackage(`node_modules/${name}`);
  run("tar", "-czf", `${i}.tgz`, "-C", dirname(folder), basename(folder));
  return `./${i}.tgz`;
});
const packed = run("npm", "pack", ...offline, "--silent", inPackage("")).trim();
run("npm", "install", ...offline, "--no-audit", "--no-fund", `./${packed}`, ...archives);

test("a server carries on through kill -9 of the daemon, with no frame lost", async (t) => {
  const daemon = await startDaemon(t);
  write("server.js", `
    import { open } from "framewatch";
    const fw = open({ app: "arena", targetFps: 200, closeTimeoutMs: 90000 });
    const number = fw.counter("number");
    const stop = fw.loop(() => number.set(fw.frameNumber));
    process.on("message", async (word) => {
      if (word === "stop") { stop(); await fw.close(); }
      process.send(fw.stats());
    });`);
  const server = spawn(process.execPath, ["server.js"], { cwd: project, env: { ...process.env, FRAMEWATCH_URL: daemon.url }, stdio: ["ignore", "inherit", "inherit", "ipc"] });
  t.after(() => server.kill());
  const ask = async (word) => server.send(word) && (await once(server, "message"))[0];
  for (let restarts = 0; restarts < 2; restarts++) {
    const { frames } = await ask("stats");
    await until(async () => (await ask("stats")).acknowledged > frames + 20);
    await daemon.kill();
    await until(async () => (await ask("stats")).buffered > 80);
    await daemon.start();
  }
  const stats = await ask("stop");
  assert.deepEqual(daemon.sessions().map(({ state, frames, dropped }) => [state, frames, dropped]), [["ended", stats.frames, 0]]);
  assert.deepEqual(daemon.frames().map(({ number }) => number), Array.from({ length: stats.frames }, (_, frame) => frame));
});

test("its version is the daemon's", () => {
  const { version } = JSON.parse(readFileSync(join(project, "node_modules/framewatch/package.json")));
  assert.equal(run(program("framewatchd"), "--version"), `framewatchd ${version}\n`);
});

test("its types check, with the DOM's and without", () => {
  const tsc = (...words) => run(process.execPath, inProject("daemon/web/node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--skipDefaultLibCheck", ...words);
  write("server.ts", `
    import { open, type Client } from "framewatch";
    export const fw: Client = open({ app: "arena", log: (level, message) => level + message });
    export const doubled: number = fw.phase("step", "physics").wrap((x: number) => 2 * x)(1);
    // @ts-expect-error
    fw.phase("step", "entities");`);
  write("page.ts", 'import { fw } from "./server.js"; fw.drawHud(document.createElement("canvas").getContext("2d")!);');
  assert.equal(tsc("--module", "nodenext", "--lib", "es2022", "server.ts"), "");
  assert.equal(tsc("--module", "es2022", "--moduleResolution", "bundler", "--target", "es2022", "page.ts"), "");
});

test("a bundler for browsers takes nothing of Node's", () => {
  write("page.js", 'import { open } from "framewatch"; open().loop(() => {});');
  const bundle = run(inPackage("node_modules/.bin/esbuild"), "--bundle", "--minify", "--format=esm", "page.js");
  assert.match(bundle, /requestAnimationFrame/);
  assert.doesNotMatch(bundle, /node:|perMessageDeflate/);
});
