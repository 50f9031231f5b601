// Finds a line of a page again in its next text.

/** What a rebuild renumbers all over a listing: offsets, raw bytes, objects and source ranges. */
const numbering = /^[\da-f]{8} {2}(?:[\da-f]{2} )*|#\d+|source \d+–\d+/g;

function essentials(text: string): string[] {
  return text.split('\n').map((line) => line.replace(numbering, '').trim());
}

/** The number of each line that is like no other. */
function uniqueLines(lines: string[]): Map<string, number | undefined> {
  const numbers = new Map<string, number | undefined>();
  lines.forEach((line, number) => numbers.set(line, numbers.has(line) ? undefined : number));
  return numbers;
}

/** Leads from a line of the old text to that of the new, by the nearest lines around it that each has just once. */
export function lineMover(oldText: string, newText: string): (line: number) => number {
  if (oldText === newText) return (line) => line;
  const [before, after] = [essentials(oldText), essentials(newText)];
  const [onceBefore, onceAfter] = [uniqueLines(before), uniqueLines(after)];

  function byNearest(line: number, step: 1 | -1): number | undefined {
    for (let at = line, text = before[at]; text !== undefined; text = before[(at += step)]) {
      const there = onceBefore.get(text) === at ? onceAfter.get(text) : undefined;
      if (there !== undefined) return there + line - at;
    }
    return undefined;
  }

  return (line) => {
    const guesses = [byNearest(line, -1), byNearest(line, 1)].filter((guess): guess is number => guess !== undefined && guess >= 0);
    return guesses.find((guess) => after[guess] === before[line]) ?? guesses[0] ?? line;
  };
}
