// Light checks of typed text. `scrapy export` reads it in earnest, so only what is plainly wrong is refused.

const NUMERAL = /[\d〇一二三四五六七八九十百千万億]/;

function isDate(text) {
  const parts = text.match(/^(\d{4})\s*[-/.年]\s*(\d+)\s*[-/.月]\s*(\d+)/);
  if (!parts) return /\d{4}|令和|平成|昭和|^[RHS]\d/.test(text) && /\d\D+\d|[一二三四五六七八九十]日/.test(text);
  const [year, month, day] = parts.slice(1).map(Number);
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

function isTime(text) {
  const parts = text.match(/(\d+)\s*[:時]\s*(\d*)/);
  return parts ? Number(parts[1]) <= 24 && Number(parts[2]) < 60 : /\d\s*[ap]\.?m|noon|正午/i.test(text);
}

function isJsonList(typed) {
  try {
    return Array.isArray(JSON.parse(typed));
  } catch {
    return false;
  }
}

const CHECKS = {
  integer: (text) => NUMERAL.test(text) && !/^-?\d*\.(?!\d{3}$)\d*[1-9]\d*$/.test(text),
  number: (text) => NUMERAL.test(text),
  date: isDate,
  datetime: isDate,
  time: isTime,
  url: (text) => /^https?:\/\/\S+$/i.test(text),
  email: (text) => /^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(text),
  json: (_, typed) => isJsonList(typed),
};

function suits(column, typed) {
  return !typed || (CHECKS[column.kind]?.(typed.normalize("NFKC"), typed) ?? true);
}
