// What changed, and the history of each benchmark.

const STATUS_COLOURS = {regression: "bad", suspected: "warn", improvement: "good"};
const STATUS_ORDER = Object.keys(STATUS_COLOURS);

const shortCommit = (commit) => (/^[0-9a-f]{40,}$/.test(commit) ? commit.slice(0, 10) : commit);
const formatLevel = (series, value, digits) =>
  (series.is_time ? formatNanoseconds : formatCount)(value, digits);
const seriesName = (series) =>
  (series.metric === "real_time" ? series.name : `${series.name} (${series.metric})`);
const sizeOf = (change) => Math.abs(change.percent ?? Number.MAX_VALUE);
const byUrgency = (a, b) =>
  STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status) || sizeOf(b) - sizeOf(a);

function commitRange(change) {
  if (!change.from_commit && !change.to_commit) return "";
  return `${shortCommit(change.from_commit)}..${shortCommit(change.to_commit)}`;
}

// One commit often changes many benchmarks, so they are told together.
function findingGroups(tracking) {
  const findings = tracking.series.flatMap((series) =>
    series.findings.map((finding) => ({...finding, series})));
  const groups = new Map();
  for (const finding of findings.sort(byUrgency)) {
    const {status, series, earliest, latest} = finding;
    const key = [status, series.device, earliest, latest].join();
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(finding);
  }
  return [...groups.values()];
}

function findingsCard(findings, devices, showSeries) {
  const [first] = findings;
  const tone = STATUS_COLOURS[first.status];
  const since = `since ${first.date.slice(0, 10)}, for ${counted(first.runs_since, "run")}`;
  return el("div.card",
    el("div.heading",
      el("h3", commitRange(first) ? ["In ", el("code", commitRange(first))] : "Commits unknown"),
      el(`span.badge.${tone}`, first.status)),
    el("p.muted", [devices[first.series.device].name, since, first.circumstances]
      .filter(Boolean).join(" · ")),
    list([
      ["Benchmark", ({series}) =>
        el("button.link", {onclick: () => showSeries(series)}, seriesName(series))],
      ["Kind", (finding) => finding.kind, "number"],
      ["Before", (finding) => formatLevel(finding.series, finding.before), "number"],
      ["After", (finding) => formatLevel(finding.series, finding.after), "number"],
      ["Change", (finding) => el(`strong.${tone}`, formatPercent(finding.percent)), "number"],
    ], findings, 8));
}

function absencesCard(title, status, absences) {
  return absences.length > 0 && el("div.card",
    el("div.heading", el("h3", title), el("span.badge.bad", status)),
    list([["Benchmark", (one) => one.name], ["Device", (one) => one.device],
      ["Message", (one) => one.message || "not in the run"]], absences, 8));
}

function newsSection(tracking, showSeries) {
  const cards = el("div");
  const more = paged(cards, findingGroups(tracking), 6,
    (findings) => findingsCard(findings, tracking.devices, showSeries));
  return el("section", {id: "changes"},
    el("h2", "What changed"),
    el(`div.card.verdict.${tracking.passed ? "good" : "bad"}`,
      el("strong", tracking.headline), tracking.notes.map((note) => el("p.muted", note))),
    absencesCard("Failed in the last run", "failed", tracking.failed),
    absencesCard("Missing from the last run", "missing", tracking.missing),
    cards, more);
}

