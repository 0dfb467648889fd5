// Breakdowns by a column, and what an update found. All counts and tests come from the summary.

const MOST_ROWS = 200; // of a table with a row for each topic

// `cells` has a row for each of `names`; a cell is {shade, text, title}, and may have `stands` and `onclick`.
function heatTable(headings, names, cells) {
  const drawCell = ({ shade, text, title, stands, onclick }) =>
    element(stands ? "td.stands" : "td", { "--value": shade, title, onclick }, text);
  const head = element(
    "tr",
    element("th"),
    headings.map((heading) => element("th", element("div", heading))),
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

function shareTable({ values, totals, clusters, standouts }) {
  const rows = clusters.slice(0, MOST_ROWS);
  const stands = new Set(standouts.map(({ cluster, value }) => `${cluster} ${value}`));
  const highest = greatest(rows.flatMap(({ counts }) => counts.map((n, at) => n / totals[at]))) || 1;
  const cells = rows.map(({ cluster, counts }) =>
    counts.map((n, at) => ({
      shade: n / totals[at] / highest,
      text: n ? percent(n / totals[at]) : "",
      title: `${number(n)} of the ${number(totals[at])} with ${values[at]}`,
      stands: stands.has(`${cluster} ${values[at]}`),
    })),
  );
  const headings = values.map((value, at) => `${value} (${number(totals[at])})`);
  return [
    heatTable(
      headings,
      rows.map(({ cluster }) => topicLink(cluster)),
      cells,
    ),
    rowsNote(clusters.length),
  ];
}

// A column for each period, on a scale of the topic's own.
function trendChart({ cluster, counts, trend }, { values, totals }) {
  const shares = counts.map((n, at) => n / totals[at]);
  const highest = greatest(shares);
  const column = (share, at) =>
    element("i", {
      "--value": share / (highest || 1),
      title: `${values[at]}: ${number(counts[at])} (${percent(share)})`,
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
      [values[0], `highest ${percent(highest)}`, values.at(-1)].map((text) => element("span", text)),
    ),
  );
}

function meansTable({ column, mean, clusters }) {
  const digits = (value) =>
    value.toLocaleString("en", Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });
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
  const { column, kind, period, values, n_values, n_blank, clusters, findings, notices } = breakdown;
  const note = [
    `Each cluster's share of the documents ${kind === "date" ? `in each ${period}` : "with each value"}. `,
    kind === "date"
      ? "Each chart has its own scale, and skips periods with no documents. "
      : "A framed cell stands out by more than chance. ",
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
        ? element("details.panel.chart", element("summary", "As a table"), shares)
        : element("div.panel.chart", shares)),
  );
}

function updateSection() {
  const all = topicsAt(mainLevel).filter((topic) => topic.share_before !== null);
  if (!all.length) return false;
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
