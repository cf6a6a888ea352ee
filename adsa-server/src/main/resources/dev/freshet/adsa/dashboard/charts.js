// Freshness and throughput over the last ten minutes.

import uPlot from './uplot.js';
import { byId } from './dom.js';
import { clock, duration, rate } from './format.js';

const KEPT_MILLIS = 600_000;
const SHORTEST_SPAN_SECONDS = 30;
const GAP_MILLIS = 5000;
const SERIES_COLOURS = 6;
const FONT = '11px system-ui, sans-serif';
const TIME_STEPS = [1e-3, 2e-3, 5e-3, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400, 864000];
const dark = matchMedia('(prefers-color-scheme: dark)');
const charts = new Map();
let samples = [];

export const newestSample = () => samples.at(-1)?.at ?? 0;

export function addHistory(newer, report) {
  for (const sample of newer) {
    // A line must not bridge the time in which the service was away.
    if (samples.length && sample.at - newestSample() > GAP_MILLIS) samples.push({ at: sample.at - 1, behind_seconds: {} });
    samples.push(sample);
  }
  samples = samples.filter((sample) => sample.at > report.at - KEPT_MILLIS);
  // The tables of a group commit together, so they are one line, and share its colour.
  const relations = [...report.tables, ...report.views];
  const line = ({ name, group }) => (group ? `group ${group}` : name);
  const lines = [...new Set(relations.map(line))];
  const behind = (name) => (sample) => (Object.hasOwn(sample.behind_seconds, name) ? sample.behind_seconds[name] : null);
  show('freshness-chart', { height: 220, format: duration, least: 0.01, steps: TIME_STEPS, legend: true },
    relations.map((relation) => ({ label: relation.name, hue: lines.indexOf(line(relation)), value: behind(relation.name) })));
  show('throughput-chart', { height: 120, format: rate, least: 10, filled: true },
    [{ label: 'rows', hue: 0, value: (sample) => sample.rows_per_second ?? null }]);
}

function show(id, style, series) {
  const host = byId(id);
  const data = [samples.map((sample) => sample.at / 1000), ...series.map(({ value }) => samples.map(value))];
  const key = JSON.stringify([series, host.clientWidth, dark.matches]);
  if (charts.get(id)?.key !== key) {
    charts.get(id)?.plot.destroy();
    charts.set(id, { key, plot: new uPlot(options(host, style, series), data, host) });
  }
  charts.get(id).plot.setData(data);
}

function options(host, { height, format, least, steps, legend, filled }, series) {
  const axis = { stroke: colour('--muted'), font: FONT, ticks: { show: false }, grid: { stroke: colour('--line'), width: 1 } };
  return {
    width: host.clientWidth,
    height,
    padding: [8, 24, 0, 0],
    legend: { show: Boolean(legend), markers: { width: 0, fill: (plot, i) => plot.series[i].stroke() } },
    cursor: { y: false, drag: { x: false } },
    scales: {
      x: { range: (plot, from, to) => [Math.min(from, to - SHORTEST_SPAN_SECONDS), to] },
      y: { range: (plot, low, high) => [0, Math.max(least, (high ?? 0) * 1.15)] },
    },
    axes: [
      { ...axis, size: 24, space: 90, grid: { show: false }, values: (plot, ticks) => ticks.map((tick) => clock(tick * 1000)) },
      { ...axis, size: 56, space: 28, ...(steps && { incrs: steps }), values: (plot, ticks) => ticks.map(format) },
    ],
    series: [{}, ...series.map(({ label, hue }) => ({
      label,
      stroke: colour(`--series-${(hue % SERIES_COLOURS) + 1}`),
      fill: filled ? colour('--series-1').replace(')', ', 0.12)') : undefined,
      width: 1.75,
      points: { show: false },
      // With no pointer on the chart, the legend gives the newest values.
      value: (plot, value, column, pointed) => format(pointed == null ? plot.data[column].at(-1) : value),
    }))],
  };
}

/** A canvas cannot resolve a variable of the stylesheet, so an element does it. */
function colour(variable) {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(${variable})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}
