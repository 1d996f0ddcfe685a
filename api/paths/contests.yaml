# Routes: contests.

/organiser/problems:
  get:
    summary: Every installed problem, private ones too
    x-access: organiser
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [problems]
              properties:
                problems:
                  type: array
                  items:
                    allOf:
                      - { $ref: EventProblem }
                      - type: object
                        required: [difficulty, tags]
                        properties:
                          difficulty: { type: string }
                          tags: { type: array, items: { type: string } }
      default: { $ref: "#/components/responses/Error" }

/organiser/problems/{slug}/practice:
  put:
    summary: Open a private problem for practice, for good. 409 while a screen or an unfinished contest
      has it
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/contests:
  get:
    summary: The public contests and the caller's, latest start first
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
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
              required: [contests]
              properties:
                contests: { type: array, items: { $ref: Contest } }
      default: { $ref: "#/components/responses/Error" }
  post:
    summary: Make a contest
    x-access: organiser
    parameters: [{ name: confirm, in: query, schema: { $ref: Confirm } }]
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: ContestSettings } }
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Contest } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}:
  get:
    summary: One contest. One by roster is 404 to outsiders, on every route
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Contest } }
      default: { $ref: "#/components/responses/Error" }
  patch:
    summary: Change or extend it
    x-access: organiser
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: ContestSettings } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Contest } }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Delete it, with its submissions
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/events:
  get:
    summary: Live notice of changes
    x-access: anyone
    description: "`change` ({}) comes first, and whenever the contest or its messages should be read
      again. It never tells of a submission."
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          text/event-stream: { schema: { type: string } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/entry:
  post:
    summary: Enter a public contest, before its end. Then POST /submissions with `contest`
    x-access: member
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              team: { type: string, description: Founds a team of this name. }
              team_code: { type: string, description: Joins one. }
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Entrant } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/entrants:
  get:
    summary: Who has entered
    x-access: reviewer
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [entrants]
              properties:
                entrants: { type: array, items: { $ref: Entrant } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/reservations:
  get:
    summary: "The places that a roster holds for addresses that no account has confirmed yet"
    x-access: reviewer
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Reservations } }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: "Give up such a place"
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [email]
            properties:
              email: { type: string }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/roster:
  post:
    summary: Add entrants from CSV. 400 where its columns are in doubt, and 409 once revealed
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [csv]
            properties:
              csv:
                type: string
                description: Up to 256 KiB and 2,000 people. Account names, then teams; or columns headed user and
                  team.
              columns: { $ref: Columns }
              header_line:
                type: integer
                description: With `columns`, the line that has the headings; 0, the default, for none.
              dry_run: { type: boolean, description: "Only tell what would happen, with `list`." }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Roster } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/membership:
  put:
    summary: Move a member to a team, which is founded if it is new. Their entries stay with the old one
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [user, team]
            properties:
              user: { type: string }
              team: { type: string }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Entrant } }
      default: { $ref: "#/components/responses/Error" }

/entries/{id}/disqualification:
  put:
    summary: Disqualify one entry of a contest or a screen, by the id of its submission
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
            required: [reason]
            properties:
              reason: { type: string, description: "For its author, up to 500 bytes." }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Reinstate it
    x-access: organiser
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/entrants/{id}:
  patch:
    summary: Give an entrant extra time, disqualify them, or rename a team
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
              more_ms: { type: integer, description: "Or this much more, from their end or from now." }
              disqualified: { type: boolean }
              reason: { type: string, description: "For that, up to 500 bytes. They see it." }
              name: { type: string }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Entrant } }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Remove an entrant. 409 once they have submitted, or the results are revealed
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/scoreboard:
  get:
    summary: The standings. Staff see through the freeze
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
      - name: public
        in: query
        schema: { type: integer, description: 1 shows staff what others see. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Scoreboard } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/submissions:
  get:
    summary: One's own or one's team's, newest first; for staff, everybody's
    x-access: member
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
      - { name: problem, in: query, schema: { type: string } }
      - { name: entrant, in: query, schema: { type: integer, description: For staff. } }
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [total, submissions]
              properties:
                total: { type: integer }
                submissions: { type: array, items: { $ref: Attempt } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/messages:
  get:
    summary: Announcements, public answers and one's own questions, newest first; for staff, all
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [messages]
              properties:
                messages: { type: array, items: { $ref: Message } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/announcements:
  post:
    summary: Tell everybody
    x-access: organiser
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
          application/json: { schema: { $ref: Message } }
      default: { $ref: "#/components/responses/Error" }

/announcements/{id}:
  delete:
    summary: Withdraw an announcement. 409 for one that the site made
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/questions:
  post:
    summary: Ask for a clarification, as an entrant; 50 each at most
    x-access: member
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
              problem: { type: string }
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Message } }
      default: { $ref: "#/components/responses/Error" }

/questions/{id}/answer:
  put:
    summary: Answer it
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [text]
            properties:
              text: { type: string }
              public:
                type: boolean
                description: Shows question and answer to everybody.
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Message } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/reveal:
  post:
    summary: Lift the freeze. 409 while an entrant has time left, an entry is unjudged or held, or the
      finals are running
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Contest } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/practice:
  post:
    summary: Open its problems for practice. 409 before the end, while frozen, or if a screen or another
      unfinished contest has one
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Contest } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/finals:
  post:
    summary: Time each entrant's best again. Needs speed scoring, and every entry judged after the end.
      The scoreboard takes the times once all are in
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
              rounds: { type: integer, description: 3 to 9; 5 by default. }
    responses:
      "202":
        description: Accepted
        content:
          application/json: { schema: { $ref: Batch } }
      default: { $ref: "#/components/responses/Error" }
  get:
    summary: How far the finals are
    x-access: reviewer
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Batch } }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Discard the finals
    x-access: organiser
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: confirm, in: query, schema: { $ref: Confirm } }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/export:
  get:
    summary: The results as CSV
    x-access: reviewer
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200": { description: OK, content: { text/csv: { schema: { type: string } } } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/rejudge:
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

/contests/{id}/rejudge/apply:
  post:
    summary: Apply it, which discards any finals. 409 until it is done, if it judged no entry, and if the
      problem has changed since
    x-access: organiser
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/similarity:
  get:
    summary: The 50 most alike pairs among the entries that count, for one problem
    x-access: reviewer
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: problem
        in: query
        schema: { type: string, description: The first by default. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Similarity } }
      default: { $ref: "#/components/responses/Error" }

/contests/{id}/audit:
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
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Audit } }
      default: { $ref: "#/components/responses/Error" }
