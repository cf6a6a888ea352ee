// The newest rejects: those that the service has seen, and those that only the warehouse knows the reasons of.

import { byId, showTable } from './dom.js';
import { clock } from './format.js';
import { get } from './service.js';

const SHOWN = 50;
const PAUSE_MILLIS = 15_000;
const PATIENCE_MILLIS = 60_000;
const COLUMNS = [
  { heading: 'Time', kind: 'short', text: ({ at }) => (day(at) === day(Date.now()) ? clock(at) : day(at)) },
  { heading: 'Step', kind: 'short', text: (reject) => reject.step },
  { heading: 'Reason', kind: 'text', text: (reject) => reject.reason },
  { heading: 'From', kind: 'text', text: (reject) => reject.origin.replace(/^\/.*\//, '') },
];

const day = (millis) => new Date(millis).toLocaleDateString();
const isRefusal = (step) => step.startsWith('group ');
let stored = { asOf: null, rejects: [] };
let dueAt = 0;

/** The warehouse is asked once for each start of the service, and again only when it has refused more rows. */
export function showRejects({ started_at: start, rejects, rejects_by_step: counts }) {
  const asOf = String([start, Object.entries(counts).filter(([step]) => isRefusal(step))]);
  if (stored.asOf !== asOf && !document.hidden && performance.now() >= dueAt) ask(asOf);
  const seen = rejects.filter(({ step }) => stored.asOf !== asOf || !isRefusal(step));
  const others = stored.rejects.filter(({ at, step }) => !seen.some((live) => live.at === at && live.step === step));
  const newest = [...seen, ...others].toSorted((a, b) => b.at - a.at).slice(0, SHOWN);
  showTable(byId('rejects'), COLUMNS, newest, 'No row has been rejected.');
}

async function ask(asOf) {
  dueAt = Infinity;
  // While the warehouse is away, what the service has seen must do.
  stored = await get('api/rejects', PATIENCE_MILLIS).then((rejects) => ({ asOf, rejects }), () => stored);
  dueAt = performance.now() + PAUSE_MILLIS;
}
