// Works out from a history what became of each activity.

import { count, plural } from "../format.js";

/** The state that an entry of each kind leaves its activity in. @type {Record<string, string>} */
const leaves = {
  started: "ran", caught: "ran", resent: "ran", faulted: "failed", dead: "failed",
  terminated: "stopped", skipped: "skipped", compensating: "undone", rolledBack: "undone",
};

/** @param {Drawing["activities"]} activities @param {number} id @param {number} ancestor */
export function isWithin(activities, id, ancestor) {
  while (id > ancestor) id = activities[id].parent;
  return id === ancestor;
}

/**
 * An activity that ran several times has the state of the last.
 * @param {Drawing["activities"]} activities @param {Entry[]} entries @param {Progress} now
 * @returns {Map<number, import("./diagram.js").Mark>}
 */
export function outcomes(activities, entries, now) {
  /** @type {Map<number, string>} */
  const states = new Map();
  /** @type {Map<number, number>} */
  const starts = new Map();
  for (const { id, kind, value } of entries) {
    if (id <= 0) continue;
    for (let a = id; a > 0 && !states.has(a); a = activities[a].parent) states.set(a, "ran");
    if (kind === "started") starts.set(id, (starts.get(id) ?? 0) + 1);
    let state = kind === "recalling" && value === "compensate" ? "undone" : leaves[kind];
    if (kind === "completed" && states.get(id) !== "undone") state = "ran";
    if (!state || (state === "stopped" && states.get(id) === "failed")) continue;
    states.set(id, state);
    // Activities are numbered in preorder, so those inside one follow it.
    for (let inner = id + 1; state === "undone" && activities[inner]?.parent >= id; inner++) {
      if (states.get(inner) === "ran") states.set(inner, "undone");
    }
  }
  for (const id of now.waiting ?? []) states.set(id, "waiting");
  for (const id of now.failed ?? []) states.set(id, "failed");
  return new Map([...states].map(([id, state]) => {
    const times = starts.get(id) ?? 0;
    return [id, times > 1 ? { state, label: `×${count(times)}`, says: `${state}, started ${plural(times, "time")}` } : { state, says: state }];
  }));
}
