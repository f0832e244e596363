// Draws a plotly figure. The bundle is large, so it is fetched only when a chart is wanted.

let loading;

function attach(tag, attributes) {
  return new Promise((resolve, reject) => {
    const element = Object.assign(document.createElement(tag), attributes);
    element.onload = resolve;
    element.onerror = () => {
      element.remove();
      reject(new Error("plotly did not load"));
    };
    document.head.append(element);
  });
}

async function load() {
  const vendor = new URL("vendor/plotly/", import.meta.url);
  // With this id and class, plotly adds no inline style, which the CSP would refuse.
  await attach("link", {
    id: "plotly.js-style-global",
    className: "no-inline-styles",
    rel: "stylesheet",
    href: vendor + "plotly.css",
  });
  await attach("script", { src: vendor + "plotly-basic.min.js" });
}

export async function draw(element, figure) {
  loading = loading || load();
  try {
    await loading;
  } catch (error) {
    loading = undefined;
    throw error;
  }
  const config = { displayModeBar: false, responsive: true };
  return window.Plotly.newPlot(element, figure.data, figure.layout, config);
}

// "Explore" shows the plots beside it.
for (const button of document.querySelectorAll("button[data-explore]")) {
  const [figures, failure] = [button.parentNode.querySelectorAll("figure"), button.nextElementSibling];
  button.hidden = false;
  button.addEventListener("click", async () => {
    [button.disabled, failure.hidden] = [true, true];
    try {
      for (const figure of figures) {
        const canvas = figure.querySelector(".plot");
        figure.hidden = false;
        await draw(canvas, JSON.parse(canvas.dataset.figure));
      }
      button.hidden = true;
      Object.assign(figures[0], { tabIndex: -1 }).focus();
    } catch {
      [figures[0].hidden, failure.hidden] = [true, false];
    } finally {
      button.disabled = false;
    }
  });
}
