// What became of an entry when it was judged again for a newer board.
import type { Result, Submission } from "../api/types";
import { VerdictLabel } from "../components/labels";
import { Score } from "../components/placing";
import { Notice } from "../components/states";
import { Diagnostics, WrongAnswer, type OnLine } from "./failure";

function Reason({ result, onLine }: { result: Result; onLine: OnLine }) {
  const { verdict, message, failure, diagnostics = [] } = result;
  if (verdict === "accepted") {
    return <p>Its answers were right, but the judge could not believe its time.</p>;
  }
  return (
    <>
      <p class="row">
        <VerdictLabel of={{ verdict, kind: "submit", status: "done" }} />
        {diagnostics.length === 0 && <span class="lines">{message}</span>}
      </p>
      {failure && <WrongAnswer failure={failure} />}
      {diagnostics.length > 0 && <Diagnostics list={diagnostics} onLine={onLine} />}
    </>
  );
}

export function CarryOver({ submission, onLine }: { submission: Submission; onLine: OnLine }) {
  const { dropped_out, carry_over, standing } = submission;
  if (dropped_out) {
    return (
      <Notice tone="warn">
        <div class="stack">
          <p>
            This entry dropped out. The problem or the judge has changed, and it failed when it was
            judged again. The result and rank below are from before that.
          </p>
          {carry_over && <Reason result={carry_over.result} onLine={onLine} />}
        </div>
      </Notice>
    );
  }
  return (
    <Notice>
      The problem or the judge has changed, so this entry was judged again. It was carried over to
      its new board with{" "}
      <Score of={{ time_us: standing?.carried_us, cost: standing?.carried_cost }} />. The result
      below is its first.
    </Notice>
  );
}
