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
  /** For each scope, what its last undo covers, and what has happened inside it since. @type {Map<number, {covered: number[], since: Set<number>}>} */
  const undos = new Map();
  for (const { id, kind, value } of entries) {
    if (id <= 0) continue;
    for (let a = id; a > 0; a = activities[a].parent) {
      if (!states.has(a)) states.set(a, "ran");
      undos.get(activities[a].parent)?.since.add(id);
    }
    if (kind === "started") starts.set(id, (starts.get(id) ?? 0) + 1);
    const before = states.get(id) ?? "";
    let state = kind === "recalling" && value === "compensate" ? "undone" : leaves[kind];
    if (kind === "completed" && !["undone", "skipped"].includes(before)) state = "ran";
    if (!state || (state === "stopped" && before === "failed")) continue;
    states.set(id, state);
    if (state !== "undone") continue;
    const covered = [id];
    // Activities are numbered in preorder, so those inside one follow it.
    for (let inner = id + 1; activities[inner]?.parent >= id; inner++) if (states.get(inner) === "ran") covered.push(inner);
    for (const a of covered) states.set(a, "undone");
    if (kind === "compensating") undos.set(id, { covered, since: new Set() });
  }
  for (const id of now.waiting ?? []) states.set(id, "waiting");
  for (const id of now.failed ?? []) states.set(id, "failed");
  // A charge whose refund has failed, or is not through, must not look undone.
  for (const { covered, since } of undos.values()) {
    if ([...since].every((id) => ["ran", "undone"].includes(states.get(id) ?? ""))) continue;
    for (const id of covered) if (states.get(id) === "undone") states.set(id, "ran");
  }
  const [more, atLeast] = entries.some((e) => e.dropped) ? ["+", "at least "] : ["", ""];
  return new Map([...states].map(([id, state]) => {
    const times = starts.get(id) ?? 0;
    return [id, times > 1 ? { state, label: `×${count(times)}${more}`, says: `${state}, started ${atLeast}${plural(times, "time")}` } : { state, says: state }];
  }));
}
