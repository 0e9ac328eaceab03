// The options, checked, with the environment and the defaults filled in.
import { cut, isWithin, MOST_TEXT_BYTES, MOST_WINDOW_FRAMES } from "./limits.js";
/** @import { Host } from "./host.js" */
/** @import { Options } from "./index.js" */
/** @import { Log } from "./log.js" */

const DEFAULT_URL = "ws://127.0.0.1:7421";
/** 168 s at 60 FPS, as in the C client. */
const DEFAULT_BUFFER_FRAMES = 10_000;
/** Chromium refreshes its figure no more often. */
const DEFAULT_HEAP_INTERVAL_MS = 50;
export const DEFAULT_TIMEOUT_MS = 2000;
/** A longer timer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** @typedef {ReturnType<typeof readSettings>} Settings */

/** @param {unknown} value */
export const textOrNothing = (value) => (typeof value === "string" && value) || undefined;

/**
 * The token travels in batches, so the URL goes without it to the log and to any proxy.
 * @param {string} given
 */
function splitUrl(given) {
  const encoded = /[?&]token=([^&#]*)/.exec(given)?.[1];
  const url = given.replace(/[?#].*/s, "");
  try {
    return { url, token: encoded && decodeURIComponent(encoded) };
  } catch {
    return { url, token: encoded };
  }
}

/**
 * @param {Options} options
 * @param {Host} host
 * @param {Log} log
 */
export function readSettings(options, host, log) {
  /**
   * @param {"windowFrames" | "bufferFrames" | "heapIntervalMs" | "closeTimeoutMs"} name
   * @param {number} least
   * @param {number} most
   */
  const whole = (name, least, most) => {
    const value = options[name];
    if (isWithin(value, least, most)) {
      return Math.round(value);
    }
    if (value !== undefined) {
      log.misuse(`the option ${name} takes a number from ${least} to ${most}, so the default is used`);
    }
    return undefined;
  };
  const { environment } = host;
  const address = splitUrl(textOrNothing(options.url) ?? (environment.FRAMEWATCH_URL || DEFAULT_URL));
  const token = textOrNothing(options.token) ?? (address.token || environment.FRAMEWATCH_TOKEN);
  const isUsable = host.schemes.some((scheme) => address.url.startsWith(`${scheme}://`));
  if (!isUsable && options.enabled !== false) {
    log.news("error", `cannot use the address "${address.url}", so nothing is recorded; ` +
      `it must start with ${host.schemes.map((scheme) => `${scheme}://`).join(" or ")}`);
  }
  const enabled = isUsable && options.enabled !== false;
  return {
    enabled,
    stacks: enabled && (environment.FRAMEWATCH_STACKS ? environment.FRAMEWATCH_STACKS !== "0" : Boolean(options.stacks)),
    url: address.url,
    token: token ? cut(token, MOST_TEXT_BYTES) : undefined,
    windowFrames: whole("windowFrames", 1, MOST_WINDOW_FRAMES),
    bufferFrames: enabled ? (whole("bufferFrames", 16, 1e6) ?? DEFAULT_BUFFER_FRAMES) : 0,
    heapIntervalMs: whole("heapIntervalMs", 0, LONGEST_TIMER_MS) ?? DEFAULT_HEAP_INTERVAL_MS,
    closeTimeoutMs: whole("closeTimeoutMs", 0, LONGEST_TIMER_MS),
  };
}
