// The top of the page: the totals, the verdict, what was set aside, and the notices.

const VERDICTS = {
  clear: [
    "These documents have clear topics.",
    "They group beyond chance, and separate runs find much the same groups.",
  ],
  weak: [
    "The evidence for topics is weak.",
    "They are faint, or there is too little text to tell: another run may group the documents differently.",
  ],
  none: ["No topics were found.", "Words occur together no more than they would by chance."],
};
const EARLIER = {
  clear: "found clear topics",
  weak: "found only weak evidence for topics, or later documents fit them badly", // an update can lower the verdict
  none: "found no topics",
};

function doubts() {
  const all = topicsAt(mainLevel);
  const doubtful = all.filter(isDoubtful);
  const size = count(sum(doubtful.map((topic) => topic.size)), "document");
  const which = `${number(doubtful.length)} of the ${count(all.length, "cluster")} (${size})`;
  return doubtful.length > 0 && ` But ${which} ${doubtful.length > 1 ? "are" : "is"} doubtful.`;
}

function verdict() {
  if (!run.structure) return false;
  const [finding, reason] = VERDICTS[run.structure];
  if (isUpdate) {
    const lead = element("b", "An update does not test these documents for topics.");
    const earlier = ` The first fit ${EARLIER[run.structure]}; the old clusters' keywords and quality are from then.`;
    return element("p.verdict.earlier", { id: "verdict" }, lead, earlier);
  }
  const isForced = run.structure === "none" && topicsAt(mainLevel).length > 1;
  const warning = isForced && " The clusters below are not topics; do not read meaning into them.";
  const caveat = run.structure === "clear" ? doubts() : warning;
  return element(`p.verdict.${run.structure}`, { id: "verdict" }, element("b", finding), ` ${reason}`, caveat);
}

const disclosure = (title, ...content) => element("details", element("summary", title), content);
const bullets = (lines) =>
  element(
    "ul",
    lines.map((line) => element("li", { dir: "auto" }, line)),
  );

function setAside() {
  if (!run.n_unassigned) return false;
  const reasons = Object.entries(run.unassigned ?? {}).map(([reason, n]) => `${reason}: ${number(n)}`);
  const text = `${count(run.n_unassigned, "document")} in no cluster${reasons.length ? ` (${reasons.join(", ")})` : ""}. `;
  return element(
    "p",
    text,
    action("List", () => visit(ASIDE)),
  );
}

function cleaning() {
  const kinds = Object.entries(run.cleaning ?? {}).filter(([, found]) => found.documents);
  const title = ([kind, found]) => `${kind.replaceAll("_", " ")} in ${count(found.documents, "document")}`;
  const examples = kinds.map((kind) => [element("h3", title(kind)), bullets(kind[1].examples)]);
  const note = element(
    "p.meta",
    "Cleaning changes only what the fit sees: the page shows the original texts, and near-copies count in full. ",
    "Pass --raw to cluster the texts as they are.",
  );
  return kinds.length > 0 && disclosure(`Cleaning found ${kinds.map(title).join("; ")}`, examples, note);
}

function coverage() {
  const nDots = sum(dots.map((dot) => dot.length));
  return [
    nDots < run.n_documents - run.n_unassigned && `The map shows a sample of ${count(nDots, "document")}. `,
    isSample &&
      `The page holds ${number(entries.length)} of the ${number(run.n_documents)} documents; the assignments file has them all. `,
    nCut > 0 && `To keep the page small, ${count(nCut, "long text")} had to be cut. `,
    thumbnails.includes("") &&
      `${count(thumbnails.filter((one) => !one).length, "photo")} had no room for a thumbnail.`,
  ];
}

function paintStats() {
  const stats = [
    ["Documents", number(run.n_documents)],
    ["Clusters", number(topicsAt(mainLevel).length)],
    run.n_unassigned && ["Set aside", number(run.n_unassigned)],
    run.scores && !mergedInto.size && ["NMI", run.scores.nmi.toFixed(2)],
  ];
  fill(
    byId("stats"),
    stats.filter(Boolean).map(([name, value]) => element("div", element("dt", name), element("dd", value))),
  );
}

fill(
  byId("preface"),
  verdict(),
  element(
    "div.remarks",
    setAside(),
    cleaning(),
    run.n_edits > 0 && disclosure(`${count(run.n_edits, "edit")} since the fit`, bullets(run.edits)),
    run.n_violations > 0 &&
      disclosure(`Links that the clusters break: ${number(run.n_violations)}`, bullets(run.violations)),
    run.notices.length > 4
      ? disclosure(count(run.notices.length, "notice"), bullets(run.notices))
      : bullets(run.notices),
  ),
);
fill(byId("coverage"), coverage());
painters.push(paintStats);
