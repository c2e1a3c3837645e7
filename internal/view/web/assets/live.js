"use strict";
// The server draws every page. This script patches each new drawing into the
// document, so that scroll, focus and half-typed text stay as they are.

const root = document.getElementById("top");
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Patching

const alike = (a, b) => a.nodeName === b.nodeName && a.id === b.id;

function patch(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  if (node.matches("output")) return; // this script writes there
  const own = (name) => name === "open" && node.matches("details");
  for (const { name } of [...node.attributes]) {
    if (!wanted.hasAttribute(name) && !own(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value && !own(name)) node.setAttribute(name, value);
  }
  const follows = node.matches(".log") && node.scrollHeight - node.scrollTop - node.clientHeight < 8;
  patchChildren(node, wanted);
  if (follows) node.scrollTop = node.scrollHeight;
}

// An element with an ID is never moved, nor turned into another: an answer that was
// begun for one question must not reach the next.
function patchChildren(parent, wanted) {
  const staying = new Set([...wanted.children].map((child) => child.id));
  for (const child of [...parent.children]) {
    if (child.id && !staying.has(child.id)) child.remove();
  }
  const present = new Set([...parent.children].map((child) => child.id));
  let node = parent.firstChild;
  const drop = () => {
    const next = node.nextSibling;
    node.remove();
    node = next;
  };
  for (const child of [...wanted.childNodes]) {
    while (child.id && present.has(child.id) && node && node.id !== child.id) drop();
    if (node && alike(node, child)) {
      patch(node, child);
      node = node.nextSibling;
    } else {
      parent.insertBefore(child, node);
    }
  }
  while (node) drop();
}

// Following a place

let stream, shown;

function follow(arrived) {
  stream?.close();
  shown = location.search;
  stream = new EventSource("events" + shown);
  stream.onerror = () => (one("#lost").hidden = false);
  stream.onmessage = ({ data }) => {
    const drawing = document.createElement("template");
    drawing.innerHTML = data;
    patchChildren(root, drawing.content);
    document.title = one("#bar").dataset.title;
    one("#lost").hidden = true;
    tick();
    find();
    aim();
    arrived?.();
    arrived = null;
  };
}

// A log first shows its end, and a wide graph the work that is under way.
const aimed = new WeakSet();

function aim() {
  for (const box of all(".log, #graph").filter((box) => !aimed.has(box))) {
    aimed.add(box);
    if (box.id !== "graph") box.scrollTop = box.scrollHeight;
    else box.scrollLeft = (one('.card[data-state="running"]')?.parentNode.offsetLeft ?? 0) - box.clientWidth / 2;
  }
}

let opener; // of the panel

function go(link) {
  const [from, to] = [location.search, link.search].map((search) => new URLSearchParams(search));
  const differs = (name) => from.get(name) !== to.get(name);
  if (!one(".panel")) opener = link.node;
  history.pushState(null, "", link.search + link.hash);
  follow(() => {
    if (link.hash) location.replace(link.hash);
    else if (differs("run")) scrollTo(0, 0);
    else if (["view", "file", "page"].some(differs)) scrollTo(0, Math.min(scrollY, one("main > section")?.offsetTop - 60));
    (one(".panel") ?? (opener?.isConnected ? opener : null))?.focus({ preventScroll: true });
  });
}

function open(node) {
  const href = node?.getAttribute("href");
  if (!href?.startsWith("?")) return false;
  const { search, hash } = new URL(href, location.href);
  go({ search, hash, node });
  return true;
}

addEventListener("popstate", () => location.search !== shown && follow());
// A browser allows few connections to one server, so a hidden page gives up its own.
document.addEventListener("visibilitychange", () => (document.hidden ? stream?.close() : follow()));

// Clocks and the finder

function duration(ms) {
  const s = Math.max(0, Math.floor(ms / 1000));
  const two = (n) => String(Math.floor(n) % 60).padStart(2, "0");
  if (s < 60) return s + "s";
  return s < 3600 ? Math.floor(s / 60) + "m " + two(s) + "s" : Math.floor(s / 3600) + "h " + two(s / 60) + "m";
}

function tick() {
  for (const time of all("time[data-since]")) time.textContent = duration(Date.now() - time.dataset.since);
}

function find() {
  const words = one("#find")?.value.trim().toLowerCase() ?? "";
  const cards = all(".card");
  for (const card of cards) card.classList.toggle("dim", !card.title.toLowerCase().includes(words));
  return words && cards.find((card) => !card.classList.contains("dim"));
}

document.addEventListener("input", ({ target }) => {
  if (target.id === "find") (find() || target).scrollIntoView({ block: "nearest", inline: "center" });
});

// Forms

let toastTimer;

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  const warning = event.submitter?.dataset.confirm;
  if (form.sending || (warning && !confirm(warning))) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const output = one("output", form);
  form.sending = true;
  output.value = "";
  try {
    const reply = await fetch(form.dataset.post + location.search, { method: "POST", body });
    const words = await reply.text();
    if (!reply.ok) throw new Error(words);
    form.reset();
    Object.assign(one("#toast"), { textContent: words, hidden: false });
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (one("#toast").hidden = true), 3000 + 60 * words.length);
  } catch (error) {
    output.value = error.message;
  } finally {
    form.sending = false;
  }
});

// Clicks and keys

const actions = {
  keys: () => one("#keys").showModal(),
  theme() {
    const now = document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    localStorage.theme = document.documentElement.dataset.theme = now === "dark" ? "light" : "dark";
  },
};

document.addEventListener("click", (event) => {
  actions[event.target.closest("[data-do]")?.dataset.do]?.();
  if (!(event.metaKey || event.ctrlKey || event.shiftKey) && open(event.target.closest("a"))) event.preventDefault();
});

function move(by) {
  const items = all(".item:not(.dim)", one(".panel") ?? root);
  const at = items.indexOf(document.activeElement);
  items[Math.max(0, Math.min(items.length - 1, at + by))]?.focus();
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  a: () => one("textarea")?.focus(),
  r: () => open(one("#home")),
  t: actions.theme,
  "/": () => one("#find")?.focus(),
  "?": actions.keys,
  Escape: () => open(one(".close")),
};

document.addEventListener("keydown", (event) => {
  if (event.metaKey || event.ctrlKey || event.altKey || event.isComposing || one("#keys").open) return;
  if (event.target.matches("textarea, input")) {
    if (event.key === "Escape") event.target.blur();
    if (event.key === "Enter" && event.target.id === "find") (find() || event.target).focus();
    return;
  }
  const tab = all("#tabs a")[event.key - 1];
  const action = tab ? () => open(tab) : keys[event.key];
  if (action) event.preventDefault();
  action?.();
});

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
setInterval(() => document.hidden || tick(), 1000);
tick();
aim();
requestAnimationFrame(() => setTimeout(() => stream || follow())); // once the page is painted
