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
      speedups.length > 0 && `${formatRatio(mean)} over ${kernel.incumbent}, as a geometric mean`,
    ].filter(Boolean).join(" · ")),
    kernel.stale > 0 &&
      el("p.warn", `Stale, and not served until they are tuned again: ${counted(kernel.stale, "winner")}.`),
    list([
      [hasAxes ? "Workload" : "Device", (winner) => (winner.sweeps
        ? el("button.link", {onclick: () => showSweep(winner.sweeps[0])}, workloadOf(winner))
        : workloadOf(winner)), "label"],
      hasAxes && devices.size > 1 && ["Device", (winner) => winner.device, "label"],
      speedups.length > 0 && ["Speed-up", (winner) => speedupOf(winner) > 0 &&
        meter(speedupOf(winner) / largest, formatRatio(speedupOf(winner)))],
      ["Best", (winner) => formatMilliseconds(winner.best_ms), "number"],
      speedups.length > 0 && [kernel.incumbent === "the default" ? "Default" : kernel.incumbent,
        (winner) => formatMilliseconds(winner.default_ms), "number"],
      ["Configuration", describe],
    ].filter(Boolean), winners, 24));
}

// A bar on a log scale, in which a configuration keeps its colour, and the same as a table.
function servedLine({device, others, axis, ranges}, hues, namesDevice) {
  const colourOf = ({configuration}) => `background: oklch(70% 0.12 ${hues.get(configuration)})`;
  const sizesOf = ({low, high}) => `${low.toLocaleString("en")} to ${high.toLocaleString("en")}`;
  return el("div",
    el("h4", [others, namesDevice && `on ${device}`].filter(Boolean).join(" ")),
    el("div.served", ranges.map((range) => el("i", {
      style: `${colourOf(range)}; flex-grow: ${Math.log((range.high + 1) / range.low)}`,
      title: `${sizesOf(range)}: ${range.configuration}`,
    }))),
    list([
      [axis, (range) => [el("i.swatch", {style: colourOf(range)}), sizesOf(range)], "label"],
      ["Configuration", (range) => [el("code", range.configuration),
        !range.is_tuned && el("span.muted", " (no winner is served here)")]],
    ], ranges));
}

function servedCard({served}) {
  const names = new Set(served.flatMap(({ranges}) => ranges.map((range) => range.configuration)));
  const hues = new Map([...names].map((name, i) => [name, (250 + 137.5 * i) % 360]));
  const namesDevice = served.some((line) => line.device !== served[0].device);
  const lines = el("div");
  const more = paged(lines, served, 4, (line) => servedLine(line, hues, namesDevice));
  return el("div.card", el("h3", "Which configuration serves which sizes"),
    el("p.muted", "What a look-up gives in a cache that is exported from these results."),
    lines, more);
}

function variantsCard({variants}) {
  const hasRegisters = variants.some(([, , registers]) => registers);
  return el("div.card", el("h3", "Variants"),
    list([
      ["Configuration", ([configuration]) => el("code", configuration)],
      ["Time", ([, time]) => formatMilliseconds(time), "number"],
      hasRegisters && ["Registers", ([, , registers]) => registers || "", "number"],
      hasRegisters && ["Spilled bytes",
        ([, , registers, spills]) => (spills ? el("span.bad", spills) : registers ? 0 : ""), "number"],
    ].filter(Boolean), variants, 8));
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
  function drawSweep(number) {
    const winner = kernel.winners.find(({sweeps}) => sweeps?.includes(number));
    cards.replaceChildren(sweepCards(kernel.sweeps[number]));
    if (winner?.variants?.length) cards.append(variantsCard(winner));
  }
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
  return [winners, kernel.served && servedCard(kernel), explorer, failuresCard(kernel)].filter(Boolean);
}

function tuningSection(kernels) {
  const view = el("div", kernelView(kernels[0]));
  return el("section", {id: "tuning"},
    el("h2", "Tuning"),
    el("div.controls", labelledSelect("Kernel", kernels.map((kernel) => kernel.name), 0,
      (choice) => view.replaceChildren(...kernelView(kernels[choice])))),
    view);
}

