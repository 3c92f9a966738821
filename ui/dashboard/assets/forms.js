// @ts-check
// Sends the forms that act to the API, and says how it went.
import { byId, refresh } from "./screen.js";
import { call } from "./server.js";

const TOAST_MS = 5000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let toastTimer;

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target),
    { post, fields = "{}", done = "", confirm } = form.dataset;
  const button = form.querySelector("button"), problem = form.querySelector(".form-error");
  if (!post || !button || !problem || form.matches(".is-busy") || confirm && !globalThis.confirm(confirm)) return;
  const body = JSON.stringify({ ...JSON.parse(fields), ...Object.fromEntries(new FormData(form)) });
  problem.textContent = "";
  form.classList.add("is-busy");
  try {
    const { ok, data, error } = await (await call(post, { method: "POST", body })).json();
    if (!ok) throw new Error(error.message.replace(/^\w+: /, ""));
    // A landing can succeed as a call and still leave work behind.
    const [leftBehind] = [...data.returned ?? [], ...data.waiting ?? []];
    toast(leftBehind ? `Not everything landed. ${leftBehind.message ?? leftBehind.why}` : done);
    form.reset();
  } catch (error) {
    const message = error instanceof TypeError ? "The server cannot be reached." : /** @type {Error} */ (error).message;
    if (form.isConnected && !form.closest(".actions")) problem.textContent = message;
    else toast(message);
  }
  form.classList.remove("is-busy");
  await refresh();
});

/** @param {string} text */
function toast(text) {
  clearTimeout(toastTimer);
  byId("toast").textContent = text;
  toastTimer = setTimeout(() => byId("toast").textContent = "", TOAST_MS + 40 * text.length);
}
