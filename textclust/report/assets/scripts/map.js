// The map. Documents at one position share a dot, which grows with their number.

const MARGIN = 26; // pixels
const MOST_LABELS = 60;
const FEW_LABELS = 8; // so few have room to stand in full, and clear of their dots
const canvas = byId("map").querySelector("canvas");
const [xs, ys] = docs.positions;
const dots = [
  ...grouped(
    entries.filter((entry) => xs[entry] !== null),
    (entry) => `${xs[entry]} ${ys[entry]}`,
  ).values(),
];
dots.sort((a, b) => b.length - a.length); // large ones lie behind
const wholeMap = boxAround(dots.map(([entry]) => [xs[entry], ys[entry]]));
let frame = wholeMap; // the part in view
let framedTopic;
let scale, toScreen, toMap, radiusOf;

function boxAround(points) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [-greatest(values.map((value) => -value)), greatest(values)];
  });
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left + 0.01, height: bottom - top + 0.01 };
}

const screenPlace = (entry) => toScreen([xs[entry], ys[entry]]);

function paintMap() {
  if (view.topic?.id !== framedTopic && view.opened < 0) frame = wholeMap;
  framedTopic = view.topic?.id;
  const { clientWidth: width, clientHeight: height } = byId("map");
  scale = Math.min((width - 2 * MARGIN) / frame.width, (height - 2 * MARGIN) / frame.height);
  toScreen = ([x, y]) => [width / 2 + scale * (x - frame.x), height / 2 + scale * (y - frame.y)];
  toMap = ([x, y]) => [frame.x + (x - width / 2) / scale, frame.y + (y - height / 2) / scale];
  const sharpness = Math.max(devicePixelRatio, 2);
  const pen = Object.assign(canvas, { width: width * sharpness, height: height * sharpness }).getContext("2d");
  pen.scale(sharpness, sharpness);

  const zoom = Math.min(wholeMap.width / frame.width, wholeMap.height / frame.height);
  const radius = Math.min(Math.max((0.2 * Math.sqrt(width * height * zoom)) / Math.sqrt(dots.length), 1.4), 6);
  radiusOf = (dot) => Math.min(radius * Math.sqrt(dot.length), height / 12);
  const circle = (entry, size) => {
    pen.beginPath();
    pen.arc(...screenPlace(entry), size, 0, 2 * Math.PI);
  };
  const drawDot = (dot, opacity) => {
    Object.assign(pen, { fillStyle: colourOf(topicAt(dot[0], view.level).id), globalAlpha: opacity });
    circle(dot[0], radiusOf(dot));
    pen.fill();
  };
  const listed = new Set(view.listed);
  const isLit = (dot) => dot.some((entry) => listed.has(entry));
  for (const dot of dots) if (!isLit(dot)) drawDot(dot, 0.12);
  for (const dot of dots) if (isLit(dot)) drawDot(dot, dot.length > 9 ? 0.6 : 0.8);
  if (view.opened >= 0 && xs[view.opened] !== null) {
    drawDot([view.opened], 1);
    circle(view.opened, radius + 5);
    Object.assign(pen, { strokeStyle: getComputedStyle(canvas).color, lineWidth: 2 }).stroke();
  }
  byId("zoom-out").disabled = frame === wholeMap;
  paintLabels(width, height);
}

// How far up and down a topic's dots reach around a point of the screen.
function reachOf(topic, x, y) {
  const own = dots.filter(([entry]) => isIn(entry, topic)).map(([entry]) => screenPlace(entry));
  const drops = own.filter((dot) => Math.hypot(dot[0] - x, dot[1] - y) < 40).map((dot) => dot[1] - y);
  return [Math.max(0, ...drops.map((drop) => -drop)), Math.max(0, ...drops)];
}

// During a search, a label stands among the hits: at the one nearest to their middle.
function placeOf(topic) {
  if (!view.found) return topic.place;
  const hits = view.listed.filter((entry) => xs[entry] !== null && isIn(entry, topic));
  if (!hits.length) return null;
  const [x, y] = [xs, ys].map((axis) => Float64Array.from(hits, (entry) => axis[entry]).sort()[hits.length >> 1]);
  const away = (entry) => Math.hypot(xs[entry] - x, ys[entry] - y);
  const nearest = hits.reduce((best, entry) => (away(entry) < away(best) ? entry : best));
  return [xs[nearest], ys[nearest]];
}

