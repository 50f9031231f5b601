/** Whether each of LSP's semantic tokens, five numbers relative to the last, ends within its line. */
export function tokensFit(data: ArrayLike<number>, lengthOf: (line: number) => number): boolean {
  let [line, start, limit] = [0, 0, lengthOf(0)];
  for (let at = 0; at < data.length; at += 5) {
    const linesDown = data[at] ?? 0;
    if (linesDown > 0) {
      line += linesDown;
      start = 0;
      limit = lengthOf(line);
    }
    start += data[at + 1] ?? 0;
    if (start + (data[at + 2] ?? 0) > limit) return false;
  }
  return true;
}
