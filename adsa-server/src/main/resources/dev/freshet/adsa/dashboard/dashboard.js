// Asks the service for its report once a second, and hands it to the panels.

import { byId, write } from './dom.js';
import { clock, duration } from './format.js';
import { Refusal, get, hasToken, useToken } from './service.js';
import { showSummary } from './summary.js';
import { showGraph } from './graph.js';
import { addHistory, newestSample } from './charts.js';
import { refreshForecast } from './forecast.js';
import { showRejects } from './rejects.js';
import { showTables } from './tables.js';

const PERIOD_MILLIS = 1000;
let lastHeard = null;

async function poll() {
  let answers;
  try {
    answers = await Promise.all([get('api/status'), get(`api/history?after=${newestSample()}`)]);
  } catch (failure) {
    if (failure.status === 401) {
      askForToken();
      return;
    }
    showGone(failure);
  }
  setTimeout(poll, PERIOD_MILLIS);
  if (answers) show(...answers);
}

function show(report, samples) {
  lastHeard = Date.now();
  byId('gone').hidden = true;
  byId('sign-in').hidden = true;
  byId('live').hidden = false;
  byId('live').classList.remove('stale');
  showSummary(report);
  showGraph(report);
  addHistory(samples, report);
  showTables(report);
  showRejects(report);
  refreshForecast();
}

function showGone(failure) {
  const said = failure instanceof Refusal ? `Its address says: ${failure.message.slice(0, 200)}. ` : '';
  const since = lastHeard === null
    ? ''
    : `The figures below are from ${clock(lastHeard)}, ${duration(Math.round((Date.now() - lastHeard) / 1000))} ago. `;
  write(byId('gone-since'), `${said}${since}This page keeps trying.`);
  byId('gone').hidden = false;
  byId('live').classList.add('stale');
  document.title = 'Not answering · Freshet';
}

function askForToken() {
  byId('gone').hidden = true;
  byId('live').hidden = true;
  byId('sign-in').hidden = false;
  byId('refused').hidden = !hasToken();
  byId('token').select();
}

byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  useToken(byId('token').value.trim());
  byId('sign-in').hidden = true;
  poll();
});
poll();
