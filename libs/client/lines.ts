/** Whole lines, without their ends, from text that arrives in arbitrary pieces. */
export async function* linesOf(pieces: AsyncIterable<string>): AsyncGenerator<string, void> {
  let rest = '';
  for await (const piece of pieces) {
    const lines = (rest + piece).split(/\r?\n/);
    rest = lines.pop() as string;
    yield* lines;
  }
}

/** The data of each server-sent event with this name. */
export async function* eventsNamed(
  name: string,
  pieces: AsyncIterable<string>,
): AsyncGenerator<string, void> {
  let event = '';
  let data: string[] = [];
  for await (const line of linesOf(pieces)) {
    const [, field, value] = /^([^:]*):? ?(.*)$/s.exec(line) as RegExpExecArray;
    if (field === 'event') event = value;
    if (field === 'data') data.push(value);
    if (line !== '') continue;
    if (event === name && data.length > 0) yield data.join('\n');
    [event, data] = ['', []];
  }
}
