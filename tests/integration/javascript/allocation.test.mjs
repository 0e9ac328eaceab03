// A frame allocates nothing. The heap's own figure says so, across many frames with no collection.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getHeapSpaceStatistics } from "node:v8";
import { open } from "../../../client/bindings/js/src/node.js";
import { scratch } from "./places.mjs";
import { bytesPerFrame } from "./frame_garbage.mjs";

const youngBytes = () => getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_used_size;

test("a frame with phases, counters, tracks and notes allocates nothing", { skip: parseInt(process.versions.node) < 20 && "Node 18 allocates each reading of its clock" }, async (t) => {
  const bytes = await bytesPerFrame(open, { url: `ipc://${scratch("absent")}` }, youngBytes);
  t.diagnostic(JSON.stringify(bytes));
  assert.ok(bytes.oneObject >= 12, "the method sees one small object");
  assert.ok(bytes.client < 1, JSON.stringify(bytes));
});
