// The reader's progress, kept in the browser, and what is shown of it without Python.

import { uniqueId } from "../../display/dom.js";
import { own, parsed, shared, usable } from "./storage.js";

// Each save has a key of its own and none is rewritten, so two tabs cannot undo each other.
const SAVES = "progress ";

/** The lines of Python's journal. */
export class Progress {
  #lines = new Set();
  #sent = 0;
  #unsaved = [];

  constructor() {
    // Release 0.2 did not record the course, so what it saved counts in each.
    for (const shelf of [shared, own]) {
      const read = () => {
        for (const name of shelf.names(SAVES)) this.#add(shelf.recall(name) ?? "");
      };
      read();
      shelf.watch(SAVES, read);
    }
  }

  get size() {
    return this.#lines.size;
  }

  /** The names of the exercises that have been begun. */
  begun() {
    return new Set([...this.#lines].map((line) => parsed(line)?.exercise));
  }

  #add(text) {
    for (const line of text.split("\n")) if (line) this.#lines.add(line);
  }

  save(lines) {
    this.#add(lines.join("\n"));
    this.#unsaved = [...new Set([...this.#unsaved, ...lines])];
    if (own.remember(SAVES + uniqueId(), this.#unsaved.join("\n"))) this.#unsaved = [];
  }

  /** The lines that Python has not been sent, and whether storage is refusing them. */
  news() {
    const lines = this.#sent < this.#lines.size ? [...this.#lines].slice(this.#sent) : [];
    this.#sent = this.#lines.size;
    return { progress: lines, blocked: !usable || this.#unsaved.length > 0 };
  }

  resend() {
    this.#sent = 0;
  }
}

/** Marks are Python's to give. The last that it gave are stored, to show before it starts. */
export class Standing {
  #progress;
  #last;

  constructor(python, progress) {
    this.#progress = progress;
    const solved = shared.recall("solved")?.split("\n") ?? [];
    const former = { results: Object.fromEntries(solved.map((name) => [name, "solved"])) };
    this.#last = parsed(own.recall("standing")) ?? former;
    own.watch("standing", () => this.#take(parsed(own.recall("standing")) ?? this.#last));

    let [asked, reckoned] = [false, 0];
    const hear = ({ kind, results, summary }) => {
      if (kind !== "standing") return;
      this.#take({ results, summary });
      own.remember("standing", JSON.stringify(this.#last));
    };
    const refresh = async () => {
      const { size } = progress;
      if (asked || size === reckoned) return;
      asked = true;
      const { stopped } = await python.request({ kind: "standing" }, { urgency: () => -Infinity, hear });
      [asked, reckoned] = [false, stopped ? reckoned : size];
    };
    python.on("save", ({ lines }) => progress.save(lines));
    python.on("done", refresh);
  }

  #take(standing) {
    this.#last = standing;
    this.showTicks();
  }

  /** What to change in a panel's published opening, which knows nothing of this reader. */
  amendments({ maker, name }) {
    const { results, summary } = this.#last;
    if (maker === "progress" && this.#progress.size) {
      return { summary: summary || "<p>Your saved progress will be shown when Python has started.</p>" };
    }
    const exercise = { exercise: name, task: `task:${name}` }[maker];
    if (!exercise || !this.#progress.begun().has(exercise)) return {};
    const result = results[exercise] ?? "begun";
    return { status: result[0].toUpperCase() + result.slice(1) };
  }

  showTicks() {
    const { results } = this.#last;
    for (const entry of document.querySelectorAll("[data-exercises]")) {
      const all = JSON.parse(entry.dataset.exercises);
      const done = all.filter((name) => results[name]?.startsWith("solved")).length;
      const tick = entry.querySelector(".tick");
      tick.textContent = done === 0 ? "" : done === all.length ? "✓" : `${done}/${all.length}`;
      tick.title = `${done} of ${all.length} questions solved`;
      tick.classList.toggle("whole", done === all.length);
    }
  }
}
