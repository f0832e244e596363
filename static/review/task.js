// Keeps a task's progress fresh without reloading, which would take the focus from "Cancel".

const STILL_WORKING = 202;
const PAUSE_MS = 500;

async function look() {
  const response = await fetch(location.href).catch(() => null);
  if (response && response.status === STILL_WORKING) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    document.getElementById("progress").replaceWith(page.getElementById("progress"));
  } else if (response && response.status < 500) {
    return location.reload();
  }
  setTimeout(look, PAUSE_MS);
}

setTimeout(look, PAUSE_MS);
