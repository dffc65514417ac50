// Brings a tab to life. Its first page has been readable from the start.

import { offerTerms } from "./glossary.js";
import { Lesson } from "./lesson.js";
import { offerMovedWork } from "./moved.js";
import { dataOf, navigate } from "./navigation.js";
import { Progress, Standing } from "./progress.js";
import { Python } from "./python.js";
import { showStatus } from "./status.js";
import { shared } from "./storage.js";
import { Work } from "./work.js";

const root = document.documentElement;
const { course, formerKeys } = dataOf(document);
const progress = new Progress();
const work = new Work(formerKeys);
const python = new Python([progress, work]);
const standing = new Standing(python, progress);
window.mixteach = python;

showStatus(python);
python.on("restore", ({ drafts }) => work.merge(drafts));
// A page that the browser keeps for its Back button must not keep a whole Python too.
addEventListener("pagehide", () => python.end());
addEventListener("pageshow", ({ persisted }) => persisted && python.start());
offerMovedWork(course, progress, work);
offerTerms();
navigate((data, anew) => new Lesson(data, { python, work, standing }, anew));

const theme = document.getElementById("theme");
theme.hidden = false;
theme.onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = chosen === system ? "" : chosen;
  shared.remember("theme", root.dataset.theme);
};

const hider = document.querySelector("#code-switch input");
hider.checked = root.dataset.code === "hidden";
hider.onchange = () => {
  root.dataset.code = hider.checked ? "hidden" : "";
  shared.remember("sources", root.dataset.code);
};

document.addEventListener("click", ({ target }) => {
  target.closest("a")?.closest("#contents:popover-open")?.hidePopover();
});

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("main > details:not([open])")];
  for (const reveal of folded) reveal.open = true;
});
addEventListener("afterprint", () => {
  for (const reveal of folded) reveal.open = false;
});
