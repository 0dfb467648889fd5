// The search box, and the list of the selected documents under its heading.

const PREVIEW = 400; // characters, more than three lines hold

function picture(entry) {
  return thumbnails[entry] && element("img", { src: thumbnails[entry], alt: docs.ids[entry], title: docs.ids[entry] });
}

// The opening of a text, or the part of it around the first match.
function preview(entry) {
  const text = docs.texts[entry];
  const parts = marked(view.patterns.length ? text : text.slice(0, PREVIEW), view.patterns).slice(0, 21);
  if (parts.length > 1 && text.length > 150 && parts[0].length > 50)
    parts[0] = `…${[...parts[0].slice(-60)].slice(-30).join("")}`;
  return parts.map((part) => (typeof part === "string" ? part.slice(0, PREVIEW) : part));
}

function factsOf(entry, nCopies, isOpen) {
  const topic = topicAt(entry, view.level);
  const rank = topic.featured.indexOf(entry);
  const runnerUp = docs.runner_up[entry] >= 0 && topicOf(docs.runner_up[entry]);
  const facts = [
    docs.ids[entry],
    nCopies > 1 && `${number(nCopies)} copies${isSample ? " in the sample" : ""}`,
    rank >= 0 && (rank ? "typical" : "exemplar"),
    topic.id === ASIDE ? docs.reasons?.[entry] : `confidence ${docs.confidence[entry]?.toFixed(2)}`,
    docs.labels?.[entry] && `known topic: ${docs.labels[entry]}`,
  ];
  const further = [
    runnerUp && !isIn(entry, runnerUp) && `runner-up: ${runnerUp.name}`,
    ...Object.entries(docs.columns).map(([name, values]) => values[entry] && `${name}: ${values[entry]}`),
  ];
  return [...facts, ...(isOpen ? further : [])].filter(Boolean).join(" · ");
}

function documentView(entry, nCopies, isOpen) {
  const topic = topicAt(entry, view.level);
  const cut = `The page holds the first ${number(heldLengths[entry])} of this text's ${number(docs.lengths[entry])} characters.`;
  return element(
    `article.document${isOpen ? ".open" : ""}`,
    { "--colour": colourOf(topic.id), "data-entry": entry },
    picture(entry),
    topic !== view.topic &&
      (isOpen ? element("button.topic", { onclick: () => visit(topic.id) }, topic.name) : element("p.topic", topic.name)),
    element("p.text", { dir: "auto" }, isOpen ? marked(docs.texts[entry], view.patterns) : preview(entry)),
    isOpen && isCut(entry) && element("p.cut", cut),
    element("p.meta", factsOf(entry, nCopies, isOpen)),
  );
}

function listItem(entry, nCopies, isOpen) {
  const item = dress(documentView(entry, nCopies, isOpen), { tabindex: 0 });
  item.classList.toggle("marked", entry === view.opened);
  const toggle = () => {
    const next = listItem(entry, nCopies, !isOpen);
    item.replaceWith(next);
    next.focus();
  };
  const keys = {
    Enter: toggle,
    " ": toggle,
    ArrowDown: () => item.nextElementSibling?.focus(),
    ArrowUp: () => item.previousElementSibling?.focus(),
  };
  item.onclick = (event) => void (event.target.closest("button") || isSelecting(item) || toggle());
  item.onkeydown = (event) => {
    if (event.target !== item || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  };
  return item;
}

// With no text selected, Ctrl+C copies the document that has the focus.
document.addEventListener("copy", (event) => {
  const { entry } = document.activeElement.dataset;
  if (entry === undefined || !getSelection().isCollapsed) return;
  event.clipboardData.setData("text/plain", docs.texts[entry] || docs.ids[entry]);
  event.preventDefault();
});

// Typical documents first, one from each topic in turn; then the surest. Copies of a text are listed once.
function inReadingOrder(listed) {
  const shown = view.topic ? [view.topic] : topicsAt(view.level);
  const turns = new Map(
    shown.flatMap((topic, place) => topic.featured.map((entry, rank) => [entry, rank * shown.length + place])),
  );
  const order = (entry) => turns.get(entry) ?? 1e9 - (docs.confidence[entry] ?? 0);
  const keys = new Float64Array(entries.length);
  for (const entry of listed) keys[entry] = order(entry);
  return [
    ...grouped(
      [...listed].sort((a, b) => keys[a] - keys[b]),
      (entry) => originals[entry],
    ).values(),
  ];
}

function paintList() {
  const groups = inReadingOrder(view.listed);
  const isOpened = ([entry]) => originals[entry] === originals[view.opened];
  const opened = view.opened >= 0 && listItem(view.opened, groups.find(isOpened)?.length, true);
  if (opened && !view.listed.includes(view.opened)) opened.prepend(element("p.cut", "Not among the documents found."));
  const size = thumbnails.length ? 60 : narrow.matches && !printing ? 6 : 40;
  const items = paged(
    groups.filter((group) => !isOpened(group)),
    size,
    (group) => listItem(group[0], group.length, false),
  );
  fill(byId("results"), opened, items).scrollTop = 0;
}

function paintPicked() {
  const { topic, found, listed } = view;
  const ofAll = topic && (found || isSample) ? `, of the ${number(topic.size)} in this cluster` : "";
  const elsewhere =
    topic && found?.length > listed.length && action("Search all clusters", () => go({ cluster: null }));
  fill(
    byId("picked"),
    topic && element("h3.topic", { "--colour": colourOf(topic.id) }, topic.name),
    element("p.meta", { id: "status" }, countHeld(listed.length), found && " found", ofAll),
    element("div.actions", topic?.id >= 0 && editingActions(topic), listed.length > 0 && handingActions(), elsewhere),
  );
}

function paintSearch() {
  const { query, found, hits, level, topic, opened } = view;
  if (byId("search").value !== query) byId("search").value = query;
  const nTopics = [...hits.keys()].filter((above) => above.level === level).length;
  const aside = hits.get(topics.get(ASIDE));
  const outcome = found && [
    element("b", countHeld(found.length), nTopics > 0 && ` in ${count(nTopics, "cluster")}`),
    aside && `, ${nTopics ? `${number(aside)} of them ` : ""}set aside`,
    isSample && `. The page holds ${number(entries.length)} of ${number(run.n_documents)}`,
    nCut > 0 && `. Only the start of ${count(nCut, "long text")} was searched`,
  ];
  fill(byId("found"), outcome);
  byId("clear").hidden = !query && !topic && opened < 0;
  byId("explore").classList.toggle("narrowed", Boolean(found || topic));
}

byId("results").classList.toggle("photos", thumbnails.length > 0);
byId("search").oninput = (event) => go({ q: event.target.value }, true);
byId("clear").onclick = () => go({ cluster: null, q: null });
painters.push(paintSearch, paintPicked, paintList);
