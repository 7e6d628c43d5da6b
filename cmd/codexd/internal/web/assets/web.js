// Every page arrives whole from the server. This script adds keys, and swaps in newer HTML.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const box = document.getElementById("q");

// get fetches HTML. It says so on the page if the server is gone, and then throws.
async function get(url, options) {
  const offline = document.getElementById("offline");
  try {
    const response = await fetch(url, options);
    if (response.status === 403) throw new Error("the secret has changed");
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    offline.hidden = true;
    return { response, page };
  } catch (error) {
    if (error.name !== "AbortError") offline.hidden = false;
    throw error;
  }
}

// swap replaces the element that has fresh's id, and keeps what was unfolded or had the focus.
function swap(fresh) {
  const old = document.getElementById(fresh.id);
  if (!old) return;
  const focused = old.contains(document.activeElement) && document.activeElement.closest("[id]").id;
  for (const details of all("details[id]", fresh)) {
    const before = document.getElementById(details.id);
    if (before?.dataset.loaded && before.dataset.load === details.dataset.load) details.replaceWith(before);
    else if (before) details.open = before.open;
  }
  if (old.matches(".part")) { // its neighbours may have been loaded since
    if (old.previousElementSibling) fresh.querySelector("[rel=prev]")?.remove();
    if (old.nextElementSibling) fresh.querySelector("[rel=next]")?.remove();
  }
  const scrolled = all("aside [id] > :last-child").map((list) => [list.parentElement.id, list.scrollTop]);
  const here = old.querySelector(".here")?.id;
  old.replaceWith(fresh);
  document.getElementById(here)?.classList.add("here");
  for (const [id, top] of scrolled) document.getElementById(id)?.lastElementChild.scrollTo(0, top);
  const again = focused && document.getElementById(focused);
  if (again) (again.matches("[data-stop]") ? again : again.querySelector("[data-stop]"))?.focus({ preventScroll: true });
  if (fresh.dataset.title) document.title = fresh.dataset.title;
}

// Search as you type. A run of typing makes one entry in the history.
let searching, lastSearch = 0;
async function search(remember) {
  const form = document.getElementById("search");
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
  if (remember !== "submitted" && query.has("q")) query.set("typing", "1");
  const url = query.size ? `/?${query}` : "/";
  searching?.abort();
  searching = new AbortController();
  document.body.classList.add("loading");
  const { page } = await get(url, { signal: searching.signal });
  document.body.classList.remove("loading");
  swap(page.getElementById("results"));
  document.title = page.title;
  history[Date.now() - lastSearch > 3000 && url !== location.pathname + location.search ? "pushState" : "replaceState"](null, "", url);
  lastSearch = Date.now();
}
if (document.getElementById("results")) {
  let timer;
  const ignore = () => {}; // get has said what went wrong, or a newer search took over
  document.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => search("typed").catch(ignore), 70);
  });
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    clearTimeout(timer);
    search("submitted").then(() => step(1), ignore);
  });
  addEventListener("popstate", () => location.reload());
}

// step moves the focus to the next or previous stop, or to the first one in view.
function step(by) {
  const stops = all("[data-stop]").filter((stop) => stop.checkVisibility());
  const at = stops.indexOf(document.activeElement);
  const next = at < 0 ? stops.find((stop) => stop.getBoundingClientRect().top > 48) ?? stops.at(-1) : stops[at + by];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: next.offsetHeight > innerHeight / 2 ? "start" : "nearest" });
}
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const typing = event.target.matches("input, select");
  if (typing && event.key === "Escape") event.target.blur();
  else if (event.target === box && event.key === "ArrowDown") step(1);
  else if (!typing && event.key === "/") { box.focus(); box.select(); }
  else if (!typing && (event.key === "j" || event.key === "k")) step(event.key === "j" ? 1 : -1);
  else return;
  event.preventDefault();
});

// A call's output is fetched when it is first unfolded.
document.addEventListener("toggle", async ({ target }) => {
  if (!target.open || !target.dataset.load || target.dataset.loaded) return;
  const { page } = await get(target.dataset.load);
  target.querySelector(".detail").replaceChildren(...page.querySelector(".detail, .empty").childNodes);
  target.dataset.loaded = "yes";
}, true);

