// Line icons on a grid of 16.

import { svg } from "../dom.js";

const ring = "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0";

const paths = {
  processes: "M5.5 1.5h5v4h-5zM1.5 10.5h5v4h-5zM9.5 10.5h5v4h-5zM8 5.5V8M4 10.5V8h8v2.5",
  instances: "M5.5 3.5H14M5.5 8H14M5.5 12.5H14M2 3.5h.5M2 8h.5M2 12.5h.5",
  messages: "M1.5 3.5h13v9h-13zM1.5 4 8 9l6.5-5",
  tasks: "M1.5 9 3.5 3h9l2 6v4h-13zM1.5 9H5l1 1.7h4L11 9h3.5",
  milestones: "M3.5 14.5v-12H13L11 5.7 13 9H3.5",
  send: "M14 2 1.8 6.8 7 9l2.2 5.2zM14 2 7 9",
  compare: "M1.5 2.5h13v11h-13zM8 2.5v11M3.7 8h2M10.2 8h2M11.2 7v2",
  theme: `${ring}M8 2v12M8 5l3-2M8 8.5l5-3.5M8 12l5.8-4`,
  person: "M10.8 5a2.8 2.8 0 1 1-5.6 0 2.8 2.8 0 0 1 5.6 0M2.5 14c.5-5 10.5-5 11 0",
  leave: "M6.5 2.5h-4v11h4M6.5 8H14M11 5l3 3-3 3",
  save: "M8 2v8M5 7l3 3 3-3M2.5 11v2.5h11V11",
  add: "M8 3v10M3 8h10",
  remove: "M4 4l8 8M12 4l-8 8",
  alert: `${ring}M8 4.8v3.7M8 11v.1`,
};

/** @param {keyof typeof paths} name */
export const icon = (name) => svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: paths[name] }));
