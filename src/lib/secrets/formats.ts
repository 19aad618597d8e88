// Finds secrets that have a recognisable format, such as a provider's prefix, whatever their context.
import type { Span } from './span';

const PROVIDER_TOKEN = new RegExp(
  `(?<![A-Za-z0-9](?<!\\\\[nrt]|%[0-9A-F]{2}))(?:${[
    'sk-(?:ant|proj|svcacct|admin|or)-[\\w-]{12,}',
    'sk-(?=[\\w-]{0,60}[0-9A-Z])[\\w-]{20,}',
    '[sr]k_(?:live|test)_\\w{8,}',
    '(?:whsec|gh[pousr]|npm|hf|gsk|sbp|sb_secret|shpat|shpss|dop_v1|lin_api|ntn|r8|pscale_(?:tkn|pw))_[A-Za-z0-9]{16}\\w*',
    '(?:dapi|SK|key-)[0-9a-f]{32}',
    '(?:hvs|dp\\.(?:pt|st))\\.[\\w.-]{24,}',
    '(?:sntry[su]|figd|dckr_pat|tskey|nvapi|glsa|tvly|PMAK|ATATT3)[_x-][\\w=+/-]{20,}',
    'github_pat_\\w{20,}',
    '(?:glpat|xox[abeoprs]|xapp|xai|pplx|GOCSPX)-[\\w-]{12,}',
    'pypi-AgE[\\w-]{20,}',
    '(?:AKIA|ASIA)[A-Z0-9]{16}',
    'AIza[\\w-]{30,}',
    'ya29\\.[\\w.-]{20,}',
    'SG\\.[\\w-]{16,64}\\.[\\w-]{16,}',
    'AGE-SECRET-KEY-1\\w{20,}',
    '\\d{8,10}:AA[\\w-]{30,}',
    'eyJ[\\w-]{8}[\\w.-]{20,}',
    'hooks\\.slack\\.com/services/[\\w/]{16,}',
    'discord(?:app)?\\.com/api/webhooks/[\\w/-]{16,}',
  ].join('|')})`,
  'g',
);

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_END = /-----END [A-Z0-9 ]{0,50}-----/;
const KEY_LINE = /[A-Za-z0-9+/=]{20,}/g;

export function findProviderTokens(text: string): Span[] {
  return /[\w-]{16}/.test(text) ? findMatches(text, PROVIDER_TOKEN, 0) : [];
}

export function findPrivateKeys(text: string): Span[] {
  const openings = text.includes('PRIVATE KEY') ? findMatches(text, KEY_START, 0) : [];
  return openings.flatMap((opening, index) => {
    const body = text.slice(opening.end, openings[index + 1]?.start);
    const closing = KEY_END.exec(body);
    if (closing) return { start: opening.start, end: opening.end + closing.index + closing[0].length };
    // With no END line, the key was cut off or only mentioned. Only its base64 lines go, so the user's words stay.
    const lines = findMatches(body, KEY_LINE, opening.end);
    const withSpaceBefore = ({ start, end }: Span) => ({
      start: /\s/.test(text.charAt(start - 1)) ? start - 1 : start,
      end,
    });
    return [opening, ...lines.map(withSpaceBefore)];
  });
}

function findMatches(text: string, pattern: RegExp, offset: number): Span[] {
  return [...text.matchAll(pattern)].map(({ 0: match, index }) => ({
    start: offset + index,
    end: offset + index + match.length,
  }));
}
