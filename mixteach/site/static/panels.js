// Hosts the panels that Jupyter hosts, and carries their packets to Python and back.

import { mount } from "../../display/host.js";
import { loadStyles } from "./navigation.js";

const PACKAGE = new URL("../../", import.meta.url);
const NARROW = 600; // pixels, below which a wide picture's text is too small to read
const WAITING = "Python is starting, and will answer this.";
const FAILED = "Python could not load, so this is switched off.";
const ENDED = "Python was stopped. Run the cell again to bring this back.";

export class Panels {
  #python;
  #hosted = new Map();
  #shown = false;

  constructor(python) {
    this.#python = python;
  }

  /** They are on the page until `signal` says otherwise. */
  enter(signal) {
    this.#shown = true;
    this.#python.on("state", () => this.#reconnect(), signal);
    signal.addEventListener("abort", () => {
      // What was given before Python started joins its queue now, or it would never be saved.
      for (const hosted of this.#hosted.values()) if (isPrecious(hosted)) hosted.panel.connection("live");
      this.#shown = false;
      this.#reconnect();
    });
    this.#reconnect();
  }

  close() {
    for (const { panel } of this.#hosted.values()) panel.close();
  }

  receive({ kind, panel, packet }) {
    if (kind === "packet") this.#hosted.get(panel)?.panel.receive(packet);
  }

  /** Python has forgotten them all. It can make those of the published lesson again. */
  #reconnect() {
    for (const [name, hosted] of this.#hosted) {
      if (hosted.lasting) this.#connect(hosted);
      else {
        hosted.panel.connection("gone", ENDED);
        this.#hosted.delete(name);
      }
    }
  }

  /** Show a panel of the published lesson in place of its still. Gives what it offers. */
  async publish(name, place, { module, opening: wide, narrow, maker }, amendments) {
    const opening = (place.clientWidth < NARROW && narrow) || wide;
    const buffers = opening.buffers.map((text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0)));
    const text = JSON.stringify({ ...JSON.parse(opening.text), ...amendments });
    const hosted = await this.#mount(name, place, module, { text, buffers });
    Object.assign(hosted, { lasting: true, draws: maker === "explore" });
    place.classList.add("mounted");
    this.#connect(hosted);
    return hosted.panel.ready;
  }

  /** Show a panel that a reader's cell made. It lasts as long as its variables do. */
  async adopt(place, { panel: name, module, styles, opening }) {
    loadStyles(styles.map((path) => new URL(path, PACKAGE).href));
    const hosted = await this.#mount(name, place, module, opening);
    this.#connect(hosted);
    return () => {
      hosted.panel.close();
      if (this.#hosted.get(name) === hosted) this.#hosted.delete(name);
    };
  }

  async #mount(name, place, module, opening) {
    const { default: render } = await import(new URL(module, PACKAGE));
    const hosted = { place, touched: 0 };
    const send = async (packet) => {
      const { error } = await this.#python.request(
        { kind: "packet", panel: name, ...packet },
        {
          urgency: () => urgency(hosted),
          hear: (message) => this.receive(message),
          draws: hosted.draws,
          precious: isPrecious(hosted),
        },
      );
      if (error) hosted.panel.connection("gone", `${FAILED} Reload the page to try again. ${error}`);
    };
    hosted.panel = mount(place, render, { opening, send });
    for (const type of ["input", "submit", "click"]) {
      place.addEventListener(type, () => this.#touch(hosted), { capture: true });
    }
    this.#hosted.set(name, hosted);
    return hosted;
  }

  #touch(hosted) {
    hosted.touched = performance.now();
    if (this.#python.state === "starting" && hosted.lasting) this.#connect(hosted);
  }

  #connect({ panel, touched }) {
    const { state } = this.#python;
    if (!this.#shown) panel.connection("waiting");
    else if (state === "ready") panel.connection("live");
    else if (state === "failed") panel.connection("gone", FAILED);
    else panel.connection("waiting", touched ? WAITING : "");
  }
}

/** An answer that the reader has given is to be saved, even if they move on. */
const isPrecious = ({ lasting, draws, touched }) => lasting && !draws && touched > 0;

/** First the panel that the reader used last, then the nearest to the middle of the window. */
function urgency({ place, touched }) {
  if (touched) return touched;
  const { top, height } = place.getBoundingClientRect();
  return height ? -Math.abs(top + height / 2 - innerHeight / 2) : -1e9;
}
