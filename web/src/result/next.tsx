import type { Submission } from "../api/types";
import { Icon } from "../components/icon";
import { useResource } from "../lib/async";
import { loadCourse, suggest } from "../lib/next";

export function NextLink({ after }: { after: Submission }) {
  const course = useResource(loadCourse).data;
  const next = course && suggest(course, after);
  return next ? (
    <a
      class="button next"
      href={next.path}
      title={next.track && `In the track ${next.track.title}`}
    >
      <span>Next: {next.title}</span>
      <Icon name="right" />
    </a>
  ) : null;
}
