// The top row, which must tell in five seconds whether all is well.

import { byId, write } from './dom.js';
import { bytes, clock, count, duration, rate } from './format.js';

const VERDICTS = {
  running: ['Healthy', 'good'],
  degraded: ['Degraded', 'warn'],
  stale: ['Stale', 'bad'],
  behind: ['Behind', 'warn'],
  holding: ['Outbox full', 'bad'],
  dropping: ['Dropping alerts', 'bad'],
  outage: ['Warehouse away', 'bad'],
  halted: ['Halted', 'bad'],
  failed: ['Failed', 'bad'],
};

export function showSummary(report) {
  const [verdict, tone] = VERDICTS[report.state];
  const loading = ['running', 'degraded', 'stale', 'dropping'].includes(report.state);
  const { backlog } = report;
  document.title = `${verdict} · ${report.pipeline} · Freshet`;
  write(byId('pipeline'), report.pipeline);
  write(byId('uptime'), `up ${duration(Math.max(1, Math.round((report.at - report.started_at) / 1000)))}`);
  byId('verdict').className = `card ${tone}`;
  tile('verdict', verdict, report.reason || reassurance(report));

  const [stalest] = report.sources.filter((source) => source.reason).toSorted((a, b) => b.lag_seconds - a.lag_seconds);
  if (report.state === 'stale') {
    tile('freshness', duration(stalest.lag_seconds), `behind source ${stalest.name}`, tone);
  } else if (loading && report.freshness_seconds !== null) {
    tile('freshness', duration(report.freshness_seconds), 'from log to commit');
  } else if (report.staleness_seconds > 0) {
    tile('freshness', duration(report.staleness_seconds), 'in the stalest table', loading ? '' : tone);
  } else {
    tile('freshness', 'Current', 'no row is waiting');
  }
  const connected = report.senders.filter((sender) => sender.connected).length;
  tile('throughput', rate(report.rows_per_second), `${connected || 'no'} sender${connected > 1 ? 's' : ''} connected`);
  tile('backlog', count(backlog.entries), catchingUp(backlog, loading), loading ? '' : tone);
  tile('room', bytes(backlog.room_bytes), room(backlog, loading));
  showRejected(Object.entries(report.rejects_by_step));
}

function reassurance({ last_error: error }) {
  return error ? `Loading again. At ${clock(error.at)}, ${error.message}` : 'Loading, with no error so far.';
}

function catchingUp({ entries, catch_up_seconds: seconds }, loading) {
  if (entries === 0) return 'the log is loaded';
  if (seconds > 0) return `entries, gone in ${duration(seconds)}`;
  return loading ? 'entries on their way' : 'entries, not shrinking';
}

function room({ full_seconds: seconds, log_bytes: used }, loading) {
  if (seconds === null) return `${bytes(used)} in use`;
  return loading ? `for ${duration(seconds)} of outage` : `full in ${duration(seconds)}`;
}

function showRejected(steps) {
  const total = steps.reduce((sum, [, rows]) => sum + rows, 0);
  const [worst] = steps.toSorted((a, b) => b[1] - a[1])[0] ?? [];
  tile('rejected', count(total), total ? `${steps.length > 1 ? 'mostly' : 'all'} by ${worst}` : 'since the start', total ? 'warn' : '');
}

function tile(id, figure, note, tone = '') {
  write(byId(id).querySelector('strong'), figure, tone);
  write(byId(id).querySelector('p'), note);
}
