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
 * @property {string[]} [recommended]
 * @property {string} [header]
 * @property {string} [placeholder]
 * @property {Record<string, string>} [labels]
 * @property {{id: string, title?: string}} [thread]
 * @property {string} sessionId
 * @property {string} credential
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
 * @property {"allowed" | "denied" | "answered" | "continued"} [atDesk]
 * @property {string} [userMessage]
 * @property {boolean} [approved] is set once a yes-or-no question has been answered.
 * @property {{at: number, by?: string, via?: string, message: string}[]} [late]
 * @property {{id: string, name?: string}[]} [images]
 * @property {string} [by]
 * @property {string} [via]
 */

/** @typedef {Wait & {version: number}} Row */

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
 * @property {"file" | "store" | "default"} source
 * @property {string} [lastError]
 * @property {string} [hint]
 */

/** @typedef {{type: string, waitId?: string, sessionId?: string, title?: string, message?: string, project?: string}} ServerEvent */

export {};
