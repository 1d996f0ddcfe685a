import { api } from "../../api";
import type { Judge, Queue } from "../../api/types";
import { Device, Status, SubmissionLink } from "../../components/labels";
import { Empty, Notice } from "../../components/states";
import { Table } from "../../components/table";
import { capitalised } from "../../lib/format";

const STATES = {
  starting: { icon: "clock", tone: "plain" },
  idle: { icon: "check", tone: "good" },
  busy: { icon: "play", tone: "good" },
  draining: { icon: "clock", tone: "warn" },
  down: { icon: "warning", tone: "bad" },
} as const;

const isJudging = ({ state }: Judge) => state === "idle" || state === "busy";
const total = (judges: Judge[], count: (judge: Judge) => number | undefined) =>
  judges.reduce((sum, judge) => sum + (count(judge) ?? 0), 0);

function Models({ judges }: { judges: Judge[] }) {
  const rows = [...new Set(judges.flatMap(({ device }) => device ?? []))].sort().map((device) => {
    const all = judges.filter((judge) => judge.device === device);
    return { device, all, up: all.filter(isJudging) };
  });
  return (
    <Table
      label="Device models"
      rows={rows}
      rowKey={({ device }) => device}
      columns={[
        { title: "Model", cell: ({ device }) => <Device name={device} /> },
        {
          title: "Judging",
          class: "number mono",
          cell: ({ all, up }) => `${up.length} / ${all.length}`,
        },
        {
          title: "Slots in use",
          class: "number mono",
          cell: ({ up }) =>
            `${total(up, (j) => j.submissions?.length)} / ${total(up, (j) => j.slots)}`,
        },
        {
          title: "Finished",
          class: "number mono optional",
          cell: ({ all }) => total(all, (j) => j.finished),
        },
      ]}
    />
  );
}

function Detail({ submissions = [], message, notice }: Judge) {
  if (submissions.length === 0) return <>{message ?? notice}</>;
  return (
    <span class="row">
      {submissions.map((id) => (
        <SubmissionLink key={id} id={id} />
      ))}
    </span>
  );
}

/** `act` runs a change, and then shows its effect. */
export function Judges(props: { queue: Queue; act: (change: () => Promise<unknown>) => void }) {
  const { judges, broker, draining } = props.queue;
  const drain = (drained: boolean, judge?: string) => props.act(() => api.drain(drained, judge));
  // In a large fleet, the trouble should not have to be looked for.
  const rows = [...judges].sort((a, b) => Number(b.state === "down") - Number(a.state === "down"));
  return (
    <>
      <div class="row spread">
        <h2>Judges</h2>
        <span class="row">
          {broker?.up && (
            <Status icon="check" tone="good">
              Broker connected
            </Status>
          )}
          <button onClick={() => drain(!draining)}>{draining ? "Resume all" : "Drain all"}</button>
        </span>
      </div>
      {broker && !broker.up && (
        <Notice tone="warn">The broker is out of reach: {broker.message}</Notice>
      )}
      {draining && (
        <Notice tone="warn">
          Running jobs finish, and no others start. New submissions keep their places.
        </Notice>
      )}
      {judges.length > 1 && <Models judges={judges} />}
      {judges.length === 0 ? (
        <Empty icon="chip" title="No worker has joined">
          <p>
            Run <code>warpjudge worker --nats URL</code> on each GPU host.
          </p>
        </Empty>
      ) : (
        <Table
          label="Judges"
          rows={rows}
          columns={[
            { title: "Judge", class: "tight mono", cell: ({ name }) => name },
            {
              title: "State",
              class: "tight",
              cell: ({ state }) => <Status {...STATES[state]}>{capitalised(state)}</Status>,
            },
            {
              title: "Device",
              class: "tight optional",
              cell: ({ device }) => <Device name={device} />,
            },
            { title: "CUDA", class: "tight muted optional", cell: ({ toolchain }) => toolchain },
            { title: "Detail", class: "muted", cell: (judge) => <Detail {...judge} /> },
            { title: "Finished", class: "number mono optional", cell: ({ finished }) => finished },
            { title: "Restarts", class: "number mono optional", cell: ({ restarts }) => restarts },
            {
              title: "Actions",
              class: "number untitled",
              cell: ({ name, drained }) => (
                <button onClick={() => drain(!drained, name)}>
                  {drained ? "Resume" : "Drain"}
                </button>
              ),
            },
          ]}
        />
      )}
    </>
  );
}
