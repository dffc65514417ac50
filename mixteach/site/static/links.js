// Links that carry an explorer's settings: page.html#bayes-table?prior=0.1&fast=0.16

import { make } from "../../display/dom.js";

/**
 * `place` has the explorer's name for its id, and `explorer` is what its module offers.
 * Unless the reader has come `anew`, the page stays where they had scrolled it to.
 */
export function offerLinks(place, explorer, { anew, signal }) {
  const start = `#${encodeURIComponent(place.id)}?`;
  const box = make("input", { type: "text", readOnly: true, hidden: true, "aria-label": "The link" });
  const outcome = make("span", { role: "status" });

  async function copy() {
    const page = location.href;
    outcome.textContent = "Waiting for Python…";
    await explorer.settled();
    box.value = new URL(start + new URLSearchParams(explorer.settings()), page);
    box.hidden = false;
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      outcome.textContent = "Copied";
    } catch {
      outcome.textContent = "Copy this"; // a page on plain HTTP, or in a frame, may not
    }
  }

  function follow(scroll) {
    if (!place.isConnected || !location.hash.startsWith(start)) return;
    explorer.reset();
    explorer.set(Object.fromEntries(new URLSearchParams(location.hash.slice(start.length))));
    if (scroll) place.scrollIntoView({ block: "center" });
  }

  const button = make("button", { type: "button", onclick: copy }, "Copy a link to this picture");
  place.append(make("div", { className: "share" }, button, box, outcome));
  for (const type of ["mixteach-settings", "input"]) {
    place.addEventListener(type, () => {
      box.hidden = true;
      outcome.textContent = "";
    });
  }
  // Back from another lesson changes the hash too, and is no request for this picture.
  const samePage = ({ oldURL }) => new URL(oldURL).pathname === location.pathname;
  addEventListener("hashchange", (event) => samePage(event) && follow(true), { signal });
  follow(anew);
}
