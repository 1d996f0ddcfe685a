# Routes: what admins see and set.

/admin/users:
  get:
    summary: People, by name or by what they store
    x-access: admin
    parameters:
      - name: search
        in: query
        schema: { type: string, description: "Part of a name, a full name or an address." }
      - name: order
        in: query
        schema:
          enum: [name, stored]
          description: stored puts those who store the most first.
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [total, users]
              properties:
                total: { type: integer }
                users: { type: array, items: { $ref: Account } }
      default: { $ref: "#/components/responses/Error" }

/admin/users/{name}:
  patch:
    summary: Change a role or a quota, or disable an account, which deletes its tokens, sessions and
      reset link; 409 if no admin would be left
    x-access: admin
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              role: { $ref: Role }
              disabled: { type: boolean }
              quota_mib:
                type: integer
                description: Up to 1000000. 0 gives them the site's again.
              limit_factor:
                type: integer
                description: 1 to 10. It multiplies their limits on unfinished submissions and on the rate of new ones.
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Delete an account and all its data; 409 for one's own. A large deletion continues after the
      answer
    x-access: admin
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/admin/users/{name}/reset-link:
  post:
    summary: Make a password reset link; 409 while the account is disabled
    x-access: admin
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Link } }
      default: { $ref: "#/components/responses/Error" }

/admin/invitations:
  post:
    summary: "Make an invitation"
    x-access: admin
    requestBody:
      required: false
      content:
        application/json:
          schema:
            type: object
            properties:
              label: { type: string, description: "For admins, up to 100 bytes." }
              uses: { type: integer, description: "How many it admits: 1, the default, to 10000." }
              days: { type: integer, description: 1 to 365; 7 by default. }
              email: { type: string, description: Also mail it to this address. }
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Link } }
      default: { $ref: "#/components/responses/Error" }
  get:
    summary: "The invitations that still work, newest first"
    x-access: admin
    parameters:
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Invitations } }
      default: { $ref: "#/components/responses/Error" }

/admin/invitations/{key}:
  delete:
    summary: "Revoke an invitation, if it still works"
    x-access: admin
    parameters: [{ name: key, in: path, required: true, schema: { type: string } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/admin/outbox:
  get:
    summary: "The mail of the last 30 days, newest first, without its text"
    x-access: admin
    parameters:
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Outbox } }
      default: { $ref: "#/components/responses/Error" }

/admin/outbox/retry:
  post:
    summary: "Try the mail that waits again now"
    x-access: admin
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/admin/settings:
  get:
    summary: The site's settings
    x-access: admin
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Settings } }
      default: { $ref: "#/components/responses/Error" }
  put:
    summary: Change those that are given
    x-access: admin
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: Settings } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Settings } }
      default: { $ref: "#/components/responses/Error" }

/admin/storage:
  get:
    summary: The database's size, and the room on its disk
    x-access: admin
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Disk } }
      default: { $ref: "#/components/responses/Error" }

/admin/queue:
  get:
    summary: The judges, and unfinished submissions in the order of their turns
    x-access: admin
    parameters:
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Queue } }
      default: { $ref: "#/components/responses/Error" }

/admin/drain:
  put:
    summary: Give no new job to one judge, or to any, until that is undone; it outlasts a restart
    x-access: admin
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [drained]
            properties:
              drained: { type: boolean }
              judge:
                type: string
                description: Its name. Without it, the whole site.
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/admin/submissions/{id}:
  delete:
    summary: Delete a submission of any kind, even an entry or an unfinished one. Its author's next best
      takes its place
    x-access: admin
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/admin/submissions/{id}/disqualification:
  put:
    summary: Take an entry off the boards
    x-access: admin
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [reason]
            properties:
              reason:
                type: string
                description: Shown to the author; up to 500 bytes.
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Put it back
    x-access: admin
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/admin/audit:
  get:
    summary: Who changed or viewed what
    x-access: admin
    parameters:
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
      - name: search
        in: query
        schema: { type: string, description: "Part of an actor, an action, a subject or an event." }
      - name: changes
        in: query
        schema: { type: integer, description: 1 leaves out what was only viewed or exported. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Audit } }
      default: { $ref: "#/components/responses/Error" }
