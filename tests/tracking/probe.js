// Put at the top of a report, this acts on the page as a user, and then replaces it with what it saw.

const errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("securitypolicyviolation", (event) => errors.push(`asked for ${event.blockedURI}`));

function type(selector, value) {
  const control = document.querySelector(selector);
  control.value = value;
  for (const kind of ["input", "change"]) control.dispatchEvent(new Event(kind));
}

function probe(act) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const isDrawn = (canvas) => canvas.width > 0 &&
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  addEventListener("load", async () => {
    await act().catch((error) => errors.push(error.message));
    await new Promise((resume) => setTimeout(resume, 100));
    const root = document.documentElement;
    const result = document.createElement("script");
    result.type = "text/plain";
    result.textContent = JSON.stringify({
      errors,
      sections: texts("h2"),
      plotted: texts("#history h3"),
      heat_map: texts(".heat td"),
      text: texts("main")[0],
      charts: all(".chart").length,
      blank_charts: all(".chart").filter((box) => ![...box.querySelectorAll("canvas")].some(isDrawn)).length,
      foreign_elements: all("img, [src], link").length,
      overflows: root.scrollWidth > root.clientWidth,
      dark: getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128,
    }).replaceAll("<", "\\u003c");
    root.replaceChildren(result);
  });
}
