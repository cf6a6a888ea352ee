// Everything reaches the page through textContent, so that users' text stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, className = '', ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Leaves unchanged text alone, so that a selection in it survives. */
export function write(target, text, className = target.className) {
  if (target.textContent !== text) target.textContent = text;
  target.className = className;
}

export function bar(share) {
  const filled = element('i');
  filled.style.width = `${Math.min(100, share * 100)}%`;
  return element('span', 'bar', filled);
}

/**
 * Shows items as a table, or the words for none.
 * A column is {heading, kind, text(item), tone(item), share(item)}; the last two are optional.
 */
export function showTable(host, columns, items, whenEmpty) {
  if (items.length === 0) {
    host.replaceChildren(element('p', 'empty', whenEmpty));
    return;
  }
  if (host.querySelector('table')?.tHead.rows[0].cells.length !== columns.length) {
    const headings = element('tr', '', ...columns.map(() => element('th')));
    host.replaceChildren(element('table', '', element('thead', '', headings), element('tbody')));
  }
  const { tHead, tBodies: [body] } = host.querySelector('table');
  columns.forEach((column, i) => {
    write(tHead.rows[0].cells[i], column.heading, ['number', 'share'].includes(column.kind) ? 'number' : '');
  });
  while (body.rows.length > items.length) body.deleteRow(-1);
  items.forEach((item, r) => {
    const row = body.rows[r] ?? body.insertRow();
    row.className = item.kind === 'total' ? 'total' : '';
    columns.forEach((column, c) => {
      const cell = row.cells[c] ?? row.insertCell();
      write(cell, column.text(item), `${column.kind} ${column.tone?.(item) ?? ''}`);
      if (column.share) cell.replaceChildren(bar(column.share(item)), column.text(item));
    });
  });
}
