// The topics as bars by size, level under level. During a search, the bars show the hits.

const ROWS_AT_FIRST = 30; // with no more topics than this, the outline starts unfolded down to the main level
const startsUnfolded = topicsAt(mainLevel).length <= ROWS_AT_FIRST;
const unfolded = new Map(); // by id, where the reader has decided

function isUnfolded(topic) {
  if (view.topic?.line.slice(1).includes(topic)) return true;
  if (view.found) return topic.level < view.level || topic === view.topic;
  return unfolded.get(topic.id) ?? (startsUnfolded && !narrow.matches && topic.level < mainLevel);
}

const withDescendants = (some) =>
  ranked(some).flatMap((topic) => [topic, ...(isUnfolded(topic) ? withDescendants(topic.children) : [])]);

const amountOf = (topic) => (view.found ? (view.hits.get(topic) ?? 0) : topic.size);

// The bars are the map's key, so a bar of any level has the colours that its documents have there.
function stripes(topic) {
  const partsOf = (whole) =>
    whole.level < view.level && whole.id !== ASIDE ? whole.children.flatMap(partsOf) : [whole];
  let done = 0;
  const stops = partsOf(topic.line.find((above) => above.level <= view.level))
    .filter(amountOf)
    .map((part) => `${colourOf(part.id)} 0 ${(100 * (done += amountOf(part))) / (amountOf(topic) || 1)}%`);
  return stops.length ? `linear-gradient(90deg, ${stops})` : undefined;
}

function outlineRow(topic, longest) {
  const amount = amountOf(topic);
  const isPicked = topic === view.topic;
  const onclick = () => {
    unfolded.set(topic.id, !isPicked);
    if (isPicked) go({ cluster: null });
    else if (narrow.matches && topic.children.length < 2) return visit(topic.id); // the list is out of sight
    else pick(topic.id);
    byId("outline").querySelector(`[data-cluster="${topic.id}"]`)?.focus({ preventScroll: true });
  };
  const attributes = {
    onclick,
    title: `${topic.name}: ${count(topic.size, "document")}`,
    "data-cluster": topic.id,
    "aria-pressed": isPicked,
    "aria-expanded": topic.children.length ? isUnfolded(topic) : undefined,
    "--colour": colourOf(topic.id),
    "--stripes": stripes(topic),
    "--depth": Math.max(topic.level, 0),
    "--value": amount / longest,
  };
  const figure = view.found ? `${atLeast(amount)} ${isSample ? "in sample" : "found"}` : number(amount);
  return element(
    "button.bar",
    attributes,
    element("span", topic.name),
    topic.new && element("i.tag", "new"),
    element("b", figure),
  );
}

function paintOutline() {
  const rows = withDescendants([...topicsAt(0), ...(run.n_unassigned ? [topics.get(ASIDE)] : [])]);
  const longest = greatest(rows.map((topic) => (view.found ? (view.hits.get(topic) ?? 1) : topic.size)));
  const size = Math.max(
    printing ? ROWS_AT_FIRST : narrow.matches ? 8 : 150,
    narrow.matches ? 0 : rows.indexOf(view.topic) + 20,
  );
  const outline = byId("outline");
  const { scrollTop } = outline;
  fill(
    outline,
    paged(rows, size, (topic) => outlineRow(topic, longest)),
  ).scrollTop = scrollTop;
  const picked = outline.querySelector("[aria-pressed=true]");
  const offset = picked && picked.offsetTop - scrollTop;
  if (offset < 0 || offset > outline.clientHeight - 30) outline.scrollTop = picked.offsetTop - 60;
}

painters.push(paintOutline);
