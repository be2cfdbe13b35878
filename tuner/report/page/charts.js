// Line charts, drawn by dygraphs. It writes labels as markup, so it is given only numbers and dates.

const charts = new Map();
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

// `describe` returns [rows, options], and is asked again when the colours change.
function chart(selector, describe) {
  if (!globalThis.Dygraph) return el("p.muted", "This plot needs a Tunewright built with dygraphs.");
  const box = el(selector, {role: "img"});
  queueMicrotask(() => drawChart(box, describe));  // once it is in the page and has a width
  return box;
}

function drawChart(box, describe) {
  for (const [other, {graph}] of charts) {
    if (other !== box && other.isConnected) continue;
    graph.destroy();
    charts.delete(other);
  }
  if (!box.isConnected) return;
  // With dygraphs' own touch handlers, a finger on a chart could not scroll the page.
  const {mousedown, dblclick, willDestroyContextMyself} = Dygraph.defaultInteractionModel;
  const [rows, options] = describe();
  const graph = new Dygraph(box, rows, {
    legend: "never",
    showLabelsOnHighlight: false,
    interactionModel: {mousedown, dblclick, willDestroyContextMyself},
    axisLineColor: colour("line"),
    gridLineColor: colour("line"),
    axisLabelFontSize: 11,
    xRangePad: 8,
    yRangePad: 14,
    rightGap: 22,
    ...options,
  });
  charts.set(box, {graph, describe});
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const [box, {describe}] of [...charts]) drawChart(box, describe);
});

const valueAxis = (label) => ({axisLabelWidth: 52, pixelsPerLabel: 26, axisLabelFormatter: label});

// Ticks at round whole numbers, about `spacing` pixels apart.
function wholeTicker(spacing, label) {
  return (least, most, pixels) => {
    const wanted = Math.max(1, (most - least) * spacing / pixels);
    const power = 10 ** Math.floor(Math.log10(wanted));
    const stride = [1, 2, 3, 4, 5, 10].map((factor) => factor * power).find((one) => one >= wanted);
    const ticks = [];
    for (let v = Math.ceil(least / stride) * stride; v <= most; v += stride) {
      ticks.push({v, label: label(v)});
    }
    return ticks;
  };
}

function strokeLine(context, points, style, width, dashes = []) {
  context.save();
  context.strokeStyle = style;
  context.lineWidth = width;
  context.setLineDash(dashes);
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  context.stroke();
  context.restore();
}

// The range of the values without far spikes, which would flatten all else. `kept` stay in it.
function rangeWithoutSpikes(values, kept) {
  const sorted = values.filter((value) => value !== null).sort((a, b) => a - b);
  const cut = Math.floor(sorted.length / 40);
  const low = Math.min(sorted[cut], ...kept);
  const high = Math.max(sorted[sorted.length - 1 - cut], ...kept);
  const slack = Math.max(high - low, Math.abs(high) * 0.02) || 1;
  const near = sorted.filter((value) => value >= low - slack && value <= high + slack);
  const least = Math.min(low, near[0]), most = Math.max(high, near.at(-1));
  const margin = Math.max(0, slack - (most - least)) / 2;
  return [least - margin, most + margin];
}

