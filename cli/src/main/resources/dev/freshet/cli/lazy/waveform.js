// Plots a result's numbers over its first column of times.

const MARGIN = { left: 64, right: 12, top: 8, bottom: 22 };
const MAX_SERIES = 4;
const TICKS = 4;

function shape(name, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
  node.textContent = text;
  return node;
}

/** A line of [milliseconds, value] for each column that can be plotted. A result with samples shows only those. */
export function seriesOf({ columns, rows }) {
  const named = name => columns.findIndex(column => column.name === name);
  const time = named("sample_time") >= 0 ? named("sample_time") : columns.findIndex(column => column.kind === "time");
  if (time < 0) return [];
  const isSample = column => column.name === "sample_value";
  return columns
    .map((column, index) => ({ ...column, index }))
    .filter(column => column.kind === "number" && (named("file_id") < 0 || isSample(column)))
    .slice(0, MAX_SERIES)
    .map(({ name, index }) => ({
      name,
      points: rows
        .filter(row => row[time] !== null && row[index] !== null)
        .map(row => [Date.parse(row[time].replace(/Z?$/, "Z")), Number(row[index])])
        .filter(point => point.every(Number.isFinite))
        .sort((a, b) => a[0] - b[0]),
    }))
    .filter(line => line.points.length > 1);
}

function range(series, axis) {
  const values = series.flatMap(line => line.points.map(point => point[axis]));
  const least = values.reduce((a, b) => Math.min(a, b));
  return [least, values.reduce((a, b) => Math.max(a, b)) - least || 1];
}

export function plot(svg, series) {
  const { width, height } = svg.getBoundingClientRect();
  const [start, duration] = range(series, 0);
  const [least, spread] = range(series, 1);
  const x = share => MARGIN.left + share * (width - MARGIN.left - MARGIN.right);
  const y = share => height - MARGIN.bottom - share * (height - MARGIN.top - MARGIN.bottom);
  svg.replaceChildren();
  for (let tick = 0; tick <= TICKS; tick++) {
    const share = tick / TICKS;
    const anchor = tick === 0 ? "start" : tick === TICKS ? "end" : "middle";
    const when = new Date(start + share * duration).toISOString().replace("T", " ");
    const value = Number((least + share * spread).toPrecision(4));
    svg.append(
      shape("line", { x1: x(0), x2: x(1), y1: y(share), y2: y(share) }),
      shape("text", { x: x(0) - 8, y: y(share) + 4, "text-anchor": "end" }, value),
      shape("text", { x: x(share), y: height - 4, "text-anchor": anchor }, duration > 864e5 ? when.slice(0, 16) : when.slice(11, 23)));
  }
  series.forEach((line, index) => {
    const steps = line.points.map(([time, value]) =>
      `${x((time - start) / duration).toFixed(1)} ${y((value - least) / spread).toFixed(1)}`);
    svg.append(shape("path", { class: `series-${index + 1}`, d: `M${steps.join("L")}` }));
  });
}
