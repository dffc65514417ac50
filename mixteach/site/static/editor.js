// An editor for a cell. CodeMirror comes from look.py, as a script of its own.

const CLEARANCE = 72; // pixels under the caret, for the button that updates the page

// Someone who is only tabbing down the page must not be caught in each editor.
let tabbing = false;
addEventListener("keydown", ({ key }) => (tabbing = key === "Tab"), { capture: true });
addEventListener("pointerdown", () => (tabbing = false), { capture: true });

/** Fills `place`, which must be on the page. `typed` is not called for `value = …`. */
export function editor(place, value, { prose, typed, run }) {
  const { CodeMirror } = globalThis;
  let passing = false; // Tab leaves
  const indent = () => mirror.execCommand(mirror.somethingSelected() ? "indentMore" : "insertSoftTab");
  function rubOut() {
    const { line, ch } = mirror.getCursor();
    const inIndent = ch > 0 && !mirror.somethingSelected() && /^ +$/.test(mirror.getLine(line).slice(0, ch));
    if (!inIndent) return CodeMirror.Pass;
    mirror.replaceRange("", { line, ch: ch - (ch % 4 || 4) }, { line, ch }, "+delete");
  }

  place.replaceChildren();
  const mirror = CodeMirror(place, {
    value,
    mode: prose ? null : "python",
    theme: "course",
    indentUnit: 4,
    lineWrapping: true,
    matchBrackets: !prose,
    viewportMargin: Infinity, // every line is on the page, to be found and printed
    scrollbarStyle: "null",
    dragDrop: false,
    ...(prose && { inputStyle: "contenteditable", spellcheck: true, autocapitalize: true }),
    screenReaderLabel: prose ? "Your text" : "Python code. Shift and Enter runs it. Escape, then Tab, leaves it",
    extraKeys: {
      Tab: indent,
      "Shift-Tab": "indentLess",
      Backspace: rubOut,
      "Ctrl-/": "toggleComment",
      "Cmd-/": "toggleComment",
      ...(!prose && { "Shift-Enter": run, "Ctrl-Enter": run, "Cmd-Enter": run }),
    },
  });
  mirror.on("focus", () => (passing = tabbing));
  mirror.on("mousedown", () => (passing = false));
  mirror.on("keydown", (_, event) => {
    if (event.key === "Tab") event.codemirrorIgnore = passing || prose;
    else if (event.key !== "Shift") passing = event.key === "Escape";
  });
  mirror.on("changes", (_, changes) => {
    if (changes.every(({ origin }) => origin === "setValue")) return;
    typed();
    const covered = mirror.cursorCoords(null, "window").bottom + CLEARANCE - innerHeight;
    if (covered > 0) scrollBy(0, covered);
  });
  // It measures its text, which it cannot do while hidden, and which changes with the type.
  let width = place.offsetWidth;
  new ResizeObserver(() => {
    if (place.offsetWidth && place.offsetWidth !== width) requestAnimationFrame(() => mirror.refresh());
    width = place.offsetWidth;
  }).observe(place);

  return {
    get value() {
      return mirror.getValue();
    },
    /** Undo brings back what was there. */
    set value(text) {
      if (text !== mirror.getValue()) mirror.setValue(text);
    },
    focus: () => mirror.focus(),
  };
}
