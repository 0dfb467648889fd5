// Breakdowns by a column, and what an update found. All counts and tests come from the summary.

const MOST_ROWS = 200; // of a table with a row for each topic
const PAPER_COLUMNS = 10;
const FEW_DOCUMENTS = 20; // with fewer in a period, each one moves a share by over 5 points

// `cells` has a row for each of `names`; a cell is {shade, text, title}, and may have `stands` and `onclick`.
function heatTable(headings, names, cells) {
  const drawCell = ({ shade, text, title, stands, onclick }) =>
    element(`td${stands ? ".stands" : ""}${onclick ? ".leads" : ""}`, { "--value": shade, title, onclick }, text);
  const head = element(
    "tr",
    element("th"),
    headings.map((heading) => element("th", element("div", { title: heading.textContent ?? heading }, heading))),
  );
  const density = headings.length <= 8 ? "few" : headings.length <= 30 ? "some" : "many";
  const rows = names.map((name, row) => element("tr", element("th", name), cells[row].map(drawCell)));
  return element(
    `table.heat.${density}`,
    { "--columns": headings.length },
    element("thead", head),
    element("tbody", rows),
  );
}

const rowsNote = (n) => n > MOST_ROWS && element("p.meta", `The ${MOST_ROWS} largest of ${number(n)} clusters.`);

// The rows of a breakdown's table, and one for the documents in no cluster, so that each column adds up.
function shareRows({ totals, clusters }) {
  const counts = totals.map((total, at) => total - sum(clusters.map((row) => row.counts[at])));
  return [...clusters.slice(0, MOST_ROWS), ...(sum(counts) ? [{ cluster: ASIDE, counts }] : [])];
}

function shareTable(breakdown) {
  const { column, kind, values, totals, clusters, standouts } = breakdown;
  const rows = shareRows(breakdown);
  const stands = new Set(standouts.map(({ cluster, value }) => `${cluster} ${value}`));
  const highest = greatest(rows.flatMap(({ counts }) => counts.map((n, at) => n / totals[at]))) || 1;
  const cell = ({ cluster, counts }, at) => ({
    shade: counts[at] / totals[at] / highest,
    text: counts[at] ? percent(counts[at] / totals[at]) : "",
    title: `${number(counts[at])} of the ${number(totals[at])} with ${values[at]}`,
    stands: stands.has(`${cluster} ${values[at]}`),
    onclick: kind === "group" && counts[at] ? () => visit(cluster, fieldQuery(column, values[at])) : undefined,
  });
  const part = (places) => {
    const drawn = heatTable(
      places.map((at) => values[at]),
      rows.map(({ cluster }) => topicLink(cluster)),
      rows.map((row) => places.map((at) => cell(row, at))),
    );
    const sizes = places.map((at) => element("th", number(totals[at])));
    drawn.tHead.append(element("tr.totals", element("th", "Documents"), sizes));
    return drawn;
  };
  // Paper cannot scroll, so there a wide table is cut into several.
  const parts = element("div.parts");
  let drawnFor;
  painters.push(() => {
    if (drawnFor === printing) return;
    drawnFor = printing;
    fill(parts, [...grouped(values.keys(), (at) => printing && Math.floor(at / PAPER_COLUMNS)).values()].map(part));
  });
  return [parts, rowsNote(clusters.length)];
}

// One document makes a share of 100%. So periods with few are pale, and do not set the scale.
const fewestFor = (totals) => Math.min(FEW_DOCUMENTS, Math.ceil(greatest(totals) / 4));

// A column for each period, on a scale of the topic's own.
function trendChart({ cluster, counts, trend }, { values, totals }) {
  const shares = counts.map((n, at) => n / totals[at]);
  const fewest = fewestFor(totals);
  const top = greatest(shares.filter((_, at) => totals[at] >= fewest)) || greatest(shares);
  const column = (share, at) =>
    element(totals[at] < fewest ? "i.pale" : "i", {
      "--value": Math.min(share / (top || 1), 1),
      title: `${values[at]}: ${number(counts[at])} of ${number(totals[at])} (${percent(share)})`,
    });
  const change = trend && `${trend.direction}, ${trend.since}: ${percent(trend.before)} → ${percent(trend.after)}`;
  return element(
    "div.trend.panel",
    { "--colour": colourOf(cluster) },
    topicLink(cluster),
    element(trend ? "p.hits" : "p.meta", change || "No change beyond chance"),
    element("div.columns", shares.map(column)),
    element(
      "p.meta.ends",
      [values[0], `scale to ${percent(top)}`, values.at(-1)].map((text) => element("span", text)),
    ),
  );
}

function meansTable({ column, mean, clusters }) {
  const digits = (value) =>
    Math.abs(value) < 1 ? value.toLocaleString("en", { maximumSignificantDigits: 3 }) : twoDecimals(value);
  const known = clusters
    .slice(0, MOST_ROWS)
    .filter((row) => row.mean !== null)
    .sort((a, b) => a.mean - b.mean);
  const rows = known.map((row) => [topicLink(row.cluster), digits(row.mean)]);
  return element(
    "div.panel.chart.means",
    table(["Cluster", `Mean ${column}`], [[element("b", "All"), digits(mean)], ...rows]),
  );
}

function breakdownSection(breakdown, place) {
  const { column, kind, period, values, totals, n_values, n_blank, clusters, findings, notices } = breakdown;
  const note = [
    `Each cluster's share of the documents ${kind === "date" ? `in each ${period}` : "with each value"}. `,
    kind === "date"
      ? "Each chart has its own scale, and skips periods with no documents. "
      : "A framed cell stands out by more than chance. ",
    kind === "date" &&
      totals.some((total) => total < fewestFor(totals)) &&
      `Pale periods have under ${count(fewestFor(totals), "document")}, and may run past the scale. `,
    values.length < n_values && `This shows ${values.length} of ${number(n_values)}; breakdown.csv has them all. `,
    n_blank > 0 && `${count(n_blank, "document")} had no value. `,
    notices.join(" "),
  ];
  const changingFirst = [...clusters].sort((a, b) => !a.trend - !b.trend);
  const charts =
    kind === "date" &&
    element(
      "div.trends",
      paged(changingFirst, 12, (row) => trendChart(row, breakdown)),
    );
  const shares = values.length > 0 && shareTable(breakdown);
  return section(
    `by-${place}`,
    `By ${column}`,
    `By ${column}`,
    note,
    element(
      "ul.findings",
      findings.map((finding) => element("li", finding)),
    ),
    breakdown.mean !== null && meansTable(breakdown),
    charts,
    shares &&
      (charts
        ? element("details.optional.panel.chart", element("summary", "As a table"), shares)
        : element("div.panel.chart", shares)),
  );
}

function updateSection() {
  if (!isUpdate) return false;
  const all = topicsAt(mainLevel).filter((topic) => topic.share_before !== null);
  const change = (topic) => topic.share - topic.share_before;
  const rows = all
    .sort((a, b) => b.new - a.new || Math.abs(change(b)) - Math.abs(change(a)))
    .slice(0, MOST_ROWS)
    .map((topic) => [
      [topicLink(topic.id), topic.new && element("i.tag", "new")],
      number(topic.size),
      topic.new ? "–" : percent(topic.share_before),
      percent(topic.share),
    ]);
  const nNew = all.filter((topic) => topic.new).length;
  const note = `The new documents formed ${nNew ? count(nNew, "new cluster") : "no new cluster"}. The largest changes come first.`;
  const content = element("div.panel.chart", table(["Cluster", "Documents", "Share before", "Share now"], rows));
  return section("update", "What is new", "What is new", note, content);
}
