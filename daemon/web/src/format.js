// Figures and names as people read them.

/** @param {number | null | undefined} value */
export function number(value, unit = "") {
  if (typeof value !== "number") {
    return "–";
  }
  const size = Math.abs(value);
  return value.toLocaleString("en-US", { maximumFractionDigits: size >= 100 ? 0 : size >= 10 ? 1 : 2 }) + unit;
}

/** @param {number | null | undefined} value */
export const ms = (value) => number(value, " ms");

/** @param {number} value */
export function bytes(value) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, Math.abs(value))) / 3));
  return number(value / 1000 ** power, [" B", " kB", " MB", " GB"][power]);
}

/** @param {number} value seconds */
export function seconds(value) {
  const rounded = Math.round(value * 1000) / 1000;
  if (!(rounded >= 120)) {
    return `${rounded} s`;
  }
  const clock = new Date(rounded * 1000 % 3600000).toISOString().slice(14, 23).replace(/\.?0{1,3}$/, "");
  return rounded < 3600 ? clock : `${Math.floor(rounded / 3600)}:${clock}`;
}

/** @param {string | null} time RFC 3339 */
export const date = (time) => (time ? new Date(time).toLocaleString() : "");

/** @param {Source} source */
export const title = ({ id, app, build, path }) =>
  path === "-" ? "Standard input" : path ? path.replace(/.*\/(?=.)/, "") : `${app}${build ? ` ${build}` : ""}, session ${id}`;

/** @param {number} count @param {string} noun whose plural ends in s */
export const counted = (count, noun) => number(count, ` ${noun}${count === 1 ? "" : "s"}`);
