const data = JSON.parse(document.getElementById("data").textContent);
const sections = [
  ...(data.tracking ? trackingSections(data.tracking, data.warnings) : []),
  ...(data.tuning ? [tuningSection(data.tuning)] : []),
];
document.title = document.querySelector("h1").textContent = data.title;
document.querySelector("main").replaceChildren(...sections);
if (sections.length > 1) {
  document.querySelector("nav").append(...sections.map((section) =>
    el("a", {href: `#${section.id}`}, section.querySelector("h2").textContent)));
}
