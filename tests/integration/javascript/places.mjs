// Where things are. daemon/web/tests/support.js has its own, but loads Playwright, which needs Node 20.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const inProject = (path) => resolve(fileURLToPath(import.meta.url), "../../../..", path);
export const inPackage = (path) => join(inProject("client/bindings/js"), path);
export const program = (name) => resolve(process.env.FRAMEWATCH_PROGRAMS ?? inProject("build/bin"), name);

const folder = mkdtempSync(join(tmpdir(), "framewatch-js-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
export const scratch = (name) => join(folder, name);
