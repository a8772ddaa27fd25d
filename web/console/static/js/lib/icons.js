// Line icons on a grid of 20 by 20.
const PATHS = {
  logo: "M4 15v-3.5a6 6 0 0 1 12 0V15M10 14.2v.1",
  inbox: "M3 11l2-6.5h10l2 6.5v4.5H3zM3 11h4l1 2h4l1-2h4",
  notifications: "M4 14.5l1.5-2V8.5a4.5 4.5 0 0 1 9 0v4l1.5 2zM8.5 17h3",
  history: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M10 6.5V10l2.5 1.5",
  sessions: "M3 4h14v9.5H9L5.5 16.5v-3H3zM6.5 7.5h7M6.5 10h4",
  events: "M7.5 5.5H17M7.5 10H17M7.5 14.5H17M3.5 5.5h.1M3.5 10h.1M3.5 14.5h.1",
  settings: "M3 6h7M14 6h3M3 14h3M10 14h7M12 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4M8 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  search: "M9 4a5 5 0 1 0 0 10A5 5 0 0 0 9 4M12.7 12.7l3.8 3.8",
  branch: "M6 3v10M6 13a2 2 0 1 0 0 4 2 2 0 0 0 0-4M14 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4M14 8c0 3-8 1.5-8 5",
  agent: "M3 4h14v12H3zM6.5 8l2.5 2-2.5 2M11 12.5h2.5",
  owner: "M10 3.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M4 16.5c0-3 2.7-4.5 6-4.5s6 1.5 6 4.5",
  host: "M4 5h12v8H4zM2 15.5h16",
  agents: "M4 7h12v9H4zM10 7V3.5M7.5 11v1M12.5 11v1M2 10.5v2M18 10.5v2",
  attach: "M16 9.5l-6 6a3.9 3.9 0 0 1-5.5-5.5l6-6a2.6 2.6 0 0 1 3.7 3.7l-6 6a1.3 1.3 0 0 1-1.9-1.9L12 6.2",
  file: "M5 2.5h6.5L15 6v11.5H5zM11.5 2.5V6H15",
  stop: "M5.5 5.5h9v9h-9z",
  copy: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1",
  check: "M4.5 10.5l3.5 3.5 7.5-8",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  alert: "M10 3l7.5 13h-15zM10 8.5v3M10 13.8v.1",
  back: "M12 4.5L6.5 10l5.5 5.5",
  pause: "M7.5 5v10M12.5 5v10",
  sound: "M3 8h3l4-3.5v11L6 12H3zM13 7.5a3.5 3.5 0 0 1 0 5M15 5a7 7 0 0 1 0 10",
  muted: "M3 8h3l4-3.5v11L6 12H3zM13 8l4 4M17 8l-4 4",
  keyboard: "M2.5 5h15v10h-15zM5.5 8.3h.1M8.5 8.3h.1M11.5 8.3h.1M14.5 8.3h.1M7 12h6",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * An icon is decoration: what holds it carries the name.
 * @param {IconName} name
 */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
