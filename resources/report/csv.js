// Saves rows as the command line's CSV.

/**
 * A spreadsheet must not take text for a formula.
 * @param {Cell} cell
 */
function writeField(cell) {
  if (typeof cell !== 'string') return cell === null ? '' : String(Number(cell.toPrecision(15)));
  const formula = /^ *[-=+@]/.test(cell);
  if (!formula && !/[,;"]/.test(cell)) return cell;
  return `"${formula ? '\'' : ''}${cell.replace(/"/g, '""')}"`;
}

/** @param {string} name @param {Cell[][]} lines */
function downloadCsv(name, lines) {
  const text = lines.map(cells => `${cells.map(writeField).join()}\n`).join('');
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], {type: 'text/csv'}));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