// A link to earlier or later spans is replaced by them; the later ones as they come into view.
async function loadPart(link) {
  if (link.dataset.busy) return;
  link.dataset.busy = "yes";
  try {
    const { page } = await get(link.dataset.part);
    const part = link.closest(".part"), fresh = page.querySelector(".part, .empty"), earlier = link.rel === "prev";
    const top = link.nextElementSibling?.getBoundingClientRect().top, kept = link.nextElementSibling;
    const hadFocus = link === document.activeElement;
    part[earlier ? "before" : "after"](fresh);
    link.remove();
    if (earlier && kept) scrollBy(0, kept.getBoundingClientRect().top - top);
    if (hadFocus) all("[data-stop]", fresh).filter((stop) => stop.checkVisibility()).at(earlier ? -1 : 0)?.focus({ preventScroll: true });
    refresh();
  } finally {
    delete link.dataset.busy;
  }
}
const nearing = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && loadPart(entry.target)), { rootMargin: "600px" });

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-part]"), copy = event.target.closest("button[data-copy]");
  const more = event.target.closest("a[data-more]");
  const jump = event.target.closest("a[data-anchor]"), there = jump && document.getElementById(jump.dataset.anchor);
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link) {
    event.preventDefault();
    loadPart(link);
  } else if (more) { // the longer list takes the place of this one, and the page stays where it is
    event.preventDefault();
    const shown = all("#results [data-stop]").indexOf(more);
    swap((await get(more.href)).page.getElementById("results"));
    history.replaceState(null, "", more.href);
    all("#results [data-stop]")[shown]?.focus({ preventScroll: true });
  } else if (there) { // it is loaded already
    event.preventDefault();
    location.hash = there.id;
  } else if (copy) {
    await navigator.clipboard.writeText(copy.dataset.copy);
    copy.textContent = "Copied";
    await pause(1500);
    copy.textContent = "Copy";
  }
});

// refresh attends to HTML that has just arrived.
function refresh() {
  all("a[data-part][rel=next]").forEach((link) => nearing.observe(link));
  all("button[data-copy]").forEach((button) => (button.hidden = false));
}

// follow keeps the last element that matches selector up to date. The server holds each request
// until it has something new. Only the Live page goes on while its tab is hidden.
async function follow(selector) {
  for (let version = ""; ; ) {
    const element = all(selector).at(-1), selection = getSelection();
    const reading = !selection.isCollapsed && element?.id !== "waiting";
    if (!element?.dataset.follow || reading || (document.hidden && element.id !== "live")) {
      await pause(500);
      continue;
    }
    try {
      const { response, page } = await get(element.dataset.follow, { headers: { "If-None-Match": element.dataset.version ? `"${element.dataset.version}"` : version } });
      if (response.status === 304) continue;
      document.getElementById("failure").replaceChildren(...(response.ok ? [] : page.querySelector(".empty p").childNodes));
      document.getElementById("failure").hidden = response.ok;
      if (!response.ok) throw new Error(response.statusText);
      if (!getSelection().isCollapsed) continue; // swapping would lose it
      const atEnd = scrollY > 0 && innerHeight + scrollY >= document.body.scrollHeight - 120;
      version = response.headers.get("ETag");
      [...page.body.children].forEach(swap);
      if (atEnd && element.matches(".part")) scrollTo(0, document.body.scrollHeight);
      refresh();
    } catch {
      await pause(3000);
    }
  }
}

if (innerWidth <= 860) all("aside details").forEach((details) => (details.open = false));
if (!location.hash && performance.getEntriesByType("navigation")[0].type === "navigate") {
  document.querySelector(".here")?.scrollIntoView();
  if (document.querySelector("[data-at-end]")) scrollTo(0, document.body.scrollHeight);
}
refresh();
// A long session's page does not wait for its findings.
const late = document.querySelector("[data-late]");
if (late) get(late.dataset.late).then(({ page }) => { all(".part, #overview", page).forEach(swap); refresh(); });
follow("#live, .part");
if (!document.getElementById("live")) follow("#waiting");
