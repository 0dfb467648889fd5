// The tree and the choice of k. Python has laid out both, for the page and for notebooks alike.

// A drawing in its own units, stretched over its box. A null in `xs` lifts the pen.
function lines(xs, ys, [left, right], [top, bottom]) {
  const steps = xs.map((x, at) => {
    const point = `${(100 * (x - left)) / (right - left || 1)} ${(100 * (ys[at] - top)) / (bottom - top)}`;
    return x === null ? "" : `${at && xs[at - 1] !== null ? "L" : "M"}${point}`;
  });
  return shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, shape("path", { d: steps.join("") }));
}

function treeSection() {
  const { leaves, x, y, start, end } = run.tree;
  const leaf = ({ cluster, others }) =>
    element("div", topicLink(cluster), others > 0 && element("span.meta", `+${others}`));
  const note = [
    "Clusters that join further left are more alike. ",
    leaves.some(({ others }) => others) && "“+3” stands for 3 more clusters.",
  ];
  const drawing = element(
    "div.panel.chart.tree",
    element("div", leaves.map(leaf)),
    element("div", lines(x, y, [start, end], [-0.5, leaves.length - 0.5])),
  );
  return section("tree", "Tree", "Which clusters are alike", note, drawing);
}

function choiceSection() {
  const { candidates, evidence, ticks, chosen, reason } = run.choice;
  const [first, last] = [Math.min(candidates[0], chosen), Math.max(candidates.at(-1), chosen)].map(Math.log);
  const at = (k) => ({ "--value": (Math.log(k) - first) / (last - first || 1) });
  const drawing = element(
    "div.curve",
    candidates.map((k, place) =>
      element("i", { ...at(k), "--height": evidence[place] / greatest(evidence), title: `k = ${k}` }),
    ),
    ticks.map((k) => element("span.tick", at(k), k)),
    element("b.chosen", at(chosen), element("span", `k = ${chosen}`)),
  );
  const note = [
    reason,
    " Each bar is the evidence for that number of clusters: how sharply the runs stop agreeing on more groups.",
  ];
  return section(
    "choice",
    "Choice of k",
    `Why ${chosen === topicsAt(mainLevel).length && !isUpdate ? "" : "the fit chose "}${count(chosen, "cluster")}`,
    candidates.length > 1 ? note : reason,
    candidates.length > 1 && element("div.panel.chart", drawing),
  );
}
