// Pasting names for links. The server keeps only a link's hash, so each is shown once.
import { useState } from "preact/hooks";
import { screensApi } from "../../api/screens";
import type { CandidateLink, Invited, Screen } from "../../api/types";
import { Check, Copyable, Dialog } from "../../components/form";
import { Icon } from "../../components/icon";
import { ListImport } from "../../components/list-import";
import { SkippedLines } from "../../components/skipped";
import { Notice } from "../../components/states";
import { download } from "../../editor/files";
import { plural } from "../../lib/format";
import { useSession } from "../../lib/session";
import { moment } from "./labels";

export const linkAddress = ({ path }: CandidateLink) => location.origin + path;

// A leading apostrophe keeps a spreadsheet from taking the text for a formula.
const csvCell = (text: string) =>
  `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;

function linksCsv(links: CandidateLink[]): string {
  const rows = links.map((link) => [
    link.name,
    link.email ?? "",
    linkAddress(link),
    new Date(link.expires_ms).toISOString(),
  ]);
  const lines = [["name", "email", "link", "expires"], ...rows].map((row) =>
    row.map(csvCell).join(","),
  );
  return `\ufeff${lines.join("\r\n")}\r\n`;
}

function Links({ links, skipped }: Invited) {
  const first = links[0];
  const mailed = links.filter((link) => link.mailed).length;
  return (
    <div class="stack links">
      {first && (
        <>
          <Notice tone="warn">
            These links cannot be shown again once you leave this tab.{" "}
            {mailed === 0
              ? "Nothing is mailed: send each yourself."
              : `The site is mailing ${plural(mailed, "link")}${mailed < links.length ? ": send the others yourself" : ""}.`}{" "}
            They can be started until {moment(first.expires_ms)}.
          </Notice>
          <div class="row">
            <button class="primary" onClick={() => download("links.csv", linksCsv(links))}>
              <Icon name="download" />
              Download as CSV
            </button>
          </div>
        </>
      )}
      <SkippedLines lines={skipped} />
      {links.map((link) => (
        <div key={link.id} class="field">
          <span>
            {link.name} <span class="muted">{link.email}</span>
          </span>
          <Copyable label={`Link for ${link.name}`} text={linkAddress(link)} />
        </div>
      ))}
    </div>
  );
}

export function InviteButton({ screen, onInvited }: { screen: Screen; onInvited: () => void }) {
  const [open, setOpen] = useState<"names" | "links">();
  // They outlive their dialog, so that a stray Esc does not lose them.
  const [made, setMade] = useState<Invited>();
  const { site } = useSession();
  const [mail, setMail] = useState(site.mail);
  const close = () => setOpen(undefined);
  function show(invited: Invited) {
    setMade(invited);
    setOpen("links");
    onInvited();
  }
  return (
    <>
      {made && <button onClick={() => setOpen("links")}>Latest links</button>}
      <button class="primary" onClick={() => setOpen("names")}>
        Invite candidates
      </button>
      {open === "names" && (
        <Dialog
          title="Invite candidates"
          onClose={() => setOpen((now) => (now === "names" ? undefined : now))}
        >
          <div class="stack">
            {site.mail && (
              <Check label="Mail each link to its address" on={mail} onChange={setMail} />
            )}
            <ListImport
              label="Names"
              hint="Up to 500: one a line, as Name <email>, or cells from a spreadsheet. You see how it is read first."
              roles={["name", "email"]}
              action={(count) => `Make ${plural(count, "link")}`}
              send={(names, options) => screensApi.invite(screen.id, names, { ...options, mail })}
              onDone={show}
            />
          </div>
        </Dialog>
      )}
      {open === "links" && made && (
        <Dialog title={plural(made.links.length, "new link")} onClose={close}>
          <Links {...made} />
        </Dialog>
      )}
    </>
  );
}
