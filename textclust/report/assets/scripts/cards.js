// A card for each topic of one level.

const isAlone = topicsAt(mainLevel).length < 2; // runs cannot but agree on a single cluster
const GAUGES = [
  [
    "quality",
    "Quality",
    `Quality is how much of a cluster separate runs find again: under ${DOUBTFUL} it is doubtful, over 0.6 solid.`,
  ],
  ["cohesion", "Cohesion", "Cohesion is how alike its documents are; it grows with their length."],
  ["agreement", "Agreement", "Agreement is how firmly the runs keep them apart from the rest."],
].filter(([key]) => (key === "cohesion" || !isAlone) && topicsAt(mainLevel).some((topic) => topic[key] !== null));

// During a search, the quotes are documents that were found. Others fill up a grid of photos, and stand in
// where the page lacks the typical ones, as after an update.
function quotesOf(topic) {
  const own = (some) => some.filter((entry) => isIn(entry, topic));
  const shown = view.hits.has(topic)
    ? own(view.found)
    : [...topic.featured, ...(thumbnails.length || !topic.featured.length ? own(entries) : [])];
  const distinct = [...new Set(shown.map((entry) => originals[entry]))];
  if (thumbnails.length)
    return element(
      "div.photos",
      distinct
        .filter((entry) => thumbnails[entry])
        .slice(0, 8)
        .map(picture),
    );
  const quote = (entry) =>
    element("p.text", { dir: "auto", title: docs.ids[entry] }, docs.texts[entry] ? preview(entry) : docs.ids[entry]);
  return element("div.quotes", distinct.slice(0, 3).map(quote));
}

function card(topic) {
  const facts = [`Cluster ${topic.id}`, count(topic.size, "document"), percent(topic.share)];
  const doubt = !isAlone && isDoubtful(topic) && element("i.tag", "doubtful");
  const gauge = ([key, label]) =>
    topic[key] !== null && element("span", { "--value": topic[key] }, label, element("b", topic[key].toFixed(2)));
  const node = element(
    `article.card.panel${topic === view.topic ? ".selected" : ""}`,
    { "--colour": colourOf(topic.id), "data-cluster": topic.id },
    element("h3", element("button.topic", topic.name), topic.new && element("i.tag", "new")),
    element("p.meta", facts.join(" · "), topic.line[1] && ` · part of ${topic.line[1].name}`, doubt),
    view.found && element("p.hits", `${countHeld(view.hits.get(topic) ?? 0)} found`),
    element(
      "ul.keywords",
      topic.keywords.map((word) => element("li", word)),
    ),
    quotesOf(topic),
    element("div.gauges", GAUGES.map(gauge)),
  );
  node.onclick = (event) => void ((event.target.closest("h3") || !isSelecting(node)) && visit(topic.id));
  return node;
}

function levelButton(level) {
  const onclick = () => {
    go({ level: level + 1, cluster: null });
    byId("levels").children[level].focus({ preventScroll: true });
  };
  const label = `Level ${level + 1}: ${number(topicsAt(level).length)}${level === mainLevel ? " (main)" : ""}`;
  return element("button.action", { onclick, "aria-pressed": level === view.level }, label);
}

function paintCards() {
  fill(byId("levels"), run.levels.length > 1 && [...run.levels.keys()].map(levelButton));
  fill(byId("cards"), paged(ranked(topicsAt(view.level)), printing ? 200 : narrow.matches ? 12 : 24, card));
}

fill(
  byId("gauge-note"),
  "Largest first. ",
  run.n_unassigned > 0 && `Shares are of the ${count(run.n_documents - run.n_unassigned, "document")} in clusters. `,
  GAUGES.map(([, , meaning]) => `${meaning} `),
);
painters.push(paintCards);