// The lasting changes, and the findings that are not among them.
function marksOf(series) {
  const isNew = (finding) => !series.changes.some((change) => change.latest === finding.latest);
  return [...series.changes, ...series.findings.filter(isNew)];
}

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

  // The newest is labelled first, and an older one only where there is room.
  let free = area.x + area.w;
  context.font = `600 11px ${getComputedStyle(document.body).fontFamily}`;
  for (const change of marksOf(series).reverse()) {
    const left = graph.toDomXCoord(change.earliest - 1), right = graph.toDomXCoord(change.latest);
    context.fillStyle = colour(change.status === "suspected" ? "warn" : change.worse ? "bad" : "good");
    context.globalAlpha = 0.18;
    context.fillRect(left - 1, top, right - left + 2, area.h);
    context.globalAlpha = 1;
    const label = `${formatPercent(change.percent)} ${shortCommit(change.to_commit).slice(0, 12)}`;
    const width = context.measureText(label).width;
    const x = left - width - 5 >= area.x ? left - width - 5 : left + 5;
    if (x + width > free || right < area.x) continue;
    context.fillText(label, x, change.after > change.before === x < left ? top + 12 : bottom - 5);
    free = x - 8;
  }
  context.restore();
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
  const when = (index) => runs[index]?.date.slice(...(oneDay ? [11, 16] : [0, 10])) ?? "";
  const levels = marksOf(series).flatMap((change) => [change.before, change.after]);
  const box = chart("div.chart", () => [runs.map((run, index) => [index, values[index] ?? null]), {
    labels: ["run", "value"],
    colors: [colour("accent")],
    strokeWidth: runs.length > 200 ? 0.6 : 1.2,
    drawPoints: runs.length <= 200,
    pointSize: runs.length > 60 ? 1.5 : 2.5,
    valueRange: rangeWithoutSpikes(values, [...levels, values.at(-1)]),
    axes: {
      x: {drawGrid: false, axisLabelWidth: 76, ticker: wholeTicker(90, when)},
      y: {axisLabelWidth: 56, axisLabelFormatter: (value) => formatLevel(series, value, 4)},
    },
    underlayCallback: (context, area, graph) => drawMarks(context, area, graph, series, runs),
    highlightCallback: (event, index) => values[index] != null && tell(index),
    unhighlightCallback: () => tell(values.length - 1),
  }]);
  box.setAttribute("aria-label", `The history of ${seriesName(series)}`);
  return box;
}

function seriesCard(series, {name, runs}) {
  const readout = el("p.muted.readout");
  const [finding] = series.findings;
  return el("div.card",
    el("div.heading", el("h3", seriesName(series)),
      finding ? el(`span.badge.${STATUS_COLOURS[finding.status]}`, finding.status)
        : !series.current && el("span.badge.muted", "ended")),
    el("p.muted", name),
    historyChart(series, runs, readout),
    readout,
    series.changes.length > 0 && el("details.muted",
      el("summary", counted(series.changes.length, "lasting change")),
      series.changes.map((change) => el("p",
        `${change.date.slice(0, 10)}: a ${change.kind} of ${formatPercent(change.percent)} `,
        el("code", commitRange(change)), change.circumstances && ` (${change.circumstances})`))),
    series.accepted.map(({index, note}) =>
      el("p.muted", `Accepted from ${runs[index].date.slice(0, 10)}: ${note}`)));
}

// News first, and then what changed most lately.
function byInterest(a, b) {
  if (a.findings.length && b.findings.length) return byUrgency(a.findings[0], b.findings[0]);
  const lastChange = (series) => series.changes.at(-1)?.date ?? "";
  return b.findings.length - a.findings.length || b.current - a.current ||
    lastChange(b).localeCompare(lastChange(a));
}

function trackingSections(tracking) {
  const all = [...tracking.series].sort(byInterest);
  const plots = el("div");
  const search = el("input",
    {type: "search", placeholder: "Filter by name", "aria-label": "Filter", oninput: refresh});
  const changedOnly = el("input", {type: "checkbox", onchange: refresh});
  let device = -1;

  function show(chosen) {
    const grid = el("div.grid");
    const more = paged(grid, chosen, 8, (one) => seriesCard(one, tracking.devices[one.device]));
    plots.replaceChildren(chosen.length ? grid : el("p.muted", "No benchmark matches."), more);
  }
  function refresh() {
    const words = search.value.toLowerCase().split(/\s+/);
    show(all.filter((series) => (device < 0 || series.device === device) &&
      (!changedOnly.checked || marksOf(series).length > 0) &&
      words.every((word) => seriesName(series).toLowerCase().includes(word))));
  }
  function showSeries(series) {
    search.value = series.name;
    show([series]);
    history.scrollIntoView();
  }

  const history = el("section", {id: "history"},
    el("h2", "History"),
    el("div.controls", search,
      tracking.devices.length > 1 && labelledSelect("Device",
        ["All", ...tracking.devices.map((one) => one.name)], 0, (choice) => {
          device = choice - 1;
          refresh();
        }),
      el("label", changedOnly, " Only with changes")),
    plots,
    el("p.muted", "A band spans the runs between which a change came. A dashed line is a new " +
      "toolkit, driver or tuning cache. Drag to zoom; click twice to go back."));
  refresh();
  return [newsSection(tracking, showSeries), history];
}

