import { api } from "../../api";
import type { Editorial, Mark } from "../../api/types";
import { Score, scoreOf, useWhileConfirming } from "../../components/placing";
import { Empty, Loaded } from "../../components/states";
import { Table } from "../../components/table";
import { Editor } from "../../editor/editor";
import { useResource } from "../../lib/async";
import { figure } from "../../lib/format";
import { paths } from "../../lib/router";
import { useUser } from "../../lib/session";
import { useStored } from "../../lib/storage";
import { Markdown } from "../../markdown";

/** The text has no figure that depends on the device. These are the site's own. */
function Measurements({ editorial: { board, start, par, par_pending } }: { editorial: Editorial }) {
  const rows = [start, par?.solution === "tuned" && par].filter((mark): mark is Mark => !!mark);
  if (!board || rows.length === 0) {
    return par_pending ? <p class="muted">The site is measuring these solutions.</p> : null;
  }
  const rate = (title: string, key: "gb_per_s" | "tflop_per_s") =>
    rows.some((mark) => mark[key]) && {
      title,
      class: "number mono",
      cell: (mark: Mark) => mark[key] && figure(mark[key]),
    };
  return (
    <>
      <Table
        label="Measured on this site"
        rows={rows}
        columns={[
          { title: "Solution", cell: ({ solution }) => (solution === "plain" ? "Plain" : "Tuned") },
          {
            title: board.timed ? "Time" : "Modelled cost",
            class: "number",
            cell: (mark) => <Score of={mark} />,
          },
          !!start &&
            rows.length > 1 && {
              title: "Gain",
              class: "number mono",
              cell: (mark) => mark !== start && `${figure(scoreOf(start) / scoreOf(mark))} ×`,
            },
          rate("GB/s", "gb_per_s"),
          rate("TFLOP/s", "tflop_per_s"),
          !board.timed && { title: "Limited by", cell: ({ limited_by }) => limited_by },
        ]}
      />
      <p class="muted small">
        Measured on this site: {board.label}.
        {par?.solution === "plain" &&
          " The tuned solution gains nothing here, so par is the start."}
      </p>
    </>
  );
}

function Closed({ state, onLook }: { state: Editorial["state"]; onLook: () => void }) {
  switch (state) {
    case "none":
      return <Empty icon="info" title="This problem has no editorial" />;
    case "in_event":
      return (
        <Empty icon="lock" title="The editorial is closed while this problem's contest runs" />
      );
    case "signed_out":
      return (
        <Empty icon="lock" title="Sign in to read the editorial">
          <a class="button" href={paths.signIn()}>
            Sign in
          </a>
        </Empty>
      );
    default:
      return (
        <Empty icon="lock" title="The editorial opens once you have solved this">
          <p>It explains how to reach par, and has the tuned solution. Looking costs no points.</p>
          <button onClick={onLook}>Show it now</button>
        </Empty>
      );
  }
}

function Solution({ title, source }: { title: string; source: string | undefined }) {
  return source ? (
    <details>
      <summary>{title}</summary>
      <Editor label={title} value={source} />
    </details>
  ) : null;
}

export function EditorialTab({ slug }: { slug: string }) {
  const [looked, setLooked] = useStored(`looked:${useUser()?.name ?? ""}:${slug}`);
  const resource = useResource(api.editorial, slug, looked !== null);
  useWhileConfirming(resource.data?.par_pending, resource.reload);
  return (
    <Loaded from={resource}>
      {(editorial) =>
        editorial.state === "open" ? (
          <article class="stack">
            <Measurements editorial={editorial} />
            {editorial.text && <Markdown text={editorial.text} />}
            <Solution title="The tuned solution" source={editorial.source} />
            <Solution title="The Hopper solution" source={editorial.hopper_source} />
          </article>
        ) : (
          <Closed state={editorial.state} onLook={() => setLooked("1")} />
        )
      }
    </Loaded>
  );
}
