import { peopleApi } from "../../api/people";
import { Section } from "../../components/page";
import { ErrorNotice } from "../../components/states";
import { Table } from "../../components/table";
import { useAction, useResource } from "../../lib/async";
import { useReloadWith, type LiveContest } from "./live";

export function Reservations({ contest }: LiveContest) {
  const list = useResource(peopleApi.reservations, contest.id);
  const { error, run } = useAction();
  useReloadWith(contest, list);
  if (!list.data?.reserved.length) return <ErrorNotice error={list.error} />;
  const remove = (email: string) =>
    run(() => peopleApi.removeReservation(contest.id, email).then(list.reload));
  return (
    <Section
      title="Places held"
      lead="Each person is entered once they have an account with this address confirmed, if their team has room."
    >
      <ErrorNotice error={error} />
      <Table
        label="Places held"
        rows={list.data.reserved}
        rowKey={({ email }) => email}
        columns={[
          { title: "Address", cell: ({ email }) => email },
          contest.team_size > 1 && { title: "Team", cell: ({ team }) => team },
          contest.power === "manage" && {
            title: "Actions",
            class: "number untitled",
            cell: ({ email }) => (
              <button class="link" aria-label={`Remove ${email}`} onClick={() => remove(email)}>
                Remove
              </button>
            ),
          },
        ]}
      />
    </Section>
  );
}
