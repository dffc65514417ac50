// A lesson's cells, in order: what running one means, and which outputs are out of date.

import { make, uniqueId } from "../../display/dom.js";
import { button, Cell } from "./cell.js";

const byId = (id) => document.getElementById(id);
const basisOf = (sources, files = 0) => JSON.stringify([sources, files]);

export class Sheet {
  /** Every cell of the notebook that holds code, or the reader's text. Some are hidden. */
  cells;
  #python;
  #panels;
  #work;
  #lesson;
  #acts;
  #jobs = new Set();
  #files = 0; // how many times the reader has added data files
  #shown = false;

  constructor(lesson, { python, panels, work }) {
    [this.#python, this.#panels, this.#work, this.#lesson] = [python, panels, work, lesson];
    this.#acts = {
      run: (cell) => this.run(cell),
      stop: () => python.start(),
      typed: () => this.#mark(),
      add: lesson.workbook && ((cell, kind) => this.#add(cell, kind)),
    };
    this.cells = lesson.cells.map((published, index) => {
      const element = document.querySelector(`.cell[data-cell="${index}"]`);
      if (!element) return published;
      const above = lesson.cells.slice(0, index).map(({ needed }) => needed);
      return this.#cell(element, published, basisOf([...above.filter(Boolean), published.source]));
    });
  }

  get editable() {
    return this.cells.filter((cell) => cell instanceof Cell);
  }

  /** The drafts that are in no cell: deleted, or of a cell that the lesson no longer has. */
  get strays() {
    const placed = new Set(this.editable.map(({ id }) => id));
    return this.#work.of(this.#lesson.name).filter((one) => !placed.has(one.cell) && textsOf(one).length);
  }

  /** It is on the page until `signal` says otherwise. */
  enter(signal) {
    this.#shown = true;
    signal.addEventListener("abort", () => (this.#shown = false));
    this.#work.addEventListener("change", () => this.#load(), { signal });
    byId("stop").onclick = this.#acts.stop;
    byId("update").onclick = async () => {
      await this.update();
      if (this.#shown) this.editable.find((cell) => cell.failed)?.element.scrollIntoView({ block: "nearest" });
    };
    this.#load();
  }

  filesChanged() {
    this.#files += 1;
    this.#mark();
  }

  /** Run each cell that is out of date, from the top. */
  async update() {
    for (const cell of this.editable) {
      const blocked = this.#plan(cell).some((one) => one !== cell && one.failed && !one.stale);
      if (this.#shown && cell.due && !blocked && (await this.run(cell)).stopped) return;
    }
  }

  run(cell) {
    if (!cell.running) cell.job = this.#run(cell);
    return cell.job;
  }

  async #run(asked) {
    const plan = this.#plan(asked);
    const sources = plan.map((cell) => (cell === asked ? cell.source : cell.needed));
    const job = { asked, plan, sources, files: this.#files };
    this.#jobs.add(job);
    asked.setRunning(this.#python.state === "ready" ? "Running…" : "Waiting for Python…");
    this.#mark();
    const hear = (message) => this.#hear(job, message);
    const reply = await this.#python.request({ kind: "run", sources }, { urgency: () => 1e12, hear });
    this.#jobs.delete(job);
    if (job.unfinished) job.unfinished.outputs.basis = null; // what it shows is only a part
    const halted = this.#python.state === "failed" ? "Python is not available" : "Stopped";
    asked.setRunning(false, reply.stopped ? halted : (reply.error ?? (job.failed ? "Failed" : "Done")));
    this.#mark();
    return reply;
  }

  // An earlier cell shows what it gave this time, since an edit above may have changed it.
  #hear(job, message) {
    const { asked, plan, sources, unfinished } = job;
    const begin = (cell) => {
      const upTo = sources.slice(0, plan.indexOf(cell) + 1);
      const basis = this.#basis(upTo, plan.slice(0, upTo.length), job.files);
      const { outputs } = cell;
      job.former = outputs.stored && outputs.basis === basis && !cell.failed && JSON.stringify(outputs.stored);
      outputs.begin(basis);
      Object.assign(cell, { ran: upTo.at(-1), failed: false });
    };
    switch (message.kind) {
      case "begin": {
        const cell = plan[message.cell];
        job.unfinished = cell instanceof Cell ? cell : null;
        if (job.unfinished) begin(cell);
        asked.setRunning(cell === asked ? "Running…" : "Running the earlier cells…");
        return this.#mark();
      }
      case "end":
        job.unfinished = null;
        // The same code gave something else, as unseeded draws do. So will the cells below.
        if (unfinished && job.former && job.former !== JSON.stringify(unfinished.outputs.stored)) {
          const below = this.editable.filter((cell) => this.#plan(cell).slice(0, -1).includes(unfinished));
          for (const { outputs } of below) if (outputs.stored) outputs.basis = null;
        }
        return;
      case "text":
        return unfinished?.outputs.print(message.text);
      case "html":
        return unfinished?.outputs.show(message);
      case "panel":
        return unfinished?.outputs.showPanel(this.#panels, message);
      case "packet":
        return this.#panels.receive(message);
      case "error": {
        const text = message.text + this.#advice(asked, message.text);
        Object.assign(job, { failed: true, unfinished: null });
        if (unfinished) {
          unfinished.failed = true;
          unfinished.outputs.fail(message.name, text);
        }
        if (unfinished === asked) return;
        begin(asked);
        asked.outputs.fail(message.name, `An earlier cell failed. Mend or reset it, then run this again.\n${text}`);
      }
    }
  }

  /** A missing name may be one that stands in a cell that was passed over. */
  #advice(asked, text) {
    const name = text.match(/^NameError: name '(\w+)'/m)?.[1];
    const binding = new RegExp(`^(def ${name}\\b|${name} *=|.*\\bimport .*\\b${name}\\b)`, "m");
    const passed = this.editable.slice(0, this.editable.indexOf(asked)).filter((cell) => !cell.needed);
    if (!name || !passed.some((cell) => !cell.prose && binding.test(cell.source))) return "";
    return `${name} is in a cell above that stands apart, and is not run with this one. Copy it here.`;
  }

  /** The cells that running this one runs, in order, ending with itself. */
  #plan(cell) {
    return [...this.cells.slice(0, this.cells.indexOf(cell)).filter(({ needed }) => needed), cell];
  }

  /** A file of the reader's can matter only to code of the reader's. */
  #basis(sources, plan, files) {
    const own = plan.some((cell, at) => cell instanceof Cell && sources[at] !== cell.published.source);
    return basisOf(sources, own ? files : 0);
  }

  #mark() {
    for (const cell of this.editable) {
      const plan = this.#plan(cell);
      const sources = plan.map((one) => (one === cell ? one.source : one.needed));
      // The published outputs must not come back under a cell that Python is writing to.
      const writing = [...this.#jobs].some(({ unfinished }) => unfinished === cell);
      cell.mark(writing ? cell.outputs.basis : this.#basis(sources, plan, this.#files));
      if (!cell.outputs.stored) cell.failed = false;
    }
    if (!this.#shown) return;
    const stale = this.editable.some((cell) => cell.stale && !(cell.published.task && cell.outputs.empty));
    byId("stop").hidden = !this.#jobs.size;
    byId("outdated").hidden = !stale || this.#jobs.size > 0;
  }

  #cell(element, published, basis) {
    return new Cell(element, published, { work: this.#work, lesson: this.#lesson.name, basis, acts: this.#acts });
  }

  #add(above, kind) {
    const { after = above.id, order = 0 } = above.published.added ?? {};
    const next = this.cells[this.cells.indexOf(above) + 1]?.published?.added;
    const cell = uniqueId();
    const between = next?.after === after ? (order + next.order) / 2 : order + 1;
    this.#work.add({ lesson: this.#lesson.name, cell }, { kind, after, order: between });
    this.editable.find(({ id }) => id === cell).editor.focus();
  }

  /** Make the page agree with what is stored. */
  #load() {
    const drafts = this.#work.of(this.#lesson.name).filter(({ added, source }) => added && source !== null);
    drafts.sort((one, other) => one.added.order - other.added.order || one.cell.localeCompare(other.cell));
    const former = new Map(this.editable.filter((cell) => cell.published.added).map((cell) => [cell.id, cell]));
    const published = this.cells.filter(({ id }) => !former.has(id));
    this.cells = published.flatMap((anchor) => {
      const own = anchor instanceof Cell ? drafts.filter(({ added }) => added.after === anchor.id) : [];
      let above = anchor;
      return [anchor, ...own.map((draft) => (above = former.get(draft.cell) ?? this.#insert(draft, above)))];
    });
    for (const cell of former.values()) if (!this.cells.includes(cell)) cell.element.remove();
    for (const cell of this.editable) cell.load();
    this.#showStrays();
    this.#mark();
  }

  #insert({ cell: id, added }, above) {
    const parts = ["source", "outputs"].map((className) => make("div", { className }));
    const element = make("div", { className: `cell ${added.kind}` }, ...parts);
    above.element.after(element);
    return this.#cell(element, { id, kind: added.kind, source: "", needed: "", added }, basisOf([]));
  }

  #showStrays() {
    const place = byId("set-aside");
    const items = this.strays.flatMap((draft) => {
      const anchored = this.editable.some(({ id }) => id === draft.added?.after);
      const back = anchored ? [button("Put this cell back", () => this.#work.bringBack(draft))] : [];
      return [...textsOf(draft).map((text) => make("pre", {}, text)), ...back];
    });
    place.replaceChildren(place.firstElementChild, ...items);
    place.hidden = !items.length;
  }
}

const textsOf = ({ source, earlier }) => [...earlier, source].filter((text) => text?.trim());
