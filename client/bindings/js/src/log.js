// Tells the game's log what goes wrong, without repeating itself.
/** @import { LogLevel, Options } from "./index.js" */

export class Log {
  /** @type {string | null} */
  lastError = null;
  /** @type {Set<string>} */
  #misuses = new Set();
  #lastNews = "";
  #callback;

  /** @param {Options["log"]} callback */
  constructor(callback) {
    this.#callback = callback;
  }

  /**
   * @param {LogLevel} level
   * @param {string} message
   */
  #write(level, message) {
    this.lastError = level === "info" ? this.lastError : message;
    try {
      this.#callback?.(level, message);
    } catch {
      // A log that fails has nowhere to be reported.
    }
  }

  /**
   * Once for each message, which must come from a fixed few.
   * @param {string} message
   */
  misuse(message) {
    if (!this.#misuses.has(message)) {
      this.#misuses.add(message);
      this.#write("warning", message);
    }
  }

  /**
   * About the daemon, when it differs from the last such.
   * @param {LogLevel} level
   * @param {string} message
   */
  news(level, message) {
    if (message !== this.#lastNews) {
      this.#lastNews = message;
      this.#write(level, message);
    }
  }
}
