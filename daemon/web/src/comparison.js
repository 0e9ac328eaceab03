// Several sources: the verdict, overlaid curves and the tables of changes.
import { CurveChart } from "./curve.js";
import { element, notes, table } from "./dom.js";
import { bytes, number, title } from "./format.js";

/** @type {Record<string, string[]>} */
const VERDICTS = {
  worse: ["span.bad", "✗ worse"], better: ["span.good", "✓ better"],
  same: ["span.quiet", "no real change"], unknown: ["span.quiet", "too little data"],
};

/** @param {Change} change */
function rowOf({ name, label, base, new: changed, change, relative_change, ci_low, ci_high, verdict, gated }) {
  /** @param {number | null} value */
  const say = (value) => (value !== null && name.endsWith("_bytes") ? bytes(value) : number(value, name.endsWith("_ms") ? " ms" : ""));
  const [spec, text] = VERDICTS[verdict] ?? ["span.quiet", verdict];
  /** @param {number | null} value */
  const sign = (value) => ((value ?? 0) > 0 ? "+" : "");
  const changes = [change, ci_low, ci_high].map((value) => sign(value) + say(value));
  return [label, say(base), say(changed), ...changes, relative_change === null ? "" : sign(change) + number(relative_change * 100, "%"),
    element(spec, text, gated && verdict === "worse" && ", fails the gate")];
}

/** @param {Element} parent @param {Comparison} compare @param {Study[]} studies */
export function showComparison(parent, compare, studies) {
  const sources = studies.map(({ timeline }, i) => ({
    name: `${i === 0 ? "Base" : studies.length > 2 ? `New ${i}` : "New"}: ${title(timeline.source)}`, timeline,
  }));
  const names = compare.sides.map(({ name, runs }, i) => (runs > 1 ? `${name} (${runs} runs; the newest is drawn)` : sources[i].name));
  const curves = element("section.card");
  document.title = "Comparison · framewatch";
  parent.append(element("h1", "Comparison"), element("p.quiet", names.join(" · ")),
    element("section.card", element(compare.regression ? "h2.bad" : "h2", compare.summary), ...notes(compare.notes)),
    curves,
    ...(compare.comparisons ?? [compare]).map(({ metrics }, i) => element("section.card", element("h2", names[i + 1]),
      table(["Metric", "Base.number", "New.number", "Change.number", "At least.number", "At most.number", "Relative.number", "Verdict"], metrics.map(rowOf)))));
  const chart = new CurveChart(curves, true);
  chart.show(sources);
  return { close: () => chart.graph?.destroy() };
}
