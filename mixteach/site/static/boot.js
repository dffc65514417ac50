// Fetches Python and starts it, inside the worker.

import { Archives } from "./archives.js";
import { startInterpreter } from "./interpreter.js";

// Pyodide skips a helper that crashes iOS only if the platform says "iPad", and iPadOS says
// "MacIntel". A worker cannot tell an iPad from a Mac, so Safari skips it on both.
function avoidIPadCrash() {
  if (navigator.platform === "MacIntel" && !/Chrome\/|Firefox\//.test(navigator.userAgent)) {
    Object.defineProperty(navigator, "platform", { value: "iPad" });
  }
}

/**
 * Gives `pyodide` once the packages named `first` have arrived, `fetched`, a promise that
 * those named `soon` have, and `fetchSoon(names)` for more. `tell` hears how far it has got.
 */
export async function boot({ root, manifest, first, soon }, tell) {
  const core = [`${manifest.home}pyodide.asm.wasm`, manifest.stdlib];
  const archives = new Archives(root, [
    ...core,
    ...Object.values(manifest.packages).flat(),
    ...Object.keys(manifest.later),
    ...Object.values(manifest.fonts),
  ]);
  const addresses = (names) => names.flatMap((name) => manifest.packages[name]);
  const steps = core.length + addresses(first).length + 3;
  let taken = 0;
  const step = () => tell({ kind: "starting", share: ++taken / steps });
  const fetchAll = (some) => Promise.all(some.map((one) => archives.prefetch(one).then(step)));
  // One that fails is tried again when it is imported.
  const fetchSoon = (names) =>
    Promise.allSettled(addresses(names).map((one) => archives.prefetch(one)));

  // Pyodide fetches its core itself. Ours are checked and kept, and carry the header that
  // WebAssembly insists on, which a learning platform's file area may not send.
  const download = fetch;
  self.fetch = async (url, options) => archives.response(String(url)) ?? download(url, options);
  // If this fails, Pyodide only logs it, and waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  const broken = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(reject);
  });

  // On a slow line each waits its turn, so that Python starts while its packages arrive.
  const interpreter = Promise.all([
    fetchAll(core),
    import(archives.locate(`${manifest.home}pyodide.js`)),
    import(archives.locate(`${manifest.home}pyodide.asm.js`)),
  ]);
  const needed = interpreter.then(() => fetchAll(addresses(first)));
  const fetched = needed.then(() => fetchSoon(soon), () => {});
  await interpreter;
  avoidIPadCrash();
  const starting = startInterpreter(globalThis.loadPyodide, manifest, {
    locate: archives.locate,
    read(address, name) {
      tell({ kind: "loading", name });
      return archives.read(address);
    },
    forget: (address) => archives.forget(address),
  });
  const pyodide = await Promise.race([starting, broken]).catch((error) => {
    for (const address of core) archives.forget(address);
    throw error;
  });
  step();
  await needed;
  step();
  return { pyodide, fetched, fetchSoon };
}
