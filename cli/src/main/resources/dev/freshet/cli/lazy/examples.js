// The queries that the page offers, written for whatever the repository holds.

const literal = text => `'${text.replaceAll("'", "''")}'`;

export const FORMATS = `select table_schema from information_schema.tables where table_name = 'dataview' order by 1`;

export const CHANNELS = `select network, station, location, channel, count(distinct file_id) as files,
  sum(sample_count) as samples, min(start_time) as first_time, max(sample_rate) as rate
from mseed.records group by all order by all limit 1000`;

export const filesOf = format => `select * exclude (file_id, record_count) from ${format}.files order by uri limit 1000`;

export const rowsOf = (format, file) => `select * exclude (file_id, file_size, file_modified, record_offset, record_length)
from ${format}.dataview
where uri = ${literal(file.uri)}`;

function span(channel, samples) {
  const seconds = Math.ceil(samples / (Number(channel.rate) || 1));
  return `where network = ${literal(channel.network)} and station = ${literal(channel.station)}
  and location = ${literal(channel.location)} and channel = ${literal(channel.channel)}
  and sample_time < timestamp ${literal(channel.first_time)} + interval ${seconds} second`;
}

export const waveformOf = channel => `select sample_time, sample_value
from mseed.dataview
${span(channel, 4000)}
order by sample_time`;

export const examplesFor = channel => ({
  "Waveform": waveformOf(channel),
  "Average of a few seconds": `select avg(sample_value)
from mseed.dataview
${span(channel, 2 * channel.rate || 1)}`,
  "Amplitudes by station": `select station, min(sample_value), max(sample_value)
from mseed.dataview
where network = ${literal(channel.network)} and channel = ${literal(channel.channel)}
group by station order by station`,
  "Short-term over long-term average": `select sample_time,
  avg(abs(sample_value)) over (order by sample_time range interval 2 second preceding)
  / nullif(avg(abs(sample_value)) over (order by sample_time range interval 15 second preceding), 0) as sta_lta
from mseed.dataview
${span(channel, 4000)}
order by sample_time`,
  "Files": filesOf("mseed"),
  "Records": "select * from mseed.records order by start_time limit 200",
});
