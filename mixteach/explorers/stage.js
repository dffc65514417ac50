// Where frames are shown: the picture, the grips that drag it, and its words.

import { make } from "../display/dom.js";

const MOST_DECODED = 8; // a decoded picture takes a hundred times the room of its PNG
const FADE_AFTER_MS = 300; // a frame that is about to come should cause no flicker
const SETTLE_MS = 150; // laying a figure out is too slow to follow a window's edge

/** `tell.dragged({ grip, x, y })` is in a frame's pixels. `tell.changed()` is of `view`. */
export function makeStage(widest, tell, closed) {
  const picture = make("div", { className: "mixteach-picture" }, make("img", { alt: "" }));
  const words = make("div", { className: "mixteach-words", role: "status" });
  const element = make("div", { className: "mixteach-stage" }, picture, words);
  const grips = [];
  const stage = { element, view: null, frame: null, prepare, show, markStale };
  const images = new Map(); // by frame, the last used last
  let [painted, loading] = [null, null];
  let held = null;
  let fading;

  function imageOf(frame) {
    const image = images.get(frame) ?? make("img", { alt: frame.alt, decoding: "sync" });
    if (!image.src && frame.png.length) {
      image.src = URL.createObjectURL(new Blob([frame.png], { type: "image/png" }));
    }
    images.delete(frame);
    images.set(frame, image);
    for (const [oldest, { src }] of images) {
      if (images.size <= MOST_DECODED) break;
      if ([painted, loading].includes(oldest)) continue;
      URL.revokeObjectURL(src);
      images.delete(oldest);
    }
    return image;
  }

  /** Decode a frame that may be shown next. */
  function prepare(frame) {
    const isNew = !images.has(frame);
    const image = imageOf(frame);
    if (isNew) image.decode().catch(() => {}); // it has no picture, or has been dropped
  }

  function show(frame) {
    stage.frame = frame;
    if (!loading) catchUp();
  }

  // The words wait for the picture, so that both change in one paint. One picture loads at
  // a time, so a slow device skips frames instead of falling behind.
  function catchUp() {
    const { frame } = stage;
    if (frame === painted) return;
    const image = imageOf(frame);
    const swap = () => {
      [painted, loading] = [frame, null];
      picture.firstChild.replaceWith(image);
      describe(frame);
      catchUp();
    };
    if (image.complete || !painted) return swap();
    loading = frame;
    image.onload = image.onerror = swap;
  }

  function describe(frame) {
    const { png, width, height, dark } = frame;
    picture.style.setProperty("--width", width);
    picture.style.setProperty("--height", height);
    picture.classList.toggle("mixteach-drawn-light", !dark);
    element.classList.toggle("mixteach-no-picture", !png.length);
    words.innerHTML = frame.words;
    // A table that is wider than the column scrolls, so the keyboard must reach it.
    if (words.querySelector("table")) words.tabIndex = 0;
    while (grips.length < frame.grips.length) grips.push(makeGrip());
    for (const [index, grip] of grips.entries()) {
      const place = frame.grips[index];
      grip.hidden = !place;
      if (!place) continue;
      grip.dataset.along = place.along;
      grip.style.left = `${(100 * place.x) / width}%`;
      grip.style.top = `${(100 * place.y) / height}%`;
    }
  }

  function markStale(stale) {
    if (words.getAttribute("aria-busy") === String(stale)) return;
    words.setAttribute("aria-busy", stale);
    clearTimeout(fading);
    if (stale) fading = setTimeout(() => element.classList.add("mixteach-stale"), FADE_AFTER_MS);
    else element.classList.toggle("mixteach-stale", false);
  }

  function pointed({ clientX, clientY }) {
    const { left, top, width } = picture.getBoundingClientRect();
    const scale = stage.frame.width / width;
    return { x: (clientX - left) * scale, y: (clientY - top) * scale };
  }

  // The sliders serve the keyboard and screen readers, so a grip is for pointers alone.
  function makeGrip() {
    const onpointerdown = (event) => {
      if (event.button) return;
      event.preventDefault();
      if (element.parentNode.contains(document.activeElement)) document.activeElement.blur();
      const { x, y } = pointed(event);
      const gaps = stage.frame.grips.map((at) => Math.hypot(at.x - x, at.y - y));
      const grip = gaps.indexOf(Math.min(...gaps)); // grips may overlap
      const centre = stage.frame.grips[grip];
      held = { grip, pointer: event.pointerId, right: centre.x - x, down: centre.y - y };
      picture.setPointerCapture(event.pointerId);
    };
    const look = { className: "mixteach-grip", title: "Drag me", "aria-hidden": true };
    return picture.appendChild(make("div", { ...look, onpointerdown }));
  }

  picture.onpointermove = (event) => {
    if (event.pointerId !== held?.pointer) return;
    const { x, y } = pointed(event);
    tell.dragged({ grip: held.grip, x: x + held.right, y: y + held.down });
  };
  picture.onlostpointercapture = (event) => {
    if (event.target === picture) held = null;
  };

  function measure() {
    const width = element.clientWidth;
    if (!width) return; // hidden, or scrolled out of a notebook
    const scale = Math.max(1, width / widest);
    const [red] = getComputedStyle(element).color.match(/\d+/);
    const ratio = Math.round(100 * devicePixelRatio * scale) / 100;
    const view = { width, ratio, dark: Number(red) > 127 };
    if (JSON.stringify(view) === JSON.stringify(stage.view)) return;
    stage.view = view;
    picture.style.setProperty("--scale", scale);
    element.classList.toggle("mixteach-dark", view.dark);
    tell.changed();
  }

  let settling;
  function measureSoon() {
    clearTimeout(settling);
    settling = setTimeout(measure, stage.view ? SETTLE_MS : 0);
  }
  const resizes = new ResizeObserver(measureSoon);
  resizes.observe(element);
  // A page follows the system's theme, or marks its own on one of its outermost elements.
  const themes = new MutationObserver(measureSoon);
  for (const outer of [document.documentElement, document.body]) themes.observe(outer, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", measureSoon, { signal: closed });
  function watchScreen() {
    const screen = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    const changed = () => {
      measure();
      watchScreen();
    };
    screen.addEventListener("change", changed, { once: true, signal: closed });
  }
  watchScreen();
  closed.addEventListener("abort", () => {
    resizes.disconnect();
    themes.disconnect();
    for (const { src } of images.values()) URL.revokeObjectURL(src);
  });
  return stage;
}
