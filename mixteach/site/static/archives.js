// The worker's store of Python's files: fetched once, checked, and kept for the next visit.

const ZIP = "PK\x03\x04";
const OPENINGS = { zip: ZIP, whl: ZIP, wasm: "\0asm", ttf: "\0\x01\0\0" };
const ZIP_CLOSING = "PK\x05\x06"; // starts the last 22 bytes, unless the file was cut short

const bytesOf = (blob) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));

/** A host may answer 200 with anything: a learning platform sends its login page. */
function isSound(url, blob) {
  const at = (start) => String.fromCharCode(...bytesOf(blob.slice(start).slice(0, 4)));
  const opening = OPENINGS[url.split(".").at(-1)];
  return at(0) === opening && (opening !== ZIP || at(-22) === ZIP_CLOSING);
}

function refusal(url, status) {
  const name = url.split("/").at(-1);
  if (status === 404) {
    return `The server no longer has ${name} (status 404). If the site has been updated since this page was opened, reload the page.`;
  }
  const sent = status === 200 ? "something else" : `status ${status}`;
  return `The server sent ${sent} in place of ${name}. If it has signed you out, sign in and try again.`;
}

export class Archives {
  #held = new Map();
  #coming = new Map();
  #cache;

  /** `root` is the site's address, and `addresses` are all the files that it has. */
  constructor(root, addresses) {
    this.locate = (address) => new URL(address, root).href;
    this.#cache = this.#open(`mixteach ${root}`, new Set(addresses.map(this.locate)));
  }

  async #open(name, wanted) {
    try {
      const cache = await caches.open(name);
      for (const { url } of await cache.keys()) {
        const blob = wanted.has(url) && (await (await cache.match(url)).blob());
        if (blob && isSound(url, blob)) this.#held.set(url, blob);
        else await cache.delete(url);
      }
      return cache;
    } catch {
      return null; // storage is blocked, or the page is on plain HTTP: the HTTP cache serves
    }
  }

  /** `reply` is a status and a body. Gives whether it was worth keeping. */
  #keep(url, { status, blob }) {
    if (status !== 200 || !isSound(url, blob)) return false;
    this.#held.set(url, blob);
    this.#cache.then((cache) => cache?.put(url, new Response(blob))).catch(() => {}); // if full
    return true;
  }

  /** Drop a file that proved to be damaged within. */
  forget(address) {
    const url = this.locate(address);
    this.#held.delete(url);
    this.#cache.then((cache) => cache?.delete(url));
    fetch(url, { cache: "reload" }).catch(() => {}); // the HTTP cache holds it too
  }

  /** Fetch ahead of need. */
  prefetch(address) {
    const url = this.locate(address);
    if (!this.#coming.has(url)) {
      this.#coming.set(url, this.#fetch(url).finally(() => this.#coming.delete(url)));
    }
    return this.#coming.get(url);
  }

  async #fetch(url) {
    await this.#cache;
    if (this.#held.has(url)) return;
    let reply;
    for (const cache of ["force-cache", "reload"]) {
      const response = await fetch(url, { cache });
      reply = { status: response.status, blob: await response.blob() };
      if (this.#keep(url, reply)) return;
    }
    throw new Error(refusal(url, reply.status));
  }

  /** What `fetch` would give, if that has been fetched already. */
  response(url) {
    const type = url.endsWith(".wasm") ? "application/wasm" : "application/zip";
    const blob = this.#held.get(url);
    return blob && new Response(blob, { headers: { "Content-Type": type } });
  }

  /** The bytes, at once: Python is waiting in the middle of an import. */
  read(address) {
    const url = this.locate(address);
    if (!this.#held.has(url) && !this.#keep(url, fetchAtOnce(url))) {
      const reply = fetchAtOnce(`${url}?${Date.now()}`); // past the HTTP cache
      if (!this.#keep(url, reply)) throw new Error(refusal(url, reply.status));
    }
    return bytesOf(this.#held.get(url));
  }
}

function fetchAtOnce(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "blob";
  try {
    request.send();
  } catch {
    throw new Error("The server is out of reach. Check the network, or sign in, and try again.");
  }
  return { status: request.status, blob: request.response };
}
