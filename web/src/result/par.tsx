// A result against its board's par: the medal that it earns, and what the next one takes.
import type { Standing, Submission } from "../api/types";
import { Stat } from "../components/labels";
import { MEDALS, Medal } from "../components/medal";
import { scoreOf, scoreText } from "../components/placing";
import { Notice } from "../components/states";
import { figure } from "../lib/format";
import { paths } from "../lib/router";

export function ParStat({ score, standing }: { score: number; standing?: Standing }) {
  const { par, board } = standing ?? {};
  return par && board ? (
    <Stat
      label="Against par"
      value={`${figure(score / scoreOf(par))} ×`}
      detail={`Par is ${scoreText(board, scoreOf(par))}`}
    />
  ) : null;
}

function nextStep({ board, par, medal }: Standing, score: number): string | undefined {
  if (!par) return undefined;
  const next = MEDALS[(medal ? MEDALS.indexOf(medal) : MEDALS.length) - 1];
  if (!next) return score < scoreOf(par) ? "This beats par." : undefined;
  const limit = scoreText(board, scoreOf(par) * par.medals[next]);
  return `For ${next}, get down to ${limit}.`;
}

export function ParRemark(props: { submission: Submission; score: number; standing?: Standing }) {
  const { submission, standing, score } = props;
  const { copy_of, problem = "" } = submission;
  if (copy_of) {
    return (
      <Notice>
        This is a copy of the problem's own solution <code>{copy_of}</code>.
        {standing && " It solves the problem, but earns no medal, record or points for speed."}
      </Notice>
    );
  }
  if (!standing?.par) {
    return standing?.par_pending ? (
      <p class="muted">The site is measuring this problem's par, which decides the medal.</p>
    ) : null;
  }
  // On the problem's own page, the result stays beside it.
  const path = paths.problem(problem);
  const query = new URLSearchParams(location.pathname === path ? location.search : "");
  query.set("tab", "editorial");
  return (
    <p class="row">
      <Medal of={standing} />
      <span>{nextStep(standing, score)}</span>
      <a href={`${path}?${query.toString()}`}>Read the editorial</a>
    </p>
  );
}
