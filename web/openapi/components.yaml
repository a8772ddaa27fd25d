openapi: 3.0.3
info:
  title: askbridge
  description: >-
    An agent asks, the wait is stored, and the first answer resumes the agent. Times are Unix milliseconds, with 0
    for none. Each operation's x-roles lists the keys that may call it; with no keys set, the account that runs the server is the operator, and any other gets 403.
servers: [{url: /}]
security: [{bearer: []}, {header: []}]

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    header: {type: apiKey, in: header, name: X-Turn-Mcp-Api-Key}

  parameters:
    id: {name: id, in: path, required: true, schema: &text {type: string}}
    offset: {name: offset, in: query, schema: {type: integer, default: 0}}
    sessionId: {name: sessionId, in: query, required: true, schema: *text}

  requestBodies:
    Answer:
      required: true
      content:
        application/json: &reply
          schema: {$ref: "#/components/schemas/Reply"}
        application/x-www-form-urlencoded: *reply
        multipart/form-data:
          schema:
            type: object
            properties:
              message: *text
              options: &texts {type: array, items: *text}
              forSession: {type: boolean}
              json: &asJSON {type: string, description: The JSON body. It can say what plain fields cannot.}
              attachments: &uploads {type: array, maxItems: 10, items: {type: string, format: binary}, description: Up to 50 MiB each. Any other name for the field will do.}

  responses:
    Error:
      description: A refusal.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Done:
      description: It is done.
      content: {application/json: {schema: {type: object, required: [ok], properties: {ok: &flag {type: boolean}}}}}
    Accepted:
      description: The answer is stored. With approvals, the wait stays open for more of them.
      content:
        application/json:
          schema:
            type: object
            required: [ok]
            properties:
              ok: *flag
              refusedFiles: {<<: *texts, description: Why each file that was left out could not be used.}
              refusedImages: {<<: *texts, deprecated: true, description: The same as refusedFiles.}
              denied: {<<: *flag, description: The answer to a yes-or-no wait counted as a no.}
              approvals: &approvals {$ref: "#/components/schemas/Approvals"}
    Countdown:
      description: The countdown as it stands.
      content:
        application/json:
          schema:
            type: object
            required: [ok, newExpiresAt]
            properties: {ok: *flag, newExpiresAt: &time {type: integer, format: int64}, frozenSeconds: &count {type: integer}}
    Settings:
      description: The settings in force.
      content:
        application/json:
          schema:
            type: object
            required: [ok, timeoutEnabled, defaultTimeoutSeconds]
            properties:
              <<: &settings
                timeoutEnabled: *flag
                defaultTimeoutSeconds: {type: number}
                resubmitSeconds: {type: number, description: The countdown of interactive_feedback. 0 is off.}
                webhookUrl: {type: string, nullable: true}
                webhookEvents: {type: string, nullable: true, description: Event names with commas between them.}
              ok: *flag
              ignored: {<<: *texts, description: The fields of the request that were not taken.}
    Thread:
      description: An open thread.
      content:
        application/json:
          schema: {type: object, required: [thread], properties: {thread: {$ref: "#/components/schemas/Thread"}}}
    Agent:
      description: The agent as it now stands.
      content:
        application/json:
          schema: {type: object, required: [agent], properties: {agent: &agent {$ref: "#/components/schemas/Agent"}}}
    Sent:
      description: The message is stored. To an agent that has gone it is undeliverable.
      content:
        application/json:
          schema: {type: object, required: [ok, message], properties: {ok: *flag, message: &message {$ref: "#/components/schemas/Message"}}}
    Messages:
      description: Messages, oldest first.
      content:
        application/json:
          schema: {type: object, required: [messages], properties: {messages: {type: array, items: *message}}}
    File:
      description: The bytes. An image has its own type, and anything else is a download.
      content:
        image/*: &bytes {schema: {type: string, format: binary}}
        application/octet-stream: *bytes
    Stream:
      description: Server-sent events, starting with the comment ":connected".
      content: {text/event-stream: {schema: *text}}
    Metrics:
      description: Prometheus's text format.
      content: {text/plain: {schema: *text}}

  schemas:
    Thread:
      type: object
      description: Groups the waits that share its id and project.
      required: [id]
      properties: {id: *text, title: *text}
    Question:
      type: object
      description: One of question, context and questions is enough.
      properties:
        <<:
          - &prompt
            question: *text
            context: {type: string, description: Markdown.}
            options: {<<: *texts, maxItems: 100}
            multiple: *flag
            yesNo: *flag
            permission: {type: boolean, description: With yesNo. The context is the exact thing to allow.}
            fromContext: {type: boolean, description: The question was taken from the context. A channel that leaves out the context leaves it out too.}
            scope: &scope
              type: object
              description: What allowing a permission for the session covers, as a command and a dir or as a file. It needs a conversation. A wait has it only where that is offered.
              properties: {command: &scopePart {type: string, maxLength: 300}, dir: *scopePart, file: *scopePart}
            recommended: {<<: *texts, description: Marked for the person and never chosen for them.}
            header: &label {type: string, maxLength: 200}
            placeholder: *label
            labels: {type: object, additionalProperties: *text}
            thread: {$ref: "#/components/schemas/Thread"}
            questions:
              type: array
              maxItems: 10
              description: A form, in place of options. question is then its title, and may be left out. A form of one is stored as that question.
              items: {$ref: "#/components/schemas/FormQuestion"}
          - &origin
            sessionId: *label
            agentName: *label
            client: *label
            project: *label
            branch: *label
            host: *label
            dir: *text
            conversation: {<<: *label, description: The same for all that one agent sends. It makes the sender an agent that people can message.}
            mcp: {type: boolean, description: sessionId is an MCP client's. That is an agent even with no conversation.}
        key: {<<: *label, description: The same key attaches to the wait while it is open or its answer uncollected.}
        timeoutSeconds: &timeout {type: integer, minimum: 0, maximum: 31536000, description: 0 is never.}
        defaultTimeoutSeconds: {<<: *timeout, description: The caller's own default. One that an operator has set outranks it.}
        attended: {type: boolean, description: Ties the wait to its session. See /api/presence.}
        overtime: {type: boolean, description: At the deadline results return but the wait stays open for waits.grace.}
        call: {<<: *label, description: The call that will wait for the result.}
    Created:
      type: object
      required: [wait, attached]
      properties:
        wait: &wait {$ref: "#/components/schemas/Wait"}
        attached: {type: boolean, description: Nothing new was stored.}
        earlier: {type: boolean, description: With overtime only. The wait is an earlier one whose answer must be collected first.}
    Wait:
      type: object
      description: The fields from resolvedAt on are those of a closed wait.
      required: [id, sessionId, context, status, createdAt, expiresAt]
      properties:
        <<: [*prompt, *origin]
        id: *text
        agent: {type: object, description: The agent that asked under the name that it had then. A script's wait has none., properties: {id: *text, name: *text}}
        credential: &credential {type: string, description: "Names the key that asked, such as operator or agent/shop."}
        owner: &owner {type: string, description: The person whose key that is. Missing if it is nobody's.}
        sharedWith: {type: array, items: *text, description: "A cover, and those to whom it was handed."}
        status: &status {type: string, enum: [pending, answered, expired, canceled, interrupted]}
        createdAt: *time
        expiresAt: {<<: *time, description: 0 with no deadline or while frozen.}
        remainingSeconds: {type: integer, description: In lists of open waits. -1 with no deadline.}
        frozenSeconds: *count
        interruptsAt: {<<: *time, description: Set while the agent has gone.}
        stoppedWaiting: {type: boolean, description: Set while the agent has given up its call. An answer reaches it only if it asks again.}
        shares:
          type: array
          description: Who has been given the wait, with the latest last. They cover for its owner, or `by` handed it to them.
          items: {type: object, required: [person], properties: {person: *text, cover: *flag, by: *text}}
        overtime: *flag
        quiet: *flag
        approvals: *approvals
        progress:
          <<: &replies {type: array, items: {$ref: "#/components/schemas/FormReply"}}
          description: The answers to an open form's first questions, given one at a time in a chat.
        resolvedAt: *time
        resolution: &resolution {type: string, enum: [message, timeout, canceled, interrupted]}
        interruptReason: *text
        userMessage: *text
        finalMessageLength: *count
        selected: *texts
        answers: &answers {type: array, description: For an answered form., items: {$ref: "#/components/schemas/FormAnswer"}}
        images: &images {type: array, items: {$ref: "#/components/schemas/Image"}}
        files: &files {type: array, items: {$ref: "#/components/schemas/File"}, description: The answer's other attachments.}
        attachments: {<<: *files, description: The files that the agent showed.}
        by: *text
        via: *text
        forSession: {type: boolean, description: The permission was allowed for the session.}
        grantId: {type: string, description: The grant that allowed this permission.}
        atDesk: {type: string, enum: [allowed, denied, answered, continued, messaged]}
        collectedAt: *time
        approved: {type: boolean, description: For an answered yes-or-no question or one whose only options are Yes and No.}
        late: &late
          type: array
          description: What people wrote after the wait had closed. No agent got it.
          items: {type: object, required: [at, message], properties: {at: *time, by: *text, via: *text, message: *text}}
        corrections: {<<: *late, description: New words that were sent to the agent as messages after the answer.}
    Approvals:
      type: object
      description: Set when a rule names who may answer.
      required: [approvers, needed]
      properties: {approvers: *texts, needed: *count, given: {<<: *texts, nullable: true}}
    Waits: {type: array, items: *wait}
    Result:
      type: object
      description: Only the status answered is an answer.
      required: [status, waitId, answer, selected, by, via, next, images]
      properties:
        status: *status
        waitId: *text
        undelivered: {type: boolean, description: The wait is pending and no channel has been able to show it.}
        overtime: *flag
        answer: {type: string, description: The person's text unchanged or the chosen labels or "yes" or "no".}
        selected: *texts
        answers: *answers
        typedAs: {type: string, description: What the person typed to make the selection such as "ok" for Yes.}
        approved: {type: boolean, description: For an answered yes-or-no question.}
        note: {type: string, description: What was typed beside the choice.}
        by: *text
        via: *text
        next: *text
        images: *images
        answeredAt: *time
        unread: {type: boolean, description: The agent has a message to take. It needs the parameter messages.}
        files: *files
        uncollected: {<<: *texts, description: The session's other waits whose answers nobody has fetched.}
    Image:
      type: object
      required: [id, mimeType, size]
      properties: {id: *text, name: *text, mimeType: *text, size: *count, data: {type: string, format: byte}, path: &path {type: string, description: Only in what `askbridge ask --json` prints.}}
    File:
      type: object
      required: [id, name, type, size]
      properties:
        id: *text
        name: *text
        type: {type: string, description: A media type that was told from the bytes.}
        size: *count
        image: {type: boolean, description: It is a picture that a browser can show.}
        sha256: *text
        url: {type: string, description: Where to get the bytes with the same key. It is whole in a result and a path on the server elsewhere.}
        path: *path
        text: {type: string, description: In a result. The content of a text file of up to 8 KiB.}
    Reply:
      type: object
      properties:
        <<: &choice {message: *text, options: {<<: *texts, description: The labels of the options chosen.}}
        forSession: {type: boolean, description: Allows a permission that has a scope for the rest of its agent's session.}
        answers:
          <<: *replies
          description: For a form, one for each question. In a body that is not JSON, the fields are answers[0].message, answers[0].options and so on.
    FormQuestion:
      type: object
      description: With no options it asks for text.
      required: [question]
      properties:
        question: *text
        header: *label
        multiple: *flag
        options:
          type: array
          maxItems: 100
          items:
            oneOf: [*text, {type: object, required: [label], properties: {label: *text, description: *text}}]
    FormReply:
      type: object
      properties:
        <<: *choice
        attached: {<<: *texts, description: In progress only. The names of the files that came with it.}
    FormAnswer:
      type: object
      required: [question, answer, selected]
      properties:
        question: *text
        answer: {type: string, description: The person's text unchanged or else the chosen labels.}
        selected: *texts
        attached: {<<: *texts, description: The names of the files that came with it.}
    Agent:
      type: object
      description: One conversation of one agent program.
      required: [id, name, kind, project, branch, host, state, since, task, lastMessage, hooks, wakes, queued]
      properties:
        id: *text
        name: {type: string, description: Differs from that of every other agent that has not gone.}
        kind: *text
        project: *text
        branch: *text
        host: *text
        credential: *credential
        owner: *owner
        state: &agentState
          type: string
          enum: [working, waiting, idle, gone]
          description: Without hooks, working says only that it is neither waiting nor gone.
        since: *time
        task: {type: string, description: The start of what it was last asked to do.}
        lastMessage: {type: string, description: The start of what it last said.}
        hooks: {type: boolean, description: It gets a message at its next step and an interrupt stops it. Otherwise both go with its next askbridge result.}
        wakes: {type: boolean, description: A message wakes it from idle.}
        queued: {<<: *count, description: The messages that it has yet to get.}
    NewMessage:
      type: object
      required: [message]
      properties:
        message: *text
        about: &about {type: string, description: The id of the agent's wait or notification that this replies to.}
        correction: &correction {type: boolean, description: New words for an answer or a message that had already gone.}
        key: {<<: *label, description: Makes the request safe to repeat. An agent gets one message for each key.}
    Message:
      type: object
      required: [id, agentId, seq, text, by, via, at, state]
      properties:
        id: *text
        agentId: *text
        seq: {<<: *count, description: Numbers an agent's messages from 1 in the order that it gets them.}
        text: *text
        by: *text
        via: *text
        at: *time
        files: {<<: *files, description: The files and images that were sent with it.}
        interrupt: *flag
        about: *about
        quote: {type: string, description: How the wait that it replies to began.}
        correction: *correction
        state: &messageState {type: string, enum: [queued, delivered, undeliverable]}
        settledAt: *time
        reason: {type: string, description: "Why it is undeliverable: gone, unconfirmed, idle, or a hook's own words."}
        repeated: {type: boolean, description: It was taken before and never settled. The agent may get it twice.}
    Session:
      type: object
      required: [sessionId, interactionCount, lastActivity, status]
      properties:
        <<: *origin
        credential: *credential
        name: *text
        interactionCount: *count
        lastActivity: *time
        status: {type: string, enum: [pending, message, timeout, canceled, interrupted]}
        pendingWaits: &waits {$ref: "#/components/schemas/Waits"}
        pendingWait: *wait
    Event:
      type: object
      required: [ts, type, data]
      properties: {ts: {type: string, format: date-time}, type: *text, data: {type: object, additionalProperties: true}}
    Page:
      type: object
      required: [limit, offset, hasMore]
      properties: {limit: *count, offset: *count, hasMore: *flag}
    Channel:
      type: object
      required: [name, type, source, state, healthy, queued, queuedNotifications, lagSeconds]
      properties:
        name: *text
        type: *text
        source: *text
        state:
          type: string
          enum: [ok, failing, unknown]
          description: What has been observed since the channel started. It is unknown until a send works or fails.
        healthy: {type: boolean, description: True when state is ok.}
        queued: *count
        queuedNotifications: *count
        lagSeconds: *count
        lastError: *text
        lastErrorAt: *time
        hint: *text
        quietUntil: *time
        onlyAway: *flag
        reachesPhone: {type: boolean, description: "False where only a program, or the server's own screen, gets it."}
    ChannelType:
      type: object
      required: [type, fields]
      properties:
        type: *text
        fields:
          type: array
          items:
            type: object
            properties:
              key: *text
              kind: *text
              secret: *flag
              required: *flag
              main: {type: boolean, description: Most people need this key.}
              paired: {type: boolean, description: Pairing finds this key out.}
              generated: {type: boolean, description: "POST /api/setup/TYPE-KEY makes this secret."}
              example: *text
              label: *text
              help: *text
              choices: {type: array, items: *text}
        label: *text
        help: {type: object, additionalProperties: *text, description: "By language, such as en or zh-CN."}
        appLink: {type: string, description: Where the user creates the app that this type needs.}
        appLabel: {type: object, additionalProperties: *text, description: "That link's text, by language."}
    Person:
      type: object
      description: A member gets only the name of a colleague.
      required: [name]
      properties:
        <<: &personSettings
          role: {type: string, description: "`member`, `operator` or `auditor`."}
          quietHours: {type: string, example: "22:00-07:00"}
          timeZone: {type: string, example: Europe/Berlin}
          cover: *text
          coverAfter: {type: string, example: 15m}
          sharedKeys: {type: boolean, description: They own what `api_key` and `agent_key` ask.}
          accounts: {type: object, additionalProperties: *text, description: "Their id by type of chat, such as `telegram`."}
        name: *text
        source: {type: string, enum: [store, file]}
        inFile: {type: array, items: *text, description: "The fields that the config sets, which cannot be changed here."}
        channels: {type: array, items: *text, description: Those that are their own.}
        hint: {type: string, description: "What is amiss, and the fix."}
    PersonReply:
      type: object
      required: [person]
      properties:
        person: &personRef {$ref: "#/components/schemas/Person"}
        notes: &personNotes {type: array, items: *text, description: For whoever made the change.}
        welcome:
          type: object
          description: What the person needs to begin. It cannot be had again.
          required: [text]
          properties:
            text: {type: string, description: "All the rest, ready to forward."}
            key: {type: string, description: Their personal key.}
            code: {type: string, description: Pairs whoever sends it to the team's bot in a private chat.}
            link: {type: string, description: Sends the code in Telegram.}
            join: {type: string, description: The command for their first machine.}
            expiresAt: *time
    Key:
      type: object
      required: [name, kind, source]
      properties:
        name: *text
        kind: {type: string, enum: [machine, person, shared]}
        owner: *text
        project: *text
        source: {type: string, enum: [store, file]}
        current: {type: boolean, description: It is the key that made this request.}
        createdBy: *text
        createdAt: *time
    Invite:
      type: object
      required: [code, expiresAt, url, command]
      properties:
        code: *text
        expiresAt: *time
        owner: *text
        url: {type: string, description: The server's address for the other machine.}
        command: {type: string, description: The line to run there.}
        forward: {type: string, description: "The server's own host and port, when SSH must forward url to it."}
    Health:
      type: object
      description: Once there are people, the three counts are of what the caller's key may see, and are missing without one.
      required: [ok, name, version]
      properties:
        <<: &access
          {requireApiKey: *flag, hasOperatorApiKeyConfigured: *flag, hasViewerApiKeyConfigured: *flag, verbatimReplies: *flag}
        ok: *flag
        name: *text
        version: *text
        storeId: {type: string, description: Differs between servers that do not share their waits.}
        activeSessions: *count
        pendingWaits: *count
        historyCount: *count
    Tally:
      type: object
      required: [added, existing]
      properties: {added: *count, existing: *count}
    ImportReport:
      type: object
      required: [waits, events, settings, warnings, unread, problems]
      properties:
        waits: &tally {$ref: "#/components/schemas/Tally"}
        events: *tally
        settings: *tally
        agents: *tally
        warnings: *texts
        unread: {type: integer, description: How many lines could not be read.}
        problems: {type: array, maxItems: 10000, items: {type: object, properties: {line: *count, error: *text}}}
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string, description: A short reason such as wait-not-found.}
        message: *text
        field: *text
        rule: *text
        status: {type: string, description: How the wait had already ended. by and via say who ended it.}
        by: *text
        via: *text
        denied: {type: boolean, description: "Set if it had asked yes or no, and the answer was not yes."}
        scope: {type: string, enum: [global, session]}
        limit: *count
        activeWaitIds: *texts

