// Samples the game's stack with the browser's profiler, which gives its samples only when stopped.
//
// 1. Every 2 s a timer starts a new profiler, and then stops the old one. In that order the browser
//    keeps its sampling thread and its map of the code, so the change takes a fraction of a
//    millisecond and no time goes unsampled.
// 2. The old one's samples are shared among the frames that had finished by then. Those of the frame
//    that was open wait for the next round.
// 3. The frames worth keeping become a parcel, which goes out with a later batch.
//
// If there is no profiler, the log and the session's reports say why.
import { MOST_LATE_FRAMES } from "./limits.js";
import { joinParcels, makeParcel } from "./stack_parcel.js";
/** @import { Backlog } from "./backlog.js" */
/** @import { Profiler, Timer, Trace } from "./host.js" */
/** @import { Recorder } from "./recorder.js" */
/** @import { Parts } from "./sender.js" */
/** @import { Parcel, Sample } from "./stack_parcel.js" */

const ROUND_MS = 2000;
/** The shortest that Chromium allows. */
const INTERVAL_MS = 10;
/** A sample that comes later than this says little of the time before it. */
const MOST_INTERVALS_A_SAMPLE = 2;
/** A stall of 30 s. */
const MOST_SAMPLES = 3000;
/** In a round. Any more go unsampled. */
const MOST_FRAMES = 4096;
/** In a round. After the last, the samples do not say their phase. */
const MOST_PHASE_CHANGES = 16_384;
/** A minute's outage. */
const MOST_PARCELS = 30;
/** A frame's number, its start and end on the real clock, its length and its busy time. */
const FIGURES = 5;

export class StackSampler {
  #figures = new Float64Array(MOST_FRAMES * FIGURES);
  #frameCount = 0;
  #changeUs = new Float64Array(MOST_PHASE_CHANGES);
  /** @type {string[]} */
  #changePhases = new Array(MOST_PHASE_CHANGES).fill("");
  #changeCount = 0;
  /** @type {Sample[]} */
  #samples = [];
  #lastSampleUs = 0;
  #rounds = 0;
  /** @type {Parcel[]} */
  #parcels = [];
  /** @type {Parcel | undefined} */
  #sent;
  /** @type {Profiler | null} */
  #profiler = null;
  #hasFailed = false;
  #gathered = Promise.resolve();
  /** @type {Timer | undefined} */
  #timer;
  #parts;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  /**
   * On the frame's path.
   * @param {Backlog} backlog
   * @param {number} row
   * @param {Float64Array} busyUs
   */
  addFrame(backlog, row, busyUs) {
    if (this.#profiler && this.#frameCount < MOST_FRAMES) {
      const at = this.#frameCount++ * FIGURES;
      this.#figures[at] = backlog.numbers[row];
      this.#figures[at + 1] = backlog.realStartUs[row];
      this.#figures[at + 2] = backlog.realEndUs[row];
      this.#figures[at + 3] = backlog.frameUs[row];
      this.#figures[at + 4] = busyUs[row];
    }
  }

  /**
   * On the frame's path, once the innermost phase has changed.
   * @param {Recorder} recorder
   */
  notePhase(recorder) {
    if (this.#changeCount < MOST_PHASE_CHANGES) {
      this.#changeUs[this.#changeCount] = recorder.nowUs;
      this.#changePhases[this.#changeCount] = this.#changeCount + 1 < MOST_PHASE_CHANGES ? (recorder.openPhase ?? "") : "";
      this.#changeCount++;
    }
  }

  /**
   * Starts another round unless the recorder is stopped.
   * @returns {Promise<void>} once the samples so far are in a parcel
   */
  endRound() {
    const { host, recorder } = this.#parts;
    const ended = this.#profiler;
    clearTimeout(this.#timer);
    this.#profiler = recorder.isStopped || this.#hasFailed ? null : this.#start();
    if (this.#profiler) {
      this.#timer = host.later(() => this.endRound(), ROUND_MS);
    }
    const round = {
      figures: this.#figures.slice(0, this.#frameCount * FIGURES),
      changeUs: this.#changeUs.slice(0, this.#changeCount),
      changePhases: this.#changePhases.slice(0, this.#changeCount),
    };
    this.#frameCount = this.#changeCount = 0;
    this.notePhase(recorder);
    if (ended) {
      this.#gathered = Promise.all([ended.stop(), this.#gathered])
        .then(([trace]) => this.#gather(trace, ended.sampleInterval, round))
        .catch(() => this.#fail("the browser's profiler failed"));
    }
    return this.#gathered;
  }

  #start() {
    const started = this.#parts.host.startProfiler(INTERVAL_MS, MOST_SAMPLES);
    return typeof started === "string" ? (this.#fail(started) ?? null) : started;
  }

  /**
   * @param {string} reason
   * @returns {undefined}
   */
  #fail(reason) {
    const { description, log } = this.#parts;
    this.#hasFailed = true;
    description.advise(`No stacks: ${reason}.`);
    log.misuse(`no stacks are sampled: ${reason}`);
  }

  /**
   * @param {Trace} trace
   * @param {number} intervalMs
   * @param {{ figures: Float64Array, changeUs: Float64Array, changePhases: string[] }} round
   */
  #gather(trace, intervalMs, { figures, changeUs, changePhases }) {
    let change = 0;
    for (const { timestamp, stackId } of trace.samples) {
      const atUs = timestamp * 1000;
      const weightUs = Math.min(atUs - this.#lastSampleUs, MOST_INTERVALS_A_SAMPLE * intervalMs * 1000);
      this.#lastSampleUs = Math.max(this.#lastSampleUs, atUs);
      while (changeUs[change + 1] <= atUs) {
        change++;
      }
      // One with no stack fell outside the page's scripts, or the browser could not tell.
      if (stackId !== undefined && weightUs >= 1) {
        this.#samples.push({ atUs, weightUs, phase: changePhases[change], trace, stackId });
      }
    }
    const frames = [];
    for (let at = 0; at < figures.length; at += FIGURES) {
      frames.push({ number: figures[at], startUs: figures[at + 1], endUs: figures[at + 2], lengthUs: figures[at + 3], busyUs: figures[at + 4] });
    }
    if (frames.length > 0) {
      if (this.#parcels.length === MOST_PARCELS) {
        this.#parcels.shift();
      }
      this.#parcels.push(makeParcel(frames, this.#samples, 1e6 / this.#parts.description.targetFps, this.#rounds++));
    }
    const doneUs = frames.at(-1)?.endUs ?? 0;
    this.#samples = this.#samples.filter(({ atUs }) => atUs >= doneUs).slice(-MOST_SAMPLES);
  }

  /**
   * The parcel for a batch. One that is sent again gets nothing new, since the daemon may skip it.
   * @param {number} first its first frame
   * @param {number} end the frame after its last
   * @param {boolean} isNew whether it has something that was never sent
   */
  take(first, end, isNew) {
    const parcels = (this.#parcels = this.#parcels.filter(({ stacks }) => stacks[0][0] >= first - MOST_LATE_FRAMES));
    const isDue = (/** @type {Parcel | undefined} */ parcel) => parcel?.stacks.every(([frame]) => frame < end);
    while (isNew && isDue(parcels[1]) && joinParcels(parcels[0], parcels[1])) {
      parcels.splice(1, 1);
    }
    this.#sent = isDue(parcels[0]) && (isNew || parcels[0] === this.#sent) ? parcels[0] : undefined;
    return this.#sent;
  }

  /** @param {Parcel | undefined} parcel it is stored, or never will be */
  release(parcel) {
    this.#parcels = this.#parcels.filter((other) => other !== parcel);
  }
}
