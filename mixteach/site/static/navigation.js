// Follows links between lessons without loading a new document, which would end Python.

import { make } from "../../display/dom.js";

const PARTS = ["#contents", "main", "footer"]; // all that differs between pages
const MOST_KEPT = 3; // lessons that Back finds just as they were left

export const dataOf = (page) => JSON.parse(page.getElementById("lesson-data").textContent);
const partsOf = (page) => PARTS.map((part) => page.querySelector(part));
const editionOf = (page) => page.querySelector("script[type=module]")?.getAttribute("src");
const fetched = new Map();

/** A promise of the page at this path, as a document. */
export async function pageAt(path) {
  const text = (response) => (response.ok ? response.text() : Promise.reject(new Error(response.statusText)));
  if (!fetched.has(path)) fetched.set(path, fetch(path).then(text));
  if (fetched.size > MOST_KEPT) fetched.delete(fetched.keys().next().value);
  try {
    return new DOMParser().parseFromString(await fetched.get(path), "text/html");
  } catch (error) {
    fetched.delete(path);
    throw error;
  }
}

/** The link that was plainly clicked, if it leads to a page of this course. */
export function clickedLink(event) {
  const { button, ctrlKey, metaKey, shiftKey, altKey, defaultPrevented } = event;
  const plain = !(button || ctrlKey || metaKey || shiftKey || altKey || defaultPrevented);
  return plain ? linkAt(event.target) : null;
}

function linkAt(element) {
  const link = element.closest?.("a[href]:not([target], [download])");
  const pages = [...document.querySelectorAll("#contents > ol > li > a, .bar .name")];
  return link && pages.some(({ href }) => href === link.href.split("#")[0]) ? link : null;
}

/** Load these stylesheets, ahead of the page's own, which override them. */
export function loadStyles(addresses) {
  const present = [...document.querySelectorAll("link[rel=stylesheet]")].map(({ href }) => href);
  const load = (href) =>
    new Promise((done) => {
      const link = make("link", { rel: "stylesheet", href, onload: done, onerror: done });
      document.querySelector("link[href$='/book.css']").before(link);
    });
  return Promise.all(addresses.filter((href) => !present.includes(href)).map(load));
}

/** `enliven(data, anew)` gives a Lesson, for the parts that are on the page. */
export function navigate(enliven) {
  const root = document.documentElement;
  const first = dataOf(document);
  const kept = new Map(); // by path, the one on show last
  const scrolls = new Map(); // by address
  let [shown, leaving, latest] = [];

  function enter(path, visit, anew) {
    visit.lesson ??= enliven(visit.data, anew);
    [shown, leaving] = [path, new AbortController()];
    visit.lesson.enter(leaving.signal);
    kept.delete(path);
    kept.set(path, visit);
    for (const [old, { lesson }] of [...kept].slice(0, -MOST_KEPT)) {
      lesson.close();
      kept.delete(old);
    }
    const next = document.querySelector("footer [rel=next]");
    const nearing = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && fetchAhead(next));
    if (next) nearing.observe(next);
    leaving.signal.addEventListener("abort", () => nearing.disconnect());
  }

  function fetchAhead(link) {
    const wanted = link && ![kept, fetched].some((held) => held.has(link.pathname));
    if (wanted) pageAt(link.pathname).catch(() => {}); // following it will say why
  }

  /** Null if only loading it in full will do: the site is republished, or cannot be reached. */
  async function prepare(path) {
    const page = await pageAt(path).catch(() => null);
    if (!page || editionOf(page) !== editionOf(document) || page.querySelector("main script")) return null;
    const data = dataOf(page);
    if (JSON.stringify(data.manifest) !== JSON.stringify(first.manifest)) return null;
    const styles = [...page.querySelectorAll("link[rel=stylesheet]")];
    await loadStyles(styles.map((link) => new URL(link.getAttribute("href"), location).href));
    return { data, title: page.title, parts: partsOf(page) };
  }

  async function go(url, anew) {
    latest = url;
    root.classList.add("turning");
    const visit = kept.get(url.pathname) ?? (await prepare(url.pathname));
    if (latest !== url) return;
    root.classList.remove("turning");
    if (!visit) return anew ? location.assign(url) : location.reload();
    if (anew && url.href !== location.href) {
      history.replaceState({ top: scrollY }, ""); // this outlasts a reload
      history.pushState(null, "", url);
    }
    const top = anew ? undefined : (scrolls.get(url.href) ?? history.state?.top);
    const returning = Boolean(visit.lesson);
    if (url.pathname !== shown) {
      leaving.abort();
      const { scrollTop } = document.getElementById("contents");
      for (const [at, part] of partsOf(document).entries()) part.replaceWith(visit.parts[at]);
      document.getElementById("contents").scrollTop = scrollTop;
      document.title = visit.title;
      enter(url.pathname, visit, anew);
    }
    document.querySelector("main").focus({ preventScroll: true });
    const target = top === undefined && named(url);
    if (target) target.scrollIntoView();
    else scrollTo(0, top ?? 0);
    if (anew && returning) dispatchEvent(new HashChangeEvent("hashchange", { oldURL: url.href }));
    await visit.lesson.mounted;
    if (top && !returning) requestAnimationFrame(() => latest === url && scrollTo(0, top));
  }

  const [{ type } = {}] = performance.getEntriesByType("navigation");
  const anew = !["back_forward", "reload"].includes(type);
  enter(location.pathname, { data: first, title: document.title, parts: partsOf(document) }, anew);

  addEventListener("click", (event) => {
    const link = clickedLink(event);
    if (!link || (link.pathname === shown && link.hash)) return;
    event.preventDefault();
    go(new URL(link.href), true);
  });
  addEventListener("popstate", () => {
    latest = null;
    root.classList.remove("turning");
    if (location.pathname !== shown) go(new URL(location), false);
  });
  addEventListener("scroll", () => location.pathname === shown && scrolls.set(location.href, scrollY));
  addEventListener("pointerdown", ({ target }) => fetchAhead(linkAt(target)));
}

/** The element of this page that an address names. */
export function named({ hash }, page = document) {
  try {
    return page.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {
    return null; // it is not a well-formed address
  }
}
