// Starts Pyodide, and installs each package at the moment that Python first imports it.

// Pyodide's own loader is asynchronous, which an import statement cannot wait for. It also
// compiles every extension module at once, where a lesson uses a few.
const FINDER = `
import importlib, importlib.machinery, sys

class Finder:
    def find_spec(self, name, path=None, target=None):
        if name in offered:
            if trouble := install(name):
                raise OSError(trouble)  # an ImportError would be taken for "not installed"
            importlib.invalidate_caches()
            # Its package may lie elsewhere, in the standard library's zip.
            folder = "/".join([home, *name.split(".")[:-1]])
            return importlib.machinery.PathFinder.find_spec(name, [folder])

sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder) + 1, Finder())
`;
const SITE_PACKAGES = "/lib/python3.12/site-packages";
const INPUT_OUTPUT_ERROR = 29; // Emscripten's EIO

/**
 * `read(address, name)` gives a file's bytes at once, `locate(address)` gives its full
 * address, and `forget(address)` drops a damaged copy. packages.py describes the manifest.
 */
export async function startInterpreter(loadPyodide, manifest, { locate, read, forget }) {
  const pyodide = await loadPyodide({
    indexURL: locate(manifest.home),
    stdLibURL: locate(manifest.stdlib),
    env: { HOME: "/home/pyodide", MPLBACKEND: "agg" },
  });
  const { FS } = pyodide;
  const unpacked = new Set();
  const archivesOf = new Map(Object.entries(manifest.packages));
  for (const [address, modules] of Object.entries(manifest.later)) {
    for (const name of modules) archivesOf.set(name, [address]);
  }

  // An extension module finds a shared library only if it is open under its bare name.
  function link(library) {
    const readFile = () => FS.readFile(`${SITE_PACKAGES}/${library}`);
    const fs = { findObject: () => true, readFile };
    pyodide._module.loadDynamicLibrary(library, { global: true, nodelete: true, fs });
  }

  // matplotlib must find each of its fonts in place, so an empty file fills as it is opened.
  function promiseFont(path, address) {
    FS.writeFile(path, "");
    const { node } = FS.lookupPath(path);
    const usual = node.stream_ops;
    function open() {
      // Python lets go of its lock to open a file. WebKit may free Python's objects while
      // it waits for a fetch, and Pyodide ends if that is done without the lock.
      const lock = pyodide._module._PyGILState_Ensure();
      try {
        const bytes = read(address, "fonts");
        node.stream_ops = usual;
        FS.writeFile(path, bytes);
      } catch {
        throw new FS.ErrnoError(INPUT_OUTPUT_ERROR); // any other error would end Python
      } finally {
        pyodide._module._PyGILState_Release(lock);
      }
    }
    node.stream_ops = { ...usual, open };
  }

  function unpack(address, name) {
    if (unpacked.has(address)) return;
    const bytes = read(address, name);
    try {
      pyodide.unpackArchive(bytes, "zip", { extractDir: SITE_PACKAGES });
      unpacked.add(address);
    } catch {
      forget(address);
      throw new Error(`${name} arrived damaged. Try again.`);
    }
  }

  /** Gives what went wrong, if anything did. */
  function install(name) {
    try {
      for (const address of archivesOf.get(name)) unpack(address, name);
    } catch (error) {
      return error.message;
    }
    if (name === "scipy") link("libopenblas.so");
    if (name === "matplotlib") {
      for (const [path, address] of Object.entries(manifest.fonts)) {
        promiseFont(`${SITE_PACKAGES}/${path}`, address);
      }
    }
  }

  const globals = pyodide.toPy({ install, offered: archivesOf, home: SITE_PACKAGES }, { depth: 1 });
  pyodide.runPython(FINDER, { globals });
  return pyodide;
}
