// The live page's entry: picks the view that the address names, and keeps it fresh.
import { Refusal, ask, setToken } from "./api.js";
import { addThemeButton, element, fill, link, part } from "./dom.js";
import { alertsView, sessionView, sessionsView } from "./live_views.js";

const REFRESH_MS = 1000;
/** After a slow answer the page rests this many times as long, to spare the daemon. */
const REST_FACTOR = 3;
const UNAUTHORIZED = 401;

/** @type {import("./live_views.js").View | undefined} */
let current;

/** @param {Element} root */
function askForToken(root) {
  const input = Object.assign(document.createElement("input"), { type: "password", required: true, pattern: "[ -~]+", ariaLabel: "Token" });
  const form = element("form.card.empty", element("h2", "This daemon needs its console token"),
    element("p", input, " ", element("button", "Open")), element("p.quiet", "It is the one in the daemon's --console-token-file."));
  form.onsubmit = (event) => {
    event.preventDefault();
    setToken(input.value.trim());
    route();
  };
  root.replaceChildren(form);
  input.focus();
}

/** @param {string} name */
function showNavigation(name, firing = 0) {
  fill(part("nav"), link("Sessions", "#sessions", name !== "alerts"),
    link(firing > 0 ? `Alerts (${firing} firing)` : "Alerts", "#alerts", name === "alerts"));
}

async function route() {
  const [, name, parameters] = /^#?([^?]*)(.*)$/.exec(location.hash) ?? [];
  const root = element("div");
  current?.close?.();
  part("main").replaceChildren(root);
  document.title = "framewatch";
  showNavigation(name);
  const view = name === "session" ? sessionView(root, { source: "last", ...Object.fromEntries(new URLSearchParams(parameters)) })
    : name === "alerts" ? alertsView(root) : sessionsView(root);
  current = view;
  while (current === view) {
    const start = performance.now();
    let trouble = "";
    try {
      if (!document.hidden) {
        const { alerts } = await ask("alerts", { firing: "true" });
        if (current === view) {
          showNavigation(name, alerts.length);
          await view.refresh();
        }
      }
    } catch (error) {
      if (error instanceof Refusal && error.status === UNAUTHORIZED) {
        fill(part("#trouble"));
        return askForToken(root);
      }
      trouble = error instanceof Refusal ? `The daemon says: ${error.message}`
        : "The daemon is unreachable, so what is shown may be old. Trying again…";
    }
    if (current === view) {
      fill(part("#trouble"), trouble);
    }
    const rest = trouble ? 0 : (performance.now() - start) * REST_FACTOR;
    await new Promise((resume) => setTimeout(resume, Math.max(REFRESH_MS, rest)));
  }
}

addThemeButton();
addEventListener("hashchange", route);
route();
