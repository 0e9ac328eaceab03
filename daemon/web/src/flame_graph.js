// A call tree as boxes: each call lies under its caller, and is as wide as its time.
import { button, element, fill } from "./dom.js";
import { counted, ms } from "./format.js";

const HINT = "Flame graph. The arrow keys move between calls, Enter zooms in or out, and Escape shows all.";
/** A narrower box could not be pointed at. Zooming into its caller shows it. */
const LEAST_SHARE = 0.005;

/** A call in its place. `at` is its start, and `marks` the start of each part within it, all in ms.
 * @typedef {{key: string, call: Call, at: number, parent?: Box, children: Box[], marks: Record<string, number>}} Box */

/** The parts of a call's time that are marked in its box. */
const MARKS = /** @type {const} */ (["excess_ms", "blocked_ms"]);

/** The root and every call that took time, callers first. A key names a box by its path, so it
 * outlasts a refresh. @param {CallTree} tree */
function layOut(tree) {
  const whole = { ...tree, depth: -1, label: "All samples", file: null, line: null, module: null, own: false, unsure: false, culprit: false };
  /** @type {Box[]} */
  const boxes = [{ key: "", call: whole, at: 0, children: [], marks: {} }];
  const path = [boxes[0]];
  for (const call of tree.calls.filter((each) => each.ms > 0)) {
    const parent = path[call.depth];
    const before = parent.children.at(-1);
    const twins = parent.children.filter((each) => each.call.label === call.label).length;
    const box = { key: `${parent.key}\n${twins} ${call.label}`, call, at: before ? before.at + before.call.ms : parent.at, parent, children: [], marks: {} };
    parent.children.push(box);
    boxes.push(path[call.depth + 1] = box);
  }
  // A mark lies over that of the callee with most of it, so that the marks line up in columns.
  for (const box of [...boxes].reverse()) {
    for (const mark of MARKS) {
      const [most] = box.children.filter((each) => each.call[mark]).sort((a, b) => (b.call[mark] ?? 0) - (a.call[mark] ?? 0));
      const latest = box.call.ms - (box.call[mark] ?? 0);
      box.marks[mark] = most ? Math.min(latest, most.at - box.at + most.marks[mark]) : latest;
    }
  }
  return boxes;
}

/** @param {Box | undefined} box @param {Box} outer @returns {boolean} */
const isWithin = (box, outer) => box !== undefined && (box === outer || isWithin(box.parent, outer));

/** @param {Place} place */
export const whereIs = ({ file, line, module }) => [file && file + (line ? `:${line}` : ""), module].filter(Boolean).join(" in ");

/** @param {Call} call @param {number} frames */
function describe(call, frames) {
  const facts = [
    `${ms(call.ms)} ${frames > 1 ? "a frame, on average" : "in this frame"}`,
    call.usual_ms === null ? "no usual frame to compare with" : call.usual_ms > 0 ? `usually ${ms(call.usual_ms)}` : "not seen in usual frames",
    call.excess_ms && `${ms(call.excess_ms)} excess`,
    call.blocked_ms && `${ms(call.blocked_ms)} blocked`,
    call.wait_ms && `${ms(call.wait_ms)} waiting for the next frame`,
    counted(call.samples, "sample"),
  ];
  return [
    element("p", element("b", call.function ?? call.label), call.culprit && element("b.bad", " is the culprit"),
      call.unsure && element("i", " is a guessed caller"), " ", element("span.quiet", call.function && whereIs(call))),
    element("p", facts.filter(Boolean).join(" · ")),
  ];
}

/** @param {CallTree} tree */
function captionOf({ samples, chosen_frames, sampled_frames, usual_frames, calls_left_out }) {
  const frames = chosen_frames === 1 ? "" : ` in ${sampled_frames < chosen_frames ? `${sampled_frames} of ` : ""}${counted(chosen_frames, "frame")}`;
  return `${counted(samples, "sample")}${frames}, ${usual_frames > 0 ? `beside ${counted(usual_frames, "usual frame")}` : "with no usual frame to compare with"}.`
    + (calls_left_out > 0 ? " The shortest calls are left out." : "");
}

