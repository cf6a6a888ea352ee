// Figures as people read them, whatever the browser's locale. A missing one is a dash.

const NONE = '–';
const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const TIME_UNITS = [[172800, 86400, 'd'], [7200, 3600, 'h'], [120, 60, 'min'], [0.9995, 1, 's'], [0.0009995, 1e-3, 'ms'], [0, 1e-6, 'µs']];

const rounded = (number) => (number < 9.95 ? String(Number(number.toFixed(1))) : WHOLE.format(number));

export const count = (number) => (number == null ? NONE : WHOLE.format(number));
export const rate = (number) => (number == null ? NONE : number < 1000 ? rounded(number) : SHORT.format(number).replace('K', 'k'));
export const percent = (share) => `${share > 0 && share < 0.005 ? '<1' : count(share * 100)}%`;
export const clock = (millis) => new Date(millis).toLocaleTimeString('en-GB');

export function duration(seconds) {
  if (seconds == null) return NONE;
  if (seconds <= 0) return '0 ms';
  const [, size, unit] = TIME_UNITS.find(([from]) => seconds >= from);
  return `${rounded(seconds / size)} ${unit}`;
}

export function bytes(number) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, number)) / 10));
  return `${rounded(number / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}
