// Users' text reaches the page only as text nodes, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const docs = JSON.parse(byId("documents").textContent);
const PAGE_SIZE = 40;
const EXEMPLAR = 2;

const cards = new Map([...document.querySelectorAll(".card")].map((card) => [Number(card.dataset.cluster), card]));
const colours = run.figures.map.data[0].marker.color;
// Exemplars first and then typical documents, both by cluster; then the rest by confidence.
const ranked = [...docs.id.keys()].sort(
  (a, b) =>
    docs.role[b] - docs.role[a] ||
    (docs.role[a] && docs.cluster[a] - docs.cluster[b]) ||
    docs.confidence[b] - docs.confidence[a],
);
const state = { cluster: null, opened: null, words: [] };

const fold = (text) => text.normalize("NFKC").toLowerCase();
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const haystacks = docs.id.map((id, i) => fold(`${docs.text[i]}\n${id}\n${docs.label[i] ?? ""}`));

function clusterName(cluster) {
  return cards.get(cluster)?.querySelector("h3").textContent ?? (cluster < 0 ? "Unassigned" : `Cluster ${cluster}`);
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

// Documents

function thumbnail(i) {
  return Object.assign(new Image(), { src: docs.thumbnail[i], alt: docs.id[i], title: docs.id[i] });
}

function highlighted(text, fromFirstMatch) {
  if (!state.words.length) return [text];
  const pattern = new RegExp(`(${state.words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
  const parts = text.split(pattern);
  if (fromFirstMatch && parts.length > 1 && parts[0].length > 50) parts[0] = "…" + [...parts[0]].slice(-30).join("");
  return parts.map((part, at) => (at % 2 ? element("mark", "", part) : part));
}

function documentView(i, open) {
  const facts = [docs.id[i]];
  if (docs.role[i]) facts.push(docs.role[i] === EXEMPLAR ? "exemplar" : "typical");
  if (docs.cluster[i] >= 0 && docs.confidence[i] !== null) facts.push(`confidence ${docs.confidence[i].toFixed(2)}`);
  if (docs.label[i]) facts.push(`known topic: ${docs.label[i]}`);
  const view = element("div", open ? "document open" : "document");
  if (docs.thumbnail[i]) view.append(thumbnail(i));
  view.append(
    element("h4", "", clusterName(docs.cluster[i])),
    element("p", "text", ...highlighted(docs.text[i], !open)),
    element("p", "meta", facts.join(" · ")),
  );
  if (open && docs.runnerUp[i] >= 0 && docs.runnerUp[i] !== docs.cluster[i]) {
    view.append(element("p", "meta", `Runner-up: ${clusterName(docs.runnerUp[i])}`));
  }
  view.style.setProperty("--colour", colours[i]);
  return view;
}

function listItem(i, open) {
  const item = Object.assign(documentView(i, open), { tabIndex: 0 });
  const toggle = () => {
    const next = listItem(i, !open);
    item.replaceWith(next);
    next.focus({ preventScroll: true });
  };
  item.onclick = () => getSelection().isCollapsed && toggle(); // dragging over text to copy it is no click
  item.onkeydown = (event) => event.key === "Enter" && toggle();
  return item;
}

function list(rows) {
  byId("results").append(...rows.slice(0, PAGE_SIZE).map((i) => listItem(i, i === state.opened)));
  if (rows.length <= PAGE_SIZE) return;
  const more = element("button", "more", "Show more");
  more.onclick = () => {
    more.remove();
    list(rows.slice(PAGE_SIZE));
  };
  byId("results").append(more);
}

function fillCards() {
  for (const i of ranked) {
    const box = cards.get(docs.cluster[i])?.querySelector(".typical");
    if (!box) continue;
    if (docs.thumbnail[i]) {
      if (box.children.length < 6) box.append(thumbnail(i));
    } else if (docs.role[i] && box.children.length < 3 && !box.querySelector("img")) {
      const exemplar = docs.role[i] === EXEMPLAR;
      const text = element("p", exemplar ? "text exemplar" : "text", docs.text[i] || docs.id[i]);
      text.title = `${exemplar ? "Exemplar" : "Typical document"}: ${docs.id[i]}`;
      box.append(text);
    }
  }
}

// Search and selection

function update() {
  const matches = (text) => state.words.every((word) => text.includes(word));
  const found = ranked.filter((i) => matches(haystacks[i]));
  const rows = found.filter((i) => state.cluster === null || docs.cluster[i] === state.cluster);
  const searching = state.words.length > 0;
  const filtered = searching || state.cluster !== null;

  const withMatches = new Set(found.map((i) => docs.cluster[i]));
  let visible = 0;
  for (const [cluster, card] of cards) {
    const words = [...card.querySelectorAll("h3, li")].map((node) => node.textContent).join("\n");
    card.hidden = !withMatches.has(cluster) && !matches(fold(words));
    card.classList.toggle("selected", cluster === state.cluster);
    visible += !card.hidden;
  }
  byId("card-status").textContent = searching ? `The search matches ${visible} of ${count(cards.size, "cluster")}.` : "";

  const scope = state.cluster === null ? "" : ` in ${clusterName(state.cluster)}`;
  const noun = docs.id.length < run.total ? "sampled document" : "document";
  byId("status").textContent = count(rows.length, noun) + (searching ? " found" : "") + scope;
  byId("clear").hidden = !filtered;
  byId("results").replaceChildren();
  list(rows.includes(state.opened) ? [state.opened, ...rows.filter((i) => i !== state.opened)] : rows);
  byId("results").scrollTop = 0;
  run.figures.map.data[0].selectedpoints = filtered ? rows : null;
  if (byId("map").data) Plotly.restyle("map", { selectedpoints: [filtered ? rows : null] });
}

function select(cluster, opened = null) {
  Object.assign(state, { cluster, opened });
  update();
}

function show(cluster) {
  select(cluster);
  byId("explore").scrollIntoView({ behavior: "smooth" });
}

function search() {
  state.words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  select(null);
}

// Figures

function draw(id) {
  const { data, layout } = run.figures[id];
  const style = getComputedStyle(document.documentElement);
  const panel = style.getPropertyValue("--panel");
  layout.font.color = style.getPropertyValue("--ink");
  layout.paper_bgcolor = layout.plot_bgcolor = panel;
  for (const label of layout.annotations ?? []) label.bgcolor = panel + "d9";
  if (id === "map") {
    delete layout.height;
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger scrolls the page
  } else {
    byId(id).style.height = `${layout.height}px`;
  }
  if (id === "confusion") byId(id).style.minWidth = `${140 + 24 * layout.xaxis.tickvals.length}px`;
  return Plotly.newPlot(id, data, layout, { responsive: true, displayModeBar: false, showTips: false }).then(listen);
}

function listen(plot) {
  if (plot.id === "tree" || plot.id === "sizes") plot.on("plotly_click", (event) => show(event.points[0].customdata));
  if (plot.id !== "map") return;
  plot.on("plotly_click", ({ points: [{ pointIndex }] }) => select(docs.cluster[pointIndex], pointIndex));
  plot.on("plotly_hover", showTooltip);
  plot.on("plotly_unhover", hideTooltip);
  plot.on("plotly_afterplot", thinLabels);
  thinLabels();
}

// Where labels collide, the larger cluster keeps its own. Zooming in brings the others back.
function thinLabels() {
  const kept = [];
  for (const label of byId("map").querySelectorAll(".annotation")) {
    const a = label.getBoundingClientRect();
    const collides = kept.some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    label.style.visibility = collides ? "hidden" : "";
    if (!collides) kept.push(a);
  }
}

function showTooltip({ points, event }) {
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(documentView(points[0].pointIndex, false));
  tooltip.hidden = false;
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20))}px`;
  const below = event.clientY + 14 + tooltip.offsetHeight < innerHeight;
  tooltip.style.top = `${below ? event.clientY + 14 : event.clientY - 14 - tooltip.offsetHeight}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}

async function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  await Promise.all(Object.keys(run.figures).map(draw));
  document.body.dataset.drawn = dark ? "dark" : "light";
}

// A phone has room for smaller dots and one keyword a cloud.
if (byId("map").clientWidth < 500) {
  const { data, layout } = run.figures.map;
  data[0].marker.size *= 0.6;
  for (const label of layout.annotations) Object.assign(label, { text: label.text.split(", ")[0], borderpad: 0 });
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setTheme(prefersDark.matches);
byId("theme").onclick = () => setTheme(!document.documentElement.classList.contains("dark"));
byId("search").oninput = search;
byId("clear").onclick = () => {
  byId("search").value = "";
  search();
};
for (const [cluster, card] of cards) card.onclick = () => getSelection().isCollapsed && show(cluster);
addEventListener("scroll", hideTooltip);
byId("coverage").textContent = run.coverage;
fillCards();
search();
setTheme(prefersDark.matches);
