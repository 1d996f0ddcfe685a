import type { ComponentChildren } from "preact";
import type { User } from "../../api/types";
import { MembersOnly } from "../../components/page";
import { Empty } from "../../components/states";
import { useUser } from "../../lib/session";

export const organises = (user?: User) => user?.role === "organiser" || user?.role === "admin";

export function OrganisersOnly({ children }: { children: ComponentChildren }) {
  return (
    <MembersOnly to="organise contests">
      {organises(useUser()) ? (
        children
      ) : (
        <Empty icon="lock" title="Only organisers can see this page">
          <p>An admin can make you one.</p>
        </Empty>
      )}
    </MembersOnly>
  );
}
