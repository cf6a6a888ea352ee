// Sources, senders, tracks and alerts.

import { byId, showTable, write } from './dom.js';
import { count, duration, percent } from './format.js';

const LAGGING_SECONDS = 5;

const SOURCES = [
  { heading: 'Source', kind: 'short', text: (source) => source.name },
  { heading: 'State', kind: 'text', text: (source) => source.reason || source.state, tone: (source) => (source.reason ? 'bad' : 'good') },
  { heading: 'Lag', kind: 'number', text: (source) => duration(source.lag_seconds), tone: (source) => (source.reason ? 'bad' : '') },
];

const SENDERS = [
  { heading: 'Sender', kind: 'text', text: (sender) => sender.name },
  { heading: 'State', kind: 'short', text: (sender) => (sender.connected ? 'connected' : 'away'), tone: (sender) => (sender.connected ? 'good' : 'muted') },
  { heading: 'Last block', kind: 'number', text: ({ idle_seconds: idle }) => (idle === null ? '–' : idle < 1 ? 'now' : `${duration(idle)} ago`) },
  { heading: 'Blocks', kind: 'number', text: (sender) => count(sender.blocks) },
  { heading: 'Not loaded', kind: 'number', text: (sender) => count(sender.waiting_blocks) },
  { heading: 'Lag', kind: 'number', text: (sender) => duration(sender.lag_seconds), tone: (sender) => (sender.lagging ? 'warn' : '') },
];

const TRACKS = [
  { heading: 'Track', kind: 'short', text: (track) => String(track.number) },
  { heading: 'Tasks', kind: 'number', text: (track) => count(track.tasks) },
  { heading: 'Longest job', kind: 'number', text: (track) => duration(track.tasks ? track.longest_job_seconds : null) },
  { heading: 'Shortest period', kind: 'number', text: (track) => duration(track.tasks ? track.shortest_period_seconds : null) },
  { heading: 'Busy', kind: 'share', text: (track) => percent(track.busy), share: (track) => track.busy },
];

const ALERTS = [
  { heading: 'Alert', kind: 'short', text: (alert) => alert.name },
  { heading: 'State', kind: 'text', text: (alert) => alert.error || 'posting', tone: (alert) => (alert.error ? 'bad' : 'good') },
  { heading: 'Posted', kind: 'number', text: (alert) => count(alert.delivered) },
  { heading: 'Waiting', kind: 'number', text: (alert) => count(alert.waiting) },
  { heading: 'Dropped', kind: 'number', text: (alert) => count(alert.dropped), tone: (alert) => (alert.dropped ? 'bad' : '') },
];

export function showTables({ sources, groups, senders, known_senders: known, tracks, alerts }) {
  const some = known > senders.length ? `${senders.length} of ${count(known)}; ` : '';
  write(byId('sender-count'), `${some}lag is the wait of the oldest block that is staged and not loaded`);
  showTable(byId('sources'), SOURCES, sources, '');
  byId('sources-card').hidden = sources.length === 0;
  // While every group keeps its own pace, a long wait is what the pipeline asks for.
  const late = groups.some((group) => group.reason);
  const judged = senders.map((sender) => ({ ...sender, lagging: late && sender.lag_seconds > LAGGING_SECONDS }));
  showTable(byId('senders'), SENDERS, judged, 'Nobody has sent anything yet.');
  showTable(byId('tracks'), TRACKS, tracks, 'No track is in use.');
  showTable(byId('alerts'), ALERTS, alerts, '');
  byId('alerts-card').hidden = alerts.length === 0;
}
