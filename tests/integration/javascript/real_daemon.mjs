// A private daemon with a WebSocket, which a test can kill, freeze and start again.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { program, scratch } from "./places.mjs";

export async function until(condition) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(25)) {
    const result = await condition();
    if (result) {
      return result;
    }
  }
  throw new Error(`never came about: ${condition}`);
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** It ends with the test `t`. */
export async function startDaemon(t, flags = []) {
  const port = await freePort();
  const socket = scratch(`console-${port}`);
  const run = (...words) => execFileSync(program("framewatch"), ["--console", socket, ...words.map(String)], { encoding: "utf8", stdio: "pipe", maxBuffer: 1e8 });
  let child;
  const daemon = {
    port,
    url: `ws://127.0.0.1:${port}`,
    run,
    json: (...words) => JSON.parse(run(...words, "--json")),
    sessions: () => daemon.json("sessions").sessions.sort((a, b) => a.id - b.id),
    /** Each stored frame, as an object of its CSV cells. */
    frames(id = "last") {
      const [names, ...rows] = run("export", id, "--format", "csv", "-o", "-").trim().split("\n").filter((line) => !line.startsWith("#")).map((line) => line.split(","));
      return rows.map((cells) => Object.fromEntries(cells.map((cell, i) => [names[i], cell === "" ? null : Number.isNaN(Number(cell)) ? cell : Number(cell)])));
    },
    signal: (name) => child.kill(name),
    async start() {
      child = spawn(program("framewatchd"), ["--listen", daemon.url, "--console", socket, "--data", scratch(`data-${port}`), "--http", "off", ...flags], { stdio: "ignore" });
      await until(() => {
        try {
          return run("status");
        } catch {
          return false;
        }
      });
    },
    async kill() {
      if (child.kill("SIGKILL")) {
        await once(child, "exit");
      }
    },
  };
  t.after(daemon.kill);
  await daemon.start();
  return daemon;
}
