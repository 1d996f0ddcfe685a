# What admins see and set.

Account:
  allOf:
    - { $ref: User }
    - { $ref: Contact }
    - type: object
      required: [disabled, submissions, stored_bytes, limit_factor]
      properties:
        stored_bytes: { type: integer }
        quota_mib: { type: integer, description: Absent where the site's applies. }
        limit_factor: { type: integer }
        disabled: { type: boolean }
        submissions: { type: integer }

Broker:
  type: object
  description: With serve --nats. Admins only.
  required: [up]
  properties:
    up: { type: boolean }
    message: { type: string, description: Why it is not. }

Judge:
  type: object
  required: [state]
  properties:
    state: { enum: [starting, idle, busy, draining, down] }
    name: { type: string, description: HOST/INDEX. Admins only. }
    slots: { type: integer, description: How many jobs it holds at once. Admins only. }
    submissions:
      type: array
      items: { type: integer }
      description: What it holds. Admins only.
    finished: { type: integer, description: Jobs. Admins only. }
    drained: { type: boolean, description: "By an admin, by its name. Admins only." }
    backend: { $ref: Backend }
    device: { type: string }
    toolchain: { type: string }
    languages: { type: array, items: { $ref: Language } }
    notice: { type: string, description: Why the emulator was taken. }
    message:
      type: string
      description: Why it is down, or its last job failed. Admins only.
    submission: { type: integer, description: The first of those. Admins only. }
    restarts: { type: integer, description: Admins only. }

Settings:
  type: object
  description: An answer has every member.
  properties:
    sign_up: { enum: [open, invite] }
    quota_mib:
      type: integer
      description: "For each account: 1 to 1000000, and 128 at first."
    keep_runs_days:
      type: integer
      description: Then runs and cancelled jobs are deleted. 90 at first; 0 is for ever.

Disk:
  type: object
  required: [database_bytes, free_bytes, full, deleting]
  properties:
    database_bytes: { type: integer }
    free_bytes: { type: integer }
    full: { type: boolean, description: Submissions and shares get 507. }
    deleting:
      type: boolean
      description: Something deleted may still be in the database's files.

Queue:
  type: object
  required: [judges, total, submissions]
  properties:
    draining: { type: boolean }
    broker: { $ref: Broker }
    judges: { type: array, items: { $ref: Judge } }
    total: { type: integer }
    submissions: { type: array, items: { $ref: SubmissionSummary } }

AuditEntry:
  type: object
  required: [id, at_ms, actor, action, path]
  properties:
    id: { type: integer }
    at_ms: { type: integer }
    actor: { type: string }
    action: { type: string, description: Such as "viewed a report". }
    subject: { type: string, description: "Whom or what it was done to, by their present name." }
    event: { type: string, description: The title of its contest or screen. }
    path: { type: string, description: Of the request. }
    detail: { type: string, description: "The settings that were sent, as JSON." }

Audit:
  type: object
  required: [total, entries]
  properties:
    total: { type: integer }
    entries: { type: array, items: { $ref: AuditEntry }, description: Newest first. }

Invitation:
  type: object
  required: [key, uses_left, expires_ms]
  properties:
    key: { type: string, description: "Names it, and is not its code." }
    label: { type: string }
    email: { type: string, description: Where it was mailed. }
    uses_left: { type: integer }
    expires_ms: { type: integer }

Invitations:
  type: object
  required: [total, invitations]
  properties:
    total: { type: integer }
    invitations: { type: array, items: { $ref: Invitation } }

Mail:
  type: object
  required: [id, recipient, subject, created_ms, state, attempts]
  properties:
    id: { type: integer }
    recipient: { type: string }
    subject: { type: string }
    created_ms: { type: integer }
    state: { enum: [waiting, sent, failed, cancelled] }
    attempts: { type: integer }
    failure: { type: string, description: Why it has not been sent. }
    due_ms: { type: integer, description: "While it waits, its next attempt." }

Outbox:
  type: object
  required: [total, waiting, mails]
  properties:
    total: { type: integer }
    waiting: { type: integer }
    mails: { type: array, items: { $ref: Mail } }
