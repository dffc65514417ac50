// The Present view: the same page, showing one screen's blocks at a time.

const byId = (id) => document.getElementById(id);
const root = document.documentElement;
const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };

/** For the lesson that is on the page, until `signal` says that it has left. */
export function offerPresenting(count, signal) {
  byId("present").hidden = count < 2;
  if (count < 2) return;
  const main = document.querySelector("main");
  const listen = (target, type, hear, more) => target.addEventListener(type, hear, { signal, ...more });
  let current = 0; // none: the page is being read
  let opened = [];

  // A picture widens to fill its screen only after that screen is shown.
  const growth = new ResizeObserver(() => requestAnimationFrame(fitPicture));

  function show(number) {
    const last = main.querySelector(".on-screen:not(h2)");
    current = number;
    for (const reveal of opened) reveal.open = false;
    root.classList.toggle("presenting", current > 0);
    document.querySelector(".stage").hidden = !current;
    for (const block of main.children) {
      const screens = block.dataset.screens?.split(" ") ?? [];
      block.classList.toggle("on-screen", screens.includes(String(current)));
    }
    opened = [...main.querySelectorAll("details.on-screen:not([open])")];
    for (const reveal of opened) reveal.open = true;
    byId("screen").textContent = `${current} / ${count}`;
    byId("back").disabled = current === 1;
    byId("forward").disabled = current === count;
    fit();
    if (!current) last?.scrollIntoView({ block: "center" });
  }

  /** The largest type at which the screen does not scroll, down to what a room can read. */
  function fit() {
    main.style.fontSize = "";
    main.style.removeProperty("--mixteach-picture-height");
    if (!current) return;
    if (main.querySelector(".explore.on-screen")) return fitPicture();
    // No size would make a whole report fit, so it scrolls under its question.
    for (const outputs of main.querySelectorAll(".on-screen .outputs")) {
      outputs.classList.remove("long");
      outputs.classList.toggle("long", outputs.offsetHeight > 3 * main.clientHeight);
    }
    const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || tooWide(box);
    const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;
    const wide = [...main.querySelectorAll(".on-screen :is(.source, .output), .on-screen")];
    let size = Number.parseFloat(getComputedStyle(main).fontSize);
    while (size > 16 && (overflows(main) || wide.some(tooWide))) {
      size *= 0.95;
      main.style.fontSize = `${size}px`;
    }
  }

  /** The picture has what height is left. It only shrinks, or it would jump under a slider. */
  function fitPicture() {
    const place = main.querySelector(".explore.on-screen");
    const picture = place?.querySelector(".mixteach-picture");
    if (picture) growth.observe(picture);
    const excess = picture ? place.querySelector(".mixteach").offsetHeight - place.offsetHeight : 0;
    if (excess <= 0) return;
    const height = Math.max(picture.offsetHeight - excess, innerHeight / 3);
    main.style.setProperty("--mixteach-picture-height", `${height}px`);
  }

  function go(number) {
    history.replaceState(null, "", number ? `#present=${number}` : location.pathname + location.search);
    if (!number && document.fullscreenElement) document.exitFullscreen();
    show(number);
  }
  const within = (number) => Math.min(Math.max(number, 1), count);
  const turn = (step) => go(within(current + step));

  function follow() {
    const asked = new URLSearchParams(location.hash.slice(1)).get("present");
    if (asked !== null) show(within(Number.parseInt(asked, 10) || 1));
    else if (current) show(0);
  }

  listen(window, "keydown", (event) => {
    const { key, target } = event;
    if (!current || event.ctrlKey || event.altKey || event.metaKey) return;
    const inControl = target.closest("input:not([readonly]), select, textarea, [contenteditable]");
    // A clicker sends the Page keys, so those turn the screen even from a slider.
    if (inControl && !key.startsWith("Page")) {
      if (key === "Escape") target.blur();
      return;
    }
    if (key === " " && target.closest("button, summary")) return;
    if (key in STEPS) turn(STEPS[key]);
    else if (key === "Home" || key === "End") go(key === "Home" ? 1 : count);
    else if (key === "Escape") go(0);
    else return;
    event.preventDefault();
  });
  // After a drag or a click, keys should turn the screen and not work that control again.
  listen(main, "pointerup", () => {
    const clicked = "button, summary, [type=range], [type=radio], [type=checkbox]";
    if (current) setTimeout(() => document.activeElement.closest(clicked)?.blur());
  });
  listen(window, "hashchange", follow);
  listen(window, "resize", fit);
  listen(main, "load", () => requestAnimationFrame(fitPicture), { capture: true });
  listen(document.fonts, "loadingdone", fit);
  signal.addEventListener("abort", () => {
    growth.disconnect();
    if (current) show(0);
  });
  byId("present").onclick = () => go(1);
  byId("back").onclick = () => turn(-1);
  byId("forward").onclick = () => turn(1);
  byId("leave").onclick = () => go(0);
  byId("full").hidden = !document.fullscreenEnabled;
  byId("full").onclick = () => {
    byId("full").blur();
    if (document.fullscreenElement) document.exitFullscreen();
    else root.requestFullscreen();
  };
  follow();
}