// Where labels collide, the larger topic keeps its own. Zooming in brings the others back.
function paintLabels(width, height) {
  const named = [];
  for (const topic of view.topic ? [view.topic] : ranked(topicsAt(view.level))) {
    const place = placeOf(topic);
    const [x, y] = place ? toScreen(place) : [-1, -1];
    if (x >= 0 && x <= width && y >= 0 && y <= height) named.push({ topic, x, y });
    if (named.length === MOST_LABELS) break;
  }
  const labels = named.map(({ topic }) => element("span", { "--colour": colourOf(topic.id) }, topic.name));
  fill(byId("labels"), labels).classList.toggle("crowded", labels.length > FEW_LABELS);
  const sizes = labels.map((label) => [label.offsetWidth, label.offsetHeight]);
  const kept = [];
  let area = 0;
  sizes.forEach(([wide, high], at) => {
    const { topic, x, y } = named[at];
    const left = Math.min(Math.max(x - wide / 2, 2), width - wide - 2);
    const [up, down] = labels.length > FEW_LABELS ? [0, 0] : reachOf(topic, x, y);
    const isFree = (top) =>
      !kept.some((box) => left < box.right && box.left < left + wide && Math.abs(top - box.top) < high + 2);
    const top = [Math.max(y - up - high - 7, 2), Math.min(y + down + 7, height - high)].find(isFree);
    if (top === undefined || area > 0.1 * width * height) return labels[at].remove();
    Object.assign(labels[at].style, { left: `${left}px`, top: `${top}px` });
    kept.push({ left, right: left + wide, top });
    area += wide * high;
  });
}

// The nearest dot within reach of a pointer; a finger reaches further.
function dotAt(event) {
  let [nearest, reach] = [undefined, event.pointerType === "touch" ? 24 : 10];
  for (const dot of dots) {
    const [x, y] = screenPlace(dot[0]);
    const away = Math.hypot(x - event.offsetX, y - event.offsetY);
    const distance = away < radiusOf(dot) ? Math.min(away, 9) : away; // a small dot on a large one can still be hit
    if (distance < reach) [nearest, reach] = [dot, distance];
  }
  return nearest;
}

function openDot(dot) {
  const entry = dot.find((other) => view.listed.includes(other)) ?? dot[0];
  go({ row: docs.rows[entry] + 1, ...(!view.found && { cluster: topicAt(entry, view.level).id }) });
  if (narrow.matches) byId("results").firstChild.scrollIntoView({ block: "nearest" });
}

function showTooltip(dot, { clientX, clientY }) {
  const tooltip = fill(byId("tooltip"), dot && documentView(dot[0], dot.length, false));
  tooltip.hidden = !dot;
  canvas.style.cursor = dot ? "pointer" : "";
  const fitsBelow = clientY + 14 + tooltip.offsetHeight < innerHeight;
  tooltip.style.left = `${Math.max(0, Math.min(clientX + 14, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${fitsBelow ? clientY + 14 : clientY - 14 - tooltip.offsetHeight}px`;
}

function zoomTo(box) {
  frame = box;
  paintMap();
}

// Only a mouse drags. A finger scrolls the page.
let drag; // its first corner, and the box so far
canvas.onpointerdown = (event) => {
  drag = event.pointerType === "mouse" && !event.button ? { from: [event.offsetX, event.offsetY] } : undefined;
  if (drag) canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = (event) => {
  if (event.pointerType !== "mouse") return;
  const isDragging = drag && event.buttons;
  showTooltip(!isDragging && dotAt(event), event);
  if (!isDragging) return;
  const corners = [drag.from, [event.offsetX, event.offsetY]];
  const { x, y, width, height } = boxAround(corners);
  drag.box = width + height > 16 && boxAround(corners.map(toMap));
  byId("zoom-box").style.cssText =
    `left:${x - width / 2}px;top:${y - height / 2}px;width:${width}px;height:${height}px`;
  byId("zoom-box").hidden = !drag.box;
};
canvas.onclick = (event) => {
  byId("zoom-box").hidden = true;
  if (drag?.box) zoomTo(drag.box);
  else if (event.detail < 2 && dotAt(event)) openDot(dotAt(event));
};
canvas.onpointerleave = () => (byId("tooltip").hidden = true);
canvas.ondblclick = byId("zoom-out").onclick = () => zoomTo(wholeMap);
byId("zoom-in").onclick = () => {
  const opened = (xs[view.opened] ?? null) !== null && [xs[view.opened], ys[view.opened]];
  const [x, y] = opened || (view.topic && placeOf(view.topic)) || [frame.x, frame.y];
  zoomTo({ x, y, width: frame.width / 2, height: frame.height / 2 });
};
addEventListener("scroll", canvas.onpointerleave);
new ResizeObserver(() => view && paintMap()).observe(byId("map"));
painters.push(paintMap);
