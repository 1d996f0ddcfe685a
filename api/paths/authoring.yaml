# Routes: the site's own problems. One that exists answers only its authors, and admins.

/organiser/own-problems:
  get:
    summary: The problems that you are an author of, or for an admin all
    x-access: organiser
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [problems, skipped]
              properties:
                problems: { type: array, items: { $ref: OwnProblemSummary } }
                skipped:
                  type: array
                  description: For admins, the packages that the server could not take at its start.
                  items: { $ref: SkippedPackage }
      default: { $ref: "#/components/responses/Error" }

/organiser/problems/{slug}:
  put:
    summary: Make a problem, as a draft
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    requestBody:
      content:
        application/json:
          schema:
            type: object
            properties:
              copy:
                type: string
                description: A bundled problem, or one of yours. By default it is the template.
    responses:
      "201":
        description: OK
        content:
          application/json: { schema: { $ref: OwnProblem } }
      default: { $ref: "#/components/responses/Error" }
  get:
    summary: A problem's draft, with its preview
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: OwnProblem } }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Delete a private problem that no event has, with all its revisions
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    responses:
      "204":
        description: OK
      default: { $ref: "#/components/responses/Error" }

/organiser/problems/{slug}/draft:
  patch:
    summary: Change, add or delete files
    description: Nothing changes, and the status is 409, if one of them has changed since its base.
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    requestBody:
      content:
        application/json:
          schema:
            type: object
            required: [files]
            properties:
              files: { type: array, items: { $ref: FileChange } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: OwnProblem } }
      default: { $ref: "#/components/responses/Error" }
  put:
    summary: Replace the draft with a revision
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    requestBody:
      content:
        application/json:
          schema:
            type: object
            required: [revision, base]
            properties:
              revision: { type: integer }
              base: { type: string, description: "The draft's, as you last saw it." }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: OwnProblem } }
      default: { $ref: "#/components/responses/Error" }

/organiser/problems/{slug}/archive:
  get:
    summary: The draft as a zip
    x-access: organiser
    parameters:
      - { name: slug, in: path, required: true, schema: { type: string } }
      - { name: revision, in: query, schema: { type: integer, description: In its place. } }
    responses:
      "200":
        description: OK
        content:
          application/zip: { schema: { type: string } }
      default: { $ref: "#/components/responses/Error" }
  put:
    summary: Make a problem from a zip, tar or tar.gz, or replace its draft
    x-access: organiser
    parameters:
      - { name: slug, in: path, required: true, schema: { type: string } }
      - name: base
        in: query
        schema:
          type: string
          description: The draft's digest. It is needed to replace unpublished changes, unless
            they are your own last upload.
    requestBody:
      content:
        application/octet-stream: { schema: { type: string } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: OwnProblem } }
      default: { $ref: "#/components/responses/Error" }

/organiser/problems/{slug}/authors:
  put:
    summary: Set who may read and change its files
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    requestBody:
      content:
        application/json:
          schema:
            type: object
            required: [authors]
            properties:
              authors: { type: array, items: { type: string } }
    responses:
      "204":
        description: OK
      default: { $ref: "#/components/responses/Error" }

/organiser/problems/{slug}/verification:
  post:
    summary: Verify the draft, as a job
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    requestBody:
      content:
        application/json:
          schema:
            type: object
            required: [digest]
            properties:
              digest: { type: string, description: "The draft's, as you last saw it." }
              mutants: { type: integer, description: "To judge if it passes, from 0 to 40; 0 by default." }
              device: { type: string, description: The model that must judge it. }
    responses:
      "202":
        description: OK
        content:
          application/json:
            schema:
              type: object
              properties:
                verification: { $ref: DraftVerification }
      default: { $ref: "#/components/responses/Error" }
  get:
    summary: The latest verification
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              properties:
                verification: { $ref: DraftVerification }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Stop the verification
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    responses:
      "204":
        description: OK
      default: { $ref: "#/components/responses/Error" }

/organiser/problems/{slug}/revisions:
  post:
    summary: Publish the draft, which must have passed a verification
    x-access: organiser
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    requestBody:
      content:
        application/json:
          schema:
            type: object
            required: [digest]
            properties:
              digest: { type: string, description: "The draft's, as you last saw it." }
    responses:
      "201":
        description: OK
        content:
          application/json: { schema: { $ref: OwnProblem } }
      default: { $ref: "#/components/responses/Error" }
