// Says what a change did, and undoes changes, the latest first.

import { $, once } from "./elements.js";
import { loadModel } from "./model.js";

const done = []; // each has a `label` and an `undo`

function tell(...content) {
  $("notice-text").replaceChildren(...content);
  $("notice").hidden = false;
  $("undo").hidden = !done.length;
  $("undo").title = `Undo: ${done.at(-1)?.label}`;
}

/** Run a change that returns its `label`, any `details`, and any way to `undo` it. Return that, or nothing. */
export async function perform(act) {
  try {
    const step = await act();
    if (step.undo) done.push(step);
    tell(step.label, ...(step.details ?? []));
    $("undo").hidden = !step.undo;
    return step;
  } catch (error) {
    tell(error.message);
    $("undo").hidden = true;
  } finally {
    await loadModel({ edited: true });
  }
}

export async function undo(step) {
  if (!done.includes(step)) return;
  try {
    await step.undo();
    settle((other) => other === step);
    tell(`Undone: ${step.label}`);
  } catch (error) {
    if (error.final) settle((other) => other === step);
    tell(error.message);
  }
  await loadModel({ edited: true });
}

/** Return the latest change that fits, if it has not been undone. */
export const lastChange = (fits) => done.findLast(fits);

/** Drop changes that can no longer be undone. */
export function settle(fits) {
  done.splice(0, done.length, ...done.filter((step) => !fits(step)));
}

$("undo").onclick = once(() => undo(done.at(-1)));
$("close-notice").onclick = () => { $("notice").hidden = true; };
