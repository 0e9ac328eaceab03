// Turns the oldest frames of the backlog into a batch's keys.
import { dictionary } from "./description.js";
import { cut, MOST_DURATION_US, MOST_NAME_BYTES, MOST_TEXT_BYTES } from "./limits.js";
/** @import { Backlog, Series } from "./backlog.js" */
/** @import { Recorder } from "./recorder.js" */

/**
 * At 9 bytes each, these leave room within 256 KiB for the most markers, sections and names. They
 * also bound the time that one batch takes from the game's thread.
 */
const MOST_VALUES = 8000;
const MOST_SECTIONS = 128;
/** Stack samples take the room of the other markers. */
const MOST_MARKERS_WITH_STACKS = 256;

/**
 * A batch's frames are consecutive, with no pause between them.
 * @param {Backlog} backlog
 * @param {number} ready
 */
function takeRun(backlog, ready) {
  const { numbers, startUs, frameUs } = backlog;
  const most = Math.min(ready, Math.floor(MOST_VALUES / (1 + backlog.series.length)));
  /** @type {number[]} */
  const rows = [];
  /** @type {[number, string, boolean][]} */
  const sections = [];
  let section = "";
  let loading = 0;
  for (let before = -1; rows.length < most && sections.length < MOST_SECTIONS; ) {
    const row = backlog.row(rows.length);
    if (before >= 0 && (numbers[row] !== numbers[before] + 1 || startUs[row] !== startUs[before] + frameUs[before])) {
      break;
    }
    if (backlog.sections[row] !== section || backlog.loading[row] !== loading) {
      section = backlog.sections[row];
      loading = backlog.loading[row];
      sections.push([numbers[row], cut(section, MOST_NAME_BYTES), loading === 1]);
    }
    rows.push((before = row));
  }
  return { rows, sections };
}

/**
 * @param {Series} series
 * @param {number} value
 */
function wireValue(series, value) {
  if (!Number.isFinite(value)) {
    return null;
  }
  if (series.group === "counters") {
    return value;
  }
  const most = series.group || series.name.endsWith("_us") ? MOST_DURATION_US : Number.MAX_SAFE_INTEGER;
  return Math.min(Math.max(Math.round(value), 0), most);
}

/**
 * @param {Backlog} backlog
 * @param {number[]} rows
 */
function takeColumns(backlog, rows) {
  /** @type {Record<string, any>} */
  const columns = {};
  for (const series of backlog.series) {
    const column = rows.map((row) => wireValue(series, series.rows[row]));
    if (column.some((value) => value !== null)) {
      (series.group ? (columns[series.group] ??= dictionary()) : columns)[series.name] = column;
    }
  }
  return columns;
}

/**
 * @param {Recorder} recorder
 * @param {number} ready how many of the oldest frames may go
 * @param {boolean} isEnding whether the batch that takes the last frame is a goodbye
 */
export function takeBatch(recorder, ready, isEnding) {
  const { backlog } = recorder;
  const { rows, sections } = takeRun(backlog, ready);
  const first = backlog.count > 0 ? backlog.numbers[backlog.row(0)] : recorder.number;
  const bye = isEnding && first + rows.length === recorder.number;
  const markersEnd = first + rows.length + Number(bye);
  /** @type {[number, string][]} */
  const markers = [];
  for (let i = 0; i < backlog.markerCount && backlog.markerFrames[i] < markersEnd; i++) {
    markers.push([backlog.markerFrames[i], cut(backlog.markerTexts[i], MOST_TEXT_BYTES)]);
  }
  const takesStacks = (rows.length > 0 || bye) && markers.length <= MOST_MARKERS_WITH_STACKS;
  const parcel = takesStacks ? recorder.stacks?.take(first, first + rows.length, rows.length > backlog.sealed || bye) : undefined;
  backlog.sealed = Math.max(backlog.sealed, rows.length);
  return {
    first,
    time_us: backlog.count > 0 ? backlog.startUs[backlog.row(0)] : recorder.timeUs,
    frame_us: rows.map((row) => backlog.frameUs[row]),
    ...takeColumns(backlog, rows),
    sections,
    markers,
    bye,
    parcel,
  };
}
