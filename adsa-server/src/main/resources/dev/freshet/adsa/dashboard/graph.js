// The pipeline as a graph. It is laid out again only when its shape or the window's width changes.

import { bar, byId, element } from './dom.js';
import { count, duration, percent, rate } from './format.js';
import { layOut } from './layout.js';

const SVG = 'http://www.w3.org/2000/svg';
let drawn = { key: '' };

export function showGraph(report) {
  const boxes = boxesOf(report);
  const width = byId('graph').clientWidth;
  const key = JSON.stringify([width, boxes.map(({ id, from, group }) => [id, from, group])]);
  if (key !== drawn.key) drawn = { key, ...draw(layOut(boxes, width)) };

  boxes.forEach((box) => fillBox(drawn.elements.get(box.id), box, box.id === report.bottleneck));
  report.groups.forEach((group) => fillFrame(group, `group ${group.name}` === report.bottleneck));
  const rates = new Map(boxes.map((box) => [box.id, box.flow ?? 0]));
  for (const { from, line } of drawn.edges) {
    line.classList.toggle('flowing', rates.get(from) > 0);
    line.style.strokeWidth = 1.5 + Math.log10(1 + rates.get(from)) / 2;
  }
  placeFlag(report);
}

function boxesOf({ sources, steps, tables, views, alerts }) {
  const behind = (seconds) => (seconds === 0 ? 'current' : `${duration(seconds)} behind`);
  const relation = (name) => `${views.some((view) => view.name === name) ? 'view' : 'table'} ${name}`;
  const stale = new Map(sources.filter((source) => source.reason).map((source) => [source.name, source]));
  const waiting = ({ waits_for: source }) => (stale.has(source) ? `waits for source ${source}` : '');
  const freshness = (target) => (target.complete ? behind(target.staleness_seconds) : 'not yet complete');
  return [
    ...steps.map((step) => ({
      id: `step ${step.name}`, name: step.name, kind: step.kind, look: step.from.length ? 'step' : 'source',
      from: step.from.map((name) => `step ${name}`), flow: step.out_per_second, busy: step.busy,
      figure: `${rate(step.out_per_second)}/s`, trouble: stale.get(step.name)?.reason,
      note: stale.has(step.name) ? `${duration(stale.get(step.name).lag_seconds)} stale` : `${count(step.waiting_rows)} queued`,
    })),
    ...tables.map((table) => ({
      id: `table ${table.name}`, name: table.name, kind: '', look: 'table', from: [`step ${table.from}`], group: table.group,
      figure: freshness(table), trouble: waiting(table),
    })),
    ...views.map((view) => ({
      id: `view ${view.name}`, name: view.name, kind: '', note: 'view', look: 'view', from: view.from.map(relation), trouble: view.reason || waiting(view),
      figure: view.reason ? view.state : view.staleness_seconds === null ? 'not yet refreshed' : freshness(view),
    })),
    ...alerts.map((alert) => ({
      id: `alert ${alert.name}`, name: alert.name, kind: 'alert', look: 'alert', from: [`step ${alert.from}`], trouble: alert.error,
      figure: `${count(alert.delivered)} posted`, note: `${count(alert.waiting)} queued`,
    })),
  ];
}

function draw({ width, height, boxes, frames, edges }) {
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('width', width);
  svg.setAttribute('height', height);
  const lines = edges.map(({ from, path }) => {
    const line = svg.appendChild(document.createElementNS(SVG, 'path'));
    line.setAttribute('class', 'edge');
    line.setAttribute('d', path);
    return { from, line };
  });
  const frameElements = frames.map((frame) => [`group ${frame.group}`, placed(frame)]);
  const boxElements = boxes.map((box) => [box.id, placed(box)]);
  const flag = element('span', 'flag', 'bottleneck');
  const only = (pairs) => pairs.map(([, made]) => made);
  const canvas = element('div', 'canvas', ...only(frameElements), svg, ...only(boxElements), flag);
  Object.assign(canvas.style, { width: `${width}px`, height: `${height + 1}px` });
  byId('graph').replaceChildren(canvas);
  return { elements: new Map([...frameElements, ...boxElements]), edges: lines, flag };
}

function placed({ x, y, width, height }) {
  const made = element('div');
  Object.assign(made.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  return made;
}

function fillBox(target, box, isBottleneck) {
  target.className = `node ${box.look} ${box.trouble ? 'bad' : isBottleneck ? 'warn' : ''}`;
  target.title = box.trouble || (box.busy === undefined ? box.name : `${box.name}: busy ${percent(box.busy)} of the time`);
  target.replaceChildren(
    element('p', '', element('b', '', box.name), element('small', '', box.kind)),
    element('p', '', box.figure, element('small', '', box.note ?? '')),
    box.busy === undefined ? '' : bar(box.busy),
  );
}

function fillFrame(group, isBottleneck) {
  const target = drawn.elements.get(`group ${group.name}`);
  const figures = group.reason ? group.state : `${rate(group.commits_per_second)} commits/s`;
  target.title = group.reason || `commit group ${group.name}: committing ${percent(group.busy)} of the time`;
  target.className = `group ${group.state === 'behind' ? 'warn' : group.reason ? 'bad' : isBottleneck ? 'warn' : ''}`;
  target.replaceChildren(element('p', '', element('b', '', group.name), element('small', '', figures)));
}

function placeFlag(report) {
  const marked = drawn.elements.get(report.bottleneck);
  drawn.flag.hidden = !marked;
  if (marked) {
    drawn.flag.classList.toggle('bad', marked.classList.contains('bad'));
    drawn.flag.style.left = `${marked.offsetLeft + 10}px`;
    drawn.flag.style.top = `${marked.offsetTop - drawn.flag.offsetHeight}px`;
  }
}
