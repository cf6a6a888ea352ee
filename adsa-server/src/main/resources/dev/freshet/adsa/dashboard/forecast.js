// The queue model's prediction beside what was measured, and the same at another load.

import { byId, element, showTable, write } from './dom.js';
import { duration, percent, rate } from './format.js';
import { Refusal, get } from './service.js';

const SCALES = [0.5, 1, 1.5, 2, 3, 5, 10, 20, 50, 100];
// A forecast costs the service's own cores. So it is asked for only while somebody looks, without the simulated
// percentile, and the more seldom the longer it takes.
const PERIOD_MILLIS = 15_000;
const REST_PER_WORK = 50;
const LONGEST_REST_MILLIS = 120_000;
const RETRY_MILLIS = 2000;
const PATIENCE_MILLIS = 60_000;
const forecastAt = (times) => get(`api/forecast?scale=${times}&p99=no`, PATIENCE_MILLIS);
const slider = byId('scale');
const scale = () => SCALES[slider.value];
let dueAt = 0;
let present = null;
let shownScale = 1;
let asking = false;

Object.assign(slider, { min: 0, max: SCALES.length - 1, value: SCALES.indexOf(1) });
slider.addEventListener('input', () => {
  write(byId('scale-shown'), `×${scale()}`);
  slider.setAttribute('aria-valuetext', `${scale()} times`);
  ask(present);
});

export function refreshForecast() {
  if (!document.hidden && performance.now() >= dueAt) ask(null);
}

/** One question at a time, and again if the slider has moved meanwhile. `known` is the forecast at ×1, if it will do. */
async function ask(known) {
  if (asking) return;
  asking = true;
  const asked = scale();
  const began = performance.now();
  let pause = PERIOD_MILLIS;
  byId('forecast').classList.toggle('pending', asked !== shownScale);
  try {
    present = known ?? await forecastAt(1);
    show(present, asked === 1 ? present : await forecastAt(asked));
  } catch (failure) {
    if (failure instanceof Refusal) showNone(failure);
    pause = RETRY_MILLIS;
  }
  dueAt = performance.now() + Math.max(pause, Math.min(LONGEST_REST_MILLIS, REST_PER_WORK * (performance.now() - began)));
  asking = false;
  byId('forecast').classList.remove('pending');
  if (asked !== scale()) ask(present);
}

function showNone(refusal) {
  write(byId('outlook'), refusal.status === 409 ? 'There is nothing to forecast from until rows have been loaded.' : refusal.message, 'empty');
  byId('queues').replaceChildren();
  byId('caveats').replaceChildren();
}

function show(now, scaled) {
  shownScale = scaled.scale;
  write(byId('outlook'), outlook(scaled), scaled.overloaded ? 'bad' : '');
  const all = ({ queues, total, load }) => [{ ...total, name: 'all the way', load }, ...queues];
  const later = all(scaled);
  const rows = all(now).map((queue, i) => ({ ...queue, scaled: later[i] }));
  const stay = (queue) => (queue.refined.seconds === null && queue.load >= 1 ? 'grows' : duration(queue.refined.seconds));
  const tone = ({ scaled: { load } }) => (load >= 1 ? 'bad' : load >= 0.8 ? 'warn' : '');
  showTable(byId('queues'), [
    { heading: 'Time in', kind: 'text', text: ({ kind, name }) => (kind === 'group' ? `group ${name}` : name) },
    { heading: 'Measured', kind: 'number', text: (queue) => duration(queue.measured.seconds) },
    { heading: 'Predicted', kind: 'number', text: stay },
    ...(scaled.scale === 1 ? [] : [{ heading: `At ×${scaled.scale}`, kind: 'number', text: (queue) => stay(queue.scaled), tone }]),
    { heading: 'Share of its limit', kind: 'share', text: (queue) => percent(queue.scaled.load), share: (queue) => queue.scaled.load, tone },
  ], rows, '');
  byId('caveats').replaceChildren(...scaled.warnings.map(({ message }) => element('p', '', `Note: ${message}`)));
}

function outlook(forecast) {
  const load = `At ${rate(forecast.rows_per_second)} rows a second`;
  const limit = forecast.capacity_rows_per_second === null ? '' : `The limit is about ${rate(forecast.capacity_rows_per_second)}, set by ${forecast.bottleneck}.`;
  return forecast.overloaded
    ? `${load} the backlog would grow without end. ${limit}`
    : `${load}, rows would take ${duration(forecast.mean_freshness_seconds)} on average. ${limit}`;
}
