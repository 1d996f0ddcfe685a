// What an organiser can do about one candidate.
import { useState } from "preact/hooks";
import { screensApi } from "../../api/screens";
import type { Candidate, CandidateLink } from "../../api/types";
import { MINUTE_MS } from "../../components/countdown";
import { ConfirmButton, Copyable, Dialog, Field, Form, type Fields } from "../../components/form";
import { useSession } from "../../lib/session";
import { linkAddress } from "./invite";
import { DAY_MS, State, moment, period, useBlind } from "./labels";

interface Props {
  candidate: Candidate;
  nowMs: number;
  onChange: () => void;
  onClose: () => void;
}

function describeClock({
  state,
  extra_ms,
  ends_ms = 0,
  finished_ms = ends_ms,
  expires_ms,
}: Candidate): string {
  const extra = extra_ms > 0 ? ` They have been given ${period(extra_ms)} extra.` : "";
  if (state === "revoked") return `They are shut out until they get a new link.${extra}`;
  if (state === "running") return `Their clock runs until ${moment(ends_ms)}.${extra}`;
  if (state !== "finished") {
    return `Their link ${state === "expired" ? "expired" : "can be started until"} ${moment(expires_ms)}.${extra}`;
  }
  return finished_ms < ends_ms
    ? `They finished ${moment(finished_ms)}, with ${period(ends_ms - finished_ms)} left.${extra}`
    : `Their time ran out ${moment(ends_ms)}.${extra}`;
}

function ClockForms({ candidate, nowMs, onChange }: Props) {
  const { id, state, extra_ms, ends_ms = 0, finished_ms = ends_ms, started_ms } = candidate;
  const change = (to: Parameters<typeof screensApi.changeCandidate>[1]) =>
    screensApi.changeCandidate(id, to).then(onChange);
  const giveTime = (field: Fields) => change({ more_ms: Number(field("minutes")) * MINUTE_MS });
  const moveExpiry = (field: Fields) =>
    change({ expires_ms: nowMs + Number(field("days")) * DAY_MS });
  const leftMs = state === "finished" ? ends_ms - finished_ms : undefined;
  const reopening = `Their clock starts again now${leftMs ? ", with this and what was left" : ""}.`;
  return (
    <>
      <p role="status">{describeClock(candidate)}</p>
      {state !== "revoked" && (
        <div class="inline">
          <Form action="Give time" onSubmit={giveTime}>
            <Field
              label={leftMs === 0 ? "More minutes, from now" : "More minutes"}
              name="minutes"
              type="number"
              min={1}
              max={7 * 24 * 60}
              hint={leftMs === undefined ? "Added to what they have." : reopening}
            />
          </Form>
        </div>
      )}
      {!started_ms && (
        <div class="inline">
          <Form action="Move the expiry" onSubmit={moveExpiry}>
            <Field label="Days from now to start" name="days" type="number" min={1} max={365} />
          </Form>
        </div>
      )}
      {!!leftMs && (
        <div class="row">
          <ConfirmButton
            action="Undo Finish"
            title="Let them go on?"
            onSubmit={() => change({ resume: true })}
          >
            <p>Their clock starts again now, with {period(leftMs)} on it. Tell them first.</p>
          </ConfirmButton>
        </div>
      )}
      {extra_ms > 0 && leftMs === undefined && (
        <div class="row">
          <ConfirmButton
            action="Take back the extra time"
            title={`Take back ${period(extra_ms)}?`}
            onSubmit={() => change({ extra_ms: 0 })}
          />
        </div>
      )}
    </>
  );
}

function Correction({ candidate: { id, name, email }, onChange }: Props) {
  return (
    <ConfirmButton
      action="Correct"
      title="Correct the name or the email"
      onSubmit={(field) =>
        screensApi
          .changeCandidate(id, { name: field("name").trim(), email: field("email").trim() })
          .then(onChange)
      }
    >
      <Field label="Name" name="name" maxLength={200} defaultValue={name} />
      <Field label="Email" name="email" required={false} defaultValue={email} />
    </ConfirmButton>
  );
}

export function ManageDialog(props: Props) {
  const { candidate, onChange, onClose } = props;
  const { id, name, email, state, erase_ms } = candidate;
  const [blind] = useBlind();
  const [link, setLink] = useState<CandidateLink>();
  const { site } = useSession();
  const revoke = () => screensApi.revokeLink(id).then(() => setLink(undefined));
  return (
    <Dialog title={name} onClose={onClose}>
      <div class="stack">
        <p class="row">
          <State of={candidate} />
          <span class="muted lines">{email}</span>
        </p>
        <ClockForms {...props} />
        <div class="row">
          {!blind && <Correction {...props} />}
          <ConfirmButton
            action="New link"
            title={`Replace the link of ${name}?`}
            onSubmit={() => screensApi.replaceLink(id).then(setLink).then(onChange)}
          >
            <p>The old link stops working. Their work and their clock stay as they are.</p>
          </ConfirmButton>
          {site.mail && email && (
            <ConfirmButton
              action="Mail a new link"
              title={`Mail a new link to ${email}?`}
              onSubmit={() => screensApi.mailLink(id).then(setLink).then(onChange)}
            >
              <p>The old link stops working. Their work and their clock stay as they are.</p>
            </ConfirmButton>
          )}
          {state !== "revoked" && (
            <ConfirmButton
              danger
              action="Revoke"
              title={`Revoke the link of ${name}?`}
              onSubmit={() => revoke().then(onChange)}
            >
              <p>They are shut out at once. Their work stays, and a new link lets them back in.</p>
            </ConfirmButton>
          )}
          <ConfirmButton
            danger
            action="Erase"
            title={`Erase ${name}?`}
            onSubmit={() => screensApi.erase(id).then(onChange).then(onClose)}
          >
            <p>
              Their name, code, editing and the notes on them are deleted. This cannot be undone.
            </p>
          </ConfirmButton>
        </div>
        {link && <Copyable label="Link" text={linkAddress(link)} />}
        <p class="muted small">Retention ends {moment(erase_ms)}. They are erased then.</p>
      </div>
    </Dialog>
  );
}
