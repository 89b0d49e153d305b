// A screenshot that is pasted or dropped goes to the form in use, or else to the page's own place for one.
"use strict";

(() => {
  function take(event, files) {
    const places = [...document.querySelectorAll("input[data-pictures]")];
    if (!files.length || !places.length) return;
    const near = event.target.closest?.("details")?.querySelector("input[data-pictures]");
    const input = near ?? places.find((place) => place.dataset.pictures === "send") ?? places[0];
    event.preventDefault();
    const chosen = new DataTransfer();
    for (const file of input.multiple ? [...input.files, ...files] : [files[0]]) chosen.items.add(file);
    input.files = chosen.files;
    input.closest("details").open = true;
    if (input.dataset.pictures === "send") input.form.requestSubmit();
    else input.focus();
  }

  // Text copied from an office program comes with a picture of itself.
  document.addEventListener("paste", (event) => event.clipboardData.getData("text/plain") || take(event, event.clipboardData.files));
  document.addEventListener("drop", (event) => event.target.type === "file" || take(event, event.dataTransfer.files));
  document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
})();
