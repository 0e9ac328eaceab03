// Builds elements. A string only ever becomes text, so no name can become markup.

/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/** @param {string} spec a tag and its classes, such as "p.quiet" @param {Child[]} children */
export function element(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...present(children));
  return made;
}

/** Replaces the contents if they differ, keeping the keyboard's place and any table's scroll.
 * @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const fresh = element("div", ...children);
  if (fresh.innerHTML === parent.innerHTML) {
    return;
  }
  const controls = () => [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll("a, button"))];
  const focused = controls().find((each) => each === document.activeElement);
  const { scrollTop = 0, scrollLeft = 0 } = parent.querySelector(".scroll") ?? {};
  parent.replaceChildren(...fresh.childNodes);
  parent.querySelector(".scroll")?.scrollTo(scrollLeft, scrollTop);
  controls().find((each) => each.isEqualNode(focused ?? null))?.focus({ preventScroll: true });
}

/** @param {string} selector of a part that the HTML has */
export const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} text @param {() => void} onclick */
export const button = (text, onclick) => Object.assign(element("button", text), { onclick });

/** @param {string} text @param {string} href */
export const link = (text, href, isCurrent = false) =>
  Object.assign(element("a", text), { href, ariaCurrent: String(isCurrent) });

/** @param {string[]} headings each may end in a class, as "Took.number" @param {Child[][]} rows */
export function table(headings, rows) {
  const columns = headings.map((heading) => heading.split(/(?=\.)/));
  const head = element("tr", ...columns.map(([text, kind = ""]) => element(`th${kind}`, text)));
  const body = rows.map((row) =>
    element("tr", ...row.map((cell, i) => element(`td${columns[i][1] ?? ""}`, cell))));
  return element("div.scroll", element("table", element("thead", head), element("tbody", ...body)));
}

/** @param {string[]} list */
export const notes = (list) => [...new Set(list)].map((note) => element("p.quiet", `Note: ${note}`));

/** The theme follows the system's until this is pressed. */
export function addThemeButton() {
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  part("header").append(button("Theme", () => {
    isDark = !isDark;
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  }));
}
