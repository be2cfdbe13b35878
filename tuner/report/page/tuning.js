// The winners and failures of each kernel.

const speedupOf = (winner) => (winner.default_ms ? winner.default_ms / winner.best_ms : 0);
const workloadOf = (winner) => winner.workload || winner.device;  // a kernel may have no axes

function winnersCard(kernel, showSweep) {
  const {winners} = kernel;
  const devices = new Set(winners.map((winner) => winner.device));
  const hasAxes = winners.some((winner) => winner.workload);
  const speedups = winners.map(speedupOf).filter(Boolean);
  const largest = Math.max(...speedups);
  const mean = Math.exp(speedups.reduce((sum, one) => sum + Math.log(one), 0) / speedups.length);
  const describe = (winner) => [
    winner.best === undefined ? el("span.bad", "nothing works") : el("code", winner.best),
    !winner.confirmed && winner.best && el("span.muted", " (fastest trial, not confirmed)"),
    ...winner.warnings.map((warning) => el("p.warn", warning)),
  ];
  return el("div.card", el("h3", "Winners"),
    el("p.muted", [
      devices.size === 1 && [...devices][0],
      speedups.length > 0 && `${formatRatio(mean)} over the default, as a geometric mean`,
    ].filter(Boolean).join(" · ")),
    list([
      [hasAxes ? "Workload" : "Device", (winner) => (winner.sweeps
        ? el("button.link", {onclick: () => showSweep(winner.sweeps[0])}, workloadOf(winner))
        : workloadOf(winner)), "label"],
      hasAxes && devices.size > 1 && ["Device", (winner) => winner.device, "label"],
      speedups.length > 0 && ["Speed-up", (winner) => speedupOf(winner) > 0 &&
        meter(speedupOf(winner) / largest, formatRatio(speedupOf(winner)))],
      ["Best", (winner) => formatMilliseconds(winner.best_ms), "number"],
      speedups.length > 0 && ["Default", (winner) => formatMilliseconds(winner.default_ms), "number"],
      ["Configuration", describe],
    ].filter(Boolean), winners, 24));
}

function failuresCard({failures}) {
  const groups = el("div");
  const more = paged(groups, failures, 10, ({status, cause, message, count, examples}) =>
    el("details.failure",
      el("summary", el("span.badge.bad", `${count} ${status}`), " ",
        cause ? el("code", cause.slice(0, 300)) : el("span.muted", "with no message")),
      examples.map((example) => el("p.muted", example)),
      count > examples.length && el("p.muted", `and ${count - examples.length} more`),
      message && el("pre", message)));
  const total = failures.reduce((sum, group) => sum + group.count, 0);
  return el("div.card", el("h3", "Failures"),
    el("p.muted", total ? `${total} over all workloads, by their first error.` : "No trial failed."),
    groups, more);
}

function kernelView(kernel) {
  const explorer = el("div");
  const names = kernel.sweeps.map(({workload, device}) => (workload ? `${workload} on ${device}` : device));
  const cards = el("div");
  const drawSweep = (number) => cards.replaceChildren(sweepCards(kernel.sweeps[number]));
  function chooseSweep(number) {
    explorer.replaceChildren(
      el("div.controls", labelledSelect("Trials of", names, number, drawSweep)), cards);
    drawSweep(number);
  }
  if (names.length) chooseSweep(0);
  const winners = winnersCard(kernel, (number) => {
    chooseSweep(number);
    explorer.scrollIntoView();
  });
  return [winners, explorer, failuresCard(kernel)];
}

function tuningSection(kernels) {
  const view = el("div", kernelView(kernels[0]));
  return el("section", {id: "tuning"},
    el("h2", "Tuning"),
    el("div.controls", labelledSelect("Kernel", kernels.map((kernel) => kernel.name), 0,
      (choice) => view.replaceChildren(...kernelView(kernels[choice])))),
    view);
}

