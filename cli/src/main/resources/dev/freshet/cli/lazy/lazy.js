// The page of `freshet lazy --http`. Whatever comes from the repository is set as text, never as markup.

import { CHANNELS, FORMATS, examplesFor, filesOf, rowsOf, waveformOf } from "./examples.js";
import { plot, seriesOf } from "./waveform.js";

const MAX_SHOWN_ROWS = 200;
const MAX_HISTORY = 100;

const $ = id => document.getElementById(id);
const count = number => number.toLocaleString("en-US");
const milliseconds = number => `${count(Math.round(number))} ms`;
const timeOf = answer => answer.log.reduce((sum, step) => sum + step.milliseconds, 0);
const objectsOf = ({ columns, rows }) => rows.map(row => Object.fromEntries(columns.map((column, i) => [column.name, row[i]])));
const headings = (first, ...numbers) => [{ name: first }, ...numbers.map(name => ({ name, kind: "number" }))];

const timings = [];
const log = [];
let about;
let series = [];

function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toPrecision(3))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

function element(name, text, className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

function showTable(id, columns, rows, whenEmpty, onChoice) {
  const table = document.createElement("table");
  const classOf = index => columns[index].kind === "number" ? "number" : "";
  table.createTHead().insertRow().append(...columns.map((column, i) => element("th", column.name, classOf(i))));
  const body = table.createTBody();
  rows.forEach((row, index) => {
    const line = body.insertRow();
    line.append(...row.map((value, i) => element("td", value ?? "NULL", `${classOf(i)} ${value === null ? "muted" : ""}`)));
    if (onChoice) {
      line.tabIndex = 0;
      line.onclick = () => onChoice(index);
      line.onkeydown = event => event.key === "Enter" && onChoice(index);
    }
  });
  $(id).replaceChildren(rows.length ? table : element("p", whenEmpty, "empty"));
}

async function ask(sql, eager = false) {
  const response = await fetch("query", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ sql, eager }),
  });
  if (!response.ok) throw new Error(await response.text());
  const answer = await response.json();
  log.unshift(...answer.log.map(step => [`${eager ? "eagerly: " : ""}${step.what}`, milliseconds(step.milliseconds)]));
  log.splice(MAX_HISTORY);
  showTable("log", headings("step", "took"), log);
  $("left-out").replaceChildren(...answer.left_out.map(problem => element("li", `left out ${problem}`)));
  $("left-out").hidden = !answer.left_out.length;
  return answer;
}

function showAnswer(answer) {
  const shown = answer.rows.slice(0, MAX_SHOWN_ROWS);
  showTable("result", answer.columns, shown, "No rows.");
  $("result-note").textContent = `${answer.cut ? "more than " : ""}${count(answer.rows.length)} ${answer.rows.length === 1 ? "row" : "rows"}`
    + (shown.length < answer.rows.length ? `; the first ${shown.length} are listed` : "");
  showTable("files", headings("file", "records", "cache hits"),
    answer.touched.map(file => [file.uri, count(file.records), count(file.hits)]), "No file had to be read.");
  $("files-note").textContent = `${count(answer.touched_files)} of ${count(answer.files)}; `
    + `${count(answer.records - answer.hits)} records extracted${answer.streamed ? ", too many to keep" : ""}`;
  showTable("cache", headings("file", "size", "queries since use"),
    answer.cached.map(file => [file.uri, size(file.bytes), count(file.queries_since_use)]), "The cache is empty.");
  $("cache-note").textContent = `${size(answer.cached_bytes)} of ${size(about.cache_bytes)}`;
  $("probe").textContent = answer.probes.join(";\n") || "The query reads no data.";
  $("before").textContent = answer.plans.before;
  $("after").textContent = answer.plans.after;
  series = seriesOf(answer);
  $("legend").replaceChildren(...series.map((line, i) => element("span", line.name, `series-${i + 1}`)));
  $("plot-card").hidden = !series.length;
  redraw();
}

function redraw() {
  if (series.length) plot($("plot"), series);
}

function verdict(lazy, eager) {
  const rowsOfAnswer = answer => answer.rows.map(row => JSON.stringify(row)).sort().join();
  if (lazy.cut || eager.cut) return "not compared";
  return rowsOfAnswer(lazy) === rowsOfAnswer(eager) ? "the same" : "differ";
}

async function busy(work) {
  if ($("run").disabled) return;
  $("run").disabled = $("compare").disabled = $("error").hidden = true;
  try {
    await work();
  } catch (failure) {
    $("error").textContent = failure instanceof TypeError ? "Freshet does not answer; is it still running?" : failure.message;
    $("error").hidden = false;
  } finally {
    $("run").disabled = $("compare").disabled = false;
  }
}

async function run(sql, alsoEagerly = false) {
  $("sql").value = sql;
  const lazy = await ask(sql);
  showAnswer(lazy);
  const eager = alsoEagerly && await ask(sql, true);
  timings.unshift([sql, milliseconds(timeOf(lazy)), eager ? milliseconds(timeOf(eager)) : "", eager ? verdict(lazy, eager) : ""]);
  timings.splice(MAX_HISTORY);
  showTable("timings", headings("query", "lazy", "eager", "answers"), timings);
}

async function start() {
  about = await (await fetch("about")).json();
  $("root").textContent = about.root;
  const first = await ask(FORMATS);
  $("summary").textContent = `${count(first.files)} files; their metadata took ${milliseconds(timeOf(first))}`;
  const others = first.rows.flat().filter(format => format !== "mseed");
  let metadata = await ask(CHANNELS);
  let queryFor = waveformOf;
  const examples = metadata.rows.length ? examplesFor(objectsOf(metadata)[0]) : {};
  others.forEach(format => examples[`Files in ${format}`] = filesOf(format));
  if (!metadata.rows.length && others.length) {
    metadata = await ask(filesOf(others[0]));
    queryFor = file => rowsOf(others[0], file);
  }
  const choices = objectsOf(metadata);
  showTable("metadata", metadata.columns, metadata.rows, "The folder has no file that Freshet reads.",
    index => busy(() => run(queryFor(choices[index]))));
  Object.entries(examples).forEach(([name, sql]) => $("examples").add(new Option(name, sql)));
  await run(about.query || (choices.length ? queryFor(choices[0]) : filesOf("mseed")));
}

$("run").onclick = () => busy(() => run($("sql").value));
$("compare").onclick = () => busy(() => run($("sql").value, true));
$("sql").onkeydown = event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("run").click();
};
$("examples").onchange = ({ target }) => {
  const sql = target.value;
  target.selectedIndex = 0;
  busy(() => run(sql));
};
addEventListener("resize", redraw);
busy(start);
