// Building the page. Strings only ever become text nodes or attribute values, never markup.

// el("p.muted", {title: "..."}, "text", child, ...). Attributes may be left out, and a child that
// is false or null is.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else element.setAttribute(name, value);
    }
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

// A long name is best broken after a slash.
const breakable = (name) => name.split(/(?<=\/)/).flatMap((part) => [part, el("wbr")]);

function labelledSelect(label, options, chosen, onChoice) {
  const select = el("select", {onchange: () => onChoice(select.selectedIndex)},
    options.map((text) => el("option", text)));
  select.selectedIndex = chosen;
  return el("label", `${label} `, select);
}

// Fills `parent` a page at a time, and returns the button that adds the next.
function paged(parent, items, pageSize, render) {
  let shown = 0;
  const button = el("button.more", {onclick: showMore});
  function showMore() {
    parent.append(...items.slice(shown, shown + pageSize).map(render));
    shown += pageSize;
    button.hidden = shown >= items.length;
    button.textContent = button.hidden ? "" : `Show more (${items.length - shown} left)`;
  }
  showMore();
  return button;
}

// Each column is [heading, cell of an item, class].
function list(columns, items, pageSize = 12) {
  const body = el("tbody");
  const more = paged(body, items, pageSize, (item) => el("tr",
    columns.map(([heading, cell, kind = ""]) =>
      el("td", {class: kind, "data-heading": heading}, cell(item)))));
  const head = el("tr", columns.map(([heading, , kind = ""]) => el("th", {class: kind}, heading)));
  return el("div", el("table.list", el("thead", head), body), more);
}

function meter(share, text) {
  return el("span.meter", el("span", el("i", {style: `width: ${100 * share}%`})), text);
}

function scaled(value, units, digits) {
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= 1000;
  return `${Number(value.toPrecision(digits))}${units[unit]}`;
}

const formatNanoseconds = (ns, digits = 3) => scaled(ns, [" ns", " µs", " ms", " s"], digits);
const formatMilliseconds = (ms) => (ms ? formatNanoseconds(ms * 1e6) : "");
const formatCount = (value, digits = 3) => scaled(value, ["", " k", " M", " G", " T"], digits);
const formatRatio = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : ratio < 100 ? 1 : 0)}×`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function formatPercent(percent) {
  return percent === null ? "from 0" : `${percent < 0 ? "−" : "+"}${Math.abs(percent).toFixed(1)}%`;
}

