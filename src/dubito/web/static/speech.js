// The speech page works without this file. It plays in place, and shows a speaker's new name beside each claim at once.
"use strict";

document.addEventListener("click", (event) => {
  const time = event.target.dataset.play;
  if (!time) return;
  event.preventDefault();
  const player = document.querySelector("audio");
  player.currentTime = time.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0);
  player.play();
});

const names = new Map();

document.addEventListener("input", ({ target }) => {
  const was = target.dataset.renames;
  if (!was) return;
  const before = names.get(was) ?? was;
  names.set(was, target.value || was);
  for (const field of document.querySelectorAll("[data-speaker]")) {
    if (field.dataset.speaker === was && field.value === before) field.value = names.get(was);
  }
});
