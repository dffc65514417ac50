// Brings one lesson's part of the page to life. It can leave the page, and come back.

import { Sheet } from "./cells.js";
import { Files } from "./files.js";
import { offerLinks } from "./links.js";
import { offerNotebook } from "./notebook.js";
import { Panels } from "./panels.js";
import { offerPresenting } from "./present.js";

export class Lesson {
  #data;
  #tab;
  #panels;
  #sheet;
  #files;
  #closing = new AbortController();

  /** Its elements are on the page. `anew` is false if the reader has come by Back or Reload. */
  constructor(data, tab, anew) {
    const { python, work, standing } = tab;
    [this.#data, this.#tab, this.#panels] = [data, tab, new Panels(python)];
    this.#sheet = new Sheet(data, { python, panels: this.#panels, work });
    offerNotebook(document.getElementById("notebook"), this.#sheet, data);
    if (this.#sheet.editable.length) {
      const place = document.getElementById("your-files");
      this.#files = new Files(python, place, data.largestFile, () => this.#sheet.filesChanged());
    }
    const mounting = [...document.querySelectorAll(".panel")].map(async (place) => {
      const { cell } = place.dataset;
      const panel = data.panels[cell];
      const offered = await this.#panels.publish(cell, place, panel, standing.amendments(panel));
      const { signal } = this.#closing;
      if (place.matches(".explore:has(input, select)")) offerLinks(place, offered, { anew, signal });
    });
    /** A promise for when its panels have taken their places, and so their heights. */
    this.mounted = Promise.all(mounting);
  }

  /** It is the lesson on the page until `signal` says otherwise. */
  enter(signal) {
    const { python, standing } = this.#tab;
    python.open(this.#data);
    for (const part of [this.#files, this.#panels, this.#sheet]) part?.enter(signal);
    document.documentElement.classList.toggle("workbook", this.#data.workbook);
    document.getElementById("code-switch").hidden = !this.#files || this.#data.workbook;
    standing.showTicks();
    offerPresenting(this.#data.screens, signal);
  }

  /** It will not come back. */
  close() {
    this.#closing.abort();
    this.#panels.close();
  }
}
