// What is typed into a form is kept until the server gives a receipt for it, so neither a reload, another edit, an error
// nor a lost connection costs it. Drafts belong to one user and live in this tab only.
"use strict";

(() => {
  const { user, here, sent } = document.body.dataset;
  if (!user) return;
  const store = `drafts ${user}`;
  const read = () => JSON.parse(sessionStorage.getItem(store)) ?? {};
  function change(edit) {
    const drafts = read();
    edit(drafts);
    sessionStorage.setItem(store, JSON.stringify(drafts));
  }

  const KEPT = "textarea[name], input[name]:not([type=hidden], [type=file], [type=checkbox], [type=password]), [data-kept]";
  const forms = () => [...document.querySelectorAll("form[method=post]")];
  const hidden = (form, name) => form.querySelector(`input[type=hidden][name=${name}]`);
  // What the text was written against. The server refuses it if someone has decided or corrected since.
  const basis = (form) => hidden(form, "begun") ?? hidden(form, "seen");

  // Forms that carry one text from page to page share a `data-draft`.
  function keyOf(form) {
    const about = ["action", "kind", "like", "question", "name", "paragraph"].map((name) => hidden(form, name)?.value);
    return form.dataset.draft ?? JSON.stringify([form.getAttribute("action"), ...about]);
  }

  function keep(field) {
    const { form, name, type } = field;
    // Elsewhere the page's own value is what the store holds, and needs no keeping.
    const untouched = field.value === field.defaultValue && type !== "radio" && !form.dataset.draft && !sent;
    change((drafts) => {
      const draft = (drafts[keyOf(form)] ??= { texts: {}, choices: {}, basis: basis(form)?.value });
      Object.assign(draft, { page: here, token: null });
      if (untouched) delete draft.texts[name];
      else if (field.matches("select, [type=radio], [type=checkbox]")) draft.choices[name] = type === "checkbox" ? field.checked : field.value;
      else draft.texts[name] = field.value;
      if (!Object.keys({ ...draft.texts, ...draft.choices }).length) delete drafts[keyOf(form)];
    });
  }

  function restore(form, draft) {
    const values = { ...draft.texts, ...draft.choices };
    for (const field of [...form.querySelectorAll(KEPT)].filter((each) => each.name in values)) {
      const value = values[field.name];
      if (field.type === "checkbox") field.checked = value;
      else if (field.type === "radio") field.checked = field.value === value;
      else if (field.value !== value) field.value = value;
      for (let fold = value && field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    }
    if (basis(form) && draft.basis) basis(form).value = draft.basis;
  }

  // Text whose form has left the page, as when a colleague removed the question, is shown until it is discarded.
  function showStranded() {
    const keys = forms().map(keyOf);
    const stranded = Object.entries(read()).filter(([key, draft]) => draft.page === here && !keys.includes(key));
    const text = stranded.flatMap(([, draft]) => Object.values(draft.texts)).filter(Boolean).join("\n\n");
    const notice = document.getElementById("stranded");
    notice.hidden = !text || "refused" in document.body.dataset;
    notice.querySelector("textarea").value = text;
    notice.querySelector("button").onclick = () => {
      change((drafts) => stranded.forEach(([key]) => delete drafts[key]));
      showStranded();
    };
  }

  function restoreWithin(part) {
    const drafts = read();
    for (const form of forms().filter((each) => part.contains(each) && keyOf(each) in drafts)) restore(form, drafts[keyOf(form)]);
    showStranded();
  }

  const receipt = document.cookie.match(/\bdubito_stored=(\w+)/)?.[1];
  change((drafts) => {
    for (const [key, draft] of Object.entries(drafts).filter(([, each]) => each.token)) {
      if (draft.token === receipt) delete drafts[key];
      // After a conflict both versions are on the page, so sending the text again is a deliberate choice.
      else if (draft.token === sent && "conflict" in document.body.dataset) {
        const form = forms().find((each) => keyOf(each) === key);
        if (form) draft.basis = basis(form)?.value;
      }
    }
  });
  // Text that the server has just written or handed on exists nowhere else.
  document.querySelectorAll("[data-fresh]").forEach(keep);
  restoreWithin(document);

  document.addEventListener("replaced", ({ target }) => restoreWithin(target));
  document.addEventListener("input", ({ target }) => target.form?.matches("[method=post]") && target.matches(KEPT) && keep(target));
  document.addEventListener("submit", ({ target: form, defaultPrevented }) => {
    if (form.getAttribute("action") === "/sign-out") return sessionStorage.removeItem(store);
    if (defaultPrevented || !(keyOf(form) in read())) return;
    const token = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
    change((drafts) => (drafts[keyOf(form)].token = token));
    const field = hidden(form, "sent") ?? form.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name: "sent" }));
    field.value = token;
  });
})();
