// Keeps the preview in step with the draft. The button that publishes waits until it is.
"use strict";

(() => {
  const form = document.getElementById("draft");
  const preview = document.getElementById("preview");
  const WHILE_TYPING = 400;
  let timer;
  let latest = 0;

  async function show(turn) {
    const reply = await fetch(form.getAttribute("action"), { method: "POST", body: new FormData(form) }).catch(() => null);
    const html = (await reply?.text().catch(() => null)) ?? "";
    if (turn !== latest) return;
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("preview");
    // Without a reply the old preview stays, and the server publishes nothing that differs from it.
    if (fresh) preview.replaceChildren(...fresh.childNodes);
    wait(false);
  }

  function wait(waiting) {
    preview.ariaBusy = waiting || null;
    for (const button of preview.querySelectorAll("button")) button.disabled = waiting;
  }

  function refresh() {
    wait(true);
    clearTimeout(timer);
    timer = setTimeout(show, WHILE_TYPING, ++latest);
  }

  form.addEventListener("input", refresh);
  const fields = [...form.querySelectorAll("input:not([type=hidden]), textarea")];
  if (fields.some(changed) || !form.elements.language.selectedOptions[0].defaultSelected) refresh();
})();
