// Stack samples, from a simulated profiler on the simulated clock.
import assert from "node:assert/strict";
import { test } from "node:test";
import { simulate } from "./simulation.mjs";

/** `game.work(names, ms)` spends time in a stack, innermost first. */
function simulateProfiled() {
  const spans = [];
  const running = new Set();
  const game = simulate({ stacks: true }, (world, sampleInterval) => {
    const fromMs = world.nowMs;
    const profiler = {
      sampleInterval,
      async stop() {
        const trace = { resources: ["https://game.example/js/ai.js?token=secret"], frames: [], stacks: [], samples: [] };
        for (let timestamp = Math.ceil(fromMs / 10) * 10; timestamp < world.nowMs; timestamp += 10) {
          const names = spans.findLast(({ startMs, endMs }) => timestamp >= startMs && timestamp < endMs)?.names ?? [];
          const stackId = names.reduceRight((parentId, name) => trace.stacks.push({ parentId, frameId: trace.frames.push({ name, resourceId: 0, line: 7 }) - 1 }) - 1, undefined);
          trace.samples.push({ timestamp, stackId });
        }
        running.delete(profiler);
        return trace;
      },
    };
    running.add(profiler);
    return profiler;
  });
  game.running = running;
  game.work = (names, ms) => spans.push({ names, startMs: game.nowMs, endMs: (game.nowMs += ms) });
  game.run = async (frames, stall = () => {}) => {
    for (let i = 0; i < frames; i++) {
      game.fw.frame();
      game.work(["move", "tick"], 4);
      stall(game.fw.frameNumber);
      game.idle(12.5);
      await new Promise(setImmediate);
    }
  };
  /** As the daemon keeps them: by frame, the time in each stack. */
  game.kept = () => {
    const kept = new Map();
    for (const { calls, stacks = [], first, frame_us: lengths, bye } of game.batches) {
      for (const [frame, samples] of stacks) {
        assert.ok(frame < first + lengths.length && (lengths.length > 0 || bye));
        kept.set(frame, Object.fromEntries(samples.map(([stack, weightUs, , , phase]) => [stack.map((index) => calls[index][0]).join(" < ") + (phase && ` in ${phase}`), weightUs])));
      }
    }
    return kept;
  };
  return game;
}

test("every stall is kept whole with its frame, across rounds and an outage, up to the goodbye", async () => {
  const game = simulateProfiled();
  const think = game.fw.phase("ai").wrap(() => game.work(["plan", "tick"], 100));
  const stall = (frame) => frame % 37 === 36 && think();
  await game.run(400, stall);
  game.answer = () => null;
  await game.run(400, stall);
  game.answer = () => undefined;
  await game.run(1200, stall);
  const closed = game.fw.close();
  await game.run(5);
  assert.ok(await closed);
  const kept = game.kept();
  for (let frame = 0; frame < 1999; frame++) {
    assert.equal(kept.get(frame)?.["plan < tick in ai"], frame % 37 === 36 ? 100_000 : undefined, `frame ${frame}`);
    assert.equal(kept.get(frame)?.["move < tick in ai"], undefined);
  }
  assert.deepEqual(game.batches.find(({ calls }) => calls).calls[0].slice(1), ["js/ai.js", 7]);
  assert.equal(game.running.size, 0);
});

test("a healthy game sends about a frame a second, and none while it is paused", async () => {
  const game = simulateProfiled();
  await game.run(3700);
  const kept = [...game.kept().values()];
  assert.ok(kept.length > 60 && kept.length <= 80, `${kept.length}`);
  assert.ok(kept.some((frame) => frame["move < tick"]) && kept.some((frame) => !frame["move < tick"]));
  game.fw.pause();
  assert.equal(game.running.size, 0);
  game.fw.resume();
  assert.equal(game.running.size, 1);
});

test("a game that is slow in ever new, deep stacks sends a bounded amount", async () => {
  const game = simulateProfiled();
  let count = 0;
  await game.run(60, () => {
    for (let i = 0; i < 20; i++) {
      game.work(Array.from({ length: 100 }, () => `${count++}`.padEnd(200, "☠")), 10);
    }
  });
  const sizes = game.batches.filter(({ calls }) => calls).map(({ calls }) => Buffer.byteLength(calls.join()));
  assert.ok(sizes.length >= 4 && Math.max(...sizes) < 66_000, `${sizes}`);
});

test("with no profiler it says why once, and the frames go on", () => {
  const game = simulate({ stacks: true });
  game.play(300);
  assert.equal(game.meta.tags.client_advice, "No stacks: none is simulated.");
  assert.equal(game.logs.filter((message) => message.includes("no stacks")).length, 1);
  assert.ok(game.stored.size > 250);
});
