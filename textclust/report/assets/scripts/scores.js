// The result against the known topics.

const SCORES = [
  ["nmi", "NMI", "Information shared by clusters and topics"],
  ["ari", "ARI", "Agreement on pairs, beyond chance"],
  ["accuracy", "Accuracy", "With one cluster matched to each topic"],
  ["purity", "Purity", "Share in their cluster's main topic"],
  ["f_measure", "F-measure", "Balance of precision and recall"],
];

function confusionTable({ topics: known, clusters, counts, shares }) {
  const cells = known.map((label, row) =>
    clusters.map((cluster, column) => {
      const [n, shade] = [counts[row][column], shares[row][column]];
      const onclick = () => visit(cluster, fieldQuery("label", label));
      return n
        ? { shade, text: shade >= 0.02 && number(n), title: `${number(n)} of ${label} in ${figureName(cluster)}`, onclick }
        : {};
    }),
  );
  return heatTable(
    clusters.map((id) => element("span", { "data-name": id }, figureName(id))),
    known,
    cells,
  );
}

function scoresSection() {
  const { n_documents, n_topics, topics: known, confusion } = run.scores;
  const tile = ([key, name, meaning]) =>
    element("div.panel", element("dt", name), element("dd", run.scores[key].toFixed(3)), element("dd.meta", meaning));
  const rows = known.map(({ topic, size, cluster, count: n, cluster_size }) => [
    topic,
    topicLink(cluster),
    `${number(n)} of ${number(size)}`,
    percent(n / size),
    percent(n / cluster_size),
  ]);
  const headings = ["Known topic", "Main cluster", "Holds", "Of the topic", "Of the cluster"];
  const title = `Scores by topic${known.length < n_topics ? ` (the ${number(known.length)} largest, among as many clusters)` : ""}`;
  const note = [
    `Over ${count(n_documents, "labelled document")}; 1 is a perfect match. In the heat map, rows are known topics, `,
    "columns are clusters, and the shade is the share of the topic. ",
    !confusion.is_whole &&
      `It shows ${count(confusion.topics.length, "topic")} and ${count(confusion.clusters.length, "cluster")}, each topic's main one among them.`,
  ];
  return section(
    "scores",
    "Scores",
    "Against the known topics",
    note,
    element("dl.tiles", SCORES.map(tile)),
    element("div.panel.chart", { id: "confusion" }, confusionTable(confusion)),
    element(
      "details.panel.chart",
      { id: "by-topic", open: rows.length <= 30 ? "" : undefined },
      element("summary", title),
      table(headings, rows),
    ),
  );
}
