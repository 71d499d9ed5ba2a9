/** The line end that a text uses, going by its first line. */
export const lineEndOf = (text: string): string => (text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n");

export const withLineEnds = (text: string, lineEnd: string): string => text.replace(/\r?\n/g, lineEnd);

/** Tells which line, from 1, an offset is on. Cheap for many offsets if they ascend. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, start] = [1, 0];
  return (offset) => {
    if (offset < start) [line, start] = [1, 0];
    for (let end = text.indexOf("\n", start); end >= 0 && end < offset; end = text.indexOf("\n", start)) {
      [line, start] = [line + 1, end + 1];
    }
    return line;
  };
}

export const lineAt = (text: string, offset: number): number => lineCounter(text)(offset);
