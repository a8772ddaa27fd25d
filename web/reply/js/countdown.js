// Counts the deadline down, and shows each time in the reader's own zone.

const DAY = 24 * 60 * 60;

/**
 * When each countdown ends, by this device's clock. The server sends the time left, since that clock may be wrong.
 * @type {WeakMap<Element, number>}
 */
const ends = new WeakMap();

function tick() {
  for (const element of document.querySelectorAll("[data-left]")) {
    const end = ends.get(element) ?? Date.now() + Number(element.getAttribute("data-left"));
    ends.set(element, end);
    const seconds = Math.max(Math.ceil((end - Date.now()) / 1000), 0);
    if (seconds < DAY) {
      // 01:02:03 becomes 1:02:03, and 00:02:03 becomes 2:03.
      element.textContent = new Date(seconds * 1000)
        .toISOString()
        .slice(11, 19)
        .replace(/^(00:)?0?/, "");
    }
    element.classList.toggle("soon", seconds < 60);
  }
}

function show() {
  for (const element of document.querySelectorAll("time")) {
    const time = new Date(element.dateTime);
    const today = time.toDateString() === new Date().toDateString();
    element.textContent = time.toLocaleString(navigator.language, {
      hour: "numeric",
      minute: "2-digit",
      ...(today ? {} : { month: "short", day: "numeric" }),
    });
  }
  tick();
}

show();
document.addEventListener("redrawn", show);
setInterval(tick, 500);
