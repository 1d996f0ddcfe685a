// Announcements and clarifications.
import { useEffect } from "preact/hooks";
import { contestsApi } from "../../api/contests";
import type { Message } from "../../api/types";
import { ConfirmButton, Form } from "../../components/form";
import { Status, When } from "../../components/labels";
import { Empty, Notice } from "../../components/states";
import { Choice, TextArea } from "../../components/textarea";
import { useQuery } from "../../lib/router";
import { useUser } from "../../lib/session";
import { useStored } from "../../lib/storage";
import { hasTimeLeft, problemLabel, problemOptions } from "./labels";
import type { LiveContest } from "./live";

const MAX_CHARACTERS = 4000;

const changedMs = ({ answered_ms, created_ms }: Message) => answered_ms ?? created_ms;
const newestFirst = (messages: Message[]) =>
  [...messages].sort((a, b) => changedMs(b) - changedMs(a));

/** What staff have said since this person last looked, newest first. */
function useUnread({ contest, messages }: LiveContest): [Message[], () => void] {
  const [seenMs, keepSeenMs] = useStored(`seen:${useUser()?.name ?? ""}:${contest.id}`);
  const isNew = (message: Message) => !!message.answer && changedMs(message) > Number(seenMs);
  const unread = contest.power === "manage" ? [] : newestFirst(messages.filter(isNew));
  function markRead() {
    if (unread[0]) keepSeenMs(String(changedMs(unread[0])));
  }
  return [unread, markRead];
}

export function useMessagesTitle(live: LiveContest): string {
  const [unread] = useUnread(live);
  const waiting = live.messages.filter(({ answer }) => !answer).length;
  if (live.contest.power === "manage" && waiting > 0) return `Messages (${waiting} to answer)`;
  return unread.length > 0 ? `Messages (${unread.length} new)` : "Messages";
}

/** What must reach a person on any of a contest's pages: the latest message, or a lost server. */
export function News(live: LiveContest) {
  const [[latest], markRead] = useUnread(live);
  const [tab, setTab] = useQuery("tab");
  if (live.stale) return <Notice tone="warn">This may be out of date. {live.stale.message}</Notice>;
  if (!latest || tab === "messages") return null;
  return (
    <Notice>
      <div class="row news">
        <span class="grow">
          <strong>{latest.question ? "Clarification" : "Announcement"}:</strong> {latest.answer}
        </span>
        <button class="link" onClick={() => setTab("messages")}>
          Read
        </button>
        <button class="link" onClick={markRead}>
          Dismiss
        </button>
      </div>
    </Notice>
  );
}

function Answer({ message, onAnswered }: { message: Message; onAnswered: () => void }) {
  return (
    <ConfirmButton
      action={message.answer ? "Change the answer" : "Answer"}
      title="Answer this question"
      onSubmit={(field) =>
        contestsApi.answer(message.id, field("text"), !!field("public")).then(onAnswered)
      }
    >
      <blockquote class="lines">{message.question}</blockquote>
      <TextArea
        label="Your answer"
        name="text"
        required
        maxLength={MAX_CHARACTERS}
        defaultValue={message.answer}
      />
      <label class="check">
        <input type="checkbox" name="public" defaultChecked={message.public} />
        Show question and answer to everybody
      </label>
    </ConfirmButton>
  );
}

function MessageView({ message, contest, reload }: LiveContest & { message: Message }) {
  const { question, answer, asker, problem } = message;
  const kind = question ? "Question" : "Announcement";
  return (
    <article class="card stack" aria-label={kind}>
      <div class="row">
        <strong>{kind}</strong>
        {problem && <span class="tag">{problemLabel(contest, problem)}</span>}
        {question && <span class="tag">{message.public ? "public" : "private"}</span>}
        <span class="muted grow">
          {asker && `${asker} · `}
          <When ms={changedMs(message)} />
        </span>
        {question && contest.power === "manage" && <Answer message={message} onAnswered={reload} />}
        {!question && !message.automatic && contest.power === "manage" && (
          <ConfirmButton
            action="Withdraw"
            title="Withdraw this announcement?"
            onSubmit={() => contestsApi.withdraw(message.id).then(reload)}
          >
            <p>It leaves every page at once. Some may have read it already.</p>
          </ConfirmButton>
        )}
      </div>
      {question && <blockquote class="lines">{question}</blockquote>}
      {answer ? (
        <p class="lines">{answer}</p>
      ) : (
        <Status icon="clock" tone="warn">
          Not answered yet
        </Status>
      )}
    </article>
  );
}

function Compose({ contest, reload, problem }: LiveContest & { problem?: string }) {
  const { id } = contest;
  const text = (label: string, hint: string) => (
    <TextArea label={label} hint={hint} name="text" rows={2} required maxLength={MAX_CHARACTERS} />
  );
  if (contest.power === "manage") {
    return (
      <Form
        action="Announce"
        onSubmit={(field) => contestsApi.announce(id, field("text")).then(reload)}
      >
        {text("Announcement", "It appears at once on every page of the contest.")}
      </Form>
    );
  }
  if (!contest.me || !hasTimeLeft(contest)) return null;
  const ask = (words: string, about: string) => contestsApi.ask(id, words, about || undefined);
  return (
    <Form
      action="Ask"
      onSubmit={(field) => ask(field("text"), problem ?? field("problem")).then(reload)}
    >
      {!problem && (
        <Choice
          label="About"
          name="problem"
          options={[["", "The contest"], ...problemOptions(contest)]}
        />
      )}
      {text("Your question", "Only staff see it, unless they answer it for everybody.")}
    </Form>
  );
}

/** A question asked here is about `problem`, if one is given. */
export function Messages(props: LiveContest & { problem?: string }) {
  const [, markRead] = useUnread(props);
  useEffect(markRead);
  const messages = newestFirst(props.messages);
  const waiting = messages.filter(({ answer }) => !answer);
  return (
    <div class="stack">
      <Compose {...props} />
      {messages.length === 0 && (
        <Empty icon="info" title="There are no messages yet">
          <p>Announcements and answers appear here as they are written.</p>
        </Empty>
      )}
      {[...waiting, ...messages.filter(({ answer }) => answer)].map((message) => (
        <MessageView key={message.id} {...props} message={message} />
      ))}
    </div>
  );
}
