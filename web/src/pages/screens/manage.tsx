// What an organiser can do about one candidate.
import { useState } from "preact/hooks";
import { screensApi } from "../../api/screens";
import type { Candidate, CandidateLink } from "../../api/types";
import { MINUTE_MS } from "../../components/countdown";
import { ConfirmButton, Copyable, Dialog, Field, Form, type Fields } from "../../components/form";
import { Notice } from "../../components/states";
import { linkAddress } from "./invite";
import { DAY_MS, State, moment, period } from "./labels";

interface Props {
  candidate: Candidate;
  nowMs: number;
  onChange: () => void;
  onClose: () => void;
}

function ClockForms({ candidate, nowMs, onChange }: Props) {
  const { id, state, extra_ms, ends_ms, started_ms, expires_ms } = candidate;
  const [done, setDone] = useState("");
  const change = (to: Parameters<typeof screensApi.changeClock>[1], report: string) =>
    screensApi.changeClock(id, to).then(() => {
      setDone(report);
      onChange();
    });
  function giveTime(field: Fields) {
    const ms = Number(field("minutes")) * MINUTE_MS;
    return change(
      { extra_ms: ms },
      ms ? `They have ${period(ms)} extra.` : "They have no extra time.",
    );
  }
  function moveExpiry(field: Fields) {
    const ms = nowMs + Number(field("days")) * DAY_MS;
    return change({ expires_ms: ms }, `They can start until ${moment(ms)}.`);
  }
  const hint =
    state === "finished" && ends_ms
      ? `Their clock ends ${moment(ends_ms)}. If it ran out, enough extra time reopens it.`
      : "In all. It reaches a running clock within seconds.";
  return (
    <>
      <div class="inline">
        <Form action="Set extra time" onSubmit={giveTime}>
          <Field
            label="Extra minutes"
            name="minutes"
            type="number"
            min={0}
            max={7 * 24 * 60}
            defaultValue={Math.round(extra_ms / MINUTE_MS)}
            hint={hint}
          />
        </Form>
      </div>
      {!started_ms && (
        <div class="inline">
          <Form action="Move the expiry" onSubmit={moveExpiry}>
            <Field
              label="Days from now to start"
              name="days"
              type="number"
              min={1}
              max={365}
              hint={`At present, until ${moment(expires_ms)}.`}
            />
          </Form>
        </div>
      )}
      {done && <Notice tone="good">{done}</Notice>}
    </>
  );
}

export function ManageDialog(props: Props) {
  const { candidate, onChange, onClose } = props;
  const { id, name, email, state, erase_ms } = candidate;
  const [link, setLink] = useState<CandidateLink>();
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
          <ConfirmButton
            action="New link"
            title={`Replace the link of ${name}?`}
            onSubmit={() => screensApi.replaceLink(id).then(setLink).then(onChange)}
          >
            <p>The old link stops working. Their work and their clock stay as they are.</p>
          </ConfirmButton>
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
