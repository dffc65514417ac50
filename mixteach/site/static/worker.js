// The Web Worker: starts Python, then carries messages between the page and worker.py.

import { pack } from "../../display/packet.js";
import { boot } from "./boot.js";

const tell = (message) => postMessage(pack(message));

function fail(error) {
  tell({ kind: "failed", reason: String(error?.message ?? error).trim().split("\n").at(-1) });
}
addEventListener("unhandledrejection", ({ reason }) => fail(reason));

async function start(settings) {
  const { pyodide, fetched, fetchSoon } = await boot(settings, tell);
  const post = (text, buffers) => postMessage({ text, buffers: buffers.toJs() });
  const python = pyodide.pyimport("mixteach.site.worker").Worker(post);
  self.onmessage = ({ data }) => {
    const { kind, soon } = JSON.parse(data.text);
    if (kind === "open") fetched.then(() => fetchSoon(soon));
    // WebKit ends a worker only while it is in JavaScript. Polling this buffer, which nobody
    // writes to, takes a cell's endless loop there.
    pyodide.setInterruptBuffer(kind === "run" ? new Int32Array(1) : undefined);
    const buffers = pyodide.toPy(data.buffers);
    try {
      python.hear(data.text, buffers);
      tell({ kind: "done", heap: pyodide._module.HEAP8.length });
    } catch (error) {
      if (error.pyodide_fatal_error) fail(error);
      else tell({ kind: "done", error: String(error.message).trim().split("\n").at(-1) });
    }
    buffers.destroy();
  };
  tell({ kind: "ready" });
  await fetched;
  tell({ kind: "fetched" });
}

self.onmessage = ({ data }) => start(data).catch(fail);
