// @ts-check
// Links, filters, keys and the theme: all that a person does without changing anything.
import { byId, refresh } from "./screen.js";

const THEME = "fmg-theme", TYPING_MS = 120;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let typing;

document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? "";

addEventListener("popstate", refresh);

document.addEventListener("click", async (event) => {
  const target = /** @type {Element} */ (event.target), link = target.closest("a[href^='/']");
  if (target.closest("#theme")) switchTheme();
  if (!link || event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  history.pushState(null, "", link.getAttribute("href"));
  const stays = link.hasAttribute("data-stay");
  await refresh();
  if (stays) return;
  scrollTo(0, 0);
  byId("main")?.focus({ preventScroll: true });
});

document.addEventListener("input", ({ target }) => {
  const form = /** @type {Element} */ (target).closest("form");
  if (!form?.hasAttribute("data-filter")) return;
  const given = [...new FormData(form)].filter(([, value]) => value !== "").map((
    [name, value],
  ) => [name, String(value)]);
  history.replaceState(null, "", `${location.pathname}${given.length > 0 ? "?" : ""}${new URLSearchParams(given)}`);
  clearTimeout(typing);
  typing = setTimeout(refresh, TYPING_MS);
});

document.addEventListener("keydown", (event) => {
  const { key } = event, target = /** @type {HTMLElement} */ (event.target);
  if (target.matches("textarea, select, input[type=search]")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && (event.metaKey || event.ctrlKey)) target.closest("form")?.requestSubmit();
    return;
  }
  if (event.metaKey || event.ctrlKey || event.altKey) return;
  if (/^[1-9]$/.test(key)) all(`[aria-keyshortcuts="${key}"]`)[0]?.click();
  else if (key === "/") all("input[type=search]")[0]?.focus();
  else if (key === "j" || key === "k") {
    const rows = all("main a.row, main summary");
    rows[Math.max(0, rows.indexOf(target) + (key === "j" ? 1 : -1))]?.focus();
  } else return;
  event.preventDefault();
});

/** @param {string} selector */
function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** Choosing what the system has anyway goes back to following the system. */
function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme || system) !== system ? "" : system === "dark" ? "light" : "dark";
  localStorage.setItem(THEME, dataset.theme);
}
