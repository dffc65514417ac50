// What the reader has typed in cells. A draft is records.py's Draft:
// { lesson, cell, source, earlier, added }. Only typing ever removes text from one.

import { own, parsed, shared } from "./storage.js";

const DRAFTS = "draft ";
const nameOf = ({ lesson, cell }) => DRAFTS + JSON.stringify([lesson, cell]);
const blank = ({ lesson, cell }) => ({ lesson, cell, source: null, earlier: [], added: null });

/** Fires "change" when drafts have changed, unless by typing in this tab. */
export class Work extends EventTarget {
  #drafts = new Map();
  #seen = new Map(); // the stored text of each, when it was last read or written
  #sent = false;

  /** `formerKeys` says, by lesson, which cell each key of release 0.2 stood for. */
  constructor(formerKeys) {
    super();
    for (const [lesson, cells] of Object.entries(formerKeys)) {
      for (const [key, cell] of Object.entries(cells)) {
        const source = shared.recall(`code ${key}`);
        if (source !== null) this.#drafts.set(nameOf({ lesson, cell }), { ...blank({ lesson, cell }), source });
      }
    }
    const readAll = () => own.names(DRAFTS).filter((name) => this.#read(name)).length;
    readAll();
    own.watch(DRAFTS, () => readAll() && this.#announce());
  }

  /** A `place` is { lesson, cell }. */
  at(place) {
    return this.#drafts.get(nameOf(place)) ?? blank(place);
  }

  of(lesson) {
    return [...this.#drafts.values()].filter((draft) => draft.lesson === lesson);
  }

  /** `source` is null for a cell that is as published. */
  type(place, source) {
    // Another tab may have written what this one has not yet shown.
    const unseen = this.#read(nameOf(place));
    const draft = this.at(place);
    this.#write({ ...draft, source, earlier: [...draft.earlier, unseen ? draft.source : null] });
  }

  add(place, added) {
    this.#change(place, () => ({ source: "", added }));
  }

  /** Reset a published cell, or delete one of the reader's own. */
  setAside(place) {
    this.#change(place, ({ source, earlier }) => ({ source: null, earlier: [...earlier, source] }));
  }

  /** Bring back the version that was last set aside. Doing so again goes round them all. */
  bringBack(place) {
    this.#change(place, ({ source, earlier }) =>
      earlier.length ? { source: earlier.at(-1), earlier: [source, ...earlier.slice(0, -1)] } : {},
    );
  }

  /** Add drafts from elsewhere. What is in a cell here stays in it. */
  merge(drafts) {
    for (const other of drafts) {
      this.#change(other, ({ source, earlier, added }) => ({
        source: source ?? other.source,
        earlier: [...other.earlier, ...earlier, other.source],
        added: added ?? other.added,
      }));
    }
  }

  /** For Python, if it has not been sent them as they now are. */
  news() {
    if (this.#sent) return {};
    this.#sent = true;
    return { drafts: [...this.#drafts.values()].filter((one) => one.source !== null || one.earlier.length) };
  }

  resend() {
    this.#sent = false;
  }

  #change(place, changes) {
    this.#read(nameOf(place));
    const draft = { ...this.at(place), ...changes(this.at(place)) };
    this.#write({ ...draft, earlier: draft.earlier.filter((text) => text !== draft.source) });
    this.#announce();
  }

  /** Says whether another tab has changed it. */
  #read(name) {
    const text = own.recall(name);
    const draft = text !== this.#seen.get(name) && parsed(text);
    if (!draft) return false;
    this.#seen.set(name, text);
    this.#drafts.set(name, draft);
    this.#sent = false;
    return true;
  }

  #write(draft) {
    const kept = (text, at, all) => text?.trim() && all.lastIndexOf(text) === at;
    const [name, tidy] = [nameOf(draft), { ...draft, earlier: draft.earlier.filter(kept) }];
    const text = JSON.stringify(tidy);
    this.#drafts.set(name, tidy);
    this.#sent = false;
    if (own.remember(name, text)) this.#seen.set(name, text);
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
