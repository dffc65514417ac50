// The page's side of worker.js: starts Python, and gives it one request at a time.

import { pack, unpack } from "../../display/packet.js";

const LARGEST_HEAP = 200e6; // bytes. SciPy and the page may then bring the tab near 700 MB

/** Python's messages arrive as events named after their kind, and "state" for its own. */
export class Python extends EventTarget {
  state = "starting"; // then "ready" or "failed"
  #lesson;
  #records;
  #worker;
  #queue = [];
  #current = null;
  #fetched = false;
  #heap = 0;

  /** Each of `records` has `news()`, which go with every request, and `resend()`. */
  constructor(records) {
    super();
    this.#records = records;
  }

  on(kind, hear, signal) {
    this.addEventListener(kind, ({ detail }) => hear(detail), { signal });
  }

  get idle() {
    return this.state === "ready" && !this.#current && !this.#queue.length;
  }

  end() {
    this.#end("starting");
  }

  /** Start afresh. This is also the only way to stop Python, without special headers. */
  start() {
    this.end();
    const { manifest, first, soon } = this.#lesson;
    [this.#fetched, this.#heap] = [false, 0];
    for (const record of this.#records) record.resend();
    try {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    } catch (error) {
      return this.#end("failed", error.message);
    }
    this.#worker.onmessage = ({ data }) => this.#hear(unpack(data));
    this.#worker.onerror = ({ message }) => this.#end("failed", message ?? "");
    this.#worker.postMessage({ root: new URL(".", location).href, manifest, first, soon });
    this.#announce();
  }

  /** Turn to this lesson. The last one's variables go, once its `precious` requests are met. */
  open(lesson) {
    const waiting = this.#queue.splice(0);
    // A cell may never end, and only a new Python gives back the memory that one has taken.
    if (this.#current?.message.kind === "run" || this.#heap > LARGEST_HEAP) this.start();
    const anyPrecious = waiting.some(({ precious }) => precious);
    for (const one of waiting) {
      const kept = one.precious || (anyPrecious && one.message.kind === "open");
      if (kept) this.#queue.push({ ...one, urgency: () => Infinity });
      else one.resolve({ stopped: true });
    }
    this.#lesson = lesson;
    if (this.#worker) this.#announce();
    else if (lesson.cells.length) this.start();
  }

  #announce() {
    const { cells, soon } = this.#lesson;
    this.request({ kind: "open", cells, soon }, { urgency: () => Infinity });
  }

  /**
   * A promise of { error } or { stopped } or {}. The request that is most urgent when Python
   * falls idle goes next. One that `draws` lets others by until its packages have arrived.
   * `hear(message)` is given all that Python says while it works on this one.
   */
  request(message, { urgency, hear, draws = false, precious = false }) {
    if (this.state === "failed") return Promise.resolve({ stopped: true });
    return new Promise((resolve) => {
      this.#queue.push({ message, urgency, hear, draws, precious, resolve });
      this.#next();
    });
  }

  #next() {
    if (this.state !== "ready" || this.#current) return;
    const able = this.#queue.filter(({ draws }) => this.#fetched || !draws);
    if (!able.length) return;
    this.#current = able.reduce((best, one) => (one.urgency() > best.urgency() ? one : best));
    this.#queue.splice(this.#queue.indexOf(this.#current), 1);
    const news = this.#records.map((record) => record.news());
    this.#worker.postMessage(pack(Object.assign({}, this.#current.message, ...news)));
  }

  #hear(message) {
    if (message.kind === "failed") return this.#end("failed", message.reason);
    if (message.kind === "fetched") this.#fetched = true;
    if (message.kind === "ready") this.#become("ready");
    this.#current?.hear?.(message);
    if (message.kind === "done") {
      this.#heap = message.heap ?? this.#heap;
      this.#current.resolve(message);
      this.#current = null;
    }
    this.dispatchEvent(new CustomEvent(message.kind, { detail: message }));
    this.#next();
  }

  #end(state, reason) {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
    for (const one of [this.#current, ...this.#queue.splice(0)]) one?.resolve({ stopped: true });
    this.#current = null;
    this.#become(state, reason);
  }

  #become(state, reason) {
    this.state = state;
    this.dispatchEvent(new CustomEvent("state", { detail: { state, reason } }));
  }
}
