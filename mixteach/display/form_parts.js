// What the panels that are forms have in common.

import { make, uniqueId } from "./dom.js";

/** A double click is one press. `aria-disabled` stops it, and lets it keep the focus. */
export function button(label, act) {
  const made = make("button", { type: "button" }, label);
  made.addEventListener("click", (event) => {
    if (event.detail < 2 && made.getAttribute("aria-disabled") !== "true") act();
  });
  return made;
}

/** A button that presses its form, as Enter in a box does. */
export function submitButton(label) {
  const onclick = (event) => event.detail < 2;
  return make("button", { type: "submit", className: "mixteach-primary", onclick }, label);
}

/** Dollar signs in what the reader types or uploads are not to be typeset. */
export function form(kind, submit, ...children) {
  const className = `mixteach-form ${kind} tex2jax_ignore mathjax_ignore`;
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  // Notebook users press Enter with Shift or Ctrl, which browsers do not always take as a submit.
  const onkeydown = (event) => {
    if (event.key === "Enter" && event.target.type === "text" && !event.isComposing) onsubmit(event);
  };
  return make("form", { className, onsubmit, onkeydown }, ...children);
}

export function textBox(properties = {}) {
  const box = make("input", { type: "text", autocomplete: "off", ...properties });
  Object.assign(box, { spellcheck: false, autocapitalize: "off" });
  return box;
}

/** A control under its label, which is text or an element. */
export function field(label, control, ...after) {
  control.id ||= uniqueId();
  const name = make("label", { htmlFor: control.id }, label);
  return make("div", { className: "mixteach-field" }, name, control, ...after);
}

export function row(...children) {
  return make("div", { className: "mixteach-row" }, ...children);
}

/** A place for replies, which a screen reader reads out when they change. */
export function announced() {
  return make("div", { role: "status" });
}

/** `tone` is "right", "close" or "wrong"; any other is neutral. */
export function note(tone, ...children) {
  return make("div", { className: "mixteach-note", "data-tone": tone }, ...children);
}

/** Only for HTML that Python has written, and never for the reader's own text. */
export function written(html, tag = "div") {
  return make(tag, { innerHTML: html });
}

/** Shows `words` in a note, or nothing if there are none. Repeats are not read out. */
export function say(place, tone, words) {
  if (place.textContent !== words) place.replaceChildren(words ? note(tone, words) : "");
}
