// Where a result stands on its board, which changes once the site has measured it again.
import { useCallback, useState } from "preact/hooks";
import { api } from "../api";
import type { Standing, Submission } from "../api/types";
import { Stat } from "../components/labels";
import { rankText, useWhileConfirming } from "../components/placing";
import { Notice } from "../components/states";
import { count, duration, percent } from "../lib/format";

export function useStanding(submission: Submission): Standing | undefined {
  const [later, setLater] = useState<{ of: Submission; standing?: Standing }>();
  const { standing } = later?.of === submission ? later : submission;
  const reload = useCallback(() => {
    api.submission(submission.id).then(
      (fresh) => setLater({ of: submission, standing: fresh.standing }),
      () => undefined,
    );
  }, [submission]);
  useWhileConfirming(standing?.confirming ?? standing?.par_pending, reload);
  return standing;
}

export function RankStat({ standing }: { standing: Standing }) {
  const { personal_best, tied, people } = standing;
  return (
    <Stat
      label="Rank"
      value={`${rankText(standing)} of ${count(people)}`}
      detail={personal_best ? `Personal best${tied ? ", in a tie" : ""}` : undefined}
    />
  );
}

export function Confirmation({ standing }: { standing: Standing }) {
  const { confirming, inside_noise, confirmed_us, noise = 0 } = standing;
  if (confirming) {
    return <Notice>This time is being confirmed, side by side with the entries near it.</Notice>;
  }
  if (inside_noise) {
    return <Notice>This beats the personal best only within the noise, so that one stands.</Notice>;
  }
  return confirmed_us ? (
    <Notice>
      Measured again beside the entries near it: {duration(confirmed_us)} ± {percent(noise)}. That
      is the time that counts.
    </Notice>
  ) : null;
}
