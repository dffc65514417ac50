// Runs rehearsal.py in Pyodide, from the files in the working folder. See bytecode.py.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

// Node.js would print the line that threw, and that line is the whole of Pyodide.
process.on("uncaughtException", (error) => {
  console.error(String(error));
  process.exit(1);
});

// Read as text, since Node.js takes a .js file with no package.json for CommonJS.
const script = readFileSync(new URL("static/interpreter.js", import.meta.url), "base64");
const { startInterpreter } = await import(`data:text/javascript;base64,${script}`);

const { manifest, modules } = JSON.parse(readFileSync(0, "utf8"));
const { loadPyodide } = createRequire(import.meta.url)(resolve(manifest.home, "pyodide.js"));
const pyodide = await startInterpreter(loadPyodide, manifest, {
  locate: (address) => resolve(address),
  read: (address) => new Uint8Array(readFileSync(address)),
  forget() {},
});
// Before any import: the rehearsal itself needs NumPy.
pyodide.runPython("import sys; sys.dont_write_bytecode = False");
const made = pyodide.pyimport("mixteach.site.rehearsal").rehearse(pyodide.toPy(modules));
writeFileSync("made.zip", made.toJs());
