import { randomBytes } from 'node:crypto';

const TICKET_LIFETIME_MS = 60_000;

/**
 * The secrets that open the page's API, for as long as the process runs. Other users of the machine can read a
 * browser's arguments in the process list, so the browser is started with a ticket, and never with a token.
 */
export class Access {
  /** Part of the address that `forge ui` prints. */
  readonly printedToken = createSecret();
  readonly acceptedTokens = new Set([this.printedToken]);
  private ticket?: { secret: string; token: string; expiresAt: number };

  issueTicket(): string {
    this.ticket = { secret: createSecret(), token: createSecret(), expiresAt: Date.now() + TICKET_LIFETIME_MS };
    return this.ticket.secret;
  }

  /** Returns a token the first time. A second use revokes that token, since the first may not have been the browser's. */
  redeemTicket(secret: string): string | undefined {
    const { ticket, acceptedTokens } = this;
    if (ticket?.secret !== secret || Date.now() > ticket.expiresAt) return undefined;
    if (acceptedTokens.delete(ticket.token)) {
      this.ticket = undefined;
      return undefined;
    }
    acceptedTokens.add(ticket.token);
    return ticket.token;
  }
}

function createSecret(): string {
  return randomBytes(24).toString('hex');
}
