# Routes: hiring screens.

/screens:
  get:
    summary: The caller's screens, newest first
    x-access: reviewer
    parameters:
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
              required: [screens]
              properties:
                screens: { type: array, items: { $ref: Screen } }
      default: { $ref: "#/components/responses/Error" }
  post:
    summary: "Make a screen: the template for its candidates"
    x-access: organiser
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: ScreenSettings } }
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Screen } }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}:
  get:
    summary: One screen. 404 to all but its staff
    x-access: reviewer
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Screen } }
      default: { $ref: "#/components/responses/Error" }
  patch:
    summary: Change it
    x-access: organiser
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: ScreenSettings } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Screen } }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Delete it, and erase its candidates
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}/export:
  get:
    summary: The results as CSV
    x-access: reviewer
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: blind
        in: query
        schema: { type: integer, description: 1 hides names. }
    responses:
      "200": { description: OK, content: { text/csv: { schema: { type: string } } } }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}/rejudge:
  post:
    summary: Judge a problem's entries again, or one entry, aside. 409 while there is another rejudge
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: RejudgeRequest } }
    responses:
      "202":
        description: Accepted
        content:
          application/json: { schema: { $ref: Rejudge } }
      default: { $ref: "#/components/responses/Error" }
  get:
    summary: Its progress, and once done, the verdicts and ranks that would change
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Rejudge } }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Discard it
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}/rejudge/apply:
  post:
    summary: Apply it, which discards any finals. 409 until it is done, if it judged no entry, and if the
      problem has changed since
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}/similarity:
  get:
    summary: The 50 most alike pairs among the entries that count, for one problem
    x-access: reviewer
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: problem
        in: query
        schema: { type: string, description: The first by default. }
      - name: blind
        in: query
        schema: { type: integer, description: 1 hides names. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Similarity } }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}/audit:
  get:
    summary: Who changed or viewed what, here
    x-access: organiser
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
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
      - name: blind
        in: query
        schema: { type: integer, description: 1 hides names. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Audit } }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}/candidates:
  post:
    summary: Make a link for each name. 400 where the columns are in doubt
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [names]
            properties:
              names:
                type: string
                description: 'Up to 500 lines: a name, "Name <email>", or CSV with a name and an email.'
              columns: { $ref: Columns }
              header_line:
                type: integer
                description: With `columns`, the line that has the headings; 0, the default, for none.
              mail:
                type: boolean
                description: Mail each link to its address. 409 where the site has no mail server.
              duplicates:
                type: boolean
                description: Also invite a row whose email is invited already. By default it is skipped.
              dry_run: { type: boolean, description: "Make nothing, and answer with `list`." }
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Invited } }
      default: { $ref: "#/components/responses/Error" }
  get:
    summary: The status table, previews included
    x-access: reviewer
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: blind
        in: query
        schema: { type: integer, description: 1 hides names. }
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [now_ms, blind, candidates]
              properties:
                now_ms: { type: integer }
                blind: { type: boolean }
                candidates: { type: array, items: { $ref: Candidate } }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}/previews:
  post:
    summary: Make a link to sit it as a candidate would. Its times calibrate the scale
    x-access: reviewer
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: CandidateLink } }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}/solutions:
  post:
    summary: Make a preview that submits the accepted solutions in the problems' packages
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "201":
        description: Created
        content:
          application/json:
            schema:
              type: object
              required: [id]
              properties:
                id: { type: integer, description: "The preview's, as a candidate." }
      default: { $ref: "#/components/responses/Error" }

/screens/{id}/calibration:
  post:
    summary: Adopt the better times that previews have set since the first candidate started
    x-access: organiser
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/candidates/{id}:
  get:
    summary: The report
    x-access: reviewer
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: blind
        in: query
        schema: { type: integer, description: 1 hides names. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Report } }
      default: { $ref: "#/components/responses/Error" }
  patch:
    summary: Give time, move the expiry, or correct the name. 409 for time that would leave them shut out
    x-access: organiser
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              extra_ms: { type: integer, description: In all; up to 7 days. }
              more_ms:
                type: integer
                description: Or this much more than they have left. A finished sitting opens again now.
              resume: { type: boolean, description: "Undoes Finish, with the time that was left." }
              expires_ms: { type: integer }
              name: { type: string }
              email: { type: string, description: Empty removes it. }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Erase the candidate, with their code, editing and notes
    x-access: organiser
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/candidates/{id}/link/mail:
  post:
    summary: "Replace the link, and mail it. 409 without an address or a mail server"
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: CandidateLink } }
      default: { $ref: "#/components/responses/Error" }

/candidates/{id}/link:
  post:
    summary: Replace the link; their work stays
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: CandidateLink } }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Revoke the link
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/candidates/{id}/decision:
  put:
    summary: Record the decision
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [decision]
            properties:
              decision: { $ref: Decision }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/candidates/{id}/notes:
  post:
    summary: Add a note
    x-access: reviewer
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [text]
            properties:
              text: { type: string, description: "Plain, up to 4,000 bytes." }
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Note } }
      default: { $ref: "#/components/responses/Error" }

/candidates/{id}/playback:
  get:
    summary: The editing of one problem
    x-access: reviewer
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: problem
        in: query
        schema: { type: string, description: The first by default. }
      - name: language
        in: query
        schema: { $ref: Language, description: That of the draft which was edited last by default. }
      - name: blind
        in: query
        schema: { type: integer, description: 1 hides names. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Recording } }
      default: { $ref: "#/components/responses/Error" }

/candidate:
  get:
    summary: The sitting. Never starts the clock. Poll it for extra time. A revoked link is 401
    x-access: candidate
    parameters:
      - name: drafts
        in: query
        schema: { type: integer, description: 0 leaves them out. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Sitting } }
      default: { $ref: "#/components/responses/Error" }

/candidate/start:
  post:
    summary: Start the clock; harmless to repeat. 409 once expired
    x-access: candidate
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Sitting } }
      default: { $ref: "#/components/responses/Error" }

/candidate/finish:
  post:
    summary: End early. As at expiry, each draft that was not submitted is judged
    x-access: candidate
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Sitting } }
      default: { $ref: "#/components/responses/Error" }

/candidate/drafts/{slug}:
  put:
    summary: Save a draft, while running
    x-access: candidate
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [source, revision]
            properties:
              source: { type: string, description: Up to 256 KiB. }
              language: { $ref: Language, description: "cuda by default. Each has a draft of its own." }
              revision:
                type: integer
                description: The one that this builds on; 0 at first. Any but the latest is 409, unless the source
                  is what is saved.
              edits:
                type: array
                items: { $ref: Edit }
                description: Up to 2,000, from that revision (or the starter) to this source. Without them, playback
                  jumps to the source.
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [revision, synced_ms, ends_ms]
              properties:
                revision: { type: integer }
                synced_ms: { type: integer }
                ends_ms: { type: integer }
      default: { $ref: "#/components/responses/Error" }
