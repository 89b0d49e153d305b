// Files that are pasted or dropped. They join what is typed and chosen already, and never take its place.
"use strict";

(() => {
  const reader = document.querySelector("input[data-pictures=read]");
  const claim = reader?.form.elements.claim;

  // The page stays where it is, since a browser forgets chosen files when it leaves one.
  async function readAsClaim(file) {
    const status = document.getElementById("reading");
    const body = new FormData();
    body.append("picture", file);
    status.textContent = status.dataset.busy;
    const html = await fetch("/", { method: "POST", body }).then((reply) => reply.text()).catch(() => "");
    const page = new DOMParser().parseFromString(html, "text/html");
    const text = page.querySelector("textarea[name=claim]")?.value;
    status.textContent = text ? status.dataset.done : page.querySelector("[role=alert] p")?.textContent ?? status.dataset.failed;
    if (!text) return;
    claim.value = [claim.value.trim(), text].filter(Boolean).join("\n");
    claim.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function add(input, files) {
    input.closest("details").open = true;
    if (!input.multiple && input.files.length + files.length > 1) {
      input.setCustomValidity(input.dataset.full);
      input.reportValidity();
      return setTimeout(() => input.setCustomValidity(""), 4000);
    }
    const chosen = new DataTransfer();
    for (const file of [...input.files, ...files]) chosen.items.add(file);
    input.files = chosen.files;
    input.focus();
  }

  function take(event, files) {
    const input = document.querySelector("input[data-pictures=add]");
    const elsewhere = event.target.type === "file" && event.target !== input && event.type === "drop";
    if (!files.length || !input || elsewhere) return;
    event.preventDefault();
    const forClaim = claim && !claim.value.trim() && !input.closest("details").contains(event.target);
    if (forClaim && files.length === 1 && files[0].type.startsWith("image/")) readAsClaim(files[0]);
    else add(input, files);
  }

  reader?.addEventListener("change", () => {
    if (reader.files.length) readAsClaim(reader.files[0]);
    reader.value = "";
  });
  document.getElementById("read-picture")?.remove();
  // Text copied from an office program comes with a picture of itself.
  document.addEventListener("paste", (event) => event.clipboardData.getData("text/plain") || take(event, event.clipboardData.files));
  document.addEventListener("drop", (event) => take(event, event.dataTransfer.files));
  document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
})();
