// The native controls that controls.py describes. Each has an `element`, and can:
//   show(setting)    display a setting
//   text(setting)    put it into words, for a link
//   enter(text)      take such words, as if from the reader
// It reports to `tell.moved(setting)`, or to `tell.typed(text)` if Python must read it.

import { make, uniqueId } from "../display/dom.js";

const SLOP = 8; // pixels that a finger may wander before it has a direction

/** Calls `moved(number)` as the reader moves `range`, but not as they scroll from it. */
function heedAllButScrolling(range, moved) {
  let touch = null;
  const listen = (type, hear) => range.addEventListener(type, hear, { passive: true });
  const release = () => {
    const { wanted } = touch ?? {};
    touch = null;
    if (wanted !== undefined) moved(wanted);
  };
  listen("touchstart", ({ changedTouches: [{ screenX, screenY }] }) => {
    touch = { screenX, screenY, before: range.value };
  });
  listen("touchmove", ({ changedTouches: [{ screenX, screenY }] }) => {
    if (!touch || touch.scrolls) return;
    const [across, down] = [screenX - touch.screenX, screenY - touch.screenY].map(Math.abs);
    if (down > SLOP && down >= across) touch.scrolls = true;
    else if (across > SLOP) release();
  });
  listen("touchend", () => {
    if (touch?.scrolls) touch = null;
    release();
  });
  listen("touchcancel", () => {
    touch = null;
  });
  range.oninput = () => {
    if (!touch) return moved(range.valueAsNumber);
    touch.wanted = range.valueAsNumber;
    range.value = touch.before;
  };
}

function slider({ label, decimals, new_row }, tell) {
  const range = make("input", { type: "range", id: uniqueId() });
  const box = make("input", {
    type: "text",
    autocomplete: "off",
    spellcheck: false,
    enterKeyHint: "done",
    "aria-label": `${label}, typed`,
  });
  let committed = "";

  function put(words) {
    const selected = box === document.activeElement;
    box.value = committed = words;
    if (selected) box.select();
  }

  function commit() {
    if (box.value === committed) return;
    if (!box.value.trim()) return put(committed);
    committed = box.value;
    tell.typed(committed);
  }

  heedAllButScrolling(range, tell.moved);
  range.onpointerenter = range.onfocus = range.onpointerdown = range.onkeydown = () =>
    void tell.reached();
  // What is typed replaces the number. A click would otherwise leave a caret inside it.
  box.onfocus = () => box.select();
  box.onmousedown = (event) => {
    if (box.value !== committed) return; // it is being edited
    event.preventDefault();
    box.focus();
    box.select();
  };
  box.onblur = commit;
  box.onkeydown = (event) => {
    if (event.key === "Enter") {
      commit();
      box.select();
    } else if (event.key === "Escape" && box.value !== committed) {
      event.preventDefault();
      put(committed);
    }
  };

  const text = (number) =>
    Number(number.toFixed(decimals)) === number ? number.toFixed(decimals) : String(number);
  const className = `mixteach-control${new_row ? " mixteach-new-row" : ""}`;
  const name = make("label", { htmlFor: range.id }, label);
  const element = make("div", { className }, name, range, box);
  return {
    element,
    text,
    stretch: ({ low, high, step }) => Object.assign(range, { min: low, max: high, step }),
    show(number) {
      const lengths = [range.min, range.max, number].map((one) => text(Number(one)).length);
      element.style.setProperty("--digits", Math.max(...lengths));
      range.value = number;
      range.setAttribute("aria-valuetext", text(number));
      const beingTyped = box === document.activeElement && box.value !== committed;
      if (beingTyped) committed = text(number);
      else put(text(number));
    },
    enter(words) {
      box.value = words;
      commit();
    },
  };
}

function choice({ label, options }, tell) {
  const list = make("select", { id: uniqueId() }, ...options.map((one) => new Option(one)));
  list.onchange = () => tell.moved(list.selectedIndex);
  const name = make("label", { htmlFor: list.id }, label);
  return {
    element: make("div", { className: "mixteach-control" }, name, list),
    text: (index) => options[index],
    show(index) {
      list.selectedIndex = index;
    },
    enter(words) {
      if (options.includes(words)) tell.moved(options.indexOf(words));
    },
  };
}

function tickBox({ label }, tell) {
  const box = make("input", { type: "checkbox", onchange: () => tell.moved(box.checked) });
  return {
    element: make("label", { className: "mixteach-switch" }, box, label),
    text: String,
    show(ticked) {
      box.checked = ticked;
    },
    enter: (words) => tell.moved(words === "true"),
  };
}

export function makeControl(description, tell) {
  return { slider, choice, switch: tickBox }[description.kind](description, tell);
}
