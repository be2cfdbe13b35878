// The trials of one workload on one device.

const MOST_DOTS = 2000;

// Its times, with null for a failure, and each parameter's choices as numbers.
function unpackSweep(sweep) {
  const times = sweep.times_ms.split(",").map((text) => (text ? Number(text) : null));
  const parameters = sweep.parameters.filter((parameter) => parameter.values.length > 1)
    .map((parameter) => ({...parameter, choices: parameter.choices.split(",").map(Number)}))
    .sort((a, b) => b.share - a.share);
  return {times, parameters, best: times.reduce((best, time) => Math.min(best, time ?? best), Infinity)};
}

function progressCard({times, parameters, best}) {
  const stride = Math.ceil(times.length / MOST_DOTS);
  const rows = [];
  let bestYet = null;
  times.forEach((time, index) => {
    const improves = time !== null && time < (bestYet ?? Infinity);
    if (improves) bestYet = time;
    if (improves || index % stride === 0 || index === times.length - 1) {
      rows.push([index + 1, time, bestYet]);
    }
  });
  const readout = el("p.muted.readout");
  const tell = (trial) => {
    const values = parameters.map(({name, values, choices}) => `${name}=${values[choices[trial - 1]]}`);
    readout.textContent =
      `Trial ${trial}: ${formatMilliseconds(times[trial - 1]) || "failed"} · ${values.join(" ")}`;
  };
  const tellBest = () => tell(times.indexOf(best) + 1);
  tellBest();
  const ceiling = times.reduce((most, time) => (time > most && time < 3 * best ? time : most), best);
  const box = chart("div.chart.tall", () => [rows, {
    labels: ["trial", "time", "best"],
    series: {
      time: {color: colour("muted"), strokeWidth: 0, drawPoints: true, pointSize: rows.length > 300 ? 1 : 2},
      best: {color: colour("accent"), strokeWidth: 2, stepPlot: true},
    },
    valueRange: [best * 0.99, ceiling * 1.01],
    axes: {
      x: {drawGrid: false, ticker: wholeTicker(60, String)},
      y: valueAxis((ms) => formatNanoseconds(ms * 1e6, 4)),
    },
    highlightCallback: (event, trial) => tell(trial),
    unhighlightCallback: tellBest,
  }]);
  box.setAttribute("aria-label", "The best time against the number of trials");
  const enough = times.findIndex((time) => time !== null && time <= best * 1.05) + 1;
  return el("div.card", el("h3", "Best time against trials"),
    el("p.muted", `Within 5% of the best after ${enough} of ${counted(times.length, "trial")}.`),
    box, readout);
}

function influenceCard({parameters}) {
  return el("div.card.narrow", el("h3", "Which parameters matter"),
    list([
      ["Parameter", (parameter) => parameter.name],
      ["Of the variance", ({share}) => meter(share, `${Math.round(100 * share)}%`)],
      ["Worst value", (parameter) => formatRatio(parameter.worst_cost), "number"],
    ], parameters, 20),
    el("p.muted", "Each is taken alone, over the trials made. The last column compares the fastest " +
      "trial that had a parameter's worst value with the fastest of all."));
}

// `heat` goes from 0 for the fastest to 1. The lightness alone tells the order.
function heatStyle(heat) {
  const lightness = 92 - 62 * heat;
  return `background: oklch(${lightness}% ${0.13 - 0.03 * heat} ${105 + 175 * heat}); ` +
    `color: ${lightness > 58 ? "#000" : "#fff"}`;
}

function heatTable({times, best}, down, across) {
  const cells = down.values.map(() => across.values.map(() => undefined));
  times.forEach((time, trial) => {
    const row = cells[down.choices[trial]], column = across.choices[trial];
    row[column] = Math.min(row[column] ?? Infinity, time ?? Infinity);
  });
  const worst = cells.flat().filter(Number.isFinite).reduce((a, b) => Math.max(a, b), best * 1.25);
  const cell = (time) => {
    if (time === undefined) return el("td.muted", {title: "not tried"}, "·");
    if (time === Infinity) return el("td.bad", "failed");
    const style = heatStyle(Math.min(1, Math.log(time / best) / Math.log(Math.min(worst / best, 8))));
    return el(time === best ? "td.best" : "td", {style, title: formatMilliseconds(time)},
      formatRatio(time / best));
  };
  return el("table.heat",
    el("thead", el("tr", el("th"), across.values.map((value) => el("th", value)))),
    el("tbody", cells.map((row, i) => el("tr", el("th", down.values[i]), row.map(cell)))));
}

function heatCard(trials) {
  const cost = (number) => trials.parameters[number].worst_cost;
  const chosen = [...trials.parameters.keys()].sort((a, b) => cost(b) - cost(a)).slice(0, 2);
  const table = el("div.scroller");
  const draw = () =>
    table.replaceChildren(heatTable(trials, ...chosen.map((one) => trials.parameters[one])));
  const names = trials.parameters.map((parameter) => parameter.name);
  draw();
  return el("div.card", el("h3", "Two parameters together"),
    el("p.muted", "The fastest trial with each pair of values, against the fastest of all."),
    el("div.controls", ["Rows", "Columns"].map((label, side) =>
      labelledSelect(label, names, chosen[side], (choice) => {
        chosen[side] = choice;
        draw();
      }))),
    table);
}

function sweepCards(sweep) {
  const trials = unpackSweep(sweep);
  if (trials.best === Infinity) return el("p.muted", "No configuration of this sweep has a time.");
  return el("div",
    el("div.grid", progressCard(trials), trials.parameters.length > 0 && influenceCard(trials)),
    trials.parameters.length > 1 && heatCard(trials));
}

