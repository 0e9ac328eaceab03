// The finished frames and the markers that the daemon has not acknowledged: rings of a fixed size.
import { MOST_MARKERS } from "./limits.js";

/** One figure of each frame. NaN is unknown. */
export class Series {
  /** The open frame's. */
  value = NaN;
  /** What each frame starts with, unless the series holds its value. */
  start = NaN;

  /**
   * @param {"phases" | "tracks" | "counters" | null} group
   * @param {string} name
   * @param {boolean} holds
   * @param {number} capacity
   */
  constructor(group, name, holds, capacity) {
    this.group = group;
    this.name = name;
    this.holds = holds;
    this.rows = new Float64Array(capacity).fill(NaN);
  }

  /** Nothing now means zero. */
  countFromZero() {
    this.start = 0;
    this.value ||= 0;
  }
}

export class Backlog {
  count = 0;
  /** How many of the oldest have been sent. The daemon may have them, so they must not change. */
  sealed = 0;
  /** @type {Series[]} */
  series = [];
  markerCount = 0;
  droppedMarkers = 0;
  markerFrames = new Float64Array(MOST_MARKERS);
  /** @type {string[]} */
  markerTexts = new Array(MOST_MARKERS).fill("");
  #oldest = 0;

  /** @param {number} capacity */
  constructor(capacity) {
    this.capacity = capacity;
    this.numbers = new Float64Array(capacity);
    this.startUs = new Float64Array(capacity);
    this.frameUs = new Float64Array(capacity);
    /** On the real clock, by which a collection that is reported late finds its frame. */
    this.realStartUs = new Float64Array(capacity);
    this.realEndUs = new Float64Array(capacity);
    /** @type {string[]} */
    this.sections = new Array(capacity).fill("");
    this.loading = new Uint8Array(capacity);
  }

  /**
   * @param {Series["group"]} group
   * @param {string} name
   * @param {boolean} holds
   */
  addSeries(group, name, holds) {
    const series = new Series(group, name, holds, this.capacity);
    this.series.push(series);
    return series;
  }

  /** @param {number} index 0 for the oldest frame */
  row(index) {
    return (this.#oldest + index) % this.capacity;
  }

  /**
   * @param {number} frameNumber
   * @param {string} text
   */
  addMarker(frameNumber, text) {
    if (this.markerCount === MOST_MARKERS) {
      this.droppedMarkers++;
      return;
    }
    this.markerFrames[this.markerCount] = frameNumber;
    this.markerTexts[this.markerCount++] = text;
  }

  /** @param {number} frameNumber the newest frame, which is dropped */
  dropMarkersOf(frameNumber) {
    while (this.markerCount > 0 && this.markerFrames[this.markerCount - 1] === frameNumber) {
      this.markerCount--;
      this.droppedMarkers++;
    }
  }

  /**
   * Forgets the oldest.
   * @param {number} frames
   * @param {number} markers
   */
  release(frames, markers) {
    this.#oldest = frames > 0 ? this.row(frames) : this.#oldest;
    this.count -= frames;
    this.sealed = Math.max(0, this.sealed - frames);
    this.markerFrames.copyWithin(0, markers, this.markerCount);
    this.markerTexts.copyWithin(0, markers, this.markerCount);
    this.markerCount -= markers;
  }
}
