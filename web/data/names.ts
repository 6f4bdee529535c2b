/** Lower case and without accents, units, spaces or punctuation: what `Height (cm)` and `height` have in common. */
export const gistOf = (header: string): string =>
  header
    .replace(/(?<=\S)\s*[([].*/s, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^a-z\d]/g, "");

/** What the ready-made models use, and what means something else in a formula. */
const taken = /^([abcdekw]\d*|pi|exp|log|ln|sin|cos|tan|abs|sign|sqrt|min|max|pow|power|square|sigmoid)$/;

/** A different name for each column, fit for a formula: letters, and then perhaps digits. */
export function namesFor(headers: string[]): string[] {
  const names = new Set<string>();
  return headers.map((header, index) => {
    const gist = gistOf(header);
    const [letters, digits] = [gist.replace(/\d/g, ""), gist.replace(/\D/g, "")];
    const stem = !letters ? "column" : taken.test(letters + digits) ? `${letters}col` : letters;
    let name = stem + (letters ? digits : index + 1);
    for (let copy = 2; names.has(name); copy++) name = `${stem}${digits}${copy}`;
    names.add(name);
    return name;
  });
}

/** As a spreadsheet heads its columns. */
export const lettersOf = (column: number): string =>
  (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
