// One cell that the reader can edit: its editor, its buttons and its outputs.

import { make } from "../../display/dom.js";
import { editor } from "./editor.js";
import { Outputs } from "./outputs.js";

export const button = (words, onclick, more) => make("button", { type: "button", onclick, ...more }, words);

export class Cell {
  running = false;
  #work;
  #note = make("span", { className: "note", role: "status" });
  #warning = make("p", { className: "out-of-date", hidden: true }, "Out of date: the code here or above has changed.");
  #buttons;
  #outcome = ""; // of its last run

  /**
   * `published` is as pages.py describes a cell, and `basis` is what its outputs came from.
   * `acts` are the sheet's: run(cell), stop(), typed(), and add(cell, kind) in a workbook.
   */
  constructor(element, published, { work, lesson, basis, acts }) {
    this.#work = work;
    Object.assign(this, { element, published, id: published.id, prose: published.kind === "markdown" });
    this.place = { lesson, cell: this.id };
    this.outputs = new Outputs(element.querySelector(".outputs"), basis);
    this.editor = editor(element.querySelector(".source"), published.source, {
      prose: this.prose,
      run: () => void acts.run(this),
      typed: () => {
        work.type(this.place, this.edited || published.added ? this.source : null);
        this.#outcome = "";
        acts.typed();
      },
    });
    const press = (act) => () => {
      this.#outcome = "";
      act();
      if (!element.contains(document.activeElement) || document.activeElement.hidden) {
        element.querySelector(".tools button:not([hidden])")?.focus();
      }
    };
    this.#buttons = {
      run: button("Run", () => (this.running ? acts.stop() : acts.run(this)), { hidden: this.prose }),
      reset: button(published.added ? "Delete" : "Reset", press(() => work.setAside(this.place))),
      back: button("", press(() => work.bringBack(this.place))),
    };
    const tools = make("div", { className: "tools" }, ...Object.values(this.#buttons), this.#note);
    this.outputs.element.before(tools, this.#warning);
    if (acts.add) {
      const adder = (words, kind) => button(words, () => acts.add(this, kind));
      element.append(make("div", { className: "adders" }, adder("+ Code", "code"), adder("+ Text", "markdown")));
    }
  }

  get source() {
    return this.editor.value;
  }

  get edited() {
    return this.source !== this.published.source;
  }

  /** What is run of it for the sake of the cells below. */
  get needed() {
    const { aside, task, needed } = this.published;
    return this.edited && !this.prose && !(aside && task) ? this.source : needed;
  }

  /** Show what is stored, which another tab or a restored file may have changed. */
  load() {
    this.editor.value = this.#work.at(this.place).source ?? this.published.source;
  }

  /** An output must not pass for the result of code that did not make it. */
  mark(basis) {
    const current = this.prose || this.outputs.follow(basis);
    const shows = !this.outputs.empty;
    const unrun = this.edited && this.ran !== this.source;
    const lapsed = this.outputs.basis === null; // as when Stop came before its first output
    this.stale = !current && (shows || lapsed || (unrun && Boolean(this.source.trim())));
    // One that shows nothing now may show something once the code above has changed.
    this.due = this.stale || (!current && !this.published.aside && Boolean(this.source.trim()));
    this.element.classList.toggle("stale", this.stale);
    this.element.classList.toggle("silent", !shows && !this.prose);
    this.element.classList.toggle("running", Boolean(this.running));
    this.#warning.hidden = !(this.stale && shows);

    const { run, reset, back } = this.#buttons;
    const kept = this.edited || this.published.added;
    run.textContent = this.running ? "Stop" : "Run";
    reset.hidden = !kept;
    back.hidden = !this.#work.at(this.place).earlier.length;
    back.textContent = kept ? "Other version" : "Undo reset";
    const idle = this.stale && unrun ? "Changed, and not yet run" : "";
    const words = this.running || (this.stale && this.#outcome === "Done" ? "" : this.#outcome) || idle;
    if (this.#note.textContent !== words) this.#note.textContent = words;
  }

  /** `running` is false, or the words to show while it waits or runs. */
  setRunning(running, outcome = "") {
    [this.running, this.#outcome] = [running, outcome];
  }
}
