import { api } from "../api";
import { Person } from "../components/labels";
import { Page, Pager } from "../components/page";
import { Empty, Loaded } from "../components/states";
import { Table, withOwnRow } from "../components/table";
import { useResource } from "../lib/async";
import { count } from "../lib/format";
import { useQuery } from "../lib/router";

export function RankingPage() {
  const [offsetText, setOffset] = useQuery("offset");
  const offset = Number(offsetText) || 0;
  return (
    <Page
      title="Ranking"
      lead="Each problem solved earns 50 points, and up to 50 more for speed: the par over your time, or the leader's time if that is better. Without a GPU, modelled costs stand in for times."
      width="medium"
    >
      <Loaded from={useResource(api.ranking, offset)}>
        {(page) =>
          page.total === 0 ? (
            <Empty icon="bars" title="Nobody has solved a problem yet">
              <a class="button" href="/">
                Be the first
              </a>
            </Empty>
          ) : (
            <>
              <Table
                label="Ranking"
                rows={withOwnRow(page)}
                rowKey={({ user }) => user}
                highlight={({ user }) => user === page.me?.user}
                columns={[
                  { title: "Rank", class: "number", cell: ({ rank }) => count(rank) },
                  { title: "Name", class: "name", cell: ({ user }) => <Person name={user} /> },
                  { title: "Solved", class: "number mono", cell: ({ solved }) => count(solved) },
                  {
                    title: "Records",
                    class: "number mono optional",
                    cell: (row) => count(row.records),
                  },
                  {
                    title: "Points",
                    class: "number mono",
                    cell: (row) => count(Math.round(row.points)),
                  },
                ]}
              />
              <Pager
                offset={offset}
                shown={page.entries.length}
                total={page.total}
                onChange={(to) => setOffset(String(to))}
              />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
