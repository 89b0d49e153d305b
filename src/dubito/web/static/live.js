// Every page works without this file. It brings in results as they come, and leaves alone what a person is typing.
"use strict";

const PAUSE = 700;
const PAUSE_AFTER_FAILURE = 5000;
const shown = new Map();

function changed(field) {
  if (field.type === "radio" || field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.options) return [...field.options].some((option) => option.index && option.selected !== option.defaultSelected);
  return field.value !== field.defaultValue;
}

function inUse(part) {
  const fields = [...part.querySelectorAll("input:not([type=hidden]), textarea, select")];
  return fields.some((field) => field === document.activeElement || changed(field));
}

function replace(part, fresh) {
  const controls = () => [...part.querySelectorAll("a, button, summary")];
  const focus = controls().indexOf(document.activeElement);
  const open = [...part.querySelectorAll("details[id][open]")].map((details) => details.id);
  part.replaceChildren(...fresh.childNodes);
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  controls()[focus]?.focus({ preventScroll: true });
  localTimes();
  part.dispatchEvent(new Event("replaced", { bubbles: true }));
}

// Returns whether any part was held back because someone is typing in it.
function update(page) {
  let held = false;
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (!part || shown.get(fresh.id) === fresh.innerHTML) continue;
    if (inUse(part)) {
      held = true;
      continue;
    }
    shown.set(fresh.id, fresh.innerHTML);
    replace(part, fresh);
  }
  return held;
}

async function poll() {
  try {
    const reply = await fetch(document.body.dataset.here);
    if (reply.status >= 500) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (update(page) || "poll" in page.body.dataset) setTimeout(poll, PAUSE);
  } catch {
    setTimeout(poll, PAUSE_AFTER_FAILURE);
  }
}

// A second click would send the same edit again, which the server would refuse as a conflict.
document.addEventListener("submit", (event) => {
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});

document.addEventListener("change", ({ target }) => {
  if (!("all" in target.dataset)) return;
  for (const box of target.form.querySelectorAll("input[type=checkbox]")) box.checked = target.checked;
});

// The server writes times in UTC. The reader's clock is the one that matters.
function localTimes() {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of document.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

for (const part of document.querySelectorAll("[data-live]")) shown.set(part.id, part.innerHTML);
localTimes();
if ("poll" in document.body.dataset) setTimeout(poll, PAUSE / 2);
document.querySelector("form[data-send]")?.requestSubmit();
// Reloading the reply to an upload must not send the upload again.
history.replaceState(null, "", document.body.dataset.here + location.hash);
