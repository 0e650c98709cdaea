"use strict";
const all = (root, selector) => [...root.querySelectorAll(selector)];
let lit = [], lighting = null;

// Offsets count code points, as Python does.
function light(source) {
  if (source === lighting) return;
  lighting = source;
  for (const element of lit) element.replaceChildren(element.textContent);
  for (const line of all(document, ".readout:not(:empty)")) line.replaceChildren();
  lit = [];
  if (!source?.dataset.words) return;
  const view = source.closest(".view"), found = new Set();
  const spans = source.dataset.words.split(" ").map((pair) => pair.split("-").map(Number));
  spans.sort((a, b) => a[0] - b[0]);
  for (const element of all(view, "[data-at]")) {
    const at = Number(element.dataset.at), letters = [...element.textContent], parts = [];
    for (const skip of element.dataset.skip?.match(/\d+/g) ?? []) letters.splice(skip, 0, "");
    let done = 0;
    for (const span of spans) {
      const start = Math.max(done, span[0] - at), end = Math.min(letters.length, span[1] - at);
      if (start >= end) continue;
      const mark = document.createElement("mark");
      found.add((mark.textContent = letters.slice(start, end).join("")));
      parts.push(letters.slice(done, start).join(""), mark);
      done = end;
    }
    if (!parts.length) continue;
    element.replaceChildren(...parts, letters.slice(done).join(""));
    lit.push(element);
  }
  view.querySelector(".readout").textContent = [...found].join(" \u00b7 ");
}

function select(source) {
  const view = source.closest(".view"), key = source.dataset.key;
  const aside = view.querySelector("aside"), current = aside.querySelector(".current");
  const sentence = view.querySelector(`.sentence[data-key="${key}"]`);
  for (const each of all(view, "[data-key]")) each.ariaPressed = each.dataset.key === key;
  for (const each of all(aside, "[data-panel]")) each.hidden = each.dataset.panel !== key;
  current.textContent = sentence.textContent;
  current.dataset.at = sentence.dataset.at;
  current.dataset.skip = sentence.dataset.skip;
  shut();
  aside.classList.add("open");
  aside.scrollTop = 0;
}

// On a narrow screen the panel lies over the page.
function shut() {
  const aside = document.querySelector("aside.open");
  if (aside?.contains(document.activeElement))
    aside.parentNode.querySelector(".sentence[aria-pressed=true]").focus();
  aside?.classList.remove("open");
}

// In a table, up and down go to the nearest filled cell of another row.
function neighbour(item, key) {
  const items = all(item.closest("[data-group]"), "[data-item]"), at = items.indexOf(item);
  if (key === "Home" || key === "End") return items.at(key === "Home" ? 0 : -1);
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
  if (!step) return null;
  if (!item.matches("td") || !/Up|Down/.test(key)) return items[at + step] ?? item;
  const rows = [...new Set(items.map((cell) => cell.parentNode))];
  const row = rows[rows.indexOf(item.parentNode) + step] ?? item.parentNode;
  const distance = (cell) => Math.abs(cell.cellIndex - item.cellIndex);
  return all(row, "[data-item]").sort((a, b) => distance(a) - distance(b))[0];
}

// A group of items is one tab stop.
function makeStop(group, stop) {
  all(group, "[data-item]").forEach((item, i) => {
    item.tabIndex = (stop ? item === stop : i === 0) ? 0 : -1;
  });
}

for (const group of all(document, "[data-group]")) makeStop(group);
// Not pointerover: that also fires when the arrow keys scroll the page under a resting pointer.
addEventListener("pointermove", ({ target }) => light(target.closest("[data-words]")));
addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-item]")) makeStop(target.closest("[data-group]"), target);
  light(target);
});
addEventListener("click", ({ target }) => {
  if (target.closest("[data-key]")) select(target.closest("[data-key]"));
  if (target.closest(".close")) shut();
});
addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Escape") shut();
  if (!target.matches("[data-item]") || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = neighbour(target, key);
  if (next) next.focus();
  else if (target.dataset.key && (key === "Enter" || key === " ")) select(target);
  else return;
  event.preventDefault();
});
