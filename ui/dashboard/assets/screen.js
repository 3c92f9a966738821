// @ts-check
// Puts the server's views on the screen, and leaves alone what the person is doing there.
import { call, SignedOut } from "./server.js";

/** @type {{ morph(old: Element, fresh: Element, options: object): void }} */
const idiomorph = Reflect.get(globalThis, "Idiomorph");

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [["day", 86_400], ["hour", 3600], ["minute", 60]];
const words = new Intl.RelativeTimeFormat("en", { style: "narrow" });

/** What each form would have sent when it was last looked at. */
const shownFields = new WeakMap();
let latestRequest = 0, connection = "", shownPath = "";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Asks for the view at the page's address, and shows it unless a newer one was asked for meanwhile. */
export async function refresh() {
  const request = ++latestRequest, path = location.pathname;
  try {
    const html = await (await call(`/ui/views${path}${location.search}`)).text();
    if (request !== latestRequest) return;
    const fresh = new DOMParser().parseFromString(`<div id="app">${html}</div>`, "text/html").body.children[0];
    // Half-typed text and open panels belong to one screen, and must not turn up on another.
    if (path !== shownPath) document.getElementById("main")?.remove();
    shownPath = path;
    if (fresh) show(fresh);
  } catch (error) {
    if (error instanceof SignedOut) showSignedOut();
  }
}

/** @param {Element} fresh */
function show(fresh) {
  tellTimes(fresh);
  const callbacks = {
    beforeNodeMorphed: (/** @type {Node} */ old) => !(old instanceof Element && old.matches("[data-kept], textarea")),
    beforeAttributeUpdated: (/** @type {string} */ name, /** @type {Element} */ old) =>
      name !== "open" && !(name === "disabled" && old.closest(".is-busy")) &&
      !(name === "class" && old.matches(".is-busy")),
  };
  idiomorph.morph(byId("app"), fresh, { ignoreActiveValue: true, callbacks });
  byId("signed-out").hidden = true;
  document.title = byId("main")?.dataset.title ?? "fmg";
  showConnection(connection);
  document.querySelectorAll("form").forEach(askToReread);
}

/**
 * A text can change under the reader's eyes just before they approve it. They must then say that they have seen it.
 * @param {HTMLFormElement} form
 */
function askToReread(form) {
  const question = form.querySelector("fieldset"), box = question?.querySelector("input");
  if (question && box && shownFields.has(form) && shownFields.get(form) !== form.dataset.fields) {
    question.hidden = question.disabled = box.checked = false;
  }
  shownFields.set(form, form.dataset.fields);
}

/** Takes the data off the screen, and says how to get back in. */
export function showSignedOut() {
  byId("app").replaceChildren();
  byId("signed-out").hidden = false;
}

/** @param {string} state */
export function showConnection(state) {
  connection = state;
  const label = byId("connection");
  if (!label || label.textContent === state) return;
  label.textContent = state;
  label.className = state === "Live" ? "key green" : "key amber";
}

/** @param {ParentNode} root */
export function tellTimes(root = document) {
  for (const time of root.querySelectorAll("time")) {
    const date = new Date(time.dateTime), seconds = (date.getTime() - Date.now()) / 1000;
    const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
    time.textContent = unit
      ? words.format(Math.trunc(seconds / unit[1]), unit[0])
      : seconds > 5
      ? "shortly"
      : "just now";
    time.title = date.toLocaleString();
  }
}
