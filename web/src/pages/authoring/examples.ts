// Writes into problem.json, and leaves the rest of it as its author laid it out.

interface Span {
  key?: string;
  start: number;
  end: number;
}

/** The values directly inside the object or array that starts there, in JSON that is valid. */
function valuesIn(text: string, start: number): Span[] {
  const values: Span[] = [];
  const tokens = /("(?:[^"\\]|\\.)*")\s*:|"(?:[^"\\]|\\.)*"|[[\]{}]|[^\s,[\]{}]+/g;
  tokens.lastIndex = start + 1;
  let open: Span = { start, end: start };
  for (let depth = 0, token; depth >= 0 && (token = tokens.exec(text));) {
    if (token[1]) {
      if (depth === 0) open.key = JSON.parse(token[1]) as string;
      continue;
    }
    if (depth === 0) open.start = token.index;
    depth += Number("[{".includes(token[0])) - Number("]}".includes(token[0]));
    if (depth === 0) {
      values.push({ ...open, end: tokens.lastIndex });
      open = { start, end: start };
    }
  }
  return values;
}

export const printOutputs = (outputs: object) =>
  JSON.stringify(outputs).replace(/[,:]/g, (mark) => `${mark} `);

export function withOutputs(text: string, example: number, outputs: object): string {
  const examples = valuesIn(text, text.indexOf("{")).find(({ key }) => key === "examples");
  const chosen = examples && valuesIn(text, examples.start)[example];
  const members = chosen ? valuesIn(text, chosen.start) : [];
  const old = members.find(({ key }) => key === "outputs");
  if (old) return text.slice(0, old.start) + printOutputs(outputs) + text.slice(old.end);
  const end = members.at(-1)?.end;
  if (!end) throw new Error("That example is no longer in problem.json.");
  return `${text.slice(0, end)},\n     "outputs": ${printOutputs(outputs)}${text.slice(end)}`;
}
