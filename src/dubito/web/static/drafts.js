// Every edit reloads the page, which must not cost what was typed into another form. Drafts belong to one user,
// live in this tab only, and go when their form has been accepted.
"use strict";

(() => {
  const { user, here } = document.body.dataset;
  const SENT = "sent";
  if (!user) return;
  if (sessionStorage.getItem("user") !== user) sessionStorage.clear();
  sessionStorage.setItem("user", user);

  const typed = (form) =>
    [...form.querySelectorAll("textarea, input:not([type=hidden], [type=file], [type=checkbox])")].filter((field) => field.name);
  const hidden = (form, name) => form.querySelector(`input[type=hidden][name=${name}]`);

  function keyOf(form) {
    const about = ["action", "kind", "like", "question", "name", "paragraph"].map((name) => hidden(form, name)?.value);
    return JSON.stringify([here.split("?")[0], form.getAttribute("action").split("#")[0], ...about]);
  }

  // What the text was written against. The server refuses it if someone has decided or corrected since.
  const basis = (form) => hidden(form, "begun") ?? hidden(form, "seen");

  function keep(form) {
    const values = {};
    for (const field of typed(form)) {
      if (field.type === "radio" ? field.checked && !field.defaultChecked : field.value !== field.defaultValue) values[field.name] = field.value;
    }
    if (Object.keys(values).length) sessionStorage.setItem(keyOf(form), JSON.stringify({ values, basis: basis(form)?.value }));
    else sessionStorage.removeItem(keyOf(form));
  }

  function restore(form, sent) {
    const draft = JSON.parse(sessionStorage.getItem(keyOf(form)));
    if (!draft) return;
    for (const field of typed(form).filter((each) => each.name in draft.values)) {
      if (field.type === "radio") field.checked = field.value === draft.values[field.name];
      else if (field.defaultValue === "" || basis(form) || field.name === "text") field.value = draft.values[field.name];
      for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    }
    // After a conflict both versions are on the page, so sending the text again is a deliberate choice.
    const shown = "conflict" in document.body.dataset && sent === keyOf(form);
    if (basis(form) && draft.basis && !shown) basis(form).value = draft.basis;
    keep(form);
  }

  const sent = sessionStorage.getItem(SENT);
  sessionStorage.removeItem(SENT);
  if (sent && !("refused" in document.body.dataset)) sessionStorage.removeItem(sent);
  for (const form of document.querySelectorAll("form[method=post]")) restore(form, sent);
  document.addEventListener("input", ({ target }) => target.form?.matches("[method=post]") && keep(target.form));
  document.addEventListener("submit", ({ target }) => {
    if (target.matches("[method=post]")) sessionStorage.setItem(SENT, keyOf(target));
  });
})();