export class FlameGraph {
  /** @type {Box[]} */
  #boxes = [];
  /** Kept from one refresh to the next, so that no click or focus is lost. @type {Map<string, HTMLElement>} */
  #drawn = new Map();
  #zoomedKey = "";
  /** @type {string | undefined} */
  #chosenKey;
  #frames = 0;
  #caption = element("span.quiet");
  #showAll = button("Show all", () => this.#zoom(this.#boxes[0]));
  #area = Object.assign(element("div.boxes"), { role: "group", ariaLabel: HINT });
  #details = element("div.call");
  #key = element("div.row.key");
  root = element("div.flame", element("div.row", this.#caption, this.#showAll), this.#area, this.#details, this.#key);

  constructor() {
    this.#area.onkeydown = (event) => this.#press(event);
  }

  get isZoomed() {
    return this.#zoomedKey !== "";
  }

  /** @param {CallTree} tree which has samples */
  show(tree) {
    const isFirst = this.#boxes.length === 0;
    const boxes = (this.#boxes = layOut(tree));
    this.#frames = tree.sampled_frames;
    for (const [key, drawn] of this.#drawn) {
      if (!this.#find(key)) {
        drawn.remove();
        this.#drawn.delete(key);
      }
    }
    fill(this.#caption, captionOf(tree));
    /** @type {[string, string, (call: Call) => unknown][]} */
    const looks = [["culprit", "culprit", (call) => call.culprit], ["excess", "excess over a usual frame", (call) => call.excess_ms],
      ["blocked", "blocked", (call) => call.blocked_ms], ["own", "the game's code", (call) => call.own],
      ["other", "other code", (call) => !call.own && call.depth >= 0], ["unsure", "guessed caller?", (call) => call.unsure]];
    fill(this.#key, ...looks.filter(([, , has]) => boxes.some((box) => has(box.call))).map(([look, text]) => element("span", element(`i.box.${look}`), text)));
    this.#zoom(this.#find(this.#zoomedKey) ?? boxes[0]);
    if (isFirst) {
      this.#area.scrollTop = (this.#drawn.get(this.#chosen.key)?.offsetTop ?? 0) - this.#area.clientHeight / 2;
    }
  }

  /** @param {string | undefined} key */
  #find(key) {
    return this.#boxes.find((box) => box.key === key);
  }

  get #shown() {
    return this.#boxes.filter((box) => !this.#drawn.get(box.key)?.hidden);
  }

  /** The longest culprit, until another box is chosen. */
  get #chosen() {
    return this.#find(this.#chosenKey) ?? this.#boxes.filter((box) => box.call.culprit).sort((a, b) => b.call.ms - a.call.ms)[0] ?? this.#boxes[0];
  }

  /** @param {string} key */
  #make(key) {
    const made = button("", () => {
      const box = this.#find(key);
      // A finger cannot hover, so its first tap gives the details and its second zooms.
      return box && (key === this.#chosenKey ? this.#toggleZoom(box) : this.#choose(box));
    });
    made.onpointermove = ({ pointerType }) => pointerType === "mouse" && key !== this.#chosenKey && this.#choose(this.#find(key));
    this.#drawn.set(key, this.#area.appendChild(made));
    return made;
  }

  /** Gives `zoomed` the whole width. Its callers stay above it, as the way back. @param {Box} zoomed */
  #zoom(zoomed) {
    this.#zoomedKey = zoomed.key;
    this.#showAll.style.visibility = this.isZoomed ? "" : "hidden";
    for (const box of this.#boxes) {
      const { call, key } = box;
      const drawn = this.#drawn.get(key) ?? this.#make(key);
      const isCaller = isWithin(zoomed.parent, box);
      const looks = { box: true, own: call.own, culprit: call.culprit, unsure: call.unsure, caller: isCaller };
      Object.entries(looks).forEach(([look, has]) => drawn.classList.toggle(look, has));
      drawn.hidden = !isCaller && (!isWithin(box, zoomed) || call.ms < LEAST_SHARE * zoomed.call.ms);
      const figures = {
        row: call.depth + 1, at: isCaller ? 0 : (box.at - zoomed.at) / zoomed.call.ms, share: Math.min(1, call.ms / zoomed.call.ms),
        ...Object.fromEntries(MARKS.flatMap((mark) => [[mark, (call[mark] ?? 0) / call.ms], [`${mark}-at`, box.marks[mark] / call.ms]])),
      };
      Object.entries(figures).forEach(([name, figure]) => drawn.style.setProperty(`--${name}`, String(figure)));
      fill(drawn, element("span", call.culprit && "▶ ", call.label, call.unsure && "?", " ", element("small", ms(call.ms))));
    }
    this.#area.style.setProperty("--rows", String(Math.max(...this.#shown.map((box) => box.call.depth)) + 2));
    this.#choose(this.#drawn.get(this.#chosen.key)?.hidden ? zoomed : undefined);
  }

  /** @param {Box} box */
  #toggleZoom(box) {
    // A caller that is no wider would look the same.
    let wider = box.parent;
    while (wider?.parent && wider.call.ms <= box.call.ms) {
      wider = wider.parent;
    }
    this.#zoom(box.key === this.#zoomedKey ? wider ?? box : box);
  }

  /** @param {Box} [box] by default, the one that is chosen already */
  #choose(box) {
    this.#chosenKey = box?.key ?? this.#chosenKey;
    const { key, call } = this.#chosen;
    this.#drawn.forEach((drawn, each) => Object.assign(drawn, { tabIndex: each === key ? 0 : -1, ariaCurrent: String(each === key) }));
    fill(this.#details, ...describe(call, this.#frames));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const box = this.#chosen;
    const row = this.#shown.filter((each) => each.call.depth === box.call.depth);
    const action = {
      ArrowUp: () => this.#choose(box.parent), ArrowDown: () => this.#choose(this.#shown.find((each) => each.parent === box)),
      ArrowLeft: () => this.#choose(row[row.indexOf(box) - 1]), ArrowRight: () => this.#choose(row[row.indexOf(box) + 1]),
      Enter: () => this.#toggleZoom(box), " ": () => this.#toggleZoom(box), Escape: () => this.#zoom(this.#boxes[0]),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
      this.#drawn.get(this.#chosen.key)?.focus();
    }
  }
}
