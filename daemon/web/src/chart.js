// One dygraph with its title and key. Names never reach dygraphs, which writes labels as HTML.
import { element, fill, part } from "./dom.js";
import { labelled } from "./symbols.js";

const LINES = "#8791a540";

const library = /** @type {any} */ (globalThis).Dygraph;
if (library) {
  // The views have their own keys, and this one sets styles that the live page's policy forbids.
  library.PLUGINS = library.PLUGINS.filter((/** @type {unknown} */ plugin) => plugin !== library.Plugins.Legend);
} else {
  part("header").after(element("p.card.no-charts", "This page has no charts, since framewatch was built without dygraphs. "
    + "To add them, install libjs-dygraphs, or unpack a release of dygraphs and give CMake "
    + "-DFRAMEWATCH_DYGRAPHS_DIR=its/dist. Then build again."));
}

export class Chart {
  #heading = element("div.row");
  /** @type {InstanceType<typeof Dygraph> | undefined} */
  graph;

  /** @param {Element} parent which is in the document @param {boolean} isTall */
  constructor(parent, isTall) {
    this.surface = element(isTall ? "div.chart.tall" : "div.chart");
    this.surface.role = "img";
    this.surface.hidden = !library;
    parent.append(this.#heading, this.surface);
  }

  /** @param {number[]} xs @param {Plot} plot @param {object} xAxis @param {object} options */
  draw(xs, { title, series, format, key, options: own }, xAxis, options) {
    if (!library) {
      fill(this.#heading, element("h3", title), element("span.quiet", "not drawn without dygraphs"));
      return;
    }
    this.surface.ariaLabel = title;
    fill(this.#heading, element("h3", title), ...(key ?? series.map((each) => labelled(each.name, each))));
    const rows = xs.map((x, row) => [x, ...series.map((each) => each.values[row])]);
    /** @type {object} */
    const all = {
      labels: ["x", ...series.map((_, i) => `s${i}`)],
      colors: series.map((each) => each.colour),
      series: Object.fromEntries(series.map((each, i) => [`s${i}`, each.options ?? {}])),
      axes: { x: { drawGrid: false, ...xAxis }, y: { axisLabelFormatter: format, axisLabelWidth: 58, pixelsPerLabel: 22 } },
      includeZero: true,
      gridLineColor: LINES,
      gridLineWidth: 1,
      axisLineColor: LINES,
      axisLabelFontSize: 11,
      xRangePad: 6,
      ...options,
      ...own,
    };
    if (this.graph) {
      this.graph.updateOptions({ ...all, file: /** @type {number[][]} */ (rows) });
    } else {
      this.graph = new Dygraph(this.surface, /** @type {number[][]} */ (rows), all);
    }
  }
}
