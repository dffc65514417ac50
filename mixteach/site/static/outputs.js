// What a cell shows: on the page, and in the form that a notebook stores.

import { make } from "../../display/dom.js";

export class Outputs {
  /** What they came from. Only while the code still gives this are they up to date. */
  basis;
  /** As in a notebook, or null for those that were published. */
  stored = null;
  #published;
  #closers = [];

  /** `element` holds the published outputs, which came from `basis`. */
  constructor(element, basis) {
    this.element = element;
    this.basis = basis;
    this.#published = { basis, nodes: [...element.childNodes] };
  }

  get empty() {
    return !this.element.firstElementChild;
  }

  /** Says whether they follow from `basis`, showing the published ones if only those do. */
  follow(basis) {
    if (basis !== this.basis && basis === this.#published.basis) {
      this.begin(basis, ...this.#published.nodes);
      this.stored = null;
    }
    return basis === this.basis;
  }

  begin(basis, ...nodes) {
    for (const closer of this.#closers.splice(0)) closer.then((close) => close());
    [this.basis, this.stored] = [basis, []];
    this.element.replaceChildren(...nodes);
  }

  print(text) {
    if (this.stored.at(-1)?.output_type !== "stream") {
      this.stored.push({ output_type: "stream", name: "stdout", text: "" });
      this.#add({ className: "output stream" }, make("pre"));
    }
    const [stream, pre] = [this.stored.at(-1), this.element.lastElementChild.firstChild];
    stream.text += text;
    if (!text.includes("\r")) return pre.append(text);
    // A progress bar returns to the start of its line.
    pre.textContent = stream.text = stream.text.replace(/[^\n]*\r(?!\n)/g, "");
  }

  show({ html, bundles }) {
    this.#store(bundles);
    this.#add({ innerHTML: html });
  }

  showPanel(panels, message) {
    this.#store(message.bundles);
    this.#closers.push(panels.adopt(this.#add(), message));
  }

  fail(name, text) {
    this.stored.push({ output_type: "error", ename: name, evalue: "", traceback: text.split("\n") });
    this.#add({ className: "output error", role: "alert" }, make("pre", {}, text));
  }

  #store(bundles) {
    for (const data of bundles) this.stored.push({ output_type: "display_data", data, metadata: {} });
  }

  #add(properties, ...children) {
    return this.element.appendChild(make("div", { className: "output", ...properties }, ...children));
  }
}
