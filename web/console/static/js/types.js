// The shapes that the server sends. Times are Unix milliseconds, with 0 for none.

/**
 * A wait as the REST API shows it. In the console's own lists, its texts are cut short.
 * @typedef {object} Wait
 * @property {string} id
 * @property {"pending" | "answered" | "expired" | "canceled" | "interrupted" | "notified"} status
 * @property {string} [question]
 * @property {string} context
 * @property {string[]} [options]
 * @property {boolean} [multiple]
 * @property {boolean} [yesNo]
 * @property {boolean} [permission]
 * @property {FormQuestion[]} [questions]
 * @property {FormReply[]} [progress] holds the answers that an open form has been given in a chat.
 * @property {{command?: string, dir?: string, file?: string}} [scope]
 * @property {boolean} [commandShown] is set, on a wait in full, when the question is the scope's command.
 * @property {string[]} [recommended]
 * @property {string} [header]
 * @property {string} [placeholder]
 * @property {Record<string, string>} [labels]
 * @property {{id: string, title?: string}} [thread]
 * @property {string} sessionId
 * @property {string} credential
 * @property {string} [owner]
 * @property {Share[]} [shares]
 * @property {{id: string, name: string}} [agent] has the name that it had when it asked.
 * @property {string} [agentName]
 * @property {string} [client]
 * @property {string} [project]
 * @property {string} [branch]
 * @property {string} [host]
 * @property {string} [dir]
 * @property {number} createdAt
 * @property {number} expiresAt
 * @property {number} [frozenSeconds]
 * @property {number} [interruptsAt]
 * @property {boolean} [stoppedWaiting]
 * @property {boolean} [inRounds] is only in the console's own views.
 * @property {boolean} [overtime]
 * @property {boolean} [quiet]
 * @property {{approvers: string[], needed: number, given: string[]}} [approvals]
 * @property {number} [resolvedAt]
 * @property {number} [collectedAt]
 * @property {"allowed" | "denied" | "answered" | "continued" | "messaged"} [atDesk]
 * @property {string} [userMessage]
 * @property {{question: string, answer: string, selected: string[] | null, attached?: string[]}[]} [answers] are a form's.
 * @property {boolean} [approved] is set once a yes-or-no question has been answered.
 * @property {LateReply[]} [late]
 * @property {LateReply[]} [corrections]
 * @property {StoredFile[]} [attachments] are the agent's. The next two are the answer's.
 * @property {{id: string, name?: string, size: number}[]} [images]
 * @property {StoredFile[]} [files]
 * @property {string} [by]
 * @property {string} [via]
 */

/** @typedef {{person: string, cover?: boolean, by?: string}} Share why a person has a wait: as cover, or handed over by someone. */

/** @typedef {{at: number, by?: string, via?: string, message: string}} LateReply */

/** @typedef {{name?: string, size: number, url: string, image?: boolean}} StoredFile */

/**
 * @typedef {object} Agent
 * @property {string} id
 * @property {string} name
 * @property {string} kind
 * @property {string} project
 * @property {string} branch
 * @property {string} host
 * @property {string} [owner]
 * @property {"working" | "waiting" | "idle" | "gone"} state
 * @property {number} since
 * @property {string} task
 * @property {string} lastMessage
 * @property {boolean} hooks
 * @property {boolean} wakes
 * @property {number} queued
 */

/**
 * @typedef {object} Message
 * @property {string} id
 * @property {string} text
 * @property {string} by
 * @property {string} via
 * @property {number} at
 * @property {boolean} [interrupt]
 * @property {boolean} [correction]
 * @property {string} [quote]
 * @property {StoredFile[]} [files]
 * @property {"queued" | "delivered" | "undeliverable"} state
 * @property {string} [reason]
 */

/**
 * @typedef {object} FormQuestion
 * @property {string} question
 * @property {string} [header]
 * @property {{label: string, description?: string}[]} [options]
 * @property {boolean} [multiple]
 */

/** @typedef {{message?: string, options?: string[], attached?: string[]}} FormReply */

/** @typedef {Wait & {version: number, forOthers?: boolean}} Row forOthers marks a wait that an operator sees but that does not concern them. */

/** @typedef {Row & {titleHtml: string, bodyHtml: string, deliveries: Delivery[], earlier: Row[]}} FullWait */

/**
 * @typedef {object} Delivery
 * @property {string} channel
 * @property {"queued" | "sent" | "retrying" | "failed" | "skipped"} state
 * @property {string} [error]
 * @property {number} [heldUntil]
 */

/** @typedef {{ts: string, type: string, data: Record<string, unknown>}} LogEntry */

/**
 * @typedef {object} Session
 * @property {string} sessionId
 * @property {string} credential
 * @property {string} [name]
 * @property {string} agentName
 * @property {string} project
 * @property {string} branch
 * @property {number} interactionCount
 * @property {number} lastActivity
 */

/**
 * @typedef {object} Channel
 * @property {string} name
 * @property {string} type
 * @property {"ok" | "failing" | "unknown"} state
 * @property {boolean} healthy
 * @property {"file" | "store" | "paired" | "default"} source
 * @property {string} [lastError]
 * @property {string} [hint]
 * @property {number} [quietUntil]
 * @property {boolean} [onlyAway]
 * @property {boolean} [reachesPhone]
 */

/**
 * A member is given only the name of a colleague.
 * @typedef {object} Person
 * @property {string} name
 * @property {"file" | "store"} [source]
 * @property {"member" | "operator" | "auditor"} [role]
 * @property {string} [quietHours]
 * @property {string} [timeZone]
 * @property {string} [cover]
 * @property {string} [coverAfter]
 * @property {string[]} [inFile] names the fields that the config sets.
 * @property {string[]} [channels]
 * @property {string} [hint]
 */

/**
 * @typedef {object} Key
 * @property {string} name
 * @property {"machine" | "person" | "shared"} kind
 * @property {"file" | "store"} source
 * @property {string} [owner]
 * @property {string} [project]
 * @property {boolean} [current] marks the key that this browser is signed in with.
 * @property {number} [createdAt]
 */

/** @typedef {{type: string, waitId?: string, sessionId?: string, title?: string, message?: string, project?: string, owner?: string, unlisted?: boolean}} ServerEvent */

export {};
