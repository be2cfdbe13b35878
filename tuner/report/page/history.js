// The plot of one series, with its changes.

// The lasting changes, and the findings that are not among them.
function marksOf(series) {
  const isNew = (finding) => !series.changes.some((change) => change.latest === finding.latest);
  return [...series.changes, ...series.findings.filter(isNew)];
}

const toneOf = (change) => (change.status === "suspected" ? "warn" : change.worse ? "bad" : "good");

function drawMarks(context, area, graph, series, runs) {
  const top = area.y, bottom = area.y + area.h;
  context.save();
  context.beginPath();
  context.rect(area.x, top, area.w, area.h);
  context.clip();
  runs.forEach((run, index) => {
    const x = graph.toDomXCoord(index - 0.5);
    if (run.setup) strokeLine(context, [[x, top], [x, bottom]], colour("mark"), 1.5, [4, 3]);
  });

  const levels = series.changes.flatMap((change) => (change.kind === "step"
    ? [[change.index - 0.5, change.before], [change.index - 0.5, change.after]]
    : [[change.earliest - 1, change.before], [change.latest, change.after]]));
  if (levels.length) {
    const ends = [[0, levels[0][1]], ...levels, [runs.length - 1, levels.at(-1)[1]]];
    strokeLine(context, ends.map(([x, y]) => graph.toDomCoords(x, y)), colour("muted"), 1);
  }

  context.globalAlpha = 0.2;
  for (const change of marksOf(series)) {
    const left = graph.toDomXCoord(change.earliest - 1), right = graph.toDomXCoord(change.latest);
    context.fillStyle = colour(toneOf(change));
    context.fillRect(left - 1, top, right - left + 2, area.h);
  }
  context.restore();
}

// Above the plot. The largest is labelled first, and the others where there is room.
function labelMarks(strip, area, graph, series) {
  strip.replaceChildren();
  const taken = [];
  for (const change of marksOf(series).sort((a, b) => sizeOf(b) - sizeOf(a))) {
    const middle = graph.toDomXCoord((change.earliest - 1 + change.latest) / 2);
    if (middle < area.x || middle > area.x + area.w) continue;
    const label = strip.appendChild(el(`span.${toneOf(change)}`,
      `${formatPercent(change.percent)} ${shortCommit(change.to_commit).slice(0, 12)}`));
    const width = label.offsetWidth + 8;
    const left = Math.max(0, Math.min(middle - width / 2, strip.offsetWidth - width));
    label.style.left = `${left + 4}px`;
    if (taken.some(([from, to]) => left < to && left + width > from)) label.remove();
    else taken.push([left, left + width]);
  }
}

function historyChart(series, runs, readout) {
  const values = series.values.split(",").map((text) => (text ? text * series.unit : null));
  const tell = (index) => {
    const {date, commit, setup} = runs[index];
    readout.textContent = [formatLevel(series, values[index], 4), date.slice(0, 16).replace("T", " "),
      shortCommit(commit), setup].filter(Boolean).join(" · ");
  };
  tell(values.length - 1);
  const oneDay = runs[0].date.slice(0, 10) === runs.at(-1).date.slice(0, 10);
  const when = (index) => runs[index]?.date.slice(...(oneDay ? [11, 19] : [0, 10])) ?? "";
  const levels = marksOf(series).flatMap((change) => [change.before, change.after]);
  const strip = el("div.marks");
  const box = chart("div.chart", () => [runs.map((run, index) => [index, values[index] ?? null]), {
    labels: ["run", "value"],
    colors: [colour("accent")],
    strokeWidth: runs.length > 200 ? 0.6 : 1.2,
    drawPoints: runs.length <= 200,
    pointSize: runs.length > 60 ? 1.5 : 2.5,
    valueRange: rangeWithoutSpikes(values, [...levels, values.at(-1)]),
    axes: {
      x: {drawGrid: false, axisLabelWidth: 76, ticker: wholeTicker(90, when)},
      y: valueAxis((value) => formatLevel(series, value, 4)),
    },
    underlayCallback: (context, area, graph) => {
      drawMarks(context, area, graph, series, runs);
      labelMarks(strip, area, graph, series);
    },
    highlightCallback: (event, index) => values[index] != null && tell(index),
    unhighlightCallback: () => tell(values.length - 1),
  }]);
  box.setAttribute("aria-label", `The history of ${seriesName(series)}`);
  return [strip, box];
}

