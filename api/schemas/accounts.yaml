# Accounts, sessions and tokens.

Error:
  type: object
  description: Sent as application/problem+json. 429 and 503 carry Retry-After. 507 means that the
    site's disk is full.
  required: [title, status, detail]
  properties:
    title: { type: string }
    status: { type: integer }
    detail: { type: string, description: "The cause, fit to show to a person." }
    consequences: { $ref: Consequences }

Role:
  enum: [member, reviewer, organiser, admin, candidate]

Credentials:
  type: object
  required: [name, password]
  properties:
    name:
      type: string
      description: 2 to 32 ASCII letters, digits, dots, dashes and underscores, starting with a letter or
        digit. Case is ignored.
    password: { type: string, description: "8 characters to 1,024 bytes." }

User:
  type: object
  required: [name, role, created_ms]
  properties:
    name: { type: string }
    role: { $ref: Role }
    created_ms: { type: integer }

Session:
  type: object
  required: [site]
  properties:
    user: { $ref: User, description: Absent when nobody is signed in. }
    csrf:
      type: string
      description: "With a cookie: send it as X-CSRF-Token with every request but GET."
    site:
      type: object
      required: [version, sign_up, needs_admin, passwords, private, mail, max_source_bytes, languages,
        judges]
      properties:
        version: { type: string }
        sign_up: { enum: [open, invite] }
        needs_admin:
          type: boolean
          description: The set-up link that serve prints is still unused.
        sso: { type: string, description: "What the site calls its provider, if it has one." }
        passwords: { type: boolean, description: The site takes them. }
        private: { type: boolean, description: "A visitor can only sign in, and sees no judges." }
        mail: { type: boolean, description: The site has a mail server. }
        max_source_bytes: { type: integer }
        languages: { type: array, items: { $ref: Language }, description: Those that it can judge. }
        draining: { type: boolean, description: Admins only. }
        broker: { $ref: Broker }
        judges: { type: array, items: { $ref: Judge } }

Token:
  type: object
  required: [id, label, created_ms]
  properties:
    id: { type: integer }
    label: { type: string }
    created_ms: { type: integer }
    used_ms: { type: integer, description: To the hour. }
    expires_ms: { type: integer, description: Where the account signs in through the provider. }

Link:
  type: object
  description: Works once, or as often as an invitation says.
  required: [code, path, expires_ms]
  properties:
    code: { type: string }
    path:
      type: string
      description: "The page that takes it: /sign-up#invite=CODE or /reset#code=CODE."
    expires_ms: { type: integer }

OwnStorage:
  type: object
  required: [stored_bytes, quota_bytes, keep_runs_days, deleting]
  properties:
    stored_bytes: { type: integer }
    quota_bytes:
      type: integer
      description: Past it, submissions and shares get 413.
    keep_runs_days: { type: integer, description: 0 is for ever. }
    deleting: { type: boolean, description: A deletion is still under way. }

StoragePart:
  enum: [runs, unranked, shares]
  description: "runs: every kind but submit, and whatever was cancelled. unranked: those, and submits
    that are on no board. shares: all share links."

Contact:
  type: object
  properties:
    full_name: { type: string }
    email: { type: string }
    email_confirmed: { type: boolean, description: "By a link that was mailed, or by the provider." }

OwnContact:
  allOf:
    - { $ref: Contact }
    - type: object
      required: [sso, has_password]
      properties:
        sso: { type: boolean, description: The account signs in through the provider. }
        has_password: { type: boolean, description: "It has one, and the site takes it." }

Redirection:
  type: object
  required: [url]
  properties:
    url: { type: string, description: Where to send the browser. }
