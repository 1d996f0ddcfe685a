import { useState } from "preact/hooks";
import { api } from "../../api";
import { Device, Person, When } from "../../components/labels";
import { Pager } from "../../components/page";
import { Score } from "../../components/placing";
import { Empty, Loaded, Notice } from "../../components/states";
import { useResource } from "../../lib/async";
import { paths } from "../../lib/router";

export function SolutionsTab({ slug }: { slug: string }) {
  const [offset, setOffset] = useState(0);
  return (
    <Loaded from={useResource(api.solutions, slug, offset)}>
      {({ unlocked, solutions }) =>
        solutions.length === 0 && offset === 0 ? (
          <Empty icon="code" title="Nobody has published a solution">
            <p>Once yours is accepted, you can publish it from its result page.</p>
          </Empty>
        ) : (
          <div class="stack">
            {!unlocked && <Notice>Solve this problem to read other people's solutions.</Notice>}
            {solutions.map(({ id, user, device, time_us, cost, created_ms, note }) => (
              <article key={id} class="card stack">
                <div class="row">
                  <Person name={user} />
                  <Device name={device} />
                  {(time_us ?? cost) && <Score of={{ time_us, cost }} />}
                  <span class="muted grow">
                    <When ms={created_ms} />
                  </span>
                  {unlocked && (
                    <a class="button" href={paths.submission(id)}>
                      Read
                    </a>
                  )}
                </div>
                {note && <p class="lines">{note}</p>}
              </article>
            ))}
            <Pager offset={offset} shown={solutions.length} onChange={setOffset} />
          </div>
        )
      }
    </Loaded>
  );
}
