// Shows a term's entry in the glossary beside the link to it.

import { make } from "../../display/dom.js";
import { clickedLink, named, pageAt } from "./navigation.js";

const isTerm = (link) => link?.hash && link.pathname.endsWith("/glossary.html") && link.pathname !== location.pathname;

export function offerTerms() {
  const card = make("div", { id: "term", popover: "auto", role: "dialog", tabIndex: -1 });
  document.body.append(card);
  let [origin, latest] = [];

  async function show(link, url) {
    latest = url;
    const page = await pageAt(url.pathname).catch(() => null);
    if (latest !== url) return;
    const heading = page && named(url, page);
    if (!heading) return location.assign(url);
    const blocks = [];
    for (let one = heading.nextElementSibling; one && !/^H\d$/.test(one.tagName); one = one.nextElementSibling) {
      blocks.push(one);
    }
    const whole = make("a", { href: url, className: "whole" }, "Open the glossary");
    card.replaceChildren(make("strong", {}, heading.textContent), ...blocks, whole);
    for (const other of card.querySelectorAll("a[href^='#']")) other.href = url.pathname + other.hash;
    card.ariaLabel = heading.textContent;
    if (!card.contains(link) && link.isConnected) origin = link;
    if (!origin.isConnected) return;
    if (!card.matches(":popover-open")) card.showPopover();
    place();
    card.focus({ preventScroll: true });
  }

  /** Under the link, or over it where there is no room. It scrolls with the page. */
  function place() {
    const { left, top, bottom } = origin.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = card;
    const over = bottom + height + 8 > innerHeight && top - height > 60;
    card.style.left = `${Math.max(8, Math.min(left, document.documentElement.clientWidth - width - 8))}px`;
    card.style.top = `${scrollY + (over ? top - height - 6 : bottom + 6)}px`;
  }

  const hide = () => card.matches(":popover-open") && card.hidePopover();
  card.addEventListener("beforetoggle", ({ newState }) => {
    if (newState === "closed" && card.contains(document.activeElement)) origin.focus({ preventScroll: true });
  });
  addEventListener("popstate", hide);
  // Ahead of navigation.js, which listens on the window.
  document.addEventListener("click", (event) => {
    const link = clickedLink(event);
    if (!link) return;
    if (!isTerm(link) || link.matches("#term .whole")) return void hide();
    event.preventDefault();
    show(link, new URL(link.href));
  });
}
