// The browser's storage, which may be blocked or full. The page says so when it is.

function attempt(work) {
  try {
    return work(localStorage);
  } catch {
    document.getElementById("unsaved").hidden = false;
    return null;
  }
}

/** The part of the storage whose keys start with one prefix. */
export class Shelf {
  #prefix;

  constructor(prefix) {
    this.#prefix = prefix;
  }

  recall(name) {
    return attempt((storage) => storage.getItem(this.#prefix + name));
  }

  /** Says whether that worked. */
  remember(name, text) {
    return attempt((storage) => storage.setItem(this.#prefix + name, text)) !== null;
  }

  forget(name) {
    attempt((storage) => storage.removeItem(this.#prefix + name));
  }

  /** Every name that starts so. */
  names(start) {
    const keys = (attempt(Object.keys) ?? []).filter((key) => key.startsWith(this.#prefix + start));
    return keys.map((key) => key.slice(this.#prefix.length));
  }

  /** Call `hear()` when another tab may have stored something under a name that starts so. */
  watch(start, hear) {
    addEventListener("storage", ({ key }) => key?.startsWith(this.#prefix + start) && hear());
    // A page that comes back by the Back button heard nothing while it was away.
    addEventListener("pageshow", ({ persisted }) => persisted && hear());
  }
}

/** What all courses on this host share: preferences, and all that release 0.2 stored. */
export const shared = new Shelf("mixteach ");
/** A course is known by its folder on the host. An address has no space in it. */
export const shelfOf = (folder) => new Shelf(`mixteach ${folder} `);
export const FOLDER = new URL(".", location).pathname;
export const own = shelfOf(FOLDER);

// Find out before the reader has done any work.
export const usable = shared.remember("probe", "?");
shared.forget("probe");

/** What stored JSON holds, or null if there is none or it is damaged. */
export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
