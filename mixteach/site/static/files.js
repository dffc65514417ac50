// The reader's own data files, for code cells to open by name. They stay in this tab.

import { fileButton } from "../../display/inbox.js";

export class Files {
  #python;
  #files = new Map();

  /** `largest` is in bytes, and `changed()` is called when a file has been added. */
  constructor(python, place, largest, changed) {
    this.#python = python;
    const note = place.querySelector("[role=status]");

    const add = async (file) => {
      if (file.size > largest) return `${file.name} is too large, at over ${largest / 1e6} MB.`;
      const content = await file.arrayBuffer().catch(() => null);
      if (!content) return `${file.name} could not be read.`;
      this.#files.set(file.name, new Uint8Array(content));
      if (place.isConnected) this.#send(file.name);
      changed();
    };

    const take = async (chosen) => {
      const refusals = (await Promise.all(chosen.map(add))).filter(Boolean);
      const names = [...this.#files.keys()].map((name) => JSON.stringify(name)).join(", ");
      const held = names && `Cells can open ${names} until you leave or reload this page.`;
      note.textContent = [...refusals, held].join(" ");
    };

    place.prepend(fileButton("Add a data file", take, { multiple: true }));
    place.hidden = false;
  }

  /** Python has none of them when it has just started, or has been in another lesson. */
  enter(signal) {
    const sendAll = () => {
      for (const name of this.#files.keys()) this.#send(name);
    };
    this.#python.on("state", ({ state }) => state === "starting" && sendAll(), signal);
    sendAll();
  }

  // Ahead of any cell that is waiting to run.
  #send(name) {
    this.#python.request({ kind: "file", name, bytes: this.#files.get(name) }, { urgency: () => 2e12 });
  }
}
