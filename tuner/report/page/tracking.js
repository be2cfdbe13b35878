// What changed, and the history of each benchmark.

const STATUS_COLOURS = {regression: "bad", suspected: "warn", improvement: "good"};
const STATUS_ORDER = Object.keys(STATUS_COLOURS);

const shortCommit = (commit) => (/^[0-9a-f]{40,}$/.test(commit) ? commit.slice(0, 10) : commit);
const formatLevel = (series, value, digits) =>
  (series.is_time ? formatNanoseconds : formatCount)(value, digits);
const seriesName = (series) =>
  (series.metric === "real_time" ? series.name : `${series.name} (${series.metric})`);
const sizeOf = (change) => Math.abs(change.percent ?? Number.MAX_VALUE);
const byUrgency = (a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status) ||
  b.date.localeCompare(a.date) || sizeOf(b) - sizeOf(a);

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
        el("button.link", {onclick: () => showSeries(series)}, breakable(seriesName(series)))],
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

function warningCard({title, headings, rows}) {
  return el("div.card", el("h3.warn", title),
    list(headings.map((heading, i) => [heading, (row) => row[i]]), rows, 8));
}

function newsSection(tracking, warnings, showSeries) {
  const cards = el("div.grid.fit");
  const more = paged(cards, findingGroups(tracking), 6,
    (findings) => findingsCard(findings, tracking.devices, showSeries));
  return el("section", {id: "changes"},
    el("h2", "What changed"),
    el(`div.card.verdict.${tracking.passed ? "good" : "bad"}`,
      el("strong", tracking.headline), tracking.notes.map((note) => el("p.muted", note))),
    absencesCard("Failed in the last run", "failed", tracking.failed),
    absencesCard("Missing from the last run", "missing", tracking.missing),
    warnings.map(warningCard), cards, more);
}

function seriesCard(series, {name, runs}) {
  const readout = el("p.muted.readout");
  const [finding] = series.findings;
  return el("div.card",
    el("div.heading", el("h3", breakable(seriesName(series))),
      finding ? el(`span.badge.${STATUS_COLOURS[finding.status]}`, finding.status)
        : !series.current && el("span.badge.muted", "ended")),
    el("p.muted", name),
    historyChart(series, runs, readout),
    readout,
    series.changes.length > 0 && el("details.muted",
      el("summary", counted(series.changes.length, "lasting change")),
      series.changes.map((change) => el("p",
        `${change.date.slice(0, 10)}: ${change.kind}, ${formatPercent(change.percent)} `,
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

function trackingSections(tracking, warnings) {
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
  return [newsSection(tracking, warnings, showSeries), history];
}

