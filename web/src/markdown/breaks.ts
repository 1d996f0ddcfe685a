// Browsers do not break MathML over lines, so a displayed formula is typeset in parts that wrap.
const TOKEN = / (?:[-+=]|\\cdot) |\\[a-z]+|\\?./gis;
const OPENS = /^([{([]|\\(\{|left|begin))$/;
const CLOSES = /^([})\]]|\\(\}|right|end))$/;
// A large operator with its limits.
const LIMITS = /\\(sum|prod|max|min)([_^]\{([^{}]|\{[^{}]*\})*\})+$/;
// These reach to the end of the formula, so they must not be parted from it.
const BINDS = /^\\(\\|over|atop|choose|tag|color|bf|it|rm|sf|tt|cal|.*style|.*def|.*command)$/;

/** The clauses between \quad or \qquad, each as its terms. Nothing in brackets is parted. */
export function clausesOf(tex: string): string[][] {
  const clauses = [[""]];
  let depth = 0;
  for (const { 0: token, index } of tex.matchAll(TOKEN)) {
    const terms = clauses.at(-1) ?? [];
    depth += Number(OPENS.test(token)) - Number(CLOSES.test(token));
    if (depth < 0 || (depth === 0 && BINDS.test(token))) return [[tex]];
    if (depth === 0 && /^\\q?quad$/.test(token)) clauses.push([""]);
    // The empty group keeps the space on the operator's left.
    else if (depth === 0 && /^ .+ $/.test(token)) terms.push(`{}${token}`);
    else if (
      depth === 0 &&
      /^ [^_^]/.test(tex.slice(index, index + 2)) &&
      LIMITS.test(terms.at(-1) ?? "")
    )
      terms.push("\\,");
    else terms.push((terms.pop() ?? "") + token);
  }
  return clauses;
}
