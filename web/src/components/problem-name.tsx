import type { EventProblem } from "../api/types";

export const problemLetter = (index: number) => String.fromCharCode(65 + index);

export function ProblemName({ of: problem }: { of: EventProblem }) {
  return (
    <span class="grow">
      {problem.title} {problem.private && <span class="tag">private</span>}
    </span>
  );
}
